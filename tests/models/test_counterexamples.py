"""Counterexamples, checked again from their printed source by brute force."""

import pickle
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise

import pytest

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation, Product, Sum, Symbol
from sphinx_docalc.models.counterexample import find_counterexample, is_defined_somewhere
from sphinx_docalc.models.evaluation import Evaluator
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.models.reading import read_model
from sphinx_docalc.notation.printing.models import model_source
from sphinx_docalc.project.models.checks import check_fit
from sphinx_docalc.report.verdicts import message
from tests.conftest import python
from tests.models.brute_force import ListedModel
from tests.models.notes import on_graph
from tests.oracle import RandomModel, random_graph
from tests.random_steps import random_formula, random_moves, random_term, rule_move, term


def confirm_by_pasting(graph, step, found):
    pasted = read_model(model_source(found.model))
    assert all(verdict.verified for verdict in check_fit(pasted, graph))
    evaluator = Evaluator.for_formulas(pasted, step.left, step.right)
    assert evaluator.case(step, dict(found.difference.values)) == found.difference
    assert found.difference.left != found.difference.right


def confirm(graph, step, found, assumptions=()):
    confirm_by_pasting(graph, step, found)
    listed, values = ListedModel(model_source(found.model)), dict(found.difference.values)
    assert listed.fits(graph)
    assert listed.is_positive()
    assert listed.value(step.left, values) == found.difference.left
    assert listed.value(step.right, values) == found.difference.right
    assert all(listed.agrees(each.left, each.right) for each in assumptions)


def search(graph, step, *assumptions):
    graph = read_graph(graph)
    step, *assumed = (
        Equation(*(read_formula(side, graph) for side in text.split(" == "))) for text in (step, *assumptions)
    )
    if found := find_counterexample(graph, step, assumed):
        confirm(graph, step, found, assumed)
    return found


@pytest.mark.parametrize("seed", range(100))
def test_a_counterexample_is_found_just_when_the_step_is_false(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, rng.randint(3, 5), latent=0.1)
    if seed % 5 == 0:
        graph = replace(graph, levels={"A": tuple(map(Fraction, (0, 1, 5)))})
    left = random_formula(rng, graph, rng.randrange(2))
    step = Equation(left, random_moves(rng, graph, left, rng.randint(1, 3), slip=seed % 4 > 0)[0])
    if found := find_counterexample(graph, step):
        confirm(graph, step, found)
    else:
        assert RandomModel(graph).agrees(step.left, step.right, samples=8)


@pytest.mark.parametrize("seed", range(15))
def test_a_rule_that_fails_in_a_large_graph_is_refuted(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, rng.choice([12, 20, 30]), directed=rng.choice([0.2, 0.5]), bidirected=0.05)
    terms = iter(lambda: random_term(rng, graph), None)
    moves = ((left, rule_move(rng, graph, left)) for left in terms)
    step = next(Equation(left, move[1]) for left, move in moves if move and not move[2])
    confirm_by_pasting(graph, step, find_counterexample(graph, step))


@pytest.mark.parametrize(
    ("graph", "step"),
    [
        ("X -> M -> Y", "P(y | do(x)) == P(y)"),
        ("U -> A -> X; U -> B -> Y; latent U", "P(y | x) == P(y)"),
        ("A <-> B; A -> X; B -> Y", "P(y | x) == P(y)"),
        ("X -> C <- Y; C -> D -> W", "P(y | x, w) == P(y | w)"),
        ("A, B -> M -> Y", "P(y | a, b) + P(y) == P(y | a) + P(y | b)"),
        ("U -> X; X <-> Y; U_1 -> Y", "P(y | do(x)) == P(y | x)"),
        ("X -> Y; X in {low, high}; Y in {no, maybe, yes}", "P(Y = yes | X = low) == P(Y = yes)"),
        ("X -> Y", "P(y | X = 7) == P(y | X = 0.5)"),
        ("X -> Y", "E[Y | x] == P(Y = 1 | x)"),
        ("X", "P(X = 0) + P(X = 1) == 1"),
        ("X", "sum_x 1 == 2"),
        ("X", "1/3 == 0.33"),
    ],
)
def test_false_steps_are_refuted(graph, step):
    assert search(graph, step)


@pytest.mark.parametrize(
    ("graph", "step"),
    [
        ("X -> Y", "P(y | do(x)) == P(y | x)"),
        ("X in {0, 1}", "P(X = 0) + P(X = 1) == 1"),
        ("X -> Y; Y in {0, 1}", "E[Y | x] == P(Y = 1 | x)"),
        ("X -> Y", "(P(y | x) - P(y | x')) / (P(y | x) - P(y | x')) == 1"),
    ],
)
def test_true_steps_are_not(graph, step):
    assert search(graph, step) is None


def test_only_the_edges_that_matter_are_kept():
    found = search("Z -> X -> Y; Z -> Y; W -> Z; X -> V", "P(y | do(x)) == P(y | x)")
    assert set(found.model.graph.directed) == {("Z", "X"), ("Z", "Y")}
    assert set(found.relevant) == {"X", "Y", "Z"}
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("graph", "assumption", "false", "true"),
    [
        (
            "X -> Y; X <-> Y",
            "P(y | do(x)) == P(y | x)",
            "P(y | do(x)) == P(y)",
            "P(y, x) == P(y | do(x)) P(x)",
        ),
        ("Z -> X -> Y; Z -> Y", "P(x | z) == P(x)", "P(y | x, z) == P(y | x)", "P(y | do(x)) == P(y | x)"),
        ("X -> Y; X in {0, 1}", "P(X = 1) == 1/2", "P(y | x) == P(y)", "P(X = 0) == 1/2"),
        (
            "X, Z -> Y",
            "P(y | x, Z = 0) == P(y | Z = 0)",
            "P(y | x, Z = 1) == P(y | Z = 1)",
            "P(y | x, Z = 0) == P(y | x', Z = 0)",
        ),
    ],
)
def test_a_counterexample_meets_the_assumptions(graph, assumption, false, true):
    assert search(graph, false, assumption)
    assert search(graph, true, assumption) is None


def test_assumptions_that_no_model_meets_refute_nothing():
    assert search("X -> Y", "P(y | x) == P(y)", "P(x) == 2") is None


def test_a_signal_survives_a_chain_of_500():
    nodes = tuple(f"V{at}" for at in range(500))
    graph, first, last = Graph(nodes, tuple(pairwise(nodes))), Symbol(nodes[0]), Symbol(nodes[-1])
    step = Equation(term([last], [first]), term([last]))
    found = find_counterexample(graph, step)
    confirm_by_pasting(graph, step, found)
    assert abs(found.difference.left - found.difference.right) > 0.01


def test_wide_steps_in_a_complete_graph_of_30():
    nodes = tuple(f"V{at}" for at in range(30))
    graph, (x, *others, y) = Graph(nodes, tuple(combinations(nodes, 2))), map(Symbol, nodes)
    adjusted = Sum(tuple(others), Product((term([y], [], [x, *others]), term(others))))
    for step in (
        Equation(term([y], [x]), adjusted),
        Equation(term([y], [], [x, *others]), term([y], [], others)),
    ):
        confirm_by_pasting(graph, step, find_counterexample(graph, step))


@pytest.mark.parametrize(
    ("graph", "defined"), [("X -> Y", True), ("X -> M -> Y", True), ("X <-> Y", True), ("X; Y", False)]
)
def test_whether_a_quotient_is_defined_anywhere(graph, defined):
    graph = read_graph(graph)
    assert is_defined_somewhere(graph, read_formula("1 / (P(y | x) - P(y | x'))", graph)) is defined


def test_the_message_shows_the_model_and_both_values():
    lines = message(on_graph("Z -> X -> Y; Z -> Y; W -> Y", "P(y | do(x)) = P(y | x)")).splitlines()
    assert len(lines) <= 10
    assert sum("~ Bernoulli(" in line for line in lines) == 3
    assert any("P(y | do(x)) is " in line and "P(y | x) is " in line for line in lines)


def test_the_message_says_how_to_declare_values():
    assert "X in {0, 1}" in message(on_graph("X", "P(X = 0) + P(X = 1) = 1"))
    assert "X in" not in message(on_graph("X -> Y", "P(y | X = 0) = P(y | X = 1)"))


def test_the_model_does_not_depend_on_the_hash_seed():
    script = (
        "from sphinx_docalc import check, identify, parse_graph\n"
        "g = parse_graph('A, B, C -> X -> M -> Y; A, B -> Y; X <-> M; C <-> Y; A <-> B')\n"
        "print(check(g, 'P(y | do(x), a) = sum_b P(y | x, a, b, c) P(b)').results[0].message)\n"
    )
    printed = {python("-c", script, PYTHONHASHSEED=seed).out for seed in "12"}
    assert len(printed) == 1
    assert "Bernoulli" in printed.pop()
