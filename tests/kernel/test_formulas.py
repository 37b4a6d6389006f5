"""Free and bound symbols, substitution, and what has a meaning at all."""

from fractions import Fraction

import pytest

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import (
    Action,
    Constant,
    Counterfactual,
    Expectation,
    Magnitude,
    Named,
    Probability,
    Product,
    Sum,
    Symbol,
    free_symbols,
    map_parts,
    terms,
    values,
    variables,
)
from sphinx_docalc.kernel.meaning import doubtful_divisors, require_meaning
from sphinx_docalc.kernel.substitution import substitute
from tests.kernel.written import TANGLED, formula, graph_of

x, x1, x2, y, z = Symbol("X"), Symbol("X", "'"), Symbol("X", "''"), Symbol("Y"), Symbol("Z")
x_is_1 = Constant("X", Fraction(1))


def read(text):
    return formula(TANGLED, text)


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("P(y | do(x), Z=1) P(y)", [y, x]),
        ("sum_x P(y | x) x'", [y, x1]),
        ("(sum_x P(y | x)) / P(x)", [y, x]),
        ("E_z[P(y | z)] - E[X]", [y]),
    ],
)
def test_free_symbols(text, free):
    assert free_symbols(read(text)) == free


def test_terms_and_values_come_in_the_order_written():
    written = read("sum_z P(y | do(x)) / (x' - P(X=1))")
    assert terms(written) == [read("P(y | do(x))"), read("P(X=1)")]
    assert values(written) == [z, y, x, x1, x_is_1]
    assert variables(written) == ["Z", "Y", "X"]


@pytest.mark.parametrize(
    ("text", "mapping", "expected"),
    [
        ("x P(y | do(x)) / (1 - P(x))", {x: x1}, "x' P(y | do(x')) / (1 - P(x'))"),
        ("P(x) P(y | x')", {x: x1, x1: x}, "P(x') P(y | x)"),
        ("P(X=0) P(y | x)", {x: x_is_1}, "P(X=0) P(y | X=1)"),
        ("P(x) sum_x P(y | x)", {x: x_is_1}, "P(X=1) sum_x P(y | x)"),
        ("sum_x' P(y | x') P(x)", {x: x1}, "sum_x'' P(y | x'') P(x')"),
        ("sum_x' P(y | x')", {x: x1}, "sum_x' P(y | x')"),
        ("sum_{x, x'} P(y | x') P(x)", {x: x1}, "sum_{x, x'} P(y | x') P(x)"),
        ("sum_x P(x') sum_x'' P(y | x) P(x'')", {x1: x}, "sum_x''' P(x) sum_x'' P(y | x''') P(x'')"),
        (
            "sum_{x, x'} P(x) P(y | x') P(x'') P(z | x''')",
            {x2: x, Symbol("X", "'''"): x1},
            "sum_{x'''', x'''''} P(x'''') P(y | x''''') P(x) P(z | x')",
        ),
        ("E_x[P(y | x) P(x')]", {x1: x}, "E_x''[P(y | x'') P(x)]"),
        (
            "sum_x' P(x) P(y | x') P(z | x''')",
            {x: x1, Symbol("X", "'''"): x2},
            "sum_x'''' P(x') P(y | x'''') P(z | x'')",
        ),
        ("E_x[P(y | x)]", {x: x_is_1}, "E_x[P(y | x)]"),
    ],
)
def test_substitution_captures_nothing(text, mapping, expected):
    assert substitute(read(text), mapping) == read(expected)


def test_a_name_lasts_only_while_its_formula_is_unchanged():
    named = Named("A", read("P(x)"))
    assert substitute(named, {z: Symbol("Z", "'")}) == named
    assert substitute(named, {x: x1}) == read("P(x')")


def test_counterfactuals_take_part_in_substitution_and_binding():
    def chance(value):
        return Probability((Counterfactual(y, (value,)),))

    assert values(chance(x)) == [y, x]
    assert substitute(chance(x), {x: x_is_1}) == chance(x_is_1)
    assert free_symbols(Expectation(Magnitude(y), chance(x))) == [x]


@pytest.mark.parametrize(
    ("weight", "stays"), [("P(y | x)", True), ("P(y, z | x)", False), ("P(y | x) P(z)", False)]
)
def test_an_expectation_binds_the_same_symbols_whatever_its_weight_becomes(weight, stays):
    old = Expectation(Magnitude(y), read("P(y | do(x))"))
    new = map_parts(old, lambda part: read(weight) if part == old.weight else part)
    parts = Magnitude(y), read(weight)
    assert new == (Expectation(*parts) if stays else Sum((y,), Product(parts)))


def test_an_expectations_body_can_change_alone():
    weight = read("P(y)")
    new = map_parts(Expectation(Magnitude(y), weight), lambda part: part if part == weight else Magnitude(x))
    assert new == Expectation(Magnitude(x), weight)


def test_a_formula_cannot_change_under_its_theorem():
    with pytest.raises(AttributeError, match="immutable"):
        read("P(y | x)").given = ()


@pytest.mark.parametrize(
    ("meaningless", "complaint"),
    [
        (Probability((), (x,)), "needs an outcome"),
        (Probability((x,), (x1,)), "stands twice"),
        (Probability((y,), (Action((x,)), x)), "stands twice"),
        (Probability((y,), (Action((x,)), Action((x_is_1,)))), "stands twice"),
        (Sum((x, x), Probability((x,))), "stands twice"),
        (Probability((Symbol("Q"),)), "no node Q"),
        (Sum((Symbol("Q"),), Probability((x,))), "no node Q"),
        (Magnitude(Symbol("Q")), "no node Q"),
        (Probability((Constant("X", Fraction(2)),)), "2 isn't a value of X"),
        (Magnitude(Constant("X", Fraction(2))), "2 isn't a value of X"),
        (Magnitude(z), "aren't numbers"),
        (Magnitude(Constant("Y", "high")), "aren't numbers"),
        (Probability((Counterfactual(y, (x,)),)), "only in a model"),
        (Probability((z,), (Counterfactual(y, (x,)),)), "only in a model"),
    ],
)
def test_what_has_no_meaning_is_refused_however_deep_it_lies(meaningless, complaint):
    graph = graph_of("X -> Y; X in {0, 1}; Z in {0, high}")
    with pytest.raises(InvalidInput, match=complaint):
        require_meaning(graph, Named("A", Product((Probability((y,)), meaningless))))


@pytest.mark.parametrize(
    ("divisor", "doubtful"),
    [
        ("sum_x P(y | x) + 1/2", False),
        ("P(x) - P(y)", True),
        ("P(z) (1 - P(x))", True),
        ("E[Y]", True),
        ("P(x) + 0", True),
    ],
)
def test_which_divisors_could_be_zero(divisor, doubtful):
    ratio = read(f"P(z) + 1 / ({divisor})")
    assert doubtful_divisors([ratio, ratio]) == ((read(divisor),) if doubtful else ())
