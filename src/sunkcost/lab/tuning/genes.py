"""One step of a real-coded genetic algorithm, by pymoo.

Fitness is noisy and each generation has new fleets, so survivors must be measured again. A step
therefore takes only the last generation and a seed, which is also all that resuming needs.
"""

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM

from sunkcost.heatmaps.blend import shares
from sunkcost.heatmaps.weights import Weights
from sunkcost.kernels.core.jit import Array

_MARGIN = 0.15
"""Genes range this far past 0 and 1 and are clipped, so that a weight can be exactly either."""
_SPACING = 0.1
"""The least distance between `places` in a population: a share of 1% from none, or 50% from 60%."""
_SPARE = 10
"""So many children are bred for each that is kept."""
_TRIAL = 0.25
"""The share with which each source is first tried beside the start."""


def mixes(genes: Array) -> Array:
    """[size, sources]: each source's part of the whole. Only that decides a shot. All 0 is all equal."""
    parts = np.array([shares(each) for each in np.clip(genes, 0, 1).round(3).tolist()])
    parts[~parts.any(axis=1)] = 1
    return np.asarray(parts / parts.sum(axis=1, keepdims=True))


def places(genes: Array) -> Array:
    """[size, sources]: points that lie close if their blends play alike.

    A small share already breaks the others' near ties, so the first percents count for most.
    """
    return np.sqrt(mixes(genes))


def strangers(size: int, genes: int, seed: int) -> Array:
    """[size, genes], drawn uniformly."""
    return np.random.default_rng(seed).uniform(-_MARGIN, 1 + _MARGIN, (size, genes))


def first_generation(start: Weights, size: int, seed: int) -> Array:
    """The start; the start with more of each source, those that it uses least first; and strangers."""
    (mix,) = mixes(np.array([list(start.values())]))
    trials = [mix, *((1 - _TRIAL) * mix + _TRIAL * np.eye(len(mix))[np.argsort(mix, kind="stable")])]
    genes = [list(Weights.with_shares(dict(zip(start, each, strict=True))).values()) for each in trials]
    return varied(np.vstack([genes, strangers(size, len(mix), seed)]), size)


def ranked(genes: Array, fitness: Array) -> Array:
    return np.asarray(genes[np.argsort(-fitness, kind="stable")])


def children(genes: Array, fitness: Array, count: int, seed: int) -> Array:
    """By tournament, simulated binary crossover and polynomial mutation."""
    algorithm = GA(
        pop_size=len(genes),
        sampling=genes,
        n_offsprings=count,
        crossover=SBX(eta=5),
        mutation=PM(eta=10),
        eliminate_duplicates=False,
    ).setup(Problem(n_var=genes.shape[1], n_obj=1, xl=-_MARGIN, xu=1 + _MARGIN), seed=seed)
    algorithm.tell(infills=algorithm.ask().set("F", -fitness[:, None]))
    return np.asarray(algorithm.ask().get("X"))


def varied(queue: Array, size: int) -> Array:
    """The first `size` that keep their distance from all before them, and if those are too few the next."""
    points, kept = places(queue), [0]
    for i in range(1, len(queue)):
        if len(kept) < size and np.linalg.norm(points[kept] - points[i], axis=1).min() >= _SPACING:
            kept.append(i)
    return np.asarray(queue[[*kept, *np.setdiff1d(np.arange(len(queue)), kept)][:size]])


def next_generation(genes: Array, fitness: Array, seed: int) -> Array:
    """The fittest quarter, then children, with no two alike. Strangers stand in for children who would be."""
    size, elite = len(genes), varied(ranked(genes, fitness), max(len(genes) // 4, 1))
    bred = children(genes, fitness, _SPARE * size, seed)
    return varied(np.vstack([elite, bred, strangers(size, genes.shape[1], seed)]), size)
