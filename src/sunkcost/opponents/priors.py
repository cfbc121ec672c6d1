"""The built-in priors, and their specs such as `human:apart=0.8` or `edge+spread`."""

import json
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from sunkcost.errors import InputError, quoted
from sunkcost.game import PRESETS, Rules
from sunkcost.inference import weighted
from sunkcost.inference.effort import has_many_ships
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents import likings
from sunkcost.opponents.prior import Mix, Prior
from sunkcost.support import specs
from sunkcost.support.folders import DATA

HUMAN_FILE = DATA / "human.json"
_FLATTENING = 6
"""Rounds of flattening for `hidden`. Exactly flat would leave long ships few placements."""
_FITTED = 400
"""The fleets that the prior of a choosy placer is fitted to."""


class Uniform(Prior):
    name = "uniform"


class Spread(Prior):
    name = "spread"

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, apart=1.0)


class Human(Prior):
    """Nearer the rim, as people place their ships."""

    name, habit = "human", "favour the rim"

    def _tables(self) -> list[Array]:
        """The factors are fitted on 10x10. On another board, a cell takes that of the one in its place."""
        factors = np.array(json.loads(HUMAN_FILE.read_text(encoding="utf-8"))["factors"])
        rows, columns = (np.rint(np.linspace(0, 9, side)).astype(int) for side in self.rules.size)
        return [weighted.gather(self.rules, factors[np.ix_(rows, columns)].ravel(), 1).prod(axis=2)]


class _CornersOnly(Human):
    strict = "corners"


class Hidden(Prior):
    """The mix from which `place` draws: each ship is about as likely to be on one cell as on another.

    That leaves a shooter who knows the mix no best cell, and misleads one who starts in the centre.
    """

    name = "hidden"

    def _tables(self) -> list[Array]:
        return [_flattened(self.rules)]


@lru_cache(maxsize=8)
def _flattened(rules: Rules) -> Array:
    """Rounds of iterative scaling, each dividing a placement's weight by how crowded its cells are."""
    weights = weighted.levelled(rules, 1.0)
    for ship, length in enumerate(tables(rules).geometry.length):
        cells = weighted.coverage(rules)[ship, : len(tables(rules).placements(ship)), :length]
        for _ in range(_FLATTENING):
            crowding = np.bincount(cells.ravel(), weights[ship, : len(cells)].repeat(length))
            weights[ship, : len(cells)] /= np.exp(np.log(crowding[cells]).mean(axis=1))
    return weights


class Sequential(Prior):
    """Each ship in turn, shortest first, goes anywhere that it fits.

    A fleet is then likelier the less room its early ships leave. What two of them both take counts twice.
    """

    name = "sequential"

    def _tables(self) -> list[Array]:
        g, weights = tables(self.rules).geometry, weighted.levelled(self.rules, 1.0)
        order = np.argsort(g.length, kind="stable")
        for n, ship in enumerate(order):
            for later in g.shape[order[n + 1 :]]:
                taken = np.bitwise_count(g.conflict[g.shape[ship], later]).sum(axis=0)
                weights[ship] /= np.maximum(g.placements[later] - taken.astype(int), 1)
        return [weights]


class Edge(Prior):
    name, habit, liking = "edge", "favour the rim", staticmethod(likings.edge)

    def _tables(self) -> list[Array]:
        worths = self.liking(self.rules, np.arange(self.rules.cells)[:, None])
        return [_tilted(self.rules, worths, _chosen(self.rules, self.liking))]


class Centre(Edge):
    name, habit, liking = "centre", "favour the centre", staticmethod(likings.centre)


class Clustered(Prior):
    """Gathered around one of four points, a third of the way in from each corner."""

    name, habit = "clustered", "keep their ships close together"

    def _tables(self) -> list[Array]:
        spots, far = np.indices(self.rules.size).reshape(2, -1).T, np.subtract(self.rules.size, 1)
        points = far * np.array([(1, 1), (1, 2), (2, 1), (2, 2)]) / 3
        nearness = -np.square(spots - points[:, None]).sum(axis=2)
        fleets = _chosen(self.rules, likings.clustered)
        nearest = nearness[:, fleets].sum(axis=2).argmax(axis=0)
        return [_tilted(self.rules, nearness[n], fleets[nearest == n]) for n in np.unique(nearest)]


def _chosen(rules: Rules, liking: Callable[[Rules, Array], Array]) -> Array:
    """[fleets, ship cells]: as a choosy placer hides them, but for letting ships overlap."""
    rng, listed = np.random.default_rng(0), map(tables(rules).placements, range(len(rules.fleet)))
    drawn = np.concatenate([rng.choice(each, (_FITTED, likings.CHOICES)) for each in listed], axis=2)
    return np.asarray(drawn[np.arange(_FITTED), liking(rules, drawn).argmax(axis=1)])


def _tilted(rules: Rules, worths: Array, fleets: Array) -> Array:
    """The weights that assume least while giving these fleets' mean sum of `worths` [cells]."""
    real, sums = weighted.levelled(rules, 1.0), weighted.gather(rules, worths, 0).sum(axis=2)
    short = sums - np.where(real > 0, sums, -np.inf).max(axis=1, keepdims=True)
    low, high = 0.0, 3 / max(np.ptp(worths), 1)
    for _ in range(12):
        weights = real * np.exp((low + high) / 2 * np.minimum(short, 0))
        too_weak = np.average(sums, axis=1, weights=weights).sum() < worths[fleets].sum(axis=1).mean()
        low, high = ((low + high) / 2, high) if too_weak else (low, (low + high) / 2)
    return np.asarray(weights)


class Pool(Mix):
    """The placer `pool`: an even mix of uniform, edge, centre, spread, clustered and human."""

    def __init__(self, rules: Rules) -> None:
        super().__init__([(1, each(rules)) for each in (Uniform, Spread, Human, Edge, Centre, Clustered)])


class Stranger(Mix):
    """Someone of whom nothing is known. People favour the rim and keep their ships apart.

    The data shows that direction and not its size, so these shares are a judgement, and a hedged one.
    """

    def __init__(self, rules: Rules) -> None:
        people = [(20, Human(rules)), (10, _CornersOnly(rules, apart=1.0)), (20, Human(rules, apart=1.0))]
        # A large fleet has little room for these habits, and each way to hide slows its odds.
        habits = [] if has_many_ships(rules) else [(5, kind(rules)) for kind in (Edge, Centre, Clustered)]
        super().__init__([(30, Uniform(rules)), (5, Spread(rules)), *people, *habits])


PriorSpec = str | Prior
_NAMED = Stranger, Uniform, Human, Hidden, Spread, Edge, Centre, Clustered, Pool, Sequential
PRIORS = {each.__name__.lower(): f"{__name__}:{each.__name__}" for each in _NAMED}


def default_prior(rules: Rules) -> str:
    """For a player's advice. The fleet of `sploosh-kaboom` is hidden by a program whose way is known."""
    return "sequential" if rules == PRESETS["sploosh-kaboom"] else "stranger"


def make_prior(prior: PriorSpec | None, rules: Rules) -> Prior:
    if not isinstance(prior, PriorSpec | None):
        raise InputError(f"a prior is a name or a sunkcost.Prior, not {quoted(prior)}")
    made = prior if isinstance(prior, Prior) else _built(prior or default_prior(rules), rules)
    if made.rules != rules:
        raise InputError("the prior was made for other rules")
    return made


@lru_cache(maxsize=16)
def _built(spec: str, rules: Rules) -> Prior:
    parts = [specs.build("prior", PRIORS, part, rules) for part in spec.split("+")]
    made: Prior = parts[0] if len(parts) == 1 else Mix([(1, part) for part in parts])
    made.spec = spec.strip()
    return made
