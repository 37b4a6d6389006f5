"""The exact value of a formula in a model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from msgspec import Struct, field

from sphinx_docalc.errors import Budget, InvalidInput, WorkLimit
from sphinx_docalc.kernel.formula import (
    Addition,
    Constant,
    Counterfactual,
    Equation,
    Event,
    Expectation,
    Formula,
    Magnitude,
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
    terms,
    variables,
)
from sphinx_docalc.models.elimination import Factor, eliminate
from sphinx_docalc.models.expressions import State, state_of
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.ranges import actions_of, is_outcome_of, is_weighted, value_of, with_outcomes
from sphinx_docalc.models.tables import Row, Tables
from sphinx_docalc.models.worlds import Fact, World, Worlds

MAX_EVALUATION = 1_500_000
"""Work for one step in a model. A unit is about one row of a table."""
MAX_BITS = 100_000
"""The length of a product, which names for quantities could otherwise square again and again."""

_PART_WORK = 8
_TERM_WORK = 30

Values = Mapping[Symbol, State]


class Case(Struct, frozen=True):
    """Two values to compare, at some values of the free symbols."""

    values: tuple[tuple[Symbol, State], ...]
    left: Fraction
    right: Fraction


class Undefined(Exception):
    """`part` is a term whose condition has probability zero, or a quotient whose divisor is zero."""

    def __init__(self, part: Probability | Quotient, values: Values) -> None:
        self.part, self.values = part, values


class _Memory(Struct):
    """Holding `formula` keeps its `id` from being used again."""

    formula: Formula
    free: list[Symbol]
    results: dict[Row, Fraction] = field(default_factory=dict)
    rewritten: Formula | None = None


def evaluation_budget() -> Budget:
    return Budget(MAX_EVALUATION, "evaluating this exactly")


class Evaluator:
    def __init__(self, tables: Tables, budget: Budget) -> None:
        self.tables, self._budget = tables, budget
        # The tables without the rows that only an unusual action needs, and those actions.
        self._usual, self._unusual = tables, set[Value]()
        self._worlds = Worlds(tables, budget)
        self._memories: dict[int, _Memory] = {}

    @classmethod
    def for_formulas(cls, model: Model, *formulas: Formula) -> Evaluator:
        """An action may give a variable a value that it never takes by itself."""
        tables = model.tables
        for name in variables(*formulas):
            if name not in tables:
                raise InvalidInput(f"the model has no variable {name}")
            if tables[name].continuous:
                raise InvalidInput(
                    f"{name} is continuous, so a formula can't use its values; "
                    f"define a variable such as A := {name} < 0.5, and use that"
                )
        forced: dict[str, Row] = {}
        unusual, all_terms = set[Value](), [term for formula in formulas for term in terms(formula)]
        for value in (value for term in all_terms for value in actions_of(term)):
            if isinstance(value, Constant) and value.level not in tables[value.variable].states:
                if all(isinstance(state, str) for state in tables[value.variable].states):
                    raise InvalidInput(
                        f"the values of {value.variable} are words, so it can't be set to a number"
                    )
                forced[value.variable] = (*forced.get(value.variable, ()), state_of(value.level))
                unusual.add(value)
        events = (event for term in all_terms for event in term.outcomes)
        for value in (event.value for event in events if isinstance(event, Counterfactual)):
            if isinstance(value, Symbol) and value.variable in forced:
                raise InvalidInput(
                    f"{value.variable} is set to a value that it never takes by itself, "
                    "so its own counterfactual can't stand in the same step"
                )
        try:
            evaluator = cls(model.tables_under(forced) if forced else tables, evaluation_budget())
        except InvalidInput as error:
            raise InvalidInput(f"the model has no meaning under this action: {error.message}") from None
        evaluator._usual, evaluator._unusual = tables, with_outcomes(unusual, all_terms, evaluator._budget)
        return evaluator

    def cases(self, equation: Equation) -> Iterator[Case]:
        """Both sides, for every value of the free symbols."""
        symbols = free_symbols(equation.left, equation.right)
        ranges = {symbol: self._range(symbol, equation.left, equation.right) for symbol in symbols}
        return (self.case(equation, values) for values in self._assignments(ranges))

    def case(self, equation: Equation, values: Values) -> Case:
        return Case(
            tuple(values.items()), self.value(equation.left, values), self.value(equation.right, values)
        )

    def _range(self, symbol: Symbol, *scope: Formula, summed: bool = False) -> Row:
        states, usual = self.tables[symbol.variable].states, self._usual[symbol.variable].states
        if len(states) == len(usual) or not any(is_outcome_of(self._unusual, each, symbol) for each in scope):
            return usual
        if summed and not all(is_weighted(each, symbol) for each in scope):
            raise InvalidInput(
                f"an action in this step gives {symbol.variable} values that it never takes by itself, "
                "so it is unclear which values this sum runs over; write out its terms"
            )
        return states

    def _assignments(self, ranges: Mapping[Symbol, Row]) -> Iterator[Values]:
        """Every way to give values to the symbols, with the greatest values first."""
        self._budget.spend(_PART_WORK * prod(map(len, ranges.values())))
        rows = product(*(states[::-1] for states in ranges.values()))
        return (dict(zip(ranges, row, strict=True)) for row in rows)

    def value(self, formula: Formula, values: Values) -> Fraction:
        self._budget.spend(_PART_WORK)
        match formula:
            case Probability() | Sum() | Expectation() | Named():
                memory = self._memory(formula)
                row = tuple([values[symbol] for symbol in memory.free])
                if row not in memory.results:
                    memory.results[row] = self._worked_out(formula, values)
                return memory.results[row]
            case Number(number):
                return number
            case Magnitude(value):
                if isinstance(state := _state(value, values), str):
                    raise InvalidInput(f"the values of {value.variable} aren't numbers")
                return Fraction(state)
            case Product(factors):
                return _bounded(prod((self.value(each, values) for each in factors), start=Fraction(1)))
            case Addition(added):
                return _bounded(sum((self.value(each, values) for each in added), Fraction(0)))
            case Negation(operand):
                return -self.value(operand, values)
            case Quotient(numerator, divisor):
                above, below = self.value(numerator, values), self.value(divisor, values)
                if not below:
                    raise Undefined(formula, values)
                return _bounded(above / below)

    def _memory(self, formula: Formula) -> _Memory:
        if id(formula) not in self._memories:
            self._memories[id(formula)] = _Memory(formula, free_symbols(formula))
        return self._memories[id(formula)]

    def _worked_out(self, formula: Probability | Sum | Expectation | Named, values: Values) -> Fraction:
        match formula:
            case Probability():
                return self._probability(formula, values)
            case Sum():
                return self._sum(formula, values)
            case Named():
                return self.value(formula.formula, values)
        memory = self._memory(formula)
        memory.rewritten = memory.rewritten or _by_linearity(formula.body, formula.weight)
        return self.value(memory.rewritten, values)

    def _probability(self, term: Probability, values: Values) -> Fraction:
        self._budget.spend(_TERM_WORK + 2 * len(term.given))
        world = _world((), term.actions, values)
        given = [_fact(event, world, values) for event in term.conditions]
        if not (condition := self._worlds.chance(given)):
            raise Undefined(term, values)
        return self._worlds.chance([*(_fact(e, world, values) for e in term.outcomes), *given]) / condition

    def _sum(self, formula: Sum, values: Values) -> Fraction:
        """Each factor is listed over its own symbols, so a long product is as cheap as it is narrow."""
        factors, unused = [], set(formula.over)
        ranges = {symbol: self._range(symbol, formula.body, summed=True) for symbol in formula.over}
        for part in _factors(formula.body):
            bound = tuple(symbol for symbol in self._memory(part).free if symbol in formula.over)
            unused.difference_update(bound)
            assignments = self._assignments({symbol: ranges[symbol] for symbol in bound})
            weights = {(*own.values(),): self.value(part, {**values, **own}) for own in assignments}
            factors.append(Factor(tuple(map(formula.over.index, bound)), weights))
        repeats = prod(len(ranges[symbol]) for symbol in unused)
        return _bounded(repeats * Fraction(eliminate(factors, (), self._budget).get((), 0)))


def _factors(formula: Formula) -> list[Formula]:
    if isinstance(formula, Product):
        return [inner for factor in formula.factors for inner in _factors(factor)]
    return [formula]


def _by_linearity(body: Formula, weight: Probability) -> Formula:
    """Each term gets the distribution of just its own variables.

    So `E[Y[X=1] - Y[X=0]]` has a value even where the model doesn't say how the two go together.
    """
    match body:
        case Addition(added):
            return Addition(tuple(_by_linearity(each, weight) for each in added))
        case Negation(operand):
            return Negation(_by_linearity(operand, weight))
        case Product((Number() as scale, operand)):
            return Product((scale, _by_linearity(operand, weight)))
    used = free_symbols(body)
    kept = (e for e in weight.outcomes if isinstance(value := value_of(e), Constant) or value in used)
    return Expectation(body, Probability(tuple(kept), weight.given)).as_sum()


def _state(value: Value, values: Values) -> State:
    return values[value] if isinstance(value, Symbol) else state_of(value.level)


def _world(around: World, actions: Sequence[Value], values: Values) -> World:
    return tuple(sorted((dict(around) | {each.variable: _state(each, values) for each in actions}).items()))


def _fact(event: Event, world: World, values: Values) -> Fact:
    if isinstance(event, Counterfactual):
        return event.value.variable, _world(world, event.world, values), _state(event.value, values)
    return event.variable, world, _state(event, values)


def _bounded(number: Fraction) -> Fraction:
    if number.numerator.bit_length() + number.denominator.bit_length() > MAX_BITS:
        raise WorkLimit(f"an exact value here needs more than {MAX_BITS:,} binary digits")
    return number
