"""What the statements of the arrow syntax, such as `Z -> X -> Y; latent Z`, say about a graph."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fractions import Fraction
from itertools import chain, islice

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Level, Nodes
from sphinx_docalc.notation.graphs.draft import Draft
from sphinx_docalc.notation.graphs.spellings import arrow_of, ends_of_arrow, spelt_name
from sphinx_docalc.notation.graphs.statements import (
    Edges,
    Group,
    Marking,
    NamedSet,
    Node,
    Statement,
    Values,
    Word,
    parse_arrows,
)

# Looking for a near name is slow, and a long list of new names is no slip.
_NAMES_COMPARED = 5


def read_arrows(text: str, draft: Draft) -> None:
    reader = _Reader(draft)
    for statement in sorted(parse_arrows(text), key=_turn):
        match statement:
            case Edges():
                reader.edges(statement)
            case Marking("latent", group):
                draft.latent.update(reader.described(group))
            case Marking(_, group):
                draft.selection.update(dict.fromkeys(reader.described(group)))
            case Values(group, values):
                for node in reader.described(group):
                    draft.set_levels(node, tuple(map(_level, values)), values[0].place)
            case NamedSet(title, members):
                reader.named_set(title, members)


def _turn(statement: Statement) -> int:
    """Edges come first, so that the other statements can be held against the nodes in use."""
    return 0 if isinstance(statement, Edges) else 2 if isinstance(statement, NamedSet) else 1


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def edges(self, statement: Edges) -> None:
        first, *groups = [[*map(self._nodes, group)] for group in statement.groups]
        arrows, lefts = statement.arrows, sum(first, ())
        for arrow, items in zip(arrows, groups, strict=True):
            rights = ends_of_arrow(items, arrow.place, is_last=arrow is arrows[-1])
            self._draft.add_edges(lefts, arrow_of(arrow.text), rights, arrow.place)
            lefts = items[-1]

    def described(self, group: Group) -> Nodes:
        """A slip here would leave the node that was meant without its mark, so it is an error."""
        known = {name.casefold(): name for name in self._draft.nodes}
        new = (each for each in map(_name_in, chain(*group)) if each[0] not in self._draft.nodes)
        for name, place in islice(new, _NAMES_COMPARED):
            # V1 is no slip for V10.
            others = [each for each in known if _unnumbered(each) != _unnumbered(name.casefold())]
            if near := get_close_matches(name.casefold(), others, 1) or {name.casefold()} & known.keys():
                advice = f"If {name} is another node, write it on a line of its own too."
                raise InvalidInput(
                    f"no edge has the node {name}; did you mean {known[min(near)]}? {advice}", place
                )
        return self._nodes(chain(*group))

    def named_set(self, title: Node, listed: list[Node]) -> None:
        draft, members = self._draft, list[str]()
        for node in (title, *listed):
            name, place = _name_in(node)
            if node.details:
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

    def _nodes(self, nodes: Iterable[Node]) -> Nodes:
        return tuple(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        name = self._draft.add_node(*_name_in(node))
        for written in node.details:
            if written[0].kind == "label":
                self._draft.set_label(name, _unquoted(written[0].text), written[0].place)
            else:
                x, y = (float(_number(each.text)) for each in written)
                self._draft.set_position(name, x, y, written[0].place)
        return name


def _unnumbered(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _name_in(node: Node) -> tuple[str, Place]:
    return spelt_name(node.name.text), node.name.place


def _unquoted(label: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", label[1:-1])


def _number(written: str) -> Fraction:
    return Fraction(written.replace("−", "-"))


def _level(word: Word) -> Level:
    if word.kind == "number":
        return _number(word.text)
    return _unquoted(word.text) if word.kind == "label" else spelt_name(word.text)
