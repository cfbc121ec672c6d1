"""How an opponent makes a new fleet: a touch rule, a formation, and habits that weight the placements."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sunkcost.game import TOUCH, Rules
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Way
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.habits import Habits
from sunkcost.opponents.prior import Prior
from sunkcost.opponents.rotation import Rotation
from sunkcost.opponents.trust import NEGLIGIBLE, Blend

_TOUCH_ODDS = {"any": 0.01, "corners": 0.04, "none": 0.1}
_FORMATION_ODDS = {"no formation": 0.0, "all ships parallel": 0.02, "all ships close together": 0.02}
_TOUCHING = {"any": "", "corners": "ships meet at corners only", "none": "ships never touch"}
_SAMPLES, _MANY_SAMPLES = 200, 50_000


@lru_cache(maxsize=8)
def _formations(rules: Rules) -> list[list[Array]]:
    """For each formation, its equally likely forms: the placements [ships, slots] that each leaves."""
    cells = weighted.coverage(rules)
    row, column = np.divmod(np.where(cells < rules.cells, cells, cells[:, :, :1]), rules.size[1])
    height, width = np.ptp(row, axis=2), np.ptp(column, axis=2)
    across, down = height <= width, width <= height

    def bands(lines: Array, side: int) -> list[Array]:
        width = round(0.7 * side)
        starts = np.unique(np.linspace(0, side - width, 4).round())
        return [((lines >= start) & (lines < start + width)).all(axis=2) for start in starts]

    windows = [a & b for a, b in product(bands(row, rules.size[0]), bands(column, rules.size[1]))]
    return [[np.ones_like(across)], [across, down], windows]


@lru_cache(maxsize=32)
def _usual(prior: Prior, touch: str, samples: int, floor: float) -> Array:
    """[ships, slots]: each placement's chance under the prior's weights alone. Ships jostle each other."""
    rules = prior.rules
    drawn = weighted.sample(weighted.empty_board(rules, touch), prior.weights, samples, 0)
    chances = weighted.levelled(rules, drawn.by_placement(prior.weights.shape[1])) + floor * prior.weights
    chances = np.array([chances[np.equal(rules.kinds, kind)].sum(axis=0) for kind in rules.kinds])
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


class Finding(NamedTuple):
    """What one game showed, if its fleet was new."""

    chances: Array
    """[touch rules, formations]: the chance of seeing that."""
    fleets: weighted.Sample
    """The fleets that agree with it, weighted as they are now believed."""
    before: Array | float = 1.0
    """[ships, slots]: each placement's chance before the game. It cancels out where the fleet was shown."""


class NewFleets:
    def __init__(self, prior: Prior) -> None:
        self.prior, self.rules, self.seed = prior, prior.rules, 0
        self._touches = TOUCH[TOUCH.index(self.rules.touch) :]
        usual = [
            (1 - prior.apart) * (t == self.rules.touch) + prior.apart * (t == "none") for t in self._touches
        ]
        self._touch = Blend(usual, [_TOUCH_ODDS[touch] for touch in self._touches], (0.6, 0.95, 1, 1))
        self._formation = Blend([1, 0, 0], list(_FORMATION_ODDS.values()), (0.4, 0.8, 1))
        self._habits, self._rotation = Habits(self.rules), Rotation(self.rules)
        self._weights, self._ratio = prior.weights, np.ones_like(prior.weights)
        self.surprise = 0.0
        """How far the placements' chances are from the prior's, in nats."""
        self._totals: dict[tuple[int, int, int], float] = {}

    @property
    def unbound(self) -> float:
        """The chance of no formation, and no touch rule but the game's."""
        return float(self._touch.shares[0] * self._formation.shares[0])

    @property
    def habits(self) -> dict[str, float]:
        return {
            **{
                _TOUCHING[t]: float(p) for t, p in zip(self._touches[1:], self._touch.shares[1:], strict=True)
            },
            **dict(list(zip(_FORMATION_ODDS, self._formation.shares.tolist(), strict=True))[1:]),
            **self._habits.trust,
            "every cell in turn": self._rotation.trust,
        }

    def ways(self, new: float) -> Iterator[Way]:
        """Those that are worth their time, sharing the chance `new`. The first allows every fleet."""
        shares = new * np.outer(self._touch.shares, self._formation.shares)
        for (t, f), share in np.ndenumerate(shares):
            forms = _formations(self.rules)[f]
            if t == f == 0 or share == shares.max() or share > NEGLIGIBLE * len(forms):
                for i, form in enumerate(forms):
                    if total := self._total(t, f, i):
                        yield Way(
                            share / len(forms),
                            self._touches[t],
                            self._weights * form,
                            total,
                            *self._words(t, f),
                        )

    def _words(self, touch: int, formation: int) -> tuple[str, str]:
        """The name and the habit of a way."""
        notes = [
            "own habits",
            _TOUCHING[self._touches[touch]] * bool(touch),
            list(_FORMATION_ODDS)[formation] * bool(formation),
        ]
        return ", ".join(filter(None, notes)), notes[-1] and f"keep {notes[-1]}"

    def from_fleet(self, fleet: Array) -> Finding:
        ships, chances = np.arange(len(fleet)), np.zeros((len(self._touches), len(_FORMATION_ODDS)))
        weight = self._weights[ships, fleet].prod()
        for t, touch in enumerate(self._touches):
            if not is_legal(self.rules, touch, fleet):
                break
            for f, forms in enumerate(_formations(self.rules)):
                for i, form in enumerate(forms):
                    if weight and form[ships, fleet].all():
                        chances[t, f] += weight / max(self._total(t, f, i), weight) / len(forms)
        return Finding(chances * self.rules.relabellings, weighted.Sample(fleet[None], np.ones(1)))

    def from_shots(self, shots: Batch) -> Finding:
        """The chance of the answers is the share of all fleets that give them, wherever we chose to shoot."""
        chances, fleets, weights = np.zeros((len(self._touches), len(_FORMATION_ODDS))), [], []
        shares = np.outer(self._touch.shares, self._formation.shares)
        for t, touch in enumerate(self._touches):
            strict = weighted.under(shots, touch)
            for f, forms in enumerate(_formations(self.rules)):
                for i, form in enumerate(forms):
                    found = weighted.sample(strict, self._weights * form, _SAMPLES, self.seed)
                    total = len(found.weights) and max(self._total(t, f, i), found.weights.sum())
                    each = found.weights / (total * len(forms))
                    chances[t, f] += each.sum()
                    fleets.append(found.fleets)
                    weights.append(shares[t, f] * each)
        # A ship that was not found would show any noise in these chances as a habit, game after game.
        before = self._ratio * self._usual(_MANY_SAMPLES, 0.001)
        return Finding(chances, weighted.Sample(np.concatenate(fleets), np.concatenate(weights)), before)

    def chance(self, found: Finding) -> float:
        return float(self._touch.shares @ found.chances @ self._formation.shares)

    def learn(self, found: Finding) -> None:
        by_touch, by_formation = found.chances @ self._formation.shares, self._touch.shares @ found.chances
        self._touch.update(by_touch)
        self._formation.update(by_formation)
        if total := found.fleets.weights.sum():
            chances = found.fleets.by_placement(self._weights.shape[1]) / total
            # Dividing out what was believed before leaves what the game itself said.
            support = np.divide(chances, found.before, out=np.zeros_like(chances), where=chances > 0)
            self._habits.learn(chances, support)
            self._rotation.learn(chances, support)
        self._reweigh()

    def _reweigh(self) -> None:
        usual = self._usual(4000, 0.05)
        forecast = self._rotation.forecast(self._habits.forecast(usual))
        self._ratio = ratio = np.divide(forecast, usual, out=np.ones_like(forecast), where=forecast > 0)
        self._weights = weighted.levelled(self.rules, self.prior.weights * ratio)
        self.surprise = float((forecast * np.log(ratio)).sum())
        self._totals = {}

    def _usual(self, samples: int, floor: float) -> Array:
        each = [_usual(self.prior, touch, samples, floor) for touch in self._touches]
        return np.asarray(np.average(each, axis=0, weights=self._touch.shares))

    def _total(self, touch: int, formation: int, form: int) -> float:
        """The weight of all fleets of one kind."""
        key = touch, formation, form
        if key not in self._totals:
            board = weighted.empty_board(self.rules, self._touches[touch])
            weights = self._weights * _formations(self.rules)[formation][form]
            self._totals[key] = float(weighted.sample(board, weights, _SAMPLES, self.seed).weights.sum())
        return self._totals[key]


def is_legal(rules: Rules, touch: str, fleet: Array) -> bool:
    g = weighted.empty_board(rules, touch).geometry
    words = g.conflict[g.shape[:, None], g.shape, fleet >> 6, fleet[:, None]]
    return not np.triu(words >> (fleet & 63).astype(np.uint64) & 1, 1).any()
