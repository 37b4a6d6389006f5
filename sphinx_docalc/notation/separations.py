"""Sets of nodes, cut graphs, and separations."""

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.notation.derivations.syntax import StatedSeparation
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.symbols import read_run, read_symbol, require_meaning, starts_symbol
from sphinx_docalc.notation.names import Names
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.macros import NO_MACROS
from sphinx_docalc.notation.text.rows import one_row
from sphinx_docalc.notation.text.signs import CONNECTED, EMPTY_SET, OVER, SEPARATIONS, UNDER
from sphinx_docalc.notation.text.tokens import Kind

_CUTS = {"over": OVER, "under": UNDER}


def read_cut(text: str, graph: Graph) -> Cut:
    reader = GraphReader(Cursor(one_row(text, NO_MACROS)), Context(graph).names)
    cut = reader.cut()
    reader.cursor.expect_end("the end of the cut graph")
    return cut


def require_apart(place: Place, *sets: Nodes) -> None:
    seen: set[str] = set()
    for nodes in sets:
        if shared := [node for node in nodes if node in seen]:
            raise InvalidInput(f"the sets overlap in {', '.join(shared)}; a node can have one role", place)
        seen.update(nodes)


class GraphReader:
    def __init__(self, cursor: Cursor, names: Names, *, among_words: bool = False) -> None:
        self.cursor, self._names, self._among_words = cursor, names, among_words

    def item(self) -> Nodes:
        """A node, a named set, or a set in braces."""
        cursor = self.cursor
        if cursor.skip(EMPTY_SET):
            return ()
        if not cursor.skip("{"):
            return self._named()
        nodes: Nodes = ()
        while not cursor.skip("}"):
            nodes += self._named()
            cursor.skip(",")
        return tuple(dict.fromkeys(nodes))

    def _named(self) -> Nodes:
        nodes: Nodes = ()
        for symbol in read_run(self.cursor, self._names):
            nodes += self._names.members[require_meaning(symbol, self._names)]
            if symbol.mark or symbol.accent:
                raise InvalidInput(f"this is about variables, so write {symbol.meaning} alone", symbol.place)
        return nodes

    def nodes(self) -> Nodes:
        cursor, nodes = self.cursor, self.item()
        while True:
            if cursor.text in (",", "∪") and self._at_item(1):
                cursor.take()
            elif not (cursor.token.kind is Kind.WORD and not cursor.token.gap and self._is_name(0)):
                return tuple(dict.fromkeys(nodes))
            nodes += self.item()

    def _at_item(self, offset: int) -> bool:
        token = self.cursor.peek(offset)
        if token.kind is not Kind.WORD:
            return token.text in ("{", EMPTY_SET)
        if self._among_words and len(token.text) > 1:
            return self._is_name(offset)
        return token.text.lower() not in _CUTS or self._is_name(offset)

    def _is_name(self, offset: int) -> bool:
        cursor, at = self.cursor, self.cursor.at
        cursor.at += offset
        found = read_symbol(cursor, self._names).meaning
        cursor.at = at
        return found is not None

    def filled(self, nodes: Nodes, place: Place) -> Nodes:
        if not nodes:
            raise InvalidInput("this set is empty, and the claim needs a node in it", place)
        return nodes

    def cut(self) -> Cut:
        cursor = self.cursor
        cursor.expect("G", "G, or a cut graph such as G[over X; under M]")
        cut = Cut()
        if cursor.skip("["):
            while not cursor.skip("]"):
                if cursor.text.lower() not in _CUTS:
                    raise cursor.unexpected("over, under or ]")
                cut = self._cut_at(cut, _CUTS[cursor.take().text.lower()])
                _ = cursor.skip(";") or cursor.skip(",")
        elif cursor.skip("_"):
            braced = cursor.skip("{")
            cut = self._barred(cut)
            while braced and not cursor.skip("}"):
                _ = cursor.skip(",") or cursor.skip(";")
                cut = self._barred(cut)
        elif cursor.text in ("'", "^", "^*"):
            raise cursor.unexpected("G, or a cut graph such as G[over X]")
        return cut

    def _barred(self, cut: Cut) -> Cut:
        cursor = self.cursor
        if cursor.text in _CUTS.values() and cursor.peek(3).text + cursor.peek(4).text != "}_":
            bar = cursor.take().text
            cursor.expect("{")
            cut = self._cut_at(cut, bar)
            cursor.expect("}", "a comma or }")
            return cut
        symbols = read_run(cursor, self._names) if starts_symbol(cursor) else []
        if not symbols or symbols[0].accent not in _CUTS.values():
            place = symbols[0].place if symbols else cursor.token.place
            raise InvalidInput(r"under G, each node needs \overline or \underline", place)
        nodes = (n for each in symbols for n in self._names.members[require_meaning(each, self._names)])
        return _with(cut, symbols[0].accent, tuple(nodes))

    def _cut_at(self, cut: Cut, bar: str) -> Cut:
        cursor = self.cursor
        while True:
            place, nodes = cursor.token.place, self.item()
            if bar == OVER and cursor.skip("("):
                spared_by = () if cursor.text == ")" else self.nodes()
                cursor.expect(")", "a comma or )")
                if cut.over_unless and set(spared_by) != set(cut.spared_by):
                    raise InvalidInput("a cut graph can have Z(W) for one W only", place)
                if spared_by:
                    cut, nodes = replace(cut, over_unless=cut.over_unless + nodes, spared_by=spared_by), ()
            cut = _with(cut, bar, nodes)
            if not self._at_item(cursor.text == ","):
                return cut
            cursor.skip(",")

    def _at_tuple(self) -> bool:
        cursor = self.cursor
        ahead = (cursor.tokens[at].text for at in range(cursor.at, len(cursor.tokens)))
        return cursor.text == "(" and next((t for t in ahead if t in (")", *SEPARATIONS)), "") == ")"

    def _side(self) -> Nodes:
        """One set of a separation, which may stand in round brackets."""
        if not self.cursor.skip("("):
            return self.nodes()
        nodes = self.nodes()
        self.cursor.expect(")", "a comma or )")
        return nodes

    def separation(self) -> tuple[StatedSeparation, bool]:
        """Also whether it names its graph."""
        cursor, cuts = self.cursor, []
        place = cursor.token.place
        bracketed = not self._at_tuple() and cursor.skip("(")
        left = self.filled(self._side(), place)
        if cursor.text not in SEPARATIONS:
            raise cursor.unexpected("a comma or _||_")
        denied = cursor.take().text == CONNECTED
        if cursor.text == "_" and cursor.peek().text == "d":
            cursor.at += 2
        cuts += self.subscripted_cut()
        second = cursor.token.place
        right = self.filled(self._side(), second)
        is_spelt_out = cursor.text in ("conditional", "conditioned") and cursor.peek().text == "on"
        cursor.at += is_spelt_out
        given = self._side() if cursor.skip_word(("on",) if is_spelt_out else ("|", "given")) else ()
        if cursor.text == "=":
            advice = "leave out the values, as in Y _||_ X | Z"
            raise InvalidInput(f"a separation is about variables; {advice}", cursor.token.place)
        cuts += self.cut_after_in()
        if bracketed:
            cursor.expect(")", "a comma, | or )")
            cuts += self.subscripted_cut() or self.cut_after_in()
        if len(cuts) > 1:
            raise InvalidInput("this separation names two graphs", place)
        require_apart(place, left, right, given)
        return StatedSeparation(Separation(left, right, given, *cuts), denied), bool(cuts)

    def cut_after_in(self) -> list[Cut]:
        cursor = self.cursor
        is_in = cursor.text.lower() == "in" and (not self._among_words or cursor.peek().text == "G")
        return [self.cut()] if is_in and cursor.take() else []

    def subscripted_cut(self) -> list[Cut]:
        cursor = self.cursor
        if not cursor.skip("_"):
            return []
        braced = cursor.skip("{")
        cut = self.cut()
        if braced:
            cursor.expect("}")
        return [cut]


def _with(cut: Cut, bar: str, nodes: Nodes) -> Cut:
    if bar == OVER:
        return replace(cut, over=tuple(dict.fromkeys(cut.over + nodes)))
    return replace(cut, under=tuple(dict.fromkeys(cut.under + nodes)))
