"""A named quantity where it is used, perhaps with other arguments: `CATE(1)` after `CATE(z)`."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from sphinx_docalc.errors import Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Constant, Formula, Named, Symbol, Value, free_symbols, map_parts
from sphinx_docalc.kernel.looks import Look, Spelling
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.notation.formulas.symbols import Written, assigned_mark
from sphinx_docalc.notation.formulas.tree import Entry
from sphinx_docalc.notation.names import Names, names_in, plain_name, word_level

_CALL = re.compile(r"([^(\[]+?)(?:_(\{[^{}]*\}|[^\W_]+))?(?:[(\[]([^()\[\]]+)[)\]])?")
_AFTER_HEAD = re.compile(r"[_(\[].*")
_ARGUMENT = re.compile(r"(?:(?P<subject>\w+)=)?(?P<word>-?[\w.]+)(?P<primes>(?:'|\^\*)*)")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def _differences(
    defined: Sequence[str], written: Sequence[str], graph: Graph
) -> list[tuple[str, str]] | None:
    """The arguments that differ, in subscripts or brackets, if the two names are alike in all else."""
    ours, theirs = (_CALL.fullmatch("".join(name)) for name in (defined, written))
    if not (ours and theirs) or plain_name(ours[1]) != plain_name(theirs[1]):
        return None
    pairs: list[tuple[str, str]] = []
    for group in (2, 3):
        old, new = (each[group].strip("{}").split(",") if each[group] else [] for each in (ours, theirs))
        if len(old) != len(new):
            return None
        differing = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        if group == 2 and any(_is_label(each, graph) for _, each in differing):
            return None
        pairs += differing
    return pairs


def _is_label(subscript: str, graph: Graph) -> bool:
    """As in `μ_naive` and `w_s`, where it is no number, no variable's symbol and no declared value."""
    word = argument["word"] if (argument := _ARGUMENT.fullmatch(subscript)) else ""
    is_declared = any(word in levels for levels in graph.levels.values())
    return not (_NUMBER.fullmatch(word) or is_declared or names_in(graph).knows(word))


def has_other_values(quantity: Named, defined: Sequence[str], written: Sequence[str], graph: Graph) -> bool:
    """Whether a reader would take the name for the quantity at other values, even if that can't be read."""
    names, pairs = names_in(graph), _differences(defined, written, graph) or []
    parameters = [[*_symbols_of(old, quantity, names)] for old, _ in pairs]
    replaced = {spelling.variables for each in parameters for _, spelling in each}

    def is_value(new: str) -> bool:
        """Not a variable that the definition has no place for."""
        argument = _ARGUMENT.fullmatch(new)
        named = argument and names.find(argument["subject"] or _symbol_in(argument, names)[0])
        return not named or names.members[named] in replaced

    return bool(pairs) and all(parameters) and all(is_value(new) for _, new in pairs)


def instance(
    quantity: Named, defined: Sequence[str], written: Sequence[str], graph: Graph, *, in_model: bool
) -> Named | None:
    """Both names come as the texts of their tokens. `CATE(w)`, for another variable, is another name."""
    if not (pairs := _differences(defined, written, graph)):
        return None
    mapping: dict[Symbol, Value] = {}
    for old, new in pairs:
        symbols, argument = [*_symbols_of(old, quantity, names_in(graph))], _ARGUMENT.fullmatch(new)
        if not (symbols and argument):
            return None
        for symbol, spelling in symbols:
            if (value := _value(symbol, spelling, argument, graph, in_model)) is None:
                return None
            mapping[symbol] = value
    if _mixes_spellings([mapping.get(symbol, symbol) for symbol in free_symbols(quantity)]):
        return None
    # The inner name stays, so that what was shown of `CATE(z)` is known of `CATE(1)`.
    inner = Named(quantity.name, substitute(written_out(quantity), mapping))
    arguments = "".join(_AFTER_HEAD.findall("".join(written)))
    return Named(_AFTER_HEAD.sub("", quantity.name) + arguments.replace(",", ", "), inner)


def uses_of(quantity: Named, names: Names, place: Place) -> tuple[Entry, ...]:
    """Its free symbols, so that a sum or `E` around its name binds them as it would in its formula."""
    uses = []
    for symbol in free_symbols(quantity):
        if spelling := symbol.look.spelling:
            written = Written(spelling.name, names.find(spelling.name), place, symbol.mark)
            uses.append(_assigned(written, spelling, names) if symbol.mark[:1] == "=" else Entry(written))
    return tuple(uses)


def _assigned(symbol: Written, spelling: Spelling, names: Names) -> Entry:
    """`X = k`, from a symbol whose mark still starts with `=k`."""
    owner = spelling.subject or next(name for name, of in names.members.items() if of == spelling.variables)
    mark = symbol.mark.removeprefix(assigned_mark(symbol, names))
    return Entry(Written(owner, owner, symbol.place), replace(symbol, mark=mark))


def _mixes_spellings(values: Sequence[Value]) -> bool:
    """In `E[d(X, x)]`, X and x would be one value."""
    spelt = {(each, each.look.spelling.name[0].isupper()) for each in values if each.look.spelling}
    return len(spelt) > len({value for value, _ in spelt})


def written_out(formula: Formula) -> Formula:
    """A name inside would keep its own spelling, and under `E` the spelling says what is averaged."""
    return written_out(formula.formula) if isinstance(formula, Named) else map_parts(formula, written_out)


def _symbol_in(argument: re.Match[str], names: Names) -> tuple[str, str]:
    """Its name and its mark, as in a formula."""
    word, primes = argument["word"], argument["primes"].replace("^", "")
    numbered = None if names.find(word) else names.find_numbered(word)
    return (numbered[0], f"_{numbered[1]}{primes}") if numbered else (word, primes)


def _symbols_of(parameter: str, quantity: Named, names: Names) -> Iterator[tuple[Symbol, Spelling]]:
    """The symbols that a parameter stands for."""
    if written := _ARGUMENT.fullmatch(parameter):
        for symbol in free_symbols(quantity):
            spelling = symbol.look.spelling
            if spelling and _is_spelt(symbol, spelling, *_symbol_in(written, names), names):
                yield symbol, spelling


def _is_spelt(symbol: Symbol, spelling: Spelling, word: str, mark: str, names: Names) -> bool:
    """A set's member may also be written by itself. The `a` of `X = a` has its name in its mark."""
    is_member = symbol.variable in names.members.get(names.find(word) or "", ())
    is_alike = (names.find(word) or word) == (names.find(spelling.name) or spelling.name)
    is_assigned = is_alike and symbol.mark == f"={spelling.name}{mark}"
    return is_assigned or ((is_member or is_alike) and symbol.mark == mark)


def _value(
    symbol: Symbol, spelling: Spelling, argument: re.Match[str], graph: Graph, in_model: bool
) -> Value | None:
    names, (subject, word, primes) = names_in(graph), argument.groups()

    def stands_for_variable(name: str) -> bool:
        return (found := names.find(name)) is not None and names.members[found] == spelling.variables

    if subject and not stands_for_variable(subject):
        return None
    levels = graph.levels.get(symbol.variable, ())
    level = Fraction(word) if _NUMBER.fullmatch(word) else word_level(levels, word) or word
    any_number = (in_model or not levels) and isinstance(level, Fraction)
    if (level in levels or any_number) and not (spelling.is_set or primes):
        return Constant(symbol.variable, level)
    name, mark = _symbol_in(argument, names)
    if stands_for_variable(name):
        return Symbol(symbol.variable, mark, Look(spelling=replace(spelling, name=name, subject=None)))
    is_letter = len(name) == 1 and name.isalpha() and not (names.find(name) or spelling.is_set)
    if name == spelling.name or is_letter:
        assigned = replace(spelling, name=name, subject=spelling.subject or symbol.variable)
        own = assigned_mark(Written(name, names.find(name), Place(0)), names)
        return Symbol(symbol.variable, own + mark, Look(spelling=assigned))
    return None
