"""A quantity with other arguments than it was defined with: `CATE(1)` or `CATE(z')`, after `CATE(z)`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Constant, Formula, Named, Symbol, Value, free_symbols, map_parts
from sphinx_docalc.kernel.looks import Look, Spelling
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.notation.names import Names, names_in

_CALL = re.compile(r"([^(\[]+)[(\[]([^()\[\]]+)[)\]]")
_ARGUMENT = re.compile(r"(?:(?P<subject>\w+)=)?(?P<word>-?[\w.]+)(?P<primes>'*)")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def instance(quantity: Named, defined: Sequence[str], written: Sequence[str], graph: Graph) -> Named | None:
    """Both names come as the texts of their tokens. `CATE(w)`, for another variable, is another name."""
    ours, theirs = (_CALL.fullmatch("".join(name)) for name in (defined, written))
    if not (ours and theirs) or ours[1] != theirs[1] or ours[2].count(",") != theirs[2].count(","):
        return None
    mapping: dict[Symbol, Value] = {}
    for old, new in zip(ours[2].split(","), theirs[2].split(","), strict=True):
        if old != new:
            if not (values := _values_for(old, new, quantity, graph)):
                return None
            mapping |= values
    # The inner name stays, so that what was shown of `CATE(z)` is known of `CATE(1)`.
    inner = Named(quantity.name, substitute(_written_out(quantity), mapping))
    head, arguments = re.split(r"[(\[]", quantity.name)[0], theirs[0].removeprefix(theirs[1])
    return Named(head + arguments.replace(",", ", "), inner)


def _written_out(formula: Formula) -> Formula:
    """A name inside would keep its own spelling, and under `E` the spelling says what is averaged."""
    return _written_out(formula.formula) if isinstance(formula, Named) else map_parts(formula, _written_out)


def _values_for(old: str, new: str, quantity: Named, graph: Graph) -> dict[Symbol, Value] | None:
    """The symbols that a parameter stands for, each with its new value."""
    parameter, argument = _ARGUMENT.fullmatch(old), _ARGUMENT.fullmatch(new)
    if not (parameter and argument):
        return None
    names, values = names_in(graph), {}
    for symbol in free_symbols(quantity):
        spelling = symbol.look.spelling
        if spelling and _is_spelt(symbol, spelling, parameter["word"], parameter["primes"], names):
            if (value := _value(symbol, spelling, argument, graph)) is None:
                return None
            values[symbol] = value
    return values


def _is_spelt(symbol: Symbol, spelling: Spelling, word: str, primes: str, names: Names) -> bool:
    """A set's member may also be written by itself. The `a` of `X = a` has its name in its mark."""
    is_member = symbol.variable in names.members.get(names.find(word) or "", ())
    is_alike = (names.find(word) or word) == (names.find(spelling.name) or spelling.name)
    is_assigned = is_alike and symbol.mark == f"={spelling.name}{primes}"
    return is_assigned or ((is_member or is_alike) and symbol.mark == primes)


def _value(symbol: Symbol, spelling: Spelling, argument: re.Match[str], graph: Graph) -> Value | None:
    names, (subject, word, primes) = names_in(graph), argument.groups()

    def stands_for_variable(name: str) -> bool:
        return (found := names.find(name)) is not None and names.members[found] == spelling.variables

    if subject and not stands_for_variable(subject):
        return None
    level, levels = Fraction(word) if _NUMBER.fullmatch(word) else word, graph.levels.get(symbol.variable)
    if (level in levels if levels else isinstance(level, Fraction)) and not (spelling.is_set or primes):
        return Constant(symbol.variable, level)
    if stands_for_variable(word):
        return Symbol(symbol.variable, primes, Look(spelling=replace(spelling, name=word, subject=None)))
    if word == spelling.name:
        return replace(symbol, mark=symbol.mark.rstrip("'") + primes)
    return None
