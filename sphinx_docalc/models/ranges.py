"""Which values a symbol runs over, where an action sets a variable to one that it never takes by itself.

Under `do(X = 5)`, a copy M of a coin X can be 5, so `sum_m P(m | do(X = 5))` must reach that value. But
`sum_m E[Y | do(m)]` must mean the same beside it as it does alone.
"""

from collections.abc import Iterator, Sequence, Set

from sphinx_docalc.errors import Budget
from sphinx_docalc.kernel.formula import (
    Addition,
    Counterfactual,
    Event,
    Expectation,
    Formula,
    Named,
    Negation,
    Probability,
    Product,
    Quotient,
    Sum,
    Symbol,
    Value,
)


def actions_of(term: Probability) -> Iterator[Value]:
    yield from term.actions
    for event in (*term.outcomes, *term.conditions):
        if isinstance(event, Counterfactual):
            yield from event.world


def value_of(event: Event) -> Value:
    return event.value if isinstance(event, Counterfactual) else event


def with_outcomes(unusual: Set[Value], among: Sequence[Probability], budget: Budget) -> set[Value]:
    """The unusual actions, and the symbols that may get an unusual value from them, and so on."""
    found, count = set(unusual), 0
    while count < (count := len(found)):
        budget.spend(len(among))
        acted = [term for term in among if not found.isdisjoint(actions_of(term))]
        found.update(v for term in acted for v in map(value_of, term.outcomes) if isinstance(v, Symbol))
    return found


def is_outcome_of(actions: Set[Value], formula: Formula, symbol: Symbol) -> bool:
    match formula:
        case Probability():
            return symbol in map(value_of, formula.outcomes) and not actions.isdisjoint(actions_of(formula))
        case Expectation():
            return is_outcome_of(actions, formula.as_sum(), symbol)
        case Sum() if symbol in formula.over:
            return False
    return any(is_outcome_of(actions, part, symbol) for part in formula.parts)


def is_weighted(formula: Formula, symbol: Symbol) -> bool:
    """Whether it is zero at each value of the symbol that can't occur, so that those add nothing."""
    match formula:
        case Probability():
            return symbol in map(value_of, formula.outcomes)
        case Expectation():
            return is_weighted(formula.as_sum(), symbol)
        case Sum():
            return symbol not in formula.over and is_weighted(formula.body, symbol)
        case Quotient():
            return is_weighted(formula.numerator, symbol)
        case Addition():
            return all(is_weighted(part, symbol) for part in formula.parts)
        case Product() | Negation() | Named():
            return any(is_weighted(part, symbol) for part in formula.parts)
    return False
