"""A graph while it is read. Each of the three syntaxes fills one in, so all get the same checks."""

import re
from collections.abc import Iterable
from typing import TypeVar

from sphinx_docalc.errors import InvalidInput, Place, WorkLimit
from sphinx_docalc.graphs.graph import Edge, Graph, Level, Nodes
from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.graphs.spellings import with_plain_subscripts
from sphinx_docalc.notation.text.tokens import plain_letters

MAX_NODES = 2_000
MAX_EDGES = 50_000
MAX_COORDINATE = 1e9

LATENT_MARKS = ("latent", "unobserved", "hidden")
NO = ("0", "0.0", "false", "no")

_Detail = TypeVar("_Detail")


def require_few_edges(count: int) -> None:
    if count > MAX_EDGES:
        raise WorkLimit(f"a graph may have at most {MAX_EDGES:,} edges")


def marks_latent(key: str, value: str) -> bool:
    """Whether an attribute says that its node is unobserved. Tools have several words for that."""
    key, is_set = key.lower(), value.lower() not in NO
    return (key in LATENT_MARKS and is_set) or (key == "observed" and not is_set)


def require_no_mark(key: str, value: str, holder: str, place: Place) -> None:
    """On an edge or on the whole graph, it would hide nothing."""
    if marks_latent(key, value):
        raise InvalidInput(f"{key} here would mark {holder}; mark the node itself, as in U [latent]", place)


class Draft:
    def __init__(self, base: Graph | None = None) -> None:
        base = base or Graph(())
        # What comes from the base has no place in this text.
        self.nodes: dict[str, Place | None] = dict.fromkeys(base.nodes)
        self._directed: dict[Edge, Place | None] = dict.fromkeys(base.directed)
        self._bidirected = dict.fromkeys(base.bidirected)
        self._edges_written = len(base.directed) + len(base.bidirected)
        self.latent = set(base.latent)
        self._hidden_in_base = set(base.latent)
        self.selection = dict.fromkeys(base.selection)
        self.sets = dict(base.sets)
        self._levels, self._labels = dict(base.levels), dict(base.labels)
        self._positions = dict(base.positions)
        self._given_here: set[tuple[str, str]] = set()
        self._foreign_names: dict[str, str] = {}

    def add_node(self, name: str, place: Place) -> str:
        self.nodes.setdefault(name, place)
        if len(self.nodes) > MAX_NODES:
            raise WorkLimit(f"a graph may have at most {MAX_NODES:,} nodes")
        return name

    def add_foreign_node(self, written: str, place: Place) -> str:
        """dagitty and DOT allow any text as a name. Formulas need a word, so the text becomes its label."""
        is_word = re.fullmatch(r"[^\W\d_]\w*(?<!_)", written)
        name = written if is_word else "_".join(re.findall(r"[^\W_]+", written))
        if not name:
            raise InvalidInput(
                f"the name “{written}” has no letter; names are words, such as X or age", place
            )
        name = with_plain_subscripts(name if name[0].isalpha() else f"V{name}")
        if (other := self._foreign_names.setdefault(name, written)) != written:
            raise InvalidInput(f"“{other}” and “{written}” would both be called {name}; rename one", place)
        if name != written:
            self._labels.setdefault(name, " ".join(written.split()))
        return self.add_node(name, place)

    def mark(self, node: str, key: str, value: str) -> None:
        """A node that is hidden in the base may be marked as observed here."""
        if marks_latent(key, value):
            self.latent.add(node)
            self._hidden_in_base.discard(node)
        elif key.lower() in (*LATENT_MARKS, "observed") and node in self._hidden_in_base:
            self.latent.discard(node)

    def require_no_slip_in_marks(self) -> None:
        """`u [latent]` beside `U -> X` would leave U observed."""
        observed = {node.casefold(): node for node in self.nodes if node not in self.latent}
        for name, place in self._lone_nodes().items():
            if name in self.latent and name.casefold() in observed:
                meant = observed[name.casefold()]
                raise InvalidInput(f"no edge has the node {name}; did you mean {meant}?", place)

    def require_no_keyword(self, advice: str) -> None:
        """A lone node or a set called `latent` was meant as a mark, and would leave its nodes observed."""
        unmarked = {name: Place(0) for name, nodes in self.sets.items() if not self.latent.issuperset(nodes)}
        for name, place in (self._lone_nodes() | unmarked).items():
            if name.lower() in (*LATENT_MARKS, "latents"):
                raise InvalidInput(
                    f"here {name} would only be a name, and mark nothing; write {advice}", place
                )

    def _lone_nodes(self) -> dict[str, Place]:
        """Those that this text brings in, and no edge has."""
        joined = {node for edge in (*self._directed, *self._bidirected) for node in edge}
        return {name: place for name, place in self.nodes.items() if place and name not in joined}

    def add_edges(self, lefts: Iterable[str], arrow: Arrow, rights: Iterable[str], place: Place) -> None:
        for left in lefts:
            for right in rights:
                self._add_edge(left, arrow, right, place)

    def _add_edge(self, left: str, arrow: Arrow, right: str, place: Place) -> None:
        self._edges_written += 1
        require_few_edges(self._edges_written)
        if arrow is not Arrow.BOTH:
            self._directed.setdefault((left, right) if arrow is Arrow.FORWARD else (right, left), place)
        elif left == right:
            raise InvalidInput(f"{left} <-> {right} joins a node to itself", place)
        elif (right, left) not in self._bidirected:
            self._bidirected[left, right] = None

    def set_label(self, node: str, label: str, place: Place) -> None:
        self._give(self._labels, node, " ".join(label.split()), "labels", place)

    def set_position(self, node: str, x: float, y: float, place: Place) -> None:
        if not (abs(x) < MAX_COORDINATE and abs(y) < MAX_COORDINATE):
            raise InvalidInput(f"the position of {node} is too far out; use small numbers", place)
        self._give(self._positions, node, (x + 0.0, y + 0.0), "positions", place)

    def set_written_position(self, node: str, written: str, place: Place, *, y_sign: int = 1) -> None:
        """The attribute `pos="x,y"` of dagitty and DOT."""
        try:
            x, y = map(float, written.rstrip("! ").split(","))
        except ValueError:
            raise InvalidInput(
                f'the position of {node} must be two numbers, as in pos="1,2"', place
            ) from None
        self.set_position(node, x, y_sign * y, place)

    def set_levels(self, node: str, levels: tuple[Level, ...], place: Place) -> None:
        if len(set(levels)) < max(2, len(levels)):
            raise InvalidInput(f"{node} needs two or more values, all different, as in {{0, 1}}", place)
        self._give(self._levels, node, levels, "lists of values", place)

    def name_set(self, name: str, members: Nodes, place: Place) -> None:
        if name in self.nodes:
            raise InvalidInput(f"{name} is a node, so it can't also name a set", place)
        self._give(self.sets, name, members, "definitions", place)

    def _give(self, table: dict[str, _Detail], name: str, detail: _Detail, kind: str, place: Place) -> None:
        """A detail may replace that of the base, but not one from the same text."""
        if (kind, name) in self._given_here and table[name] != detail:
            raise InvalidInput(f"{name} has two different {kind}; keep one", place)
        self._given_here.add((kind, name))
        table[name] = detail

    def finish(self) -> Graph:
        if not self.nodes:
            raise InvalidInput("this graph has no node; write its edges, as in X -> Y", Place(0))
        self._require_distinct_names()
        try:
            return Graph(
                tuple(self.nodes),
                tuple(self._directed),
                tuple(self._bidirected),
                frozenset(self.latent),
                self._levels,
                self.sets,
                tuple(self.selection),
                {node: label for node, label in self._labels.items() if label},
                self._positions,
            )
        except InvalidInput:
            raise self._cycle() from None

    def _require_distinct_names(self) -> None:
        seen: dict[str, str] = {}
        for name, place in self.nodes.items():
            if name in self.sets:
                raise InvalidInput(f"{name} names a set; write its members here instead", place)
            look = re.sub(r"(?<=\D)_(?=\d+$)", "", name if name.isascii() else plain_letters(name))
            if (other := seen.setdefault(look, name)) != name:
                raise InvalidInput(
                    f"{other} and {name} would look the same on the page; write one of them", place
                )

    def _cycle(self) -> InvalidInput:
        """Placed at the edge that closes the cycle."""
        import networkx as nx

        cycle: list[Edge] = [(edge[0], edge[1]) for edge in nx.find_cycle(nx.DiGraph(list(self._directed)))]
        rank = {edge: number for number, edge in enumerate(self._directed)}
        closing = max(cycle, key=rank.__getitem__)
        after = cycle.index(closing) + 1
        nodes = [closing[1], *(child for _, child in cycle[after:] + cycle[:after])]
        advice = "Remove an edge, or give each time its own node, as in X_1 -> Y_1 -> X_2."
        return InvalidInput(f"the graph has a cycle: {' -> '.join(nodes)}\n{advice}", self._directed[closing])
