"""Theorems about every graph, held against listed graphs and against larger random ones."""

import random
from collections import Counter
from itertools import islice

import pytest

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.notation.claims.syntax import Family
from sphinx_docalc.notation.derivations.syntax import Reason
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.project.evidence import Assumes
from sphinx_docalc.project.families.checks import check_family_claim
from sphinx_docalc.project.families.evidence import BrokenBy
from sphinx_docalc.project.families.members import members_of
from sphinx_docalc.project.steps.equalities import Grounds
from sphinx_docalc.project.steps.in_families import judge_in_family
from sphinx_docalc.report.phrases import plain_text
from sphinx_docalc.report.verdicts import explain, message, summary
from tests.claims import definitions
from tests.claims.notes import statuses, verdicts
from tests.claims.random_claims import random_condition
from tests.oracle import RandomModel, random_graph
from tests.random_steps import random_moves, random_term

THREE = definitions.mixed_graphs("ABC")
BACK_DOOR = "family: variables X, Y, Z\nbackdoor(X, Y | Z)"
ADJUSTED = "P(y | do(x)) = sum_z P(y | x, z) P(z)"
THEOREM = (BACK_DOOR, f"derivation adjust: {ADJUSTED}")


def edges(graph):
    return frozenset(graph.directed), frozenset(map(frozenset, graph.bidirected))


def size(graph):
    return len(graph.directed) + len(graph.bidirected)


def breaker(verdict):
    return next(each.graph for each in verdict.evidence if isinstance(each, BrokenBy))


def random_families(count, nodes):
    rng = random.Random(count)
    while count:
        conditions = tuple(random_condition(rng, nodes) for _ in range(rng.randint(1, 2)))
        if members_of(family := Family(Graph(nodes), (), conditions)):
            count -= 1
            yield rng, family


def meets(graph, family):
    return all(definitions.holds(graph, condition) for condition in family.conditions)


@pytest.mark.parametrize(("nodes", "count"), [("A", 1), ("AB", 6), ("ABC", 200), ("ABCD", 34_752)])
def test_number_of_graphs(nodes, count):
    [members] = members_of(Family(Graph(tuple(nodes))))
    assert len(set(members.codes)) == count


def test_members_and_claims_on_three_variables():
    for rng, family in random_families(60, tuple("ABC")):
        [members], listed = members_of(family), [graph for graph in THREE if meets(graph, family)]
        assert {edges(members.graph(code)) for code in members.codes} == set(map(edges, listed))
        every = [directed | bidirected for directed, bidirected in map(edges, listed)]
        largest = {each for each in every if not any(each < other for other in every)}
        assert {frozenset().union(*edges(members.graph(code))) for code in members.maximal} == largest
        claim = random_condition(rng, tuple("ABC"))
        verdict = check_family_claim(family, claim)
        breaking = [graph for graph in listed if not definitions.holds(graph, claim)]
        assert verdict.verified == (not breaking)
        assert explain(verdict)
        if breaking:
            assert edges(breaker(verdict)) in map(edges, breaking)
            assert size(breaker(verdict)) == min(map(size, breaking))


def test_members_on_four_variables():
    for rng, family in random_families(6, tuple("ABCX")):
        [members] = members_of(family)
        for code in rng.sample(members.codes, min(40, len(members.codes))):
            assert meets(members.graph(code), family)
        for code in members.breaking(claim := random_condition(rng, tuple("ABCX")))[:20]:
            assert not definitions.holds(members.graph(code), claim)


def test_every_condition_survives_hiding_the_other_nodes():
    """This is what lets the graphs on a family's own variables stand for those of any size."""
    rng = random.Random(0)
    for _ in range(4000):
        graph = random_graph(rng, rng.choice([5, 6, 7]), directed=0.33, bidirected=0.06, latent=0.05)
        kept = tuple(rng.sample(graph.nodes, rng.choice([3, 4])))
        claim = random_condition(rng, kept)
        assert definitions.holds(graph, claim) == definitions.holds(project(graph, kept), claim), (
            graph,
            claim,
        )


THEOREMS = {
    "non-ancestor": ("X, Y\nnot ancestor(X, Y)", "P(y | do(x)) = P(y)", "rule 3"),
    "back door": ("X, Y, Z\nbackdoor(X, Y | Z)", ADJUSTED, "rules 2 and 3"),
    "adjustment": ("X, Y, Z\nadjustment(X, Y | Z)", ADJUSTED, "do-calculus"),
    "front door": (
        "X, Y, Z\nfrontdoor(X, Y | Z)",
        "P(y | do(x)) = sum_z P(z | x) sum_x' P(y | z, x') P(x')",
        "the front-door criterion",
    ),
    "instrument": ("X, Y, Z\ninstrument(Z, X, Y)", "P(y | do(x), z) = P(y | do(x))", "rule 1"),
    "rule 3": (
        "X, Y, Z, A\nY _||_ Z | X, A in G[over X, Z(A)]",
        "P(y | do(x), do(z), a) = P(y | do(x), a)",
        "rule 3",
    ),
}


@pytest.mark.parametrize(("conditions", "equation", "reason"), THEOREMS.values(), ids=THEOREMS)
def test_theorem_is_proved_and_is_true_in_larger_graphs(conditions, equation, reason):
    [verdict] = verdicts(f"family: variables {conditions}", f"derivation: {equation} by {reason}")
    assert verdict.verified
    assert "for every graph" in plain_text(summary(verdict))
    family, rng, tried = verdict.evidence[0].family, random.Random(0), 0
    sides = [read_formula(side, family.vocabulary) for side in equation.split(" = ")]
    while tried < 8:
        graph = random_graph(rng, 6, bidirected=0.08)
        if meets(graph, family):
            assert RandomModel(graph).agrees(*sides, samples=2), graph
            tried += 1


@pytest.mark.parametrize(
    ("conditions", "equation", "smallest"),
    [
        ("X, Y", "P(y | do(x)) = P(y | x)", 1),
        ("X, Y\nancestor(X, Y)", "P(y | do(x)) = P(y | x)", 2),
        ("X, Y, Z\nY _||_ X | Z in G[under X]", ADJUSTED, 2),
        ("X, Y, Z\ninstrument(Z, X, Y)", ADJUSTED, 2),
        ("X, Y, Z, W\nY _||_ Z | X, W in G[over X, Z]", "P(y | do(x), do(z), w) = P(y | do(x), w)", 2),
        ("X, Y, Z, W\nbackdoor(X, Y | Z, W)", ADJUSTED, 2),
    ],
)
def test_wrong_theorem_gets_the_smallest_graph(conditions, equation, smallest):
    [verdict] = verdicts(f"family: variables {conditions}", f"derivation: {equation}")
    graph = breaker(verdict)
    assert (verdict.status, size(graph)) == ("false", smallest)
    assert "smallest graph" in message(verdict)
    assert not RandomModel(graph).agrees(*(read_formula(side, graph) for side in equation.split(" = ")))


def test_not_applies_within_each_graph():
    assert statuses(BACK_DOOR, "claim: Y _||_ Z\nnot Y _||_ Z\nnot ancestor(X, Z)") == [
        "false",
        "false",
        "verified",
    ]


def test_reasons_are_checked_in_every_graph():
    step = "P(y | do(x), z) = P(y | x, z) by"
    reasons = {
        "rule 2, since Y _||_ X | Z in G[under X]": "verified",
        "rule 3": "miscited",
        "rule 2, since Z _||_ X in G[over X]": "miscited",
        "rule 2, since Y _||_ X in G[under X]": "false",
        # This is true of the largest graphs, but not of the smallest.
        r"rule 2, since Y \not\perp Z in G[over X]": "false",
        "rule 2, since P(z | do(x)) = P(z | x)": "false",
    }
    assert statuses(BACK_DOOR, *(f"derivation: {step} {each}" for each in reasons)) == [*reasons.values()]


def test_sets_are_never_called_proved():
    for verdict in verdicts(f"{BACK_DOOR}\nsets Z", f"derivation: {ADJUSTED}", "claim: adjustment(X, Y | Z)"):
        words = plain_text(summary(verdict)) + plain_text(explain(verdict)[0].phrase)
        assert verdict.verified
        assert "checked for up to 4 variables" in words
        assert "proved" not in words
        assert "every graph" not in words


def test_what_holds_for_one_variable_may_fail_for_a_set():
    family, claim = "family: variables X, Z\nancestor(X, Z)", "claim: not ancestor(Z, X)"
    assert statuses(family, claim) == ["verified"]
    assert statuses(f"{family}\nsets Z", claim) == ["false"]
    step = "derivation: P(x | do(z)) = P(x)"
    assert statuses(family, step, f"{family}\nsets Z", step) == ["verified", "false"]


def test_a_set_is_no_number():
    assert statuses("family: variables X, Y\nsets Y", "derivation: E[Y] = sum_y y P(y)") == ["invalid"]


def test_refusals():
    assert statuses("family: variables X, Y\nancestor(X, Y)\nancestor(Y, X)") == ["invalid"]
    assert statuses(BACK_DOOR, "claim: parents(X) = Z") == ["invalid"]
    [large] = verdicts("family: variables A, B, C, D, E, F, H, I")
    assert large.status == "unproved"
    assert "at most 4 variables" in message(large)


@pytest.mark.parametrize("sets", ["", "\nsets Y"])
def test_an_assumption_passes_on_but_not_to_other_variables(sets):
    derivation = """derivation:
        assume P(y | do(x)) = P(y | x)
        P(y | do(x)) = P(y | x) by assumption
        P(y | do(x)) P(x) = P(x, y)
        P(x | do(y)) = P(x | y)
    """
    first, second, swapped = verdicts(f"family: variables X, Y{sets}", derivation)
    for verdict in (first, second):
        [assumes] = [each for each in verdict.evidence if isinstance(each, Assumes)]
        assert len(assumes.assumptions) == 1
    assert swapped.status == "false"


@pytest.mark.parametrize(
    ("graph", "step"),
    [
        ("C -> T -> R; C -> R", "P(r | do(t)) = sum_c P(r | t, c) P(c)"),
        ("X -> Y -> Z; X -> Z", "P(z | do(y)) = sum_x P(x) P(z | x, y)"),
        ("A, B -> X -> Y; A, B -> Y", "P(y | do(x)) = sum_{a, b} P(y | x, a, b) P(a, b)"),
        ("A, B -> X -> Y; A, B -> Y", "P(y | do(x)) = sum_{a, b} P(y | x, a, b) P(a | b) P(b)"),
        ("C -> A, B, Y, W; A, B -> Y, W", "P(y, w | do(a, b)) = sum_c P(y, w | a, b, c) P(c)"),
        ("X -> Y", "P(y | do(x)) = P(y | x)"),
        ("C -> X -> Y; C -> Y", "P(Y = 1 | do(X = 0)) = sum_c P(Y = 1 | X = 0, c) P(c)"),
        ("C -> X -> Y; C -> Y", "E[Y | do(x)] = sum_c E[Y | x, c] P(c)"),
        ("C -> X -> Y; C -> Y", "sum_c P(y | x, c) P(c) = P(y | do(x))"),
        ("C -> X, Y; X -> Y", "P(y | do(x)) - P(y | do(x')) = sum_c (P(y | x, c) - P(y | x', c)) P(c)"),
        ("X -> M -> Y; X <-> Y", "P(m | do(x)) P(y | do(m)) = P(m | x) sum_x' P(y | m, x') P(x')"),
    ],
)
def test_lemma_matches_nodes_and_sets(graph, step):
    assert statuses(*THEOREM, f"graph: {graph}", f"derivation: {step} by lemma adjust") == ["verified"] * 2


@pytest.mark.parametrize(
    ("graph", "status", "words"),
    [
        ("X -> C -> Y", "false", "C is a descendant of X"),
        ("X -> Y; X -> C", "miscited", "C is a descendant of X"),
        ("C -> X -> Y; C -> Y; latent C", "miscited", "C is latent"),
    ],
)
def test_lemma_needs_its_conditions(graph, status, words):
    step = "derivation: P(y | do(x)) = sum_c P(y | x, c) P(c) by lemma adjust"
    verdict = verdicts(*THEOREM, f"graph: {graph}", step)[-1]
    assert verdict.status == status
    assert words in message(verdict)


def test_a_variable_that_only_the_conditions_name_is_looked_for():
    lemma = ("family: variables X, M, Y\nfrontdoor(X, Y | M)", "derivation leg: P(m | do(x)) = P(m | x)")
    step = "derivation: P(t | do(s)) = P(t | s) by lemma leg"
    assert statuses(*lemma, "graph: S -> D; S -> T -> C; S <-> C", step)[-1] == "verified"
    assert statuses(*lemma, "graph: S -> D; S -> T", step)[-1] == "miscited"


def test_random_steps_on_random_families():
    """Each step is true in one graph of its family, and so may or may not be a theorem."""
    seen = Counter()
    for rng, family in random_families(30, tuple("ABC")):
        listed = sorted((graph for graph in THREE if meets(graph, family)), key=size)
        home = rng.choice(listed)
        left = random_term(rng, home)
        right, _ = random_moves(rng, home, left, 3)
        verdict = judge_in_family(family, Equation(left, right), Reason(), Grounds())
        seen[verdict.status] += 1
        if verdict.verified:
            larger = (random_graph(rng, 5, bidirected=0.08) for _ in range(60))
            for graph in islice((graph for graph in larger if meets(graph, family)), 2):
                assert RandomModel(graph).agrees(left, right, samples=2), (family, graph, left, right)
        else:
            smallest = next(graph for graph in listed if not RandomModel(graph).agrees(left, right))
            assert meets(breaker(verdict), family)
            assert size(breaker(verdict)) == size(smallest)
    assert seen.keys() == {"verified", "false"}
