"""The prover's front door: a step and what it may use go in, and a Theorem may come out."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from sphinx_docalc.errors import Budget, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.kernel.moves import Algebra, Criterion, CriterionUse, Factorisation, Link, Proof, Rule
from sphinx_docalc.kernel.proof import Theorem, replay
from sphinx_docalc.prover.criteria import criterion_facts
from sphinx_docalc.prover.direct import direct_proof
from sphinx_docalc.prover.facts import Fact
from sphinx_docalc.prover.search import search
from sphinx_docalc.prover.terms import Rewriter

MAX_SEARCH_WORK = 400_000
QUICK_SEARCH_WORK = MAX_SEARCH_WORK // 20


class Means(Struct, frozen=True):
    """The moves that a proof may make, besides probability and algebra."""

    rules: frozenset[Rule] = frozenset()
    criteria: frozenset[Criterion] = frozenset()
    facts: Sequence[Fact] = ()
    factorisation: bool = False


def by_algebra(graph: Graph, step: Equation) -> Theorem | None:
    return replay(graph, Proof(step.left, (Link(step.right, Algebra()),)))


def by_factorisation(graph: Graph, step: Equation) -> Theorem | None:
    return replay(graph, Proof(step.left, (Link(step.right, Factorisation()),)))


def by_rules_in_place(graph: Graph, step: Equation, rules: frozenset[Rule]) -> Theorem | None:
    proof = direct_proof(Rewriter(graph, rules), step) if rules else None
    return replay(graph, proof) if proof else None


def search_budget(work: int = MAX_SEARCH_WORK) -> Budget:
    return Budget(work, "the search for this step's rules")


def by_search(graph: Graph, step: Equation, means: Means, work: int = MAX_SEARCH_WORK) -> Theorem | None:
    return search_within(search_budget(work), graph, step, means)


def search_within(budget: Budget, graph: Graph, step: Equation, means: Means) -> Theorem | None:
    if means.rules or means.criteria or means.facts:
        rewriter = Rewriter(graph, means.rules, budget)
        with suppress(WorkLimit):
            facts = [
                *means.facts,
                *(criterion_facts(rewriter, step, means.criteria) if means.criteria else ()),
            ]
            for proof in search(rewriter, step, facts, budget, factorise=means.factorisation):
                if theorem := replay(graph, proof):
                    return theorem
    return None


def apparent_criteria(graph: Graph, step: Equation, criteria: frozenset[Criterion]) -> list[CriterionUse]:
    """Uses of the criteria that would give the step, if only their sets met them."""
    rewriter = Rewriter(graph, ())
    with suppress(WorkLimit):
        facts = criterion_facts(rewriter, step, criteria, met=False)
        for proof in search(rewriter, step, facts, search_budget(QUICK_SEARCH_WORK)):
            return [move for move in proof.moves if isinstance(move, CriterionUse)]
    return []
