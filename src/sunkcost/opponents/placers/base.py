"""What every placer is."""

from pathlib import Path

from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array


class Placer:
    """Hides a fleet for each of several matches in progress, called lanes.

    The keyword-only arguments of a subclass's `__init__` are the options of its spec.
    """

    learns = False
    """Whether it keeps something for each lane, so that `place` must be given them all."""
    files: tuple[Path, ...] = ()
    """The user's files that it was made from."""
    uniform_under: Rules | None = None
    """The rules whose every fleet it draws equally often, if there are such. Luck can then be measured."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.tables = rules, tables(rules)

    def begin_match(self, lanes: int) -> None:
        """Forget all that was learned."""

    def place(self, seeds: Array, games: Array) -> Array:
        """Fleets [lanes, ships] of int16 placements, given each game's seed and its number in the run."""
        raise NotImplementedError

    def end_game(self, incoming: Batch) -> None:
        """Learn from the shots that were fired at these fleets."""
