"""dagitty's text format (Textor et al., 2016), as dagitty.net and the R package export a DAG."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.graphs.draft import LATENT_MARKS, NO, Draft, require_no_mark
from sphinx_docalc.notation.graphs.parsing import (
    MAX_NESTING,
    OTHER_EDGE,
    TOO_DEEP,
    found,
    other_edge,
    parse_statements,
    place_of,
    subtrees_of,
    tokens_of,
)
from sphinx_docalc.notation.graphs.spellings import ARROWS, arrow_of

if TYPE_CHECKING:
    from lark import Token, Tree

_GRAMMAR = rf"""
start: "dag"i ID? block
block: OPEN (setting | statement | ";" | comma)* "}}"
!comma: ","
setting: ID "=" ID
statement: (node | block) (ARROW (node | block))* options?
node: ID
options: "[" (option | ";" | ",")* "]"
option: ID ("=" ID)?

OPEN: "{{"
ARROW: /{"|".join(ARROWS.values())}/
ID: /"(?:[^"\\]|\\[\s\S])*"|-?(?:[\w.]|%[0-9A-F]{{2}})+/
%ignore /\s+|#(?=\s|\Z)[^\n]*|%(?![0-9A-F]{{2}})[^\n]*|\/\/[^\n]*|\/\*[\s\S]*?\*\//
"""

_SHORT = {"l": "latent", "u": "latent"}
_SELECTED = ("selected", "s")
# These mark the question that dagitty is asked. Here a claim or a formula says that.
_ROLES = ("exposure", "e", "source", "outcome", "o", "target", "adjusted", "a")


def read_dagitty(text: str, draft: Draft) -> None:
    _read(parse_statements(_GRAMMAR, text, _complaint)[0], draft, depth=0)


def _read(operand: Tree[Token], draft: Draft, depth: int) -> Nodes:
    """Adds a node, or all that a pair of braces holds, and gives the nodes in it."""
    first = tokens_of(operand)[0]
    if operand.data == "node":
        if first.startswith("-"):
            raise InvalidInput('a name with a hyphen needs quotes, as in "age-group"', place_of(first))
        return (draft.add_foreign_node(_text(first), place_of(first)),)
    if depth > MAX_NESTING:
        raise InvalidInput(TOO_DEEP, place_of(first))
    _require_plain_commas(subtrees_of(operand))
    for key, value in (tokens_of(each) for each in subtrees_of(operand) if each.data == "setting"):
        require_no_mark(_text(key), _text(value), "the whole graph", place_of(key))
    # A setting, such as the bounding box `bb`, only frames dagitty's own drawing.
    statements = (each for each in subtrees_of(operand) if each.data == "statement")
    return tuple(dict.fromkeys(node for each in statements for node in _statement(each, draft, depth + 1)))


def _require_plain_commas(parts: list[Tree[Token]]) -> None:
    """dagitty reads `U -> X, Y` as one edge and a node, where the arrow syntax has two edges."""
    for at, (before, comma, after) in enumerate(zip(parts, parts[1:], parts[2:], strict=False)):
        if comma.data == "comma" and before.data == after.data == "statement":
            lone, edges = sorted((before, after), key=lambda each: len(tokens_of(each)))
            ends = {*edges.scan_values(lambda _: True)}
            is_new = next(lone.scan_values(lambda _: True)) not in ends
            # Options show a node to be a statement of its own, unless they may be the edge's.
            goes_on = [each.data for each in parts[at + 3 : at + 4]] == ["comma"]
            has_options = len(lone.children) > 1 and (lone is before or goes_on)
            if tokens_of(edges) and not tokens_of(lone) and is_new and not has_options:
                advice = "write U -> {X Y} for two edges, or put ; for the comma"
                raise InvalidInput(
                    f"this comma can be read in two ways; {advice}", place_of(tokens_of(comma)[0])
                )


def _statement(statement: Tree[Token], draft: Draft, depth: int) -> list[str]:
    parts, arrows = subtrees_of(statement), tokens_of(statement)
    options = subtrees_of(parts.pop()) if parts[-1].data == "options" else []
    if options and not arrows and tokens_of(parts[0])[0] == "graph":
        # Older exports give the bounding box as `graph [bb="..."]`.
        return []
    groups = [_read(part, draft, depth) for part in parts]
    for lefts, arrow, rights in zip(groups, arrows, groups[1:], strict=False):
        draft.add_edges(lefts, arrow_of(arrow), rights, place_of(arrow))
    for key, *value in map(tokens_of, options):
        if not arrows:
            for node in groups[0]:
                _apply(key, _text(value[0]) if value else None, node, draft)
        elif key.lower() == "dir":
            raise InvalidInput("dagitty has no dir; write the edge as <- or <->", place_of(key))
        elif not value:
            raise InvalidInput(
                f"[{key}] here would mark the edge; mark the node on its own line", place_of(key)
            )
        elif any(arrow_of(arrow) is not Arrow.BOTH for arrow in arrows):
            require_no_mark(_text(key), _text(value[0]), "the edge", place_of(key))
    return [node for group in groups for node in group]


def _apply(key: Token, value: str | None, node: str, draft: Draft) -> None:
    name, place = _text(key).lower(), place_of(key)
    if (name := _SHORT.get(name, name)) in (*LATENT_MARKS, "observed"):
        draft.mark(node, name, "true" if value is None else value)
    elif name in _SELECTED and (value or "").lower() not in NO:
        draft.selection[node] = None
    elif name == "pos":
        draft.set_written_position(node, value or "", place, y_sign=-1)
    elif name == "label" and value:
        draft.set_label(node, value, place)
    elif value is None and name not in _ROLES:
        marks = "latent, selected, exposure, outcome and adjusted"
        raise InvalidInput(f"dagitty has no mark [{key}]; its marks are {marks}", place)


def _text(token: str) -> str:
    """Older exports write a space as %20."""
    return re.sub(r'\\(["\\])|\\\n', r"\1", token[1:-1]) if token.startswith('"') else unquote(str(token))


def _complaint(rest: str, expected: set[str]) -> str:
    if edge := re.match(OTHER_EDGE, rest):
        return other_edge(edge[0])
    if not expected - {"$END", "<END-OF-FILE>"}:
        return f"found {found(rest)} after the closing brace; move it inside"
    if not rest:
        return "this dagitty text ends too soon; a closing } or ] is missing"
    return f"can't read {found(rest)} here; dagitty statements look like A -> B or U [latent]"
