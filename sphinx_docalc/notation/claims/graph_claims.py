"""The claims that are about a graph alone."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Cut, Nodes
from sphinx_docalc.graphs.paths import Arrow, Junction, Path
from sphinx_docalc.notation.claims import syntax as claims
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.graphs.spellings import ends_of_arrow
from sphinx_docalc.notation.separations import GraphReader, require_apart
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.signs import EMPTY_SET, SEPARATIONS
from sphinx_docalc.notation.text.tokens import Kind, Tokens, spelled

_ARROWS = {arrow.value: arrow for arrow in Arrow}
_SHORT = {"pa": "parents", "ch": "children"}


def keyword_of(tokens: Tokens) -> tuple[str, int]:
    """The word before the first bracket, with no case or joining signs, and where that bracket is."""
    for at, token in enumerate(tokens):
        if token.text == "(":
            word = "".join(each.text for each in tokens[:at] if each.kind is Kind.WORD).lower()
            return _SHORT.get(word, word), at
        if token.kind is not Kind.WORD and token.text not in ("_", "-"):
            break
    return "", 0


def is_graph_claim(tokens: Tokens, context: Context) -> bool:
    sign = next((at for at, token in enumerate(tokens) if token.text in SEPARATIONS), None)
    return keyword_of(tokens)[0] in _READERS or (sign is not None and not context.has_term(tokens[:sign]))


def is_claim_keyword(keyword: str) -> bool:
    return keyword in _KEYWORDS


def unknown_claim(tokens: Tokens, keyword: str) -> InvalidInput:
    nearest = get_close_matches(keyword, _KEYWORDS, n=1)
    hint = (
        f"did you mean {_KEYWORDS[nearest[0]]}?"
        if nearest
        else f"the claims are {', '.join(_KEYWORDS.values())}"
    )
    typed = spelled(tokens[: keyword_of(tokens)[1]])
    return InvalidInput(f"there is no claim {typed}(...); {hint}", tokens[0].place)


def read_graph_claim(tokens: Tokens, context: Context) -> claims.GraphClaim:
    keyword, opener = keyword_of(tokens)
    if keyword in _READERS:
        return _Reader(Cursor(tokens, opener + 1), context).whole(_READERS[keyword])
    return _Reader(Cursor(tokens), context).whole(_Reader.independence)


class _Reader(GraphReader):
    def __init__(self, cursor: Cursor, context: Context) -> None:
        super().__init__(cursor, context.names)
        self._place = cursor.tokens[0].place
        self._cuts: list[Cut] = []

    def whole(self, read: "Callable[[_Reader], claims.GraphClaim]") -> claims.GraphClaim:
        claim = read(self)
        self._cuts += self.cut_after_in()
        self.cursor.expect_end("the end of the claim, or “in G[...]”")
        if len(self._cuts) > 1:
            raise InvalidInput("this claim names two graphs", self._place)
        return replace(claim, cut=self._cuts[0]) if self._cuts else claim

    def _close(self) -> None:
        self.cursor.expect(")", "a comma or )")
        self._cuts += self.subscripted_cut() + self.cut_after_in()

    def _sets(self, roles: str, *, conditional: bool = False) -> list[Nodes]:
        """One set for each role, and then what is given."""
        cursor, sets = self.cursor, [self.filled(self.item(), self._place)]
        while cursor.skip(",") or cursor.skip(";"):
            sets.append(self.filled(self.item(), self._place))
        if len(sets) != len(roles):
            form = ", ".join(roles) + " | ..." * conditional
            raise InvalidInput(f"this claim takes ({form}); put a set in braces, as in {{A, B}}", self._place)
        if conditional:
            sets.append(self._given())
        require_apart(self._place, *sets)
        self._close()
        return sets

    def _given(self) -> Nodes:
        return self.nodes() if self.cursor.skip("|") and self.cursor.text != ")" else ()

    def _equals_nothing(self) -> bool:
        cursor = self.cursor
        cursor.expect("=", "= and a list")
        if cursor.text == "{" and cursor.peek().text == "}":
            cursor.at += 2
            return True
        return cursor.skip(EMPTY_SET) or self._none()

    def _none(self) -> bool:
        return self.cursor.text not in self._names.members and self.cursor.skip_word(("none",))

    def _node(self) -> str:
        place, nodes = self.cursor.token.place, self.item()
        if len(nodes) != 1:
            raise InvalidInput("a path goes through single nodes, not sets", place)
        return nodes[0]

    def _path(self) -> Path:
        cursor, place = self.cursor, self.cursor.token.place
        nodes, arrows = [self._node()], []
        while cursor.text in _ARROWS:
            arrows.append(_ARROWS[cursor.take().text])
            nodes.append(self._node())
        if not arrows:
            raise cursor.unexpected("an arrow such as ->")
        if len(set(nodes)) < len(nodes):
            raise InvalidInput("a path can't visit a node twice", place)
        return Path(tuple(nodes), tuple(arrows))

    def _edges(self) -> Iterator[Path]:
        """One statement, as a graph has it: `A -> B, C` or `A -> B, C -> D`."""
        cursor, lefts = self.cursor, self.nodes()
        if cursor.text not in _ARROWS:
            raise cursor.unexpected("an arrow such as ->")
        while cursor.text in _ARROWS:
            arrow, items = cursor.take(), [self.item()]
            while cursor.skip(","):
                items.append(self.item())
            rights = ends_of_arrow(items, arrow.place, is_last=cursor.text not in _ARROWS)
            yield from (Path((a, b), (_ARROWS[arrow.text],)) for a in lefts for b in rights)
            lefts = items[-1]

    def _is_braced_list(self) -> bool:
        """Whether a brace opens a whole list of edges or paths, and not one set of nodes."""
        ahead = (token.text for token in self.cursor.tokens[self.cursor.at :])
        return self.cursor.text == "{" and next((t for t in ahead if t in _ARROWS or t == "}"), "") in _ARROWS

    def _listed(self, read: Callable[[], Iterator[Path]], separators: tuple[str, ...]) -> tuple[Path, ...]:
        if self._equals_nothing():
            return ()
        braced = self._is_braced_list() and self.cursor.skip("{")
        found = [*read()]
        while self.cursor.skip_word(separators):
            found += read()
        if braced:
            self.cursor.expect("}", "; or }")
        return tuple(found)

    def independence(self) -> claims.GraphClaim:
        stated, has_graph = self.separation()
        self._cuts += [stated.separation.cut] * has_graph
        return claims.Independence.of(stated.separation, stated.denied)

    def edges(self) -> claims.GraphClaim:
        if self.cursor.text != ")" and (cut := self.cut()) != Cut():
            self._cuts.append(cut)
        self._close()
        return claims.Edges(self._listed(self._edges, (";",)))

    def relatives(self, kind: type[claims.Parents | claims.Children]) -> claims.GraphClaim:
        nodes = self.filled(self.nodes(), self._place)
        self._close()
        return kind(nodes, () if self._equals_nothing() else self.nodes())

    def isolated(self) -> claims.GraphClaim:
        nodes = self.filled(self.nodes(), self._place)
        self._close()
        return claims.Isolated(nodes)

    def _path_and_given(self) -> tuple[Path, Nodes]:
        path, given = self._path(), self._given()
        require_apart(self._place, (path.nodes[0], path.nodes[-1]), given)
        self._close()
        return path, given

    def blocked(self) -> claims.GraphClaim:
        path, given = self._path_and_given()
        at = self.filled(self.nodes(), self._place) if self.cursor.skip_word(("at",)) else ()
        return claims.Blocked(path, given, at)

    def open(self) -> claims.GraphClaim:
        return claims.Open(*self._path_and_given())

    def shape(self, junction: Junction) -> claims.GraphClaim:
        path = self._path()
        if len(path.nodes) < 3:
            raise InvalidInput(f"a {junction.value} takes three nodes", self._place)
        self._close()
        return claims.Shape(junction, path)

    def paths(self) -> claims.GraphClaim:
        left, right = self._sets("XY")
        listed = self._listed(lambda: iter([self._path()]), (";", ","))
        return claims.Paths(left, right, tuple(p.backwards if p.nodes[0] in right else p for p in listed))

    def ancestry(self, *, upwards: bool) -> claims.GraphClaim:
        first, second = self._sets("XY")
        return claims.Ancestry(second, first, upwards) if upwards else claims.Ancestry(first, second)

    def meets(self, criterion: claims.SetCriterion) -> claims.GraphClaim:
        return claims.Meets(criterion, *self._sets("XY", conditional=True))

    def instrument(self) -> claims.GraphClaim:
        return claims.Instrument(*self._sets("ZXY", conditional=True))

    def minimal_adjustments(self) -> claims.GraphClaim:
        cursor = self.cursor
        treatment, outcome = self._sets("XY")
        cursor.expect("=", "= and a list of sets, or none")
        listed: list[Nodes] = []
        if not self._none():
            # A comma joins nodes, and parts sets that are in braces.
            while not listed or cursor.skip(";") or cursor.skip(","):
                listed.append(self.item() if cursor.text in ("{", EMPTY_SET) else self.nodes())
        return claims.MinimalAdjustments(treatment, outcome, tuple(listed))


_READERS: dict[str, Callable[[_Reader], claims.GraphClaim]] = {
    "edges": _Reader.edges,
    "parents": partial(_Reader.relatives, kind=claims.Parents),
    "children": partial(_Reader.relatives, kind=claims.Children),
    "isolated": _Reader.isolated,
    "blocked": _Reader.blocked,
    "open": _Reader.open,
    **{each.value: partial(_Reader.shape, junction=each) for each in Junction},
    "paths": _Reader.paths,
    "ancestor": partial(_Reader.ancestry, upwards=False),
    "descendant": partial(_Reader.ancestry, upwards=True),
    **{each.value.replace("-", ""): partial(_Reader.meets, criterion=each) for each in claims.SetCriterion},
    "instrument": _Reader.instrument,
    "minimaladjustments": _Reader.minimal_adjustments,
}
_KEYWORDS = {name: name for name in (*_READERS, "identifiable")} | {
    "minimaladjustments": "minimal_adjustments",
    "samedistribution": "same_distribution",
}
