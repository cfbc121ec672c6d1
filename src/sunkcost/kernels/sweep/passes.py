"""Counting on a sweep's graph: forward for the total, and then backward for each placement's share.

`counts` [nodes, tallies] take the type of the weights. They are the ways to reach a node, and after the
backward pass the ways to finish from it. An edge takes every tally, reached or not, as that vectorises.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sunkcost.kernels.core.jit import Array, i64, inner, part
from sunkcost.kernels.sweep.graph import END, START, Graph, step_weight
from sunkcost.kernels.sweep.plan import Plan

_AHEAD = 4


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, address: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        given = [
            builder.inttoptr(arguments[0], cgutils.voidptr_t),
            *map(cgutils.int32_t, (0, 2, 1)),
        ]  # Read, L2, data.
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), given)

    return types.none(types.int64), emit


@inner
def _fetch_ahead(graph: Graph, counts: Array, i: int) -> None:
    """Both passes wait on memory, so ask early for the target of a later edge."""
    row = i64(counts[graph.edges[min(i + _AHEAD, len(graph.edges) - 1)].target].ctypes.data)
    for line in range(0, 8 * counts.shape[1], 64):
        _prefetch(row + line)


@inner
def forward(plan: Plan, graph: Graph, weights: Array, counts: Array) -> None:
    """Fill the counts. The weight of all ways to place the ships that are left is `counts[END, -1]`."""
    cleared, zero = min(len(counts), START + 1), counts.dtype.type(0)
    for tally in range(plan.tallies):
        counts[END, tally] = counts[cleared - 1, tally] = zero
    counts[cleared - 1, 0] = 1
    for node in graph.heads[:-1]:
        while node:
            for i in range(graph.links[node].first_edge, graph.links[node].last_edge):
                step, target = graph.edges[i].step, graph.edges[i].target
                _fetch_ahead(graph, counts, i)
                if target == cleared:  # Nodes are numbered in the order in which this pass meets them.
                    counts[target][:], cleared = zero, cleared + 1
                kind, weight = plan.steps[step].kind, step_weight(plan, weights, step)
                stride = plan.stride[kind]
                for tally in range(plan.tallies - stride):
                    ways = counts[node, tally] * weight
                    counts[target, tally + stride] += ways if plan.spares[kind, tally] else zero
            node = graph.links[node].next


@inner
def _pull(plan: Plan, graph: Graph, weights: Array, counts: Array, node: int, rank: int, sums: Array) -> None:
    """Add to `sums` the ways through each step of the rank. Its last row is scratch."""
    last = len(sums) - 1
    for i in range(graph.links[node].first_edge, graph.links[node].last_edge):
        step, target = graph.edges[i].step, graph.edges[i].target
        kind, weight = plan.steps[step].kind, step_weight(plan, weights, step)
        _fetch_ahead(graph, counts, i)
        stride, row = plan.stride[kind], step - plan.first[rank]
        for tally in range(plan.tallies - stride):
            ways = counts[target, tally + stride] * weight
            ways = ways if plan.spares[kind, tally] else 0.0
            sums[last, tally] += ways
            sums[row, tally] += ways * counts[node, tally]
    for tally in range(plan.tallies):
        counts[node, tally], sums[last, tally] = sums[last, tally], 0


@part
def backward(plan: Plan, graph: Graph, weights: Array, counts: Array, out: Array) -> None:
    """Fill `out` [ships, slots] of zeros with each kind's chances. The total must be above 0."""
    total, ranks, most = counts[END, -1], len(plan.first) - 1, 0
    for rank in range(ranks):
        most = max(most, plan.first[rank + 1] - plan.first[rank])
    sums = np.zeros((most + 1, plan.tallies))
    counts[END][:], counts[END, -1] = 0, 1
    for rank in range(ranks - 1, -1, -1):
        node = graph.heads[rank]
        while node:
            _pull(plan, graph, weights, counts, node, rank, sums)
            node = graph.links[node].next
        for row in range(plan.first[rank + 1] - plan.first[rank] if graph.heads[rank] else 0):
            step, through = plan.steps[plan.first[rank] + row], 0.0
            for tally in range(plan.tallies):
                through, sums[row, tally] = through + sums[row, tally], 0
            if step.kind < len(out):
                out[step.kind, step.placement] = through / total
    for ship in range(len(out)):
        if plan.placed[ship] >= 0:
            out[plan.kind[ship], plan.placed[ship]] = 1
