"""Random graphs and queries of the density that courses have."""

from sphinx_docalc import parse_graph
from sphinx_docalc.notation.printing.graphs import graph_source
from tests.oracle import random_graph


def sparse_graph(rng, size):
    """About three arrows and one arc meet each node."""
    graph = random_graph(rng, size, directed=min(0.45, 3 / size), bidirected=min(0.2, 1 / size))
    return parse_graph(graph_source(graph))


def nested_napkins(size):
    """Written out, the formula for the effect of X on Y grows exponentially with `size`."""
    chain = [f"V{index}" for index in range(size - 2)] + ["X", "Y"]
    arcs = (f"{chain[at]} <-> {other}" for at in range(0, size - 2, 2) for other in chain[at + 2 : at + 4])
    return "; ".join([" -> ".join(chain), *arcs])
