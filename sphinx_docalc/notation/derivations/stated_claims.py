"""Claims such as `backdoor(X, Y | Z)` in a reason."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.claims.graph_claims import is_claim_keyword, keyword_of, read_graph_claim
from sphinx_docalc.notation.claims.syntax import GraphClaim
from sphinx_docalc.notation.derivations.clauses import fills_clause, with_denial
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.text.tokens import Tokens, outside_brackets

_LONGEST = 80


def _calls(tokens: Tokens) -> Iterator[tuple[int, int, str]]:
    """Each claim's start, its bracket and its keyword. That is one token, or three as in `back-door`."""
    for opener, token in enumerate(tokens):
        for start in (opener - 3, opener - 1) if token.text == "(" and not token.gap else ():
            is_joined = start >= 0 and not any(each.gap for each in tokens[start + 1 : opener])
            if is_joined and is_claim_keyword(keyword := keyword_of(tokens[start : opener + 1])[0]):
                yield start, opener, keyword
                break


def stated_claims(tokens: Tokens, context: Context) -> Iterator[GraphClaim]:
    """One that is hedged, or that doesn't read as a claim, as `fork(Z)` doesn't, is only a comment."""
    prose = Prose(tokens, context)
    for at, opener, keyword in _calls(tokens):
        if keyword == "identifiable" and with_denial(prose, range(at, len(tokens)))[0].start == 0:
            raise InvalidInput("this claim wouldn't be checked here; put it in a do:claim", tokens[at].place)
        # Farthest first, so that the cut graph or the list after the brackets is taken in.
        near = tokens[: opener + _LONGEST]
        for end in reversed([*outside_brackets(near, opener), len(near)]):
            span, denied = with_denial(prose, range(at, end))
            if fills_clause(prose, span) and (claim := _whole_claim(prose, at, end)):
                yield replace(claim, denied=denied)
                break


def _whole_claim(prose: Prose, start: int, end: int) -> GraphClaim | None:
    """None also where its list may go on, as in `parents(Y) = X and Z`."""
    is_list = any(prose.text(at) in ("=", "at") for at in range(start, end))
    if is_list and prose.context.names.knows(prose.text(end + 1)):
        return None
    with suppress(InvalidInput):
        return read_graph_claim(prose.tokens[start:end], prose.context)
    return None
