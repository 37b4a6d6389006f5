"""Exact numbers as decimals."""

from fractions import Fraction
from math import floor


def rounded(number: Fraction, places: int) -> Fraction:
    """A half rounds away from zero, as it is taught."""
    size = Fraction(floor(abs(number) * 10**places + Fraction(1, 2)), 10**places)
    return size if number >= 0 else -size


def as_decimal(number: Fraction, places: int) -> str:
    near = rounded(number, places)
    whole, part = divmod(int(abs(near) * 10**places), 10**places)
    return f"{'-' if near < 0 else ''}{whole}" + (f".{part:0{places}}" if places else "")
