"""Playing a batch of games: whole, if every agent can, or else in step, with one call a move for them all."""

from collections.abc import Sequence
from functools import cached_property
from itertools import cycle

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.forecast.luck import Split, split
from sunkcost.forecast.model import Model
from sunkcost.game import Rules, keeps_turn, shots_in_hand, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import fire, hide
from sunkcost.kernels.play.games import NEVER, Games, deal


class Attack:
    """One agent's shots at one fleet in each lane, with the referee between them.

    Making one begins the agent's games. The fleets come afterwards, since in a duel agents hide them.
    """

    overlaps = True
    """As `split` takes it."""

    def __init__(self, agent: Agent, seeds: Array) -> None:
        self.agent, self.seeds, self._began = agent, np.asarray(seeds, np.int64), agent.clock()
        self._tables = tables(agent.rules)
        self._whole: Games | None = None
        self.afloat = np.full(len(seeds), len(agent.rules.fleet))
        self.fired, self.turns = np.zeros((2, len(seeds)), np.int64)
        self.seconds = self.slowest = 0.0
        """The time for all the games, and the longest that the agent took to shoot in all its lanes."""
        self.forfeits = agent.allow_forfeits()
        agent.begin_game(seeds)

    def aim_at(self, fleets: Array, uniform_under: Rules | None = None) -> None:
        self.fleets, self._fair = np.array(fleets, np.int16), uniform_under
        self._secrets = hide(self._tables.geometry, self.fleets)

    @cached_property
    def batch(self) -> Batch:
        """The positions. Few callers need those of whole games, which are worked out only here."""
        batch, t = Batch.empty(self.agent.rules, self.seeds), self._tables
        if self._whole:
            secrets = hide(t.geometry, self.fleets)
            fire(t.geometry, t.feedback, secrets, batch.boards, batch.lanes, self.cells.astype(np.int64))
        return batch

    @cached_property
    def split(self) -> Split:
        """The luck in the finished games, and the shots lost."""
        assert self._fair
        return split(self.batch, self.fleets, self._fair, Model.load(self._fair), self.overlaps)

    @property
    def forfeited(self) -> Array:
        flags = np.zeros(len(self.seeds), bool)
        flags[list(self.forfeits)] = True
        return flags

    @property
    def shots(self) -> Array:
        """Each game's score. A forfeit counts as a shot at every cell, so it never improves a mean."""
        return np.where(self.forfeited, self.agent.rules.cells, self.fired)

    @property
    def sank(self) -> Array:
        """Whether the fleet is sunk, and within any limit."""
        return np.asarray((self.afloat == 0) & (self.fired <= (self.agent.rules.limit or NEVER)))

    @property
    def spent(self) -> Array:
        """Whether the limit is used up."""
        return np.asarray(self.fired >= (self.agent.rules.limit or NEVER))

    @property
    def cells(self) -> Array:
        """[lanes, cells]: the shots in order, padded with -1."""
        cells = self._whole.cells if self._whole else self.batch.boards.log["cell"]
        return np.where(np.arange(cells.shape[1]) < self.fired[:, None], cells, -1)

    def play_whole(self, shrinks: bool) -> None:
        """As if nobody fired back. If that `shrinks` its volleys, the games wait for `take_turns`."""
        rules, lanes, t = self.agent.rules, len(self.seeds), self._tables
        empty = Batch.empty(rules, np.zeros(1)).boards.marks[0], t.everywhere
        volleys = np.minimum(volley_size(rules), shots_in_hand(rules, np.arange(rules.cells)))
        lost = np.zeros((lanes * shrinks, len(rules.fleet)), np.int64)
        cells, self.fired = np.empty((lanes, rules.cells), np.int16), np.empty(lanes, np.int64)
        self._whole = Games(self.seeds, self._secrets, t.feedback, *empty, volleys, lost, cells, self.fired)
        if not shrinks:
            self.agent.play_whole(self._whole, np.arange(lanes))
        self.turns, self.afloat[:] = self.fired, 0

    def take_turns(self, lost: Array, limit: int) -> Array:
        """Fit whole games to the turns by which its own ships are `lost`. Returns those of its sinkings."""
        games, g, again = self._whole, self._tables.geometry, self.agent.rules.turns == "again"
        assert games
        if len(games.lost):
            changed = np.flatnonzero((lost != games.lost).any(axis=1))
            games.lost[:] = lost
            self.agent.play_whole(games, changed)
        self.fired, self.turns, self.afloat, sinkings = deal(g, games, again, lost, limit)
        return sinkings

    def volley(self, lanes: Array, own: Array | None) -> tuple[Array, Array]:
        """Fire in `lanes` for a side with `own` ships afloat. Returns the cells, and whose turns ended."""
        batch, rules, seen = self.batch, self.agent.rules, self.batch.take(lanes)
        counts = np.minimum(volley_size(rules, own), shots_in_hand(rules, seen.boards.shots))
        began = self.agent.clock()
        volleys = self.agent.shoot(seen, counts)
        self.slowest = max(self.slowest, self.agent.clock() - began)
        wrong = (volleys >= 0).sum(axis=1) != counts
        if wrong.any() and not self.forfeited[lanes[wrong]].all():
            raise ValueError(f"{type(self.agent).__name__} fired the wrong number of shots")
        hit, afloat = fire(batch.geometry, batch.tables.feedback, self._secrets, batch.boards, lanes, volleys)
        self.afloat[lanes], self.fired[lanes] = afloat, batch.boards.shots[lanes]
        ended = ~keeps_turn(rules, hit & (afloat > 0))
        if own is not None:
            ended |= self.spent[lanes]
        self.turns[lanes] += ended
        self.agent.answered(batch, lanes)
        return volleys, ended

    def end(self, reveal: bool) -> None:
        self.agent.end_game(
            self.sank, self.fleets if reveal else np.where(self.sank[:, None], self.fleets, -1)
        )
        self.seconds = self.agent.clock() - self._began


def play_solo(
    agent: Agent, seeds: Array, fleets: Array, uniform_under: Rules | None = None, whole: bool = True
) -> Attack:
    """Sink each fleet, with nobody firing back."""
    attack = Attack(agent, seeds)
    attack.aim_at(fleets, uniform_under)
    play([attack], np.zeros(len(seeds), np.int64), whole=whole)
    return attack


def play(attacks: Sequence[Attack], first: Array, reveal: bool = True, whole: bool = True) -> None:
    """One game in each lane: solo with one side, a duel with two. `first` is the side that starts.

    A side that forfeits passes from then on. The other plays on, so that its shots count in full. For the
    same reason a solo game goes on past any limit, where a duel is drawn once both sides have reached it.
    Games that are played `whole` have no time for a single move.
    """
    whole &= all(attack.agent.plays_whole for attack in attacks)
    (_play_whole if whole else _play_in_step)(attacks, first)
    for attack in attacks:
        attack.end(reveal)


def _play_whole(attacks: Sequence[Attack], first: Array) -> None:
    """Each side plays alone, and then its game is fitted to the other's sinkings, until the two agree."""
    rules, duel = attacks[0].agent.rules, len(attacks) > 1
    for attack in attacks:
        attack.play_whole(shrinks=duel and rules.turns == "salvo" and not rules.volley)
    if not duel and rules.turns == "single":
        return
    sinkings = [np.full((len(first), len(rules.fleet)), NEVER)] * 2
    if not duel:
        attacks[0].take_turns(sinkings[1], NEVER)
        return
    # A turn depends only on earlier ones, so each pass is right for longer than the one before.
    for n, side in enumerate(cycle((0, 1))):
        lost = np.minimum(sinkings[1 - side] + (first == side)[:, None], NEVER)
        earlier, sinkings[side] = sinkings[side], attacks[side].take_turns(lost, rules.limit or NEVER)
        if n and np.array_equal(earlier, sinkings[side]):
            return


def _play_in_step(attacks: Sequence[Attack], first: Array) -> None:
    mover, live = first.copy(), np.ones(len(first), bool)
    while live.any():
        for side, attack in enumerate(attacks):
            if not len(lanes := np.flatnonzero(live & (mover == side))):
                continue
            if len(attacks) == 1:
                attack.volley(lanes, None)
                live &= ~attack.forfeited
            else:
                other = attacks[1 - side]
                volleys, ended = attack.volley(lanes, other.afloat[lanes])
                other.agent.incoming(lanes, volleys)
                mover[lanes[ended & ~other.spent[lanes]]] = 1 - side
                live &= ~((attack.spent | attack.forfeited) & (other.spent | other.forfeited))
            live &= attack.afloat > 0
