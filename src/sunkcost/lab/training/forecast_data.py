"""Games of `lattice` to learn the shots left from. Other agents open some, to vary the positions."""

from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent, shoot_each
from sunkcost.agents.registry import make_agent
from sunkcost.arena.games import play_solo
from sunkcost.forecast.luck import moves
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.training.habits import deal_beliefs

GAMES = 250
_OPENERS = ("lattice", "lattice", "density", "parity", "lattice", "density", "adjacent", "random")


class Games(NamedTuple):
    """A *row* is a position: one that occurred, or one that a move might have led to."""

    inputs: Array  # [rows, features]
    move: Array  # [rows]: the move that leads there, as turn * GAMES + game, or the last slot for none.
    chance: Array  # [rows]: of being that move's outcome.
    path: Array  # [turns + 1, GAMES]: the row that occurred, or -1 after the end.
    handover: Array  # [GAMES]: the turn from which `lattice` plays.


class _Relay(Agent):
    def __init__(self, rules: Rules, opener: str, handover: Array, beliefs: Array) -> None:
        super().__init__(rules)
        self.beliefs = beliefs
        self.agents, self.handover = (make_agent(opener, rules), make_agent("lattice", rules)), handover

    def shoot(self, batch: Batch, counts: Array) -> Array:
        batch = batch.believing(self.beliefs[batch.lanes])
        handed_over = batch.boards.shots >= self.handover[batch.lanes]
        return shoot_each([agent.shoot for agent in self.agents], handed_over, batch, counts)


def play_games(rules: Rules, habits: bool, seed: int, task: int) -> Games:
    opener = _OPENERS[task % len(_OPENERS)]
    seeds, fleets, beliefs = deal_beliefs(rules, habits, seed, "forecast", task * GAMES + np.arange(GAMES))
    latest = 0 if opener == "lattice" else rules.cells // 2
    handover = np.random.default_rng(seeds[0]).integers(latest + 1, size=GAMES)
    played = play_solo(_Relay(rules, opener, handover, beliefs), seeds, fleets).batch.believing(beliefs)
    turns = played.boards.shots.max()
    path, rows = np.full((turns + 1, GAMES), -1), GAMES
    path[0], inputs, move, chance = range(GAMES), [], [np.full(GAMES, turns * GAMES)], [np.zeros(GAMES)]
    for turn, each in enumerate(moves(played, fleets, rules)):
        inputs += [each.after] if turn else [each.before, each.after]
        move.append(turn * GAMES + each.games[each.answers["game"]])
        chance.append(each.answers["chance"])
        path[turn + 1, each.games] = rows + np.arange(len(each.games))
        rows += len(each.after)
    return Games(np.concatenate(inputs), np.concatenate(move), np.concatenate(chance), path, handover)
