"""The verdict on one step, in a graph, a family or a model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation, Formula
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.syntax import Family
from sphinx_docalc.notation.derivations.syntax import (
    Citation,
    Reason,
    Relation,
    StatedRelation,
    Step,
    Unreadable,
)
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.project.evidence import NeedsAssumption, RestsOnFailure
from sphinx_docalc.project.outcomes import CheckedChain, Setting
from sphinx_docalc.project.steps.equalities import Grounds, judge_equality
from sphinx_docalc.project.steps.in_families import judge_in_family
from sphinx_docalc.project.steps.in_models import judge_in_model
from sphinx_docalc.project.steps.lemmas import Lemma
from sphinx_docalc.project.steps.reasons import with_conditions, with_stated
from sphinx_docalc.project.verdicts import Problem, Status, Verdict, refusal

# A step looks this far back in its block, besides at every chain that rests on an assumption.
EARLIER_CHAINS = 12


class Surroundings(Struct, frozen=True):
    """What a block gives to its steps. A lemma that can't be cited has the reason in its place."""

    setting: Setting
    lemmas: Mapping[str, Lemma | str] = field(default_factory=dict)
    assumptions: Sequence[Equation] = ()
    earlier: Sequence[CheckedChain] = ()
    # The assumptions that the earlier steps of this chain rest on.
    in_force: Sequence[Equation] = ()
    # An `assume` line can't be read.
    lacks_assumption: bool = False


def judge_step(around: Surroundings, left: Formula | Unreadable, step: Step) -> Verdict:
    if isinstance(left, Unreadable) and left.place.row >= step.place.row:
        return refusal(left)
    if isinstance(step.right, Unreadable):
        return refusal(step.right)
    if isinstance(step.reason, Unreadable):
        return refusal(step.reason)
    if isinstance(left, Unreadable):
        return Verdict(Status.UNPROVED, (RestsOnFailure(None),), step.place)
    try:
        verdict = _judge(around, Equation(left, step.right), step, step.reason)
        if around.lacks_assumption and step.reason.citation.assumption and not verdict.verified:
            verdict = Verdict(
                Status.UNPROVED, (Problem("this may rest on an assume line that can't be read"),)
            )
        if verdict.verified and step.reason.denies:
            cure = "write !=" if step.relation is Relation.EQUAL else "put not before it in a claim"
            raise InvalidInput(f"this holds, but the words beside it say that it doesn't; to deny it, {cure}")
    except (InvalidInput, WorkLimit) as error:
        verdict = refusal(error)
    return replace(verdict, place=step.place)


def _judge(around: Surroundings, equation: Equation, step: Step, reason: Reason) -> Verdict:
    setting, grounds = around.setting, _grounds(around, reason)
    if isinstance(setting, Model):
        return judge_in_model(setting, equation, step, reason, grounds)
    if step.relation not in (Relation.EQUAL, Relation.UNEQUAL):
        raise InvalidInput(f"{step.relation.value} compares numbers, so it needs a model: add :model:")
    if step.relation is Relation.UNEQUAL and reason.citation != Citation():
        raise InvalidInput("a rule or lemma can only show that two sides are equal, so != takes no citation")
    if isinstance(setting, Family):
        if step.relation is Relation.UNEQUAL:
            raise InvalidInput("!= is checked in one graph, not on a family")
        return judge_in_family(setting, equation, reason, grounds)
    return _judge_in_graph(setting, equation, step.relation, reason, grounds, around.in_force)


def _judge_in_graph(
    graph: Graph,
    equation: Equation,
    relation: Relation,
    reason: Reason,
    grounds: Grounds,
    assumed: Sequence[Equation],
) -> Verdict:
    def judge_relation(stated: StatedRelation) -> Verdict | None:
        if stated.relation is Relation.UNEQUAL:
            return _differ(graph, stated.sides, ())
        return (
            judge_equality(graph, stated.sides, grounds.opened())
            if stated.relation is Relation.EQUAL
            else None
        )

    if relation is Relation.UNEQUAL:
        verdict = _differ(graph, equation, assumed)
    else:
        verdict = _with_hint(judge_equality(graph, equation, grounds), graph, equation, grounds)
    verdict = with_stated(verdict, reason, partial(check_claim, graph), judge_relation)
    return with_conditions(verdict, reason, reason.separations)


def _differ(graph: Graph, sides: Equation, assumed: Sequence[Equation]) -> Verdict:
    """`a = b != a` must not pass just because its first step was assumed."""
    grounds = Grounds(Citation(graph=True, assumption=True), (), assumed) if assumed else Grounds()
    return judge_equality(graph, sides, grounds).denied()


def _with_hint(verdict: Verdict, graph: Graph, equation: Equation, grounds: Grounds) -> Verdict:
    if verdict.status is Status.FALSE and grounds.assumptions and not grounds.citation.assumption:
        citing = replace(grounds, citation=Citation(graph=True, assumption=True))
        if judge_equality(graph, equation, citing).verified:
            return replace(verdict, evidence=(NeedsAssumption(), *verdict.evidence))
    return verdict


def _grounds(around: Surroundings, reason: Reason) -> Grounds:
    lemmas = []
    for name in reason.citation.lemmas:
        lemma = around.lemmas[name]
        if isinstance(lemma, str):
            raise InvalidInput(lemma)
        if isinstance(lemma.setting, Model) and lemma.setting != around.setting:
            raise InvalidInput(f"{name} holds in one model, so it can be cited only in that model")
        lemmas.append(lemma)
    grounds = Grounds(reason.citation, lemmas, around.assumptions)
    if not around.earlier or not (grounds.is_open or reason.substitutes):
        return grounds
    old, recent = around.earlier[:-EARLIER_CHAINS], around.earlier[-EARLIER_CHAINS:]
    chains = (*(chain for chain in old if chain.assumptions), *recent)
    return replace(grounds, earlier=Lemma(None, chains, around.setting))
