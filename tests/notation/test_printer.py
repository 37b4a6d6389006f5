"""The page prints what was parsed, so printing and reading again must change nothing."""

import random
from fractions import Fraction

import pytest

from sphinx_docalc.graphs.graph import Cut, Separation
from sphinx_docalc.kernel.formula import Constant, Magnitude, Number, Product, Symbol
from sphinx_docalc.notation.claims.reading import read_claims
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.printing.printer import latex, plain
from tests.oracle import RandomModel, random_graph
from tests.random_steps import random_formula, random_moves

GRAPH = read_graph(
    """
    A -> X -> Y; B -> X, Y; S -> A; Größe -> blood_pressure -> X_1 -> P -> E -> G; α -> dose2; W
    Z = {A, B}; selection S; W in {low, "very high", "<18"}
    """
)


@pytest.mark.parametrize("write", [plain, latex])
def test_random_formulas_keep_their_value_and_then_their_form(write):
    rng = random.Random(1)
    for _ in range(150):
        graph = random_graph(rng, 4)
        formula, _ = random_moves(rng, graph, random_formula(rng, graph, 3), 2)
        again = read_formula(write(formula, graph), graph)
        assert RandomModel(graph).agrees(formula, again, samples=2), write(formula, graph)
        assert read_formula(write(again, graph), graph) == again


@pytest.mark.parametrize(
    "text",
    [
        "P(Y | x, do(A, b), do(S = 1))",
        "P(y | do())",
        "sum_z P(y | x, z) P(z)",
        "sum_z' P(y | Z = z')",
        "P^*(y | do(x))",
        "sum_k k P(Y = k | X = x')",
        "P(y | a_0') / P(y | X = 0.5)",
        r"P(y | \tilde{x}) - P(y | x^*)",
        "P(größe | blood_pressure, x_1, dose2, α)",
        "P(p | e, G) E[E | P]",
        'P(W = low) + P(W = "very high") + P(W = "<18")',
        "(sum_a P(a)) P(y) sum_x P(x)",
        "P(y) / (P(x) P(a)) * P(b) / (sum_x P(x))",
        "(P(x) / P(y)) / P(a)",
        "1 - (P(x) - P(y)) - (-P(a))",
        "234/270 * 357/700 + 0.50 P(y) * 2",
        "p * (P(x) + 1)",
        "E[X Y | do(a)] - E_{a | x}[E[Y | a, x]]",
        "∫ P(a | x) ∫ P(y | a, x') P(x') dx' da",
        "∫∫ P(y, a, b) da db P(x)",
        "P(X = -1) P(Y = 1/3)",
    ],
)
def test_the_authors_order_and_names_are_kept(text):
    formula = read_formula(text, GRAPH)
    assert plain(formula, GRAPH) == text
    assert read_formula(latex(formula, GRAPH), GRAPH) == formula


@pytest.mark.parametrize(
    "text",
    ["P(Y[X = 0] = 1 | X = 1, Y = y)", "E[Y[X = 1] - Y[X = 0] | Y = y]", "P(X_1[x, A = 1] = k, Y[x'] = y)"],
)
def test_counterfactuals(text):
    formula = read_formula(text, GRAPH, in_model=True)
    assert plain(formula, GRAPH) == text
    assert read_formula(latex(formula, GRAPH), GRAPH, in_model=True) == formula


@pytest.mark.parametrize("write", [plain, latex])
@pytest.mark.parametrize(
    "cut",
    [
        Cut(),
        Cut(("X", "X_1"), ("B",)),
        Cut((), ("X_1",)),
        Cut(("G",), (), ("X", "A"), ("P", "E")),
        Cut(("α",)),
    ],
)
def test_separations(write, cut):
    separation = Separation(("Y", "blood_pressure"), ("X",), ("G", "A"), cut)
    ((_, claim),) = read_claims(write(separation), GRAPH)
    assert claim.separation == separation


def test_numbers_that_the_author_did_not_write():
    formula = Product((Magnitude(Symbol("Y")), Number(Fraction(-1, 3)), Number(Fraction(2))))
    assert plain(formula, GRAPH) == "y * (-1/3) * 2"


def test_an_authors_words_stay_text_in_latex():
    graph = read_graph(r'W in {"\\input{a} 5% $x$ #1 ^ ~ &_", b}')
    written = latex(Constant("W", graph.levels["W"][0]))
    assert r"\input" not in written
    assert all(f"\\{sign}" in written for sign in "%$#&_{}")
