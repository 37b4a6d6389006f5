"""A step in a model is evaluated. What it cites is held against it where that can be done."""

import dataclasses

from msgspec.structs import replace

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Constant, Counterfactual, Equation, Number, terms, values, walk
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.derivations.syntax import Reason, Relation, Step
from sphinx_docalc.project.evidence import Differs, FallsShort, RestsOnFailure, Undecided
from sphinx_docalc.project.models.checks import check_step
from sphinx_docalc.project.steps.equalities import Grounds, judge_equality
from sphinx_docalc.project.steps.reasons import judge_separation, with_conditions, with_stated
from sphinx_docalc.project.verdicts import PastLimit, Status, Verdict


def judge_in_model(model: Model, equation: Equation, step: Step, reason: Reason, grounds: Grounds) -> Verdict:
    def evaluated(stated: Equation) -> Verdict:
        return check_step(model, stated.left, replace(step, relation=Relation.EQUAL, right=stated.right))

    verdict = check_step(model, equation.left, step)
    if verdict.verified:
        verdict = _with_citation(verdict, model, equation, step.relation, grounds)
    verdict = with_stated(
        verdict,
        [
            *((each, judge_separation(model.graph, each)) for each in reason.separations),
            *((each, evaluated(each)) for each in reason.equations),
        ],
    )
    return with_conditions(verdict, reason, reason.separations)


def _with_citation(
    evaluated: Verdict, model: Model, equation: Equation, relation: Relation, grounds: Grounds
) -> Verdict:
    if failed := tuple(RestsOnFailure(lemma.name) for lemma in grounds.lemmas if not lemma.ok):
        return Verdict(Status.UNPROVED, failed)
    # A result of this model, or an assumption, is true of its numbers and not of its graph.
    numeric = grounds.citation.assumption or any(isinstance(each.setting, Model) for each in grounds.lemmas)
    if relation is not Relation.EQUAL or grounds.is_open or numeric or not _is_symbolic(equation):
        return evaluated
    verdict = judge_equality(_implied_graph(model, equation), equation, replace(grounds, earlier=None))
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
    return dataclasses.replace(model.graph, levels=levels)


def _is_symbolic(equation: Equation) -> bool:
    """Once numbers are put in, or worlds are mixed, only evaluation can follow a step."""
    sides = (equation.left, equation.right)
    events = (event for side in sides for term in terms(side) for event in term.outcomes + term.conditions)
    left, right = ({part.value for part in walk(side) if isinstance(part, Number)} - {1} for side in sides)
    factual = not any(isinstance(event, Counterfactual) for event in events)
    return factual and all(map(terms, sides)) and left == right
