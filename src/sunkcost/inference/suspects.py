"""Which one entry of an impossible position is likeliest to be wrong.

The entry at which a position becomes impossible is mostly a true one, which shows up an earlier slip. So each
entry is changed in turn, and a mended position counts for the chance that the belief gives to it.
"""

from collections import defaultdict
from math import dist

import numpy as np

from sunkcost.game import Position, Shot
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.effort import Budget
from sunkcost.inference.odds import odds

_WORK = 200_000
"""The entries tried, times cells and ships. Every entry of a preset's game is tried."""
_BUDGET, _WEIGHED = Budget(count=10**5, sample=300), 10
"""So many changes, the likeliest for uniform fleets, are weighed again under the belief."""
_MOVE = 0.05
"""How likely it is that a shot belongs on a given cell beside it, where another result has 1. A judgement."""


def suspects(position: Position, blamed: int, belief: Belief) -> list[tuple[int, Shot, float]]:
    """Up to three entries, likeliest first: each one's index, its likeliest change, and its chance."""
    rules, shots = position.rules, position.shots
    spots = [divmod(shot.cell, rules.size[1]) for shot in shots]
    # A grid has no entry to blame, so there the hits come first.
    near = [dist(spot, spots[blamed]) for spot in spots] if blamed >= position.unordered else None
    order = np.argsort(near or [shot.result == "miss" for shot in shots], kind="stable")
    most = max(_WORK // (rules.cells * len(rules.fleet) * (5 if position.sunk else 1)), 10)
    changes = [(n, *change) for n in order[:most].tolist() for change in _changes(position, n)]
    batch = Batch.of([position.changed(n, shot) for n, shot, _ in changes])
    slips = np.array([slip for *_, slip in changes])
    weights = slips * odds(batch, _BUDGET).totals
    best = np.argsort(-weights, kind="stable")[: min(_WEIGHED, np.count_nonzero(weights))]
    if len(best) and not belief.is_uniform:
        weights[best] = slips[best] * odds(batch.take(best).believing(belief), _BUDGET).totals
    by_entry = defaultdict[int, list[int]](list)
    for change in sorted(best[weights[best] > 0], key=lambda change: -weights[change]):
        by_entry[changes[change][0]].append(change)
    found = [(n, changes[own[0]][1], weights[own].sum() / weights[best].sum()) for n, own in by_entry.items()]
    return sorted(found, key=lambda each: -each[2])[:3]


def _changes(position: Position, entry: int) -> list[tuple[Shot, float]]:
    """What an entry may have been meant for, each with the odds of such a slip."""
    rules, shot = position.rules, position.shots[entry]
    results = ["hit"] if rules.feedback == "silent" else ["hit", "sunk"]
    struck = shot if rules.feedback == "name-hits" or shot.result == "hit" else Shot(shot.cell, "hit")
    told = [Shot(shot.cell, "miss"), *(struck._replace(result=result) for result in results)]
    told = [each for each in told if each.result != shot.result or shot.cells]
    if shot.name or shot.length:
        told += [shot._replace(name=s.name, length=None if s.name else s.length) for s in rules.fleet]
    spot = divmod(shot.cell, rules.size[1])
    beside = [cell for cell in position.unshot if dist(divmod(cell, rules.size[1]), spot) == 1]
    moved = [(shot._replace(cell=cell), _MOVE) for cell in beside if not shot.cells]
    return [(each, 1.0) for each in dict.fromkeys(told) if each != shot] + moved
