"""Putting a finished formula as a textbook would, by probability alone."""

from itertools import permutations, product

from sphinx_docalc.kernel.formula import Formula, Probability, Product, Quotient, Sum, Symbol, free_symbols
from sphinx_docalc.prover.monomials import Monomial, ratio, simplified, summed


def tidied(formula: Formula) -> Formula:
    """Cancel, merge and sum out, and move each factor out of the sums that it doesn't need."""
    return _written(_tidied(formula))


def _written(monomial: Monomial) -> Formula:
    # A sum reaches to the end of its product, so it reads best there.
    upper, lower = (
        sorted(part, key=lambda f: isinstance(f, Sum)) for part in (monomial.upper, monomial.lower)
    )
    return summed(monomial.over, ratio(upper, lower))


def _tidied(formula: Formula) -> Monomial:
    match formula:
        case Product(factors):
            found = [*map(_tidied, factors)]
            return _merged(Monomial((), sum((m.upper for m in found), ()), sum((m.lower for m in found), ())))
        case Quotient(numerator, divisor):
            above, below = _tidied(numerator), _tidied(divisor)
            return _merged(Monomial((), above.upper + below.lower, above.lower + below.upper))
        case Sum(over, body):
            inside = _tidied(body)
            return _separated(_merged(Monomial(over, inside.upper, inside.lower)))
    return Monomial(upper=(formula,))


def _merged(monomial: Monomial) -> Monomial:
    monomial = simplified(monomial)
    upper, lower = [*monomial.upper], [*monomial.lower]
    for level in (upper, lower):
        for one, other in permutations(_terms(level), 2):
            if {*one.given} == {*other.given, *other.outcomes}:
                level[level.index(one)] = Probability(one.outcomes + other.outcomes, other.given)
                level.remove(other)
                return _merged(Monomial(monomial.over, tuple(upper), tuple(lower)))
    for one, other in product(_terms(upper), _terms(lower)):
        if {*one.given} == {*other.given} and {*other.outcomes} < {*one.outcomes}:
            rest = tuple(each for each in one.outcomes if each not in other.outcomes)
            upper[upper.index(one)] = Probability(rest, one.given + other.outcomes)
            lower.remove(other)
            return _merged(Monomial(monomial.over, tuple(upper), tuple(lower)))
    return monomial


def _terms(factors: list[Formula]) -> list[Probability]:
    return [factor for factor in factors if isinstance(factor, Probability)]


def _separated(monomial: Monomial) -> Monomial:
    """The same as a product of sums that share no symbol, beside the factors that need none."""
    mentions = {f: {*free_symbols(f)}.intersection(monomial.over) for f in monomial.upper + monomial.lower}
    groups: list[set[Symbol]] = [{symbol} for symbol in monomial.over]
    for symbols in filter(None, mentions.values()):
        groups = [g for g in groups if not g & symbols] + [symbols.union(*(g for g in groups if g & symbols))]

    def part(group: set[Symbol]) -> Monomial:
        def members(factors: tuple[Formula, ...]) -> tuple[Formula, ...]:
            return tuple(f for f in factors if (mentions[f] & group if group else not mentions[f]))

        over = tuple(symbol for symbol in monomial.over if symbol in group)
        return Monomial(over, members(monomial.upper), members(monomial.lower))

    outside = part(set())
    return Monomial((), (*outside.upper, *(_written(part(group)) for group in groups)), outside.lower)
