"""The kernel's d-separation, beside networkx and the prover's own."""

import random

import networkx as nx

from sphinx_docalc.graphs.graph import Cut, Separation
from sphinx_docalc.kernel.separation import separated
from tests.oracle import random_graph


def test_three_methods_agree():
    rng, held = random.Random(0), 0
    for _ in range(1_500):
        graph = random_graph(rng, rng.randint(3, 9), directed=0.35, bidirected=0.12)
        roles = {node: rng.choice("LRGG---") for node in graph.nodes}
        roles |= dict(zip(rng.sample(graph.nodes, 2), "LR", strict=True))
        left, right, given = (tuple(node for node in roles if roles[node] == role) for role in "LRG")
        over, under = (tuple(node for node in graph.nodes if rng.random() < 0.15) for _ in range(2))
        dag = nx.DiGraph([(a, b) for a, b in graph.directed if a not in under and b not in over])
        dag.add_edges_from((arc, end) for arc in graph.bidirected for end in arc if end not in over)
        dag.add_nodes_from(graph.nodes)
        expected = nx.is_d_separator(dag, {*left}, {*right}, {*given})
        separation = Separation(left, right, given, Cut(over, under))
        assert separated(graph, separation) == graph.holds(separation) == expected, (graph, separation)
        held += expected
    assert 300 < held < 1_200
