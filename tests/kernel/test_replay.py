"""Replay accepts sound proofs, says what they rest on, and rejects forgeries."""

import dataclasses
from fractions import Fraction
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Cut, Graph, Separation
from sphinx_docalc.kernel.formula import Constant, Equation, Named, Probability, Symbol
from sphinx_docalc.kernel.moves import Algebra, AssumptionUse, Factorisation, LemmaUse, Link, Proof
from sphinx_docalc.kernel.proof import Theorem, replay
from sphinx_docalc.kernel.rules import rule_between
from tests.kernel.written import BOW, CONFOUNDED, FRONT_DOOR, TANGLED, equation, formula, graph_of, replayed

CHAIN = "X -> Y; Z"
x, x1, y, z = Symbol("X"), Symbol("X", "'"), Symbol("Y"), Symbol("Z")


def rules(graph, *texts):
    return tuple(rule_between(each.left, each.right) for each in (equation(graph, text) for text in texts))


def assume(text, *substitution, graph=TANGLED):
    return AssumptionUse(equation(graph, text), substitution)


def lemma(graph, text):
    left, right = text.split(" = ")
    return replayed(graph, left, (right, Factorisation()))


def test_pearls_derivation_of_the_front_door_formula():
    g = FRONT_DOOR
    inner = replayed(
        g,
        "P(y | do(m))",
        ("sum_x P(y | do(m), x) P(x | do(m))", Algebra()),
        ("sum_x P(y | m, x) P(x)", rules(g, "P(y | do(m), x) = P(y | m, x)", "P(x | do(m)) = P(x)")),
    )
    uses = rules(
        g, "P(y | do(x), m) = P(y | do(x, m))", "P(y | do(x, m)) = P(y | do(m))", "P(m | do(x)) = P(m | x)"
    )
    theorem = replayed(
        g,
        "P(y | do(x))",
        ("sum_m P(y | do(x), m) P(m | do(x))", Algebra()),
        ("sum_m P(y | do(m)) P(m | x)", uses),
        ("sum_m (sum_x P(y | m, x) P(x)) P(m | x)", (LemmaUse(inner),)),
    )
    assert theorem.equation == equation(g, "P(y | do(x)) = sum_m (sum_x P(y | m, x) P(x)) P(m | x)")
    assert theorem.proof.moves == (*uses, LemmaUse(inner))
    assert theorem.assumptions == theorem.must_be_defined == theorem.nonzero == ()


def test_a_proof_with_no_links_says_that_a_formula_equals_itself():
    theorem = replayed(BOW, "P(y)")
    assert theorem.equation == equation(BOW, "P(y) = P(y)")
    assert theorem.proof.moves == (Algebra(),)


def test_algebra_does_not_know_the_graph():
    assert replayed(CHAIN, "P(y | do(x))", ("P(y | x)", Algebra())) is None
    assert lemma(CHAIN, "P(y | do(x)) = P(y | x)").proof.moves == (Factorisation(),)


@pytest.mark.parametrize("wrong", range(3))
def test_one_bad_link_anywhere_spoils_the_proof(wrong):
    links = [(f"{1 + (at >= wrong)} P(y)", Algebra()) for at in range(3)]
    assert replayed(BOW, "P(y)", *links) is None


@pytest.mark.parametrize(
    ("before", "after", "follows"),
    [
        ("P(y | x)", "P(y | do(x))", True),
        ("P(y | do(x)) - P(y | do(x))", "P(y | do(x)) - P(y | x)", True),
        ("1 / (sum_x P(y | do(x)))", "1 / (sum_x P(y | x))", True),
        ("E_x[P(y | do(x))]", "E_x[P(y | x)]", True),
        ("E_x[P(y | do(x))]", "sum_x P(y | x) P(x)", True),
        ("sum_x P(y | do(x)) P(x)", "E_x[P(y | x)]", True),
        ("P(y | do(x'))", "P(y | x')", False),
        ("sum_x P(y | do(x))", "sum_z P(y | x)", False),
        ("sum_x P(y | do(x))", "sum_{x, z} P(y | x)", False),
        ("sum_x P(y | do(x))", "sum_x' P(y | x)", False),
        ("E_x[P(y | do(x))]", "E_z[P(y | x)]", False),
        ("P(y | do(x)) P(x)", "P(y | x) P(z)", False),
        ("P(y | do(x)) P(x)", "P(y | x) + P(x)", False),
        ("P(y | do(x)) P(x)", "P(y | x) P(x) P(x)", False),
        ("P(y | do(x)) / P(x)", "P(x) / P(y | x)", False),
        ("2 P(y | do(x))", "3 P(y | x)", False),
        ("x P(y | do(x))", "x' P(y | x)", False),
    ],
)
def test_a_rewrite_changes_its_own_term_and_nothing_else(before, after, follows):
    assert bool(replayed(CHAIN, before, (after, rules(CHAIN, "P(y | do(x)) = P(y | x)")))) == follows


def test_a_name_stands_for_its_formula_whatever_it_is_called():
    (use,) = rules(CHAIN, "P(y | do(x)) = P(y | x)")

    def follows(after):
        return replay(graph_of(CHAIN), Proof(Named("A", use.before), (Link(after, (use,)),)))

    assert replay(graph_of(CHAIN), Proof(use.before, (Link(Named("B", use.after), (use,)),)))
    assert follows(use.after)
    assert follows(Named("B", use.after))
    assert not follows(Named("A", formula(CHAIN, "P(y)")))


def test_rewrites_join_only_where_they_share_a_side():
    first, last = assume("P(x) = P(y)"), assume("P(z) = P(x | y)")
    assert not replayed(TANGLED, "P(x)", ("P(x | y)", (first, last)))
    assert replayed(TANGLED, "P(x)", ("P(x | y)", (first, last, assume("P(y) = P(z)"))))


@pytest.mark.parametrize(
    "forgery",
    [
        {"condition": Separation(("Y",), ("X",), ("Z",), Cut(under=("X",)))},
        {"condition": Separation(("Y",), ("X",), (), Cut(over=("X",), under=("X",)))},
        {"w": ("Z",), "condition": Separation(("Y",), ("X",), ("Z",), Cut(under=("X",)))},
    ],
)
def test_a_rule_cannot_bring_a_true_separation_that_is_not_its_own(forgery):
    (use,) = rules(CONFOUNDED, "P(y | do(x)) = P(y | x)")
    assert graph_of(CONFOUNDED).holds(forgery["condition"])
    assert replayed(CONFOUNDED, "P(y | do(x))", ("P(y | x)", (replace(use, **forgery),))) is None


@pytest.mark.parametrize("forgery", [{"rule": 3}, {"x": ("Z",)}, {"y": ("Z",)}, {"z": ("Z",)}, {"w": ("Z",)}])
def test_a_true_step_cannot_be_put_down_to_the_wrong_rule_or_sets(forgery):
    (use,) = rules(CHAIN, "P(y | do(x)) = P(y | x)")
    assert replayed(CHAIN, "P(y | do(x))", ("P(y | x)", (replace(use, **forgery),))) is None


def test_a_rule_cannot_be_given_another_result():
    (use,) = rules(CHAIN, "P(y | do(x)) = P(y | x)")
    forged = replace(use, after=formula(CHAIN, "P(y | x')"))
    assert replayed(CHAIN, "P(y | do(x))", ("P(y | x')", (forged,))) is None


def test_a_failing_rule_is_not_excused_by_a_good_one_beside_it():
    uses = rules(CONFOUNDED, "P(z | do(x)) = P(z)", "P(y | do(x)) = P(y | x)")
    assert replayed(CONFOUNDED, "P(z | do(x)) P(y | do(x))", ("P(z) P(y | x)", uses)) is None


@pytest.mark.parametrize(
    ("home", "away", "text"),
    [
        ("X -> Y", BOW, "P(y | do(x)) = P(y | x)"),
        ("X in {0, 1}", "X in {0, 1, 2}", "P(X=0) + P(X=1) = 1"),
    ],
)
def test_a_lemma_holds_only_in_its_own_graph(home, away, text):
    left, right = text.split(" = ")
    link = right, (LemmaUse(lemma(home, text)),)
    assert replayed(home, left, link)
    assert replayed(away, left, link) is None


@pytest.mark.parametrize(
    ("substitution", "before", "after", "follows"),
    [
        ([(x, Constant("X", Fraction(1)))], "P(y | do(X=1))", "P(y | X=1)", True),
        ([(x, z)], "P(y | do(z))", "P(y | z)", False),
        ([(y, z), (x, x1)], "P(z | do(x'))", "P(z | x')", False),
        ([(x, x1)], "P(y | do(x'))", "P(y | x)", False),
    ],
)
def test_a_symbol_takes_only_values_of_its_own_variable(substitution, before, after, follows):
    graph, text = "X -> Y; Y <-> Z", "P(y | do(x)) = P(y | x)"
    for use in (LemmaUse(lemma(graph, text), (*substitution,)), assume(text, *substitution, graph=graph)):
        assert bool(replayed(graph, before, (after, (use,)))) == follows


def test_a_lemmas_constants_match_only_themselves():
    use = assume("P(y | do(X=1)) = P(y)", (Constant("X", Fraction(1)), x))
    assert replayed(TANGLED, "P(y | do(x))", ("P(y)", (use,))) is None


def test_a_lemmas_sum_does_not_capture():
    theorem = lemma(FRONT_DOOR, "P(y | do(x)) = sum_{m, x'} P(m | x) P(y | m, x') P(x')")
    use = (LemmaUse(theorem, ((x, x1),)),)
    assert replayed(FRONT_DOOR, "P(y | do(x'))", ("sum_{m, x''} P(m | x') P(y | m, x'') P(x'')", use))
    assert not replayed(FRONT_DOOR, "P(y | do(x'))", ("sum_{m, x'} P(m | x') P(y | m, x') P(x')", use))


def test_assumptions_pass_to_all_that_uses_them():
    one, other = assume("P(y | x) = P(y)"), assume("P(y) = P(z)")
    first = replayed(TANGLED, "P(y | x)", ("P(y)", (one, one)))
    second = replayed(TANGLED, "P(y | x)", ("P(z)", (other, LemmaUse(first))))
    assert first.assumptions == (one.assumption,)
    assert second.assumptions == (other.assumption, one.assumption)


def test_a_divisor_on_the_way_is_a_condition():
    hidden = "P(y) (1 - x) / (1 - x)"
    first = replayed(TANGLED, "P(y)", (hidden, Algebra()), ("sum_x P(x, y)", Algebra()))
    second = replayed(TANGLED, "P(y)", ("sum_x P(x, y)", (LemmaUse(first, ((x, x1),)),)))
    assert first.nonzero == replayed(TANGLED, hidden).nonzero == (formula(TANGLED, "1 - x"),)
    assert second.nonzero == (formula(TANGLED, "1 - x'"),)


def test_a_divisor_under_a_sum_stays_a_condition_for_every_value():
    hidden = "P(x) sum_x P(x) (1 - x) / (1 - x)"
    first = replayed(TANGLED, "P(x)", (hidden, Algebra()), ("1 P(x)", Algebra()))
    use = LemmaUse(first, ((x, Constant("X", Fraction(0))),))
    assert replayed(TANGLED, "P(X=0)", ("1 P(X=0)", (use,))).nonzero == (formula(TANGLED, "1 - x"),)


@pytest.mark.parametrize("sides", ["{} = 1 / E[Z]", "1 / E[Z] = {}"])
def test_a_divisor_between_two_assumptions_is_a_condition(sides):
    uses = assume(sides.format("P(x)")), assume(sides.format("P(y)"))
    assert replayed(TANGLED, "P(x)", ("P(y)", uses)).nonzero == (formula(TANGLED, "E[Z]"),)


def test_nothing_is_proved_by_way_of_zero_over_zero():
    theorem = replayed(
        CHAIN,
        "1",
        ("(P(y | z) - P(y)) / (P(y | z) - P(y))", Algebra()),
        ("(P(y) - P(y)) / (P(y | z) - P(y))", rules(CHAIN, "P(y | z) = P(y)")),
        ("0", Algebra()),
    )
    assert theorem is None


def test_no_line_or_rewrite_may_be_meaningless():
    good, bad = Probability((y,)), Probability((y,), (y,))
    for proof in (
        Proof(bad, ()),
        Proof(good, (Link(bad, Algebra()),)),
        Proof(good, (Link(good, (AssumptionUse(Equation(good, bad)),)),)),
        Proof(good, (Link(good, (AssumptionUse(Equation(bad, good)),)),)),
    ):
        with pytest.raises(InvalidInput):
            replay(graph_of(BOW), proof)


def test_only_replay_makes_a_theorem():
    theorem = replayed(BOW, "P(y)")
    with pytest.raises(TypeError):
        Theorem(theorem.graph, theorem.proof, (), (), object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(theorem, graph=graph_of(CHAIN))
    with pytest.raises(AttributeError):
        theorem.proof = None


def test_look_alikes_of_moves_prove_nothing():
    text = "P(y | do(x)) = P(y | x)"
    claim, graph = equation(BOW, text), graph_of(BOW)
    for by in (
        (LemmaUse(SimpleNamespace(graph=graph, equation=claim, assumptions=(), must_be_defined=())),),
        (SimpleNamespace(assumption=claim, substitution=()),),
        frozenset([AssumptionUse(claim)]),
        iter(rules(BOW, text)),
        (),
    ):
        assert replay(graph, Proof(claim.left, (Link(claim.right, by),))) is None


def test_a_graph_refuses_a_value_that_is_declared_twice():
    """Sums are written out over these values, so a repeated one would count twice."""
    with pytest.raises(InvalidInput, match="all different"):
        Graph(("X",), levels={"X": ("low", "low")})
