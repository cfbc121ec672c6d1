"""All that past games teach about an opponent's next fleet.

The next fleet is either an old one, used again in one of several ways, or new. Each story is judged by
the chance that it gave to what a game then showed: the fleet, or else just the answers to our shots.
"""

from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace

import numpy as np

from sunkcost.game import Fleet, Position, Rules
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief, Way
from sunkcost.inference.possible import check_fits
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.new_fleets import Finding, NewFleets, is_legal
from sunkcost.opponents.prior import Mix, Prior
from sunkcost.opponents.priors import PriorSpec, Uniform, make_prior
from sunkcost.opponents.profiles import before_game, check_known, latest_fleets
from sunkcost.opponents.recall import WAYS, Layout, Recall
from sunkcost.opponents.trust import NEGLIGIBLE, Blend

Seen = Array | Batch
"""A fleet [ships], or the one position that our shots at it had reached."""

_REUSE_ODDS = (0.0, 0.08, 0.04, 0.01, 0.01, 0.005)
"""The starting trust in new fleets only (which also gets the rest), and in each of the WAYS."""
_ONE_WAY, _OWN_WAY = 0.5, 0.25
"""The starting trust that an opponent keeps to just one of a prior's ways, and to a way of their own."""
_SAMPLES = 200


class Opponent:
    def __init__(self, prior: Prior, fleets: Iterable[Seen] = ()) -> None:
        """Start from a prior, and learn these fleets in order."""
        self.prior, self.rules, self.games = prior, prior.rules, 0
        self._reuse = Blend(np.eye(len(_REUSE_ODDS))[0], _REUSE_ODDS, (0.1, 0.3, 0.6, 0.9, 1))
        # The ways of a mixed prior stay as they are, and compete with habits that are learned from nothing.
        mixed = isinstance(prior, Mix) or len(prior.tables) > 1
        self._fixed = list(prior.belief.ways) if mixed else []
        usual = [*(way.share for way in self._fixed), float(not self._fixed)]
        self._source = Blend(usual, [*(_ONE_WAY * share for share in usual[:-1]), _OWN_WAY], (0.5, 1))
        self._new, self._recall = NewFleets(Uniform(self.rules) if mixed else prior), Recall(self.rules)
        for fleet in fleets:
            self.learn(fleet)

    @staticmethod
    def known(
        rules: Rules,
        prior: PriorSpec | None = "uniform",
        profile: str | None = None,
        before: Position | None = None,
    ) -> "Opponent":
        """From a prior's spec and a profile's games, or just those `before` the one with these shots."""
        fleets = latest_fleets(profile, rules) if profile else []
        fleets = before_game(fleets, before) if before else fleets
        return Opponent(make_prior(prior, rules), [_encoded(each, rules) for each in fleets])

    def learn(self, seen: Seen) -> None:
        if isinstance(seen, Batch):
            found, agreeing = self._new.from_shots(seen), self._recall.agreeing(seen)
        else:
            found, agreeing = self._new.from_fleet(seen), [self._recall.layout(seen.tolist())]
        chances = np.array([*(self._chance(way, seen) for way in self._fixed), self._new.chance(found)])
        new, shares = self._source.shares @ chances, self._reuse.shares
        again = [
            sum(each[layout] for layout in agreeing) / each.total() if each else new
            for each in self._recall.forecasts
        ]
        layout = self._settled(seen, found, agreeing) if isinstance(seen, Batch) else agreeing[0]
        # A fleet that was used again says nothing more about how new ones are made.
        if not any(self._recall.forecasts) or shares[0] * new >= shares[1:] @ again:
            self._new.learn(found)
            self._source.update(chances)
        self._reuse.update(np.array([new, *again]))
        self._recall.learn(layout)
        self._new.seed = self.games = self.games + 1

    def copy(self) -> "Opponent":
        return deepcopy(self, {id(shared): shared for shared in (self.prior, self._new.prior, self._fixed)})

    @property
    def is_plain(self) -> bool:
        """Whether so little is trusted that the uniform prior is as good a guide."""
        if not self.games:
            return self.prior.belief.is_uniform
        own = self._new.unbound * (self._new.surprise < 0.05 and self._new.prior.belief.is_uniform)
        even = [w.touch == self.rules.touch and weighted.is_even(self.rules, w.weights) for w in self._fixed]
        return bool(self._source.shares @ [*even, own] * self._reuse.shares[0] > 0.93)

    def belief(self) -> Belief:
        """About the next fleet."""
        if not self.games:
            return self.prior.belief
        new, old = self._expected()
        fleets = np.array(list(old), np.int64).reshape(-1, len(self.rules.fleet))
        *shares, own = new * self._source.shares
        fixed = [way._replace(share=share) for way, share in zip(self._fixed, shares, strict=True)]
        ways = [*self._new.ways(own), *(way for way in fixed if way.share > NEGLIGIBLE * new)]
        return Belief(ways, fleets, np.array(list(old.values())), self.prior.spec)

    @property
    def habits(self) -> dict[str, float]:
        """The chance of each kind of next fleet, and the belief in each habit of placing single ships."""
        return dict(zip(WAYS, self._reuse.shares[1:].tolist(), strict=True)) | self._new.habits

    def _chance(self, way: Way, seen: Seen) -> float:
        """That which one of the prior's ways gives to what a game showed."""
        if isinstance(seen, Batch):
            found = weighted.sample(weighted.under(seen, way.touch), way.weights, _SAMPLES, self.games)
            return float(found.weights.sum() / way.total)
        weight = way.weights[np.arange(len(seen)), seen].prod() * is_legal(self.rules, way.touch, seen)
        return float(weight * self.rules.relabellings / way.total)

    def _expected(self) -> tuple[float, dict[Layout, float]]:
        """The chance of a new fleet, and of each old one that is worth playing for."""
        new, *again = self._reuse.shares
        old: dict[Layout, float] = defaultdict(float)
        for share, seen in zip(again, self._recall.forecasts, strict=True):
            if not seen:
                new += share
            elif share > NEGLIGIBLE:
                each = share / seen.total()
                for layout, count in seen.items():
                    old[layout] += each * count
        return new, old

    def _settled(self, shots: Batch, found: Finding, agreeing: list[Layout]) -> Layout:
        """The fleet that the shots were fired at, if nine tenths of the belief are in one; or else ()."""
        new, old = self._expected()
        beliefs = defaultdict(float, {layout: old[layout] for layout in agreeing})
        total = sum(beliefs.values()) + new * self._new.chance(found)
        if not shots.hits_left[0]:
            for fleet, weight in zip(*found.fleets, strict=True):
                beliefs[self._recall.layout(fleet.tolist())] += new * weight
        return next((layout for layout, belief in beliefs.items() if belief > 0.9 * total), ())


def believed(
    rules: Rules, prior: PriorSpec | Belief | None, profile: str | None = None, before: Position | None = None
) -> Belief:
    """The one belief for a game, or a player's default. A review must not know the game it is `before`."""
    if isinstance(prior, Belief):
        return prior
    check_fits(rules)
    if profile is None:
        return make_prior(prior, rules).belief
    check_known(profile, rules)
    return Opponent.known(rules, prior, profile, before).belief()


def _encoded(seen: Fleet | Position, rules: Rules) -> Seen:
    """A position may come from rules that announce other things, or list the same ships in another order."""
    if isinstance(seen, Fleet):
        return np.array(tables(rules).encode(seen))
    batch, ships = Batch.of([seen]), range(len(rules.fleet))
    ours, theirs = (sorted(ships, key=tables(each).placements) for each in (rules, seen.rules))
    allowed = batch.boards.allowed.take(np.array(theirs)[np.argsort(ours)], axis=1)
    return replace(batch, tables=tables(rules), boards=batch.boards._replace(allowed=allowed))
