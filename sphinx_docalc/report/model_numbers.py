"""Exact values and values of variables, as pieces of a phrase."""

from collections.abc import Iterable
from fractions import Fraction
from math import log10

from sphinx_docalc.kernel.formula import Constant, Magnitude, Probability, Symbol
from sphinx_docalc.models.expressions import State, level_of
from sphinx_docalc.models.rounding import places_to_tell_apart, rounded
from sphinx_docalc.notation.model_printer import state_latex
from sphinx_docalc.report.document import Math, Phrase
from sphinx_docalc.report.phrases import listed, math

_PLACES = 4
_MOST_PLACES = 40
# A longer fraction tells a reader nothing.
_LONGEST_FRACTION = 10**15


def exact(number: Fraction, beside: Fraction | None = None) -> Math:
    """`3/4 = 0.75` or `2/3 ≈ 0.6667`, with enough places to tell it from the number beside it."""
    if abs(number) >= _LONGEST_FRACTION**4:
        power = f"{log10(abs(number.numerator)) - log10(number.denominator):.0f}"
        sign = "-" if number < 0 else ""
        return Math(f"about {sign}10^{power}", rf"\text{{about }} {sign}10^{{{power}}}")
    if number.denominator == 1:
        return state(number)
    places = max(
        places_to_tell_apart(number / 100, Fraction(0), _PLACES, _MOST_PLACES),
        places_to_tell_apart(number, number if beside is None else beside, _PLACES, _MOST_PLACES),
    )
    if ends := 10 ** (places + 2) % number.denominator == 0:
        decimal = rounded(number, places + 2).rstrip("0")
    else:
        decimal = rounded(number, places)
    if number.denominator >= _LONGEST_FRACTION:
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
