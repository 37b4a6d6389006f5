"""Exact values and values of variables, as pieces of a phrase."""

from collections.abc import Iterable
from fractions import Fraction
from math import log10

from sphinx_docalc.kernel.formula import Constant, Magnitude, Probability, Symbol
from sphinx_docalc.models.expressions import State, level_of
from sphinx_docalc.models.rounding import as_decimal
from sphinx_docalc.notation.printing.models import state_latex
from sphinx_docalc.report.document import Math, Phrase
from sphinx_docalc.report.phrases import listed, math

_PLACES = 4
# Longer numbers tell a reader nothing.
_MOST_DIGITS = 40
_LONG = 10**_MOST_DIGITS


def is_writable(number: Fraction) -> bool:
    """Whether a decimal of a readable length shows its size."""
    return not number or Fraction(100, _LONG) < abs(number) < _LONG


def exact(number: Fraction, beside: Fraction | None = None) -> Math:
    """`3/4 = 0.75` or `2/3 ≈ 0.6667`, with enough places to tell it from the number beside it."""
    if not is_writable(number):
        power, rest = divmod(log10(abs(number.numerator)) - log10(number.denominator), 1)
        start, exponent = f"{'-' if number < 0 else ''}{10**rest:.2f}", int(power)
        return Math(f"about {start}e{exponent}", rf"\text{{about }} {start} \cdot 10^{{{exponent}}}")
    if number.denominator == 1:
        return state(number)
    gap = number if beside is None or beside == number else number - beside
    smallest = min(abs(number) / 100, abs(gap))
    places = next((n for n in range(_PLACES, _MOST_DIGITS) if smallest * 10**n >= 1), _MOST_DIGITS)
    ends = 10 ** (places + 2) % number.denominator == 0
    decimal = as_decimal(number, places + 2).rstrip("0") if ends else as_decimal(number, places)
    if number.denominator >= _LONG:
        return Math(f"about {decimal}", rf"\text{{about }} {decimal}")
    fraction, (sign, in_latex) = state(number), ("=", "=") if ends else ("≈", r"\approx")
    return Math(f"{fraction.plain} {sign} {decimal}", f"{fraction.latex} {in_latex} {decimal}")


def state(value: State) -> Math:
    return Math(str(value), state_latex(value))


def symbol(value: Symbol) -> Math:
    return math(Magnitude(value))


def symbol_values(values: Iterable[tuple[Symbol, State]]) -> Phrase:
    """`x = 1 and y = 0`."""
    pairs = ((symbol(each), state(value)) for each, value in values)
    return listed(Math(f"{a.plain} = {b.plain}", f"{a.latex} = {b.latex}") for a, b in pairs)


def chance_of(event: Iterable[tuple[str, State]]) -> Math:
    """`P(X = 1, Y = 0)`."""
    return math(Probability(tuple(Constant(name, level_of(value)) for name, value in event)))
