"""Formulas that would take for ever are decided cheaply or refused."""

import pytest

from sphinx_docalc.errors import Budget, WorkLimit
from sphinx_docalc.kernel import equality
from sphinx_docalc.kernel.equality import equal_by_algebra, equal_by_factorisation
from sphinx_docalc.kernel.normal_form import Normaliser
from tests.kernel.written import TANGLED, formula, graph_of

BINARY = f"{TANGLED}; X in {{0, 1}}"
COPIES = ["x" + "'" * primes for primes in range(14)]
SUMS = " ".join(f"(P(Y={value}) + P(x | Y={value}))" for value in range(30))


def ring(copies):
    """Each copy stands just as every other does, which is the hardest case for naming them."""
    links = (f"P({one}) P(y | {other})" for one, other in zip(copies, [*copies[1:], copies[0]], strict=True))
    return f"sum_{{{', '.join(copies)}}} 1 / ({' + '.join(links)})"


def nested(depth):
    """Multiplied out, each level holds the one before four times."""
    return f"sum_x 1 / (({nested(depth - 1)}) (P(x) + P(x | y) + P(x | z) + x) + 1)" if depth else "P(y)"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (ring(COPIES), ring(COPIES[5:] + COPIES[:5])),
        (f"{SUMS} + {SUMS}", f"2 {SUMS}"),
        tuple(
            "sum_y " + " ".join(f"(sum_x P(Y={value} | x) P(y | x))" for value in order)
            for order in (range(30), reversed(range(30)))
        ),
    ],
    ids=["14 copies of a variable", "30 brackets", "30 sums"],
)
def test_large_formulas_are_decided_within_the_limit(left, right):
    assert equal_by_algebra(graph_of(TANGLED), formula(TANGLED, left), formula(TANGLED, right))


@pytest.mark.parametrize(
    "text",
    [f"{SUMS} + 1", nested(9)],
    ids=["30 brackets multiplied out", "sums that share their parts"],
)
def test_what_grows_exponentially_is_refused(text):
    with pytest.raises(WorkLimit):
        Normaliser(graph_of(TANGLED), Budget(20_000, "the test")).form(formula(TANGLED, text))


@pytest.mark.parametrize("equal", [equal_by_algebra, equal_by_factorisation])
def test_the_cases_of_declared_values_are_paid_for(equal, monkeypatch):
    monkeypatch.setattr(equality, "MAX_ALGEBRA_WORK", 5_000)
    once = " ".join(COPIES)
    with pytest.raises(WorkLimit, match="the algebra of this step"):
        equal(graph_of(BINARY), formula(BINARY, once), formula(BINARY, f"{once} {once}"))
