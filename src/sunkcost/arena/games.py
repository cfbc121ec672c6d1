"""Playing a batch of games in step, so that each agent is called once per move of the whole batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.inference.batch import Batch
from sunkcost.kernels.jit import Array
from sunkcost.kernels.referee import fire, hide
from sunkcost.placers.base import Placer


class Attack:
    """One agent's shots at one fleet in each lane, with the referee between them."""

    def __init__(self, agent: Agent, seeds: Array, fleets: Array) -> None:
        self.agent, self.fleets = agent, fleets
        self.batch = Batch.empty(agent.rules, seeds)
        self.afloat = np.full(len(seeds), len(agent.rules.fleet))
        self.turns = np.zeros(len(seeds), np.int64)
        self._secrets = hide(self.batch.geometry, fleets)

    def volley(self, lanes: Array, guns: Array) -> tuple[Array, Array]:
        """Fire in `lanes` for a side with `guns` ships afloat. Returns the cells, and whose turns ended."""
        batch, rules = self.batch, self.agent.rules
        counts = np.minimum(guns if rules.turns == "salvo" else 1, rules.cells - batch.boards.shots[lanes])
        volleys = self.agent.shoot(batch.take(lanes), counts)
        if ((volleys >= 0).sum(axis=1) != counts).any():
            raise ValueError(f"{type(self.agent).__name__} fired the wrong number of shots")
        hit, afloat = fire(batch.geometry, batch.tables.feedback, self._secrets, batch.boards, lanes, volleys)
        self.afloat[lanes] = afloat
        ended = ~(hit & (afloat > 0) & (rules.turns == "again"))
        self.turns[lanes] += ended
        self.agent.answered(batch, lanes)
        return volleys, ended


@dataclass(frozen=True)
class Side:
    """A shooter, who hides the fleets that it shoots at, and both their seeds for one game a lane."""

    agent: Agent
    seeds: Array
    hider: Placer
    hider_seeds: Array


def play_solo(agent: Agent, seeds: Array, fleets: Array) -> Attack:
    """Sink each fleet, with nobody firing back."""
    agent.begin_game(seeds)
    return _play([Attack(agent, seeds, fleets)], np.zeros(len(seeds), np.int64))[0]


def play(sides: Sequence[Side], games: Array, first: Array) -> list[Attack]:
    """One game in each lane: solo with one side, a duel with two. `first` is the side that starts."""
    for side in sides:
        side.agent.begin_game(side.seeds)
    attacks = [Attack(side.agent, side.seeds, side.hider.place(side.hider_seeds, games)) for side in sides]
    _play(attacks, first)
    for side, attack in zip(sides, attacks, strict=True):
        side.hider.end_game(attack.batch)
    return attacks


def _play(attacks: list[Attack], first: Array) -> list[Attack]:
    mover, live = first.copy(), np.ones(len(first), bool)
    while live.any():
        for side, attack in enumerate(attacks):
            if not len(lanes := np.flatnonzero(live & (mover == side))):
                continue
            other = (side + 1) % len(attacks)
            guns = (
                np.full(len(lanes), len(attack.agent.rules.fleet))
                if other == side
                else attacks[other].afloat[lanes]
            )
            volleys, ended = attack.volley(lanes, guns)
            if other != side:
                attacks[other].agent.incoming(lanes, volleys)
            mover[lanes[ended]] = other
            live[lanes] = attack.afloat[lanes] > 0
    for attack in attacks:
        attack.agent.end_game(attack.afloat == 0, attack.fleets)
    return attacks
