"""`sunkcost tune-policy`: tuning the champion's quick policy for one rule set, and then its network."""

from pathlib import Path

import numpy as np

from sunkcost.agents.champion import Champion
from sunkcost.agents.policy import MARGINS, Policy, hunts_on_lattice, policy_name
from sunkcost.agents.search import Search, spare_misses
from sunkcost.arena.games import Attack
from sunkcost.arena.seeds import deal
from sunkcost.errors import within
from sunkcost.game import Rules, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.layouts import Listed, every_layout, sizes
from sunkcost.inference.possible import check_fits
from sunkcost.kernels.search.value import NO_LIMIT
from sunkcost.lab.training import require
from sunkcost.lab.training.checkpoint import Checkpoint, Record, finish, partial_path
from sunkcost.support.files import check_writable
from sunkcost.support.folders import data_folder
from sunkcost.support.progress import Progress

ROUND = 5000
"""The games between two checkpoints."""
_POSITIONS, _LAYOUTS, _STEPS = 400, 20_000, (0.8, 0.4, 0.2)


class _Run(Checkpoint):
    numbers: dict[str, float] | None = None
    done: int = 0
    state: str = ""


def tune_policy(
    rules: str | Path | Rules = "classic",
    *,
    out: str | Path | None = None,
    games: int = 100_000,
    seed: int = 0,
    progress: Progress | None = None,
) -> Record:
    """Write a policy into the folder `out`, or by default where it is then used. The same call resumes."""
    rules = Rules.load(rules)
    check_fits(rules)
    within("games", games, 1, 10**8)
    # The network learns to save single shots, which under other rules is not the goal.
    has_network = volley_size(rules) == 1 and not rules.limit
    if has_network:
        require("train", "torch")
    path = Path(data_folder("models") if out is None else out, policy_name(rules))
    check_writable(path, updates=True)
    if path.with_suffix(".partial").is_file():  # A stopped run may also have this name.
        path.with_suffix(".partial").replace(partial_path(path))
    run = _Run.open(path, {"games": games, "seed": seed})
    if run.numbers is None:
        run.numbers = dict(Policy.untuned(rules).numbers)
        if not hunts_on_lattice(rules):
            run.numbers |= _tune_margins(rules, min(games, _POSITIONS), seed)
        run.save(path)
    policy = Policy(run.numbers)
    if has_network:
        from sunkcost.lab.training.policy_fit import PolicyTrainer

        trainer = PolicyTrainer(rules, policy, seed, run.state)
        while run.done < games:
            some = range(run.done, min(run.done + ROUND, games))
            run.state, run.done = trainer.learn(some, games), some.stop
            run.save(path)
            if progress:
                progress(run.done, games)
        policy = trainer.policy()
    finish(path, policy.stored(rules, settings=run.settings).model_dump())
    return {"policy": str(path), **run.settings, "numbers": policy.numbers, "network": has_network}


def _tune_margins(rules: Rules, games: int, seed: int) -> dict[str, float]:
    """On late positions, whose exact cost the search gives. One number moves at a time, while that pays."""
    positions = _positions(rules, games, seed)
    names = [name for name in MARGINS if name != "margin" or rules.touch != "any"]
    costs: dict[tuple[float, ...], float] = {}

    def cost(values: tuple[float, ...]) -> float:
        if values not in costs:
            search = Search(Policy(dict(zip(names, values, strict=True))).margins(rules), _LAYOUTS)
            costs[values] = sum(search.cost(one, 0, listed, spare) for one, listed, spare in positions)
        return costs[values]

    best = (0.0,) * len(names)
    for step in _STEPS:
        before = None
        while best != before:
            before = best
            for i in range(len(best)):
                moved = ((*best[:i], round(best[i] + change, 2), *best[i + 1 :]) for change in (step, -step))
                best = min(best, *moved, key=cost)
    return dict(zip(names, best, strict=True))


def _positions(rules: Rules, games: int, seed: int) -> list[tuple[Batch, Listed, int]]:
    """In each game the first that can be listed, with its misses to spare. A lost limit teaches nothing."""
    numbers, agent = np.arange(games), Champion(rules, layouts=0, policy=Policy())
    seeds, fleets = deal(rules, seed, "margins", numbers)
    attack, found = Attack(agent, seeds), []
    attack.aim_at(fleets)
    while len(numbers):
        batch, waiting = attack.batch.take(numbers), np.ones(len(numbers), bool)
        for game in np.flatnonzero(sizes(agent.odds(batch)) <= _LAYOUTS).tolist():
            if listed := every_layout(batch, game, _LAYOUTS):
                found.append((batch.take(np.array([game])), listed, spare_misses(batch, game)))
                waiting[game] = False
        numbers = numbers[waiting]
        if len(numbers):
            attack.volley(numbers, None)
        numbers = numbers[attack.afloat[numbers] > 0]
    return [each for each in found if each[2] != NO_LIMIT] or found
