"""A contest is numbered games of one agent alone, or of two against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import AgentSpec, agent_label, make_agent
from sunkcost.arena.games import Attack, play
from sunkcost.arena.records import Played
from sunkcost.arena.seeds import UNIFORM, game_seeds
from sunkcost.errors import unknown, within
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.registry import FleetSource

MAX_GAMES = 10**7
_FIRST = ("a", "b", "alternate")
_QUICK = 5
"""The quickest games are played so many batches at once, or the calls would cost as much as the games."""


@dataclass(frozen=True)
class Contest:
    rules: Rules
    agents: tuple[AgentSpec, ...]
    fleets: tuple[FleetSource | None, ...]
    """What each agent shoots at. None stands for the opponent's own placing, or else uniform fleets."""
    games: int
    seed: int = 0
    match: int = 1
    first: str = "a"
    move_time: float | None = None
    extras: tuple[str, ...] = ()
    """Which of `records.EXTRAS` each game's record has."""
    reveal: bool = True
    """Whether a side that has not sunk its target is shown that fleet after the game."""

    def __post_init__(self) -> None:
        within("games", self.games, 1, MAX_GAMES)
        within("match", self.match, 1, MAX_GAMES)
        if self.first not in _FIRST:
            raise unknown("first player", self.first, _FIRST)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(agent_label, self.agents))

    @property
    def matches(self) -> Array | None:
        """Each game's match, where games are not independent."""
        return np.arange(self.games) // self.match if self.match > 1 else None

    def starters(self, games: Array) -> Array:
        return games % 2 if self.first == "alternate" else np.full(len(games), _FIRST.index(self.first))

    def unplayed(self) -> Played:
        return Played.empty(self.rules, 0, self.games, len(self.agents), self.extras)

    def make(self, side: int) -> Agent:
        return make_agent(self.agents[side], self.rules, self.move_time)

    def part(self, start: int, stop: int) -> "Contest":
        """What a worker must be sent to play these games."""
        return self

    def play(self, agents: Sequence[Agent], start: int, stop: int) -> Iterator[tuple[Array, list[Attack]]]:
        """Play the games from `start`, which opens a match, up to `stop`. Yields numbers and attacks."""
        hiders = [
            source.placer(self.rules) if source else other.placer or UNIFORM.placer(self.rules)
            for source, other in zip(self.fleets, reversed(agents), strict=True)
        ]
        players: list[Agent | Placer] = [*agents, *hiders]
        lanes = min(agent.lanes for agent in agents)
        if all(agent.plays_whole and agent.batches > _QUICK for agent in agents):
            lanes *= _QUICK
        openers = np.arange(start, stop, self.match)
        for group in np.split(openers, range(lanes, len(openers), lanes)):
            for player in players:
                player.begin_match(len(group))
            for n in range(min(self.match, stop - group[0])):
                games = group[group + n < stop] + n
                yield games, self._play_one_each(agents, hiders, games)

    def _play_one_each(self, agents: Sequence[Agent], hiders: list[Placer], games: Array) -> list[Attack]:
        """A game of each match. `hiders` hide the fleets that `agents` shoot at."""
        attacks = [
            Attack(agent, game_seeds(self.seed, f"shooter {i}", games)) for i, agent in enumerate(agents)
        ]
        seeds = [game_seeds(self.seed, f"fleet {i}", games) for i in range(len(agents))]
        for side, other in permutations(range(len(agents)), 2):
            # The protocol promises `place` in every duel, so a bot is asked even when its fleet is not used.
            if agents[other].is_bot and (placer := agents[other].placer) and placer is not hiders[side]:
                placer.place(seeds[side], games)
        for attack, hider, each in zip(attacks, hiders, seeds, strict=True):
            attack.aim_at(hider.place(each, games), hider.uniform_under)
        play(attacks, self.starters(games), self.reveal)
        for attack, hider in zip(attacks, hiders, strict=True):
            if hider.learns:
                hider.end_game(attack.batch)
        return attacks
