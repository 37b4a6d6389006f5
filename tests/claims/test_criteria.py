"""Claims about one graph, held against their definitions."""

import dataclasses
import pickle
import random
from itertools import combinations, permutations

import pytest
from msgspec.structs import replace

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.paths import Arrow, Path, open_path, paths_between
from sphinx_docalc.kernel.formula import Action, Probability, Product, Sum, Symbol
from sphinx_docalc.notation.claims import syntax as c
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.report.claim_words import claim_phrase
from sphinx_docalc.report.document import PageOnly
from sphinx_docalc.report.verdicts import explain, message
from tests.claims import definitions
from tests.claims.random_claims import disjoint_sets, random_condition, random_cut
from tests.oracle import RandomModel, random_graph


def holds(graph, claim):
    return check_claim(graph, claim).verified


def graphs(count, sizes=(4, 5, 6), latent=0.12):
    rng = random.Random(count)
    for _ in range(count):
        yield rng, random_graph(rng, rng.choice(sizes), bidirected=rng.choice([0, 0.1, 0.25]), latent=latent)


def test_every_graph_of_three_nodes():
    every = definitions.mixed_graphs("ABC")
    assert len(every) == 200
    # The graphs are closed under renaming, so one naming of each claim covers all.
    x, y, z = "A", "B", "C"
    claims = [c.Ancestry((x,), (y,)), c.Instrument((z,), (x,), (y,))]
    for sets in ("A", "B", ""), ("A", "B", "C"), ("AC", "B", ""), ("A", "BC", ""):
        sets = tuple(map(tuple, sets))
        claims += [c.Independence(*sets), *(c.Meets(criterion, *sets) for criterion in c.SetCriterion)]
    for graph in every:
        for claim in claims:
            assert holds(graph, claim) == definitions.holds(graph, claim), (graph, claim)


def test_random_larger_graphs():
    outcomes = set()
    for rng, graph in graphs(3000):
        claim = random_condition(rng, graph.nodes)
        assert holds(graph, claim) == definitions.holds(graph, claim), (graph, claim)
        outcomes.add((type(claim), getattr(claim, "criterion", None), holds(graph, claim) != claim.denied))
    assert len(outcomes) == 12


def test_front_door_agrees_with_pearls_wording():
    for graph in [*definitions.mixed_graphs("ABC"), *(graph for _, graph in graphs(60, sizes=(4, 5)))]:
        for x, y, m in permutations("ABC"):
            claim = c.Meets(c.SetCriterion.FRONT_DOOR, (x,), (y,), (m,))
            assert holds(graph, claim) == definitions.single_front_door(graph, x, y, m), (graph, claim)


@pytest.mark.parametrize("criterion", [c.SetCriterion.ADJUSTMENT, c.SetCriterion.BACK_DOOR])
def test_a_set_that_passes_gives_the_right_numbers(criterion):
    passed = 0
    for rng, graph in graphs(250, sizes=(4, 5), latent=0):
        sets = disjoint_sets(rng, graph.nodes, 2)
        x, y, z = (tuple(map(Symbol, nodes)) for nodes in sets)
        adjusted = Sum(z, Product((Probability(y, x + z), Probability(z)))) if z else Probability(y, x)
        right = RandomModel(graph).agrees(Probability(y, (Action(x),)), adjusted, samples=2)
        met = holds(graph, c.Meets(criterion, *sets))
        # The adjustment criterion is complete, so a set that fails it is wrong in a random model.
        assert met == right if criterion is c.SetCriterion.ADJUSTMENT else met <= right, (graph, sets)
        passed += met
    assert passed > 20


def test_minimal_adjustments():
    several = 0
    for rng, graph in graphs(500, sizes=(5, 6, 7)):
        (x, y, _), cut = disjoint_sets(rng, graph.nodes, 2), random_cut(rng, graph.nodes)
        sets = definitions.minimal_sets(definitions.cut_graph(graph, cut), x, y)
        assert holds(graph, c.MinimalAdjustments(x, y, tuple(sets), cut=cut)), (graph, x, y, cut)
        other = tuple(node for node in graph.nodes if node not in x + y and rng.random() < 0.5)
        assert holds(graph, c.MinimalAdjustments(x, y, (*sets, other), cut=cut)) == (other in sets)
        assert holds(graph, c.MinimalAdjustments(x, y, tuple(sets[1:]), cut=cut)) == (not sets)
        several += len(sets) > 1
    assert several


def test_minimal_adjustments_when_there_are_many():
    rng = random.Random(0)
    for _ in range(60):
        causes = random_graph(rng, 7, directed=0.25, bidirected=0.03, latent=0.15)
        ends = tuple((node, end) for node in causes.nodes for end in "XY" if rng.random() < 0.2)
        graph = dataclasses.replace(
            causes, nodes=(*causes.nodes, "X", "Y"), directed=(*causes.directed, *ends, ("X", "Y"))
        )
        sets = definitions.minimal_sets(graph, ("X",), ("Y",))
        assert holds(graph, c.MinimalAdjustments(("X",), ("Y",), tuple(sets))), graph


def test_paths_and_what_blocks_them():
    for rng, graph in graphs(300):
        (x, y, given), cut = disjoint_sets(rng, graph.nodes, 2), random_cut(rng, graph.nodes)
        left = definitions.cut_graph(graph, cut)
        every = [path for path in definitions.paths(left, x, y) if set(x + y).isdisjoint(path[1:-1])]
        listed = tuple(map(definitions.as_path, every))
        assert sorted(map(repr, paths_between(graph, x, y, cut))) == sorted(map(repr, listed))
        assert holds(graph, c.Paths(x, y, listed, cut=cut))
        assert holds(graph, c.Paths(x, y, listed[1:], cut=cut)) == (not listed)
        opened = [definitions.as_path(path) for path in every if not definitions.blocking(left, path, given)]
        assert open_path(graph, c.Independence(x, y, given, cut=cut).separation) in (opened or [None])
        for path, written in list(zip(every, listed, strict=True))[:4]:
            blocking, node = definitions.blocking(left, path, given), rng.choice(graph.nodes)
            assert holds(graph, c.Open(written, given, cut=cut)) == (not blocking)
            assert holds(graph, c.Blocked(written, given, cut=cut)) == bool(blocking)
            assert holds(graph, c.Blocked(written, given, (node,), cut=cut)) == (node in blocking)


def in_full(explanation):
    return [each for p in explanation for each in (in_full(p.pieces) if isinstance(p, PageOnly) else [p])]


def test_every_verdict_has_words_and_can_be_stored():
    for rng, graph in graphs(400):
        (x, y, z), cut = disjoint_sets(rng, graph.nodes, 2), random_cut(rng, graph.nodes)
        found = tuple(paths_between(graph, x, y, cut))[:2]
        edge = Path((x[0], y[0]), (rng.choice(list(Arrow)),))
        claims = [c.Edges((edge,)), c.Parents(x, z), c.Children(x, z), c.Isolated(x), c.Paths(x, y, (edge,))]
        claims += [c.Paths(x, y, found), c.MinimalAdjustments(x, y, rng.choice([(), (z,)]))]
        claims += [kind(path, z) for path in found for kind in (c.Open, c.Blocked)]
        chosen = replace(rng.choice(claims), cut=cut, denied=rng.random() < 0.3)
        for claim in (chosen, random_condition(rng, graph.nodes)):
            verdict = check_claim(graph, claim)
            assert claim_phrase(claim, graph) != claim_phrase(replace(claim, denied=not claim.denied), graph)
            assert in_full(explain(verdict))
            assert len(message(verdict).splitlines()) <= 6
            assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_large_graphs_need_no_list_of_paths_or_sets():
    """Each of these has more paths, or more minimal sets, than could ever be listed."""
    nodes = tuple(f"V{number}" for number in range(200))
    dense = Graph(nodes, tuple(combinations(nodes, 2)))
    x, y = ("V100",), ("V199",)
    routes = [((f"A{n}", "X"), (f"A{n}", f"B{n}"), (f"B{n}", "Y")) for n in range(99)]
    wide = Graph(("X", "Y", *(f"{side}{n}" for n in range(99) for side in "AB")), sum(routes, ()))
    for graph, claim, truth in [
        (dense, c.Paths(x, y, ()), False),
        (dense, c.Independence(x, y, nodes[:100]), False),
        (dense, c.Meets(c.SetCriterion.BACK_DOOR, x, y, nodes[:100]), True),
        (dense, c.MinimalAdjustments(x, y, (nodes[:100],)), True),
        (wide, c.MinimalAdjustments(("X",), ("Y",), ()), False),
    ]:
        verdict = check_claim(graph, claim)
        assert verdict.verified == truth
        assert in_full(explain(verdict))
