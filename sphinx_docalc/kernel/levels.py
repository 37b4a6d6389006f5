"""Equalities that hold because a variable has just the values declared for it."""

from collections.abc import Iterable, Iterator
from itertools import product

from sphinx_docalc.kernel.forms import (
    CONSTANT,
    SYMBOL,
    ZERO,
    Added,
    Atom,
    Form,
    Joint,
    Slot,
    Summed,
    free_in,
    outline,
    power,
    single,
)
from sphinx_docalc.kernel.normal_form import Normaliser


class WrittenOut:
    """Writes out the sums over `variables`, and uses that each one's probabilities add to 1."""

    def __init__(self, normaliser: Normaliser, variables: Iterable[str]) -> None:
        self._forms = normaliser
        levels = normaliser.graph.levels
        self._constants = {
            name: [(name, f"{CONSTANT}{level}") for level in levels[name]] for name in variables
        }

    def equal(self, left: Form, right: Form) -> bool:
        slots = {slot for atom, _ in left.powers | right.powers for slot in free_in(atom)}
        for case in self._cases(slot for slot in slots if slot[1][0] == SYMBOL):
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

        def written_out(atom: Atom, exponent: int) -> Form:
            if isinstance(atom, Added):
                added = forms.add(map(self._write_out, atom.terms))
                return self._shortest(added) if exponent < 0 else added
            if isinstance(atom, Summed):
                bound, body = forms.opened(atom)
                return forms.add(
                    forms.total(bound.difference(case), self._write_out(forms.rename(body, case)))
                    for case in self._cases(bound)
                )
            return single(atom)

        return forms.multiply([Form(form.number), *(power(written_out(a, n), n) for a, n in form.powers)])

    def _complement(self, joint: Joint, value: Slot) -> Form | None:
        """P(a) as 1 less the probabilities of A's other values."""
        if (marginal := self._forms.marginal(joint, value)) is None:
            return None
        rest = joint.outcomes - {value}
        others = (Joint(rest | {each}, joint.actions) for each in self._constants[value[0]] if each != value)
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
        """Turn a divisor such as 1 - P(A = 1 | z) into P(A = 0 | z), so that it can cancel."""
        terms = _terms(form)
        for joint in sorted(
            {a for term in terms for a, _ in term.powers if isinstance(a, Joint)}, key=outline
        ):
            for value in sorted(joint.outcomes):
                if value in self._constants.get(value[0], ()) and (
                    complement := self._complement(joint, value)
                ):
                    shorter = self._swap(form, joint, complement)
                    if len(_terms(shorter)) < len(terms):
                        return self._shortest(shorter)
        return form

    def _swap(self, form: Form, old: Joint, new: Form) -> Form:
        return self._forms.rebuild(form, lambda joint: new if joint == old else single(joint), divisors=False)


def _terms(form: Form) -> list[Form]:
    return [term for atom, n in form.powers if n > 0 and isinstance(atom, Added) for term in atom.terms]
