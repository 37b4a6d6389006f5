"""Textbooks draw the path from treatment to outcome as a row, with common causes above it."""

from collections.abc import Iterator

from sphinx_docalc.graphs.graph import Graph, Nodes

# Larger graphs read better in layers, from left to right.
MOST_NODES_AROUND_A_SPINE = 12
# Names only break ties: `Z -> X -> Y; Z -> Y` and `X -> M -> Y; X -> Y` are one graph, drawn two ways.
TREATMENTS = "XTDA"
OUTCOME = "Y"
ABOVE, BELOW = -1, 1


def spines(graph: Graph) -> Iterator[Nodes]:
    """Directed paths that could be that row, likeliest first."""
    if len(graph.nodes) > MOST_NODES_AROUND_A_SPINE:
        return
    longest = _longest_paths(graph)
    ends = [node for node in longest if node == OUTCOME and len(longest[node]) > 1] or [*longest]
    whole = max((longest[node] for node in ends), key=len, default=())
    if len(whole) < 2 or (whole[-1] != OUTCOME and not _is_backbone(whole, graph)) or _has_twin(whole, graph):
        return
    initials = [node.rstrip("_0123456789") for node in whole[:-1]]
    treatment = next((initials.index(letter) for letter in TREATMENTS if letter in initials), len(whole) - 2)
    # The nodes before the treatment leave the row if one of them is a common cause.
    forks = any(len(graph.children([node])) > 1 for node in whole[:treatment])
    trimmed = whole[treatment:] if forks else whole
    if len(trimmed) == 3 and (trimmed[0], trimmed[2]) in graph.directed:
        yield trimmed[::2]
    yield trimmed
    if trimmed != whole:
        yield whole


def _is_backbone(path: Nodes, graph: Graph) -> bool:
    """Whether the rest of the graph merely hangs on the path. A fork or a collider has no backbone."""
    observed = len(graph.nodes) - len(graph.latent)
    touched = all(one in path or other in path for one, other in graph.directed)
    return touched and (len(path) > 2 or len(path) == observed)


def _has_twin(path: Nodes, graph: Graph) -> bool:
    """Two nodes with the same parents and children belong side by side, as in a fork or a diamond."""

    def role(node: str) -> tuple[int, ...]:
        masks, bit = graph.masks, graph.bits[node]
        return masks.parents[bit], masks.children[bit], node in graph.latent

    on_path = {role(node) for node in path}
    return any(role(node) in on_path for node in graph.nodes if node not in path)


def _longest_paths(graph: Graph) -> dict[str, Nodes]:
    """For each observed node, the longest path of observed nodes that ends there."""
    longest: dict[str, Nodes] = {}
    for node in graph.order:
        if node not in graph.latent:
            before = (longest.get(parent, ()) for parent in graph.parents([node]))
            longest[node] = (*max(before, key=_merit, default=()), node)
    return longest


def _merit(path: Nodes) -> tuple[bool, int]:
    return TREATMENTS[0] in path, len(path)


def sides(graph: Graph, spine: Nodes) -> dict[str, int]:
    """Each node is `ABOVE` the spine, on it (0), or `BELOW`. Mere effects go below."""
    causes = graph.ancestors(spine)
    effects = graph.descendants(spine)
    side = {node: BELOW if node in effects and node not in causes else ABOVE for node in graph.nodes}
    side.update(dict.fromkeys(spine, 0))
    # Two lone causes of the same nodes would cross, so the second goes to the other side.
    spans: list[tuple[int, int]] = []
    for node in sorted(graph.nodes, key=graph.latent.__contains__):
        joined = [other for edge in (*graph.directed, *graph.bidirected) if node in edge for other in edge]
        reached = [spine.index(other) for other in joined if other in spine]
        if side[node] == ABOVE and len(reached) > 1 and 2 * len(reached) == len(joined):
            if any(min(reached) < last and first < max(reached) for first, last in spans):
                side[node] = BELOW
            else:
                spans.append((min(reached), max(reached)))
    return side
