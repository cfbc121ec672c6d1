"""A small network's layers as text, for a JSON file."""

from base64 import b64decode, b64encode
from collections.abc import Sequence

import numpy as np

from sunkcost.kernels.core.jit import Array


def encode(layers: Sequence[Array]) -> str:
    """In base64, as little-endian float32: for each layer its [inputs + 1, outputs], with the biases last."""
    return b64encode(b"".join(layer.astype("<f4").tobytes() for layer in layers)).decode()


def decode(text: str, shapes: Sequence[tuple[int, int]]) -> list[Array]:
    """Raises ValueError unless the text holds finite layers of just those shapes."""
    data, ends = b64decode(text), np.cumsum([rows * columns for rows, columns in shapes])
    if len(data) != 4 * ends[-1] or not np.isfinite(numbers := np.frombuffer(data, "<f4").copy()).all():
        raise ValueError("its weights are damaged")
    return [part.reshape(shape) for part, shape in zip(np.split(numbers, ends[:-1]), shapes, strict=True)]
