"""Formulas multiplied out, with every sum at the front, so that any two factors are in reach."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

from msgspec import Struct

from sphinx_docalc.errors import WorkLimit
from sphinx_docalc.kernel.formula import (
    Addition,
    Expectation,
    Formula,
    Named,
    Negation,
    Number,
    Probability,
    Product,
    Quotient,
    Sum,
    Symbol,
    Value,
    free_symbols,
    values,
)
from sphinx_docalc.kernel.substitution import fresh_symbol, substitute

MAX_MONOMIALS = 64
UNIT = Number(Fraction(1))


def product(factors: Sequence[Formula]) -> Formula:
    return UNIT if not factors else factors[0] if len(factors) == 1 else Product(tuple(factors))


def ratio(upper: Sequence[Formula], lower: Sequence[Formula]) -> Formula:
    return Quotient(product(upper), product(lower)) if lower else product(upper)


def summed(over: Sequence[Symbol], body: Formula) -> Formula:
    return Sum(tuple(over), body) if over else body


def added(formulas: Sequence[Formula]) -> Formula:
    return formulas[0] if len(formulas) == 1 else Addition(tuple(formulas))


class Monomial(Struct, frozen=True):
    """The sum, over `over`, of `upper` divided by `lower`. Only `lower` holds sums and additions."""

    over: tuple[Symbol, ...] = ()
    upper: tuple[Formula, ...] = ()
    lower: tuple[Formula, ...] = ()

    @property
    def formula(self) -> Formula:
        return summed(self.over, ratio(self.upper, self.lower))


def joined(monomials: Sequence[Monomial]) -> Formula:
    return added([each.formula for each in monomials])


def flatten(formula: Formula, free: Collection[Value]) -> list[Monomial]:
    """No bound symbol of the result is in `free`, which holds the formula's free symbols."""
    return [simplified(each) for each in _flatten(formula, frozenset(free))]


def _flatten(formula: Formula, taken: frozenset[Value]) -> list[Monomial]:
    match formula:
        case Addition(terms):
            return _few(each for term in terms for each in _flatten(term, taken))
        case Negation(operand):
            return _flatten(Product((Number(Fraction(-1)), operand)), taken)
        case Named(_, meaning):
            return _flatten(meaning, taken)
        case Expectation():
            return _flatten(formula.as_sum(), taken)
        case Sum(over, body):
            avoided = {*taken, *values(formula)} if taken.intersection(over) else set()
            new: dict[Symbol, Symbol] = {}
            for symbol in (each for each in over if each in taken):
                avoided.add(new.setdefault(symbol, fresh_symbol(symbol.variable, avoided)))
            over = tuple(new.get(symbol, symbol) for symbol in over)
            inside = _flatten(substitute(body, new), taken.union(over))
            return [Monomial(over + each.over, each.upper, each.lower) for each in inside]
        case Product(factors):
            found = [Monomial()]
            for factor in factors:
                found = _few(_times(a, b) for a in found for b in _flatten(factor, taken.union(a.over)))
            return found
        case Quotient(numerator, divisor):
            return _few(
                _times(a, b)
                for a in _flatten(numerator, taken)
                for b in _inverse(divisor, taken.union(a.over))
            )
    return [Monomial(upper=() if formula == UNIT else (formula,))]


def _inverse(divisor: Formula, taken: frozenset[Value]) -> list[Monomial]:
    below = flatten(divisor, taken)
    if len(below) > 1 or below[0].over:
        return [Monomial(lower=(joined(below),))]
    return [_times(each, Monomial(lower=below[0].upper)) for each in _flatten(product(below[0].lower), taken)]


def _times(one: Monomial, other: Monomial) -> Monomial:
    return Monomial(one.over + other.over, one.upper + other.upper, one.lower + other.lower)


def _few(monomials: Iterable[Monomial]) -> list[Monomial]:
    found: list[Monomial] = []
    for each in monomials:
        found.append(each)
        if len(found) > MAX_MONOMIALS:
            raise WorkLimit(f"the step multiplies out to more than {MAX_MONOMIALS} products")
    return found


def simplified(monomial: Monomial) -> Monomial:
    """Cancel equal factors, and sum out each symbol that is one term's outcome and nothing else."""
    over, upper, lower = [*monomial.over], [*monomial.upper], []
    for factor in monomial.lower:
        if factor in upper:
            upper.remove(factor)
        else:
            lower.append(factor)
    mentions = [set(free_symbols(factor)) for factor in (*upper, *lower)] if over else []
    for symbol in over:
        holders = [index for index, symbols in enumerate(mentions) if symbol in symbols]
        term = upper[holders[0]] if len(holders) == 1 and holders[0] < len(upper) else None
        if isinstance(term, Probability) and symbol in term.outcomes:
            outcomes = tuple(each for each in term.outcomes if each != symbol)
            upper[holders[0] : holders[0] + 1] = [Probability(outcomes, term.given)] if outcomes else []
            over.remove(symbol)
            return simplified(Monomial(tuple(over), tuple(upper), tuple(lower)))
    return Monomial(tuple(over), tuple(upper), tuple(lower))
