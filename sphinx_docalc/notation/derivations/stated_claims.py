"""Claims such as `backdoor(X, Y | Z)` in a reason."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.claims.graph_claims import is_claim_keyword, keyword_of, read_graph_claim
from sphinx_docalc.notation.claims.syntax import GraphClaim
from sphinx_docalc.notation.derivations.denials import with_denial
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.text.tokens import Tokens, outside_brackets

_GOES_ON = ("in", "at", "given", "conditional", "with", "without", "once", "after")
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
    """What doesn't read as a claim, as `fork(Z)` doesn't, is only a comment."""
    prose = Prose(tokens, context)
    for at, opener, keyword in _calls(tokens):
        if keyword == "identifiable":
            raise InvalidInput("this claim wouldn't be checked here; put it in a do:claim", tokens[at].place)
        for end in _ends(prose, opener):
            with suppress(InvalidInput):
                claim = read_graph_claim(tokens[at:end], context)
                yield replace(claim, denied=with_denial(prose, range(at, end))[1])
                break


def _ends(prose: Prose, opener: int) -> Iterator[int]:
    """Where a claim may stop, farthest first: before words that can't be a part of it."""
    tokens = prose.tokens[: opener + _LONGEST]
    for end in reversed([*outside_brackets(tokens, opener), len(tokens)]):
        text, after = prose.text(end).lower(), prose.text(end + 1)
        lists_more = text in ("and", ",", ";") and prose.context.names.knows(after)
        names_graph = "G" in (prose.text(at) for at in range(end, end + 4))
        is_stop = text in ("", ",", ";", ".", "is") or (prose.is_word(end) and text not in _GOES_ON)
        if is_stop and not (lists_more or names_graph):
            yield end
