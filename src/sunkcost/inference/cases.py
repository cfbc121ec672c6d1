"""A line such as `1 sunk` or `sunk: 3` leaves open which ships are down. Each choice is a *case*.

A case is a plain position, and no layout is in two of them, so their counts add up. Of ships that nothing
tells apart, one choice stands for all.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from math import comb
from typing import NamedTuple

import numpy as np

from sunkcost.errors import InputError
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.sunk import sink, wholly_hit
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.walk import NO_TWINS, list_layouts

MOST_CASES = 500
_QUICK = 10**6
"""The work spent on ruling a case out, in units of about a nanosecond."""


class Cases(NamedTuple):
    batch: Batch
    games: Array
    """[cases]: the position that each is a case of."""
    copies: Array
    """[cases]: how many choices it stands for, as Python integers."""


def split(batch: Batch, by_name: bool = False) -> Cases:
    """The cases that a short search does not rule out. A position that leaves no choice is its own case.

    Ships of one shape are told apart by any announcement, by each position's belief, and `by_name` if asked.
    """
    if not batch.undecided:
        return Cases(batch, np.arange(len(batch)), np.ones(len(batch), object))
    found = [(game, *case) for game in range(len(batch)) for case in _cases(batch, game, by_name)]
    games = np.array([case[0] for case in found], np.int64)
    cases = replace(batch.take(games), undecided=False)
    for row, (_, marks, allowed, _) in enumerate(found):
        cases.boards.marks[row], cases.boards.allowed[row] = marks, allowed
    return Cases(cases, games, np.array([case[3] for case in found], object))


def decided(batch: Batch) -> Batch:
    """The same positions as plain ones if each has just one case, which is as good for choosing a shot."""
    cases = split(batch)
    return cases.batch if cases.games.tolist() == list(range(len(batch))) else batch


def _cases(batch: Batch, game: int, by_name: bool) -> Iterator[tuple[Array, Array, int]]:
    """The marks, the allowed placements and the copies of each."""
    position, belief = batch.given[game], batch.belief(game)
    t, marks, allowed = batch.tables, batch.boards.marks[game], batch.boards.allowed[game]
    grid = position.shots[: position.unordered]
    whole, hits = wholly_hit(t, grid), sum(shot.result != "miss" for shot in grid)
    could_sink, choices = (allowed & whole).any(axis=1), [(list[int](), 1)]
    for ships, count in position.sunk_among:
        kinds = defaultdict(list)
        for ship in filter(could_sink.__getitem__, ships):
            told = allowed[ship].tobytes(), _habits(belief, ship), by_name and t.rules.fleet[ship].name
            kinds[t.geometry.shape[ship], told].append(ship)
        choices = _choose(choices, list(kinds.values()), count, t.geometry.length, hits)
    among = {ship for ships, _ in position.sunk_among for ship in ships}
    for down, copies in choices:
        case = marks.copy(), allowed.copy()
        sink(t, *case, whole, down, among - set(down))
        if case[1].any(axis=1).all():
            layouts, complete = list_layouts(t.geometry, *case, 1, _QUICK, NO_TWINS)
            if len(layouts) or not complete:
                yield *case, copies


def _choose(
    choices: list[tuple[list[int], int]], kinds: list[list[int]], count: int, lengths: Array, hits: int
) -> list[tuple[list[int], int]]:
    """Add `count` ships from these kinds to each choice, in every way that there are hits for."""
    growing, left = [(down, copies, count) for down, copies in choices], sum(map(len, kinds))
    for kind in kinds:
        left -= len(kind)
        growing = [
            (down + kind[:n], copies * comb(len(kind), n), wanted - n)
            for down, copies, wanted in growing
            for n in range(max(wanted - left, 0), min(wanted, len(kind)) + 1)
            if lengths[down + kind[:n]].sum() <= hits
        ]
        if len(growing) > MOST_CASES:
            raise InputError(
                f"the sunk ships can be chosen in more than {MOST_CASES} ways: give their names or lengths,"
                " or mark their cells with #"
            )
    return [(down, copies) for down, copies, wanted in growing if not wanted]


def _habits(belief: Belief, ship: int) -> Hashable:
    """All that is believed of a ship."""
    return *(way.weights[ship].tobytes() for way in belief.ways), belief.fleets[:, ship : ship + 1].tobytes()
