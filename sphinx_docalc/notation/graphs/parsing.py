"""What the readers of the three graph syntaxes share: places, and syntax errors in plain words."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from sphinx_docalc.errors import InvalidInput, Place

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

MAX_NESTING = 50
TOO_DEEP = f"braces may be nested at most {MAX_NESTING} deep"

# dagitty's edge kinds for equivalence classes, which a DAG doesn't have.
OTHER_EDGE = r"<-+@|@-+[@>]?|-+@|--+(?![->])|[—–](?!>)"


def place_at(text: str, offset: int) -> Place:
    return Place(text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1)


def place_of(token: Token) -> Place:
    return Place((token.line or 1) - 1, (token.column or 1) - 1)


def other_edge(written: str) -> str:
    return (
        f"the edge {written[:60]} has no meaning here: write -> for a cause, or <-> for a hidden common cause"
    )


@cache
def _parser(grammar: str) -> Lark:
    from lark import Lark

    return Lark(grammar, parser="lalr")


def parse_statements(grammar: str, text: str, complain: Callable[[str, set[str]], str]) -> list[Tree[Token]]:
    """`complain` words an error, from the rest of the line and the terminals that could have come."""
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        tree = _parser(grammar).parse(text)
    except UnexpectedToken as error:
        at_end = error.token.type == "$END"
        offset = len(text.rstrip()) if at_end else error.token.start_pos
        expected = error.accepts or error.expected
    except UnexpectedCharacters as error:
        offset, expected = error.pos_in_stream, error.allowed
    else:
        return subtrees_of(tree)
    raise InvalidInput(complain(text[offset:].partition("\n")[0], expected), place_at(text, offset))


def found(rest: str) -> str:
    """The start of what couldn't be read."""
    words = rest.split()
    return f"“{words[0][:20]}”" if words else "the end of the line"


def tokens_of(tree: Tree[Token]) -> list[Token]:
    return [each for each in tree.children if isinstance(each, str)]


def subtrees_of(tree: Tree[Token]) -> list[Tree[Token]]:
    return [each for each in tree.children if not isinstance(each, str)]
