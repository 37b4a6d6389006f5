"""Which symbols are random variables and which are fixed values, where the spelling alone has to say."""

from collections.abc import Iterable

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.notation.formulas.symbols import Written
from sphinx_docalc.notation.formulas.tree import (
    Amount,
    Entry,
    Given,
    Key,
    Mean,
    Term,
    Tree,
    entries_in,
    entry_of,
    free_uses,
    keys_of,
    unbound,
)


def mean_of(body: Tree, given: Given, place: Place, starred: bool) -> Mean:
    """`E[... | given]` averages over what is spelt as a variable, or else over its own factors."""
    every_use, fixed = [*free_uses(body)], keys_of(entries_in(given))
    uses = list(unbound(every_use, fixed))
    amounts = [use.entry for use in uses if isinstance(use, Amount)]
    in_worlds = [each for entry in amounts for each in entry.world]
    _require_fixed_worlds(in_worlds, fixed)
    require_one_world((*map(entry_of, every_use), *entries_in(given)))
    in_terms = [use for use in uses if isinstance(use, Entry) and use.value is None and use not in in_worlds]
    averaged = [entry for entry in amounts if entry.world or entry.subject.is_variable]
    inner = [entry for entry in in_terms if entry.subject.is_variable and not entry.subject.mark]
    averaged = averaged or ([] if inner else amounts)
    _require_one_convention([entry.subject for entry in (*averaged, *inner)])
    for entry in averaged:
        if not entry.world and entry.subject.mark.strip("'"):
            name = entry.subject.meaning or entry.subject.name
            advice = (
                f"for the outcome under an action write E[{name} | do(X = 1)], or in a model E[{name}[X=1]]"
            )
            raise InvalidInput(
                f"with its mark, this is one value of {name}, and no variable; {advice}", entry.subject.place
            )
    outcomes = {entry.subject.key: entry for entry in (*averaged, *inner)}
    if not outcomes:
        raise InvalidInput("this expectation doesn't say what it averages over; write E_z[...]", place)
    for use in uses:
        symbol = entry_of(use).symbol
        if (
            symbol
            and symbol.key in outcomes
            and symbol.is_variable != outcomes[symbol.key].subject.is_variable
        ):
            both = f"{outcomes[symbol.key].subject.name} and {symbol.name}"
            raise InvalidInput(f"{both} would be one value here; put a prime on the fixed one", symbol.place)
    return Mean(body, Term(tuple(outcomes.values()), given, place, starred), bool(inner))


def _require_one_convention(averaged: list[Written]) -> None:
    """Where the nodes are `a` and `l`, the `a` of `E[E[Y | a, L]]` is surely meant to be fixed."""
    small = [symbol for symbol in averaged if symbol.name.islower() and symbol.is_variable]
    raised = [each for each in averaged if (each.meaning or "").islower() and not each.name.islower()]
    if small and raised:
        problem = (
            f"it is unclear whether this averages over {small[0].name}, as it does over {raised[0].name}"
        )
        raise InvalidInput(f"{problem}; start the names of the nodes with capitals", small[0].place)


def _require_fixed_worlds(actions: Iterable[Entry], given: set[Key]) -> None:
    """To a reader, the X of `E[Y_X]` varies, which makes it the mean of Y."""
    for symbol in (action.subject for action in actions if _is_bare_variable(action)):
        if symbol.key not in given:
            advice = f"write a value, as in {symbol.name} = 1 or {symbol.name.lower()}"
            raise InvalidInput(f"an expectation can't average over an action; {advice}", symbol.place)


def require_one_world(entries: tuple[Entry, ...]) -> None:
    """`P(Y[X=1], Y[X=0])` would give both the one value that Y stands for, as `P(Y_x | X)` would x and X."""
    worlds: dict[str, object] = {}
    set_to = {each.symbol.key: each.symbol for entry in entries for each in entry.world if each.symbol}
    for entry in filter(_is_bare_variable, entries):
        if (value := set_to.get(entry.subject.key)) and not value.is_variable:
            both = f"{entry.subject.name} and {value.name}"
            raise InvalidInput(
                f"{both} would be one value here; write {value.name}' for the {entry.subject.name}",
                entry.subject.place,
            )
        world = {
            (each.subject.meaning, each.symbol.key if each.symbol else each.value) for each in entry.world
        }
        if worlds.setdefault(name := entry.subject.name, world) != world:
            advice = f"give each a value, as in {name}[X=1] = a, {name}[X=0] = b"
            raise InvalidInput(f"{name} stands here in two worlds; {advice}", entry.subject.place)


def _is_bare_variable(entry: Entry) -> bool:
    symbol = entry.subject
    return entry.value is None and symbol.is_variable and not (symbol.mark or symbol.name.islower())
