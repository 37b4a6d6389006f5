"""The names of reasons, worded so that an author can write them after `by`."""

from collections.abc import Sequence

from sphinx_docalc.kernel.moves import (
    Criterion,
    LemmaUse,
    Move,
)
from sphinx_docalc.notation.derivations.syntax import Citation
from sphinx_docalc.report.document import Mention, Phrase
from sphinx_docalc.report.phrases import Part, listed, phrase


def citation_phrase(citation: Citation) -> Phrase:
    """Such as `rules 2 and 3`, or `the back-door criterion and lemma first-leg`."""
    return listed(_cited(citation)) or ("no reason",)


def reason_for(moves: Sequence[Move]) -> Phrase:
    """The reason that cites just these moves."""
    substitutes = any(isinstance(move, LemmaUse) and move.name is None for move in moves)
    return listed([*_cited(Citation.of(moves)), *(["substitution"] if substitutes else [])])


def _cited(citation: Citation) -> list[Part]:
    cited: list[Part] = []
    if rules := sorted(citation.rules):
        cited.append(phrase("rule " if len(rules) == 1 else "rules ", listed(map(str, rules))))
    cited += (f"the {each.value} criterion" for each in Criterion if each in citation.criteria)
    cited += (phrase("lemma ", Mention(name)) for name in citation.lemmas)
    if citation.graph:
        cited.append("truncated factorisation")
    if citation.assumption:
        cited.append("assumption")
    if citation.probability:
        cited.append("probability and algebra")
    return cited
