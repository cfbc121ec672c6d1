"""The odds of one position, as a person is shown them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Position, Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import ROUGH, Effort
from sunkcost.inference.mixture import Mixture
from sunkcost.inference.odds import UNSEEN, Odds, odds
from sunkcost.inference.patience import out_of_reach
from sunkcost.inference.possible import check_possible
from sunkcost.inference.prior import Prior, make_prior
from sunkcost.inference.sunk import afloat_chances
from sunkcost.kernels.core.jit import Array
from sunkcost.notation.html import board_html


@dataclass(frozen=True, eq=False)
class Posterior:
    """What a position says about the fleet. Without a prior, the layouts that agree are equally likely."""

    position: Position
    grid: Array
    """[letters, numbers]: each cell's chance of holding a ship."""
    layouts: int | None
    """How many layouts agree with the position; None if sampled."""
    error: float = 0.0
    """The largest standard error of any cell's chance; 0 if exact."""
    afloat: tuple[float, ...] | None = None
    """With a grid, each ship's chance of being afloat, in the order of the fleet."""

    @property
    def exact(self) -> bool:
        return self.layouts is not None

    @property
    def probability(self) -> dict[str, float]:
        """The grid by cell name."""
        return {self.position.rules.cell_name(cell): p for cell, p in enumerate(self.grid.ravel().tolist())}

    @property
    def warning(self) -> str | None:
        """A sentence for the user, if the error stayed large."""
        if self.error <= ROUGH:
            return None
        return (
            f"These odds are rough: a cell's chance may be off by {min(300 * self.error, 100):.0f} points."
            " Another seed shows how much they vary."
        )

    def _repr_html_(self) -> str:
        now = self.position
        return board_html(
            now.rules, "Chance of a ship, in percent", now.shots, (), self.grid.ravel().tolist()
        )

    def to_json(self) -> dict[str, object]:
        told = {"afloat": list(self.afloat)} if self.afloat else {}
        names = "probability", "exact", "layouts", "error", "warning"
        return {name: getattr(self, name) for name in names} | told


def posterior(
    position: Position | str,
    *,
    exact: bool = False,
    seed: int = 0,
    prior: str | Prior | Mixture = "uniform",
    rules: str | Path | Rules | None = None,
) -> Posterior:
    """Exact where that takes at most about two seconds, else sampled. With `exact`, wait or refuse."""
    position = Position.of(position, rules)
    if not isinstance(prior, Mixture):
        prior = make_prior(prior, position.rules)
    check_possible(position)
    mixture = prior if isinstance(prior, Mixture) else None if prior.is_uniform else prior.mixture
    return posterior_of(
        position, Batch.of([position], seed, Effort.PATIENT if exact else Effort.PROMPT), mixture
    )


def posterior_of(position: Position, batch: Batch, mixture: Mixture | None) -> Posterior:
    """Of a possible position, which is the one in `batch`."""
    rules, patient = position.rules, batch.effort is Effort.PATIENT
    found = odds(batch, [mixture] if mixture else None)
    if patient and not found.exact[0]:
        raise out_of_reach(batch, mixture)
    if not found.totals[0]:
        raise InputError("no fleet was found that both the position and the prior allow")
    layouts, chances = odds(batch).layouts[0] if found.exact[0] else None, found.cells[0].copy()
    if patient and layouts is None:
        raise out_of_reach(batch)
    if layouts and not mixture:
        chances = np.rint(chances * found.totals[0]) / found.totals[0]  # Equal counts give equal chances.
    elif not found.exact[0]:
        chances = np.minimum(chances, 1 - UNSEEN)  # Samples do not prove a ship either.
    chances[[shot.cell for shot in position.shots if shot.result != "miss"]] = 1
    counted = layouts // rules.relabellings if layouts else None
    return Posterior(position, chances.reshape(rules.size), counted, found.error(), _afloat(position, found))


def _afloat(position: Position, found: Odds) -> tuple[float, ...] | None:
    if not position.unordered:
        return None
    allowed = found.batch.boards.allowed[0]
    return tuple(afloat_chances(found.batch.tables, position.shots, allowed, found.placements[0]).tolist())
