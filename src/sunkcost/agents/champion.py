"""The strongest agent, for any rules and belief: a quick policy, bettered by a network and a search."""

from pathlib import Path

import numpy as np

from sunkcost.agents import network
from sunkcost.agents.base import Agent
from sunkcost.agents.basic import Density
from sunkcost.agents.lattice import SHIPPED, on_lattice, read_table
from sunkcost.agents.opening import vary_opening
from sunkcost.agents.policy import Policy, choose_policy, hunts_on_lattice
from sunkcost.agents.salvo import Salvo
from sunkcost.agents.search import CANDIDATES, Search
from sunkcost.agents.setting import mirrors, setting
from sunkcost.errors import within
from sunkcost.game import Rules, volley_size
from sunkcost.inference import effort
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget, Effort, has_few_covers, is_crowded
from sunkcost.inference.layouts import sizes
from sunkcost.inference.odds import odds
from sunkcost.inference.result import Odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.policy.quick import quick_scores
from sunkcost.opponents.priors import HUMAN_FILE, PriorSpec, make_prior

LAYOUTS = 100_000
_AHEAD = 1 + 1e-9 * np.arange(network.CANDIDATES, 0, -1)
"""Keeps that order where scores tie."""
_HIT = 0.05
"""In advice a hit counts for so many shots, so that nobody is sent to a far less likely cell for less than
the networks can tell apart. A judgement."""


class Champion(Agent):
    """The strongest: a learned policy, and an exact search once at most `layouts` layouts are left.

    `prior` is what it believes of the fleet. `policy` is a file from `tune-policy`, and `weights` one from
    `tune-lattice`. The network was fitted to the shipped weights, so with other ones it must be named.
    """

    follows_belief = True

    def __init__(
        self,
        rules: Rules,
        *,
        layouts: int = LAYOUTS,
        candidates: int = CANDIDATES,
        prior: PriorSpec = "uniform",
        policy: str | Policy = "",
        weights: str = "",
    ) -> None:
        super().__init__(rules)
        within("layouts", layouts, 0, 10**8)
        within("candidates", candidates, 1, 1000)
        self.belief, table = make_prior(prior, rules).belief, read_table(Path(weights or SHIPPED))
        own_table = bool(weights) and hunts_on_lattice(rules)
        self.policy = choose_policy(rules, policy, shipped=not own_table)
        self.files = (Path(weights or SHIPPED), *self.policy.files)
        if not self.belief.is_uniform:
            self.files += (HUMAN_FILE,)
        self.quick = on_lattice(table) if hunts_on_lattice(rules) else self.policy.margins(rules)
        self.search, self.effort = Search(self.quick, layouts, candidates), _effort(rules)
        self.lanes = 50 if layouts else 250
        if not rules.limit and self.belief.is_uniform:
            files = {"policy": policy, "weights": weights}
            options = "".join(f",{key}={value}" for key, value in files.items() if value)
            self.base = f"champion:layouts={layouts},candidates=1{options}"

    def begin_game(self, seeds: Array) -> None:
        self.gains = np.zeros(len(seeds))

    def odds(self, batch: Batch) -> Odds:
        quick = self.effort if batch.is_uniform else Effort.BULK
        return odds(batch, effort.for_shots(batch.effort, self.rules, quick))

    def scores(self, batch: Batch) -> Array:
        batch = self._informed(batch)
        return self.rank(batch, self.odds(batch).placements)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        batch = self._informed(batch)
        found = self.odds(batch)
        chosen = self.aim(batch, found.placements, counts)
        if len(lost := np.flatnonzero(found.totals == 0)):
            # No sampled fleet survived, or the belief allows none.
            other = Density(self.rules) if batch.is_uniform else self
            chosen[lost, : counts[lost].max()] = other.shoot(batch.take(lost).uniform, counts[lost])
        return self.searched(batch, vary_opening(batch, chosen, 4), counts)

    def _informed(self, batch: Batch) -> Batch:
        return batch if len(batch.beliefs) or self.belief.is_uniform else batch.believing(self.belief)

    def aim(self, batch: Batch, chances: Array, counts: Array) -> Array:
        if counts.max() == volley_size(self.rules) == 1:
            return super().aim(batch, chances, counts)
        return Salvo(self.rules).aim(batch, chances, counts)

    def rank(self, batch: Batch, chances: Array) -> Array:
        """The quick scores, with the best few handed out again in the order of the policy's network."""
        scores = self.quick_scores(batch, chances)
        if self.policy.layers:
            cells, inputs = network.candidates(batch, chances, scores)
            costs = network.costs(self.policy.layers, inputs)
            if not batch.is_uniform and batch.effort.is_awaited:
                costs -= _HIT * np.take_along_axis(super().rank(batch, chances), cells, 1)
            order, best = costs.argsort(kind="stable"), -np.sort(-scores)[:, : cells.shape[1]]
            np.put_along_axis(scores, np.take_along_axis(cells, order, 1), best * _AHEAD[: cells.shape[1]], 1)
        return scores

    def quick_scores(self, batch: Batch, chances: Array) -> Array:
        return quick_scores(setting(self.rules), self.quick, batch.boards, mirrors(batch), chances)

    def reaches(self, batch: Batch) -> Array:
        """[games]: whether a position seems small enough to search."""
        if batch.undecided or not self.search.layouts:
            return np.zeros(len(batch), bool)
        counted = effort.exact_only(batch.tables) if batch.effort is Effort.ADVICE else self.effort
        found = self.odds(batch) if batch.is_uniform else odds(batch.uniform, counted)
        return np.asarray(sizes(found) <= self.search.layouts / batch.haste)

    def searched(self, batch: Batch, chosen: Array, counts: Array) -> Array:
        """The `chosen` volleys, with the search's shot in place of each single one that it reaches."""
        single = counts == 1
        if volley_size(self.rules) > 1:  # The search saves shots, and would put off silencing a gun for that.
            single &= settle(batch.geometry, batch.boards).afloat.sum(axis=1) == 1
        games = np.flatnonzero(single & self.reaches(batch))
        for game, choice in self.search.choose(batch, games):
            chosen[game, 0] = choice.cell
            self.gains[batch.lanes[game]] += choice.gain
        return chosen


def _effort(rules: Rules) -> Effort | Budget:
    if volley_size(rules) > 1 and not is_crowded(rules):
        return effort.for_volleys()
    return effort.CLOSE if has_few_covers(rules) and rules.touch != "none" else Effort.BULK
