"""Tuning the weights of a blend of any sources with a genetic algorithm."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost import plots
from sunkcost.agents.ensemble import Ensemble
from sunkcost.agents.sources import Own, name_of
from sunkcost.arena.pool import Pool
from sunkcost.errors import InputError, unknown, within
from sunkcost.game import Rules
from sunkcost.heatmaps.blend import shares
from sunkcost.heatmaps.weights import FOUR, Weights, check_names, equal
from sunkcost.lab.tuning.fitness import FITNESSES
from sunkcost.lab.tuning.panel import OPPONENTS, Panel, hiding_as
from sunkcost.support.classes import split_class_spec
from sunkcost.support.files import check_writable, write_text
from sunkcost.support.formats import Format, check_resumable
from sunkcost.support.progress import Progress

_FIRST_MODEL = "d27ed49e6b3fdb87c2334965801d0ef0220e3080de760d8dd4d6fced83c1ac5e"
"""The model that release 0.1.0 shipped. A run that was stopped then goes on with today's."""

Record = dict[str, Any]


class Tuning(Format):
    """All that a stopped run has written. A finished run keeps the same keys beside its weights."""

    KIND = "a run of `sunkcost tune`"
    VERSION = 2

    settings: Record
    history: list[Record]


def tune(
    out: str | Path,
    *,
    rules: str | Path | Rules = "classic",
    sources: Sequence[str | Own] = FOUR,
    opponents: Sequence[str] = OPPONENTS,
    placer: str | None = None,
    fitness: str = "duels",
    population: int = 20,
    generations: int = 20,
    games: int = 200,
    model: str | Path | None = None,
    seed: int = 0,
    plot: str | Path | None = None,
    workers: Pool = None,
    progress: Progress | None = None,
    on_generation: Callable[[Record], None] | None = None,
) -> Record:
    """Evolve weights for `sources`, write them to `out` with the story of the run, and return all that.

    In each generation every candidate plays the same new `games` of each of the opponents' placers; `placer`
    is that of the default opponents, and of any that names none. The best of all generations play off, and
    the winner is measured once more, on fleets that chose nothing.
    The same call resumes a run that was stopped. The chart goes to `plot`, by default beside `out`.
    """
    if not find_spec("pymoo"):
        raise InputError('tuning needs pymoo: run `pip install ".[lab]"` in a clone')
    from sunkcost.lab.tuning.evolution import Evolution, FirstEvolution

    if fitness not in FITNESSES:
        raise unknown("fitness", fitness, FITNESSES)
    within("population", population, 4, 1000)
    within("generations", generations, 1, 1000)
    within("games", games, 2, 100_000)
    out, rules, opponents = Path(out), Rules.load(rules), hiding_as(opponents, placer)
    check_writable(out)
    plot = plot or out.with_name(f"{out.stem}-history.png")
    plots.check_path(plot)
    names = [_from_folder(name_of(each), out.parent) for each in sources]
    check_names(names)
    if len(names) < 2:
        raise InputError("there is nothing to weigh in one source: name at least two")
    own = [each for each in sources if not isinstance(each, str)]
    make = partial(_candidate, rules, own, str(model or ""), out.parent)
    files = {name: source.files for name, source, _ in make(equal(names)).parts}
    settings = {
        "rules": rules.to_json(),
        "sources": names,
        "opponents": list(opponents),
        "fitness": fitness,
        "population": population,
        "generations": generations,
        "games": games,
        "model_sha256": _digest(files.pop("cnn", ())),
        "sources_sha256": _digest([file for each in files.values() for file in each]),
        "seed": seed,
    }
    stopped = out.with_name(f"{out.name}.partial")
    version, history = _resumed(stopped, settings, model) if stopped.is_file() else (Tuning.VERSION, [])
    panel = Panel(rules, opponents, seed, workers, sharing=version > 1)
    run = (Evolution if version > 1 else FirstEvolution)(
        panel, names, make, FITNESSES[fitness], population, games, progress
    )
    while len(history) < generations:
        history.append(latest := run.generation(history))
        write_text(stopped, _text({"version": version, "settings": settings, "history": history}))
        if on_generation:
            best = np.array(latest["genes"])[np.argmax(latest["fitness"])]
            on_generation({**latest, "best": dict(run.weights(best))})
    record = {"version": version, **run.conclude(history), "settings": settings, "history": history}
    write_text(out, _text(record))
    plot_history(plot, names, history)
    stopped.unlink()
    return record


def _candidate(rules: Rules, own: Sequence[Own], model: str, folder: Path, weights: Weights) -> Ensemble:
    weights.folder = folder
    agent = Ensemble(rules, own, weights=weights, model=model)
    agent.lanes *= 4  # There are tasks enough for every core, so a candidate's games need not be cut up.
    return agent


def _from_folder(name: str, folder: Path) -> str:
    """A user's file is named as seen from the weights, so that the two can move together."""
    if spec := split_class_spec(name):
        return f"{Path(os.path.relpath(spec[0].resolve(), folder.resolve())).as_posix()}:{spec[1]}"
    return name


def _digest(files: Sequence[Path]) -> str | None:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest() if files else None


def _resumed(path: Path, settings: Record, model: str | Path | None) -> tuple[int, list[Record]]:
    """The version and generations of a stopped run. None depends on how many follow, so that may change."""
    stored, generations = Tuning.read(path), settings["generations"]
    began = {"sources": list(FOUR), "fitness": "duels"} | stored.settings | {"generations": generations}
    if not model and began.get("model_sha256") == _FIRST_MODEL:
        began["model_sha256"] = settings["model_sha256"]
    check_resumable(path, began, settings)
    return stored.version, stored.history[:generations]


def _text(record: Record) -> str:
    """A line for each key, so that the weights can be read and edited at the top."""
    lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in record.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def plot_history(path: str | Path, names: Sequence[str], history: list[Record]) -> None:
    numbers, scores = (np.array([each[key] for each in history]) for key in ("generation", "fitness"))
    parts = np.array([[shares(np.clip(genes, 0, 1)) for genes in each["genes"]] for each in history])
    parts *= 100 / np.maximum(parts.sum(axis=2, keepdims=True), 1e-9)
    with plots.figure(path, height=7) as drawing:
        left, right = drawing.subplots(2, 1)
        left.plot(numbers, scores, ".", color="lightgrey")
        left.plot(numbers, scores.max(axis=1), label="best")
        left.plot(numbers, np.median(scores, axis=1), label="median")
        left.set(xlabel="Generation (each has new fleets)", ylabel="Fitness")
        left.locator_params(axis="x", integer=True)
        left.legend(frameon=False)
        quartiles = np.percentile(parts, (25, 50, 75), axis=1)
        for name, (low, middle, high) in zip(names, quartiles.transpose(2, 0, 1), strict=True):
            right.plot(numbers, middle, label=name)
            right.fill_between(numbers, low, high, alpha=0.15)
        right.set(xlabel="Generation", ylabel="Share (%): median and quartiles", ylim=(-2, 102))
        right.legend(frameon=False)
