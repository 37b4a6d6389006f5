"""What a reader is told on answering a quiz, or on picking a step of a flawed derivation."""

from collections.abc import Iterable

from msgspec.structs import replace

from sphinx_docalc.extension.render.view import Answer, Line
from sphinx_docalc.project.evidence import Justified
from sphinx_docalc.project.outcomes import Choice
from sphinx_docalc.project.verdicts import Status, Verdict
from sphinx_docalc.report.verdicts import MEANINGS, citation_phrase, explain

UNDECIDED = "The checker couldn't decide this."


def quiz_answers(choices: Iterable[Choice]) -> tuple[Answer, ...]:
    return tuple(map(_answer, choices))


def _answer(choice: Choice) -> Answer:
    label, verdict = citation_phrase(choice.citation), choice.verdict
    if verdict.verified:
        return Answer(label, "right", "Right.", explain(verdict))
    # The reason that works is left out, so that the reader can try again.
    why = explain(
        replace(verdict, evidence=tuple(e for e in verdict.evidence if not isinstance(e, Justified)))
    )
    if verdict.status is Status.UNPROVED:
        return Answer(label, "neutral", UNDECIDED, why)
    return Answer(label, "wrong", "No.", why)


def as_suspect(line: Line, verdict: Verdict) -> Line:
    """The line without its mark, which the reader sees only on picking it."""
    meaning = MEANINGS[verdict.status]
    if verdict.verified:
        picked = Answer((), "wrong", "Not this one: the step holds.", line.evidence)
    elif verdict.status in (Status.FALSE, Status.MISCITED):
        picked = Answer(
            (f"{verdict.status}",), "right", f"You found it. {_flaw(verdict, meaning)}", line.evidence
        )
    else:
        picked = Answer((), "neutral", UNDECIDED, line.evidence)
    return Line(line.statement, None, line.reason, comment=line.comment, if_picked=picked)


def _flaw(verdict: Verdict, meaning: str) -> str:
    return f"This step {'is ' * (verdict.status is Status.MISCITED)}{meaning}."
