"""Training the CNN. Each epoch plays new games, and learns from their positions."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sunkcost.arena.pool import map_tasks
from sunkcost.errors import InputError, within
from sunkcost.game import Fleet, Rules
from sunkcost.heatmaps.model import SHIPPED, CnnModel, scope
from sunkcost.lab.training.data import Examples, Explorer, is_uniform
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec
from sunkcost.support.files import check_writable, replacing
from sunkcost.support.formats import check_resumable

if TYPE_CHECKING:
    from sunkcost.lab.training.courses import Course

_HELD_OUT = 5
"""One in this many listed fleets is kept for validation."""

Record = dict[str, Any]


def train(
    out: str | Path,
    *,
    rules: str | Path | Rules = "classic",
    placer: PlacerSpec | None = None,
    fleets: str | Path | Sequence[Fleet] | None = None,
    epochs: int = 30,
    games: int = 300,
    start: str | Path | None = None,
    fresh: bool = False,
    seed: int = 0,
    workers: int | None = None,
    on_epoch: Callable[[Record], None] | None = None,
) -> Record:
    """Train a model on a placer's or a list's fleets, write it to `out`, and return its card.

    `games` are played in each epoch. The model is that of the epoch with the least validation loss.
    For fleets that are not uniform, `start` defaults to the shipped model if it fits the rules,
    unless the network is to be `fresh`.
    The same call resumes a run that was stopped. `on_epoch` is given each entry of the card's `history`.
    """
    if not (find_spec("torch") and find_spec("onnx")):
        raise InputError('training needs PyTorch and ONNX: run `pip install ".[train]"` in a clone')
    within("epochs", epochs, 1, 1000)
    within("games", games, 1, 100_000)
    check_writable(out)
    rules = Rules.load(rules)
    source = FleetSource.of(rules, placer, fleets)
    if fresh and start:
        raise InputError("give a model to start from or ask for a fresh one, not both")
    by_default = not (start or fresh or is_uniform(source)) and _read(SHIPPED).card.scope == scope(rules)
    origin = CnnModel.load(start, rules) if start or by_default else None
    run = _Run(Path(out), rules, source, epochs, games, _digest(origin) if origin else None, seed, workers)
    if by_default and run.path("last").is_file():
        # The shipped model may have been another when this run began. Its checkpoint holds all it needs.
        began_with = _read(run.path("last")).card.settings.get("start_sha256")
        run = replace(run, start_sha256=began_with or run.start_sha256)
    return run.finish(origin, on_epoch)


@dataclass(frozen=True)
class _Run:
    out: Path
    rules: Rules
    source: FleetSource
    epochs: int
    games: int
    start_sha256: str | None
    seed: int
    workers: int | None

    def path(self, checkpoint: str) -> Path:
        return self.out.with_name(f"{self.out.name}.{checkpoint}")

    def finish(self, origin: CnnModel | None, on_epoch: Callable[[Record], None] | None) -> Record:
        import torch

        from sunkcost.lab.training.courses import Course, FirstCourse
        from sunkcost.lab.training.steps import validate

        last, best = self.path("last"), self.path("best")
        resumed = self._checkpoint(best) and self._checkpoint(last)
        model, (training, validation) = resumed or origin, self._split()
        # An epoch goes over a list at most once, so that validation can stop it before it learns it by heart.
        games = self.games if training.listed is None else min(self.games, len(training.listed))
        torch.manual_seed(self.seed % 2**63)
        course = (FirstCourse if model and model.card.version == 1 else Course)(self.rules, games)
        if model:
            course.network.adopt(model.graph)
        checks = self._play(course, course.examiner(), validation, "validation", course.checks(self.games))
        history = resumed.card.history if resumed else []
        for epoch in range(len(history), self.epochs + 1):
            entry = self._learn(course, training, epoch) if epoch else {"positions": 0, "loss": None}
            history.append({"epoch": epoch, **entry, "validation_loss": validate(course.network, checks)})
            graph = course.network.export(self._card(history))
            for path in (best, last) if _best_epoch(history) == epoch else (last,):
                _write(path, graph)
            if on_epoch:
                on_epoch(history[-1])
        course.network.adopt(CnnModel.load(best, self.rules).graph)
        _write(self.out, course.network.export(self._card(history)))
        last.unlink()
        best.unlink()
        return {"version": course.network.VERSION, **self._card(history)}

    def _learn(self, course: "Course", source: FleetSource, epoch: int) -> Record:
        games = range((epoch - 1) * course.games, epoch * course.games)
        step = (course.TUNING_RATE if self.start_sha256 else course.RATE) / self.epochs
        left, rng = self.epochs - epoch, np.random.default_rng([self.seed % 2**63, epoch])
        rounds = [games[i : i + course.in_memory] for i in range(0, len(games), course.in_memory)]
        rates = np.linspace(step * (left + 1), step * left, len(rounds) + 1)
        descent, explorer, positions = course.descent(), course.explorer(), 0
        for i, some in enumerate(rounds):
            data = self._play(course, explorer, source, "training", some)
            positions += len(data.labels)
            descent.go_over(*course.lessons(data, source, rng), rates[i : i + 2], rng)
        return {"positions": positions, "loss": float(np.mean(descent.losses))}

    def _play(
        self, course: "Course", explorer: Explorer, source: FleetSource, role: str, games: range
    ) -> Examples:
        tasks = [games[i : i + course.at_once] for i in range(0, len(games), course.at_once)]
        return Examples.join(
            map_tasks(partial(explorer.examples, source, self.seed, role), tasks, self.workers)
        )

    def _split(self) -> tuple[FleetSource, FleetSource]:
        """The fleets for training and for validation. A placer gives new ones for each."""
        if (listed := self.source.listed) is None:
            return self.source, self.source
        if len(listed) < _HELD_OUT:
            raise InputError(f"training needs at least {_HELD_OUT} fleets, and there are {len(listed)}")
        held = np.arange(len(listed)) % _HELD_OUT == _HELD_OUT - 1
        return replace(self.source, listed=listed[~held]), replace(self.source, listed=listed[held])

    def _settings(self) -> Record:
        listed = self.source.listed
        return {
            "rules": self.rules.to_json(),
            "fleets": self.source.label,
            "fleets_sha256": None if listed is None else hashlib.sha256(listed.tobytes()).hexdigest(),
            "start_sha256": self.start_sha256,
            "epochs": self.epochs,
            "games": self.games,
            "seed": self.seed,
        }

    def _card(self, history: list[Record]) -> Record:
        return {
            "scope": scope(self.rules),
            "made_by": "sunkcost train",
            "settings": self._settings(),
            "positions": sum(entry["positions"] for entry in history),
            "best_epoch": _best_epoch(history),
            "improved": _best_epoch(history) > 0,
            "history": history,
        }

    def _checkpoint(self, path: Path) -> CnnModel | None:
        if not path.is_file():
            return None
        model = _read(path)
        check_resumable(path, model.card.settings, self._settings())
        return model


def _best_epoch(history: list[Record]) -> int:
    return int(np.nanargmin([entry["validation_loss"] for entry in history]))


def _read(path: Path) -> CnnModel:
    return CnnModel(path.read_bytes(), str(path))


def _digest(model: CnnModel) -> str:
    return hashlib.sha256(model.graph).hexdigest()


def _write(path: Path, graph: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(graph)
