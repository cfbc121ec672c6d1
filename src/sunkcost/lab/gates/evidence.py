"""A gate's games as they are kept: NumPy columns in a compressed `.npz` file, which holds no pickle."""

import io
from itertools import pairwise
from pathlib import Path

import numpy as np

from sunkcost.arena.records import Played
from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates.ledger import digest
from sunkcost.support.files import replacing

COLUMNS = {"candidate": "<i2", "incumbent": "<i2", "advantage": "<f4", "forfeit": "?"}
"""Each side's shots, the candidate's sum of advantages (0 in a paired gate), and whether either forfeited."""
LUCK = {"candidate_luck": "<f4", "incumbent_luck": "<f4"}
"""Further columns, in an adjusted gate."""
IN_ORDER = 20_000
"""So many games are kept in the order played, and can be replayed one by one."""


def games_of(candidate: Played, incumbent: Played) -> Array:
    ours, theirs = candidate.records[:, 0], incumbent.records[:, 0]
    advantage = ours["gains"] if "gains" in candidate.extras else np.zeros(len(ours))
    columns = [ours["shots"], theirs["shots"], advantage, ours["forfeit"] | theirs["forfeit"]]
    return _table(columns + [each["luck"] for each in (ours, theirs) if "luck" in candidate.extras])


def names(games: Array) -> tuple[str, ...]:
    return games.dtype.names or ()


def compact(games: Array, looks: list[int]) -> Array:
    """Sort the later games within each look. No figure changes, and the file stays small."""
    games = games.copy()
    for start, stop in pairwise([IN_ORDER, *(size for size in looks if size > IN_ORDER)]):
        some = games[start:stop]
        some[:] = some[np.lexsort([some[name] for name in reversed(names(games))])]
    return games


def save(path: Path, games: Array) -> str:
    """Write the games, and return the file's hash."""
    with replacing(path) as scratch:
        np.savez_compressed(scratch, **{name: games[name] for name in names(games)})  # type: ignore[arg-type]
    return digest(path.read_bytes())


def load(path: Path, expected: str) -> Array:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if digest(data) != expected:
        raise InputError(f"{path} is not the file that the verdict names")
    with np.load(io.BytesIO(data)) as columns:
        return _table([columns[name] for name in COLUMNS | LUCK if name in COLUMNS or name in columns])


def _table(columns: list[Array]) -> Array:
    return np.asarray(np.rec.fromarrays(columns, dtype=np.dtype([*(COLUMNS | LUCK).items()][: len(columns)])))
