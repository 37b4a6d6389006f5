"""The normal form of a formula under the laws of probability, which hold on any graph."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import count

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel import formula as written
from sphinx_docalc.kernel.forms import (
    FRESH,
    MINUS_ONE,
    ONE,
    SYMBOL,
    Added,
    Algebraist,
    Atom,
    Form,
    Joint,
    Slot,
    Summed,
    amount,
    constant,
    free_in,
    outline,
    power,
    single,
)
from sphinx_docalc.kernel.levels import Levels


def slot_of(value: written.Value) -> Slot:
    if isinstance(value, written.Symbol):
        return value.variable, SYMBOL + value.mark
    return constant(value.variable, value.level)


class Normaliser(Algebraist):
    """Writes each conditional as a ratio of joints, and takes each sum as far as it goes."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        super().__init__(budget)
        self.graph = graph
        self._serial = count()

    def joint(self, outcomes: frozenset[Slot], actions: frozenset[Slot]) -> Form:
        return single(Joint(outcomes, actions)) if outcomes else ONE

    def marginal(self, joint: Joint, outcome: Slot) -> Form | None:
        """The joint summed over one outcome, if that is a simpler form."""
        return self.joint(joint.outcomes - {outcome}, joint.actions)

    def form(self, formula: written.Formula) -> Form:
        match formula:
            case written.Probability():
                outcomes, actions, conditions = [frozenset(map(slot_of, part)) for part in formula.roles]
                whole = self.joint(outcomes | conditions, actions)
                if not conditions:
                    return whole
                return self.multiply([whole, power(self.joint(conditions, actions), -1)])
            case written.Number(number):
                return Form(Fraction(number))
            case written.Magnitude(value):
                return amount(slot_of(value))
            case written.Sum(over, body):
                return self.total(frozenset(map(slot_of, over)), self.form(body))
            case written.Expectation():
                return self.form(formula.as_sum())
            case written.Product(factors):
                return self.multiply(map(self.form, factors))
            case written.Quotient(numerator, divisor):
                return self.multiply([self.form(numerator), power(self.form(divisor), -1)])
            case written.Addition(terms):
                forms = [self.form(term) for term in terms]
                return Levels(self, self.graph.levels).add(forms) if self.graph.levels else self.add(forms)
            case written.Negation(operand):
                return self.multiply([MINUS_ONE, self.form(operand)])
            case written.Named(_, meaning):
                return self.form(meaning)

    def fresh(self, variable: str) -> Slot:
        # Padded, so that slots sort in the order in which they were made.
        return variable, f"{FRESH}{next(self._serial):09}"

    def opened(self, atom: Summed) -> tuple[frozenset[Slot], Form]:
        """The sum's slots and body, under names that nothing else has."""
        new = {slot: self.fresh(slot[0]) for slot in sorted(atom.bound)}
        return frozenset(new.values()), self.rename(Form(ONE.number, atom.body), new)

    def rebuild(self, form: Form, change: Callable[[Joint], Form], *, divisors: bool = True) -> Form:
        """Put an equal form for each joint, and normalise again."""

        def rebuilt(atom: Atom) -> Form:
            match atom:
                case Joint():
                    return change(atom)
                case Added(terms):
                    return self.add(self.rebuild(term, change, divisors=divisors) for term in terms)
                case Summed():
                    bound, body = self.opened(atom)
                    return self.total(bound, self.rebuild(body, change, divisors=divisors))
            return single(atom)

        factors = (power(rebuilt(a), n) if divisors or n > 0 else single(a, n) for a, n in form.powers)
        return self.multiply([Form(form.number), *factors])

    def total(self, bound: frozenset[Slot], form: Form) -> Form:
        """The sum of `form` over every value of each bound slot."""
        nested = _nested(bound, form)
        for atom, exponent in nested:
            if exponent > 0 and isinstance(atom, Added):
                rest = self.multiply([form, single(atom, -1)])
                return self.add(self.total(bound, self.multiply([rest, term])) for term in atom.terms)
        # Only a sum with a positive power can join this one: 1 / sum f isn't sum 1 / f.
        for atom, exponent in nested:
            if isinstance(atom, Summed):
                for _ in range(exponent):
                    inner, body = self.opened(atom)
                    bound, form = bound | inner, self.multiply([form, single(atom, -1), body])
        bound, form = self._sum_out(bound, form)
        # Part of this sum may be the very sum that it is divided by.
        for atom, exponent in _nested(bound, form):
            if isinstance(atom, Summed):
                variables = {variable for variable, _ in atom.bound}
                inner = frozenset(slot for slot in bound - atom.free if slot[0] in variables)
                if (atom, exponent) not in (partial := self._close(inner, form)).powers:
                    return self.total(bound - inner, partial)
        return self._close(bound, form)

    def _sum_out(self, bound: frozenset[Slot], form: Form) -> tuple[frozenset[Slot], Form]:
        """A slot sums out when it is an outcome of one factor, and stands nowhere else."""
        while bound:
            holders = Counter([slot for atom, _ in form.powers for slot in free_in(atom) & bound])
            joints = (atom for atom, exponent in form.powers if exponent == 1 and isinstance(atom, Joint))
            alone = {slot: joint for joint in joints for slot in joint.outcomes if holders[slot] == 1}
            for slot in sorted(alone):
                if (smaller := self.marginal(alone[slot], slot)) is not None:
                    bound, form = bound - {slot}, self.multiply([form, single(alone[slot], -1), smaller])
                    break
            else:
                break
        return bound, form

    def _close(self, bound: frozenset[Slot], form: Form) -> Form:
        """Split the sum into the smallest sums that share no slot."""
        groups: dict[frozenset[Slot], list[tuple[Atom, int]]] = {frozenset([slot]): [] for slot in bound}
        outside = []
        for factor in form.powers:
            if slots := free_in(factor[0]) & bound:
                joined = [group for group in groups if group & slots]
                members = [factor, *(member for group in joined for member in groups.pop(group))]
                groups[slots.union(*joined)] = members
            else:
                outside.append(factor)
        sums = (self._closed(slots, frozenset(members)) for slots, members in groups.items())
        return self.multiply([Form(form.number, frozenset(outside)), *sums])

    def _closed(self, slots: frozenset[Slot], body: frozenset[tuple[Atom, int]]) -> Form:
        # A slot that stands nowhere counts its variable's values, which isn't 1.
        if not body and (levels := self.graph.levels.get(min(slots)[0])):
            return Form(Fraction(len(levels)))
        return self.bind(slots, Form(ONE.number, body))


def _nested(bound: frozenset[Slot], form: Form) -> list[tuple[Atom, int]]:
    """The sums and additions that depend on a bound slot, in an order that no hash seed changes."""
    found = [each for each in form.powers if isinstance(each[0], Added | Summed) and each[0].free & bound]
    return sorted(found, key=outline) if len(found) > 1 else found
