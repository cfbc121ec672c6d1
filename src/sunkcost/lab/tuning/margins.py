"""Tuning the quick policy where it is not `lattice`, on late positions whose exact cost the search gives."""

import numpy as np

from sunkcost.agents.champion import Champion
from sunkcost.agents.policy import MARGINS, Policy
from sunkcost.agents.search import Search, spare_misses
from sunkcost.arena.games import Attack
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.layouts import Listed, every_layout, sizes
from sunkcost.kernels.search.value import NO_LIMIT
from sunkcost.lab.training.games import deal

_LAYOUTS, _STEPS = 20_000, (0.8, 0.4, 0.2)


def tune_margins(rules: Rules, games: int, seed: int) -> dict[str, float]:
    """Move one number at a time while that pays, by ever smaller steps."""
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
