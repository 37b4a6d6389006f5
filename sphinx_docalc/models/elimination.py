"""Variable elimination on sparse tables, so that cost follows a model's width and not its size."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

from sphinx_docalc.errors import Budget, WorkLimit
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.tables import MAX_STATES, Row

MAX_ROWS = 2 * MAX_STATES

# Setting up one product costs about as much as this many of its rows.
_SET_UP_WORK = 15


class Factor(NamedTuple):
    """A weight, whole or a fraction, for each row of values of `scope`. A missing row has weight zero."""

    scope: tuple[Hashable, ...]
    weights: Mapping[Row, Any]


UNIT = Factor((), {(): 1})


def _picker(positions: Sequence[int]) -> Callable[[Row], Row]:
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))


def restrict(factor: Factor, fixed: Mapping[Any, State], budget: Budget) -> Factor:
    """The rows that agree with `fixed`, without its variables."""
    scope = factor.scope
    held = [at for at, variable in enumerate(scope) if variable in fixed]
    if not held:
        return factor
    budget.spend(_SET_UP_WORK + len(factor.weights) // 4)
    wanted, key = tuple(fixed[scope[at]] for at in held), _picker(held)
    rest = _picker([at for at, variable in enumerate(scope) if variable not in fixed])
    return Factor(
        tuple(variable for variable in scope if variable not in fixed),
        {rest(row): weight for row, weight in factor.weights.items() if key(row) == wanted},
    )


def multiply(one: Factor, other: Factor, budget: Budget, scope: Sequence[Hashable] | None = None) -> Factor:
    """The product, summed over all that isn't in `scope`."""
    both = one.scope + other.scope
    kept = tuple(dict.fromkeys(both) if scope is None else scope)
    shared = [variable for variable in other.scope if variable in one.scope]
    key, other_key = (_picker([each.scope.index(variable) for variable in shared]) for each in (one, other))
    matches: dict[Row, list[tuple[Row, Any]]] = {}
    for entry in other.weights.items():
        matches.setdefault(other_key(entry[0]), []).append(entry)
    pairs = [(row, weight, matches.get(key(row), ())) for row, weight in one.weights.items()]
    size = sum([len(partners) for _, _, partners in pairs])
    if size > MAX_ROWS:
        raise WorkLimit(
            f"this ties so many variables together that it needs a table of over {MAX_ROWS:,} rows"
        )
    budget.spend(_SET_UP_WORK + len(pairs) + len(other.weights) + size)
    result = _picker([both.index(variable) for variable in kept])
    weights: dict[Row, Any] = {}
    for row, weight, partners in pairs:
        for other_row, other_weight in partners:
            new = result(row + other_row)
            weights[new] = weights.get(new, 0) + weight * other_weight
    return Factor(kept, weights)


def eliminate(factors: Iterable[Factor], kept: Sequence[Hashable], budget: Budget) -> Mapping[Row, Any]:
    """The product of the factors, summed over all but `kept`. The cheapest variable goes first."""
    live = dict(enumerate(factors))
    numbers = count(len(live))
    holders: dict[Hashable, dict[int, None]] = {}
    for at, factor in live.items():
        for variable in factor.scope:
            holders.setdefault(variable, {})[at] = None

    def neighbours(variable: Hashable) -> dict[Hashable, None]:
        return {each: None for at in holders[variable] for each in live[at].scope if each != variable}

    def cost(variable: Hashable) -> tuple[int, int]:
        return len(neighbours(variable)), sum([len(live[at].weights) for at in holders[variable]])

    ranks = {variable: rank for rank, variable in enumerate(holders) if variable not in kept}
    costs = {variable: cost(variable) for variable in ranks}
    queue = [(costs[variable], rank, variable) for variable, rank in ranks.items()]
    heapify(queue)
    while queue:
        queued, _, variable = heappop(queue)
        if costs.get(variable) != queued:
            continue
        del costs[variable]
        scope, used = [*neighbours(variable)], holders.pop(variable)
        new = next(numbers)
        live[new] = _product([live.pop(at) for at in used], scope, budget)
        for each in scope:
            holders[each] = {at: None for at in (*holders[each], new) if at not in used}
            budget.spend(len(holders[each]))
            if each in costs:
                costs[each] = cost(each)
                heappush(queue, (costs[each], ranks[each], each))
    scale = prod(factor.weights.get((), 0) for factor in live.values() if not factor.scope)
    rest = [factor for factor in live.values() if factor.scope]
    return _product([Factor((), {(): scale}), *rest], kept, budget).weights if scale else {}


def _product(factors: list[Factor], scope: Sequence[Hashable], budget: Budget) -> Factor:
    *others, largest = sorted(factors, key=lambda factor: len(factor.weights))
    result = others[0] if others else UNIT
    for factor in others[1:]:
        result = multiply(result, factor, budget)
    return multiply(result, largest, budget, scope)
