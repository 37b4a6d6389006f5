"""`Graph.separated` with cuts, beside ciflypy and networkx. All three must give the same answers."""

import ciflypy
import networkx as nx

from tests.benchmarks.inputs import sparse_graph
from tests.benchmarks.timing import duration, header, row, side_by_side

_KEPT = {
    "-->": "current not in U and next not in O",
    "<--": "current not in O and next not in U",
    "<->": "current not in O and next not in O",
}
_RULES = [
    f"{before} | {after} | current {'' if before != '<--' and after != '-->' else 'not '}in Z and {kept}"
    for before in _KEPT
    for after, kept in _KEPT.items()
]
_TABLE = "\n".join(["EDGES --> <--, <->", "SETS X, Z, O, U", "START <-- AT X", "OUTPUT ...", *_RULES])


def run(rng):
    header("Nodes", "Ours", "ciflypy", "Ratio", "networkx", "Ratio")
    for size in (5, 12, 50, 500):
        graphs = [sparse_graph(rng, size) for _ in range(20)]
        queries = [(graph, *_query(rng, graph)) for graph in graphs for _ in range(200)]
        works = [make(queries) for make in (_ours, _cifly)]
        few = queries[:: max(10, size // 2)]
        assert works[0]() == works[1]()
        assert _ours(few)() == _networkx(few)()
        ours, cifly, slow = side_by_side(*works, _networkx(few))
        ours, cifly, slow = ours / len(queries), cifly / len(queries), slow / len(few)
        row(
            size, duration(ours), duration(cifly), f"{cifly / ours:.2f}", duration(slow), f"{slow / ours:.0f}"
        )


def _query(rng, graph):
    """The condition of a rule: an outcome, what changes, another action, and some conditions."""
    y, z, x, *w = rng.sample(graph.nodes, 3 + rng.randrange(3))
    return {y}, {z}, {x, *w}, {x}, {z} if rng.random() < 0.5 else set()


def _ours(queries):
    return lambda: [g.separated(y, z, given=w, over=over, under=under) for g, y, z, w, over, under in queries]


def _cifly(queries):
    """Its table and graphs are parsed in advance, and its nodes are already numbers."""
    table = ciflypy.Ruletable(_TABLE, table_as_string=True)

    def parsed(graph):
        edges = {"-->": graph.directed, "<->": graph.bidirected}
        numbered = {
            kind: [tuple(map(graph.nodes.index, edge)) for edge in each] for kind, each in edges.items()
        }
        # It counts the nodes by the edges, so the last node gets a neighbour that no query names.
        numbered["-->"].append((len(graph.nodes) - 1, len(graph.nodes)))
        return ciflypy.Graph(numbered, table)

    graphs = {graph: parsed(graph) for graph in {query[0] for query in queries}}
    ready = [(graphs[g], *([*map(g.nodes.index, nodes)] for nodes in sets)) for g, *sets in queries]
    return lambda: [
        z[0] not in ciflypy.reach(g, {"X": y, "Z": w, "O": over, "U": under}, table)
        for g, y, z, w, over, under in ready
    ]


def _networkx(queries):
    dags = {graph: graph.to_networkx() for graph in {query[0] for query in queries}}
    ready = [(dags[graph], *sets) for graph, *sets in queries]

    def separated(dag, y, z, w, over, under):
        cut = dag.copy()
        cut.remove_edges_from([*dag.in_edges(over), *dag.out_edges(under)])
        return nx.is_d_separator(cut, y, z, w)

    return lambda: [separated(*query) for query in ready]
