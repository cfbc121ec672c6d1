"""Monte Carlo with little noise: each sampled ship counts for every place that it could slide to.

Hold all of a sampled fleet but one ship still. That ship could then be on any allowed placement
that avoids the others and covers the same hits, so its sample is shared among them all by their weights.
The mean stays the same and most of the noise goes (Rao-Blackwellisation).
"""

import numpy as np

from sunkcost.kernels.core.bits import ONE, size, weight_of
from sunkcost.kernels.core.boards import Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, Word, inner, kernel
from sunkcost.kernels.core.loops import members, popcount
from sunkcost.kernels.sample.chain import lift
from sunkcost.kernels.sample.smc import sample


@inner
def _add_share(word: Word, w: int, share: float, weights: Array, chances: Array) -> None:
    """To the placements in word `w` of a set. For many, a flat loop is quicker, as it vectorises."""
    if popcount(word) < 12:
        for placement in members(word, w):
            chances[placement] += share * weights[placement]
        return
    for i in range(64):
        more = share * weights[64 * w + i]
        chances[64 * w + i] += more if word >> np.uint64(i) & ONE else 0.0


@kernel
def sample_each(
    g: Geometry, boards: Boards, priors: Array, samples: int, seeds: Array, sliding: bool
) -> tuple[Array, Array]:
    """Estimates of each position's total weight, and of its placements' chances; 0 where no fleet survived.

    `priors` (or none, if empty) and chances are [games, ships, slots].
    """
    (games, ships, words), even = boards.allowed.shape, np.empty((0, 0))
    totals, chances, room = np.zeros(games), np.zeros((games, ships, 64 * words)), np.empty(words, np.uint64)
    ones = np.ones(64 * words)
    for game in range(games):
        marks, allowed = boards.marks[game], boards.allowed[game]
        prior = priors[game] if len(priors) else even
        fleets, weights = sample(g, marks, allowed, prior, samples, seeds[game])
        for weight in weights:
            totals[game] += weight
        for n, weight in enumerate(weights):
            if weight == 0:
                continue
            for ship in range(ships):
                if not sliding:
                    chances[game, ship, fleets[n, ship]] += weight / totals[game]
                    continue
                lift(g, marks, allowed, fleets[n], ship, room)
                share = weight / totals[game] / (weight_of(room, prior[ship]) if len(prior) else size(room))
                for w in range(words):
                    _add_share(room[w], w, share, prior[ship] if len(prior) else ones, chances[game, ship])
    return totals, chances
