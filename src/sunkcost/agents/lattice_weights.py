"""The file that holds the table of weights of `lattice`."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.exact import MOST_FREE
from sunkcost.kernels.policy.lattice import WEIGHTS
from sunkcost.support.folders import DATA
from sunkcost.support.formats import Format

SHIPPED = DATA / "lattice.json"
TABLE_SHAPE = (2, MOST_FREE, len(WEIGHTS))
"""A table of zeros plays the likeliest cell."""
_Weight = Annotated[float, Field(gt=-50, lt=50)]
_ByShips = Annotated[list[_Weight], Field(min_length=TABLE_SHAPE[1], max_length=TABLE_SHAPE[1])]


class TableFile(Format):
    KIND = "weights from `sunkcost tune-lattice`"

    weights: dict[str, Annotated[list[_ByShips], Field(min_length=2, max_length=2)]]


def read_table(path: str | Path) -> Array:
    weights = TableFile.read(path).weights
    if missing := [name for name in WEIGHTS if name not in weights]:
        raise InputError(f"cannot open {path} as {TableFile.KIND}: it lacks the weight {missing[0]!r}")
    return np.stack([weights[name] for name in WEIGHTS], axis=-1)
