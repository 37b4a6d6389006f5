r"""LaTeX needs no space in `\sum_zP(z)`, `yP(y)` or `\sum_yyP(y)`, so some words are several symbols."""

import re

from sphinx_docalc.notation.formulas.context import PROBABILITY, Context
from sphinx_docalc.notation.text.tokens import Kind, Token, Tokens, text_at

_BEFORE_CALL = re.compile(r"(.+?)(?:Pr|P|p|E|do)")
_MEAN = re.compile(r"([^\W\d])\1(?:Pr|P|p)?")


def unglued(tokens: Tokens, context: Context) -> list[Token]:
    found: list[Token] = []
    for at, token in enumerate(tokens):
        if len(token.text) > 1 and token.kind is Kind.WORD and not context.names.find(token.text):
            found += _parts(tokens, at, context)
        else:
            found.append(token)
    return found


def _parts(tokens: Tokens, at: int, context: Context) -> tuple[Token, ...]:
    token, names = tokens[at], context.names
    is_subscript = text_at(tokens, at - 1) == "_"
    if at > 1 and is_subscript and context.is_sum(tokens, at - 2) and _MEAN.fullmatch(token.text):
        bound, rest = token.split(1)
        return (bound, *rest.split(1)) if len(rest.text) > 1 else (bound, rest)
    is_call = text_at(tokens, at + 1) in ("(", "[", "^*", "_") and token.text not in PROBABILITY
    glued = _BEFORE_CALL.fullmatch(token.text) if is_call and not context.quantity_at(tokens, at) else None
    if not glued or (is_subscript and names.find(f"{text_at(tokens, at - 2)}_{token.text}")):
        return (token,)
    return token.split(len(glued[1])) if len(glued[1]) == 1 or names.find(glued[1]) else (token,)
