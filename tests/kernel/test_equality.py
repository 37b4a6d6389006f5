"""Normal forms, by example. The oracle confirms each row, true or false."""

from fractions import Fraction

import pytest

from sphinx_docalc.kernel.equality import equal_by_algebra, equal_by_factorisation, spelled_out
from sphinx_docalc.kernel.formula import Number, Quotient
from tests.kernel.written import (
    BOW,
    CONFOUNDED,
    FRONT_DOOR,
    INSTRUMENT,
    M_BIAS,
    MEDIATED,
    NAPKIN,
    TANGLED,
    equation,
    formula,
    graph_of,
    is_true,
)

BINARY = f"{TANGLED}; X in {{0, 1}}; Y in {{0, 1}}"
TERNARY = f"{TANGLED}; X in {{0, 1, 2}}"
BINARY_CONFOUNDED = f"{CONFOUNDED}; X in {{0, 1}}; Y in {{0, 1}}; Z in {{0, 1}}"

LAWS = [
    "P(x, y) = P(y | x) P(x)",
    "P(y | x) = P(x | y) P(y) / P(x)",
    "P(y | do(x)) = sum_z P(y | do(x), z) P(z | do(x))",
    "P(z | y) = P(y | z) P(z) / (sum_z' P(y | z') P(z'))",
    "sum_{x, y} P(x, y | z) = 1",
    "sum_x P(y | x) = sum_x' P(y | x')",
    "sum_x P(x) sum_x P(y | x) = sum_x P(y | x)",
    "sum_{x, z} P(y | x) P(y | z) = (sum_x P(y | x)) (sum_z P(y | z))",
    "sum_z P(z) sum_x P(y | x, z) P(x) = sum_x P(x) sum_z P(z) P(y | x, z)",
    "sum_x P(x) sum_y P(y | x) P(z | y) = P(z)",
    "sum_{x, x'} P(y | x) P(z | x') / (P(x) + 2 P(x')) = sum_{x, x'} P(y | x') P(z | x) / (P(x') + 2 P(x))",
    "sum_z (sum_x P(y | x, z) P(x)) (sum_x P(y | x, z) P(x)) = sum_{z, x, x'} P(y|x,z) P(x) P(y|x',z) P(x')",
    "sum_{z, x} P(y | x, z) P(x) P(z) / (sum_x' P(y | x', z) P(x')) = 1",
    "sum_z P(z) / (sum_x P(y | x, z)) = sum_z' P(z') / (sum_x' P(y | x', z'))",
    "sum_x (P(x) + 2 P(x | y)) = 3",
    "sum_x P(x) (P(y | x) - P(z | x)) = P(y) - P(z)",
    "(P(x) + P(y)) (P(x) - P(y)) = P(x) P(x) - P(y) P(y)",
    "(P(x) + 1) (P(x) + 1) = P(x) P(x) + 2 P(x) + 1",
    "1 / P(x) + 1 / P(y) = (P(x) + P(y)) / (P(x) P(y))",
    "(2 P(x) - 2 P(y)) / (P(y) - P(x)) = -2",
    "(P(x, z) + P(y, z)) / (P(x | z) + P(y | z)) = P(z)",
    "P(x) / (P(x) + P(y)) + P(y) / (P(x) + P(y)) = 1",
    "P(y) (P(x) P(x) - 1) / ((P(x) + 1) (P(x) - 1)) = P(y)",
    "0 P(x) = 0",
    "1/2 + 1/3 = 5/6",
    "E[Y | do(x)] = sum_y y P(y | do(x))",
    "E[Y] = sum_x E[Y | x] P(x)",
    "E_z[P(y | z)] = P(y)",
    "E[2 Y + X] = 2 E[Y] + E[X]",
]

FALLACIES = [
    "P(y | do(x)) = P(y | x)",
    "P(y | x) = P(x | y)",
    "P(y | x) = P(y | x')",
    "P(y | X=0) = P(y | X=1)",
    "P(y | x) = P(y | X=0)",
    "P(y | do(x)) = sum_z P(y | do(x), z) P(z | x)",
    # A sum removes a symbol only from one factor's outcomes, to the power 1.
    "sum_x P(y) = P(y)",
    "sum_x 1 = 2",
    "sum_x 1 = sum_y 1",
    "sum_{x, x'} 1 = sum_x 1",
    "sum_x P(y | x) = P(y)",
    "sum_x P(y | do(x)) = P(y)",
    "sum_x P(x) P(x) = 1",
    "sum_x 1 / P(x) = 1",
    "sum_x x P(x) = 1",
    "sum_x P(x) P(y | do(x)) = P(y | do(x))",
    "sum_x P(x) / (P(x | y) + 1) = 1 / (P(x | y) + 1)",
    # Capture.
    "sum_x P(y | x) P(x') = sum_x P(y | x) P(x)",
    "sum_x P(x) sum_x P(y | x) = P(y)",
    "(sum_x P(y | x)) (sum_x P(z | x)) = sum_x P(y | x) P(z | x)",
    "sum_z (sum_x P(y | x, z)) (sum_x P(y | x, z)) = sum_{z, x} P(y | x, z) P(y | x, z)",
    "sum_x P(x) / (sum_x' x P(y | x') + x') = sum_x P(x) / (sum_x' x' P(y | x) + x)",
    "sum_x P(y|x) / (sum_x' 1 / (P(x) + 2 P(x'))) = sum_x P(y|x) / (sum_x' 1 / (P(x') + 2 P(x)))",
    "sum_{x, x'} P(y | x) / (P(x) + 2 P(x')) = sum_{x, x'} P(y | x') / (P(x) + 2 P(x'))",
    # Sums in divisors.
    "1 / (sum_x P(y | x)) = sum_x 1 / P(y | x)",
    "sum_z P(z) / (sum_x P(y | x, z)) = sum_{z, x} P(z) / P(y | x, z)",
    "sum_x 1 / (P(x) + P(x | y)) = sum_x 1 / P(x) + sum_x 1 / P(x | y)",
    "P(x) - P(y) = P(y) - P(x)",
    "E[Y Y] = E[Y] E[Y]",
    "E[Y | x] = y",
    "P(X=0) + P(X=1) = 1",
]

DECLARED = [
    (BINARY, "sum_x 1 = 2"),
    (TERNARY, "sum_x x = 3"),
    (BINARY, "P(X=0 | z) = 1 - P(X=1 | z)"),
    (BINARY, "P(y) = P(y | X=0) P(X=0) + P(y | X=1) P(X=1)"),
    (BINARY, "sum_x P(y | do(x)) = P(y | do(X=0)) + P(y | do(X=1))"),
    (BINARY, "E[Y | do(x)] = P(Y=1 | do(x))"),
    (BINARY, "x x = x"),
    (BINARY, "P(x) = x P(X=1) + (1 - x) (1 - P(X=1))"),
    (BINARY, "P(y, X=0) / (1 - P(X=1)) = P(y | X=0)"),
    (BINARY, "P(y, X=1) / (1 - P(X=0)) = P(y | X=1)"),
    (BINARY, "E[Y | X=1] = E[X Y] / E[X]"),
    (BINARY, "P(X=0, Y=0) = 1 - P(X=1) - P(Y=1) + P(X=1, Y=1)"),
    (BINARY, "E[Y] = E[Y | X=0] + (E[Y | X=1] - E[Y | X=0]) P(X=1)"),
    (BINARY, "E[Y] = E[Y | X=1] + (E[Y | X=0] - E[Y | X=1]) P(X=0)"),
    (BINARY, "sum_z (1 - P(X=1 | z)) P(z) P(y | z, X=0) = P(y, X=0)"),
    (BINARY, "sum_{x, z} x P(y | x, z) P(z) = sum_z P(y | X=1, z) P(z)"),
    (BINARY, "P(X=0) / (P(X=0) - P(X=1)) + 1 = 1 + P(X=0) / (P(X=0) - P(X=1))"),
    (TERNARY, "P(X=0) + P(X=1) + P(X=2) + P(X=1) = 1 + P(X=1)"),
    (TERNARY, "E[X] = P(X=1) + 2 P(X=2)"),
    (BINARY, "x (1 - x) = 0"),
    (BINARY, "E[X] E[Y | X=1] + E[1 - X] E[Y | X=0] = E[Y]"),
    (BINARY, "E[1 - X] / P(X=0) = 1"),
    (BINARY, "E[X] / (1 - P(X=0)) = 1"),
    (BINARY, "P(X=0 | y) (P(X=0) + P(X=1)) / P(X=0) = P(y | X=0) / P(y)"),
    ("X -> Y; X in {low, high}", "P(X=low | y) + P(X=high | y) = 1"),
]

MISDECLARED = [
    (TERNARY, "sum_x 1 = 2"),
    (TERNARY, "x x = x"),
    (TERNARY, "P(X=0) + P(X=1) = 1"),
    (TERNARY, "P(X=0) + P(X=1) + P(X=1) = 1"),
    (TERNARY, "E[X] = P(X=1)"),
    (BINARY, "x = 0"),
    (BINARY, "1 = x"),
    (BINARY, "x x' = x"),
    (BINARY, "x P(x) = x' P(X=1)"),
    (BINARY, "P(x) = P(X=0)"),
    (BINARY, "P(x) = P(X=1)"),
    (BINARY, "P(y | X=0) + P(y | X=1) = 1"),
    (BINARY, "P(y | do(X=0)) + P(y | do(X=1)) = P(y)"),
    (BINARY, "P(X=0 | z) + P(X=1 | z') = 1"),
    (BINARY, "P(X=0) + 2 P(X=1) = 1"),
    (BINARY, "P(X=0) P(X=1) + P(X=1) P(X=1) = P(X=0)"),
    (BINARY, "P(Z=0) + P(Z=1) + P(X=0) + P(X=1) = 3"),
    ('X -> Y; X in {1, "1"}', 'P(X=1) = P(X="1")'),
    ('X -> Y; X in {1, "1"}', "sum_x P(y | x) = 2 P(y | X=1)"),
]

EFFECTS = [
    (CONFOUNDED, "P(y | do(x)) = sum_z P(y | x, z) P(z)"),
    (CONFOUNDED, "P(y, z | do(x)) = P(x, y, z) / P(x | z)"),
    (CONFOUNDED, "E[Y | do(X=1)] - E[Y | do(X=0)] = sum_z (E[Y | X=1, z] - E[Y | X=0, z]) P(z)"),
    (FRONT_DOOR, "P(y | do(x)) = sum_m P(m | x) sum_x' P(y | m, x') P(x')"),
    ("X -> M -> Y; U -> X, Y; latent U", "P(y | do(m)) = sum_x P(y | m, x) P(x)"),
    (NAPKIN, "P(y | do(x)) = (sum_w P(y, x | z, w) P(w)) / (sum_w P(x | z, w) P(w))"),
    (M_BIAS, "P(y | do(x)) = P(y | x)"),
    (INSTRUMENT, "P(y | do(x), z) = P(y | do(x))"),
    ("X -> Z <- Y", "P(x, y) = P(x) P(y)"),
    # Verma's constraint.
    ("X -> Z -> Y -> W; Z <-> W", "sum_z P(w | x, z, y) P(z | x) = sum_z P(w | x', z, y) P(z | x')"),
    (BINARY_CONFOUNDED, "E[Y | do(x)] = P(Y=1 | x, Z=0) (1 - P(Z=1)) + P(Y=1 | x, Z=1) P(Z=1)"),
    (f"{BOW}; Z -> X; X in {{0, 1}}; Y in {{0, 1}}", "P(Y=0 | do(x)) = 1 - P(Y=1 | do(x), z)"),
]

FALSE_EFFECTS = [
    (BOW, "P(y | do(x)) = P(y | x)"),
    (MEDIATED, "P(y | do(x)) = sum_z P(y | x, z) P(z)"),
    (M_BIAS, "P(y | do(x)) = sum_z P(y | x, z) P(z)"),
    (INSTRUMENT, "P(y | x, z) = P(y | x)"),
    (FRONT_DOOR, "P(y | do(x)) = sum_m P(m | x) P(y | m, x)"),
    (FRONT_DOOR, "P(y | do(x)) = sum_m P(m | x) sum_x P(y | m, x) P(x | m)"),
    (NAPKIN, "P(y | do(x)) = sum_w P(y | x, z, w) P(w)"),
    ("X -> Z <- Y", "P(x, y | z) = P(x | z) P(y | z)"),
    ("X <- U -> V -> Y; X -> Y", "P(y | do(x)) = P(y | x)"),
    # X has a child in its district, so it doesn't sum out of that factor.
    (f"{BOW}; X in {{0, 1}}", "P(y, X=0) + P(y, X=1) = P(y | do(X=0))"),
    (f"{BOW}; X in {{0, 1}}", "P(y, X=1) = P(y | do(X=1)) - P(y, X=0)"),
]


@pytest.mark.parametrize(("graph", "text"), [(TANGLED, each) for each in LAWS] + DECLARED)
def test_what_holds_on_any_graph_needs_only_algebra(graph, text):
    claim = equation(graph, text)
    assert equal_by_algebra(graph_of(graph), claim.left, claim.right)
    assert equal_by_algebra(graph_of(graph), claim.right, claim.left)
    assert is_true(graph, claim)


@pytest.mark.parametrize(("graph", "text"), EFFECTS)
def test_what_the_graph_implies_needs_its_factorisation(graph, text):
    claim = equation(graph, text)
    assert equal_by_factorisation(graph_of(graph), claim.left, claim.right)
    assert not equal_by_algebra(graph_of(graph), claim.left, claim.right)
    assert is_true(graph, claim)


@pytest.mark.parametrize(
    ("graph", "text"), [(TANGLED, each) for each in FALLACIES] + MISDECLARED + FALSE_EFFECTS
)
def test_a_false_equation_is_shown_neither_way(graph, text):
    claim = equation(graph, text)
    assert not equal_by_algebra(graph_of(graph), claim.left, claim.right)
    assert not equal_by_factorisation(graph_of(graph), claim.left, claim.right)
    assert not is_true(graph, claim)


@pytest.mark.parametrize("divisor", ["0", "P(x) - P(x)", "1 - sum_x P(x)"])
def test_a_division_by_zero_equals_nothing_not_even_itself(divisor):
    undefined = Quotient(Number(Fraction(0)), formula(TANGLED, divisor))
    for other in (undefined, Number(Fraction(0)), Number(Fraction(1))):
        assert not equal_by_algebra(graph_of(TANGLED), undefined, other)


@pytest.mark.parametrize(
    ("graph", "text", "expected"),
    [
        (BINARY, "P(y | x)", []),
        (BINARY, "P(y | X=1, Z=1)", ["X"]),
        (BINARY, "E[Y | x]", ["Y"]),
        (TANGLED, "E[Y | X=1]", []),
    ],
)
def test_only_variables_whose_values_matter_are_written_out(graph, text, expected):
    assert spelled_out(graph_of(graph), formula(graph, text)) == expected


def test_algebra_may_have_to_come_before_the_factorisation():
    graph = f"{MEDIATED}; X in {{0, 1}}"
    claim = equation(graph, "sum_y P(X=1 | y) = sum_y (1 - P(X=0 | y))")
    assert is_true(graph, claim)
    assert equal_by_factorisation(graph_of(graph), claim.left, claim.right)
