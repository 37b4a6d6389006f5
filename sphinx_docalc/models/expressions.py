"""The right-hand sides of structural equations, and what they come to."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Level

State = int | Fraction | str
"""A level in the form that is quick to hash: whole numbers are `int`."""


def state_of(level: State) -> State:
    return level.numerator if type(level) is Fraction and level.denominator == 1 else level


def level_of(state: State) -> Level:
    return state if isinstance(state, str) else Fraction(state)


@dataclass(frozen=True, slots=True)
class Literal:
    """`written` keeps the digits of a decimal for the printer."""

    value: State
    written: str | None = field(default=None, compare=False, repr=False)


class Name(Struct, frozen=True):
    variable: str


class Operation(Struct, frozen=True):
    """`operator` is as written in a model, such as `//`, `xor` or `min`. A lone minus is `neg`."""

    operator: str
    operands: tuple[Expression, ...]


class Comparison(Struct, frozen=True):
    """`a < b <= c`: one more operand than there are signs."""

    signs: tuple[str, ...]
    operands: tuple[Expression, ...]


class Choice(Struct, frozen=True):
    """`chosen if condition else otherwise`."""

    chosen: Expression
    condition: Expression
    otherwise: Expression


Expression = Literal | Name | Operation | Comparison | Choice


def operands_of(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Choice(chosen, condition, otherwise):
            return (chosen, condition, otherwise)
        case Operation(_, operands) | Comparison(_, operands):
            return operands
    return ()


def pieces(*expressions: Expression) -> Iterator[Expression]:
    """The expressions and all that is inside them, left to right."""
    waiting = [*reversed(expressions)]
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(operands_of(current))


class Span(Struct, frozen=True):
    """A stretch of a uniform variable's range. Its ends have probability zero."""

    variable: str
    low: Fraction
    high: Fraction


class Straddled(Exception):
    """A threshold lies inside a span, so the answer differs between its two parts."""

    def __init__(self, span: Span, threshold: Fraction) -> None:
        self.span, self.threshold = span, threshold


Inputs = Mapping[str, State | Span]
Computation = Callable[[Inputs], Any]

_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_ARITHMETIC: dict[str, Callable[..., State]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "xor": lambda one, other: int(bool(one) != bool(other)),
    "not": lambda one: int(not one),
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
}


def computation(expression: Expression) -> Computation:
    """The expression as a function of its inputs. A table calls it for every row."""
    match expression:
        case Literal(value):
            return lambda _: value
        case Name(variable):
            return operator.itemgetter(variable)
        case Choice():
            chosen, condition, otherwise = map(computation, operands_of(expression))
            return lambda inputs: chosen(inputs) if number(condition(inputs)) else otherwise(inputs)
    parts = [computation(each) for each in expression.operands]
    if isinstance(expression, Comparison):
        links = [*zip(expression.signs, pairwise(parts), strict=True)]
        return lambda inputs: int(all(_compare(sign, a(inputs), b(inputs)) for sign, (a, b) in links))
    if expression.operator in ("and", "or"):
        combine = all if expression.operator == "and" else any
        return lambda inputs: int(combine(number(part(inputs)) for part in parts))
    apply = _ARITHMETIC[expression.operator]
    if len(parts) == 2:
        first, second = parts
        return lambda inputs: apply(number(first(inputs)), number(second(inputs)))
    return lambda inputs: apply(*[number(part(inputs)) for part in parts])


def number(value: State) -> int | Fraction:
    if isinstance(value, str):
        raise InvalidInput(f"“{value}” is a word, so it can only be compared with == or !=")
    return value


def _compare(sign: str, left: Any, right: Any) -> bool:
    if isinstance(left, Span):
        left = _stand_in(left, right)
    elif isinstance(right, Span):
        right = _stand_in(right, left)
    elif sign not in ("==", "!="):
        left, right = number(left), number(right)
    return bool(_SIGNS[sign](left, right))


def _stand_in(span: Span, threshold: State) -> Fraction:
    """A point that is on the same side of the threshold as the whole span."""
    if span.low < number(threshold) < span.high:
        raise Straddled(span, Fraction(threshold))
    return (span.low + span.high) / 2
