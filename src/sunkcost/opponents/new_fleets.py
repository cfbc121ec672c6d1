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
from sunkcost.opponents.trust import NEGLIGIBLE, Blend

_TOUCH_ODDS = {"any": 0.01, "corners": 0.04, "none": 0.1}
_FORMATION_ODDS = {"no formation": 0.0, "all ships parallel": 0.02, "all ships close together": 0.02}
_TOUCHING = {"any": "", "corners": "ships meet at corners only", "none": "ships never touch"}
_SAMPLES, _MANY_SAMPLES = 200, 50_000


class _Kind(NamedTuple):
    """The fleets that keep to a touch rule and to one of a formation's equally likely `forms`."""

    number: int
    place: tuple[int, int]  # In a table [touch rules, formations].
    touch: str
    form: Array  # [ships, slots]: the placements that it leaves.
    forms: int


@lru_cache(maxsize=8)
def _kinds(rules: Rules) -> list[_Kind]:
    cells = weighted.coverage(rules)
    row, column = np.divmod(np.where(cells < rules.cells, cells, cells[:, :, :1]), rules.size[1])
    height, width = np.ptp(row, axis=2), np.ptp(column, axis=2)
    across, down = height <= width, width <= height

    def bands(lines: Array, side: int) -> list[Array]:
        width = round(0.7 * side)
        starts = np.unique(np.linspace(0, side - width, 4).round())
        return [((lines >= start) & (lines < start + width)).all(axis=2) for start in starts]

    windows = [a & b for a, b in product(bands(row, rules.size[0]), bands(column, rules.size[1]))]
    touches, formations = TOUCH[TOUCH.index(rules.touch) :], ([np.ones_like(across)], [across, down], windows)
    pairs = product(enumerate(touches), enumerate(formations))
    kinds = (((t, f), touch, form, len(forms)) for (t, touch), (f, forms) in pairs for form in forms)
    return [_Kind(number, *kind) for number, kind in enumerate(kinds)]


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
        touches = np.array(self._touches)
        usual = (1 - prior.apart) * (touches == self.rules.touch) + prior.apart * (touches == "none")
        self._touch = Blend(usual, [_TOUCH_ODDS[touch] for touch in self._touches], (0.6, 0.95, 1, 1))
        self._formation = Blend([1, 0, 0], list(_FORMATION_ODDS.values()), (0.4, 0.8, 1))
        self._habits = Habits(self.rules)
        self._weights, self._ratio = prior.weights, np.ones_like(prior.weights)
        self.surprise = 0.0
        """How far the placements' chances are from the prior's, in nats."""
        self._totals: dict[int, float] = {}

    @property
    def unbound(self) -> float:
        """The chance of no formation, and no touch rule but the game's."""
        return float(self._touch.shares[0] * self._formation.shares[0])

    @property
    def habits(self) -> dict[str, float]:
        names = *(_TOUCHING[touch] for touch in self._touches[1:]), *list(_FORMATION_ODDS)[1:]
        shares = *self._touch.shares[1:].tolist(), *self._formation.shares[1:].tolist()
        return dict(zip(names, shares, strict=True)) | self._habits.trust

    def ways(self, new: float) -> Iterator[Way]:
        """Those that are worth their time, sharing the chance `new`. The first allows every fleet."""
        shares = new * np.outer(self._touch.shares, self._formation.shares)
        for kind in _kinds(self.rules):
            share, (t, f) = shares[kind.place], kind.place
            wanted = t == f == 0 or share == shares.max() or share > NEGLIGIBLE * kind.forms
            if wanted and self._total(kind):
                formation = list(_FORMATION_ODDS)[f] if f else ""
                name = ", ".join(filter(None, ["own habits", _TOUCHING[kind.touch] if t else "", formation]))
                weights, habit = self._weights * kind.form, formation and f"keep {formation}"
                yield Way(share / kind.forms, kind.touch, weights, self._total(kind), name, habit)

    def from_fleet(self, fleet: Array) -> Finding:
        ships, chances = np.arange(len(fleet)), np.zeros((len(self._touches), len(_FORMATION_ODDS)))
        weight = self._weights[ships, fleet].prod()
        legal = [touch for touch in self._touches if is_legal(self.rules, touch, fleet)]
        for kind in _kinds(self.rules):
            if weight and kind.touch in legal and kind.form[ships, fleet].all():
                chances[kind.place] += weight / max(self._total(kind), weight) / kind.forms
        return Finding(chances * self.rules.relabellings, weighted.Sample(fleet[None], np.ones(1)))

    def from_shots(self, shots: Batch) -> Finding:
        """The chance of the answers is the share of all fleets that give them, wherever we chose to shoot."""
        chances, fleets, weights = np.zeros((len(self._touches), len(_FORMATION_ODDS))), [], []
        shares = np.outer(self._touch.shares, self._formation.shares)
        strict = {touch: weighted.under(shots, touch) for touch in self._touches}
        for kind in _kinds(self.rules):
            found = weighted.sample(strict[kind.touch], self._weights * kind.form, _SAMPLES, self.seed)
            total = len(found.weights) and max(self._total(kind), found.weights.sum())
            each = found.weights / (total * kind.forms)
            chances[kind.place] += each.sum()
            fleets.append(found.fleets)
            weights.append(shares[kind.place] * each)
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
        usual = self._usual(4000, 0.05)
        forecast = self._habits.forecast(usual)
        self._ratio = ratio = np.divide(forecast, usual, out=np.ones_like(forecast), where=forecast > 0)
        self._weights = weighted.levelled(self.rules, self.prior.weights * ratio)
        self.surprise = float((forecast * np.log(ratio)).sum())
        self._totals = {}

    def _usual(self, samples: int, floor: float) -> Array:
        each = [_usual(self.prior, touch, samples, floor) for touch in self._touches]
        return np.asarray(np.average(each, axis=0, weights=self._touch.shares))

    def _total(self, kind: _Kind) -> float:
        """The weight of all its fleets."""
        if kind.number not in self._totals:
            board = weighted.empty_board(self.rules, kind.touch)
            found = weighted.sample(board, self._weights * kind.form, _SAMPLES, self.seed)
            self._totals[kind.number] = float(found.weights.sum())
        return self._totals[kind.number]


def is_legal(rules: Rules, touch: str, fleet: Array) -> bool:
    g = weighted.empty_board(rules, touch).geometry
    words = g.conflict[g.shape[:, None], g.shape, fleet >> 6, fleet[:, None]]
    return not np.triu(words >> (fleet & 63).astype(np.uint64) & 1, 1).any()
