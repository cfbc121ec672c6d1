"""`sunkcost tune`: tuning the weights of a blend of any sources with a genetic algorithm."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field

from sunkcost import plots
from sunkcost.agents.sources import Own, name_of
from sunkcost.arena.pool import Pool
from sunkcost.errors import InputError, unknown, within
from sunkcost.game import Rules
from sunkcost.heatmaps.blend import shares
from sunkcost.heatmaps.weights import FOUR, SHIPPED, SHIPPED_HUNT, Weights, check_names, equal
from sunkcost.lab.training import require
from sunkcost.lab.training.checkpoint import Checkpoint, Record, finish, partial_path
from sunkcost.lab.tuning.panel import Panel, blended, hiding_as, label
from sunkcost.support.classes import split_class_spec
from sunkcost.support.files import check_writable
from sunkcost.support.progress import Progress

_FITNESSES = ("duels", "shots")
_FIRST_MODEL = "d27ed49e6b3fdb87c2334965801d0ef0220e3080de760d8dd4d6fced83c1ac5e"
"""The model that release 0.1.0 shipped. A run that was stopped then goes on with today's."""


class Tuning(Checkpoint):
    """All that a stopped run has written. A finished run keeps the same keys beside its weights."""

    KIND = "a run of `sunkcost tune`"
    VERSION = 2

    history: list[Record] = Field([])


def tune(
    out: str | Path,
    *,
    rules: str | Path | Rules = "classic",
    sources: Sequence[str | Own] | None = None,
    start: str | Path | None = None,
    opponents: Sequence[str] | None = None,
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
    is that of the default opponents, and of any that names none. The best of all generations play off. The
    winner replaces `start`, by default the shipped weights, only if it is clearly ahead on fresh fleets.
    The same call resumes a run that was stopped. The chart goes to `plot`, by default beside `out`.
    """
    require("lab", "pymoo")
    from sunkcost.lab.tuning.evolution import Evolution

    if fitness not in _FITNESSES:
        raise unknown("fitness", fitness, _FITNESSES)
    within("population", population, 4, 1000)
    within("generations", generations, 1, 1000)
    within("games", games, 2, 100_000)
    out, rules, opponents = Path(out), Rules.load(rules), hiding_as(opponents, placer)
    check_writable(out)
    plot = plot or out.with_name(f"{out.stem}-history.png")
    plots.check_path(plot)
    first = _first_weights(sources, start, out.parent)
    names, own = list(first), [each for each in sources or () if not isinstance(each, str)]
    out.parent.mkdir(parents=True, exist_ok=True)  # The path to a user's source leads through it.
    make = partial(blended, rules, own, str(model or ""), out.parent)
    files = {name: source.files for name, source, _ in make(equal(names)).parts}
    settings = {
        "rules": rules.to_json(),
        "sources": names,
        "start": dict(first) if start else None,
        "opponents": list(opponents),
        "fitness": fitness,
        "population": population,
        "generations": generations,
        "games": games,
        "model_sha256": _digest(files.pop("cnn", ())),
        "sources_sha256": _digest([file for each in files.values() for file in each]),
        "seed": seed,
    }
    _migrate(out, None if model else settings["model_sha256"])
    # No generation depends on how many follow it, so that number may change.
    history = Tuning.open(out, settings, may_change=["generations"]).history[:generations]
    panel = Panel(rules, opponents, make, seed, workers, progress)
    evolution = Evolution(panel, first, fitness == "duels", population, games)
    while len(history) < generations:
        latest = evolution.generation(history)
        history.append(latest)
        Tuning(version=Tuning.VERSION, settings=settings, history=history).save(out)
        if on_generation:
            best = evolution.weights(latest["genes"][np.argmax(latest["fitness"])])
            on_generation({**latest, "best": dict(best)})
    result = evolution.conclude(history)
    record = {"version": Tuning.VERSION, **result, "settings": settings, "history": history}
    finish(out, record)
    plot_history(plot, names, history)
    return record


def _first_weights(sources: Sequence[str | Own] | None, start: str | Path | None, folder: Path) -> Weights:
    """Each source has its share of the start, or 0. A user's file is named as seen from `folder`."""
    names = list(map(name_of, sources or ()))
    given = Weights.load(start or (SHIPPED_HUNT if "hunt" in names else SHIPPED), names or FOUR)
    known = Weights({_renamed(name, given.folder, folder): weight for name, weight in given.items()})
    names = [_renamed(name, Path(), folder) for name in names] or list(known)
    check_names(names)
    lacking = [name for name in known if known[name] and name not in names]
    if start and lacking:
        raise InputError(f"{start} also blends {' and '.join(lacking)}", tip=": name each with --source")
    if len(names) < 2:
        raise InputError("there is nothing to weigh in one source: name at least two")
    first = Weights({name: known.get(name, 0.0) for name in names})
    if label(first) != label(known):  # With fewer sources or in another order, weights give other shares.
        first = Weights.with_shares({name: known.shares.get(name, 0) for name in names})
    return first if any(first.values()) else equal(names)


def _renamed(name: str, old: Path, new: Path) -> str:
    """As seen from the new folder, so that weights and their sources can move together."""
    if spec := split_class_spec(name):
        return f"{Path(os.path.relpath((old / spec[0]).resolve(), new.resolve())).as_posix()}:{spec[1]}"
    return name


def _digest(files: Sequence[Path]) -> str | None:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest() if files else None


def _migrate(out: Path, shipped_model: object) -> None:
    """A stopped run of version 1 blends the first four sources, and its fitness is as it was measured."""
    run = Tuning.read(partial_path(out)) if partial_path(out).is_file() else None
    if run and run.version == 1:
        settings = {"sources": list(FOUR), "fitness": "duels"} | run.settings
        if shipped_model and settings.get("model_sha256") == _FIRST_MODEL:
            settings["model_sha256"] = shipped_model
        history = [each | {"measured": each["fitness"]} for each in run.history]
        Tuning(version=Tuning.VERSION, settings=settings, history=history).save(out)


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
        left.legend()
        quartiles = np.percentile(parts, (25, 50, 75), axis=1)
        for name, (low, middle, high) in zip(names, quartiles.transpose(2, 0, 1), strict=True):
            right.plot(numbers, middle, label=name)
            right.fill_between(numbers, low, high, alpha=0.15)
        right.set(xlabel="Generation", ylabel="Share (%): median and quartiles", ylim=(-2, 102))
        right.legend()
