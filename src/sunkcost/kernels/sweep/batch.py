"""The sweep of each position in a batch, and of one whose graph is kept."""

import numpy as np

from sunkcost.kernels.core.boards import Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, kernel
from sunkcost.kernels.sweep.graph import END, Graph, build_graph
from sunkcost.kernels.sweep.passes import backward, forward
from sunkcost.kernels.sweep.plan import Plan, Ranks, make_plan


@kernel
def sweep_each(
    g: Geometry, ranks: Ranks, boards: Boards, priors: Array, room: Array
) -> tuple[Array, Array, Array]:
    """Each position's ways (NaN without the `room`), each ship's factor toward its total, and its chances.

    `priors` (or none, if empty) and chances are [games, ships, slots]. Ships of one kind share a row.
    `room` is NumPy's, which asks the system for large pages.
    """
    games, even = len(boards.marks), np.ones((len(g.length), g.cells.shape[1]))
    ways, factors = np.full(games, np.nan), np.ones((games, len(even)))
    chances = np.zeros((games, *even.shape))
    for game in range(games):
        weights = priors[game] if len(priors) else even
        plan = make_plan(g, ranks, boards.marks[game], boards.allowed[game], weights)
        graph, fits = build_graph(plan, weights, 8 * len(room))
        if not fits:
            continue
        counts = room[: graph.heads[-1] * plan.tallies].reshape(graph.heads[-1], plan.tallies)
        forward(plan, graph, weights, counts)
        ways[game] = counts[END, -1]
        if ways[game] > 0:
            backward(plan, graph, weights, counts, chances[game])
        for ship in range(len(even)):
            placement, alike = plan.placed[ship], 1  # Ships of one kind can trade places.
            for other in range(ship):
                alike += plan.kind[other] == plan.kind[ship]
            factors[game, ship] = alike * (weights[ship, placement] if placement >= 0 else 1.0)
    return ways, factors, chances


@kernel
def lay_out(
    g: Geometry, ranks: Ranks, marks: Array, allowed: Array, weights: Array, budget: int
) -> tuple[Plan, Graph, bool]:
    plan = make_plan(g, ranks, marks, allowed, weights)
    graph, fits = build_graph(plan, weights, budget)
    return plan, graph, fits


@kernel
def count_forward(plan: Plan, graph: Graph, weights: Array, counts: Array) -> None:
    forward(plan, graph, weights, counts)


@kernel
def count_backward(plan: Plan, graph: Graph, weights: Array, counts: Array) -> None:
    backward(plan, graph, weights, counts, np.zeros(weights.shape))
