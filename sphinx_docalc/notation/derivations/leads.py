"""Words that open a row: where they end, and which step they are about."""

from sphinx_docalc.notation.derivations.prose import GROUNDS, LONGEST_IN_WORDS, Prose
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import OPERATORS, RELATIONS, SPOKEN_FUNCTIONS, SPOKEN_OPERATORS
from sphinx_docalc.notation.text.tokens import Gap, Kind, Tokens

# Besides the openings of a reason, these can stand alone before an equation.
_CONNECTIVES = "or gives giving yields yielding get note recall let next first here similarly likewise whence"
# A name starts after the last of these.
_NAMING = (
    "let define defining denote write writing consider suppose here have get obtain know want find "
    "see gives giving yields yielding that clearly particular similarly likewise whence"
)
_BEFORE_NAME = frozenset(_NAMING.split())
# These may also start a name, as in `recall bias`.
_PERHAPS_BEFORE_NAME = ("note", "set", "put", "call", "take", "recall")
_ARTICLES = ("the", "our")
_ON_A_QUANTITY = frozenset(
    (*SPOKEN_OPERATORS, *SPOKEN_FUNCTIONS, "square", "negative", "inverse", "reciprocal")
)


def end_of_lead(prose: Prose, *, goes_on: bool) -> int:
    """Where the row's own maths starts. `goes_on` says that the next row starts with a relation."""
    row = prose.tokens
    if announced := _words_before_name(prose):
        return _with_arithmetic(prose, announced)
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
    return _with_arithmetic(prose, (steps or starts)[0])


def _with_arithmetic(prose: Prose, start: int) -> int:
    """In "so twice the ATE = ..." or "so 1 / the ATE = ...", the maths starts sooner, and must be read."""
    at = start - 1
    while prose.text(at).lower() in (*_ARTICLES, "of", "that"):
        at -= 1
    if at < start - 1 and prose.text(at).lower() in _ON_A_QUANTITY:
        return at
    while at > start - LONGEST_IN_WORDS and prose.is_word(at) and not prose.is_opening(at):
        at -= 1
    if at < start - 1 and prose.text(at) in ("+", "*", "/") and prose.tokens[at].gap:
        return next((each.start for each in prose.stretches() if at in each[1:]), start)
    return start


def _words_before_name(prose: Prose) -> int:
    """How many of the words in "Let the causal effect = ..." are no part of the name."""
    row, end = prose.tokens, _leading_words(prose.tokens)
    if end < 2 or prose.text(end) not in RELATIONS or prose.context.quantity_at(row, 0):
        return 0
    if prose.is_opening(0) or end > LONGEST_IN_WORDS or prose.text(end) != "=":
        # These are words in any case, but "so the bias = 0" after `Bias = ...` is meant as a step.
        starts = range(max(1, end - LONGEST_IN_WORDS), end)
        respelt = (at for at in starts if prose.is_word(at) and prose.context.is_respelt(row[at:end]))
        return 0 if hangs(row) and row[0].gap >= Gap.WIDE else next(respelt, 0)
    start = _start_of_name([token.text for token in row[:end]])
    if not start or not all(map(prose.is_word, range(start))):
        return 0
    # "Let X = 1" is only words.
    return len(row) if prose.last_term < 0 and prose.context.names.knows(prose.text(start)) else start


def _start_of_name(words: list[str]) -> int:
    *before, _ = map(str.lower, words)
    start = max((at for at, word in enumerate(before, 1) if word in _BEFORE_NAME), default=0)
    if not start and before[0] in _PERHAPS_BEFORE_NAME and (words[1] in _ARTICLES or not words[1].islower()):
        start = 1
    return start + (start < len(before) and before[start] in _ARTICLES)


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
    if words <= LONGEST_IN_WORDS and prose.text(words) == "=":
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
