"""A belief is never quite symmetric, so its best opening would be the same in every game."""

import numpy as np

from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array

_NEARLY = 0.85
"""Of the chance to hit. The images of a cell differ by less for a stranger, and by more for a known habit."""


def vary_opening(batch: Batch, volleys: Array, purpose: int) -> Array:
    """A game's first volley goes to a random mirror image of itself, if that is nearly as likely to hit."""
    if batch.is_uniform or batch.boards.shots.all():
        return volleys
    mirrors, chances = batch.tables.mirrors, odds(batch, Effort.ROUGH).cells
    images = np.where(volleys < 0, -1, mirrors[batch.move_seeds(purpose)[:, None] % len(mirrors), volleys])
    best, other = (np.take_along_axis(chances, each, 1).sum(axis=1) for each in (volleys, images))
    return np.where(((batch.boards.shots == 0) & (other >= _NEARLY * best))[:, None], images, volleys)
