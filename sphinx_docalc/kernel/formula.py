"""Formulas, in the author's order. A `look` only guides the printer.

The `parts` of a formula are the formulas directly inside it.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Level
from sphinx_docalc.kernel.looks import USUAL, Look


class Symbol(Struct, frozen=True, cache_hash=True):
    """Any value of a variable. `x` has the mark "", `x'` has "'", and others have their own."""

    variable: str
    mark: str = ""
    look: Look = USUAL


class Constant(Struct, frozen=True, cache_hash=True):
    """`X = 1`, or `X = high` where that word is a declared value of X."""

    variable: str
    level: Level
    look: Look = USUAL


Value = Symbol | Constant


class Action(Struct, frozen=True):
    """`do(x, z)`."""

    values: tuple[Value, ...]


class Counterfactual(Struct, frozen=True):
    """`Y[X=0] = y`. It has a meaning only in a model, and the kernel refuses it."""

    value: Value
    world: tuple[Value, ...]


Event = Value | Counterfactual


class Roles(NamedTuple):
    outcomes: tuple[Value, ...]
    actions: tuple[Value, ...]
    conditions: tuple[Value, ...]


class Probability(Struct, frozen=True, cache_hash=True, dict=True):
    """`P(outcomes | given)`. In `P^*`, the selection values are in `given` like any other."""

    outcomes: tuple[Event, ...]
    given: tuple[Event | Action, ...] = ()
    look: Look = USUAL

    parts: ClassVar[tuple[Formula, ...]] = ()

    @property
    def actions(self) -> tuple[Value, ...]:
        return tuple([v for each in self.given if type(each) is Action for v in each.values])

    @property
    def conditions(self) -> tuple[Event, ...]:
        return tuple([each for each in self.given if not isinstance(each, Action)])

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """All that it mentions, in order."""
        found: list[Value] = []
        for each in self.outcomes + self.given:
            if isinstance(each, Value):
                found.append(each)
            else:
                found += each.values if isinstance(each, Action) else (each.value, *each.world)
        return tuple(found)

    @cached_property
    def roles(self) -> Roles:
        outcomes: list[Value] = []
        actions: list[Value] = []
        conditions: list[Value] = []
        for events, found in ((self.outcomes, outcomes), (self.given, conditions)):
            for event in events:
                if isinstance(event, Value):
                    found.append(event)
                elif isinstance(event, Action):
                    actions += event.values
                else:
                    raise InvalidInput("a counterfactual has a meaning only in a model")
        return Roles(tuple(outcomes), tuple(actions), tuple(conditions))


class Number(Struct, frozen=True):
    value: Fraction
    look: Look = USUAL

    parts: ClassVar[tuple[Formula, ...]] = ()


class Magnitude(Struct, frozen=True):
    """A value used as a number: the first `y` of `sum_y y P(y)`."""

    value: Value

    parts: ClassVar[tuple[Formula, ...]] = ()


class Sum(Struct, frozen=True):
    over: tuple[Symbol, ...]
    body: Formula
    look: Look = USUAL

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.body,)


class Expectation(Struct, frozen=True):
    """The sum, over the outcomes of `weight`, of `body` times `weight`.

    `E[Y | do(x)]` has the body `y` and the weight `P(y | do(x))`. `E_z[f]` is `subscripted`,
    with the body `f` and the weight `P(z)`.
    """

    body: Formula
    weight: Probability
    look: Look = USUAL

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.body, self.weight

    def as_sum(self) -> Sum:
        values = (e.value if isinstance(e, Counterfactual) else e for e in self.weight.outcomes)
        over = tuple(value for value in values if isinstance(value, Symbol))
        return Sum(over, Product((self.body, self.weight)))


class Product(Struct, frozen=True):
    factors: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.factors


class Quotient(Struct, frozen=True):
    numerator: Formula
    divisor: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.numerator, self.divisor


class Addition(Struct, frozen=True):
    """`a - b` is `Addition((a, Negation(b)))`."""

    terms: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.terms


class Negation(Struct, frozen=True):
    operand: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.operand,)


class Named(Struct, frozen=True):
    """A later use of a quantity's name, such as `ATE`. It means `formula`."""

    name: str
    formula: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.formula,)


Formula = (
    Probability | Number | Magnitude | Sum | Expectation | Product | Quotient | Addition | Negation | Named
)


class Equation(Struct, frozen=True):
    """Holds for every value of its free symbols."""

    left: Formula
    right: Formula


def map_parts(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """Change the formulas directly inside this one."""
    match formula:
        case Probability() | Number() | Magnitude():
            return formula
        case Product(factors):
            return Product(tuple(map(change, factors)))
        case Addition(terms):
            return Addition(tuple(map(change, terms)))
        case Quotient(numerator, divisor):
            return Quotient(change(numerator), change(divisor))
        case Negation(operand):
            return Negation(change(operand))
        case Sum(over, body):
            return Sum(over, change(body), formula.look)
        case Named(name, inner):
            return Named(name, inner) if (new := change(inner)) == inner else new
        case Expectation(body, weight):
            new_body, new_weight = change(body), change(weight)
            if isinstance(new_weight, Probability) and new_weight.outcomes == weight.outcomes:
                return replace(formula, body=new_body, weight=new_weight)
            return Sum(formula.as_sum().over, Product((new_body, new_weight)))


def walk(formula: Formula) -> list[Formula]:
    """The formula and all that is inside it, left to right."""
    found, waiting = [], [formula]
    while waiting:
        found.append(current := waiting.pop())
        waiting += current.parts[::-1]
    return found


def terms(formula: Formula) -> list[Probability]:
    return [each for each in walk(formula) if type(each) is Probability]


def own_values(formula: Formula) -> tuple[Value, ...]:
    """The values that a term or magnitude mentions, or that a sum binds."""
    match formula:
        case Probability():
            return formula.values
        case Sum(over):
            return over
        case Magnitude(value):
            return (value,)
    return ()


def values(*formulas: Formula) -> list[Value]:
    """Every value, free or bound, once, in order of appearance."""
    return [*dict.fromkeys(v for each in formulas for part in walk(each) for v in own_values(part))]


def variables(*formulas: Formula) -> list[str]:
    return [*dict.fromkeys(value.variable for value in values(*formulas))]


def free_symbols(*formulas: Formula) -> list[Symbol]:
    """The symbols that no sum binds, once, in order of appearance."""
    found: list[Symbol] = []
    for formula in formulas:
        plain = formula.as_sum() if type(formula) is Expectation else formula
        if type(plain) is Sum:
            found += [symbol for symbol in free_symbols(plain.body) if symbol not in plain.over]
        elif plain.parts:
            found += free_symbols(*plain.parts)
        else:
            found += [value for value in own_values(plain) if isinstance(value, Symbol)]
    return [*dict.fromkeys(found)]
