"""Tells an author's words from the maths around them.

What is taken for words is shown as not checked, so in doubt a token is maths, and must be read.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.derivations.citations import is_citation, read_citation
from sphinx_docalc.notation.derivations.syntax import Citation
from sphinx_docalc.notation.formulas.context import PROBABILITY, SUM_WORDS, Context
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import (
    BETWEEN_FORMULAS,
    IMPLIES,
    INTEGRAL,
    OPERATORS,
    RELATIONS,
    SEPARATIONS,
    SPOKEN_FUNCTIONS,
    SPOKEN_OPERATORS,
    SUM,
)
from sphinx_docalc.notation.text.tokens import (
    CLOSERS,
    OPENERS,
    Gap,
    Kind,
    Tokens,
    closer_of,
    outside_brackets,
    spelled,
    text_at,
)

GROUNDS = frozenset(("since", "because", "as", "if", "given", "where", "when", "∵"))
DASHES = frozenset(("//", "--", "<-", "->", ":"))
_LINKS = (
    "by using use from via for with per due apply applying rule rules lemma and but so which then hence thus "
    "therefore now also finally i.e. e.g. qed q.e.d ∀"
)
OPENINGS = GROUNDS.union(DASHES, _LINKS.split())
"""The words and signs that start a remark wherever they stand."""

_STOPS = frozenset((",", ";", ":", IMPLIES))
_IN_SETS = frozenset("_,{}")
_ORDINALS = ("st", "nd", "rd", "th")
_ABOUT_GRAPHS = (*SEPARATIONS, "∈", "∉", "↛")
_BEFORE_VARIABLE = ("on", "all", "every", "each", "any", "∀")
_NUMBERED = ("rule", "rules", "step", "steps", "lemma", "lemmas")
_REFERRING = (
    "by from use using via with in into of to and see eq eqs eqn equation equations substituting applying "
    "condition assumption theorem"
)
_BEFORE_LABEL = frozenset((*_REFERRING.split(), *_NUMBERED))
_COUNTING = "every cent mille two three four five six seven eight nine ten twenty hundred thousand million a"
_COUNTS = frozenset(_COUNTING.split())
# In a quantity's name.
LONGEST_IN_WORDS = 4
# No question about one token looks further than this, so a long row takes linear time.
_SIGHT = 20


class Prose:
    """One row, or one reason. Each method takes a position in its tokens."""

    def __init__(self, tokens: Tokens, context: Context) -> None:
        self.tokens, self.context = tokens, context

    def text(self, at: int) -> str:
        return text_at(self.tokens, at)

    def is_opening(self, at: int) -> bool:
        return self.text(at).lower() in OPENINGS and not self._only_looks_like_link(at)

    def _only_looks_like_link(self, at: int) -> bool:
        """A variable called Use, among the factors."""
        if self.text(at).lower() in GROUNDS or not self.context.names.find(self.text(at)):
            return False
        return self.text(at + 1) in ("", *OPERATORS, *RELATIONS) or self.starts_formula(at + 1)

    def starts_formula(self, at: int) -> bool:
        return 0 <= at < len(self.tokens) and self.context.starts_formula(self.tokens, at)

    def is_number(self, at: int) -> bool:
        return 0 <= at < len(self.tokens) and self.tokens[at].kind is Kind.NUMBER

    @cached_property
    def last_relation(self) -> int:
        return max((at for at in outside_brackets(self.tokens) if self.text(at) in RELATIONS), default=-1)

    @cached_property
    def last_term(self) -> int:
        return self._last(lambda at: self.context.is_term(self.tokens, at))

    @cached_property
    def _last_said(self) -> int:
        """After this, nothing is said or stated."""
        return max(
            self.last_relation, self._last(lambda at: self.is_word(at) or self.text(at) in SEPARATIONS)
        )

    def _last(self, test: Callable[[int], bool]) -> int:
        return next(filter(test, reversed(range(len(self.tokens)))), -1)

    # Single words.

    def is_word(self, at: int) -> bool:
        """Whether this is a word of prose, and not a name or a part of a formula."""
        if not 0 <= at < len(self.tokens) or self.text(at - 1) in ("_", "^", SUM):
            return False
        token = self.tokens[at]
        if self.is_number(at - 1) and self._starts_rate(at):
            return False
        if self.is_opening(at):
            return True
        if token.kind is Kind.NUMBER:
            return self.text(at + 1) in _ORDINALS
        if token.kind is not Kind.WORD or len(token.text) < 2:
            return False
        tests = (
            self.starts_formula,
            self._is_name,
            self._is_applied,
            self._is_operand,
            self._is_spoken_maths,
        )
        return not any(test(at) for test in tests)

    def _starts_rate(self, at: int) -> bool:
        """The rest of `= 1 per 1000` or `= 1 out of 4`."""
        words = ("per",) if self.text(at) == "per" else ("out", "of")
        is_rate = all(self.text(at + each) == word for each, word in enumerate(words))
        is_count = self.is_number(at + len(words)) or self.text(at + len(words)) in _COUNTS
        return is_rate and is_count and self.text(at - 2) in RELATIONS

    def _is_name(self, at: int) -> bool:
        """A variable, a named quantity, the `dage` of an integral, or the `yP` of `yP_x(y)`."""
        token, names = self.tokens[at], self.context.names
        name, end = token.text, at + 1
        while self.text(end) == "_" and end < at + _SIGHT:
            name, end = f"{name}_{self.text(end + 1)}", end + 2
        if names.knows(name) or self._is_in_quantity(at):
            return True
        first, rest = token.text[0], token.text[1:]
        if first == "d" and self._has_integral:
            return names.knows(rest) or (len(rest) < 4 and not token.upright)
        return rest in PROBABILITY | SUM_WORDS and not token.text.islower()

    def _is_in_quantity(self, at: int) -> bool:
        """The first word of a known name, or a later one if a sign shows the name to be maths."""
        for start in range(max(0, at + 1 - LONGEST_IN_WORDS), at + 1) if self.context.quantities else ():
            end = start + len(self.context.quantity_at(self.tokens, start) or ())
            if at < end and (
                start == at or self.text(end) in BETWEEN_FORMULAS or self.text(start - 1) in OPERATORS
            ):
                return True
        return False

    @cached_property
    def _has_integral(self) -> bool:
        return any(token.text == INTEGRAL for token in self.tokens)

    def _is_applied(self, at: int) -> bool:
        """`Var(Y)`."""
        return self.text(at + 1) in ("(", "[") and (not self.tokens[at + 1].gap or self.text(at) == "do")

    def _is_operand(self, at: int) -> bool:
        """`1 - alpha` or `bias + P(y)`, but not `step-1`."""
        for sign, other in ((at - 1, at - 2), (at + 1, at + 2)):
            if self.text(sign) in OPERATORS and (self.is_number(other) or self.starts_formula(other)):
                is_hyphen = self.text(sign) == "-" and not self.tokens[sign].gap and self.is_number(at + 2)
                return not is_hyphen and not is_citation(self.text(at))
        return False

    def _is_spoken_maths(self, at: int) -> bool:
        """`P(y) times 2`, `log P(y)` or `sum over z of P(z)`."""
        word, after = self.text(at).lower(), at + 1
        if word in SPOKEN_OPERATORS:
            # Set apart, "divided by P(x)" says what was done.
            if self.text(after) == "by" and self.tokens[at].gap >= Gap.WIDE:
                return False
            follows_maths = self.text(at - 1) in CLOSERS or self.is_number(at - 1)
            return follows_maths or self.starts_formula(after) or self.is_number(after)
        if word not in SPOKEN_FUNCTIONS:
            return False
        while after < at + 4 and (
            self.text(after) in ("over", "of") or self.context.names.knows(self.text(after))
        ):
            after += 1
        return self.starts_formula(after)

    # Where words start.

    def starts_reason(self, at: int) -> bool:
        """Outside brackets, after some maths."""
        token = self.tokens[at]
        is_apart = token.gap >= Gap.WIDE
        if is_apart and (self._starts_subject(at) or self._starts_with_name(at)):
            return True
        if token.text in OPENERS:
            return self.is_remark(at)
        if token.text in DASHES:
            return at + 1 == len(self.tokens) or at < self._last_said
        if token.text in ("-", "|"):
            return is_apart and self.is_opening(at + 1)
        if self.is_word(at) and (is_apart or self._is_sentence((at, at + 1))):
            return True
        text = self._text_from(at)
        if is_apart:
            return any(map(self.is_word, text)) or self._first_sign(at) in _ABOUT_GRAPHS
        return self._is_sentence(text)

    def _starts_subject(self, at: int) -> bool:
        """The variables that open "Z blocks the path" or "{A, B} is admissible" are no factors."""
        if not self.text(at + (self.text(at) == "{"))[:1].isupper():
            return False
        ahead = range(at, min(at + _SIGHT, len(self.tokens)))
        verb = next((each for each in ahead if self.text(each) != "and" and self.is_word(each)), at)
        subject = self.tokens[at:verb]
        if not subject or any(each.kind > Kind.NUMBER and each.text not in _IN_SETS for each in subject):
            return False
        is_close = self.tokens[verb].gap < Gap.WIDE and not self.is_opening(verb)
        return is_close and (self.is_word(verb + 1) or self.context.names.knows(self.text(verb + 1)))

    def _starts_with_name(self, at: int) -> bool:
        """Nor is a quantity called `weight` a factor in "weight by the score", as it is before a reason."""
        name = self.context.quantity_at(self.tokens, at) or ()
        end = at + len(name)
        is_in_words = bool(name) and all(len(word) > 2 and word[1:].islower() for word in name)
        if not (is_in_words and self.is_word(end) and self.tokens[end].gap < Gap.WIDE):
            return False
        with suppress(InvalidInput):
            cited = read_citation(spelled(self.tokens[end : end + _SIGHT]), self.context).citation
            return cited == Citation() and self.text(end).lower() not in GROUNDS
        return False

    def _is_sentence(self, span: Iterable[int]) -> bool:
        """One unknown word may be a misspelt factor, but two aren't."""
        words = [*filter(self.is_word, span)]
        return len(words) > 1 or any(self.is_opening(at) or is_citation(self.text(at)) for at in words)

    def _text_from(self, at: int) -> range:
        r"""The start of a `\text{...}`, if one starts here."""
        tokens, end = self.tokens, at
        if not (at and tokens[at - 1].upright and not tokens[at].gap):
            while (
                end < min(len(tokens), at + _SIGHT)
                and tokens[end].upright
                and self.text(end) not in RELATIONS
            ):
                end += 1
        return range(at, end)

    def is_remark(self, at: int) -> bool:
        """Whether a bracket opens here that holds a reason."""
        if not self._opens_apart(at):
            return False
        closer = closer_of(self.tokens, at) or len(self.tokens)
        inside = self.tokens[at + 1 : closer]
        if self.is_opening(at + 1) or any(token.text in SEPARATIONS for token in inside):
            return True
        if self.context.has_term(inside):
            return has_relation(inside) or self._starts_with_words(at + 1)
        if any(token.text == "|" for token in inside):
            return False
        if self._first_sign(at + 1) in _ABOUT_GRAPHS:
            return True
        if self.text(at - 1) in RELATIONS or self.starts_formula(closer + 1):
            return self._is_sentence(range(at + 1, closer))
        return any(map(self.is_word, range(at + 1, min(at + 4, closer))))

    def _opens_apart(self, at: int) -> bool:
        """Not the bracket of `P_x(...)` or the like. A reason in braces stands straight after its sign."""
        token, before = self.tokens[at], self.text(at - 1)
        if before in RELATIONS:
            return token.text in OPENERS
        if token.text not in ("(", "[") or (at and self.context.is_call(self.tokens, at - 1)):
            return False
        return bool(not at or token.gap or token.upright or before in (")", "]") or self.is_number(at - 1))

    def _starts_with_words(self, at: int) -> bool:
        return any(map(self.is_word, self._text_from(at))) or (self.is_word(at) and self.is_word(at + 1))

    def starts_separation(self, at: int) -> bool:
        return self._first_sign(at) in SEPARATIONS

    def _first_sign(self, at: int) -> str:
        """The first that isn't part of a set of names."""
        signs = (token.text for token in self.tokens[at : at + _SIGHT] if token.kind > Kind.NUMBER)
        return next((sign for sign in signs if sign not in _IN_SETS), "")

    # Maths among words.

    def stretches(self) -> Iterator[range]:
        """The runs of maths between words and punctuation, outside brackets."""
        start = None
        for at in outside_brackets(self.tokens):
            if not self._stops_maths(at):
                start = at if start is None else start
            elif start is not None:
                yield range(start, at)
                start = None
        if start is not None:
            yield range(start, len(self.tokens))

    def _stops_maths(self, at: int) -> bool:
        tokens, before, after = self.tokens, self.text(at - 1).lower(), self.text(at + 1)
        token = tokens[at]
        if token.text in OPENERS:
            return self.is_remark(at) or self._is_label(at)
        if token.kind is Kind.NUMBER and at:
            is_operand = before in RELATIONS or before in OPERATORS
            ends_text = token.upright and not is_operand and not (after and tokens[at + 1].upright)
            return self._is_reference(at) or ends_text or self.is_word(at)
        if token.text == ".":
            # `P(x).P(y)`
            return not (after and before in (")", "]") and not tokens[at + 1].gap)
        if self._is_quantified(at):
            return True
        # The word before a relation names a quantity.
        return token.text in _STOPS or (self.is_word(at) and (after not in RELATIONS or self.is_opening(at)))

    def _is_label(self, at: int) -> bool:
        """The number of "from (3)", and not the factor of "so (0.5) P(y)"."""
        before, after = self.text(at - 1).lower(), self.text(at + 3)
        if not (self.is_number(at + 1) and self.text(at + 2) in CLOSERS and self.is_word(at - 1)):
            return False
        if after in ("", ".") or after in _STOPS or self.is_word(at + 3):
            return before not in GROUNDS
        is_factor = self.text(at + 1)[0] in "0." or (after in OPENERS and not self.tokens[at + 3].gap)
        return before in _BEFORE_LABEL and not is_factor

    def _is_reference(self, at: int) -> bool:
        """Whether this is one of the numbers in "step 1" or "rules 1, 2 and 3"."""
        if self.text(at - 1).lower() in _NUMBERED:
            return True
        before = (self.text(each).lower() for each in reversed(range(at - _SIGHT, at)))
        noun = next((text for text in before if not text.isdecimal() and text not in ("and", ",")), "")
        is_listed = self.text(at - 1) == "and" or self.text(at + 1) in ("and", ",")
        return is_listed and noun in _NUMBERED and noun.endswith("s")

    def _is_quantified(self, at: int) -> bool:
        """The variable of "for all z" is no factor of the formula after it."""
        if not (self.starts_formula(at + 1) and self.context.names.knows(self.text(at))):
            return False
        before = self.text(at - 1).lower()
        return before in _BEFORE_VARIABLE or (before == "," and self.tokens[at + 1].gap >= Gap.WIDE)
