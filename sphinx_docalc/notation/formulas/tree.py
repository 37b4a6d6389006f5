"""A formula as it is written, before each symbol is given to its variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from msgspec import Struct

from sphinx_docalc.errors import Place
from sphinx_docalc.kernel.formula import Formula
from sphinx_docalc.notation.formulas.symbols import Written

Key = tuple[str, str]


class Entry(Struct, frozen=True):
    """`x`, `X = k`, `X = 1` or `Y[X=0] = y`."""

    subject: Written
    value: Written | Fraction | str | None = None
    world: tuple[Entry, ...] = ()

    @property
    def symbol(self) -> Written | None:
        if self.value is None:
            return self.subject
        return self.value if isinstance(self.value, Written) else None


class Doing(Struct, frozen=True):
    entries: tuple[Entry, ...]


Given = tuple[Entry | Doing, ...]


class Term(Struct, frozen=True):
    outcomes: tuple[Entry, ...]
    given: Given
    place: Place
    starred: bool = False


class Amount(Struct, frozen=True):
    """A symbol among the factors."""

    entry: Entry


class Total(Struct, frozen=True):
    over: tuple[Entry, ...]
    body: Tree
    integral: bool = False


class Mean(Struct, frozen=True):
    body: Tree
    weight: Term
    subscripted: bool


class Operation(Struct, frozen=True):
    """Arithmetic, or with no operands a number or a named quantity. `uses` are free in the quantity."""

    make: Callable[[tuple[Formula, ...]], Formula]
    operands: tuple[Tree, ...] = ()
    uses: tuple[Entry, ...] = ()


Tree = Term | Amount | Total | Mean | Operation


def keys_of(entries: Iterable[Entry]) -> set[Key]:
    return {symbol.key for entry in entries if (symbol := entry.symbol)}


def entries_in(given: Given) -> Iterator[Entry]:
    for each in given:
        if isinstance(each, Doing):
            yield from each.entries
        else:
            yield each
            yield from each.world


def subtrees(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, Total | Mean):
        yield from subtrees(tree.body)
    elif isinstance(tree, Operation):
        for operand in tree.operands:
            yield from subtrees(operand)


def entries_set(given: Given) -> tuple[Entry, ...]:
    """In `P_{x, do(z)}` and `Y_{x, do(z)}`, do is optional."""
    return tuple(entry for each in given for entry in (each.entries if isinstance(each, Doing) else [each]))


def free_uses(tree: Tree) -> Iterator[Entry | Amount]:
    match tree:
        case Term():
            yield from entries_in(tree.outcomes + tree.given)
        case Amount():
            yield tree
            yield from tree.entry.world
        case Operation():
            yield from tree.uses
            for operand in tree.operands:
                yield from free_uses(operand)
        case Total():
            yield from unbound(free_uses(tree.body), keys_of(tree.over))
        case Mean():
            uses = (*free_uses(tree.body), *entries_in(tree.weight.given))
            yield from unbound(uses, keys_of(tree.weight.outcomes))


def entry_of(use: Entry | Amount) -> Entry:
    return use.entry if isinstance(use, Amount) else use


def unbound(uses: Iterable[Entry | Amount], bound: set[Key]) -> Iterator[Entry | Amount]:
    for use in uses:
        symbol = entry_of(use).symbol
        if symbol is None or symbol.key not in bound:
            yield use
