"""Games under beliefs, to train for opponents who do not hide at random.

Each fleet is drawn from the belief that its shooter is given. Most beliefs are priors. The rest are what a
profile would hold after a few games against someone with a habit.
"""

import numpy as np

from sunkcost.arena.seeds import deal, game_seeds
from sunkcost.forecast.playout import drawn
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import UNIFORM, Belief
from sunkcost.inference.cases import split
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.learning import Opponent
from sunkcost.opponents.prior import Prior
from sunkcost.opponents.priors import make_prior

_SHARING = 10
"""So many games in a row have one belief."""
_PRIORS = {"stranger": 9, "pool": 4, "human:apart=0.5": 0.5, "human": 0.3, "hidden": 0.3}
_HIDERS = ("stranger", "human", "edge", "centre", "clustered", "human:apart=1", "spread")
_PROFILES = 0.4


def deal_beliefs(rules: Rules, habits: bool, seed: int, role: str, games: Array) -> tuple[Array, ...]:
    """The shooter's seeds, the hidden fleets and the beliefs for the games with these numbers."""
    if not habits:
        return *deal(rules, seed, role, games), np.full(len(games), UNIFORM)
    fleets, beliefs = [], list[Belief]()
    for some in np.split(games, range(_SHARING, len(games), _SHARING)):
        rng = np.random.default_rng(game_seeds(seed, f"{role} belief", some[:1]))
        odds = np.array(list(_PRIORS.values()))
        prior = make_prior(str(rng.choice(list(_PRIORS), p=odds / odds.sum())), rules)
        belief = _learned(rules, rng) if rng.random() < _PROFILES else prior.belief
        fleets.append(_draw(rules, belief, len(some), rng))
        beliefs += [belief] * len(some)
    return game_seeds(seed, f"{role} shooter", games), np.concatenate(fleets), np.array(beliefs)


def _learned(rules: Rules, rng: np.random.Generator) -> Belief:
    games, habit = int(np.exp(rng.uniform(0, 3.2))), rng.integers(4)
    hider = make_prior(str(rng.choice(_HIDERS)), rules) if habit else _fond_of_places(rules, rng)
    fleets = _draw(rules, hider.belief, games, rng)
    if habit == 1:  # A few fleets, used again and again.
        fleets = fleets[rng.integers(min(rng.choice([1, 1, 2, 3, 6]), games), size=games)]
    return Opponent(make_prior(str(rng.choice(["stranger"] * 4 + ["uniform"])), rules), fleets).belief()


def _fond_of_places(rules: Rules, rng: np.random.Generator) -> Prior:
    """Of a direction, of some cells, or of one place for a ship."""
    ship = int(rng.integers(len(rules.fleet)))
    home, liked = tuple(rng.choice(tables(rules).placements(ship))), np.exp(rng.normal(0, 0.7, rules.cells))
    weights = (
        lambda _, cells: 1 + 50 * (cells[-1] - cells[0] < len(cells)),
        lambda _, cells: liked[list(cells)].prod(),
        lambda _, cells: 1 + 5000 * (cells == home),
    )
    return Prior(rules, weights[rng.integers(len(weights))])


def _draw(rules: Rules, belief: Belief, count: int, rng: np.random.Generator) -> Array:
    found = drawn(split(Batch.empty(rules, np.zeros(1)).believing(belief)), count, int(rng.integers(2**53)))
    assert found, "a belief allows some fleet"
    return found[0]
