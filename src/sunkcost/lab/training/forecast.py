"""`sunkcost train-forecast`: training the estimate of the shots left for one set of rules."""

from functools import partial
from pathlib import Path

from sunkcost.arena.pool import Pool, map_tasks
from sunkcost.errors import within
from sunkcost.forecast.model import own_path
from sunkcost.game import Rules
from sunkcost.inference.possible import check_fits
from sunkcost.lab.training import require
from sunkcost.lab.training.checkpoint import Binary, Checkpoint, Record, finish
from sunkcost.lab.training.forecast_data import GAMES, play_games
from sunkcost.support.files import check_writable
from sunkcost.support.progress import Progress


class _Run(Checkpoint):
    """It leaves out the games, which may fill gigabytes. A run that resumes plays the same ones again."""

    done: int = 0
    state: Binary = b""


def train_forecast(
    rules: str | Path | Rules = "classic",
    *,
    out: str | Path | None = None,
    habits: bool = False,
    games: int = 20_000,
    epochs: int = 30,
    seed: int = 0,
    workers: Pool = None,
    progress: Progress | None = None,
) -> Record:
    """Write a model into the folder `out`, or by default where it is then used. The same call resumes.

    With `habits` the model is for every belief but the uniform one.
    """
    require("train", "torch")
    from sunkcost.lab.training.forecast_fit import ForecastTrainer

    rules, report = Rules.load(rules), progress or (lambda *_: None)
    check_fits(rules)
    within("games", games, GAMES, 10**6)
    within("epochs", epochs, 1, 10**4)
    own, tasks = own_path(rules, habits), games // GAMES
    path = own if out is None else Path(out, own.name)
    check_writable(path, updates=True)
    run = _Run.open(path, {"games": tasks * GAMES, "epochs": epochs, "seed": seed})
    play = partial(play_games, rules, habits, seed)
    played = map_tasks(play, range(tasks), workers, lambda done, _: report(done, tasks + epochs))
    trainer = ForecastTrainer(played, epochs, seed % 2**63, run.state)
    while run.done < epochs:
        run.state = trainer.learn(run.done)
        run.done += 1
        run.save(path)
        report(tasks + run.done, tasks + epochs)
    stored = trainer.model().stored(path, **run.settings).model_dump()
    finish(path, stored)
    return {"model": str(path), **{key: value for key, value in stored.items() if key != "weights"}}
