"""Putting values for the free symbols of a formula, without capture."""

from collections.abc import Container, Mapping

from msgspec.structs import replace

from sphinx_docalc.kernel.formula import (
    Action,
    Counterfactual,
    Event,
    Expectation,
    Formula,
    Magnitude,
    Probability,
    Sum,
    Symbol,
    Value,
    map_parts,
    values,
)


def fresh_symbol(variable: str, taken: Container[Value]) -> Symbol:
    """The first of x, x', x'' ... that isn't taken."""
    symbol = Symbol(variable)
    while symbol in taken:
        symbol = Symbol(variable, symbol.mark + "'")
    return symbol


def substitute(formula: Formula, mapping: Mapping[Symbol, Value]) -> Formula:
    if not mapping:
        return formula
    match formula:
        case Probability():
            return _in_term(formula, mapping)
        case Magnitude(value):
            return Magnitude(_put(value, mapping))
        case Sum(over, body):
            renamed = _make_way(formula, mapping)
            inside = substitute(body, {**mapping, **renamed})
            return replace(formula, over=tuple(renamed[symbol] for symbol in over), body=inside)
        case Expectation(body, weight):
            inner = {**mapping, **_make_way(formula.as_sum(), mapping)}
            return replace(formula, body=substitute(body, inner), weight=_in_term(weight, inner))
    return map_parts(formula, lambda part: substitute(part, mapping))


def _make_way(total: Sum, mapping: Mapping[Symbol, Value]) -> dict[Symbol, Symbol]:
    """A name for each bound symbol: its own, unless that would capture a value put in."""
    present = set(values(total))
    incoming = {new for old, new in mapping.items() if old in present and old not in total.over}
    taken = present | incoming
    names = {}
    for symbol in total.over:
        names[symbol] = fresh_symbol(symbol.variable, taken) if symbol in incoming else symbol
        taken.add(names[symbol])
    return names


def _put(value: Value, mapping: Mapping[Symbol, Value]) -> Value:
    return mapping.get(value, value) if isinstance(value, Symbol) else value


def _in_term(term: Probability, mapping: Mapping[Symbol, Value]) -> Probability:
    def put_all(group: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(_put(value, mapping) for value in group)

    def put(event: Event) -> Event:
        if isinstance(event, Counterfactual):
            return Counterfactual(_put(event.value, mapping), put_all(event.world))
        return _put(event, mapping)

    given = (Action(put_all(e.values)) if isinstance(e, Action) else put(e) for e in term.given)
    return Probability(tuple(map(put, term.outcomes)), tuple(given), term.look)
