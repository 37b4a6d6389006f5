"""The prover looks formulas up by their normal forms, so these must be identical, not just equal."""

import pytest

from sphinx_docalc.kernel.equality import algebra_budget
from sphinx_docalc.kernel.factorisation import Factoriser
from sphinx_docalc.kernel.forms import Form, Joint, outline, single
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.kernel.normal_form import Normaliser
from tests.kernel.tangles import written_back
from tests.kernel.written import TANGLED, equation, formula, graph_of, is_true

BINARY = f"{TANGLED}; X in {{0, 1}}"
TERNARY = f"{TANGLED}; X in {{0, 1, 2}}"


def form(graph, written, kind=Normaliser):
    return kind(graph_of(graph), algebra_budget()).form(written)


@pytest.mark.parametrize(
    ("graph", "text"),
    [
        (TANGLED, "P(x, z) + P(y, z) = (P(x | z) + P(y | z)) P(z)"),
        (TANGLED, "P(x) - P(x') = -(P(x') - P(x))"),
        (TANGLED, "P(x) + P(y) - P(y) + 1 = 1 + P(x)"),
        (TANGLED, "sum_x P(x) P(x) / (P(x) P(y) + P(x) P(z)) = 1 / (P(y) + P(z))"),
        (TANGLED, "sum_x (P(y) + P(z)) P(y | x) = (P(y) + P(z)) sum_x P(y | x)"),
        (TANGLED, "sum_{x, x'} P(x) P(x' | y) / (x + x') = sum_{x, x'} P(x') P(x | y) / (x + x')"),
        (TANGLED, "sum_{x, x'} P(x) (1 / (x + x')) / (sum_x'' 1 / (x + x'')) = 1"),
        (TANGLED, "sum_{x, z} P(z | y) P(y | x, z) / (sum_x' P(y | x', z)) = 1"),
        (BINARY, "P(y | do(X=1)) + P(y | do(X=0)) = sum_x P(y | do(x))"),
        (TERNARY, "P(y | X=0) + P(z) + P(y | X=2) + P(y | X=1) = P(z) + sum_x P(y | x)"),
        (BINARY, "P(X=1) P(y | X=0) + P(X=1) P(y | X=1) = P(X=1) sum_x P(y | x)"),
        (BINARY, "1 - P(X=1 | z) = P(X=0 | z)"),
        (BINARY, "P(y) - P(y, X=0) = P(y, X=1)"),
        (TERNARY, "1 - P(X=0) - P(X=1) = P(X=2)"),
        (BINARY, "(1 - P(X=1)) / P(X=1) = P(X=0) / P(X=1)"),
        (BINARY, "1 / P(X=1) - 1 = P(X=0) / P(X=1)"),
    ],
)
def test_these_have_one_normal_form(graph, text):
    claim = equation(graph, text)
    assert form(graph, claim.left) == form(graph, claim.right)
    assert is_true(graph, claim)


@pytest.mark.parametrize("kind", [Normaliser, Factoriser])
@pytest.mark.parametrize(
    ("graph", "text"),
    [
        (TANGLED, "sum_x 1 / (1 + sum_x' 1 / (P(x) + 2 P(x')))"),
        (TANGLED, "sum_x P(x) / (sum_x' 1 / (1 + x + 2 x'))"),
        (TANGLED, "sum_x 1 / ((sum_z P(x | z)) + sum_x' 1 / (sum_z P(x | z) P(y | x', z)))"),
        # A term that is the same for two of the values doesn't stand for both.
        (TERNARY, "(1 + (P(X=0) - P(X=1)) (P(X=0) - P(X=2))) + 1"),
        (BINARY, "P(X=0) / (P(X=0) - P(X=1)) + P(X=0) P(X=1) + P(X=1) P(X=1)"),
    ],
)
def test_a_normal_form_keeps_the_value_of_deep_sums_and_written_out_ones(graph, text, kind):
    written = formula(graph, text)
    assert is_true(graph, Equation(written, written_back(form(graph, written, kind))))


def test_the_sort_key_is_the_same_for_every_hash_seed():
    x, y, z = ("X", "~"), ("Y", "=1"), ("Z", "~'")
    joint = single(Joint(frozenset([y, x]), frozenset([z])), -2)
    assert outline(Form(3, joint.powers), {x: "!"}) == "(3,{(({X!,Y=1},{Z~'}),-2)})"
