"""Words that open a row: where they end, and which step they are about."""

from sphinx_docalc.notation.derivations.prose import GROUNDS, Prose
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import Gap, Kind, Tokens

_LONGEST_NAME = 4
# Besides the openings of a reason, these can stand alone before an equation.
_CONNECTIVES = "or gives giving yields yielding get note recall let next first here similarly likewise whence"
_NAMING = (
    "define defining denote write writing set put call we have obtain the our that so then hence thus now"
)
_BEFORE_NAME = frozenset((*_CONNECTIVES.split(), *_NAMING.split()))


def end_of_lead(prose: Prose, *, goes_on: bool) -> int:
    """Where the row's own maths starts. `goes_on` says that the next row starts with a relation."""
    row = prose.tokens
    if announced := _words_before_name(prose):
        return announced
    if not _opens_with_words(prose):
        return 0
    starts = [each.start for each in prose.stretches() if each.start and _is_step(prose, each, goes_on)]
    if not starts:
        return len(row)
    # An equation after "since" is part of a reason, if there is a step for that reason to be about.
    steps = [at for at in starts if prose.text(at - 1).lower() not in GROUNDS]
    is_reason = hangs(row) and (steps != starts or row[0].gap >= Gap.WIDE)
    if is_reason and prose.text(starts[0]) not in RELATIONS:
        return len(row)
    return (steps or starts)[0]


def _words_before_name(prose: Prose) -> int:
    """How many of the words in "Let the causal effect = ..." are no part of the name."""
    words = _leading_words(prose.tokens)
    if prose.text(words) != "=" or prose.is_opening(0):
        return 0
    count = 0
    while count < words - 1 and prose.text(count).lower() in _BEFORE_NAME and prose.is_word(count):
        count += 1
    if count and prose.context.names.knows(prose.text(count)) and prose.last_term < 0:
        # "Let X = 1" is only words.
        return len(prose.tokens)
    is_name = words - count <= _LONGEST_NAME and not any(map(prose.is_opening, range(count, words)))
    return count if is_name else 0


def _leading_words(row: Tokens) -> int:
    return next((at for at, token in enumerate(row) if token.kind is not Kind.WORD), len(row))


def hangs(row: Tokens) -> bool:
    """Whether a row of words reads as the end of the row above."""
    return not row[0].text[0].isupper() or row[0].gap >= Gap.WIDE


def _opens_with_words(prose: Prose) -> bool:
    row = prose.tokens
    if prose.is_opening(0):
        return True
    # `causal effect = ...` opens with a name.
    words = _leading_words(row)
    if words <= _LONGEST_NAME and prose.text(words) == "=":
        return False
    if prose.is_word(0):
        return not _may_be_factor(prose)
    if prose.starts_separation(0) and prose.last_relation > 0:
        return True
    # "Z blocks the path", or "I think".
    starts_sentence = words > 2 and prose.is_word(1) and (prose.is_word(2) or prose.text(0) == "I")
    return starts_sentence or prose.starts_reason(0)


def _may_be_factor(prose: Prose) -> bool:
    """An unknown word that is used as maths is a slip, and no remark."""
    first, *rest = prose.tokens[:2]
    if not rest:
        return not first.upright and first.gap < Gap.WIDE
    second = rest[0]
    if prose.starts_formula(1):
        return second.gap < Gap.WIDE and first.text.islower() and first.text not in _CONNECTIVES.split()
    is_joined = second.text in ("-", "'") and not second.gap and prose.text(2).isalpha()
    return second.text in (*OPERATORS, "_", "^", "^*", "'") and not is_joined


def _is_step(prose: Prose, stretch: range, goes_on: bool) -> bool:
    """`X = 1` among words is a part of them."""
    tokens = prose.tokens[stretch.start : stretch.stop]
    if has_relation(tokens):
        return prose.context.has_term(tokens) or tokens[0].kind is not Kind.WORD
    return goes_on and stretch.stop == len(prose.tokens) and prose.starts_formula(stretch.start)
