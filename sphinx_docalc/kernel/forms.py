"""Exact algebra on normal forms: a number times atoms, each to an integer power.

Equal forms mean equal values wherever no divisor is zero. Unequal forms mean nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Struct

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Level

Slot = tuple[str, str]
"""A variable, and a label for its value. The label's first character tells its kind."""
# The author's symbol, a particular value, the slot of a `Summed`, and that of a sum being worked on.
SYMBOL, CONSTANT, BOUND, FRESH = "~=#?"


# Atoms are tuples for speed. Each kind has its own length, so no two kinds compare equal.
class Amount(NamedTuple):
    """A value as a number."""

    slot: Slot


class Joint(NamedTuple):
    """P(outcomes | do(actions))."""

    outcomes: frozenset[Slot]
    actions: frozenset[Slot]


class Added(NamedTuple):
    """Two or more terms with no common factor, no divisor and no `Added` of their own."""

    terms: frozenset[Form]
    free: frozenset[Slot]
    depth: int


class Summed(NamedTuple):
    """A sum that goes no further. Its bound labels hold its depth, so inner sums never clash."""

    bound: frozenset[Slot]
    body: frozenset[tuple[Atom, int]]
    free: frozenset[Slot]
    depth: int


Atom = Amount | Joint | Added | Summed


class Form(Struct, frozen=True):
    number: Fraction
    powers: frozenset[tuple[Atom, int]] = frozenset()


ZERO, ONE, MINUS_ONE = Form(Fraction(0)), Form(Fraction(1)), Form(Fraction(-1))


def constant(variable: str, level: Level) -> Slot:
    """A word keeps its quotes, since the word "1" isn't the number 1."""
    return variable, CONSTANT + (repr(level) if isinstance(level, str) else str(level))


def single(atom: Atom, exponent: int = 1) -> Form:
    return Form(ONE.number, frozenset([(atom, exponent)]))


def amount(slot: Slot) -> Form:
    return Form(Fraction(slot[1][1:])) if slot[1][0] == CONSTANT else single(Amount(slot))


def free_in(atom: Atom) -> frozenset[Slot]:
    if isinstance(atom, Joint):
        return atom.outcomes | atom.actions
    return frozenset(atom) if isinstance(atom, Amount) else atom.free


def slots_in(form: Form) -> set[Slot]:
    return {slot for atom, _ in form.powers for slot in free_in(atom)}


def _extent(atoms: list[Atom]) -> tuple[frozenset[Slot], int]:
    """Their free slots, and how deep their sums are nested."""
    depth = max((atom.depth for atom in atoms if isinstance(atom, Added | Summed)), default=0)
    return frozenset[Slot]().union(*map(free_in, atoms)), depth


def outline(thing: Any, labels: Mapping[Slot, str] = {}) -> str:
    """A sort key that no hash seed changes, with `labels` in place of some slots' own."""
    if isinstance(thing, frozenset):
        return "{" + ",".join(sorted(outline(each, labels) for each in thing)) + "}"
    if not isinstance(thing, tuple):
        return outline((thing.number, thing.powers), labels) if isinstance(thing, Form) else str(thing)
    if isinstance(thing[0], str):
        return thing[0] + labels.get(thing, thing[1])
    return "(" + ",".join(outline(each, labels) for each in thing) + ")"


def power(form: Form, exponent: int) -> Form:
    """Raises ZeroDivisionError for a divisor that is always zero."""
    if exponent == 1:
        return form
    number = form.number if form.number is ONE.number else form.number**exponent
    return Form(number, frozenset([(atom, n * exponent) for atom, n in form.powers]))


class Algebraist:
    """Arithmetic on forms that knows nothing of probability, and pays for its work from a budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def sort_key(self, powers: frozenset[tuple[Atom, int]], labels: Mapping[Slot, str] = {}) -> str:
        """Paid for by length: terms share their atoms, so a form can be far longer than its making."""
        text = outline(powers, labels)
        self.budget.spend(len(text) // 10)
        return text

    def multiply(self, forms: Iterable[Form]) -> Form:
        # Fractions are slow and most numbers are this very 1, so `is` saves most of the arithmetic.
        number = ONE.number
        powers: dict[Atom, int] = {}
        for form in forms:
            self.budget.spend(1 + len(form.powers))
            if form.number is not ONE.number:
                number *= form.number
            for atom, exponent in form.powers:
                powers[atom] = powers.get(atom, 0) + exponent
        return Form(number, frozenset(filter(itemgetter(1), powers.items()))) if number else ZERO

    def equal(self, left: Form, right: Form) -> bool:
        """Multiplying out may show that two different forms are equal."""
        if left == right:
            return True
        has_brackets = any(isinstance(atom, Added) for atom, _ in left.powers | right.powers)
        return has_brackets and self.subtract(left, right) == ZERO

    def subtract(self, left: Form, right: Form) -> Form:
        return self.add([left, self.multiply([MINUS_ONE, right])])

    def add(self, forms: Iterable[Form]) -> Form:
        """Taking out the common factor also brings the terms over one divisor."""
        common, terms = self._factor(forms)
        if len(terms) > 1:
            more, terms = self._factor(each for term in terms for each in self._expand(term))
            common = self.multiply([common, more])
        if len(terms) < 2:
            return self.multiply([common, *(terms or [ZERO])])
        # One term is scaled to 1. Its number picks it if it can, since slots may yet be renamed.
        lead = min(terms, key=lambda term: (abs(term.number), self.sort_key(term.powers))).number
        scaled = frozenset(Form(term.number / lead, term.powers) for term in terms)
        atom = Added(scaled, *_extent([atom for term in terms for atom, _ in term.powers]))
        return self.multiply([common, Form(lead), single(atom)])

    def _factor(self, forms: Iterable[Form]) -> tuple[Form, list[Form]]:
        """Collect like terms. Gives each atom to its lowest power, and the terms divided by that."""
        numbers: dict[frozenset[tuple[Atom, int]], Fraction] = defaultdict(Fraction)
        for form in forms:
            numbers[form.powers] += form.number
        terms = [Form(number, powers) for powers, number in numbers.items() if number]
        exponents = defaultdict(list)
        for term in terms:
            for atom, exponent in term.powers:
                exponents[atom].append(exponent)
        lowest = (
            (atom, min(each if len(each) == len(terms) else [0, *each])) for atom, each in exponents.items()
        )
        common = Form(ONE.number, frozenset(item for item in lowest if item[1]))
        inverse = power(common, -1)
        return common, [self.multiply([term, inverse]) for term in terms]

    def _expand(self, form: Form) -> list[Form]:
        """Multiply out a form that has no divisor."""
        terms = [Form(form.number, frozenset(p for p in form.powers if not isinstance(p[0], Added)))]
        brackets = [atom for atom, n in form.powers if isinstance(atom, Added) for _ in range(n)]
        # The work depends on the order, and so would the verdict near a limit.
        if len(brackets) > 1:
            brackets.sort(key=lambda atom: self.sort_key(frozenset([(atom, 1)])))
        for atom in brackets:
            terms = [self.multiply([term, each]) for term in terms for each in atom.terms]
        return terms

    def rename(self, form: Form, new: Mapping[Slot, Slot]) -> Form:
        """`new` names no slot that a sum inside the form binds."""
        return self.multiply([Form(form.number), *(power(self._renamed(a, new), n) for a, n in form.powers)])

    def _renamed(self, atom: Atom, new: Mapping[Slot, Slot]) -> Form:
        if new.keys().isdisjoint(free_in(atom)):
            return single(atom)
        match atom:
            case Amount(slot):
                return amount(new[slot])
            case Joint():
                return single(Joint(*[frozenset(map(new.get, part, part)) for part in atom]))
            case Added(terms):
                return self.add(self.rename(term, new) for term in terms)
            case Summed(bound, body):
                return self.bind(bound, self.rename(Form(ONE.number, body), new), atom.depth)

    def bind(self, bound: frozenset[Slot], body: Form, least_depth: int = 0) -> Form:
        """The sum as one atom, with names for its bound slots that don't depend on the author's."""
        free, inner_depth = _extent([atom for atom, _ in body.powers])
        depth = max(inner_depth + 1, least_depth)
        new = {slot: (slot[0], f"{BOUND}{depth}.{rank}") for slot, rank in self._rank(bound, body)}
        inside = self.rename(body, new)
        return self.multiply(
            [Form(inside.number), single(Summed(frozenset(new.values()), inside.powers, free - bound, depth))]
        )

    def _rank(self, bound: frozenset[Slot], body: Form) -> Iterator[tuple[Slot, int]]:
        """Number each variable's copies by how they occur. A poor order only loses a proof."""
        copies = defaultdict(list)
        for slot in sorted(bound):
            copies[slot[0]].append(slot)
        labels = dict.fromkeys(bound, FRESH)

        def occurrences(slot: Slot) -> str:
            self.budget.spend(len(body.powers))
            holders = frozenset(factor for factor in body.powers if slot in free_in(factor[0]))
            return self.sort_key(holders, {**labels, slot: "!"})

        for waiting in copies.values():
            for rank in range(len(waiting)):
                first = min(waiting, key=occurrences) if len(waiting) > 1 else waiting[0]
                waiting.remove(first)
                labels[first] = f"!{rank}"
                yield first, rank
