"""The graph on which a crowded board is swept cell by cell.

All that the cells behind mean for the cells ahead is which of them are still free, and how many ships
of each kind are used. So a *node* is a set of free cells, and it is reached with some set of tallies.
Its edges are the steps that decide its first cell. Where ships may not touch, few such nodes occur.

A hit has no step that leaves it empty. A hit that a ship closes is covered by that ship, because
`narrow` has removed the placements beside it. Ships of one kind are not told apart.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy
from sunkcost.kernels.core.bits import ONE, ZERO
from sunkcost.kernels.core.jit import Array, i64, inner, part
from sunkcost.kernels.core.loops import popcount
from sunkcost.kernels.sweep.plan import Plan

END, START = range(2)
_LINK = np.dtype([("next", np.int32), ("first_edge", np.int32), ("last_edge", np.int32)])
_EDGE = np.dtype([("step", np.int32), ("target", np.int32)])
_HALF, _SCRAMBLE = np.uint64(32), np.uint64(0x9E3779B97F4A7C15)
_EDGES_PER_NODE = 8
_LINK_WORDS = 12
"""What a node's links, edges and hash slots take, in 64-bit words."""


class Graph(NamedTuple):
    free: Array  # [nodes, words]
    reached: Array  # [nodes, words of tallies]
    links: Array  # [nodes]: the next node with the same first cell, and the range of this one's edges.
    edges: Array
    heads: Array  # [cells + 1]: a node that starts at each rank, or 0; and last, how many nodes there are.
    slots: Array  # A hash table of nodes by their free cells.


@inner
def _intern(graph: Graph, source: int, blocks: Array, words: int) -> int:
    """The node with the cells that are free in `source` but for `blocks`. It is added if it is new."""
    new, digest, anything = graph.heads[-1], ZERO, ZERO
    for w in range(words):
        graph.free[new, w] = word = graph.free[source, w] & ~blocks[w]
        digest, anything = (digest ^ word ^ word >> _HALF) * _SCRAMBLE, anything | word
    if not anything:
        return END
    slot = i64(digest >> _HALF) & (len(graph.slots) - 1)
    while graph.slots[slot]:
        known, unlike = i64(graph.slots[slot]), ZERO
        for w in range(words):
            unlike |= graph.free[known, w] ^ graph.free[new, w]
        if not unlike:
            return known
        slot = (slot + 1) & (len(graph.slots) - 1)
    rank = 0
    for w in range(words - 1, -1, -1):
        word = graph.free[new, w]
        rank = 64 * w + popcount(~word & (word - ONE)) if word else rank
    graph.slots[slot], graph.links[new].next = new, graph.heads[rank]
    graph.heads[rank], graph.heads[-1] = new, new + 1
    return int(new)


@inner
def _can_take(plan: Plan, graph: Graph, node: int, step: int, words: int, tally_words: int) -> bool:
    lacking, spared = ZERO, ZERO
    for w in range(words):
        lacking |= plan.needs[step, w] & ~graph.free[node, w]
    for w in range(tally_words):
        spared |= graph.reached[node, w] & plan.spare[plan.steps[step].kind, w]
    return bool((lacking == 0) & (spared != 0))


@inner
def _add_ship(plan: Plan, kind: int, source: Array, target: Array, tally_words: int) -> None:
    """Add to the `target` tallies those of the `source` with one more ship of this kind."""
    whole, rest, carry = plan.stride[kind] >> 6, np.uint64(plan.stride[kind] & 63), ZERO
    for w in range(tally_words):
        if w == 0 or w + whole < tally_words:
            tallies = source[w] & plan.spare[kind, w]
            target[w + whole] |= tallies << rest | carry
            carry = tallies >> ONE >> np.uint64(63) - rest


@inner
def _grow(plan: Plan, graph: Graph, weights: Array, takeable: Array, words: int, tally_words: int) -> bool:
    room, edges = len(graph.free), 0
    graph.heads[-1], graph.free[END][:] = START, ZERO
    copy(plan.usable, graph.free[START])
    graph.reached[_intern(graph, START, graph.free[END], words), 0] = ONE
    for rank in range(len(graph.heads) - 1):
        node = graph.heads[rank]
        # Nodes come no faster than this in a graph that will fit, so a hopeless one is dropped early.
        if graph.heads[-1] > 64 + room * (0.1 + 2 * plan.first[rank] / (len(plan.steps) + 1)):
            return False
        while node:
            graph.links[node].first_edge, count = edges, 0
            # Listing them first takes no branch, which the processor would often guess wrong.
            for step in range(plan.first[rank], plan.first[rank + 1]):
                takeable[count] = step
                count += _can_take(plan, graph, node, step, words, tally_words)
            for step in takeable[:count]:
                if graph.heads[-1] == room or edges == len(graph.edges):
                    return False
                for w in range(tally_words):
                    graph.reached[graph.heads[-1], w] = ZERO
                target = _intern(graph, node, plan.blocks[step], words)
                graph.edges[edges].step, graph.edges[edges].target = step, target
                edges += 1
                if step_weight(plan, weights, step):
                    _add_ship(
                        plan, plan.steps[step].kind, graph.reached[node], graph.reached[target], tally_words
                    )
            graph.links[node].last_edge = edges
            node = graph.links[node].next
    return True


@inner
def step_weight(plan: Plan, weights: Array, step: int) -> float:
    kind = plan.steps[step].kind
    return weights[kind, plan.steps[step].placement] if kind < len(weights) else weights.dtype.type(1)  # type: ignore[no-any-return]


@part
def build_graph(plan: Plan, weights: Array, budget: int) -> tuple[Graph, bool]:
    """The graph, and whether it and a count for each node and tally fit in `budget` bytes."""
    tallies, words = plan.tallies, len(plan.usable)
    room, slots = budget // 8 // (tallies + words + _LINK_WORDS), 2
    while slots < 2 * room:
        slots *= 2
    graph = Graph(
        np.empty((room, words), np.uint64),
        np.empty((room, plan.spare.shape[1]), np.uint64),
        np.empty(room, _LINK),
        np.empty(room * _EDGES_PER_NODE, _EDGE),
        np.zeros(len(plan.first), np.int64),
        np.zeros(slots, np.int32),
    )
    if tallies == 0 or room <= START:
        return graph, False
    graph.reached[: START + 1] = ZERO
    takeable, tally_words = np.empty(len(plan.steps) + 1, np.int64), plan.spare.shape[1]
    # With constants, the usual sizes compile to code without loops over words.
    if words == 2 and tally_words == 1:
        return graph, _grow(plan, graph, weights, takeable, 2, 1)
    if words == 2 and tally_words == 2:
        return graph, _grow(plan, graph, weights, takeable, 2, 2)
    return graph, _grow(plan, graph, weights, takeable, words, tally_words)
