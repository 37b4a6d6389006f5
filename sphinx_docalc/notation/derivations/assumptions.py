"""An `assume` line. It is used for all values of its symbols, so it must not seem to say less than that."""

import re
from itertools import pairwise

from sphinx_docalc.kernel.formula import Equation, free_symbols
from sphinx_docalc.notation.derivations.syntax import Assumption, Chain, Citation, Relation, Step, Unreadable
from sphinx_docalc.notation.names import Names

_GROUNDS = re.compile(r"(?i)\b(?:since|because)\b")
# This is taken for granted anyway.
_POSITIVITY = re.compile(
    r"(?i)(?:\b(?:if|when(?:ever)?|where|provided)(?: that)? )?P\([^()]*\) ?> ?0(?![.\d]\d)"
)
_RESTRICTION = re.compile(
    r"(?i)[=<>∈]|(?:^|[,;(] ?|\bbut )(?:if|when(?:ever)?|where|given|only|unless|except|among|provided"
    r"|for(?! (?:all|every|each|any|simplicity|now|the (?:sake|moment))\b))\b"
)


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
    for symbol in free_symbols(*formulas):
        word = symbol.look.spelling.name if symbol.look.spelling else ""
        if len(word) > 1 and word.isalpha() and not names.find(word):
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
    if reason.denies or _RESTRICTION.search(_POSITIVITY.sub("", _GROUNDS.split(reason.comment)[0])):
        advice = "write the values that you mean into the equation, as in P(y | do(X = 1)) = P(y | X = 1)"
        return Unreadable(f"words can't narrow or deny an assumption; {advice}", step.place)
    return Assumption(step.place, reason.comment)
