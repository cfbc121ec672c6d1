"""The learned part of the champion: a small network that says what each of a few candidate shots costs.

It reads the window around a candidate in all eight mirror images, and some numbers about the candidate.
The position as a whole sets how much each of its findings counts.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.setting import lattices
from sunkcost.game import Rules, shots_in_hand
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.forecast.features import EACH, WHOLE
from sunkcost.kernels.forecast.network import dense
from sunkcost.kernels.forecast.views import FAINT, OWN, OWN_EACH, PLANES, Views, look

CANDIDATES = 6
_REACH, _PATTERNS, _FINDINGS, _HIDDEN = 3, 16, 24, 32
_SIDE = 2 * _REACH + 1
_OPENING = 4
_SLOPE = 0.2
"""Before any learning, a candidate costs this many shots for each factor of e by which its score is short."""
_HOPELESS = np.log(2 * FAINT)
_square = np.arange(len(PLANES) * _SIDE**2).reshape(-1, _SIDE, _SIDE)
_images = [np.rot90(each, turns, (1, 2)).ravel() for each in (_square, _square.mT) for turns in range(4)]
_VIEWS = np.vstack([np.transpose(_images), np.full(8, _square.size)])
"""[inputs + 1, 8]: where each mirror image takes a row of the first layer. The biases stay."""


class Inputs(NamedTuple):
    """As `Views`, with each candidate's own numbers less the best one's, which are added to `whole`."""

    whole: Any
    own: Any
    around: Any


def layer_shapes(shapes: int) -> list[tuple[int, int]]:
    """Each is [inputs + 1, outputs], for a fleet of so many shapes."""
    own, findings = len(OWN) + shapes * len(OWN_EACH), _PATTERNS + _FINDINGS
    whole = len(WHOLE) + shapes * len(EACH) + own + 1
    sizes = (whole, _HIDDEN), (own, _FINDINGS), (_square.size, _PATTERNS), (findings + _HIDDEN, _HIDDEN)
    return [(inputs + 1, outputs) for inputs, outputs in (*sizes, (_HIDDEN, findings + _HIDDEN))]


def candidates(batch: Batch, chances: Array, scores: Array) -> tuple[Array, Inputs]:
    """The cells [games, CANDIDATES] with the best `scores`, best first, and what the network reads."""
    cells = np.argsort(-_unrepeated(batch, scores), axis=1, kind="stable")[:, :CANDIDATES].copy()
    g, rules, fired = batch.geometry, batch.rules, batch.boards.shots
    seen: Views = look(g, lattices(rules), _windows(rules), batch.boards, chances, scores, cells)
    spare = (shots_in_hand(rules, fired) - seen.whole[:, 0]).astype(np.float32)
    whole = np.column_stack([seen.whole, seen.own[:, 0], spare])
    return cells, Inputs(whole, seen.own - seen.own[:, :1], seen.around)


def _unrepeated(batch: Batch, scores: Array) -> Array:
    """On a board that is still symmetric, a cell's mirror images would crowd out its rivals."""
    scores = scores.astype(np.float32)
    if len(early := np.flatnonzero(batch.boards.shots < _OPENING)):
        own, images = scores[early, None], scores[early][:, batch.tables.mirrors]
        same = (abs(images - own) <= 2e-3 * own).all(axis=2, keepdims=True)
        scores[early] *= np.where((same & (images > own)).any(axis=1), 1e-3, 1)
    return scores


def costs(layers: Sequence[Any], inputs: Inputs, apply: Callable[..., Any] = dense, xp: Any = np) -> Any:
    """[games, candidates], up to a constant a game. Training passes its own `apply`, and torch as `xp`."""
    for_whole, for_own, for_around, for_hidden, for_stress = layers
    games, count, _ = inputs.own.shape

    def each(values: Any, layer: Any, rectify: bool) -> Any:
        return apply(values.reshape(games * count, -1), layer, rectify).reshape(games, count, -1)

    phase = apply(inputs.whole, for_whole, True)
    patterns = each(inputs.around, for_around[_VIEWS].reshape(len(_VIEWS), -1), True)
    found = [patterns.reshape(games, count, 8, -1).mean(2), each(inputs.own, for_own, False)]
    beside = xp.broadcast_to(phase[:, None], (games, count, _HIDDEN))
    found.append(each(xp.concatenate([*found, beside], axis=2), for_hidden, True))
    learned = (xp.concatenate(found, axis=2) * apply(phase, for_stress, False)[:, None]).sum(2)
    short = inputs.own[..., 0]
    return xp.where(short > _HOPELESS, learned - _SLOPE * short, 100.0)


@lru_cache(maxsize=8)
def _windows(rules: Rules) -> Array:
    board = np.pad(np.arange(rules.cells).reshape(rules.size), _REACH, constant_values=rules.cells)
    return np.lib.stride_tricks.sliding_window_view(board, (_SIDE, _SIDE)).reshape(rules.cells, -1).copy()
