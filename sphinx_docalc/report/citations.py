"""The names of reasons, worded so that an author can write them after `by`."""

from collections.abc import Sequence

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.moves import (
    Criterion,
    LemmaUse,
    Move,
)
from sphinx_docalc.notation.claims.syntax import GraphClaim, Independence
from sphinx_docalc.notation.derivations.syntax import Citation, StatedRelation, StatedSeparation
from sphinx_docalc.report.claim_phrases import claim_phrase
from sphinx_docalc.report.document import Math, Mention, Phrase
from sphinx_docalc.report.phrases import Part, listed, math, phrase


def citation_phrase(citation: Citation) -> Phrase:
    """Such as `rules 2 and 3`, or `the back-door criterion and lemma first-leg`."""
    return listed(_cited(citation)) or ("no reason",)


def reason_for(moves: Sequence[Move]) -> Phrase:
    """The reason that cites just these moves."""
    substitutes = any(isinstance(move, LemmaUse) and move.name is None for move in moves)
    return listed([*_cited(Citation.of(moves)), *(["substitution"] if substitutes else [])])


def stated_phrase(stated: StatedRelation | StatedSeparation | GraphClaim, graph: Graph | None) -> Phrase:
    match stated:
        case StatedRelation(sides, relation):
            left, sign, right = math(sides.left, graph), math(relation), math(sides.right, graph)
            return (
                Math(f"{left.plain} {sign.plain} {right.plain}", f"{left.latex} {sign.latex} {right.latex}"),
            )
        case StatedSeparation(separation, denied):
            return claim_phrase(Independence.of(separation, denied), graph)
    return claim_phrase(stated, graph)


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
