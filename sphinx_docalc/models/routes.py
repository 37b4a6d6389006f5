"""From an edge of a latent projection back to the edges of the graph that make it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from sphinx_docalc.graphs.graph import Edge, Graph, Nodes


class Link(NamedTuple):
    """`start -> end`, or `start <-> end` if it is `hidden`."""

    start: str
    end: str
    hidden: bool = False

    @property
    def ends(self) -> Edge:
        return self.start, self.end

    @property
    def heads(self) -> Nodes:
        return self.ends if self.hidden else (self.end,)


Links = tuple[Link, ...]


def links_of(graph: Graph) -> Links:
    hidden = dict.fromkeys(hidden_link(graph, *edge) for edge in graph.bidirected)
    return (*(Link(*edge) for edge in graph.directed), *hidden)


def hidden_link(graph: Graph, one: str, other: str) -> Link:
    """With its ends in the graph's order, so that each bidirected edge has one form."""
    return Link(one, other, True) if graph.bits[one] < graph.bits[other] else Link(other, one, True)


def next_steps(graph: Graph, ends: Iterable[str], through: int) -> dict[str, str | None]:
    """For each node with a directed path to `ends` by way of `through`, the next node on a shortest one.

    Nearer nodes come first. A path may start outside `through`.
    """
    steps: dict[str, str | None] = dict.fromkeys(ends)
    waiting = [*steps]
    for node in waiting:
        for parent in graph.parents([node]):
            if parent not in steps:
                steps[parent] = node
                if graph.bits[parent] & through:
                    waiting.append(parent)
    return steps


def followed(steps: dict[str, str | None], start: str) -> list[str]:
    path = [start]
    while (step := steps[path[-1]]) is not None:
        path.append(step)
    return path


def route(graph: Graph, kept: int, link: Link) -> list[Link]:
    """Few edges of `graph` that give `link` in its projection onto `kept`."""
    to_end = next_steps(graph, [link.end], ~kept)
    if not link.hidden:
        return [Link(*edge) for edge in pairwise(followed(to_end, link.start))]
    to_start = next_steps(graph, [link.start], ~kept)
    near_start, near_end = _distances(graph, to_start, kept), _distances(graph, to_end, kept)
    tops = [(node, node) for node in near_start]
    tops += (pair for edge in graph.bidirected for pair in (edge, edge[::-1]))
    one, other = min(
        ((a, b) for a, b in tops if a in near_start and b in near_end),
        key=lambda pair: near_start[pair[0]] + near_end[pair[1]] + (pair[0] != pair[1]),
    )
    sides = (*pairwise(followed(to_start, one)), *pairwise(followed(to_end, other)))
    top = [hidden_link(graph, one, other)] if one != other else []
    return [*top, *(Link(*edge) for edge in sides)]


def _distances(graph: Graph, steps: dict[str, str | None], kept: int) -> dict[str, int]:
    found: dict[str, int] = {}
    for node, step in steps.items():
        if step is None or not graph.bits[node] & kept:
            found[node] = 0 if step is None else found[step] + 1
    return found
