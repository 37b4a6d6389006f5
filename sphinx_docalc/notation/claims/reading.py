"""The body of a `do:claim`: one claim a line."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Probability
from sphinx_docalc.notation.claims.graph_claims import (
    is_claim_keyword,
    is_graph_claim,
    keyword_of,
    read_graph_claim,
    unknown_claim,
)
from sphinx_docalc.notation.claims.syntax import Claim, FormulaClaim, Identifiable, SameDistribution
from sphinx_docalc.notation.derivations.numbering import without_list_item
from sphinx_docalc.notation.derivations.prose import GROUNDS, Prose
from sphinx_docalc.notation.derivations.reading import read_chains
from sphinx_docalc.notation.derivations.syntax import Unreadable
from sphinx_docalc.notation.formulas.context import Context, no_lemma
from sphinx_docalc.notation.formulas.reading import formula_of
from sphinx_docalc.notation.formulas.scopes import Scope
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.notation.text.rows import read_rows, without_punctuation
from sphinx_docalc.notation.text.signs import IMPLIES, OPERATORS, RELATIONS, SEPARATIONS
from sphinx_docalc.notation.text.tokens import (
    Kind,
    Token,
    Tokens,
    closer_of,
    outside_brackets,
    spelled,
    text_at,
)

_LONGEST_KEYWORD = 6
_GOES_ON = frozenset((*RELATIONS, *OPERATORS, "->", "<-", "<->"))
_IN_EVERY_CLAIM = frozenset((*RELATIONS, *SEPARATIONS, "("))
_CONCLUDING = (IMPLIES, "so", "hence", "thus", "therefore", "then")
_EXAMPLES = "Y _||_ X | Z, backdoor(X, Y | Z), blocked(X <- Z -> Y | Z) or P(y | do(x)) = P(y | x)"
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
    lines = text.split("\n")
    for rows in _statements(read_rows(text, macros)):
        place = rows[0][0].place
        try:
            found += [(place, claim) for claim in _claims(rows, context)]
        except InvalidInput as error:
            typed = " ".join(line.strip() for line in lines[place.row : rows[-1][-1].row + 1])
            found.append((place, Unreadable(error.message, error.place or place, typed)))
    return tuple(found)


def _statements(rows: Sequence[list[Token]]) -> Iterator[list[list[Token]]]:
    group: list[list[Token]] = []
    for row in rows:
        if group and not _goes_on(group[-1][-1].text, row):
            yield group
            group = []
        group.append(row)
    if group:
        yield group


def _goes_on(last: str, row: Tokens) -> bool:
    """A claim goes on in the next row if a sign joins them, or if that row can only be more of a list."""
    if last in _GOES_ON or row[0].text in _GOES_ON - {"-"}:
        return True
    return last in (",", ";") and _IN_EVERY_CLAIM.isdisjoint(token.text for token in row)


def without_not(tokens: Tokens) -> tuple[Tokens, bool]:
    count = next((at for at, each in enumerate(tokens) if each.text.lower() not in ("not", "¬")), len(tokens))
    if count == len(tokens):
        raise InvalidInput("a claim is missing", tokens[-1].place if tokens else None)
    return tokens[count:], count % 2 == 1


def _claims(rows: list[list[Token]], context: Context | None) -> list[Claim]:
    first, denied = without_not(without_list_item(rows[0], context.names) if context else rows[0])
    tokens = without_punctuation([*first, *(token for row in rows[1:] for token in row)])
    keyword, opener = keyword_of(tokens)
    if keyword == "samedistribution":
        return [replace(_same_distribution(tokens, opener), denied=denied)]
    if context is None:
        raise InvalidInput(_NO_GRAPH)
    _require_one_claim(tokens, context)
    if keyword == "identifiable":
        query = formula_of(_argument(tokens, opener), context, Scope(context))
        if not isinstance(query, Probability):
            raise InvalidInput("identifiable takes one probability, such as P(y | do(x))")
        return [Identifiable(query, denied)]
    if is_graph_claim(tokens, context):
        claim = read_graph_claim(tokens, context)
        return [replace(claim, denied=claim.denied != denied)]
    commands = (at for at, token in enumerate(tokens) if token.kind is Kind.COMMAND)
    if not context.has_term(tokens) and (unknown := next(commands, None)):
        raise Cursor(tokens, unknown).unexpected("a claim")
    if keyword and not context.has_term(tokens):
        raise unknown_claim(tokens, keyword)
    if not any(token.text in RELATIONS for token in tokens):
        raise InvalidInput(f"this is no claim that can be checked; write one such as {_EXAMPLES}")
    derivation = read_chains([first, *rows[1:]], context)
    if derivation.assumptions:
        raise InvalidInput("assume belongs in a do:derivation")
    if not derivation.chains or (denied and len(derivation.chains) > 1):
        raise InvalidInput(f"write one claim on this line, such as {_EXAMPLES}")
    return [FormulaClaim(chain, denied) for chain in derivation.chains]


def _require_one_claim(tokens: Tokens, context: Context) -> None:
    """After an equation, a second claim or a cut graph would pass for a comment."""
    prose, has_claimed = Prose(tokens, context), False
    for at in outside_brackets(tokens):
        text = tokens[at].text.lower()
        if text in ("by", ":", *GROUNDS):
            return
        if text == "in" and prose.text(at + 1) == "G" and context.has_term(tokens[:at]):
            advice = "an equation is about the whole graph; write do(x) for the graph with arrows into X cut"
            raise InvalidInput(f"“in G” has no meaning here: {advice}", tokens[at].place)
        has_claimed |= text in RELATIONS or text in SEPARATIONS
        if has_claimed and _joins_another_claim(prose, at):
            raise InvalidInput("write each claim on a line of its own", tokens[at].place)


def _joins_another_claim(prose: Prose, at: int) -> bool:
    tokens, text = prose.tokens, prose.text(at).lower()
    # A reason may state the other kinds of claim, and they are checked there.
    if keyword_of(tokens[at : at + _LONGEST_KEYWORD])[0] in ("identifiable", "samedistribution"):
        return True
    if text in _CONCLUDING:
        # A separation that names its graph is checked as a part of the reason.
        return all(each.text != "G" for each in tokens[at:]) and prose.starts_separation(at + 1)
    if text not in ("and", "but", "or", ",", ";"):
        return False
    # After a comma, a formula starts a chain of its own.
    is_formula = text.isalpha() and prose.starts_formula(at + 1)
    keyword, _ = keyword_of(tokens[at + 1 : at + _LONGEST_KEYWORD])
    return is_formula or prose.starts_separation(at + 1) or is_claim_keyword(keyword)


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
