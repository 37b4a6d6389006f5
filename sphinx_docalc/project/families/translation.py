"""Putting nodes, or sets of them, for the variables of a family."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Cut, Nodes, Separation
from sphinx_docalc.kernel.formula import (
    Action,
    Constant,
    Equation,
    Event,
    Expectation,
    Formula,
    Magnitude,
    Number,
    Probability,
    Product,
    Sum,
    Symbol,
    Value,
    map_parts,
    own_values,
    walk,
)
from sphinx_docalc.kernel.looks import USUAL
from sphinx_docalc.notation.claims.syntax import Ancestry, Independence, Instrument, Meets

_AboutNodes = TypeVar("_AboutNodes", bound=Independence | Ancestry | Meets | Instrument | Separation | Cut)
_Value = TypeVar("_Value", bound=Value)
_ONE = Number(Fraction(1))


def numeric_variables(formulas: Iterable[Formula]) -> set[str]:
    """Those that are used as a number or set to a constant, which only a single node can be."""
    return {
        value.variable
        for formula in formulas
        for part in walk(formula)
        for value in own_values(part)
        if isinstance(part, Magnitude) or isinstance(value, Constant)
    }


class Translation(Struct, frozen=True):
    """`images` are disjoint, and some may be empty. A name that has no image stays as it is."""

    images: Mapping[str, Nodes]

    def nodes(self, variables: Iterable[str]) -> Nodes:
        return tuple(node for variable in variables for node in self.images.get(variable, (variable,)))

    def statement(self, about: _AboutNodes) -> _AboutNodes:
        """A condition, separation or cut. Every tuple in one of these lists nodes."""
        changes: dict[str, Any] = {}
        for name, held in asdict(about).items():
            if isinstance(held, tuple):
                changes[name] = self.nodes(held)
            elif isinstance(held, Cut):
                changes[name] = self.statement(held)
        return replace(about, **changes)

    def equation(self, equation: Equation) -> Equation:
        return Equation(self.formula(equation.left), self.formula(equation.right))

    def formula(self, formula: Formula) -> Formula:
        match formula:
            case Probability():
                term = self._term(formula)
                return term if term.outcomes else _ONE
            case Magnitude(value):
                self._require_single(value.variable)
                return Magnitude(*self._values([value]))
            case Sum(over, body):
                bound, inside = self._values(over), self.formula(body)
                return replace(formula, over=bound, body=inside) if bound else inside
            case Expectation(body, weight):
                term, inside = self._term(weight), self.formula(body)
                return replace(formula, body=inside, weight=term) if term.outcomes else inside
            case Product(factors):
                kept = tuple(each for each in map(self.formula, factors) if each is not _ONE) or (_ONE,)
                return Product(kept) if len(kept) > 1 else kept[0]
        return map_parts(formula, self.formula)

    def _term(self, term: Probability) -> Probability:
        given: list[Event | Action] = []
        for each in term.given:
            if not isinstance(each, Action):
                given += self._events([each])
            elif acted := self._values(each.values):
                given.append(Action(acted))
        return Probability(self._events(term.outcomes), tuple(given))

    def _events(self, events: Iterable[Event]) -> tuple[Event, ...]:
        return tuple(
            new for old in events for new in (self._values([old]) if isinstance(old, Value) else [old])
        )

    def _values(self, values: Iterable[_Value]) -> tuple[_Value, ...]:
        found: list[_Value] = []
        for value in values:
            if not isinstance(value, Symbol):
                self._require_single(value.variable)
            found += (
                value if node == value.variable else replace(value, variable=node, look=USUAL)
                for node in self.nodes([value.variable])
            )
        return tuple(found)

    def _require_single(self, variable: str) -> None:
        if len(self.nodes([variable])) != 1:
            raise InvalidInput(f"{variable} is a set, so it can't be used as a number or set to one value")
