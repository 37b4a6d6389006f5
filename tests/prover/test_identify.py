"""Identification, against the ID algorithm written out on sets, and against numbers."""

import os
import random
from itertools import combinations

import pytest

from sphinx_docalc import check, identify, parse_graph
from sphinx_docalc.kernel.formula import terms, variables
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.printing.graphs import graph_source
from sphinx_docalc.notation.printing.printer import plain
from sphinx_docalc.prover import identify as prover
from tests.benchmarks.inputs import nested_napkins, sparse_graph
from tests.blocks import assert_as_marked, block
from tests.oracle import RandomModel, random_graph
from tests.random_steps import ancestors, random_term, rule_holds

QUERIES = int(os.environ.get("DOCALC_QUERIES", "150"))
NAPKIN = "W -> Z -> X -> Y; W <-> X; W <-> Y"


def is_identifiable(graph, y, x, w):
    """IDC and ID of Shpitser and Pearl (2006), without the formulas."""
    for z in sorted(w):
        if rule_holds(graph, 2, y, x, {z}, w - {z}):
            return is_identifiable(graph, y, x | {z}, w - {z})
    edges = [*graph.directed, *((edge, end) for edge in graph.bidirected for end in edge)]
    observed = set(graph.nodes) - graph.latent
    above = {node: ancestors([e for e in edges if e[0] not in observed], {node}) for node in observed}
    arrows = [(a, node) for node in observed for a, b in edges if a in observed and b in above[node]]
    arcs = [(a, b) for a, b in combinations(observed, 2) if above[a] & above[b]]

    def within(pairs, nodes):
        return [pair for pair in pairs if set(pair) <= nodes]

    def districts(nodes):
        both_ways = within([*arcs, *((b, a) for a, b in arcs)], nodes)
        return {frozenset(ancestors(both_ways, {node})) for node in nodes}

    def solve(y, x, nodes):
        nodes = ancestors(within(arrows, nodes), y)
        if not (x := x & nodes):
            return True
        parts = districts(ancestors(within(arrows, nodes - x), y))
        if len(parts) > 1:
            return all(solve(set(part), nodes - part, nodes) for part in parts)
        (part,) = parts
        around = next(each for each in districts(nodes) if part <= each)
        return around == part or (around != nodes and solve(set(part), set(around - part), set(around)))

    return solve(y | w, x, observed)


def test_random_queries():
    rng, answers = random.Random(0), []
    while len(answers) < QUERIES:
        size = rng.randint(4, 8)
        graph = random_graph(rng, size, directed=0.5, bidirected=min(0.3, 7 / size**2), latent=0.1)
        query = random_term(rng, graph, constants=0.1)
        if not query.actions or graph.latent.intersection(variables(query)) or len(graph.bidirected) > 5:
            continue
        sets = (
            {value.variable for value in part} for part in (query.outcomes, query.actions, query.conditions)
        )
        answer = prover.identify(graph, query)
        answers.append(not isinstance(answer, Hedge))
        assert answers[-1] == is_identifiable(graph, *sets), (graph, query)
        if answers[-1]:
            assert not any(term.actions for term in terms(answer.formula))
            assert graph.latent.isdisjoint(variables(answer.formula))
            assert RandomModel(graph).agrees(query, answer.formula, samples=1), (graph, query)
    assert 0.1 < sum(answers) / QUERIES < 0.95


@pytest.mark.parametrize(
    ("graph", "query", "formula", "most_steps"),
    [
        ("X -> Y", "P(y | do(x))", "P(y | x)", 1),
        ("Y -> X", "P(y | do(x))", "P(y)", 1),
        ("Z -> X -> Y; Z -> Y; I -> X; C -> Y", "P(y | do(x))", "sum_z P(y | x, z) P(z)", 3),
        ("R -> C -> X -> Y; R, C -> Y", "P(y | do(X = 1), r)", "sum_c P(y | X = 1, r, c) P(c | r)", 3),
        ("X -> M -> Y; U -> X, Y; latent U", "P(y | do(x))", "sum_m P(m | x) sum_x' P(y | x', m) P(x')", 8),
        (
            "X1 -> L -> X2 -> Y; X1 -> Y; L <-> Y",
            "P(y | do(x_1, x_2))",
            "sum_l P(y | x_1, x_2, l) P(l | x_1)",
            5,
        ),
        (NAPKIN, "P(y | do(x))", "(sum_w P(y, x | z, w) P(w)) / (sum_w P(x | z, w) P(w))", 7),
    ],
)
def test_formulas_are_those_of_the_textbooks(graph, query, formula, most_steps):
    answer = identify(parse_graph(graph), query)
    assert str(answer.formula) == formula
    lines = [
        line.partition(" by ")[0].rpartition("= P")[2].strip() for line in str(answer.derivation).split("\n")
    ]
    assert len(lines) <= most_steps
    assert len(set(lines)) == len(lines)


def test_a_value_that_does_not_matter_is_pointed_out():
    assert "Any value of Z" in identify(parse_graph(NAPKIN), "P(y | do(x))").message


def pasted_back(graph, query):
    answer = identify(graph, query)
    for text in (answer.derivation.plain, answer.derivation.latex) if answer else ():
        report = check(graph, text)
        assert report.ok, f"{graph}\n{text}\n{report}"
    return answer.identifiable


def test_derivations_pass_when_pasted():
    rng, derived = random.Random(1), 0
    for size in [5, 6, 7, 8] * (QUERIES // 10) + [30] * 3:
        graph = sparse_graph(rng, size)
        derived += pasted_back(
            graph, plain(random_term(rng, parse_graph(";".join(rng.sample(graph.nodes, 5)))))
        )
    assert derived > QUERIES // 5


@pytest.mark.parametrize("size", [6, 8, 12])
def test_nested_napkins_pass_when_pasted(size):
    assert pasted_back(parse_graph(nested_napkins(size)), "P(y | do(x))")


def test_nested_napkins_are_numerically_right_and_stay_small():
    graph = parse_graph(nested_napkins(6)).bare
    query = read_formula("P(y | do(x))", graph)
    assert RandomModel(graph).agrees(query, prover.identify(graph, query).formula, samples=1)
    assert len(str(identify(parse_graph(nested_napkins(20)), "P(y | do(x))").derivation)) < 200_000


def test_a_derivation_in_parts_ends_in_names_that_are_identified():
    graph = nested_napkins(10) + "; Q1"
    answer = identify(parse_graph(graph), "P(y' | do(X = 1))")
    last = str(answer.derivation).rpartition("\n")[2]
    assert "QQ_" in last
    assert "do(" not in last
    assert_as_marked(block("graph", graph) + block("derivation", str(answer.derivation), identifies=True))


def test_a_found_derivation_can_be_cited():
    formula = "(sum_w P(y, x | z, w) P(w)) / (sum_w P(x | z, w) P(w))"
    assert_as_marked(
        block("graph", graph_source(parse_graph(NAPKIN)))
        + block("identify", "P(y | do(x))", "found")
        + block("derivation", f"2 P(y | do(x)) = 2 {formula} by lemma found")
        + block("identify", "P(y | do(x)) P(x)   # expect invalid")
    )
