"""Tuning the premiums of volleys for the duel itself, by an evolution strategy.

In each duel the two sides nudge the premiums in opposite ways, and the winner's nudge is the one to follow.
"""

import numpy as np

from sunkcost.agents.champion import Champion
from sunkcost.agents.policy import Policy
from sunkcost.agents.salvo import Salvo
from sunkcost.agents.volleys import CONTEXTS, PREMIUMS, TERMS, Premiums
from sunkcost.arena.games import Attack, play
from sunkcost.arena.seeds import game_seeds
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import is_crowded
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import make_placer

_DUELS, _RATE = 1000, 2.5
_NUDGES = dict(zip(TERMS, (0.35, 0.3, 0.3, 0.25, 0.3, 0.35, 0.15, 0.35), strict=True))
_NUDGE = np.array([_NUDGES[term] * (0.5 if context else 1) for term in TERMS for context in CONTEXTS])
"""Each is large enough to change many volleys, and small enough to lose few duels."""
_SAMPLES = 80
"""Rougher odds than the champion's own win about as often, and are quicker."""


class _Nudged(Champion):
    def __init__(self, rules: Rules, policy: Policy, nudges: Array) -> None:
        super().__init__(rules, layouts=0, policy=policy)
        self.values = _values(policy.numbers) + _NUDGE * nudges
        if not is_crowded(rules):
            self.effort = Salvo(rules, samples=_SAMPLES).budget

    def premiums(self, batch: Batch) -> Premiums:
        return dict(zip(PREMIUMS, self.values[batch.lanes].T, strict=True))


def tune_volleys(rules: Rules, policy: Policy, some: range, games: int, seed: int) -> Policy:
    """The policy after `some` of a run's duels. The steps shrink to nothing by the last of its `games`."""
    for start in some[::_DUELS]:
        slope = _slope(rules, policy, np.arange(start, min(start + _DUELS, some.stop)), seed)
        values = _values(policy.numbers) + _RATE * (1 - start / games) * _NUDGE * slope
        policy = Policy(policy.numbers | dict(zip(PREMIUMS, values.round(4).tolist(), strict=True)))
    return policy


def _slope(rules: Rules, policy: Policy, games: Array, seed: int) -> Array:
    nudges = np.random.default_rng([seed % 2**63, games[0]]).standard_normal((len(games), len(PREMIUMS)))
    attacks, placer = [], make_placer("uniform", rules)
    for sign in (1, -1):
        attack = Attack(
            _Nudged(rules, policy, sign * nudges), game_seeds(seed, f"volley shooter {sign}", games)
        )
        attack.aim_at(placer.place(game_seeds(seed, f"volley fleet {sign}", games), games))
        attacks.append(attack)
    play(attacks, games % 2)
    return np.asarray((attacks[0].sank.astype(float) - attacks[1].sank) @ nudges / _DUELS)


def _values(numbers: dict[str, float]) -> Array:
    return np.array([numbers.get(name, 0.0) for name in PREMIUMS])
