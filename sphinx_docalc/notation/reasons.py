"""A step's reason: what it cites, what it states, and what is only the author's comment."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.notation.citations import has_words, read_citation
from sphinx_docalc.notation.context import Context
from sphinx_docalc.notation.formulas import formula_of
from sphinx_docalc.notation.pieces import without_label
from sphinx_docalc.notation.printer import plain
from sphinx_docalc.notation.prose import Prose
from sphinx_docalc.notation.rows import without_punctuation
from sphinx_docalc.notation.scopes import Scope
from sphinx_docalc.notation.separations import stated_separations
from sphinx_docalc.notation.signs import OVER, RELATIONS, SEPARATED, UNDER
from sphinx_docalc.notation.syntax import Citation, Reason, StatedSeparation
from sphinx_docalc.notation.tokens import Gap, Kind, Token, Tokens, closer_of, outside_brackets, spelled
from sphinx_docalc.notation.typesetting import MAX_NESTING, TOO_DEEP

MAX_REASON_TOKENS = 1_000
_END_OF_CITATION = (":", "since", "because", "∵")
_IN_WORDS = {OVER: "over", UNDER: "under"}


def read_reason(remarks: Sequence[Tokens], context: Context) -> Reason:
    """A step can have remarks in several places, and all of them count."""
    reasons = [_read(tokens, context) for remark in remarks if (tokens := _bare(remark))]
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
        sum((reason.equations for reason in reasons), ()),
        any(reason.substitutes for reason in reasons),
        "; ".join(reason.comment for reason in reasons if reason.comment),
    )


def _bare(tokens: Tokens) -> Tokens:
    """Without the brackets, dashes and punctuation around it."""
    tokens = without_punctuation(without_label(tokens))
    if tokens and tokens[0].text in ("--", "//", "<-"):
        tokens = tokens[1:]
    if tokens and tokens[0].text in ("(", "[") and closer_of(tokens, 0) == len(tokens) - 1:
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
    separations = list(stated_separations(tokens, context))
    equations = list(_equations(tokens, 0, context, depth=0))
    checked = {at for span, _ in (*separations, *equations) for at in span}

    def unchecked(span: range) -> str:
        return _in_words([tokens[at] for at in span if at not in checked])

    end = next((at for at, token in enumerate(tokens) if token.text.lower() in _END_OF_CITATION), len(tokens))
    try:
        cited = read_citation(unchecked(range(end)), context)
    except InvalidInput as error:
        raise InvalidInput(error.message, tokens[0].place) from None
    comment = ""
    if cited.says_more or has_words(unchecked(range(end, len(tokens)))):
        shown = _with_plain_separations(tokens, separations)
        comment = _in_words(shown if cited.says_more else shown[end:])
    return Reason(
        cited.citation,
        tuple(separation for _, separation in separations),
        tuple(equation for _, equation in equations),
        cited.substitutes,
        comment.strip(": "),
    )


def _with_plain_separations(tokens: Tokens, found: Sequence[tuple[range, StatedSeparation]]) -> list[Token]:
    """Positions are kept. A comment is text, where LaTeX's bars and braces would be hard to read."""
    shown = [*tokens]
    for span, stated in found:
        text = "not " * stated.denied + plain(stated.separation)
        shown[span.start : span.stop] = [Token(Kind.SIGN, "", 0, 0)] * len(span)
        shown[span.start] = tokens[span.start].becomes(Kind.SIGN, text.replace("_||_", SEPARATED))
    return shown


def _in_words(tokens: Tokens) -> str:
    r"""Words that stand on both sides of the brace of a `\text` are apart."""
    spaced = [
        token._replace(gap=Gap.SPACE)
        if max(token.kind, before.kind) <= Kind.NUMBER and token.upright != before.upright
        else token
        for before, token in pairwise([*tokens[:1], *tokens])
    ]
    return spelled(token._replace(text=_IN_WORDS.get(token.text, token.text)) for token in spaced)


def _equations(tokens: Tokens, offset: int, context: Context, depth: int) -> Iterator[tuple[range, Equation]]:
    """Each equation that has a probability in it, with the positions that it takes."""
    if not any(token.text == "=" for token in tokens) or not context.has_term(tokens):
        return
    if depth > MAX_NESTING:
        raise InvalidInput(TOO_DEEP, tokens[0].place)
    prose = Prose(tokens, context)
    for stretch in prose.stretches():
        maths = tokens[stretch.start : stretch.stop]
        signs = [at for at in outside_brackets(maths) if maths[at].text in RELATIONS]
        if any(maths[at].text == "=" for at in signs) and context.has_term(maths):
            span = range(offset + stretch.start, offset + stretch.stop)
            yield from ((span, equation) for equation in _chain(maths, signs, context))
    for at in outside_brackets(tokens):
        if prose.is_remark(at):
            yield from _equations(tokens[at + 1 : closer_of(tokens, at)], offset + at + 1, context, depth + 1)


def _chain(maths: Tokens, signs: list[int], context: Context) -> Iterator[Equation]:
    sides: list[Sequence[Token]] = [maths[a + 1 : b] for a, b in pairwise([-1, *signs, len(maths)])]
    if not all(sides):
        advice = "a reason runs to the end of its row, so start the next step on a new one"
        raise InvalidInput(f"this = in a reason lacks a side; {advice}", maths[signs[0]].place)
    scope = Scope(context)
    formulas = [formula_of(side, context, scope) for side in sides]
    for at, (left, right) in zip(signs, pairwise(formulas), strict=True):
        if maths[at].text != "=":
            raise InvalidInput(
                "a reason can state an equation, but not with another sign in it", maths[at].place
            )
        yield Equation(left, right)
