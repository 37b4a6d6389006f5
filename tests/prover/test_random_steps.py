"""The prover and the kernel together, against the brute-force oracle."""

import random
from pathlib import Path

from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.kernel.moves import Factorisation
from sphinx_docalc.notation.derivations.syntax import Citation
from sphinx_docalc.project.steps.equalities import Grounds, judge_equality
from tests import differential
from tests.conftest import python
from tests.oracle import RandomModel, random_graph
from tests.random_steps import random_moves, random_term, rule_move


def test_a_single_rule_step_passes_just_when_its_condition_holds():
    rng, seen = random.Random(0), set()
    for _ in range(700):
        graph = random_graph(rng, rng.randint(3, 6), latent=0.1)
        before = random_term(rng, graph, constants=0.1)
        if move := rule_move(rng, graph, before):
            rule, after, holds = move
            verdict = judge_equality(graph, Equation(before, after), Grounds(Citation(frozenset([rule]))))
            assert verdict.verified == holds, (graph, before, after)
            assert verdict.status != "unproved", (graph, before, after)
            seen.add((rule, holds))
    assert len(seen) == 6


def test_true_steps_of_several_moves_are_verified_and_explained_by_rules():
    rng, verdicts = random.Random(1), []
    for _ in range(400):
        graph = random_graph(rng, rng.randint(3, 6))
        left = random_term(rng, graph)
        right, _ = random_moves(rng, graph, left, rng.randint(2, 4))
        verdicts.append(judge_equality(graph, Equation(left, right), Grounds()))
    explained = [each for each in verdicts if each.verified and Factorisation() not in each.evidence[0].moves]
    assert len(explained) >= 0.99 * len(verdicts)


def test_the_rules_that_made_a_step_can_be_cited_for_it():
    rng, miscited, cited = random.Random(2), 0, 0
    for _ in range(400):
        graph = random_graph(rng, rng.randint(3, 6))
        left = random_term(rng, graph)
        right, rules = random_moves(rng, graph, left, rng.randint(2, 3))
        step = Equation(left, right)
        if not judge_equality(graph, step, Grounds(Citation(probability=True))).verified:
            cited += 1
            miscited += not judge_equality(graph, step, Grounds(Citation(rules))).verified
    assert cited > 200
    assert miscited <= 0.01 * cited


def test_a_step_with_one_wrong_rule_gets_the_oracles_verdict():
    rng, refuted = random.Random(3), 0
    for _ in range(120):
        graph = random_graph(rng, 4)
        left = random_term(rng, graph)
        right, _ = random_moves(rng, graph, left, rng.randint(1, 3), slip=True)
        agrees = RandomModel(graph, wide=graph.nodes[:1]).agrees(left, right, samples=8)
        assert judge_equality(graph, Equation(left, right), Grounds()).status == (
            "verified" if agrees else "false"
        )
        refuted += not agrees
    assert refuted > 60


def test_a_part_of_the_long_differential_run():
    tally = differential.run("ci", rounds=25)
    assert tally.wrong == []
    assert tally.missed == []
    kinds = ("near miss", "claim", "lemma", "family")
    assert all(tally.statuses[kind, status] for kind in kinds for status in ("verified", "false"))


def test_the_work_counted_does_not_depend_on_the_hash_seed():
    """Otherwise a step right at a limit could pass in one build and fail in the next."""
    script = (
        "from sphinx_docalc.errors import Budget\n"
        "from tests import differential\n"
        "spend, spent = Budget.spend, []\n"
        "Budget.spend = lambda budget, amount=1: spent.append(amount) or spend(budget, amount)\n"
        "differential.run('work', rounds=20)\n"
        "print(sum(spent))\n"
    )
    root = str(Path(__file__).parents[2])
    (work,) = {python("-c", script, PYTHONHASHSEED=seed, PYTHONPATH=root).out for seed in "12"}
    assert int(work) > 10_000
