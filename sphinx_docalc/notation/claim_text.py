"""The body of a `do:claim`: one claim a line."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Probability
from sphinx_docalc.notation.claim_syntax import Claim, FormulaClaim, Identifiable, SameDistribution
from sphinx_docalc.notation.context import Context, no_lemma
from sphinx_docalc.notation.derivations import read_chains, unreadable
from sphinx_docalc.notation.formulas import formula_of
from sphinx_docalc.notation.graph_claims import is_graph_claim, keyword_of, read_graph_claim, unknown_claim
from sphinx_docalc.notation.macros import NO_MACROS, Macros
from sphinx_docalc.notation.rows import read_rows, without_punctuation
from sphinx_docalc.notation.scopes import Scope
from sphinx_docalc.notation.signs import OPERATORS, RELATIONS
from sphinx_docalc.notation.syntax import Unreadable
from sphinx_docalc.notation.tokens import Token, Tokens, closer_of, spelled, text_at

_GOES_ON = frozenset((*RELATIONS, *OPERATORS, "->", "<-", "<->"))
_NO_GRAPH = "no graph is in reach; put a do:graph or do:use above this claim, or give :graph:"


def read_claims(
    text: str,
    graph: Graph | None,
    macros: Macros = NO_MACROS,
    *,
    in_model: bool = False,
    is_lemma: Callable[[str], bool] = no_lemma,
) -> tuple[tuple[Place, Claim | Unreadable], ...]:
    context = Context(graph, in_model=in_model, is_lemma=is_lemma) if graph else None
    found: list[tuple[Place, Claim | Unreadable]] = []
    for rows in _statements(read_rows(text, macros)):
        place = rows[0][0].place
        try:
            found += [(place, claim) for claim in _claims(rows, context)]
        except InvalidInput as error:
            found.append((place, unreadable(error, [token for row in rows for token in row])))
    return tuple(found)


def _statements(rows: Sequence[list[Token]]) -> Iterator[list[list[Token]]]:
    """A claim goes on in the next row if a sign joins them."""
    group: list[list[Token]] = []
    for row in rows:
        if group and row[0].text not in _GOES_ON - {"-"} and group[-1][-1].text not in _GOES_ON:
            yield group
            group = []
        group.append(row)
    if group:
        yield group


def without_not(tokens: Tokens) -> tuple[Tokens, bool]:
    count = next((at for at, each in enumerate(tokens) if each.text.lower() not in ("not", "¬")), len(tokens))
    if count == len(tokens):
        raise InvalidInput("a claim is missing", tokens[-1].place if tokens else None)
    return tokens[count:], count % 2 == 1


def _claims(rows: list[list[Token]], context: Context | None) -> list[Claim]:
    first, denied = without_not(rows[0])
    tokens = without_punctuation([*first, *(token for row in rows[1:] for token in row)])
    keyword, opener = keyword_of(tokens)
    if keyword == "samedistribution":
        return [replace(_same_distribution(tokens, opener), denied=denied)]
    if context is None:
        raise InvalidInput(_NO_GRAPH)
    if keyword == "identifiable":
        query = formula_of(_argument(tokens, opener), context, Scope(context))
        if not isinstance(query, Probability):
            raise InvalidInput("identifiable takes one probability, such as P(y | do(x))")
        return [Identifiable(query, denied)]
    if is_graph_claim(tokens, context):
        claim = read_graph_claim(tokens, context)
        return [replace(claim, denied=claim.denied != denied)]
    if not context.has_term(tokens) and not any(each.text in RELATIONS for each in tokens[:2]) and keyword:
        raise unknown_claim(tokens, keyword)
    derivation = read_chains([first, *rows[1:]], context)
    if derivation.assumptions:
        raise InvalidInput("assume belongs in a do:derivation")
    if not derivation.chains or (denied and len(derivation.chains) > 1):
        raise InvalidInput("write one claim on this line, such as Y _||_ X | Z or a = b")
    return [FormulaClaim(chain, denied) for chain in derivation.chains]


def _argument(tokens: Tokens, opener: int) -> Tokens:
    closer = closer_of(tokens, opener)
    if closer is None:
        raise InvalidInput("this ( is never closed", tokens[opener].place)
    if closer + 1 < len(tokens):
        found = text_at(tokens, closer + 1)
        raise InvalidInput(f"expected the end of the claim, but found “{found}”", tokens[closer + 1].place)
    if closer == opener + 1:
        raise InvalidInput("these brackets are empty", tokens[opener].place)
    return tokens[opener + 1 : closer]


def _same_distribution(tokens: Tokens, opener: int) -> SameDistribution:
    names = [name.strip() for name in spelled(_argument(tokens, opener)).split(",")]
    if len(names) != 2 or not all(names):
        raise InvalidInput("same_distribution takes the names of two models")
    return SameDistribution(names[0], names[1])
