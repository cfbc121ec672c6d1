"""Hunt patterns: sets of shots that are sure to hit a given ship, wherever it lies."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sunkcost import plots
from sunkcost.errors import InputError, within
from sunkcost.game import ISLAND, MAX_SIDE, SIGNS, Placement, Rules, Ship, format_placement, placements_of


@dataclass(frozen=True)
class Pattern:
    rules: Rules
    """The board, with the one ship as its fleet."""
    misses: tuple[int, ...]
    placements: tuple[Placement, ...]
    """Where the ship can lie, given the misses."""
    cells: tuple[int, ...]
    """The shots in order. Each covers the most placements that the earlier ones leave."""
    bound: int | None = None
    """No pattern has fewer shots than this; None unless the smallest was sought."""

    @property
    def shots(self) -> list[str]:
        return [self.rules.cell_name(cell) for cell in self.cells]

    @property
    def counts(self) -> list[int]:
        """[cells]: how many placements cover each cell."""
        return [int(count) for count in _covers(self.rules, self.placements).sum(axis=0)]

    @property
    def left(self) -> list[int]:
        """How many placements are left after each shot."""
        hit = np.logical_or.accumulate(_covers(self.rules, self.placements)[:, self.cells], axis=1)
        return [int(count) for count in (~hit).sum(axis=0)]

    @property
    def proven(self) -> bool:
        """Whether it is known to be a smallest pattern."""
        return self.bound == len(self.cells)

    @property
    def verdict(self) -> str:
        count = f"{len(self.cells)} shot{'s' * (len(self.cells) != 1)}"
        if self.bound is None:
            return f"{count}, chosen greedily"
        if self.proven:
            return f"{count}, proven to be the fewest"
        return f"{count}, the fewest found in time; no pattern has fewer than {self.bound}"

    def plot(self, path: str | Path) -> None:
        """The board, with the shots numbered in order."""
        marks = {cell: str(n) for n, cell in enumerate(self.cells, 1)}
        marks |= dict.fromkeys(self.misses, SIGNS["miss"]) | dict.fromkeys(self.rules.blocked, ISLAND)
        cells = range(self.rules.cells)
        texts = [marks.get(cell, "") for cell in cells]
        style = {"cmap": "Blues", "vmin": -0.2, "vmax": 2, "edgecolors": "white", "linewidth": 1}
        with plots.figure(path, 5, 5.2) as drawing:
            axes = drawing.add_subplot(xlabel=self.verdict)
            plots.draw_board(axes, self.rules, np.isin(cells, self.cells), texts, **style)

    def to_json(self) -> dict[str, Any]:
        rules = self.rules
        return {
            "shots": self.shots,
            "left": self.left,
            "size": list(rules.size),
            "ship": rules.ship_cells,
            "misses": [rules.cell_name(cell) for cell in self.misses],
            "placements": [format_placement(each, rules) for each in self.placements],
            "counts": {rules.cell_name(cell): count for cell, count in enumerate(self.counts)},
            "proven": self.proven,
            "bound": self.bound,
        }


def pattern(
    size: str | Sequence[int] | None = None,
    ship: int | None = None,
    misses: str | Iterable[str] = (),
    *,
    rules: str | Path | Rules = "classic",
    optimal: bool = False,
    time_limit: float = 30,
) -> Pattern:
    """The greedy pattern, or with `optimal` the smallest one found within `time_limit` seconds.

    The board and the ship default to the rules' board and their smallest ship.
    """
    within("time limit", time_limit, 0, 10**6)
    rules = Rules.load(rules)
    sought = min(rules.fleet, key=lambda each: each.length) if ship is None else Ship(None, ship)
    within("the ship's length", sought.length, 1, MAX_SIDE)
    rules = Rules.load(rules, size=size, fleet=[sought.form], limit="none")
    missed = _parse_misses(misses if isinstance(misses, str) else " ".join(misses), rules)
    possible = tuple(each for each in placements_of(rules, 0) if set(each).isdisjoint(missed))
    covers = _covers(rules, possible)
    greedy = Pattern(rules, missed, possible, _greedy(covers, np.ones(rules.cells, bool)))
    if not optimal:
        return greedy
    # A straight ship covers one cell of every so many diagonals, so those are patterns too. They stand in
    # where the solver runs out of time.
    (letters, numbers), length = np.indices(rules.size).reshape(2, -1), sought.length
    diagonals = [(letters + way * numbers) % length == k for way in (1, -1) for k in range(length)]
    diagonals *= rules.is_straight
    solved, bound = _solve(covers, time_limit)
    found = [greedy.cells, *(_greedy(covers, cells) for cells in (*solved, *diagonals))]
    return replace(greedy, cells=min(found, key=len), bound=bound)


def _parse_misses(text: str, rules: Rules) -> tuple[int, ...]:
    """Cells, or a position that holds only misses."""
    words = [word for word in re.split(r"[\s,;]+", text) if word and word.lower() != "miss"]
    if any(word.lower() in ("hit", "sunk") for word in words):
        raise InputError("a pattern takes only misses: for a position with hits, ask for advice")
    return tuple(dict.fromkeys(map(rules.parse_label, words)))


def _covers(rules: Rules, possible: Sequence[Placement]) -> NDArray[np.bool_]:
    """[placements, cells]"""
    covers = np.zeros((len(possible), rules.cells), bool)
    for row, cells in enumerate(possible):
        covers[row, list(cells)] = True
    return covers


def _greedy(covers: NDArray[np.bool_], usable: NDArray[np.bool_]) -> tuple[int, ...]:
    """Shoot the first `usable` cell with the highest count, and recount, until no placement is left."""
    cells = []
    while len(covers):
        cells.append(int(np.argmax(covers.sum(axis=0) * usable)))
        covers = covers[~covers[:, cells[-1]]]
    return tuple(cells)


def _solve(covers: NDArray[np.bool_], time_limit: float) -> tuple[list[NDArray[np.bool_]], int]:
    """The integer program's best set of cells, if it found one in time, and its lower bound."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    if not len(covers):
        return [], 0
    ones = np.ones(covers.shape[1])
    met, options = LinearConstraint(covers, lb=1), {"time_limit": time_limit, "mip_rel_gap": 0}
    result = milp(ones, integrality=ones, bounds=Bounds(0, 1), constraints=met, options=options)
    # No shot covers more placements than the busiest cell, which gives a bound even with no time at all.
    bound = max(result.mip_dual_bound or 0, len(covers) / covers.sum(axis=0).max())
    return [] if result.x is None else [result.x > 0.5], math.ceil(bound - 1e-6)
