"""Tells an author's words from the maths around them.

What is taken for words is shown as not checked, so in doubt a token is maths, and must be read.
"""

from collections.abc import Iterator

from sphinx_docalc.notation.context import PROBABILITY, SUM_WORDS, Context
from sphinx_docalc.notation.rows import has_relation
from sphinx_docalc.notation.signs import CONNECTED, INTEGRAL, RELATIONS, SEPARATED
from sphinx_docalc.notation.tokens import OPENERS, Gap, Kind, Tokens, closer_of, outside_brackets, text_at

GROUNDS = frozenset(("since", "because", "as", "if", "given", "where", "when", "∵"))
_OTHER_OPENINGS = (
    "by using use from via for with per due apply applying rule rules lemma and so which then hence thus "
    "therefore now also finally ∀ // -- <- :"
)
OPENINGS = GROUNDS.union(_OTHER_OPENINGS.split())
SEPARATIONS = (SEPARATED, CONNECTED)
_STOPS = frozenset(",;:⇒")
_ORDINALS = ("st", "nd", "rd", "th")


class Prose:
    def __init__(self, tokens: Tokens, context: Context) -> None:
        self.tokens, self._context = tokens, context
        self._has_integral = any(token.text == INTEGRAL for token in tokens)

    def is_word(self, at: int) -> bool:
        """Whether this is a word of prose, and not a name or a part of one."""
        tokens, context = self.tokens, self._context
        if at >= len(tokens) or text_at(tokens, at - 1) in ("_", "^", "Σ"):
            return False
        token, after = tokens[at], text_at(tokens, at + 1)
        if token.text.lower() in OPENINGS:
            return True
        if token.kind is Kind.NUMBER:
            return after in _ORDINALS
        if token.kind is not Kind.WORD or len(token.text) < 2 or context.starts_formula(tokens, at):
            return False
        is_call = after in ("(", "[") and (not tokens[at + 1].gap or token.text == "do")
        is_differential = self._has_integral and token.text[0] == "d" and not token.upright
        if is_call or (is_differential and len(token.text) < 5) or context.quantity_at(tokens, at):
            return False
        name = self._name_at(at)
        return not (context.names.find(name) or context.names.find_numbered(name) or self._is_glued(at))

    def _is_glued(self, at: int) -> bool:
        """`dage` under an integral, or the `yP` of `yP_x(y)`."""
        text = self.tokens[at].text
        is_differential = self._has_integral and text[0] == "d" and self._context.names.find(text[1:])
        return bool(is_differential) or (text[1:] in PROBABILITY | SUM_WORDS and not text.islower())

    def _name_at(self, at: int) -> str:
        name = self.tokens[at].text
        while text_at(self.tokens, at + 1) == "_" and len(name) < 200:
            name, at = f"{name}_{text_at(self.tokens, at + 2)}", at + 2
        return name

    def is_text(self, at: int) -> bool:
        r"""Whether a `\text{...}` with words in it starts here."""
        if at and self.tokens[at - 1].upright and not self.tokens[at].gap:
            return False
        end = at
        while end < len(self.tokens) and self.tokens[end].upright and self.tokens[end].text not in RELATIONS:
            if self.is_word(end):
                return True
            end += 1
        return False

    def is_remark(self, at: int) -> bool:
        """Whether the bracket that opens here holds a reason."""
        tokens = self.tokens
        if tokens[at].text not in ("(", "[") or (at and self._context.is_call(tokens, at - 1)):
            return False
        # Straight after a name, it is the bracket of `P_x(...)` or the like.
        after_name = at and tokens[at - 1].kind is not Kind.NUMBER and tokens[at - 1].text not in (")", "]")
        if after_name and not tokens[at].gap and not tokens[at].upright:
            return False
        inside = tokens[at + 1 : closer_of(tokens, at)]
        if not inside:
            return False
        if inside[0].text.lower() in OPENINGS or any(each.text in SEPARATIONS for each in inside):
            return True
        if self._context.has_term(inside):
            return has_relation(inside) or (inside[0].upright and self.is_text(at + 1))
        return any(map(self.is_word, range(at + 1, at + 1 + min(3, len(inside))))) and not self._is_event(
            inside
        )

    @staticmethod
    def _is_event(inside: Tokens) -> bool:
        return any(each.text == "|" for each in inside)

    def starts_reason(self, at: int) -> bool:
        """At depth 0, after some maths."""
        token = self.tokens[at]
        if token.text in OPENERS:
            return self.is_remark(at)
        if token.upright and self.is_text(at):
            return True
        if self.is_word(at):
            return token.text.lower() in OPENINGS or token.gap >= Gap.WIDE or self.is_word(at + 1)
        return token.gap >= Gap.WIDE and self.starts_separation(at)

    def starts_separation(self, at: int) -> bool:
        for token in self.tokens[at : at + 20]:
            if token.kind > Kind.NUMBER and token.text not in "_,{}":
                return token.text in SEPARATIONS
        return False

    def stretches(self) -> Iterator[range]:
        """The runs of maths between words and punctuation, outside brackets."""
        tokens, start = self.tokens, None
        for at in outside_brackets(tokens):
            if not self._stops(at):
                start = at if start is None else start
            elif start is not None:
                yield range(start, at)
                start = None
        if start is not None:
            yield range(start, len(tokens))

    def _stops(self, at: int) -> bool:
        tokens = self.tokens
        token, before = tokens[at], text_at(tokens, at - 1).lower()
        if token.text in OPENERS:
            return self.is_remark(at) or (
                self.is_word(at - 1) and before not in GROUNDS and self._is_label(at)
            )
        if token.kind is Kind.NUMBER and at and (before in ("rule", "step", "lemma") or self._ends_text(at)):
            return True
        if token.text == ".":
            return not (at + 1 < len(tokens) and before in (")", "]") and not tokens[at + 1].gap)
        is_name = text_at(tokens, at + 1) in RELATIONS and token.text.lower() not in OPENINGS
        return token.text in _STOPS or (self.is_word(at) and not is_name)

    def _ends_text(self, at: int) -> bool:
        return self.tokens[at].upright and not (at + 1 < len(self.tokens) and self.tokens[at + 1].upright)

    def _is_label(self, at: int) -> bool:
        return text_at(self.tokens, at + 2) in (")", "]") and self.tokens[at + 1].kind is Kind.NUMBER
