"""Words that turn a statement into its opposite, or make it a mere condition."""

import re

from sphinx_docalc.notation.derivations.prose import Prose

_BEFORE = r"(?:(?:not|isn't) (?:true|the case) that|false that|do(?: not|n't) have(?: that)?)"
_AFTER = r"(?:(?:does not|doesn't|need not) hold|fails|(?:is not|isn't) true|is (?:false|wrong|incorrect))"
_ENDS_IN_DENIAL = re.compile(rf"(?:^| )({_BEFORE}|not|¬)$")
_STARTS_WITH_DENIAL = re.compile(rf"{_AFTER}(?= |$)")
_DENIAL_OF_STEP = re.compile(
    rf"^(?:but )?(?:(?:this|which|that|it) )?{_AFTER}\b|\b{_BEFORE}\W*$", re.IGNORECASE
)
_CONDITIONS = ("if", "when", "whenever", "where", "provided", "assuming", "unless", "long", "suppose")
_LONGEST = 5


def with_denial(prose: Prose, span: range) -> tuple[range, bool]:
    """The span of a statement with any words that deny it, and whether there are some."""

    def words(start: int, end: int) -> str:
        return " ".join(prose.text(at).lower() for at in range(start, end))

    if before := _ENDS_IN_DENIAL.search(words(span.start - _LONGEST, span.start)):
        return range(span.start - len(before[1].split()), span.stop), True
    if after := _STARTS_WITH_DENIAL.match(words(span.stop, span.stop + _LONGEST)):
        return range(span.start, span.stop + len(after[0].split())), True
    return span, False


def denies_step(words: str) -> bool:
    return bool(_DENIAL_OF_STEP.search(words))


def is_supposed(prose: Prose, start: int) -> bool:
    """`if P(x) > 0` doesn't say that P(x) is positive."""
    return any(prose.text(at).lower() in _CONDITIONS for at in range(start))
