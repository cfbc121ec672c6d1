"""The advised shots beside their rivals, in shots left, and the reason for the choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sunkcost.forecast.costs import Costs
from sunkcost.game import Rules


class Candidate(NamedTuple):
    cell: str
    chance: float
    shots_left: float
    """The mean number of further shots if it is fired now, itself included."""
    if_miss: float | None
    if_hit: float | None
    """The same once its answer is known; None if that answer cannot come. In a volley: no hit, or any."""


@dataclass(frozen=True)
class Outlook:
    rules: Rules
    candidates: list[Candidate]
    """The advised cells, and then the runners-up. In a volley, a runner-up replaces the least likely cell."""
    advised: int = 0
    estimate: str = "exact"
    """`exact`, `learned` or `rough`."""
    error: float = 0.0

    @staticmethod
    def of(
        rules: Rules, advised: Sequence[tuple[str, float]], others: Sequence[tuple[str, float]], costs: Costs
    ) -> "Outlook":
        """From cells with their chances, and the costs of the advised volley and then of each other."""
        rows = [[None if np.isnan(x) else float(x) for x in row] for row in zip(*costs[:3], strict=True)]
        pairs = zip([*advised, *others], [rows[0]] * len(advised) + rows[1:], strict=True)
        candidates = [Candidate._make((*cell, *row)) for cell, row in pairs]
        return Outlook(rules, candidates, len(advised), costs.method, costs.error)

    @property
    def shots_left(self) -> float:
        return self.candidates[0].shots_left if self.candidates else 0.0

    @property
    def reason(self) -> str | None:
        """Why a likelier cell was passed over; None if none was."""
        if len(self.candidates) == self.advised:
            return None
        ours = min(self.candidates[: self.advised], key=lambda each: each.chance)
        rival = self.candidates[self.advised]
        if rival.chance < ours.chance + 0.0005:
            return None
        cell, other = (self.rules.label(self.rules.parse_cell(each.cell)) for each in (ours, rival))
        start, saved = f"{other} is likelier to hit than {cell}", rival.shots_left - ours.shots_left
        figures = f"{ours.shots_left:.2f} shots left with {cell}, {rival.shots_left:.2f} with {other}"
        if saved < -self.error:
            return f"{start}, and by this estimate it is the better shot: {figures}."
        if saved <= max(self.error, 0.005):
            return f"{start}, but that hardly shortens the game, if at all: {figures}."
        if self.advised > 1:
            return f"{start}, but adds less to the rest of the volley: {figures}."
        result, mine, theirs = max(
            ("miss", ours.if_miss or 0, rival.if_miss or 0),
            ("hit", ours.if_hit or 0, rival.if_hit or 0),
            key=lambda case: (case[2] - case[1]) * (ours.chance if case[0] == "hit" else 1 - ours.chance),
        )
        worth = f"a {result} at {cell} is worth more: {mine:.2f} shots in all against {theirs:.2f}"
        return f"{start}, but {worth}. On average that saves {saved:.2f}."

    def to_json(self) -> dict[str, Any]:
        figures = {"shots_left": self.shots_left, "estimate": self.estimate, "reason": self.reason}
        return {**figures, "candidates": [each._asdict() for each in self.candidates]}
