"""Takes the typesetting out of tokens, and leaves what a reader would see, with one spelling a sign."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.formulas.context import PROBABILITY
from sphinx_docalc.notation.text import signs, tex
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.macros import Macros, expand
from sphinx_docalc.notation.text.signs import RELATIONS, ROW_END, SEPARATED, SIGNS, WRAP
from sphinx_docalc.notation.text.tokens import (
    OPENERS,
    Gap,
    Kind,
    Token,
    Tokens,
    outside_brackets,
    spelled,
    text_at,
    tokenise,
)

MAX_NESTING = 40
TOO_DEEP = f"brackets, sums and commands may be nested at most {MAX_NESTING} deep"


_DECIMAL = re.compile(r"-?[0-9]*\.[0-9]+")
_EXACT_NUMBER = re.compile(r"0|-[0-9]+|-?[0-9]+/[0-9]+")
_PLAIN = frozenset("()[]|,=+-*/'")


def visible_tokens(text: str, macros: Macros) -> list[Token]:
    """Raises InvalidInput only for what spoils the whole block."""
    tokens = tokenise(text)
    depth = 0
    for token in tokens if text.count("{") > MAX_NESTING else ():
        depth = max(0, depth + (token.text == "{") - (token.text == "}"))
        if depth > MAX_NESTING:
            raise InvalidInput(TOO_DEEP, token.place)
    is_tex = any(token.kind is Kind.COMMAND and token.text != r"\$" for token in tokens)
    typesetter = _Typesetter(is_tex)
    typesetter.read(expand(tokens, macros) if is_tex else tokens)
    return typesetter.seen


class _Typesetter:
    def __init__(self, is_tex: bool) -> None:
        self.seen: list[Token] = []
        self._is_tex = is_tex
        # The widest of the gaps that were dropped since the last token.
        self._gap = Gap.NONE
        self._upright = False
        self._depth = self._environments = 0

    def read(self, tokens: Tokens) -> None:
        cursor = Cursor(tokens)
        self._depth += 1
        while cursor.text:
            token = cursor.take()
            if token.text in _PLAIN or token.kind <= Kind.NUMBER:
                self._show(token)
                continue
            try:
                self._visit(token, cursor)
            except InvalidInput as error:
                self._show(token.becomes(Kind.FAULT, error.message))
        self._depth -= 1

    def _show(self, token: Token) -> None:
        if self._gap or self._upright:
            token = replace(token, gap=max(token.gap, self._gap), upright=self._upright)
            self._gap = Gap.NONE
        self.seen.append(token)

    def _sign(self, token: Token, text: str) -> None:
        self.seen.append(Token(Kind.SIGN, text, token.row, token.column, self._gap, self._upright))
        self._gap = Gap.NONE

    def _space(self, gap: Gap) -> None:
        if gap > self._gap:
            self._gap = gap

    def _last(self) -> str:
        return self.seen[-1].text if self.seen else ""

    def _visit(self, token: Token, cursor: Cursor) -> None:
        self._space(token.gap)
        if self._depth > MAX_NESTING:
            raise InvalidInput(TOO_DEEP)
        text = token.text
        if handler := _HANDLERS.get(text):
            handler(self, token, cursor)
        elif text in tex.INVISIBLE:
            self._space(tex.INVISIBLE[text])
        elif text in tex.WORDS:
            self._show(token.becomes(Kind.WORD, tex.WORDS[text]))
        elif SIGNS.get(text, text) == SEPARATED:
            self._separation(token)
        elif text in SIGNS:
            self._sign(token, SIGNS[text])
        else:
            self._show(token)

    def _apart(self, tokens: Tokens) -> list[Token]:
        """What these tokens would show."""
        outer, self.seen, gap, self._gap = self.seen, [], self._gap, Gap.NONE
        self.read(tokens)
        inner, self.seen, self._gap = self.seen, outer, gap
        return [token for token in inner if token.text not in ("\n", WRAP, ROW_END)]

    def _enclose(self, token: Token, tokens: Tokens, brackets: str) -> None:
        self._sign(token, brackets[0])
        self.seen += self._apart(tokens)
        self._sign(tokens[-1] if tokens else token, brackets[1])

    def _aside(self, token: Token, shown: Tokens) -> None:
        self.seen.append(Token(Kind.ASIDE, "an aside", token.row, token.column, aside=tuple(shown)))

    def _separation(self, token: Token) -> None:
        r"""`\perp\!\!\!\perp` is one sign."""
        if self._last() == r"\not":
            self.seen[-1] = self.seen[-1].becomes(Kind.SIGN, signs.CONNECTED)
        elif self._last() not in (SEPARATED, signs.CONNECTED):
            self._sign(token, SEPARATED)

    def negation(self, token: Token, cursor: Cursor) -> None:
        if cursor.skip("="):
            self._sign(token, "!=")
        elif SIGNS.get(cursor.text) in tex.DENIED:
            self._sign(token, tex.DENIED[SIGNS[cursor.take().text]])
        elif token.kind is Kind.SIGN and self._last() in (SEPARATED, "="):
            denied = "!=" if self._last() == "=" else signs.CONNECTED
            self.seen[-1] = self.seen[-1].becomes(Kind.SIGN, denied)
        else:
            self._show(token)

    def line_end(self, token: Token, _: Cursor) -> None:
        self._sign(token, WRAP if self._environments else "\n")

    def row_end(self, token: Token, cursor: Cursor) -> None:
        if not cursor.token.gap:
            cursor.skip("*")
        if cursor.text == "[" and tex.LENGTH.match(spelled(cursor.peek(at) for at in (1, 2, 3))):
            cursor.enclosed("]")
        self._sign(token, ROW_END)

    def dollar(self, token: Token, cursor: Cursor) -> None:
        if not cursor.token.gap and cursor.skip("$"):
            self._sign(token, ROW_END)

    def tie(self, token: Token, _: Cursor) -> None:
        """In plain text, ~x may be meant as "not x"."""
        if self._is_tex:
            self._space(Gap.SPACE)
        else:
            self._show(token)

    def environment(self, token: Token, cursor: Cursor) -> None:
        name = spelled(cursor.argument())
        if not (known := tex.ENVIRONMENT.fullmatch(name)):
            raise InvalidInput(f"the environment {name} has no meaning here; use align, or none")
        opens = token.text == r"\begin"
        if opens and cursor.text == "[" and cursor.peek().text in ("t", "b", "c"):
            cursor.enclosed("]")
        if opens and known["has_columns"]:
            cursor.argument()
        self._environments = max(0, self._environments + (1 if opens else -1))
        self._sign(token, ROW_END)
        self._space(Gap.NONE if opens else Gap.COLUMN)

    def braces(self, token: Token, cursor: Cursor) -> None:
        """LaTeX doesn't show them, so there they group nothing. A set keeps its own."""
        if not self._is_tex:
            self._show(token)
            return
        cursor.at -= 1
        inside = cursor.enclosed("}")
        level = {inside[at].text: at for at in outside_brackets(inside)}
        if r"\over" in level:
            self._quotient(token, inside[: level[r"\over"]], inside[level[r"\over"] + 1 :])
        elif not inside or ("," in level and level.keys().isdisjoint(("(", *RELATIONS))):
            self._enclose(token, inside, "{}")
        else:
            self.read(inside)

    def script(self, token: Token, cursor: Cursor) -> None:
        if self._last() in RELATIONS and cursor.text == "{":
            self.tag(token, cursor)
            return
        if cursor.text == "{":
            inside = self._apart(cursor.enclosed("}"))
        elif token.text == "^" and SIGNS.get(cursor.text, cursor.text) in ("'", "*"):
            inside = self._apart([cursor.take()])
        else:
            self._sign(token, SIGNS.get(token.text, token.text))
            return
        texts = {each.text for each in inside}
        if token.text == "^" and texts <= {"'", "*"}:
            for each in inside:
                self._sign(each, "'" if each.text == "'" else "^*")
        elif len(inside) == 1:
            self._sign(token, SIGNS.get(token.text, token.text))
            self.seen.append(replace(inside[0], gap=Gap.NONE))
        elif inside:
            self._sign(token, SIGNS.get(token.text, token.text))
            self._sign(token, "{")
            self.seen += inside
            self._sign(inside[-1], "}")

    def bracket_size(self, _: Token, cursor: Cursor) -> None:
        cursor.skip(".")
        # `\big{(}` is a bracket too.
        if cursor.text == "{" and cursor.peek(2).text == "}":
            self.read(cursor.argument())

    def font(self, _: Token, cursor: Cursor) -> None:
        cursor.skip("*")
        self.read(cursor.argument())

    def text(self, _: Token, cursor: Cursor) -> None:
        was, self._upright = self._upright, True
        inside = [replace(each, text=" ") if each.text == "\n" else each for each in cursor.argument()]
        self.read(inside)
        self._upright = was
        # A space before the closing brace belongs to what follows.
        self._space(cursor.peek(-1).gap if cursor.peek(-1).text == "}" else Gap.NONE)

    def blank(self, _: Token, __: Cursor) -> None:
        self._space(Gap.SPACE)

    def text_between_rows(self, token: Token, cursor: Cursor) -> None:
        self._sign(token, ROW_END)
        self.text(token, cursor)
        self._sign(token, ":")
        self._sign(token, ROW_END)

    def unseen_argument(self, token: Token, cursor: Cursor) -> None:
        """A colour's name, a label or a length. What a colour applies to is read in its turn."""
        cursor.skip("*")
        if cursor.text == "[":
            cursor.enclosed("]")
        cursor.argument()
        if token.text in (r"\hspace", r"\phantom", r"\hphantom"):
            self._space(Gap.QUAD)

    def kern(self, _: Token, cursor: Cursor) -> None:
        cursor.skip("-")
        if cursor.text == "{":
            cursor.argument()
        elif cursor.token.kind is Kind.NUMBER and tex.LENGTH.fullmatch(cursor.text + cursor.peek().text):
            cursor.at += 2

    def code_point(self, token: Token, cursor: Cursor) -> None:
        if spelled(cursor.argument()).lower().lstrip("0") not in ("x2aeb", "10987"):
            raise InvalidInput(r"\unicode has no meaning here; type the character itself")
        self._separation(token)

    def repeated_sign(self, token: Token, _: Cursor) -> None:
        for sign in tex.REPEATED[token.text]:
            self._sign(token, sign)

    def accent(self, token: Token, cursor: Cursor) -> None:
        self._sign(token, tex.ACCENTS[token.text])
        argument = cursor.argument()
        # In `\overline\mathbf{X}`, the accent is on what the font command gives.
        if len(argument) == 1 and _HANDLERS.get(argument[0].text) in (_Typesetter.font, _Typesetter.text):
            argument = cursor.argument()
        self._enclose(token, argument, "{}")

    def fraction(self, token: Token, cursor: Cursor) -> None:
        self._quotient(token, cursor.argument(), cursor.argument())

    def _quotient(self, token: Token, numerator: Tokens, divisor: Tokens) -> None:
        self._sign(token, signs.FRACTION)
        self._enclose(token, numerator, "{}")
        self._enclose(token, divisor, "{}")

    def stacked(self, token: Token, cursor: Cursor) -> None:
        note = cursor.argument()
        base = [token.becomes(Kind.SIGN, "=")] if token.text == r"\xlongequal" else cursor.argument()
        shown = self._apart(base)
        if shown and shown[0].text in RELATIONS:
            self._show(shown[0])
            self.seen += shown[1:]
        elif token.text == r"\underset" and spelled(shown) in (signs.SUM, "E"):
            self._show(shown[0])
            self._sign(token, "_")
            self._enclose(token, note, "{}")
            return
        else:
            raise InvalidInput(f"{token.text} has a meaning only on a sign such as =")
        self._aside(token, self._apart(note))

    def brace_with_note(self, token: Token, cursor: Cursor) -> None:
        """The note cites nothing, as it may be about the next step. `= P(y)` under `a` claims `a = P(y)`."""
        start = len(self.seen)
        self.read(cursor.argument())
        body = [each for each in self.seen[start:] if each.kind is not Kind.ASIDE]
        if not cursor.skip("_" if token.text == r"\underbrace" else "^"):
            return
        note = self._apart(cursor.argument())
        while [each.text for each in note[:2]] == ["{", "}"]:
            del note[:2]
        # A whole number may be a label, and a decimal may be rounded.
        number = "".join(each.text for each in note)
        if _DECIMAL.fullmatch(number):
            note.insert(0, token.becomes(Kind.SIGN, "≈"))
        elif _EXACT_NUMBER.fullmatch(number) or _is_formula(note):
            note.insert(0, token.becomes(Kind.SIGN, "="))
        claimed = body if note and note[0].text in RELATIONS else []
        self._aside(token, [token.becomes(Kind.SIGN, ":"), *claimed, *note])

    def reference(self, token: Token, cursor: Cursor) -> None:
        """Its key, such as `eq:rule2`, is not for reading, unless it names a lemma."""
        key = spelled(cursor.argument()).rpartition(":")[2]
        self._show(token.becomes(Kind.WORD, key if key and self._last().lower() == "lemma" else "equation"))
        self._space(Gap.SPACE)

    def tag(self, token: Token, cursor: Cursor) -> None:
        cursor.skip("*")
        self._aside(token, self._apart(cursor.argument()))


def _is_formula(note: Tokens) -> bool:
    """It has a term, a sum or a fraction, with nothing but arithmetic before that."""
    for at, token in enumerate(note):
        after = text_at(note, at + 1)
        is_marked = after in ("_", "^*") and any(each.text in ("(", "[") for each in note[at:])
        is_term = token.text in (*PROBABILITY, "E") and (after in OPENERS or is_marked)
        if is_term or token.text in (signs.FRACTION, signs.SUM, signs.INTEGRAL):
            return not at or not any(each.text in RELATIONS for each in note)
        is_letter = token.kind is Kind.WORD and len(token.text) == 1 and after not in ("(", "[")
        is_arithmetic = token.kind is Kind.NUMBER or token.text in (*signs.OPERATORS, *OPENERS)
        if token.upright or not (is_letter or is_arithmetic):
            break
    return False


_HANDLERS: dict[str, Callable[[_Typesetter, Token, Cursor], None]] = {
    spelling: handler
    for handler, spellings in {
        _Typesetter.line_end: ["\n"],
        _Typesetter.blank: [" "],
        _Typesetter.row_end: ["\\\\"],
        _Typesetter.dollar: ["$"],
        _Typesetter.tie: ["~"],
        _Typesetter.braces: ["{"],
        _Typesetter.script: ["_", "^", r"\_"],
        _Typesetter.negation: [r"\not", "\u0338"],
        _Typesetter.environment: tex.commands("begin end"),
        _Typesetter.bracket_size: tex.BRACKET_SIZES,
        _Typesetter.font: tex.commands(tex.FONTS),
        _Typesetter.text: tex.commands(
            "text textrm textit textbf textsf texttt textsc textnormal mbox hbox emph"
        ),
        _Typesetter.text_between_rows: tex.commands("intertext shortintertext"),
        _Typesetter.unseen_argument: tex.commands(
            "color textcolor colorbox label hspace vspace mspace phantom hphantom vphantom require"
        ),
        _Typesetter.kern: tex.commands("kern mkern mskip hskip"),
        _Typesetter.code_point: [r"\unicode"],
        _Typesetter.repeated_sign: tex.REPEATED,
        _Typesetter.accent: tex.ACCENTS,
        _Typesetter.fraction: tex.commands("frac dfrac tfrac cfrac nicefrac"),
        _Typesetter.stacked: tex.commands("stackrel overset underset xlongequal"),
        _Typesetter.brace_with_note: tex.commands("underbrace overbrace"),
        _Typesetter.tag: [r"\tag"],
        _Typesetter.reference: tex.commands("ref eqref cref Cref autoref"),
    }.items()
    for spelling in spellings
}
