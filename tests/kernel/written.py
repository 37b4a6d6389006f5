"""Textbook graphs, and the kernel's types from their text."""

from functools import cache

from sphinx_docalc import parse_graph
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.kernel.moves import Link, Proof
from sphinx_docalc.kernel.proof import replay
from sphinx_docalc.notation.formulas.reading import read_formula
from tests.oracle import RandomModel

BOW = "X -> Y; X <-> Y"
CONFOUNDED = "Z -> X -> Y; Z -> Y"
FRONT_DOOR = "X -> M -> Y; X <-> Y"
INSTRUMENT = "Z -> X -> Y; X <-> Y"
M_BIAS = "X -> Y; X <-> Z; Z <-> Y"
MEDIATED = "X -> Z -> Y; X -> Y"
NAPKIN = "W -> Z -> X -> Y; W <-> X; W <-> Y"
# Nothing is independent here, so only the laws of probability hold.
TANGLED = "Z -> X -> Y; Z -> Y; Z <-> X; X <-> Y; Z <-> Y"

graph_of = cache(parse_graph)


def formula(graph, text):
    return read_formula(text, graph_of(graph))


def equation(graph, text):
    """The sign has spaces around it, and that of `X=1` has none."""
    return Equation(*(formula(graph, side) for side in text.split(" = ")))


def replayed(graph, start, *links):
    """Each link is a line's text, and what it follows by."""
    lines = tuple(Link(formula(graph, text), by) for text, by in links)
    return replay(graph_of(graph), Proof(formula(graph, start), lines))


@cache
def _model(graph):
    return RandomModel(graph_of(graph), wide={"X"})


def is_true(graph, claim):
    """The oracle's word, so that no table of examples has to be taken on trust."""
    return _model(graph).agrees(claim.left, claim.right, samples=12)
