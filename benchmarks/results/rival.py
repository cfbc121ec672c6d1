"""An opponent who adapts, after the ideas of Nebuchadnezzar (lucaminudel/BattleshipAIcodingCompetition).

It shoots by density weighted by its past hits, and hides so as to use every cell equally. It needs no
revealed fleet. Enter it as `benchmarks/results/rival.py:Rival`; the subclasses learn in other ways.
"""

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.inference import weighted
from sunkcost.inference.belief import Belief, Way
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.boards import HIT, UNSHOT
from sunkcost.opponents import priors
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.habits import draw

IMAGINED = 10
"""Shots at the average hit rate with which each cell starts; Nebuchadnezzar's number."""


class Even(Placer):
    """Each past use of a cell makes a placement over it e**3 times rarer."""

    learns, strength = True, 3.0

    def begin_match(self, lanes):
        self.use = np.zeros((lanes, self.rules.cells))

    def place(self, seeds, games):
        fleets = []
        for use, seed in zip(self.use, seeds.tolist(), strict=False):
            cost = weighted.gather(self.rules, use - use.mean(), 0).sum(axis=2)
            fleets.append(
                draw(self.rules, weighted.levelled(self.rules, np.exp(-self.strength * cost)), seed)
            )
            use[np.concatenate(self.tables.decode(fleets[-1]).ships)] += 1
        return np.array(fleets)


class Rival(Agent):
    """A placement counts for the mean, over its cells, of how often a shot there has hit."""

    memory = 1.0

    def __init__(self, rules):
        super().__init__(rules)
        self.placer = Even(rules)

    def begin_match(self, lanes):
        self.hits, self.shots = np.zeros((2, lanes, self.rules.cells))

    def begin_game(self, seeds):
        usual = self.rules.ship_cells / self.rules.cells
        rates = (self.hits + IMAGINED * usual) / (self.shots + IMAGINED) / usual
        tables = (weighted.levelled(self.rules, self.weigh(each)) for each in rates)
        self.beliefs = np.array([Belief([Way(1, self.rules.touch, t, t.sum(axis=1).prod())]) for t in tables])

    def weigh(self, rates):
        return weighted.gather(self.rules, rates, 0).sum(axis=2)

    def scores(self, batch):
        return odds(batch.believing(self.beliefs[batch.lanes])).cells

    def answered(self, own, lanes):
        self.marks = own.boards.marks

    def end_game(self, won, revealed):
        lanes = slice(len(won))
        self.hits[lanes] = self.memory * self.hits[lanes] + (self.marks >= HIT)
        self.shots[lanes] = self.memory * self.shots[lanes] + (self.marks != UNSHOT)


class Sharp(Rival):
    """The product of the rates, in place of their mean."""

    def weigh(self, rates):
        return weighted.gather(self.rules, rates, 1).prod(axis=2)


class Quick(Rival):
    """Remembers about twenty games."""

    memory = 0.95


class Hidden(Placer):
    """The plain `hidden` mix, whatever happens."""

    def place(self, seeds, games):
        weights = priors.Hidden(self.rules).weights
        return np.array([draw(self.rules, weights, seed) for seed in seeds.tolist()])


class Unreadable(Rival):
    """Uses the cells about equally only on average, so that one fleet says nothing of the next."""

    def __init__(self, rules):
        super().__init__(rules)
        self.placer = Hidden(rules)
