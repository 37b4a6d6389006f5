"""The answers that a `:quiz:` offers, each judged as if the step had cited it."""

from collections.abc import Sequence

from msgspec.structs import replace

from sphinx_docalc.kernel.moves import LemmaUse
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.derivations.syntax import Citation, Reason, Relation
from sphinx_docalc.project.evidence import Justified
from sphinx_docalc.project.outcomes import CheckedChain, CheckedStep, Choice, Setting
from sphinx_docalc.project.steps.judging import Surroundings, judge_step
from sphinx_docalc.prover.shapes import ALL_RULES

_USUAL_ANSWERS = (
    Citation(probability=True),
    *(Citation(rules=frozenset([rule])) for rule in sorted(ALL_RULES)),
)


def with_choices(around: Surroundings, chains: Sequence[CheckedChain]) -> list[CheckedChain]:
    """Every step gets the same answers, so that the list gives nothing away."""
    asked = [each for chain in chains for each in chain.steps if _can_be_asked(each, around.setting)]
    answers = dict.fromkeys([*_USUAL_ANSWERS, *map(_right_answer, asked)])

    def with_answers(checked: CheckedStep, earlier: Sequence[CheckedChain]) -> CheckedStep:
        if not _can_be_asked(checked, around.setting):
            return checked
        steps = (replace(checked.step, reason=Reason(answer)) for answer in answers)
        verdicts = (judge_step(replace(around, earlier=earlier), checked.left, step) for step in steps)
        return replace(checked, choices=tuple(map(Choice, answers, verdicts)))

    return [
        replace(chain, steps=tuple(with_answers(each, chains[:at]) for each in chain.steps))
        for at, chain in enumerate(chains)
    ]


def _can_be_asked(checked: CheckedStep, setting: Setting) -> bool:
    """In a model, a step that is only evaluated would pass with any answer."""
    evaluated = isinstance(setting, Model) and not any(
        isinstance(e, Justified) for e in checked.verdict.evidence
    )
    return checked.verdict.verified and checked.step.relation is Relation.EQUAL and not evaluated


def _right_answer(checked: CheckedStep) -> Citation:
    moves = [move for each in checked.verdict.evidence if isinstance(each, Justified) for move in each.moves]
    citation = Citation.of(moves)
    if not moves or citation.graph or any(isinstance(m, LemmaUse) and m.name is None for m in moves):
        return Citation(graph=True, assumption=citation.assumption)
    return citation
