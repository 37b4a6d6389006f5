"""The separations in a reason. One that names its graph is checked, so all of it must be read."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.derivations.clauses import with_denial
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.derivations.syntax import StatedSeparation
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.separations import GraphReader
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.signs import OVER, SEPARATIONS, UNDER
from sphinx_docalc.notation.text.tokens import Kind, Tokens


class Stated(NamedTuple):
    separation: StatedSeparation
    # Where it stands, and where its graph does if words stand between them.
    span: range
    graph: range = range(0)


def stated_separations(tokens: Tokens, context: Context) -> list[Stated]:
    prose = Prose(tokens, context)
    signs = [at for at, token in enumerate(tokens) if token.text in SEPARATIONS]
    graphs = [at for at, token in enumerate(tokens) if token.text == "G" and _is_graph(prose, at)]
    if graphs and not signs:
        _require_known_sign(prose)
    elif signs and not graphs:
        _require_known_graph(prose, signs[0])
    return [*_read(prose, signs, graphs)] if signs and graphs else []


def _read(prose: Prose, signs: list[int], graphs: list[int]) -> Iterator[Stated]:
    cursor, found = Cursor(prose.tokens), []
    reader = GraphReader(cursor, prose.context.names, among_words=True)
    for at in graphs:
        _require_cut_in_signs(prose, at)
    for sign in signs:
        cursor.at = start = _start(prose, sign)
        stated, has_graph = reader.separation()
        _require_whole(prose, start, cursor)
        span, denied = with_denial(prose, range(start, cursor.at))
        found.append((replace(stated, denied=stated.denied != denied), span, has_graph))
    # As in "Y _||_ X holds in G[over X]", or "in G[over X], Y _||_ X".
    loose = [at for at in graphs if not any(at in span for _, span, _ in found)]
    for stated, span, has_graph in found:
        if has_graph:
            yield Stated(stated, span)
        elif loose:
            cursor.at = start = next((at for at in loose if at >= span.stop), loose[-1])
            separation = replace(stated.separation, cut=reader.cut())
            yield Stated(replace(stated, separation=separation), span, range(start, cursor.at))


def _is_graph(prose: Prose, at: int) -> bool:
    """G can be a node too."""
    before, after = prose.text(at - 1).lower(), prose.text(at + 1)
    is_cut = after in ("[", "_") and not prose.context.names.find(f"G_{prose.text(at + 2)}")
    is_subscript = before == "_" or (before == "{" and prose.text(at - 2) == "_")
    return is_cut or is_subscript or before in ("in", "graph")


def _require_known_sign(prose: Prose) -> None:
    r"""`(Y \indep X)_G`, where nothing defines `\indep`."""
    for at, token in enumerate(prose.tokens):
        if token.kind is Kind.COMMAND and prose.context.names.knows(prose.text(at + 1)):
            raise Cursor(prose.tokens, at).unexpected("_||_")


def _require_known_graph(prose: Prose, sign: int) -> None:
    r"""`Y _||_ X in D_{\underline X}`."""
    for at in range(sign, len(prose.tokens)):
        if prose.text(at) == "in" or (prose.text(at) == "_" and prose.text(at - 1) == ")"):
            ahead = [prose.text(each) for each in range(at + 1, at + 5)]
            is_cut = ahead[1] in ("[", "(") and ahead[2] in ("over", "under")
            if is_cut or any(bar in text for text in ahead for bar in (OVER, UNDER)):
                raise _unknown_graph(prose, at)


def _start(prose: Prose, sign: int) -> int:
    start = sign
    while start and _is_in_left_set(prose, start - 1, sign):
        start -= 1
    while prose.text(start) == ",":
        start += 1
    return start - (prose.text(start - 1) == "(" and _fills_bracket(prose, sign))


def _is_in_left_set(prose: Prose, at: int, sign: int) -> bool:
    token, after = prose.tokens[at], prose.tokens[at + 1]
    if token.text == ",":
        # Not the comma of "in G_{\overline X}, Y _||_ X".
        near = (prose.text(each) for each in range(at - 7, at))
        return prose.text(at - 1) != "}" or not any(text in (OVER, UNDER) for text in near)
    if token.kind > Kind.NUMBER:
        return token.text in ("_", "{", "}", "∪", "'")
    # The word before the sign is a name, even if it is misspelt.
    is_name = prose.text(at - 1) == "_" or (token.kind is Kind.WORD and not prose.is_word(at))
    return at + 1 == sign or (is_name and (after.kind > Kind.NUMBER or not after.gap))


def _fills_bracket(prose: Prose, sign: int) -> bool:
    """Whether the bracket before a separation holds nothing else."""
    ends = (token.text.lower() for token in prose.tokens[sign:])
    return next((text for text in ends if text in (")", "holds", "and", "is", "so")), ")") == ")"


def _require_whole(prose: Prose, start: int, cursor: Cursor) -> None:
    """A name beside a separation may or may not have been meant as a part of it."""
    text = cursor.text
    if _adds_condition(prose, cursor.at) or (text in ("=", "(") and not cursor.token.gap):
        raise cursor.unexpected("the end of the separation, as in Y _||_ X | Z in G[under X]")
    if doubtful := _doubtful_on_left(prose, start) or _doubtful_on_right(prose, cursor.at):
        name = prose.tokens[doubtful]
        advice = "list a set's variables with commas, and put ; between other words and the separation"
        raise InvalidInput(f"it is unclear whether {name.text} is in this separation; {advice}", name.place)


def _adds_condition(prose: Prose, end: int) -> bool:
    """The Z of "Y _||_ X in G, given Z" and of "conditional on Z"."""
    at = end + (prose.text(end) == ",")
    word = prose.text(at).lower()
    if word.startswith("condition") and prose.text(at + 1) == "on":
        at, word = at + 1, "given"
    # "Given Z blocks the path" means "since".
    is_clause = at > end and prose.is_word(at + 2) and prose.text(at + 2) not in ("in", "and")
    return word == "|" or (
        word == "given" and prose.context.names.knows(prose.text(at + 1)) and not is_clause
    )


def _require_cut_in_signs(prose: Prose, at: int) -> None:
    """ "G with the arrows out of X removed" isn't G."""
    ahead = {prose.text(each).lower() for each in range(at + 2, at + 7)}
    is_changed = prose.text(at + 1) in ("with", "without", "after", "once", "minus")
    if is_changed and not ahead.isdisjoint(("arrow", "arrows", "edge", "edges", "->")):
        raise _unknown_graph(prose, at)


def _unknown_graph(prose: Prose, at: int) -> InvalidInput:
    advice = r"write it as G[over X; under Z] or G_{\overline X \underline Z}"
    return InvalidInput(f"this graph can't be read; {advice}", prose.tokens[at].place)


def _doubtful_on_left(prose: Prose, start: int) -> int | None:
    """The Z of "since Z and Y _||_ X", or of "given Z, Y _||_ X"."""
    before = prose.text(start - 1).lower()
    if before == "and" and prose.context.names.knows(prose.text(start - 2)) and prose.is_opening(start - 3):
        return start - 2
    return start if before in ("given", "on", "over", "out") and prose.text(start + 1) == "," else None


def _doubtful_on_right(prose: Prose, end: int) -> int | None:
    """The Z of "Y _||_ X and Z in G", or a misspelt name after a comma."""
    joint, word, names = prose.text(end), prose.text(end + 1), prose.context.names
    may_be_name = not word.islower() or names.nearest(word)
    return end + 1 if joint in ("and", ",") and prose.text(end + 2) in ("in", "|") and may_be_name else None
