"""Where a shot can lead: each answer with its chance, and the position after it."""

from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.forecast.branch import announce_each, list_branches


def possible_answers(batch: Batch, cells: Array, chances: Array) -> Array:
    """[branches] of BRANCH, for a shot at a cell in each game. It may overwrite the placements' `chances`."""
    return list_branches(
        batch.geometry, batch.tables.feedback, batch.boards, cells, chances, batch.is_uniform
    )


def after(batch: Batch, cells: Array, answers: Array) -> Batch:
    positions, silent = batch.take(answers["game"]), batch.tables.feedback.silent
    announce_each(batch.geometry, positions.boards, cells[answers["game"]], answers, silent)
    return positions
