"""Graphviz's DOT. Graphviz reads it; a scan first finds places, and what Graphviz would pass over."""

from __future__ import annotations

import os
import re
import tempfile
from typing import Any

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.graph_draft import Draft
from sphinx_docalc.notation.graph_parsing import MAX_NESTING, OTHER_EDGE, TOO_DEEP, found, other_edge

_TOKEN = re.compile(
    rf"""(?P<comment>//.*|/\*[\s\S]*?\*/|\#.*|(?<!\d)%.*|(?i:\bstrict\b))
       | (?P<other_edge>{OTHER_EDGE}) | (?P<foreign_arrow><->?|[→←↔]) | ->
       | (?P<id>"(?:[^"\\]|\\[\s\S])*"|<(?:[^<>]|<[^<>]*>)*>|[\w.]+)
       | (?P<unclosed>["<]|/\*) | \n | \S""",
    re.VERBOSE,
)
_DIRECTIONS = {"": Arrow.FORWARD, "forward": Arrow.FORWARD, "back": Arrow.BACKWARD, "both": Arrow.BOTH}
_NO = ("", "0", "false", "no")
_STANDARD_ERROR = 2


def read_dot(text: str, draft: Draft) -> None:
    scan = _Scan(text)
    dot, names = _parsed(scan.text), {}
    for node in dot.nodes_iter():
        place = scan.place_of(node)
        name = names[str(node)] = draft.add_foreign_node(str(node), place)
        if _attribute(node, "latent").lower() not in _NO or _attribute(node, "observed").lower() in _NO[1:]:
            draft.latent.add(name)
        if position := _attribute(node, "pos"):
            draft.set_written_position(name, position, place)
        if (label := _attribute(node, "label")) not in ("", r"\N", node):
            draft.set_label(name, re.sub(r"\\[nlr]", " ", label).replace(r"\N", node), place)
    for edge in dot.edges_iter():
        place, arrow = scan.place_of(*edge), _DIRECTIONS.get(_attribute(edge, "dir"))
        ends = ("arrowhead",) * (arrow is not Arrow.BACKWARD) + ("arrowtail",) * (arrow is not Arrow.FORWARD)
        written = f"{edge[0]} -> {edge[1]}"
        if arrow is None or any(_attribute(edge, end) == "none" for end in ends):
            raise InvalidInput(f"{written} is drawn without its arrowhead, which has no meaning here", place)
        if "invis" in _attribute(edge, "style"):
            raise InvalidInput(
                f"{written} is invisible, so it is unclear whether it is a cause; remove it", place
            )
        draft.add_edges([names[edge[0]]], arrow, [names[edge[1]]], place)


def _attribute(item: Any, name: str) -> str:
    return str(item.attr.get(name) or "")


class _Scan:
    """`text` is what Graphviz gets. It lacks `strict`, which would merge `A -> B` with `A <-> B`."""

    def __init__(self, text: str) -> None:
        self._places: dict[tuple[str, ...], Place] = {}
        self._row = self._row_start = self._depth = 0
        self._closed = self._in_attributes = self._after_arrow = False
        self._last_name = ""
        self.text = _TOKEN.sub(self._visit, text)

    def place_of(self, *nodes: str) -> Place:
        """Where a node, or an edge or else its head, is first written."""
        return self._places.get(nodes) or self._places.get(nodes[-1:], Place(0))

    def _visit(self, token: re.Match[str]) -> str:
        written, place = token[0], Place(self._row, token.start() - self._row_start)
        if "\n" in written:
            self._row += written.count("\n")
            self._row_start = token.start() + written.rindex("\n") + 1
        if token["comment"] or written == "\n":
            return re.sub(".", " ", written)
        if problem := self._problem(token):
            raise InvalidInput(problem, place)
        self._depth += (written == "{") - (written == "}")
        self._closed |= written == "}" and not self._depth
        self._in_attributes = written == "[" or (self._in_attributes and written != "]")
        if token["id"] and not self._in_attributes:
            name = written.strip('"')
            self._places.setdefault((self._last_name, name) if self._after_arrow else (name,), place)
            self._places.setdefault((name,), place)
            self._last_name = name
        self._after_arrow = written == "->"
        is_bare_mark = re.compile(r"latent\s*[,;\]]").match(token.string, token.start())
        is_value = token.string[: token.start()].rstrip().endswith("=") if is_bare_mark else False
        return "latent=true" if self._in_attributes and is_bare_mark and not is_value else written

    def _problem(self, token: re.Match[str]) -> str | None:
        if self._closed and token[0] != ";":
            return f"found {found(token[0])} after the closing brace; move it inside"
        if token["other_edge"]:
            return other_edge(token[0])
        if token["foreign_arrow"]:
            return f"DOT has no {token[0]}; write A -> B, and A -> B [dir=both] for a hidden common cause"
        if token["unclosed"]:
            return f"this {token[0]} is never closed"
        if "\0" in token[0]:
            return "this text has a NUL character; save the file as UTF-8"
        return TOO_DEEP if self._depth > MAX_NESTING else None


def _parsed(text: str) -> Any:
    """Graphviz says what is wrong only on standard error, and reads on after a warning."""
    from pygraphviz import AGraph, DotError  # type: ignore[import-untyped]

    dot, terminal = None, os.dup(_STANDARD_ERROR)
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), _STANDARD_ERROR)
        try:
            dot = AGraph().from_string(text)
        except (DotError, UnicodeError):
            pass
        finally:
            os.dup2(terminal, _STANDARD_ERROR)
            os.close(terminal)
        log.seek(0)
        complaint = log.readline().decode(errors="replace").strip()
    if dot is not None and not complaint:
        return dot
    line = re.search(r" in line (\d+)(?: of input)?", complaint)
    words = complaint.replace(line[0], "") if line else complaint
    row = min(int(line[1]) - 1, text.rstrip().count("\n")) if line else 0
    raise InvalidInput(
        f"Graphviz can't read this DOT: {words.partition(': ')[2] or 'syntax error'}", Place(row)
    )
