"""Which values a symbol runs over, where an action sets a variable to one that it never takes by itself.

Under `do(X = 5)`, a copy M of a coin X can be 5, so `sum_m P(m | do(X = 5))` must reach that value. But
`sum_m E[Y | do(m)]` must mean the same beside it as it does alone.
"""

from sphinx_docalc.kernel.formula import (
    Addition,
    Counterfactual,
    Expectation,
    Formula,
    Named,
    Negation,
    Probability,
    Product,
    Quotient,
    Sum,
    Symbol,
)


def is_outcome_of_action(formula: Formula, symbol: Symbol) -> bool:
    match formula:
        case Probability():
            own = (e for e in formula.outcomes if isinstance(e, Counterfactual) and e.value == symbol)
            return any(own) or (bool(formula.actions) and symbol in formula.outcomes)
        case Expectation():
            return is_outcome_of_action(formula.as_sum(), symbol)
        case Sum() if symbol in formula.over:
            return False
    return any(is_outcome_of_action(part, symbol) for part in formula.parts)


def is_weighted(formula: Formula, symbol: Symbol) -> bool:
    """Whether it is zero at each value of the symbol that can't occur, so that those add nothing."""
    match formula:
        case Probability():
            return any(symbol == (e.value if isinstance(e, Counterfactual) else e) for e in formula.outcomes)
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
