"""The arrow syntax: `Z -> X -> Y; latent Z`, in plain text, Unicode or LaTeX."""

from __future__ import annotations

import re
import unicodedata
from difflib import get_close_matches
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Level, Nodes
from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.graphs.draft import Draft, with_plain_subscripts
from sphinx_docalc.notation.graphs.parsing import (
    OTHER_EDGE,
    found,
    other_edge,
    parse_statements,
    place_of,
    subtrees_of,
    tokens_of,
)

if TYPE_CHECKING:
    from lark import Token, Tree

ARROWS = {
    Arrow.BOTH: r"<-+>|[↔⟷]|\\(?:long|dash)?leftrightarrow(?![a-z])",
    Arrow.FORWARD: r"[-–—−]+>|[→⟶]|\\(?:to|(?:long)?rightarrow)(?![a-z])",
    Arrow.BACKWARD: r"<[-–—−]++(?![>@])|[←⟵]|\\(?:gets|(?:long)?leftarrow)(?![a-z])",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
_FONT = r"\\(?:text|textit|textrm|mathrm|mathit|mathsf|mathbf)\s*"
_LETTER = rf"\\(?:var)?(?i:{_GREEK.replace(' ', '|')})(?![a-z])"
_WORD = rf"(?:{_FONT}\{{[^\W\d](?:\w|\\_)*\}}|{_LETTER}|[^\W\d_](?:[^\W_]|\\?_(?=\w))*)"
NAME = rf"{_WORD}(?:_\{{(?:\w+|{_FONT}\{{\w+\}})\}}|_\w+)?"

# A keyword is one only where it stands before a name, so that a node may be called `selection`.
_BEFORE_NAME = r"(?: *:| (?! *(?:(?:in|at) *[{(]|\\(?:to|gets|in|\w+arrow)\b))(?= *[\w\\{$]))"
_GRAMMAR = rf"""
start: _statement? (_END _statement?)*
_statement: edges | latent | selection | levels (_COMMA levels)* | named_set
edges: group (ARROW group)* _COMMA?
latent: _LATENT group
selection: _SELECTION group
levels: group _IN _OPEN _level (_COMMA _level)* _CLOSE
named_set: node "=" (braced | empty)
group: _item (_COMMA _item)*
_item: node | braced
braced: _OPEN node (_COMMA? node)* _CLOSE
empty: _OPEN _CLOSE
node: NAME (label | position)*
label: LABEL
position: _AT "(" NUMBER _COMMA NUMBER ")"
_level: NAME | NUMBER | LABEL

ARROW: /{"|".join(ARROWS.values())}/
NAME: /{NAME}/
NUMBER: /[-+−]?(?:\d{{1,20}}\/[1-9]\d{{0,20}}|(?:\d{{0,20}}\.)?\d{{1,20}}(?:e[-+]?\d\d?)?)(?!\w)/
LABEL: /"(?:[^"\\\n]|\\.)*"|“[^”\n]*”/
_LATENT.2: /(?i:latents?|unobserved){_BEFORE_NAME}/
_SELECTION.2: /(?i:selection){_BEFORE_NAME}/
_IN.2: /(?:in|\\in|∈)(?=[ $]*\\?\{{)/
_AT.2: /at(?= *\()/
_OPEN: /\\?\{{/
_CLOSE: /\\?\}}/
_END: /[;\n]+|\\\\|\.(?=[ $]*(?:\n|\Z))/
_COMMA: /,(?:(?:[ $]|#\s[^\n]*|%[^\n]*)*+\n)*/
%ignore /[ $&~]+|\\[,;:! ()\[\]]|\\q?quad(?![a-z])/
%ignore /#(?=\s|\Z)[^\n]*|(?<!\d)%[^\n]*/
"""

# Looking for a near name is slow, and a long list of new names is no slip.
_NAMES_COMPARED = 5

_EXPECTED = {
    "NAME": "a name",
    "NUMBER": "a number",
    "_COMMA": "a comma",
    "_CLOSE": "}",
    "RPAR": ")",
    "_END": "a new line or ;",
}


def read_arrows(text: str, draft: Draft) -> None:
    statements = parse_statements(_GRAMMAR, text, _complaint)
    reader = _Reader(draft)
    # Edges come first, so that the other statements can be held against the nodes in use.
    for statement in sorted(statements, key=lambda each: each.data != "edges"):
        match statement.data:
            case "edges":
                reader.edges(statement)
            case "latent":
                draft.latent.update(reader.described(subtrees_of(statement)[0]))
            case "selection":
                draft.selection.update(dict.fromkeys(reader.described(subtrees_of(statement)[0])))
            case "levels":
                reader.levels(statement)
    for statement in statements:
        if statement.data == "named_set":
            reader.named_set(statement)


def arrow_of(written: str) -> Arrow:
    return next(arrow for arrow, pattern in ARROWS.items() if re.fullmatch(pattern, written))


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def edges(self, statement: Tree[Token]) -> None:
        first, *groups = ([self._nodes(item) for item in subtrees_of(g)] for g in subtrees_of(statement))
        arrows, lefts = tokens_of(statement), sum(first, ())
        for arrow, items in zip(arrows, groups, strict=True):
            between_arrows = arrow is not arrows[-1]
            if between_arrows and len(items) > 2:
                raise InvalidInput(
                    "these commas can be read in two ways; put ; where one statement ends, "
                    "as in A -> B, C; D -> E",
                    place_of(arrow),
                )
            # Between two arrows, a comma ends one edge and starts the next.
            rights = items[0] if between_arrows else sum(items, ())
            self._draft.add_edges(lefts, arrow_of(arrow), rights, place_of(arrow))
            lefts = items[-1]

    def described(self, group: Tree[Token]) -> Nodes:
        """A slip here would leave the node that was meant without its mark, so it is an error."""
        known = {name.casefold(): name for name in self._draft.nodes}
        new = (each for each in map(_name_in, _node_trees(group)) if each[0] not in self._draft.nodes)
        for name, place in islice(new, _NAMES_COMPARED):
            # V1 is no slip for V10.
            others = [each for each in known if _unnumbered(each) != _unnumbered(name.casefold())]
            if near := get_close_matches(name.casefold(), others, 1) or {name.casefold()} & known.keys():
                advice = f"If {name} is another node, write it on a line of its own too."
                raise InvalidInput(
                    f"no edge has the node {name}; did you mean {known[min(near)]}? {advice}", place
                )
        return self._nodes(group)

    def levels(self, statement: Tree[Token]) -> None:
        written = tokens_of(statement)
        for node in self.described(subtrees_of(statement)[0]):
            self._draft.set_levels(node, tuple(map(_level, written)), place_of(written[0]))

    def named_set(self, statement: Tree[Token]) -> None:
        draft, members = self._draft, list[str]()
        title, *listed = _node_trees(statement)
        for node in (title, *listed):
            name, place = _name_in(node)
            if subtrees_of(node):
                raise InvalidInput("give a label or position on a line of its own, not in a set", place)
            if node is not title:
                if name not in draft.nodes and name not in draft.sets:
                    hint = "".join(
                        f"; did you mean {near}?" for near in get_close_matches(name, draft.nodes, 1)
                    )
                    raise InvalidInput(f"the graph has no node {name}{hint}", place)
                members += draft.sets.get(name, (name,))
        name, place = _name_in(title)
        draft.name_set(name, tuple(dict.fromkeys(members)), place)

    def _nodes(self, tree: Tree[Token]) -> Nodes:
        return tuple(map(self._node, _node_trees(tree)))

    def _node(self, node: Tree[Token]) -> str:
        name = self._draft.add_node(*_name_in(node))
        for detail in subtrees_of(node):
            written = tokens_of(detail)
            if detail.data == "label":
                self._draft.set_label(name, _unquoted(written[0]), place_of(written[0]))
            else:
                x, y = (float(_number(each)) for each in written)
                self._draft.set_position(name, x, y, place_of(written[0]))
        return name


def _unnumbered(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _node_trees(tree: Tree[Token]) -> list[Tree[Token]]:
    return (
        [tree] if tree.data == "node" else [node for each in subtrees_of(tree) for node in _node_trees(each)]
    )


def _name_in(node: Tree[Token]) -> tuple[str, Place]:
    token = tokens_of(node)[0]
    return spelt_name(token), place_of(token)


def spelt_name(written: str) -> str:
    r"""`X_{1}` and `X₁` are `X_1`, `\text{age}` is `age`, and `\alpha` is `α`."""
    if written.isascii() and "\\" not in written and "{" not in written:
        return str(written)
    word = re.sub(_LETTER, _greek_letter, re.sub(_FONT, "", written))
    return with_plain_subscripts(re.sub(r"[\\{}]", "", word))


def _greek_letter(command: re.Match[str]) -> str:
    name = command[0][1:].removeprefix("var")
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


def _unquoted(label: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", label[1:-1])


def _number(written: str) -> Fraction:
    return Fraction(written.replace("−", "-"))


def _level(token: Token) -> Level:
    if token.type == "NUMBER":
        return _number(token)
    return _unquoted(token) if token.type == "LABEL" else spelt_name(token)


def _complaint(rest: str, expected: set[str]) -> str:
    if edge := re.match(rf"{OTHER_EDGE}|o-+[>o]", rest):
        return other_edge(edge[0])
    if rest.startswith("%"):
        return "% straight after a digit is unclear; put a space before it if it starts a comment"
    if rest.startswith("#"):
        return "a comment needs a space after its #"
    if rest.startswith(('"', "“")) and "LABEL" in expected:
        return "this label has no closing quote"
    if re.match("<?-+>|<-", rest) and "ARROW" not in expected:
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
    if "ARROW" in expected:
        hint = ". A name is one word, as in blood_pressure" if rest[:1].isalpha() else ""
        return f"expected an arrow such as ->, or ; before the next statement, but found {found(rest)}{hint}"
    wanted = [words for terminal, words in _EXPECTED.items() if terminal in expected]
    options = " or ".join(wanted) or "an arrow such as ->, or a set as in Z = {A, B}"
    return f"expected {options}, but found {found(rest)}"
