"""Training the estimate of the shots left for one set of rules."""

import json
from pathlib import Path
from typing import Any

from sunkcost.arena.pool import Pool, map_tasks
from sunkcost.errors import InputError, within
from sunkcost.forecast.model import own_path
from sunkcost.game import Rules
from sunkcost.inference.possible import check_fits
from sunkcost.lab.training.forecast_data import GAMES, lesson
from sunkcost.support.files import check_writable, write_text
from sunkcost.support.progress import Progress


def train_forecast(
    rules: str | Path | Rules = "classic",
    *,
    out: str | Path | None = None,
    games: int = 20_000,
    epochs: int = 30,
    seed: int = 0,
    workers: Pool = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Write a model into the folder `out`, or by default where it is then used. Returns its notes."""
    try:
        from sunkcost.lab.training.forecast_fit import fit
    except ImportError:
        raise InputError('training needs PyTorch: run `pip install ".[train]"` in a clone') from None
    rules, report = Rules.load(rules), progress or (lambda *_: None)
    check_fits(rules)
    within("games", games, GAMES, 10**6)
    within("epochs", epochs, 1, 10**4)
    path = own_path(rules) if out is None else Path(out, own_path(rules).name)
    check_writable(path, updates=True)
    tasks, steps = [(rules, seed, number) for number in range(games // GAMES)], games // GAMES + epochs
    lessons = map_tasks(lesson, tasks, workers, lambda done, _: report(done, steps))
    for done, model in enumerate(fit(lessons, epochs, seed % 2**63), len(tasks) + 1):
        stored = model.stored(rules, games=len(tasks) * GAMES, epochs=epochs, seed=seed).model_dump()
        report(done, steps)
    write_text(path, json.dumps(stored) + "\n")
    return {"model": str(path), **{key: value for key, value in stored.items() if key != "weights"}}
