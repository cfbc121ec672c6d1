"""`sunkcost train`: training the CNN. Each epoch plays new games, and learns from their positions."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

from pydantic import Field

from sunkcost.errors import InputError, within
from sunkcost.game import Fleet, Rules
from sunkcost.heatmaps.model import SHIPPED, CnnModel, scope
from sunkcost.lab.training import require
from sunkcost.lab.training.checkpoint import Binary, Checkpoint, Record, finish, partial_path
from sunkcost.lab.training.cnn_data import is_uniform
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec
from sunkcost.support.files import check_writable

NEW_RATE, TRAINED_RATE = 0.012, 0.004
"""The first learning rate for a new network, and for a trained one. It falls evenly to 0."""


class _Run(Checkpoint):
    history: list[Record] = Field([])
    best_epoch: int = 0
    best: Binary = b""
    last: Binary = b""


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
    require("train", "torch", "onnx")
    from sunkcost.lab.training.cnn_fit import CnnTrainer
    from sunkcost.lab.training.cnn_network import with_card

    within("epochs", epochs, 1, 1000)
    within("games", games, 1, 100_000)
    check_writable(out)
    out, rules = Path(out), Rules.load(rules)
    source = FleetSource.of(rules, placer, fleets)
    if fresh and start:
        raise InputError("give a model to start from or ask for a fresh one, not both")
    from_shipped = not (start or fresh or is_uniform(source)) and _read(SHIPPED).card.scope == scope(rules)
    first = CnnModel.load(start, rules).graph if start or from_shipped else b""
    settings = {
        "rules": rules.to_json(),
        "fleets": source.label,
        "fleets_sha256": None if source.listed is None else sha256(source.listed.tobytes()).hexdigest(),
        "start_sha256": sha256(first).hexdigest() if first else None,
        "epochs": epochs,
        "games": games,
        "seed": seed,
    }
    _migrate(out)
    # An upgrade may have brought another shipped model since the run began.
    run = _Run.open(out, settings, may_change=["start_sha256"] if from_shipped else [])
    trainer = CnnTrainer(rules, source, games, seed, workers)
    run.last = run.last or first or trainer.network.export()
    run.best = run.best or run.last
    trainer.start_from(CnnModel(run.last), NEW_RATE)
    least_loss = trainer.validation_loss(CnnModel(run.best))
    step = (TRAINED_RATE if run.settings["start_sha256"] else NEW_RATE) / epochs
    for epoch in range(len(run.history), epochs + 1):
        entry: Record = {"positions": 0, "loss": None, "validation_loss": least_loss}
        if epoch:
            entry = trainer.learn(epoch, step * (epochs - epoch + 1), step * (epochs - epoch))
            run.last = trainer.network.export()
            entry["validation_loss"] = trainer.validation_loss(CnnModel(run.last))
        if entry["validation_loss"] < least_loss:
            run.best, run.best_epoch, least_loss = run.last, epoch, entry["validation_loss"]
        run.history.append({"epoch": epoch, **entry})
        run.save(out)
        if on_epoch:
            on_epoch(run.history[-1])
    card = {
        "version": CnnModel(run.best).card.version,
        "scope": scope(rules),
        "made_by": "sunkcost train",
        "settings": run.settings,
        "positions": sum(entry["positions"] for entry in run.history),
        "best_epoch": run.best_epoch,
        "improved": run.best_epoch > 0,
        "history": run.history,
    }
    finish(out, with_card(run.best, card))
    return card


def _read(path: Path) -> CnnModel:
    return CnnModel(path.read_bytes(), str(path))


def _migrate(out: Path) -> None:
    """A stopped run may also be two models, `OUT.last` and `OUT.best`, with its history in their cards."""
    paths = [out.with_name(f"{out.name}.{which}") for which in ("last", "best")]
    if all(path.is_file() for path in paths) and not partial_path(out).exists():
        last, best = map(_read, paths)
        so_far = last.card.model_dump(include={"settings", "history"})
        so_far |= best.card.model_dump(include={"best_epoch"})
        _Run(version=_Run.VERSION, **so_far, best=best.graph, last=last.graph).save(out)
        for path in paths:
            path.unlink()
