"""Formulas, in the author's order. A `look` only guides the printer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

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


class Probability(Struct, frozen=True, cache_hash=True):
    """`P(outcomes | given)`. In `P^*`, the selection values are in `given` like any other."""

    outcomes: tuple[Event, ...]
    given: tuple[Event | Action, ...] = ()
    look: Look = USUAL

    @property
    def actions(self) -> tuple[Value, ...]:
        return tuple(v for each in self.given if isinstance(each, Action) for v in each.values)

    @property
    def conditions(self) -> tuple[Event, ...]:
        return tuple(each for each in self.given if not isinstance(each, Action))


class Number(Struct, frozen=True):
    value: Fraction
    look: Look = USUAL


class Magnitude(Struct, frozen=True):
    """A value used as a number: the first `y` of `sum_y y P(y)`."""

    value: Value


class Sum(Struct, frozen=True):
    over: tuple[Symbol, ...]
    body: Formula
    look: Look = USUAL


class Expectation(Struct, frozen=True):
    """The sum, over the outcomes of `weight`, of `body` times `weight`.

    `E[Y | do(x)]` has the body `y` and the weight `P(y | do(x))`. `E_z[f]` is `subscripted`,
    with the body `f` and the weight `P(z)`.
    """

    body: Formula
    weight: Probability
    look: Look = USUAL

    def as_sum(self) -> Sum:
        values = (e.value if isinstance(e, Counterfactual) else e for e in self.weight.outcomes)
        over = tuple(value for value in values if isinstance(value, Symbol))
        return Sum(over, Product((self.body, self.weight)))


class Product(Struct, frozen=True):
    factors: tuple[Formula, ...]


class Quotient(Struct, frozen=True):
    numerator: Formula
    divisor: Formula


class Addition(Struct, frozen=True):
    """`a - b` is `Addition((a, Negation(b)))`."""

    terms: tuple[Formula, ...]


class Negation(Struct, frozen=True):
    operand: Formula


class Named(Struct, frozen=True):
    """A later use of a quantity's name, such as `ATE`. It means `formula`."""

    name: str
    formula: Formula


Formula = (
    Probability | Number | Magnitude | Sum | Expectation | Product | Quotient | Addition | Negation | Named
)


class Equation(Struct, frozen=True):
    """Holds for every value of its free symbols."""

    left: Formula
    right: Formula


def parts(formula: Formula) -> tuple[Formula, ...]:
    """The formulas directly inside this one."""
    match formula:
        case Probability() | Number() | Magnitude():
            return ()
        case Product(inside) | Addition(inside):
            return inside
        case Sum(_, inner) | Negation(inner) | Named(_, inner):
            return (inner,)
        case Quotient(first, second) | Expectation(first, second):
            return (first, second)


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


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and all that is inside it, left to right."""
    waiting = [formula]
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(parts(current))


def terms(formula: Formula) -> list[Probability]:
    return [each for each in walk(formula) if isinstance(each, Probability)]


def own_values(formula: Formula) -> Iterator[Value]:
    """The values that a term or magnitude mentions, or that a sum binds."""
    if isinstance(formula, Probability):
        for each in (*formula.outcomes, *formula.given):
            if isinstance(each, Action):
                yield from each.values
            elif isinstance(each, Counterfactual):
                yield from (each.value, *each.world)
            else:
                yield each
    elif isinstance(formula, Magnitude):
        yield formula.value
    elif isinstance(formula, Sum):
        yield from formula.over


def values(*formulas: Formula) -> list[Value]:
    """Every value, free or bound, once, in order of appearance."""
    return [*dict.fromkeys(v for each in formulas for part in walk(each) for v in own_values(part))]


def variables(*formulas: Formula) -> list[str]:
    return [*dict.fromkeys(value.variable for value in values(*formulas))]


def free_symbols(*formulas: Formula) -> list[Symbol]:
    """The symbols that no sum binds, once, in order of appearance."""
    found: list[Symbol] = []
    for formula in formulas:
        plain = formula.as_sum() if isinstance(formula, Expectation) else formula
        if isinstance(plain, Sum):
            found += (symbol for symbol in free_symbols(plain.body) if symbol not in plain.over)
        else:
            found += (value for value in own_values(plain) if isinstance(value, Symbol))
            found += free_symbols(*parts(plain))
    return [*dict.fromkeys(found)]
