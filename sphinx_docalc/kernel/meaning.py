"""Which formulas have a meaning on a graph, and where."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import (
    Constant,
    Formula,
    Magnitude,
    Negation,
    Number,
    Probability,
    Quotient,
    Sum,
    Value,
    walk,
)


@lru_cache(maxsize=256)
def require_meaning(graph: Graph, formula: Formula) -> None:
    """The reader refuses all of this with better words. The kernel doesn't rely on that."""
    for part in walk(formula):
        if isinstance(part, Probability):
            outcomes, actions, conditions = part.roles
            if not outcomes:
                raise InvalidInput("a probability needs an outcome")
            mentioned = outcomes + actions + conditions
            if _nodes(graph, mentioned).bit_count() < len(mentioned):
                raise InvalidInput("a variable stands twice in one term")
        elif isinstance(part, Sum):
            _nodes(graph, part.over)
            if len(set(part.over)) < len(part.over):
                raise InvalidInput("a symbol stands twice under one sum")
        elif isinstance(part, Magnitude):
            value = part.value
            _nodes(graph, [value])
            levels = [value.level] if isinstance(value, Constant) else graph.levels.get(value.variable, ())
            if any(isinstance(level, str) for level in levels):
                raise InvalidInput(f"the values of {value.variable} aren't numbers")


def _nodes(graph: Graph, values: Sequence[Value]) -> int:
    """The variables as a mask. Refuses a node or a value that the graph lacks."""
    for value in values:
        if isinstance(value, Constant) and value.level not in graph.levels.get(value.variable, [value.level]):
            raise InvalidInput(f"{value.level} isn't a value of {value.variable}")
    return graph.mask([value.variable for value in values])


def doubtful_divisors(formulas: Iterable[Formula]) -> tuple[Formula, ...]:
    """The divisors that could be zero, although every probability is positive."""
    divisors = [part.divisor for each in formulas for part in walk(each) if type(part) is Quotient]
    doubtful = [each for each in divisors if not all(map(_keeps_positive, walk(each)))]
    return tuple(dict.fromkeys(doubtful))


def _keeps_positive(part: Formula) -> bool:
    return part.value > 0 if isinstance(part, Number) else not isinstance(part, Negation | Magnitude)
