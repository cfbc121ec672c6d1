"""The chance of sinking the fleet within the limit, found by playing the position out.

The given volley is fired, and `lattice` plays on from quick odds. Where few layouts are left it plays them
all, so the figure is exact for that play. Otherwise it plays fleets from independent sampled populations.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.agents.lattice import Lattice
from sunkcost.forecast.playout import FEWEST_GAMES, Playout, affordable, drawn, listed
from sunkcost.game import shots_in_hand, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.cases import Cases, split
from sunkcost.kernels.core.jit import Array

_POPULATIONS = FEWEST_GAMES
_WORK = 2 * 10**7
"""About a second."""


class Finish(NamedTuple):
    chance: float | None
    """None without a limit, or if no fleet could be sampled."""
    error: float | None = 0.0
    """Its standard error; 0 if it is exact."""


def finish(position: Batch, volley: list[int]) -> Finish:
    """For the one position in a batch."""
    rules, fired = position.rules, int(position.boards.shots[0])
    if rules.limit is None:
        return Finish(None, None)
    needed = int(position.hits_left[0])
    if fired + needed > rules.limit or not needed or rules.limit >= rules.water:
        return Finish(float(fired + needed <= rules.limit))
    cases = split(position, by_name=True)
    games = affordable(position, len(cases.games), _WORK)
    if position.is_uniform and (few := listed(cases, games)):
        return Finish(float(np.average(_play(position, cases, few.fleets, volley), weights=few.weights)))
    seeds = position.streams(_POPULATIONS).tolist()
    pools = [found for seed in seeds if (found := drawn(cases, games // _POPULATIONS, seed))]
    if len(pools) < 2:
        return Finish(None, None)
    fleets, totals = np.concatenate([each[0] for each in pools]), np.array([each[1] for each in pools])
    rates = _play(position, cases, fleets, volley).reshape(len(pools), -1).mean(axis=1)
    shares = totals / totals.sum()
    # Games that all end alike do not show that no other end can come.
    error = max(rates.std(ddof=1) * np.linalg.norm(shares), 1 / len(fleets))
    return Finish(float(shares @ rates), float(error))


def _play(position: Batch, cases: Cases, fleets: Array, first: list[int]) -> Array:
    """[fleets]: whether each is sunk in time."""
    rules, games = position.rules, np.arange(len(fleets))
    playout = Playout(position, cases, fleets, Lattice(rules))
    volleys, in_hand = np.tile(first, (len(games), 1)), shots_in_hand(rules, position.boards.shots[0])
    while True:
        playout.fire(games, volleys := volleys[:, :in_hand])
        in_hand, needed = in_hand - volleys.shape[1], playout.unhit[games].sum(axis=1)
        if not len(games := games[(needed > 0) & (needed <= in_hand)]):
            return np.asarray(~playout.unhit.any(axis=1))
        volleys = playout.choose(games, np.full(len(games), min(volley_size(rules), in_hand)))
