"""What a shooter believes about the fleet before the first shot."""

import json
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from sunkcost.errors import InputError, within
from sunkcost.game import Placement, Rules, Ship
from sunkcost.inference import weighted
from sunkcost.inference.belief import UNIFORM, Belief, Way
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.support import specs
from sunkcost.support.folders import DATA

HUMAN_FILE = DATA / "human.json"
_FLATTENING = 6
"""Rounds of flattening for the `hidden` mix. Exactly flat would leave long ships few placements."""


class Prior:
    """A weight for each placement of each ship, and a belief about touching.

    A fleet is as likely as the product of `weight(ship, cells)` over its ships. With the chance `apart`,
    the opponent is one who never lets ships touch, not even at a corner.
    """

    def __init__(
        self, rules: Rules, weight: Callable[[Ship, Placement], float] | None = None, *, apart: float = 0.0
    ) -> None:
        within("apart", apart, 0, 1)
        self.rules, self.apart = rules, 0.0 if rules.touch == "none" else apart
        self.weights = weighted.levelled(rules, self._tabulate(weight) if weight else self._own_weights())

    @property
    def is_uniform(self) -> bool:
        return not self.apart and np.array_equal(self.weights, weighted.levelled(self.rules, 1.0))

    @cached_property
    def belief(self) -> Belief:
        if self.is_uniform:
            return UNIFORM
        shares = ((self.rules.touch, 1 - self.apart), ("none", self.apart))
        return Belief([self._way(share, touch) for touch, share in shares if share])

    def _way(self, share: float, touch: str) -> Way:
        board = weighted.empty_board(self.rules, touch).believing(Belief([Way(1, touch, self.weights, 1)]))
        if not (total := odds(board, Effort.SETUP).totals[0]):
            raise InputError(f"no fleet was found that the prior allows with touch {touch}")
        return Way(share, touch, self.weights, total)

    def _own_weights(self) -> Array | float:
        return 1.0

    def _tabulate(self, weight: Callable[[Ship, Placement], float]) -> Array:
        table = np.zeros(weighted.coverage(self.rules).shape[:2])
        for i, ship in enumerate(self.rules.fleet):
            placements = tables(self.rules).placements(i)
            table[i, : len(placements)] = [weight(ship, cells) for cells in placements]
        if not (np.isfinite(table).all() and (table >= 0).all() and table.any(axis=1).all()):
            raise InputError("weights must be finite and not negative, and above 0 somewhere for each ship")
        return table


class Human(Prior):
    """Nearer the rim, as people place their ships."""

    def _own_weights(self) -> Array:
        """The factors are fitted on 10x10. On another board, a cell takes that of the one in its place."""
        factors = np.array(json.loads(HUMAN_FILE.read_text(encoding="utf-8"))["factors"])
        rows, columns = (np.rint(np.linspace(0, 9, side)).astype(int) for side in self.rules.size)
        return np.asarray(weighted.gather(self.rules, factors[np.ix_(rows, columns)].ravel(), 1).prod(axis=2))


class Hidden(Prior):
    """The mix from which `place` draws: each ship is about as likely to be on one cell as on another.

    That leaves a shooter who knows the mix no best cell, and misleads one who starts in the centre.
    """

    def _own_weights(self) -> Array:
        return _flattened(self.rules)


@lru_cache(maxsize=8)
def _flattened(rules: Rules) -> Array:
    """Rounds of iterative scaling, each dividing a placement's weight by how crowded its cells are."""
    weights = weighted.levelled(rules, 1.0)
    for ship, (_, length, _) in enumerate(rules.fleet):
        cells = weighted.coverage(rules)[ship, : len(tables(rules).placements(ship)), :length]
        for _ in range(_FLATTENING):
            crowding = np.bincount(cells.ravel(), weights[ship, : len(cells)].repeat(length))
            weights[ship, : len(cells)] /= np.exp(np.log(crowding[cells]).mean(axis=1))
    return weights


PriorSpec = str | Prior
PRIORS = {
    "uniform": "sunkcost.opponents.prior:Prior",
    "human": "sunkcost.opponents.prior:Human",
    "hidden": "sunkcost.opponents.prior:Hidden",
}


def make_prior(prior: PriorSpec, rules: Rules) -> Prior:
    """From a spec such as `human` or `uniform:apart=0.8`."""
    made: Prior = prior if isinstance(prior, Prior) else specs.build("prior", PRIORS, prior, rules)
    if made.rules != rules:
        raise InputError("the prior was made for other rules")
    return made
