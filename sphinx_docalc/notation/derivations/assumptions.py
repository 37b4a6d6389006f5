"""An `assume` line. It is used for all values of its symbols, so it must not seem to say less than that."""

import re
from itertools import pairwise

from sphinx_docalc.kernel.formula import Equation, free_symbols, terms
from sphinx_docalc.notation.derivations.syntax import Assumption, Chain, Citation, Relation, Step, Unreadable
from sphinx_docalc.notation.names import Names

_ADVICE = "write the values that you mean into the equation, as in P(y | do(X = 1)) = P(y | X = 1)"
_GROUNDS = re.compile(r"(?i)\b(?:since|because)\b")
_EVENT = re.compile(r"(?i)\bPr?[(\[][^()\[\]]*[)\]]")
# Only the plainest cases. Other words are shown beside the assumption, which the page says is for all values.
_RESTRICTION = re.compile(
    r"(?i)= ?\w++(?! ?, ?\d)|\b(?:except|unless|for (?:some|one)|only (?:for|if|when|among))\b"
    r"|\b(?:is|equal to) \d|\b(?:in|for|if|among) (?:the )?(?:un)?(?:treated|exposed)\b(?! and)"
)
_WORD = re.compile(r"[^\W\d_]{2}")


def assumptions_of(chain: Chain, names: Names) -> dict[Equation, Assumption] | Unreadable:
    sides, stated = [chain.start], list[Assumption]()
    for step in chain.steps:
        if isinstance(assumption := _as_assumption(step, is_first=not stated), Unreadable):
            return assumption
        stated.append(assumption)
        sides.append(step.right)
    if fault := next((side for side in sides if isinstance(side, Unreadable)), None):
        return fault
    formulas = [side for side in sides if not isinstance(side, Unreadable)]
    if not any(map(terms, formulas)):
        return Unreadable(f"this has no probability, and can't narrow an assumption; {_ADVICE}", chain.place)
    for symbol in free_symbols(*formulas):
        word = symbol.look.spelling.name if symbol.look.spelling else ""
        if _WORD.match(word) and not names.find(word):
            node = symbol.variable
            advice = f"if it is one value, declare it in the graph, as in {node} in {{{word}, ...}}"
            return Unreadable(f"here {word} would stand for every value of {node}; {advice}", chain.place)
    return {Equation(*pair): each for pair, each in zip(pairwise(formulas), stated, strict=True)}


def _as_assumption(step: Step, *, is_first: bool) -> Assumption | Unreadable:
    reason = step.reason
    if step.relation is not Relation.EQUAL:
        return Unreadable("only an equation can be assumed", step.place)
    if isinstance(reason, Unreadable):
        return reason
    if reason.states or (not is_first and reason.citation != Citation()):
        return Unreadable("give each assumption a line of its own, with no reason", step.place)
    if reason.denies or _RESTRICTION.search(_EVENT.sub("", _GROUNDS.split(reason.comment)[0])):
        return Unreadable(f"words can't narrow or deny an assumption; {_ADVICE}", step.place)
    return Assumption(step.place, reason.comment)
