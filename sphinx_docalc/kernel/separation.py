"""d-separation by the moral graph (Lauritzen, Dawid, Larsen and Leimer, 1990).

The prover decides it in another way, on bit masks, so a rule on a page rests on both.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from sphinx_docalc.graphs.graph import Graph, Separation


def separated(graph: Graph, separation: Separation) -> bool:
    left, right, given = separation.left, separation.right, separation.given
    directed, bidirected = graph.edges_after(separation.cut)
    parents: dict[Hashable, list[Hashable]] = defaultdict(list)
    for parent, child in directed:
        parents[child].append(parent)
    # A bidirected edge serves as the name of its own hidden cause.
    for edge in bidirected:
        for end in edge:
            parents[end].append(edge)

    # Among the ancestors, each node and its parents are joined to one another: here, through a hub.
    joined: dict[Hashable, list[Hashable]] = defaultdict(list)
    for hub, node in enumerate(_reached(left + right + given, parents)):
        for member in {node, *parents[node]}.difference(given):
            joined[member].append(hub)
            joined[hub].append(member)
    return _reached(left, joined).isdisjoint(right)


def _reached(start: Iterable[Hashable], steps: Mapping[Hashable, list[Hashable]]) -> set[Hashable]:
    seen, waiting = set(), [*start]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += steps[node]
    return seen
