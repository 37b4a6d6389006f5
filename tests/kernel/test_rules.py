"""The three rules and the two criteria, on graphs from the textbooks."""

import pytest

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Cut
from sphinx_docalc.kernel.criteria import criterion_equation
from sphinx_docalc.kernel.moves import Criterion, CriterionUse, Link, Proof
from sphinx_docalc.kernel.proof import replay
from sphinx_docalc.kernel.rules import rule_between, rule_condition
from tests.kernel.written import (
    BOW,
    CONFOUNDED,
    FRONT_DOOR,
    INSTRUMENT,
    M_BIAS,
    MEDIATED,
    TANGLED,
    equation,
    formula,
    graph_of,
    is_true,
)

BACK, FRONT = Criterion


@pytest.mark.parametrize(
    ("graph", "rule", "text", "holds"),
    [
        ("X -> Z -> Y", 1, "P(y | x, z) = P(y | z)", True),
        ("X -> Z <- Y", 1, "P(y | x, z) = P(y | z)", False),
        ("X -> Z <- Y; Z -> W", 1, "P(y | x, w) = P(y | w)", False),
        (INSTRUMENT, 1, "P(y | do(x), z) = P(y | do(x))", True),
        (INSTRUMENT, 1, "P(y | x, z) = P(y | x)", False),
        # The other actions belong in the conditioning set.
        ("Z <- X -> Y", 1, "P(y | do(x), z) = P(y | do(x))", True),
        ("Z <- X -> Y; Z -> Y", 2, "P(y | do(x, z)) = P(y | do(x), z)", True),
        (CONFOUNDED, 2, "P(y | do(X=1), z) = P(y | X=1, z)", True),
        (CONFOUNDED, 2, "P(y | do(x)) = P(y | x)", False),
        (BOW, 2, "P(y | do(x)) = P(y | x)", False),
        (FRONT_DOOR, 2, "P(y | do(x), m) = P(y | do(x), do(m))", True),
        (FRONT_DOOR, 3, "P(y | do(x, m)) = P(y | do(m))", True),
        (FRONT_DOOR, 3, "P(x | do(m)) = P(x)", True),
        (FRONT_DOOR, 3, "P(y | do(m)) = P(y)", False),
        # Z is an ancestor of W, so the arrows into it stay.
        ("Y -> Z -> W", 3, "P(y | do(z), w) = P(y | w)", False),
        ("Y -> Z; W -> Y", 3, "P(y | do(z), w) = P(y | w)", True),
        # Z is an ancestor of W only through X, and the arrows into X are cut first.
        ("Y -> Z -> X -> W", 3, "P(y | do(x, z), w) = P(y | do(x), w)", True),
    ],
)
def test_a_rule_replays_either_way_round_just_when_it_holds(graph, rule, text, holds):
    claim = equation(graph, text)
    for before, after in ((claim.left, claim.right), (claim.right, claim.left)):
        use = rule_between(before, after)
        assert use.rule == rule
        assert bool(replay(graph_of(graph), Proof(before, (Link(after, (use,)),)))) == holds
    assert is_true(graph, claim) == holds


def test_without_conditions_rule_3_has_a_plain_cut():
    assert rule_condition(3, ("X",), ("Y",), ("Z",), ()).cut == Cut(over=("X", "Z"))


def test_a_rule_names_pearls_sets():
    claim = equation("X; Y; Z; W", "P(y | do(x, z), w) = P(y | do(x), z, w)")
    use = rule_between(claim.left, claim.right)
    assert (use.x, use.y, use.z, use.w) == (("X",), ("Y",), ("Z",), ("W",))


@pytest.mark.parametrize(
    "text",
    [
        "P(y | x) = P(y | x)",
        "P(y | do(x)) = P(y | x')",
        "P(y | do(X=0)) = P(y | X=1)",
        "P(y | do(x)) = P(y | do(x'))",
        "P(y | do(x)) = P(y' | x)",
        "P(y, z | x) = P(y)",
        "P(y | x) = P(y | z)",
        "P(y | do(x), z) = P(y)",
        "P(y | do(x), z) = P(y | x)",
        "P(y | do(x), z) = P(y | x, do(z))",
        "P(y | do(x, z)) = P(y | x)",
        "P(y | do(x)) = P(y | x, z)",
    ],
)
def test_no_one_rule_has_this_shape(text):
    claim = equation(TANGLED, text)
    assert rule_between(claim.left, claim.right) is None


@pytest.mark.parametrize(
    ("graph", "criterion", "term", "treatment", "through", "holds"),
    [
        (CONFOUNDED, BACK, "P(y | do(x))", "X", "Z", True),
        (CONFOUNDED, BACK, "P(y | do(x))", "X", "", False),
        (MEDIATED, BACK, "P(y | do(x))", "X", "Z", False),
        (M_BIAS, BACK, "P(y | do(x))", "X", "", True),
        (M_BIAS, BACK, "P(y | do(x))", "X", "Z", False),
        # A term's own conditions count as part of the set.
        (CONFOUNDED, BACK, "P(y | do(x), z)", "X", "", True),
        (M_BIAS, BACK, "P(y | do(x), z)", "X", "", False),
        (f"{CONFOUNDED}; W -> Z", BACK, "P(y | do(x), w)", "X", "Z", True),
        # Other actions cut the graph, and block paths.
        (f"{CONFOUNDED}; X <-> Z; Z <-> Y", BACK, "P(y | do(x, z))", "X", "", True),
        ("X -> W -> Z -> Y; X -> Y", BACK, "P(y | do(x, w))", "X", "Z", True),
        ("X -> Y <- W; Z -> X, Y; W <-> Y", BACK, "P(y | do(x, w))", "XW", "Z", False),
        ("X -> Y <- W; Z -> X, Y, W", BACK, "P(y | do(x, w))", "XW", "Z", True),
        (FRONT_DOOR, FRONT, "P(y | do(x))", "X", "M", True),
        (FRONT_DOOR, FRONT, "P(y | do(x'))", "X", "M", True),
        (f"{FRONT_DOOR}; X -> Y", FRONT, "P(y | do(x))", "X", "M", False),
        (f"{FRONT_DOOR}; X <-> M", FRONT, "P(y | do(x))", "X", "M", False),
        (f"{FRONT_DOOR}; M <-> Y", FRONT, "P(y | do(x))", "X", "M", False),
        (f"{FRONT_DOOR}; Z -> X, M, Y; Z <-> Y", FRONT, "P(y | do(x, z))", "X", "M", True),
        (f"{FRONT_DOOR}; X -> Z -> Y; Z <-> M", FRONT, "P(y | do(x, z))", "X", "M", True),
        ("X <-> Y", FRONT, "P(y | do(x))", "X", "", True),
        (BOW, FRONT, "P(y | do(x))", "X", "", False),
    ],
)
def test_a_criterion_replays_just_when_it_is_met(graph, criterion, term, treatment, through, holds):
    use = CriterionUse(criterion, formula(graph, term), tuple(treatment), tuple(through))
    assert _replays(graph, use) == is_true(graph, criterion_equation(use)) == holds


@pytest.mark.parametrize(
    ("graph", "criterion", "through"),
    [(f"{CONFOUNDED}; latent Z", BACK, "Z"), (f"{FRONT_DOOR}; latent M", FRONT, "M")],
)
def test_a_latent_set_meets_no_criterion(graph, criterion, through):
    assert not _replays(graph, CriterionUse(criterion, formula(graph, "P(y | do(x))"), ("X",), (through,)))


@pytest.mark.parametrize(
    ("criterion", "term", "treatment", "through"),
    [
        (BACK, "P(y | do(x))", "", "Z"),
        (BACK, "P(y | x)", "X", "Z"),
        (BACK, "P(y | do(x))", "XZ", ""),
        (BACK, "P(y | do(x))", "XX", ""),
        (BACK, "P(y | do(x))", "X", "Y"),
        (BACK, "P(y | do(x))", "X", "X"),
        (BACK, "P(y | do(x), z)", "X", "Z"),
        (FRONT, "P(y | do(x), z)", "X", ""),
    ],
)
def test_a_criterion_whose_sets_do_not_fit_its_term_is_refused(criterion, term, treatment, through):
    with pytest.raises(InvalidInput):
        criterion_equation(CriterionUse(criterion, formula(TANGLED, term), tuple(treatment), tuple(through)))


@pytest.mark.parametrize(
    ("criterion", "through", "text"),
    [
        (BACK, "", "P(y | do(x)) = P(y | x)"),
        (BACK, "Z", "P(y | do(x, w)) = sum_z P(y | do(w), x, z) P(z | do(w))"),
        (FRONT, "Z", "P(y | do(x)) = sum_z (sum_x' P(y | z, x') P(x')) P(z | x)"),
    ],
)
def test_the_criteria_give_the_textbook_formulas(criterion, through, text):
    expected = equation("W; X; Y; Z", text)
    assert criterion_equation(CriterionUse(criterion, expected.left, ("X",), tuple(through))) == expected


def _replays(graph, use):
    return bool(replay(graph_of(graph), Proof(use.term, (Link(criterion_equation(use).right, (use,)),))))
