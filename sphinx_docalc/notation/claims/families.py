"""The body of a `do:family`: its variables, and its conditions."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.notation.claims.graph_claims import is_graph_claim, read_graph_claim
from sphinx_docalc.notation.claims.reading import without_not
from sphinx_docalc.notation.claims.syntax import Condition, Family
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.symbols import read_symbol
from sphinx_docalc.notation.names import Names
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.notation.text.rows import read_rows, without_punctuation
from sphinx_docalc.notation.text.tokens import Tokens, outside_brackets

_DECLARATIONS = {"variables": False, "variable": False, "sets": True, "set": True}


def read_family(text: str, macros: Macros = NO_MACROS) -> Family:
    variables: dict[str, bool] = {}
    conditions = []
    for statement in (each for row in read_rows(text, macros) for each in _statements(row)):
        if (keyword := statement[0].text.lower()) in _DECLARATIONS:
            for name in _declared(statement[1:], statement[0].place):
                variables[name] = variables.get(name) or _DECLARATIONS[keyword]
        else:
            conditions.append(statement)
    if not variables:
        raise InvalidInput("a family starts with its variables, as in “variables X, Y, Z”", Place(0))
    vocabulary = Graph(tuple(variables))
    sets = tuple(name for name, is_set in variables.items() if is_set)
    return Family(vocabulary, sets, tuple(_condition(each, Context(vocabulary)) for each in conditions))


def _statements(row: Tokens) -> Iterator[Tokens]:
    ends = [at for at in outside_brackets(row) if row[at].text == ";"]
    return filter(None, (without_punctuation(row[a + 1 : b]) for a, b in pairwise([-1, *ends, len(row)])))


def _declared(tokens: Tokens, place: Place) -> Iterator[str]:
    if not tokens:
        raise InvalidInput("list the variables after this word", place)
    cursor = Cursor(tokens)
    cursor.skip(":")
    while cursor.text:
        symbol = read_symbol(cursor, Names((), ()))
        if symbol.mark or symbol.accent or not symbol.name.isidentifier():
            raise InvalidInput("a variable's name is a word, such as X or X_1", symbol.place)
        yield symbol.name
        if cursor.text:
            cursor.expect(",", "a comma")


def _condition(statement: Tokens, context: Context) -> Condition:
    tokens, denied = without_not(statement)
    claim = read_graph_claim(tokens, context) if is_graph_claim(tokens, context) else None
    if not isinstance(claim, Condition):
        kinds = "separations, ancestor, descendant, backdoor, frontdoor, adjustment and instrument"
        raise InvalidInput(f"a family's conditions are {kinds}", statement[0].place)
    return replace(claim, denied=claim.denied != denied)
