"""Graphviz's DOT. Graphviz reads it; a scan first finds places, and what Graphviz would pass over."""

from __future__ import annotations

import html
import os
import re
import tempfile
from collections import Counter
from typing import Any

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.graphs.draft import Draft, require_few_edges, require_no_mark
from sphinx_docalc.notation.graphs.parsing import MAX_NESTING, OTHER_EDGE, TOO_DEEP, found, other_edge

_TOKEN = re.compile(
    rf"""(?P<comment>//.*|/\*[\s\S]*?\*/|\#.*|(?<!\d)%.*|(?i:\bstrict(?=\s+digraph\b)))
       | (?P<other_edge>{OTHER_EDGE}) | (?P<foreign_arrow><->?|[→←↔]) | ->
       | (?P<id>"(?:[^"\\]|\\[\s\S])*"|<(?:[^<>]|<[^<>]*>)*>|[\w.]+)
       | (?P<unclosed>["<]|/\*) | \n | \S""",
    re.VERBOSE,
)
_DIRECTIONS = {"": Arrow.FORWARD, "forward": Arrow.FORWARD, "back": Arrow.BACKWARD, "both": Arrow.BOTH}
_TAG = re.compile(r"</?(?:b|i|u|o|s|br|sub|sup|font|table|tr|td)\b[^<>]*>", re.IGNORECASE)
_BARE_MARK = re.compile(r"latent\s*[,;\]]")
_STANDARD_ERROR = 2


def read_dot(text: str, draft: Draft) -> None:
    scan = _Scan(text)
    dot, names = _parsed(scan.text), {}
    labels = {str(node): _label(node) for node in dot.nodes_iter()}
    uses = Counter([*labels, *labels.values()])
    for node in dot.nodes_iter():
        place, label = scan.place_of(node), labels[node]
        # Programs number their nodes, and keep the variable's name in the label.
        written = label if node.isdigit() and label[:1].isalpha() and uses[label] == 1 else str(node)
        name = names[str(node)] = draft.add_foreign_node(written, place)
        for key, value in node.attr.to_dict().items():
            if value:
                draft.mark(name, key, value)
        if position := _attribute(node, "pos"):
            draft.set_written_position(name, position, place)
        if label not in ("", written):
            draft.set_label(name, label, place)
    for key, value in dot.graph_attr.items():
        if value:
            require_no_mark(key, value, "the whole graph", scan.place_of(key))
    for edge in dot.edges_iter():
        place, arrow = scan.place_of(*edge), _DIRECTIONS.get(_attribute(edge, "dir"))
        ends = ("arrowhead",) * (arrow is not Arrow.BACKWARD) + ("arrowtail",) * (arrow is not Arrow.FORWARD)
        written = f"{edge[0]} -> {edge[1]}"
        if arrow is None or any(_attribute(edge, end) == "none" for end in ends):
            raise InvalidInput(f"{written} is drawn without its arrowhead, which has no meaning here", place)
        if any(_attribute(edge, end) == "odot" for end in ends):
            raise InvalidInput(other_edge(f"from {edge[0]} to {edge[1]}, with its circle,"), place)
        if "invis" in _attribute(edge, "style"):
            raise InvalidInput(
                f"{written} is invisible, so it is unclear whether it is a cause; remove it", place
            )
        for key, value in edge.attr.to_dict().items():
            if value and arrow is not Arrow.BOTH:
                require_no_mark(key, value, "the edge", place)
        draft.add_edges([names[edge[0]]], arrow, [names[edge[1]]], place)


def _attribute(item: Any, name: str) -> str:
    return str(item.attr.get(name) or "")


def _label(node: Any) -> str:
    label = re.sub(r"\\[nlr]", " ", _attribute(node, "label")).replace(r"\N", node)
    return html.unescape(_TAG.sub(lambda tag: " " * tag[0].lower().startswith("<br"), label)).strip()


class _Scan:
    """`text` is what Graphviz gets. It lacks `strict`, which would merge `A -> B` with `A <-> B`."""

    def __init__(self, text: str) -> None:
        self._places: dict[tuple[str, ...], Place] = {}
        self._row = self._row_start = self._depth = 0
        self._closed = self._in_attributes = self._after_arrow = self._after_equals = False
        self._last_name = ""
        self._edges = _EdgeCount()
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
        if not self._in_attributes:
            self._edges.add(written, is_name=bool(token["id"]))
        if token["id"] and not self._in_attributes:
            name = written.strip('"')
            self._places.setdefault((self._last_name, name) if self._after_arrow else (name,), place)
            self._places.setdefault((name,), place)
            self._last_name = name
        self._after_arrow = written == "->"
        is_value, self._after_equals = self._after_equals, written == "="
        is_bare_mark = self._in_attributes and not is_value and _BARE_MARK.match(token.string, token.start())
        return "latent=true" if is_bare_mark else written

    def _problem(self, token: re.Match[str]) -> str | None:
        if self._closed and token[0] != ";":
            return f"found {found(token[0])} after the closing brace; move it inside"
        if token["other_edge"]:
            return other_edge(token[0])
        if token["foreign_arrow"]:
            return f"DOT has no {token[0]}; write A -> B, and A -> B [dir=both] for a hidden common cause"
        if token[0] in ('""', "<>") and not self._after_equals and self._depth:
            return "a node needs a name"
        if token["unclosed"]:
            return f"this {token[0]} is never closed"
        if "\0" in token[0]:
            return "this text has a NUL character; save the file as UTF-8"
        return TOO_DEEP if self._depth > MAX_NESTING else None


class _EdgeCount:
    """`{A B} -> {C D}` is four edges, and Graphviz would make millions of them before any limit is met."""

    def __init__(self) -> None:
        self._names = self._edges = self._tails = self._operand = 0
        self._outer: list[tuple[int, int]] = []
        self._previous = ""

    def add(self, written: str, *, is_name: bool) -> None:
        goes_on = self._previous in ("->", ",", ":") or self._previous.lower() == "subgraph"
        if written == "->":
            self._tails, self._operand = self._operand, 0
        elif written == "{":
            self._outer.append((self._tails if self._previous != ";" else 0, self._names))
            self._tails = self._operand = 0
        elif written == "}" and self._outer:
            self._tails, before = self._outer.pop()
            self._operand = self._names - before
            self._edges += self._tails * self._operand
        elif is_name:
            self._tails, self._operand = (self._tails, self._operand + 1) if goes_on else (0, 1)
            self._names, self._edges = self._names + 1, self._edges + self._tails
        self._previous = written
        require_few_edges(self._edges)


def _parsed(text: str) -> Any:
    """Graphviz says what is wrong only on standard error, and reads on after a warning."""
    from pygraphviz import AGraph, DotError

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
