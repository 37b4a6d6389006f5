"""A graph as bit masks, one bit a node, so that a cut costs no copy."""

from collections.abc import Iterator, Sequence

# Up to this many nodes, the neighbours of every set of nodes are worked out in advance.
_TABULATED_NODES = 12


class _Neighbours:
    """The neighbours of a set of nodes, in a graph that is too large to tabulate."""

    def __init__(self, rows: Sequence[int]) -> None:
        self._rows = (0, *rows)

    def __getitem__(self, nodes: int) -> int:
        rows, found = self._rows, 0
        while nodes:
            top = nodes.bit_length()
            found |= rows[top]
            nodes ^= 1 << (top - 1)
        return found


Neighbours = list[int] | _Neighbours


def neighbours(rows: Sequence[int]) -> Neighbours:
    """Turn each node's neighbours into a look-up from a set of nodes to all their neighbours."""
    if len(rows) > _TABULATED_NODES:
        return _Neighbours(rows)
    table = [0]
    for row in rows:
        table += [known | row for known in table]
    return table


def indices(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def spread(step: Neighbours, start: int, *, leave: int = -1, enter: int = -1) -> int:
    """`start` and all that it leads to, going only out of `leave` and into `enter`."""
    seen = new = start
    while new:
        new = step[new & leave] & enter & ~seen
        seen |= new
    return seen


class Masks:
    """In every method, `over` has the arrows into it cut, and `under` the arrows out of it."""

    __slots__ = ("children", "parents", "spouses")

    def __init__(self, parents: Neighbours, children: Neighbours, spouses: Neighbours) -> None:
        self.parents = parents
        self.children = children
        self.spouses = spouses

    def ancestors(self, nodes: int, over: int = 0, under: int = 0) -> int:
        return spread(self.parents, nodes, leave=~over, enter=~under)

    def descendants(self, nodes: int, over: int = 0, under: int = 0) -> int:
        return spread(self.children, nodes, leave=~under, enter=~over)

    def separated(self, left: int, right: int, given: int, over: int = 0, under: int = 0) -> bool:
        """Shachter's Bayes ball, with all the balls of one round moved at once."""
        parents, children, spouses = self.parents, self.children, self.spouses
        free, has_heads, has_tails = ~given, ~over, ~under
        may_rise, may_fall = has_heads, has_tails & free
        rising = falling = left
        while True:
            rising &= may_rise
            falling &= may_fall
            if not rising | falling:
                return True
            may_rise ^= rising
            may_fall ^= falling
            by_tail = parents[rising] & has_tails
            by_head = (children[falling] | spouses[rising]) & has_heads
            falling = by_tail | by_head
            if falling & right:
                return False
            rising = by_tail & free | by_head & given
