"""An opponent who shoots like a person: in one of a few ordinary styles, and along no fixed path.

A style gives each cell a chance of being shot next. Their shots so far re-weigh the styles by those chances,
and each game that is played out keeps to one style. The starting shares are a judgement.
"""

from itertools import accumulate

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.game import Position, volleys_of
from sunkcost.inference.batch import Batch
from sunkcost.inference.result import FAVOUR
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.sample.density import density

_STYLES = np.rec.fromrecords(
    [
        (0.10, 0, 0, -1),  # Anywhere, and then anywhere beside a hit.
        (0.15, 0, 6, -1),  # Anywhere, and then along the ship.
        (0.10, 0.5, 6, 0),  # On either colour of a chequerboard.
        (0.10, 0.5, 6, 1),
        (0.25, 3, 8, -1),  # In open water.
        (0.30, 8, 14, -1),  # Where there is most room.
    ],
    [(name, float) for name in ("share", "hunting", "chasing", "colour")],
)
"""A cell's chance goes with the placements over it, to the power `hunting`, or with a hit open `chasing`."""
_HABIT = 8.0
"""How much the log of a cell's chance rises if it is beside an open hit, or else of the style's colour."""
_WHIM = (5, 25), (0.85, 0.35)
"""The share of a person's shots that is put down to whim, after 5 shots and after 25. It starts high so that
no single shot says much, and falls so that a long record can settle the style."""
_TURNS = 60
"""The latest, which are all that is weighed."""


class Person(Agent):
    def __init__(self, shots: Position) -> None:
        super().__init__(shots.rules)
        logs, starts = np.log(_STYLES.share), list(accumulate(volleys_of(shots), initial=0))[-_TURNS - 1 :]
        if shots.shots:
            turns = Batch.of([shots.prefix(start) for start in starts[:-1]])
            scores = np.array([self._logs(turns, np.full(len(turns), n)) for n in range(len(_STYLES))])
            chances = np.exp(scores - np.logaddexp.reduce(scores, axis=2, keepdims=True))
            cells = [shot.cell for shot in shots.shots[starts[0] :]]
            fits = chances[:, np.arange(len(turns)).repeat(np.diff(starts)), cells]
            whim = np.interp(len(shots.shots), *_WHIM)
            logs += np.log((1 - whim) * fits + whim * fits.mean(axis=0)).sum(axis=1)
        self.shares = np.exp(logs - np.logaddexp.reduce(logs))

    def begin_game(self, seeds: Array) -> None:
        self._styles = np.searchsorted(self.shares.cumsum(), (np.arange(len(seeds)) + 0.5) / len(seeds))
        self._tastes = np.random.default_rng(seeds[0]).gumbel(size=(len(seeds), self.rules.cells))

    def scores(self, batch: Batch) -> Array:
        """With such noise a cell is best as often as its chance says. Each game keeps its own throughout, so
        that the games played out before and after a shot differ by little more than that shot."""
        return np.asarray(self._logs(batch, self._styles[batch.lanes]) + self._tastes[batch.lanes])

    def _logs(self, batch: Batch, styles: Array) -> Array:
        """[games, cells]: the logs of the chances, but for a constant."""
        style, settled = _STYLES[styles, None], settle(batch.geometry, batch.boards)
        room = density(batch.geometry, settled, FAVOUR) * batch.unshot
        hits = np.pad(settled.open_hits.reshape(-1, *self.rules.size), ((0, 0), (1, 1), (1, 1)))
        around = hits[:, :-2, 1:-1] | hits[:, 2:, 1:-1] | hits[:, 1:-1, :-2] | hits[:, 1:-1, 2:]
        beside = around.reshape(room.shape) & (room > 0)
        chasing, colours = beside.any(axis=1, keepdims=True), np.indices(self.rules.size).sum(axis=0) % 2
        habit = beside | (colours.ravel() == np.where(chasing, -1, style["colour"]))
        power = np.where(chasing, style["chasing"], style["hunting"])
        return np.asarray(power * np.log(np.maximum(room, 1)) + _HABIT * (habit + 4.0 * (room > 0)))
