"""Which node, or named set of nodes, a written name means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph, Level, Nodes
from sphinx_docalc.notation.graphs.spellings import with_plain_subscripts
from sphinx_docalc.notation.text.signs import GREEK_NAMES
from sphinx_docalc.notation.text.tokens import plain_letters

_LONGEST_RUN = 40
_NUMBERED = re.compile(r"(.*?[^\d_])_?(\d+)")


def plain_name(name: str) -> str:
    """The same for `τ_1` and `tau1`."""
    letters = "".join(GREEK_NAMES.get(letter, letter) for letter in plain_letters(name))
    return re.sub(r"(?<!\d)_|_(?!\d)", "", letters)


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    """The same for all the ways to write one name."""
    return plain_name(name).casefold()


def word_level(levels: Iterable[Level], written: str) -> str | None:
    """The declared value that is written so, as `x0` is by `x_0`."""
    alike = (each for each in levels if isinstance(each, str) and plain_name(each) == plain_name(written))
    return min(alike, key=lambda each: each != written, default=None)


class Names:
    def __init__(self, nodes: Nodes, sets: tuple[tuple[str, Nodes], ...]) -> None:
        self.sets = dict(sets)
        self.members = {node: (node,) for node in nodes} | self.sets
        self._alike: dict[str, list[str]] = defaultdict(list)
        for name in self.members:
            self._alike[_folded(name)].append(name)
        # A formula has l for ℓ, so there an l may mean either that or a node L.
        unusual = (name for name in self.members if not name.isascii())
        self._blurred = {
            read for name in unusual if (read := plain_letters(with_plain_subscripts(name))) != name
        }
        self._numbered = {found[1] for name in self._alike if (found := _NUMBERED.fullmatch(name))}

    def find(self, written: str) -> str | None:
        if written in self.members and written not in self._blurred:
            return written
        alike = self._alike.get(_folded(written), ())
        return alike[0] if len(alike) == 1 else None

    def knows(self, written: str) -> bool:
        return bool(self.find(written) or self.find_numbered(written))

    def find_numbered(self, written: str) -> tuple[str, str] | None:
        """`x_0` as the name `x` and the number of a second value, unless some node is X with a number."""
        found = _NUMBERED.fullmatch(written)
        if found and self.find(found[1]) and _folded(found[1]) not in self._numbered:
            return found[1], found[2]
        return None

    def find_run(self, written: str) -> list[str] | None:
        """`XZ` as `X` and `Z`, if it splits into names in just one way."""
        if len(written) > _LONGEST_RUN or _folded(written) in self._alike:
            return None
        ways: list[list[list[str]]] = [[[]]]
        for end in range(1, len(written) + 1):
            pieces = ((start, written[start:end]) for start in range(end) if ways[start])
            fitting = ((start, piece) for start, piece in pieces if piece[0] != "_" and piece[-1] != "_")
            ways.append([[*way, p] for start, p in fitting if self.find(p) for way in ways[start]][:2])
        return ways[-1][0] if len(ways[-1]) == 1 else None

    def value_name(self, name: str) -> str:
        """How a value of a node is written if the author hasn't written one."""
        return lower if self.find(lower := name.lower()) == name else name

    def nearest(self, written: str) -> str | None:
        """The name that may be meant. Books often write `c` for Cancer."""
        longer = [name for name in self._alike if name.startswith(_folded(written))]
        near = longer if len(longer) == 1 else get_close_matches(_folded(written), sorted(self._alike), n=1)
        return self._alike[near[0]][0] if near else None

    def unknown(self, written: str, place: Place) -> InvalidInput:
        if alike := self._alike.get(_folded(written)):
            cure = "rename one of them" if written in self._blurred else "spell it as the graph does"
            return InvalidInput(f"{written} could be {' or '.join(alike)}; {cure}", place)
        if nearest := self.nearest(written):
            hint = f"did you mean {nearest}?"
        else:
            hint = f"the variables are {', '.join([*self.members][:12])}{', …' * (len(self.members) > 12)}"
        return InvalidInput(f"{written} names no variable here; {hint}", place)


def names_in(graph: Graph) -> Names:
    return _names(graph.nodes, tuple(graph.sets.items()))


_names = lru_cache(maxsize=256)(Names)
