"""A gate's games as they are kept, in the columns of a `.npz` file that holds no pickle, and as a figure."""

import io
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path
from textwrap import fill

import numpy as np

from sunkcost import plots
from sunkcost.arena.records import Played
from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates.gate import Gate, Verdict, shots_saved
from sunkcost.lab.gates.holdout import FEWEST_GAMES
from sunkcost.lab.gates.ledger import digest
from sunkcost.support.files import replacing

COLUMNS = {"candidate": "<i2", "incumbent": "<i2", "advantage": "<f4", "forfeit": "?"}
"""Each side's shots, the candidate's sum of advantages (0 in a paired gate), and whether either forfeited."""
LUCK = {"candidate_luck": "<f4", "incumbent_luck": "<f4"}
"""Further columns, in an adjusted gate."""
IN_ORDER = 20_000
"""So many games are kept in the order played, and can be replayed one by one."""


def games_of(candidate: Played, incumbent: Played, looks: list[int]) -> Array:
    """The later games are sorted within each look. No figure changes, and the file stays small."""
    ours, theirs = candidate.records[:, 0], incumbent.records[:, 0]
    advantage = ours["gains"] if "gains" in candidate.extras else np.zeros(len(ours))
    columns = [ours["shots"], theirs["shots"], advantage, ours["forfeit"] | theirs["forfeit"]]
    games = _table(columns + [each["luck"] for each in (ours, theirs) if "luck" in candidate.extras])
    for start, stop in pairwise([IN_ORDER, *(size for size in looks if size > IN_ORDER)]):
        some = games[start:stop]
        some[:] = some[np.lexsort([some[name] for name in reversed(names(games))])]
    return games


def names(games: Array) -> tuple[str, ...]:
    return games.dtype.names or ()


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


def plot(path: str | Path, gate: Gate, verdict: Verdict, games: Array) -> None:
    """How the interval narrowed as the games came in, above the differences fleet by fleet."""
    test, differences, played = gate.terms.test, -gate.terms.gains(games), -shots_saved(games)
    looks = [size for size in test.sizes if size <= len(games)]
    sizes = np.union1d(np.linspace(FEWEST_GAMES // 2, min(len(games), IN_ORDER), 100, dtype=int), looks)
    mean, _, low, high = np.array([astuple(test.interval(differences[:size])) for size in sizes]).T
    with plots.figure(path, 6, 6.5) as drawing:
        running, spread = drawing.subplots(2)
        running.plot(sizes, mean, "o-", markevery=np.isin(sizes, looks), label="mean, dotted at each look")
        running.fill_between(sizes, low, high, alpha=0.2, label="interval at the gate's error rate")
        running.axhline(-test.threshold, color="black", linestyle="--", label="promoted below this")
        running.set(xlabel="Games", ylabel=f"Difference in shots, {gate.terms.estimator}")
        running.set_title(f"{verdict.outcome.capitalize()}: {verdict.difference:+.3f}; below 0 is better")
        drawing.legend(loc="outside lower center", ncols=2)
        spread.hist(played, np.arange(played.min() - 0.5, played.max() + 1), color="0.6")
        spread.set(xlabel="Difference in shots as they fell, fleet by fleet", ylabel="Games")
        drawing.suptitle(fill(f"Gate {gate.name}: {gate.candidate.label} - {gate.incumbent.label}", 64))


def _table(columns: list[Array]) -> Array:
    return np.asarray(np.rec.fromarrays(columns, dtype=np.dtype([*(COLUMNS | LUCK).items()][: len(columns)])))
