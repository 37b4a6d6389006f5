"""What a name means: the page's own, else the project's only one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.project.declarations import Declaration, Key, Kind

SETTINGS = (Kind.GRAPH, Kind.FAMILY, Kind.MODEL)
RESULTS = (Kind.DERIVATION, Kind.IDENTIFY)


class Names:
    """A graph and a derivation may share a name, but no two settings or results of one page."""

    def __init__(self, declarations: Iterable[Declaration]) -> None:
        self._named: dict[str, list[Declaration]] = defaultdict(list)
        self._first: dict[tuple[str, str, bool], Key] = {}
        self.repeated: set[Key] = set()
        for each in declarations:
            kind, name = each.block.kind, each.block.name
            if name and kind in SETTINGS + RESULTS:
                if self._first.setdefault((each.key.page, name, kind in RESULTS), each.key) == each.key:
                    self._named[name].append(each)
                else:
                    self.repeated.add(each.key)

    def has(self, name: str, kinds: Collection[Kind]) -> bool:
        return any(each.block.kind in kinds for each in self._named.get(name, ()))

    def find(self, page: str, name: str, kinds: Collection[Kind]) -> Key:
        named = self._named.get(name, [])
        fitting = [each.key for each in named if each.block.kind in kinds]
        pages = list(dict.fromkeys(key.page for key in fitting))
        if page in pages or len(pages) == 1:
            # A link that fits both a graph and its derivation goes to the derivation.
            return max(fitting, key=lambda key: (key.page == page, key.number))
        wanted = (
            "lemma" if kinds == RESULTS else " or ".join(kinds) if len(kinds) <= len(SETTINGS) else "block"
        )
        if pages:
            listed = ", ".join(sorted(pages)[:4])
            raise InvalidInput(f"several pages have a {wanted} named {name} ({listed}); rename all but one")
        if named:
            raise InvalidInput(f"{name} names a do:{named[0].block.kind}, but a {wanted} is needed here")
        known = {each.casefold(): each for each in sorted(self._named) if self.has(each, kinds)}
        nearest = get_close_matches(name.casefold(), known, n=1)
        hint = f"; did you mean {known[nearest[0]]}?" if nearest else ""
        raise InvalidInput(f"there is no {wanted} named {name}{hint}")
