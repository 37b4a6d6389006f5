"""The grammar of the arrow syntax. Statements are parted by new lines or `;`.

    statement := group (arrow group)* | "latent" group | "selection" group
               | group "in" "{" value ("," value)* "}" | node "=" "{" node* "}"
    group     := item ("," item)*
    item      := node | "{" node (","? node)* "}"
    node      := name (label | "at" "(" number "," number ")")*

Nearly every run reads a graph, and building a parser for this took longer than reading a course's graphs.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.notation.graphs.parsing import OTHER_EDGE, found, other_edge, place_at
from sphinx_docalc.notation.graphs.spellings import ARROWS, NAME

# A keyword is one only where it stands before a name, so that a node may be called `selection`.
_BEFORE_NAME = r"(?: *:| (?! *(?:(?:in|at) *[{(]|\\(?:to|gets|in|\w+arrow)\b))(?= *[\w\\{$]))"
_PATTERNS = {
    "arrow": "|".join(ARROWS.values()),
    "name": NAME,
    "number": r"[-+−]?(?:\d{1,20}/[1-9]\d{0,20}|(?:\d{0,20}\.)?\d{1,20}(?:e[-+]?\d\d?)?)(?!\w)",
    "label": r'"(?:[^"\\\n]|\\.)*"|“[^”\n]*”',
    "latent": rf"(?i:latents?|unobserved){_BEFORE_NAME}",
    "selection": rf"(?i:selection){_BEFORE_NAME}",
    "in": r"(?:in|\\in|∈)(?=[ $]*\\?\{)",
    "at": r"at(?= *\()",
    "{": r"\\?\{",
    "}": r"\\?\}",
    "(": r"\(",
    ")": r"\)",
    "=": "=",
    ",": r",(?:(?:[ $]|#\s[^\n]*|%[^\n]*)*+\n)*",
    ";": r"[;\n]+|\\\\|\.(?=[ $]*(?:\n|\Z))",
}
_TERMINALS = {kind: re.compile(pattern) for kind, pattern in _PATTERNS.items()}
_IGNORED = re.compile(r"[ $&~]+|\\[,;:! ()\[\]]|\\q?quad(?![a-z])|#(?=\s|\Z)[^\n]*|(?<!\d)%[^\n]*")
_EXPECTED = {
    "name": "a name",
    "number": "a number",
    ",": "a comma",
    "in": "in {...}",
    "}": "}",
    ")": ")",
    ";": "a new line or ;",
}


class Word(Struct, frozen=True):
    kind: str
    text: str
    place: Place


class Node(Struct, frozen=True):
    """A detail is a label, or the two numbers of a position."""

    name: Word
    details: list[tuple[Word, ...]]


Group = list[list[Node]]
"""Its items, each of which is one node or those in a pair of braces."""


class Edges(Struct, frozen=True):
    groups: list[Group]
    arrows: list[Word]


class Marking(Struct, frozen=True):
    """`latent U` or `selection S`."""

    mark: str
    group: Group


class Values(Struct, frozen=True):
    group: Group
    values: list[Word]


class NamedSet(Struct, frozen=True):
    title: Node
    members: list[Node]


Statement = Edges | Marking | Values | NamedSet


def parse_arrows(text: str) -> list[Statement]:
    return [*_Parser(text).statements()]


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = self._row = self._row_start = 0
        # The terminals that were tried in vain at this position.
        self._expected: list[str] = []
        self._move_to(0)

    def statements(self) -> Iterator[Statement]:
        while self._at < len(self._text):
            if not self._take(";"):
                yield from self._statement()
                if self._at < len(self._text):
                    self._expect(";")

    def _statement(self) -> Iterator[Statement]:
        if keyword := self._take("latent") or self._take("selection"):
            yield Marking(keyword.kind, self._group())
            return
        is_braced, group = self._sees("{"), self._group()
        if len(group) == 1 and not is_braced and self._take("="):
            self._expect("{")
            yield NamedSet(group[0][0], [] if self._take("}") else self._braced())
        elif self._take("in"):
            yield Values(group, self._values())
            while self._take(","):
                group = self._group()
                self._expect("in")
                yield Values(group, self._values())
        else:
            edges = Edges([group], [])
            while arrow := self._take("arrow"):
                edges.arrows.append(arrow)
                edges.groups.append(self._group())
            yield edges

    def _group(self) -> Group:
        group = [self._item()]
        while self._take(","):
            group.append(self._item())
        return group

    def _item(self) -> list[Node]:
        return self._braced() if self._take("{") else [self._node()]

    def _braced(self) -> list[Node]:
        nodes = [self._node()]
        while not self._take("}"):
            self._take(",")
            nodes.append(self._node())
        return nodes

    def _node(self) -> Node:
        node = Node(self._expect("name"), [])
        while detail := self._take("label") or self._take("at"):
            node.details.append((detail,) if detail.kind == "label" else self._position())
        return node

    def _position(self) -> tuple[Word, ...]:
        _, x, _, y, _ = map(self._expect, ("(", "number", ",", "number", ")"))
        return x, y

    def _values(self) -> list[Word]:
        self._expect("{")
        values: list[Word] = []
        while not values or self._take(","):
            values.append(self._take("name") or self._take("label") or self._expect("number"))
        self._expect("}")
        return values

    def _sees(self, kind: str) -> re.Match[str] | None:
        if not (match := _TERMINALS[kind].match(self._text, self._at)):
            self._expected.append(kind)
        return match

    def _take(self, kind: str) -> Word | None:
        if not (match := self._sees(kind)):
            return None
        word = Word(kind, match[0], Place(self._row, self._at - self._row_start))
        if "\n" in word.text:
            self._row += word.text.count("\n")
            self._row_start = self._at + word.text.rindex("\n") + 1
        self._move_to(match.end())
        return word

    def _move_to(self, at: int) -> None:
        while ignored := _IGNORED.match(self._text, at):
            at = ignored.end()
        self._at, self._expected = at, []

    def _expect(self, kind: str) -> Word:
        if word := self._take(kind):
            return word
        at = self._at if self._at < len(self._text) else len(self._text.rstrip())
        rest = self._text[at:].partition("\n")[0]
        raise InvalidInput(_complaint(rest, {*self._expected}), place_at(self._text, at))


def _complaint(rest: str, expected: set[str]) -> str:
    if edge := re.match(rf"{OTHER_EDGE}|o-+[>o]", rest):
        return other_edge(edge[0])
    if rest.startswith("%"):
        return "% straight after a digit is unclear; put a space before it if it starts a comment"
    if rest.startswith("#"):
        return "a comment needs a space after its #"
    if rest.startswith(('"', "“")) and "label" in expected:
        return "this label has no closing quote"
    if re.match("<?-+>|<-", rest) and "arrow" not in expected:
        return "no arrow can stand here; put each edge in a statement of its own, as in latent U; U -> X"
    if re.match(r"in *[\[(]", rest):
        return "list a variable's values in braces, as in X in {0, 1}"
    if re.match(r"(?i)\(?(?:hidden|latent|unobserved)\b", rest):
        return "mark a hidden variable in a statement of its own, as in latent U"
    if re.match(r"[-'′^._]|\d", rest):
        return (
            f"can't read {found(rest)}: an edge is written ->, and a name is a word such as X_1 or "
            'blood_pressure. Other text can be its label: B "blood pressure"'
        )
    if rest.startswith("["):
        return 'marks in square brackets belong inside dag {...}; here write latent U, or X "label"'
    if "arrow" in expected:
        hint = ". A name is one word, as in blood_pressure" if rest[:1].isalpha() else ""
        return f"expected an arrow such as ->, or ; before the next statement, but found {found(rest)}{hint}"
    wanted = [words for terminal, words in _EXPECTED.items() if terminal in expected]
    options = " or ".join(wanted) or "an arrow such as ->, or a set as in Z = {A, B}"
    return f"expected {options}, but found {found(rest)}"
