"""Seeded random cases, held against the brute-force oracle. The name makes them run last."""

import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from sphinx_docalc.kernel.criteria import criterion_equation
from sphinx_docalc.kernel.equality import algebra_budget, equal_by_algebra, equal_by_factorisation
from sphinx_docalc.kernel.factorisation import Factoriser
from sphinx_docalc.kernel.formula import Symbol, free_symbols
from sphinx_docalc.kernel.hedge import Hedge, is_hedge
from sphinx_docalc.kernel.moves import Criterion, CriterionUse, Link, Proof
from sphinx_docalc.kernel.normal_form import Normaliser
from sphinx_docalc.kernel.proof import replay
from sphinx_docalc.kernel.rules import rule_between
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.prover.identify import identify
from tests.kernel.tangles import near_miss, random_value, tangle, written_back
from tests.oracle import RandomModel, random_graph
from tests.random_steps import random_formula, random_moves, random_term, rule_move


def settings(count, *sizes, **density):
    """Graphs in which some variables have declared values, and a model in which another has three."""
    for seed in range(count):
        rng = random.Random(seed)
        graph = random_graph(rng, rng.choice(sizes), **density)
        declared = [node for node in graph.nodes if rng.random() < 0.3]
        levels = {node: (*map(Fraction, rng.choice([(0, 1), (1, 0), (0, 1, 2)])),) for node in declared}
        graph = replace(graph, levels=levels)
        yield rng, graph, RandomModel(graph, seed, wide=rng.sample(graph.nodes, 1))


@pytest.mark.parametrize("kind", [Normaliser, Factoriser])
def test_a_normal_form_has_the_value_of_its_formula(kind):
    for rng, graph, model in settings(150, 1, 2, 2, 3, directed=0.6, bidirected=0.3):
        written = tangle(rng, graph.nodes, rng.randint(2, 4))
        with suppress(ZeroDivisionError):
            form = kind(graph, algebra_budget()).form(written)
            assert model.agrees(written, written_back(form), samples=2), (graph, written)


def test_no_false_near_miss_of_a_tangle_is_accepted():
    false = 0
    for rng, graph, model in settings(100, 2, 2, 3, directed=0.6, bidirected=0.3):
        left = tangle(rng, graph.nodes, 3)
        if not model.agrees(left, right := near_miss(rng, left), samples=4):
            false += 1
            assert not equal_by_algebra(graph, left, right), (graph, left, right)
            assert not equal_by_factorisation(graph, left, right), (graph, left, right)
    assert false > 50


def test_true_steps_are_accepted_and_their_false_neighbours_are_not():
    false = 0
    for rng, graph, model in settings(70, 3, 4):
        left = random_formula(rng, graph, 1)
        right, rules = random_moves(rng, graph, left, 2)
        assert (equal_by_factorisation if rules else equal_by_algebra)(graph, left, right), (left, right)
        for wrong in (near_miss(rng, right), random_moves(rng, graph, left, 2, slip=True)[0]):
            if not model.agrees(left, wrong, samples=3):
                false += 1
                assert not equal_by_algebra(graph, left, wrong), (graph, left, wrong)
                assert not equal_by_factorisation(graph, left, wrong), (graph, left, wrong)
    assert false > 70


def test_substituting_is_evaluating_at_the_new_values():
    for rng, graph, model in settings(100, 1, 2):
        written = tangle(rng, graph.nodes, 3)
        symbols = [Symbol(node, mark) for node, mark in product(graph.nodes, ["", "'"])]
        at = {symbol: rng.choice(model.domains[symbol.variable]) for symbol in symbols}
        mapping = {symbol: random_value(rng, symbol.variable) for symbol in symbols}
        moved = {old: at[new] if new in symbols else new.level for old, new in mapping.items()}
        result = substitute(written, mapping)
        with suppress(ZeroDivisionError):
            needed = {symbol: at[symbol] for symbol in free_symbols(result)}
            assert model.value(result, needed) == model.value(written, moved), (written, mapping)


def test_a_rule_replays_just_when_its_condition_holds():
    seen = set()
    for rng, graph, _ in settings(60, 4, 5, 6):
        for before in (random_term(rng, graph, constants=0.2) for _ in range(10)):
            if move := rule_move(rng, graph, before):
                rule, after, holds = move
                use = rule_between(before, after)
                assert use.rule == rule
                assert bool(replay(graph, Proof(before, (Link(after, (use,)),)))) == holds, (graph, use)
                seen.add((rule, holds))
    assert len(seen) == 6


def test_a_criterion_that_replays_gives_a_true_formula():
    accepted = []
    for rng, graph, model in settings(100, 4, bidirected=0.15):
        for criterion in [*Criterion] * 3:
            term = random_term(rng, graph)
            if not term.actions or (term.conditions and criterion is Criterion.FRONT_DOOR):
                continue
            treatment = rng.sample(
                [each.variable for each in term.actions], rng.randint(1, len(term.actions))
            )
            through = (n for n in graph.nodes if Symbol(n) not in free_symbols(term) and rng.random() < 0.7)
            use = CriterionUse(criterion, term, tuple(treatment), tuple(through))
            result = criterion_equation(use).right
            if replay(graph, Proof(term, (Link(result, (use,)),))):
                accepted.append(criterion)
                assert model.agrees(term, result, samples=1), (graph, use)
    assert min(map(accepted.count, Criterion)) > 30


def test_an_effect_that_has_a_true_formula_has_no_hedge():
    identified = 0
    for rng, graph, model in settings(60, 3, directed=0.7, bidirected=0.5):
        query = random_term(rng, graph)
        if not (query.actions and graph.bidirected) or isinstance(found := identify(graph, query), Hedge):
            continue
        identified += 1
        assert model.agrees(query, found.formula, samples=1)
        y, x, w = (
            graph.mask(v.variable for v in p) for p in (query.outcomes, query.actions, query.conditions)
        )
        for moved, outer, inner, roots in product(range(8), repeat=4):
            if not (moved & ~w or inner & ~outer or roots & ~inner):
                hedge = Hedge(*map(graph.names, (x | moved, y | w & ~moved, outer, inner, roots)))
                assert not is_hedge(graph, query, hedge), (graph, query, hedge)
    assert identified > 10
