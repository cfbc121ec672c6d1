"""Reruns of the published studies.

A study is a module here with `GAMES`, its default size, and `run(report, settings)`, which fills in
the report. `OPTIONS` names any further keywords of `run`.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from sunkcost.arena.contest import MAX_GAMES
from sunkcost.errors import InputError, unknown, within
from sunkcost.lab.studies.report import Report, Settings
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
    given = {"weights": weights, "model": model, "opponents": opponents}
    options = {name: value for name, value in given.items() if value}
    if strays := [name for name in options if name not in getattr(module, "OPTIONS", ())]:
        raise InputError(f"the study {study} takes no {strays[0]}: only ensemble does")
    settings = Settings(module.GAMES if games is None else games, seed, workers, progress)
    within("games", settings.games, 2, MAX_GAMES)
    report = Report(study, STUDIES[study], Path(out or Path("reports", study)), settings)
    check_writable(report.path)
    module.run(report, settings, **options)
    report.write()
    return report
