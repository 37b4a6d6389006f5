"""The separations, relations and claims that a reason states, which are claims like any other."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from sphinx_docalc.kernel.criteria import criterion_equation
from sphinx_docalc.kernel.moves import CriterionUse, Factorisation, RuleUse
from sphinx_docalc.notation.claims.syntax import GraphClaim, Independence
from sphinx_docalc.notation.derivations.syntax import Citation, Reason, StatedRelation, StatedSeparation
from sphinx_docalc.project.evidence import Assumes, Justified, NonZero, ReasonFails, Undecided, WrongCondition
from sphinx_docalc.project.steps.conditions import is_condition
from sphinx_docalc.project.verdicts import Status, Verdict, worst
from sphinx_docalc.prover.prove import Means, by_search


def with_stated(
    step: Verdict,
    reason: Reason,
    judge_claim: Callable[[GraphClaim], Verdict | None],
    judge_relation: Callable[[StatedRelation], Verdict | None],
) -> Verdict:
    """The step's verdict, given those on what its reason states. None leaves a statement as a comment."""
    stated: list[tuple[StatedRelation | StatedSeparation | GraphClaim, Verdict | None]] = [
        *((each, judge_claim(Independence.of(each.separation, each.denied))) for each in reason.separations),
        *((each, judge_relation(each)) for each in reason.relations),
        *((each, judge_claim(each)) for each in reason.claims),
    ]
    failures, kept = [], [*step.evidence]
    for statement, verdict in stated:
        if verdict is None:
            continue
        if not verdict.verified:
            failures.append(Verdict(verdict.status, (ReasonFails(statement), *verdict.evidence)))
        else:
            kept += (
                each for each in verdict.evidence if isinstance(each, Assumes | NonZero) and each not in kept
            )
    if not failures:
        return replace(step, evidence=tuple(kept)) if step.verified else step
    # A false step is the larger news, and its evidence often covers the reason's.
    return worst([step, *failures])


def with_conditions(step: Verdict, reason: Reason, separations: Sequence[StatedSeparation]) -> Verdict:
    """Beside a cited rule, a separation must be that rule's condition."""
    rules = reason.citation.rules
    if not (step.verified and rules and separations):
        return step
    for justified in (each for each in step.evidence if isinstance(each, Justified)):
        uses = _rules_used(justified, reason.citation)
        if not uses and Factorisation() in justified.moves:
            return Verdict(Status.UNPROVED, (Undecided(),))
        for stated in separations if uses else ():
            if not stated.denied and not is_condition(justified.graph, stated.separation, uses, rules):
                return Verdict(Status.MISCITED, (WrongCondition(stated.separation, uses),))
    return step


def _rules_used(justified: Justified, citation: Citation) -> tuple[RuleUse, ...]:
    """A criterion that stands in for the cited rules counts as the rules that prove it."""
    moves = [*justified.moves]
    for move in justified.moves:
        if isinstance(move, CriterionUse) and move.criterion not in citation.criteria:
            theorem = by_search(justified.graph, criterion_equation(move), Means(citation.rules))
            moves += theorem.proof.moves if theorem else ()
    return tuple(move for move in moves if isinstance(move, RuleUse))
