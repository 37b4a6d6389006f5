"""Exact numbers as decimals."""

from fractions import Fraction
from math import floor


def rounded(number: Fraction, places: int) -> str:
    """A half rounds away from zero, as it is taught."""
    units = floor(abs(number) * 10**places + Fraction(1, 2))
    whole, part = divmod(units, 10**places)
    return f"{'-' if number < 0 and units else ''}{whole}" + (f".{part:0{places}}" if places else "")


def places_to_tell_apart(one: Fraction, other: Fraction, least: int, most: int) -> int:
    if one == other:
        return least
    return next((n for n in range(least, most) if abs(one - other) * 10**n >= 1), most)
