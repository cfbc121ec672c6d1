"""What every agent is. To add one, subclass `Agent`, write `scores`, and list it in the registry."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.geometry import spread
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.pick import top_cells
from sunkcost.kernels.play.games import Games
from sunkcost.opponents.placers.base import Placer


class Forfeit(NamedTuple):
    reason: str
    transcript: str


class Agent:
    """Plays one game in each of several matches in progress, called lanes.

    The first line of a subclass's docstring describes it to users, and the keyword-only arguments of
    its `__init__` are the options of its spec. `__init__` raises InputError for rules it cannot play.
    All randomness must come from the batch's seeds.
    """

    lanes = 2000
    """How many games to give it at once. A slow agent takes fewer, so that progress shows."""
    batches = 0
    """How many times that many games `play_whole` gets through in a second or so, if it suits the rules."""
    files: tuple[Path, ...] = ()
    """The models and weights that it loads, so that a gate can pin them."""
    placer: Placer | None = None
    """How it hides its own fleet in a duel, if it has a way of its own."""
    base: str | None = None
    """The spec of the policy that it searches over, if it reports its `gains` over that one."""
    gains: Array = np.zeros(0)
    """[lanes]: the sum, over this game's moves, of the shots that each saves on `base`."""
    follows_belief = False
    """Whether its shots change with a batch's beliefs. Rules of thumb and the study's heatmaps do not."""
    is_bot = False
    """Whether it stands for someone's program or plain class, which gets just the calls promised to it."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def scores(self, batch: Batch) -> Array:
        """[games, cells] of float64: the higher, the better the shot."""
        raise NotImplementedError

    def shoot(self, batch: Batch, counts: Array) -> Array:
        """[games, max(counts)]: that many different unshot cells for each game, padded with -1."""
        return top_cells(self.scores(batch), batch.boards.marks, counts, batch.move_seeds())

    def aim(self, batch: Batch, chances: Array, counts: Array) -> Array:
        """As `shoot`, from given chances of placements [games, ships, slots], which may follow any belief."""
        return top_cells(self.rank(batch, chances), batch.boards.marks, counts, batch.move_seeds())

    def rank(self, batch: Batch, chances: Array) -> Array:
        """As `scores`, from such chances."""
        return spread(batch.geometry, chances)

    def play_whole(self, games: Games, rows: Array) -> None:
        """Play these games from start to end in a kernel, with the very shots that `shoot` would fire."""
        raise NotImplementedError

    @property
    def plays_whole(self) -> bool:
        """Not if a subclass changes a method that whole games would pass over."""
        methods = {"play_whole", "scores", "shoot", "answered", "incoming"}
        latest = next(each for each in type(self).__mro__ if methods & vars(each).keys())
        return self.batches > 0 and "play_whole" in vars(latest)

    def stop_shuffling(self) -> None:
        """Hunt by a draw at each move, and not in a shuffled order: older gates pin that way."""

    def clock(self) -> float:
        """Seconds, on the clock by which its play is timed."""
        return time.process_time()

    # Most agents need none of the events below: a position holds all that they use.

    def expect(self, profile: str) -> None:
        """The opponent in each match is the one of this profile."""

    def begin_match(self, lanes: int) -> None:
        """Forget all that was learned."""

    def allow_forfeits(self) -> dict[int, Forfeit]:
        """The next games can be forfeited. Returns where it will note each forfeit, by lane."""
        return {}

    def begin_game(self, seeds: Array) -> None:
        """A game starts in each of the first `len(seeds)` lanes."""

    def answered(self, own: Batch, lanes: Array) -> None:
        """Its volleys in these lanes were answered. `own` holds every lane, and must not be changed."""

    def incoming(self, lanes: Array, volleys: Array) -> None:
        """The opponent fired these volleys, padded with -1."""

    def end_game(self, won: Array, revealed: Array) -> None:
        """The games are over, and the opponents' fleets [lanes, ships] are shown.

        Where the loser is shown nothing, as under `--no-reveal`, that lane's row is all -1.
        """


def shoot_each(
    shooters: Sequence[Callable[[Batch, Array], Array]], which: Array, batch: Batch, counts: Array
) -> Array:
    """As `Agent.shoot`, where `which` [games] is the index of each game's shooter."""
    volleys = np.full((len(batch), counts.max()), -1)
    for index, shoot in enumerate(shooters):
        games = np.flatnonzero(which == index)
        if len(games) == len(batch):
            return shoot(batch, counts)  # A copy would not remember the batch's odds.
        if len(games):
            volleys[games, : counts[games].max()] = shoot(batch.take(games), counts[games])
    return volleys
