"""What a choosy placer likes in a fleet. It draws some uniform fleets, and keeps the one that it likes best.

Each function takes the cells [..., n] that hold ships, and gives a score [...].
"""

import numpy as np

from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array

CHOICES = 20


def edge(rules: Rules, cells: Array) -> Array:
    return np.asarray((_depth(rules, cells) == 0).sum(axis=-1))


def centre(rules: Rules, cells: Array) -> Array:
    return np.asarray(_depth(rules, cells).sum(axis=-1))


def clustered(rules: Rules, cells: Array) -> Array:
    letters, numbers = np.divmod(cells, rules.size[1])
    return np.asarray(-(letters.var(axis=-1) + numbers.var(axis=-1)))


def _depth(rules: Rules, cells: Array) -> Array:
    """How many cells lie between each of these and the nearest edge."""
    (rows, columns), (letters, numbers) = rules.size, np.divmod(cells, rules.size[1])
    return np.asarray(np.min([letters, numbers, rows - 1 - letters, columns - 1 - numbers], axis=0))
