"""A step in a model is evaluated. What it cites is held against it where that can be done."""

import dataclasses
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.equality import equal_by_algebra, equal_by_factorisation
from sphinx_docalc.kernel.formula import (
    Constant,
    Counterfactual,
    Equation,
    Negation,
    Number,
    terms,
    values,
    variables,
    walk,
)
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.syntax import GraphClaim
from sphinx_docalc.notation.derivations.syntax import Reason, Relation, StatedRelation, Step
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.project.evidence import (
    Differs,
    FallsShort,
    NothingAssumed,
    OnlyEvaluated,
    RestsOnFailure,
    Undecided,
)
from sphinx_docalc.project.models.checks import check_step
from sphinx_docalc.project.steps.equalities import Grounds, judge_equality
from sphinx_docalc.project.steps.reasons import with_conditions, with_stated
from sphinx_docalc.project.verdicts import PastLimit, Status, Verdict


def judge_in_model(model: Model, equation: Equation, step: Step, reason: Reason, grounds: Grounds) -> Verdict:
    def judge_relation(stated: StatedRelation) -> Verdict | None:
        left, right = stated.sides.left, stated.sides.right
        unsigned = right.operand if isinstance(right, Negation) else right
        if stated.relation is Relation.APPROXIMATE and not isinstance(unsigned, Number):
            return None
        return check_step(model, left, replace(step, relation=stated.relation, right=right))

    verdict = check_step(model, equation.left, step)
    if verdict.verified:
        verdict = _with_citation(verdict, model, equation, step.relation, grounds)
    verdict = with_stated(verdict, reason, partial(_judge_claim, model), judge_relation)
    return with_conditions(verdict, reason, reason.separations)


def _judge_claim(model: Model, claim: GraphClaim) -> Verdict:
    """G is the graph that the model names, as in a do:claim, unless that lacks a node of the claim."""
    if model.context is not None:
        with suppress(InvalidInput):
            return check_claim(model.context, claim)
    return check_claim(model.graph_without_constants(), claim)


def _with_citation(
    evaluated: Verdict, model: Model, equation: Equation, relation: Relation, grounds: Grounds
) -> Verdict:
    citation = grounds.citation
    if failed := tuple(RestsOnFailure(lemma.name) for lemma in grounds.lemmas if not lemma.ok):
        return Verdict(Status.UNPROVED, failed)
    if grounds.is_open:
        return evaluated
    if citation.assumption and not grounds.assumptions:
        return Verdict(Status.MISCITED, (NothingAssumed(), *evaluated.evidence))
    # A result of this model, or an assumption, is true of its numbers and not of its graph.
    numeric = citation.assumption or any(isinstance(each.setting, Model) for each in grounds.lemmas)
    graph = _implied_graph(model, equation)
    if relation is not Relation.EQUAL or numeric or not _is_symbolic(graph, equation):
        unheld = [OnlyEvaluated(citation)] if citation.rules or citation.criteria or citation.lemmas else []
        return replace(evaluated, evidence=(*evaluated.evidence, *unheld))
    verdict = judge_equality(graph, equation, replace(grounds, earlier=None))
    if any(isinstance(each, PastLimit) for each in verdict.evidence):
        return verdict
    if verdict.status in (Status.VERIFIED, Status.MISCITED):
        return replace(verdict, evidence=(*verdict.evidence, *evaluated.evidence))
    obstacles = tuple(each for each in verdict.evidence if not isinstance(each, Differs | Undecided))
    return Verdict(Status.MISCITED, (*(obstacles or [FallsShort(grounds.citation)]), *evaluated.evidence))


def _implied_graph(model: Model, equation: Equation) -> Graph:
    """With the model's values declared, except where the step names one that the model lacks."""
    levels = dict(model.vocabulary.levels)
    for value in values(equation.left, equation.right):
        if isinstance(value, Constant) and value.level not in levels.get(value.variable, ()):
            levels.pop(value.variable, None)
    return dataclasses.replace(
        model.graph_without_constants(variables(equation.left, equation.right)), levels=levels
    )


def _is_symbolic(graph: Graph, equation: Equation) -> bool:
    """Once numbers are put in, or worlds are mixed, only evaluation can follow a step."""
    sides = (equation.left, equation.right)
    events = (event for side in sides for term in terms(side) for event in term.outcomes + term.conditions)
    if any(isinstance(event, Counterfactual) for event in events):
        return False
    left, right = ({part.value for part in walk(side) if isinstance(part, Number)} - {1} for side in sides)
    if all(map(terms, sides)) and left == right:
        return True
    # As in `P(y | do(x)) - P(y | x) = 0`, a number may owe nothing to the model's own.
    return not equal_by_algebra(graph, *sides) and equal_by_factorisation(graph, *sides)
