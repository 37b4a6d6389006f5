"""Equalities that hold because a variable has just the values declared for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from sphinx_docalc.kernel.forms import (
    SYMBOL,
    ZERO,
    Added,
    Atom,
    Form,
    Joint,
    Slot,
    Summed,
    constant,
    outline,
    power,
    single,
    slots_in,
)

if TYPE_CHECKING:
    from sphinx_docalc.kernel.normal_form import Normaliser


class Levels:
    """Sums over `variables` can be written out, and their values' probabilities add to 1."""

    def __init__(self, normaliser: Normaliser, variables: Iterable[str]) -> None:
        self._forms = normaliser
        levels = normaliser.graph.levels
        self._constants = {v: [constant(v, level) for level in levels[v]] for v in variables}

    def add(self, terms: list[Form]) -> Form:
        """Add, and fold terms that cover every value of a variable back into a sum."""
        forms = self._forms
        for term in terms:
            for slot in sorted(slots_in(term)):
                if (cases := self._every_case(term, slot)) and cases.issubset(terms):
                    rest, bound = [*terms], forms.fresh(slot[0])
                    for case in cases:
                        rest.remove(case)
                    return self.add(
                        [*rest, forms.total(frozenset([bound]), forms.rename(term, {slot: bound}))]
                    )
        return self._shortest(forms.add(terms))

    def _every_case(self, term: Form, slot: Slot) -> set[Form] | None:
        """The term with each value of the variable in place of the first one, if these all differ."""
        constants = self._constants.get(slot[0], [])
        if len(constants) < 2 or slot != constants[0]:
            return None
        try:
            cases = {self._forms.rename(term, {slot: each}) for each in constants}
        except ZeroDivisionError:
            return None
        return cases if len(cases) == len(constants) else None

    def equal(self, left: Form, right: Form) -> bool:
        """Compare with every sum written out, for each value of each free symbol."""
        for case in self._cases(slot for slot in slots_in(left) | slots_in(right) if slot[1][0] == SYMBOL):
            sides = (self._write_out(self._forms.rename(side, case)) for side in (left, right))
            difference = self._forms.subtract(*sides)
            # Divisors keep their values, so which value is best removed depends on them.
            if all(self._without(difference, position) != ZERO for position in (-1, 0)):
                return False
        return True

    def _cases(self, slots: Iterable[Slot]) -> Iterator[dict[Slot, Slot]]:
        listed = sorted(slot for slot in slots if slot[0] in self._constants)
        for constants in product(*(self._constants[variable] for variable, _ in listed)):
            self._forms.budget.spend(10)
            yield dict(zip(listed, constants, strict=True))

    def _write_out(self, form: Form) -> Form:
        forms = self._forms

        def written_out(atom: Atom) -> Form:
            if isinstance(atom, Added):
                return forms.add(map(self._write_out, atom.terms))
            if isinstance(atom, Summed):
                bound, body = forms.opened(atom)
                return forms.add(
                    forms.total(bound.difference(case), self._write_out(forms.rename(body, case)))
                    for case in self._cases(bound)
                )
            return single(atom)

        return forms.multiply([Form(form.number), *(power(written_out(a), n) for a, n in form.powers)])

    def _complement(self, joint: Joint, value: Slot) -> Form | None:
        """P(a) as 1 less the probabilities of A's other values."""
        constants = self._constants.get(value[0], ())
        if value not in constants or (marginal := self._forms.marginal(joint, value)) is None:
            return None
        others = (Joint(joint.outcomes ^ {value, each}, joint.actions) for each in constants if each != value)
        return self._forms.subtract(marginal, self._forms.add(map(single, others)))

    def _without(self, form: Form, position: int) -> Form:
        """The form with no joint, outside divisors, of each variable's value at that position."""

        def removed(joint: Joint) -> Form:
            for constants in self._constants.values():
                value = constants[position]
                if value in joint.outcomes and (complement := self._complement(joint, value)):
                    return self._without(complement, position)
            return single(joint)

        return self._forms.rebuild(form, removed, divisors=False)

    def _shortest(self, form: Form) -> Form:
        """Turn 1 - P(A = 1 | z) into P(A = 0 | z), and the like, so that it can cancel."""
        terms = _terms(form)
        joints = {atom for term in terms for atom, _ in term.powers if isinstance(atom, Joint)}
        for joint in sorted(joints, key=outline):
            for value in sorted(joint.outcomes):
                if (complement := self._complement(joint, value)) is None:
                    continue
                if len(_terms(shorter := self._swap(form, joint, complement))) < len(terms):
                    return self._shortest(shorter)
        return form

    def _swap(self, form: Form, old: Joint, new: Form) -> Form:
        return self._forms.rebuild(form, lambda joint: new if joint == old else single(joint), divisors=False)


def _terms(form: Form) -> list[Form]:
    return [term for atom, n in form.powers if n > 0 and isinstance(atom, Added) for term in atom.terms]
