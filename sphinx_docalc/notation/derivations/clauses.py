"""Whether the words around a statement assert it, deny it, or only suppose it."""

import re
from itertools import count, takewhile

from sphinx_docalc.notation.derivations.prose import Prose

_BEFORE = r"(?:(?:not|isn't) (?:true|the case) that|false that|do(?: not|n't) have(?: that)?)"
_AFTER = (
    r"(?:(?:does not|doesn't|need not|cannot|can't) hold|never holds|fails"
    r"|(?:is not|isn't) (?:true|the case)|is (?:false|wrong|incorrect|violated))"
)
_ENDS_IN_DENIAL = re.compile(rf"(?:^| )((?:it is |it |we )?{_BEFORE}|not|¬)$")
_STARTS_WITH_DENIAL = re.compile(rf"(?:, which )?{_AFTER}(?= |$)")
_SUBJECT = r"(?:^|[,.] )(?:but )?(?:(?:this|which|that|it) )?"
_DENIAL_OF_STEP = re.compile(rf"(?i)(?:{_SUBJECT}{_AFTER}|\b{_BEFORE})\W*$")
_LONGEST_DENIAL = 6

# These start a sentence afresh, and those join a clause to it.
_STARTS = ("", "(", ";", ":", "since", "because", "∵")
_JOINS = ("and", "but", "so", "as", "hence", "thus", "therefore", "while", "that")
_ENDS = ("", ".", ",", ";", "!", "--", ")", "(")
_HEDGING = (
    "if when whenever where provided assuming suppose unless long would could might otherwise although "
    "though general such for given conditional in with without neither nor than under"
)
_HEDGES = frozenset(_HEDGING.split())


def with_denial(prose: Prose, span: range) -> tuple[range, bool]:
    """The span of a statement with any words that deny it, and whether it ends up denied."""

    def words(start: int, end: int) -> str:
        return " ".join(prose.text(at).lower() for at in range(start, end))

    before = _ENDS_IN_DENIAL.search(words(span.start - _LONGEST_DENIAL, span.start))
    after = _STARTS_WITH_DENIAL.match(words(span.stop, span.stop + _LONGEST_DENIAL))
    start = span.start - (len(before[1].split()) if before else 0)
    return range(start, span.stop + (len(after[0].split()) if after else 0)), bool(before) != bool(after)


def denies_step(words: str) -> bool:
    """ "Fails without positivity" is only a caveat."""
    return bool(_DENIAL_OF_STEP.search(words))


def fills_clause(prose: Prose, span: range) -> bool:
    """Whether it is asserted outright, unlike `if P(x) > 0` or the end of `600 out of 1000 = 0.6`."""
    opener, after = prose.text(span.start - 1).lower(), prose.text(span.stop).lower()
    if opener not in _STARTS + _JOINS or after not in _ENDS + _JOINS:
        return False
    if opener in ("and", ":") and prose.is_number(span.start - 2) and prose.is_number(span.start):
        return False
    before = takewhile(
        lambda word: word not in _STARTS, (prose.text(at).lower() for at in count(span.start - 1, -1))
    )
    return _HEDGES.isdisjoint(before) and not (after == "," and prose.text(span.stop + 1).lower() in _HEDGES)
