"""Follows links between pages or files, which may go round in a circle."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item", bound=Hashable)


def reach(starts: Iterable[_Item], neighbours: Callable[[_Item], Iterable[_Item]]) -> set[_Item]:
    queue = list(starts)
    seen = set(queue)
    for item in queue:
        new = set(neighbours(item)) - seen
        seen |= new
        queue += new
    return seen
