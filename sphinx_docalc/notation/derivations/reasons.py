"""A step's reason: what it cites, what it states, and what is only the author's comment."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Cut
from sphinx_docalc.notation.derivations.citations import is_announced, read_citation, says_something
from sphinx_docalc.notation.derivations.clauses import denies_step
from sphinx_docalc.notation.derivations.numbering import without_label
from sphinx_docalc.notation.derivations.stated_claims import stated_claims
from sphinx_docalc.notation.derivations.stated_relations import stated_relations
from sphinx_docalc.notation.derivations.stated_separations import Stated, stated_separations
from sphinx_docalc.notation.derivations.syntax import Citation, Reason
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.printing.printer import plain
from sphinx_docalc.notation.text.rows import without_punctuation
from sphinx_docalc.notation.text.signs import OVER, SEPARATED, UNDER
from sphinx_docalc.notation.text.tokens import OPENERS, Gap, Kind, Token, Tokens, closer_of, spelled, text_at

MAX_REASON_TOKENS = 1_000
_END_OF_CITATION = (":", "since", "because", "∵")
_IN_WORDS = {OVER: "over", UNDER: "under"}


def read_reason(remarks: Sequence[Tokens], context: Context) -> Reason:
    """A step can have remarks in several places, and all of them count."""
    reasons = [_read(tokens, context) for remark in remarks if (tokens := _bare(remark, context))]
    if len(reasons) < 2:
        return reasons[0] if reasons else Reason()
    cited = [reason.citation for reason in reasons]
    return Reason(
        Citation(
            frozenset(rule for each in cited for rule in each.rules),
            frozenset(criterion for each in cited for criterion in each.criteria),
            tuple(dict.fromkeys(name for each in cited for name in each.lemmas)),
            any(each.probability for each in cited),
            any(each.graph for each in cited),
            any(each.assumption for each in cited),
        ),
        sum((reason.separations for reason in reasons), ()),
        sum((reason.relations for reason in reasons), ()),
        sum((reason.claims for reason in reasons), ()),
        any(reason.substitutes for reason in reasons),
        "; ".join(reason.comment for reason in reasons if reason.comment),
        any(reason.denies for reason in reasons),
    )


def _bare(tokens: Tokens, context: Context) -> Tokens:
    """Without the brackets, dashes and punctuation around it."""
    tokens = without_punctuation(without_label(tokens, context.names))
    if tokens and tokens[0].text in ("-", "--", "//", "<-", "->", "|"):
        tokens = tokens[1:]
    if tokens and tokens[0].text in OPENERS and closer_of(tokens, 0) == len(tokens) - 1:
        tokens = without_punctuation(tokens[1:-1])
    return tokens


def _read(tokens: Tokens, context: Context) -> Reason:
    if len(tokens) > MAX_REASON_TOKENS:
        raise InvalidInput(
            f"a reason may have at most {MAX_REASON_TOKENS:,} words and signs", tokens[0].place
        )
    for token in tokens:
        if token.kind is Kind.FAULT:
            raise InvalidInput(token.text, token.place)
    separations = stated_separations(tokens, context)
    relations = list(stated_relations(tokens, context))
    checked = {at for each in separations for at in (*each.span, *each.graph)}
    checked.update(at for span, _ in relations for at in span)

    def unchecked(span: range) -> str:
        return _in_words([tokens[at] for at in span if at not in checked])

    end = _end_of_citation(tokens)
    try:
        cited = read_citation(unchecked(range(end)), context)
    except InvalidInput as error:
        raise InvalidInput(error.message, tokens[0].place) from None
    comment = ""
    if cited.says_more or says_something(unchecked(range(end, len(tokens)))):
        shown = _with_plain_separations(tokens, separations)
        comment = _in_words(shown if cited.says_more else shown[end:])
    return Reason(
        cited.citation,
        tuple(each.separation for each in separations),
        tuple(stated for _, stated in relations),
        tuple(stated_claims(tokens, context)),
        cited.substitutes,
        comment.strip(": "),
        denies_step(unchecked(range(len(tokens)))),
    )


def _end_of_citation(tokens: Tokens) -> int:
    """ "Because of rule 2" cites it, and "because rule 2 fails" doesn't. "Step 1: rule 2" does."""
    marks = (at for at, token in enumerate(tokens) if token.text.lower() in _END_OF_CITATION)
    first, *later = [*(at for at in marks if text_at(tokens, at + 1) != "of"), len(tokens)]
    return later[0] if text_at(tokens, first) == ":" and is_announced(_in_words(tokens)) else first


def _with_plain_separations(tokens: Tokens, found: Sequence[Stated]) -> list[Token]:
    """Positions are kept. A comment is text, where LaTeX's bars and braces would be hard to read."""
    shown = [*tokens]

    def put(span: range, text: str) -> None:
        shown[span.start : span.stop] = [Token(Kind.SIGN, "", 0, 0)] * len(span)
        shown[span.start] = tokens[span.start].becomes(Kind.SIGN, text.replace("_||_", SEPARATED))

    for stated, span, graph in found:
        separation = stated.separation
        if graph:
            put(graph, plain(separation.cut))
            separation = replace(separation, cut=Cut())
        put(span, "not " * stated.denied + plain(separation))
    return shown


def _in_words(tokens: Tokens) -> str:
    r"""Words that stand on both sides of the brace of a `\text` are apart."""
    spaced = [
        replace(token, gap=Gap.SPACE)
        if max(token.kind, before.kind) <= Kind.NUMBER and token.upright != before.upright
        else token
        for before, token in pairwise([*tokens[:1], *tokens])
    ]
    return spelled(replace(token, text=_IN_WORDS.get(token.text, token.text)) for token in spaced)
