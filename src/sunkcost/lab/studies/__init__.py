"""Reruns of the published studies.

A study is a module here with `GAMES`, its default size, and `run(report)`, which fills in the report.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import oslex

from sunkcost.arena.contest import MAX_GAMES
from sunkcost.errors import InputError, unknown, within
from sunkcost.lab.studies.report import Report, code
from sunkcost.support.files import check_writable
from sunkcost.support.progress import Progress

STUDIES = {
    "patterns": "Hunt patterns and Salvo",
    "ladder": "The strategy ladder",
    "ensemble": "The ensemble",
    "record": "The record attempt",
}


def reproduce(
    study: str,
    out: str | Path | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    weights: str | Path | None = None,
    model: str | Path | None = None,
    opponents: Sequence[str] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Rerun a study, and write its report and charts to the folder `out` (by default reports/STUDY).

    The study `ensemble` takes a user's own `weights`, `model` and `opponents`.
    """
    if study not in STUDIES:
        raise unknown("study", study, STUDIES)
    module = import_module(f"sunkcost.lab.studies.{study}")
    given = {"weights": str(weights or ""), "model": str(model or ""), "opponents": opponents}
    options = {name: value for name, value in given.items() if value}
    if options and study != "ensemble":
        raise InputError(f"the study {study} takes no {' or '.join(options)}: only ensemble does")
    games = module.GAMES if games is None else games
    within("games", games, 2, MAX_GAMES)
    folder = Path(out or Path("reports", study))
    report = Report(study, STUDIES[study], folder, games, seed, workers, progress)
    check_writable(report.path)
    flags = [("games", games), ("seed", seed), ("weights", weights), ("model", model)]
    flags += [("opponent", each) for each in opponents or ()]
    words = [word for flag, value in flags if value is not None for word in (f"--{flag}", str(value))]
    report.text(f"Made by: {code(oslex.join(['sunkcost', 'reproduce', study, *words]))}")
    module.run(report, **options)
    report.write()
    return report
