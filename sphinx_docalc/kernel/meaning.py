"""Which formulas have a meaning on a graph, and where."""

from collections.abc import Iterable
from typing import NamedTuple

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import (
    Constant,
    Counterfactual,
    Event,
    Formula,
    Magnitude,
    Negation,
    Number,
    Probability,
    Quotient,
    Value,
    own_values,
    walk,
)


class Roles(NamedTuple):
    outcomes: tuple[Value, ...]
    actions: tuple[Value, ...]
    conditions: tuple[Value, ...]


def roles(term: Probability) -> Roles:
    return Roles(_factual(term.outcomes), term.actions, _factual(term.conditions))


def _factual(events: tuple[Event, ...]) -> tuple[Value, ...]:
    found = tuple(event for event in events if not isinstance(event, Counterfactual))
    if len(found) != len(events):
        raise InvalidInput("a counterfactual has a meaning only in a model")
    return found


def require_meaning(graph: Graph, formula: Formula) -> None:
    """The reader refuses all of this with better words. The kernel doesn't rely on that."""
    for part in walk(formula):
        if isinstance(part, Probability) and not roles(part).outcomes:
            raise InvalidInput("a probability needs an outcome")
        mentioned = list(own_values(part))
        nodes = graph.mask(value.variable for value in mentioned)
        # A sum may bind x and x' at once.
        if len(mentioned) > (nodes.bit_count() if isinstance(part, Probability) else len(set(mentioned))):
            raise InvalidInput("a variable stands twice in one term or under one sum")
        for value in mentioned:
            levels = graph.levels.get(value.variable, ())
            if isinstance(value, Constant):
                if levels and value.level not in levels:
                    raise InvalidInput(f"{value.level} isn't a value of {value.variable}")
                levels = (value.level,)
            if isinstance(part, Magnitude) and any(isinstance(level, str) for level in levels):
                raise InvalidInput(f"the values of {value.variable} aren't numbers")


def doubtful_divisors(formulas: Iterable[Formula]) -> tuple[Formula, ...]:
    """The divisors that could be zero, although every probability is positive."""
    divisors = (part.divisor for each in formulas for part in walk(each) if isinstance(part, Quotient))
    return tuple(dict.fromkeys(each for each in divisors if not all(map(_keeps_positive, walk(each)))))


def _keeps_positive(part: Formula) -> bool:
    return part.value > 0 if isinstance(part, Number) else not isinstance(part, Negation | Magnitude)
