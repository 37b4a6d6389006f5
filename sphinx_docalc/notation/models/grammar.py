"""The grammar of a model, and its syntax errors in plain words."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.notation.graphs.parsing import found, parse_statements, place_at
from sphinx_docalc.notation.graphs.spellings import NAME

if TYPE_CHECKING:
    from lark import Token, Tree

KEYWORDS = ("if", "else", "and", "or", "xor", "not", "latent", "latents", "unobserved")

# Each operator, with its other spellings.
SPELLINGS = {
    "or": r"(?i:or)\b|∨|\|\||\\(?:lor|vee)\b",
    "xor": r"(?i:xor)\b|⊕|\\oplus\b",
    "and": r"(?i:and)\b|∧|&&|\\(?:land|wedge)\b",
    "not": r"(?i:not)\b|¬|!(?!=)|\\(?:lnot|neg)\b",
    "<=": r"<=|≤|\\leq?\b",
    ">=": r">=|≥|\\geq?\b",
    "==": r"==?",
    "!=": r"!=|≠|\\neq?\b",
    "<": r"<",
    ">": r">",
    "+": r"\+",
    "-": r"[-−–]",
    "*": r"\*(?!\*)|[×·⋅]|\\(?:cdot|times)\b",
    "//": r"\/\/",
    "/": r"\/",
    "%": r"\\?%|(?i:mod)\b|\\b?mod\b",
}


def _any_of(*operators: str) -> str:
    return f"/{'|'.join(SPELLINGS[each] for each in operators)}/"


_QUOTED_NAME = r"`[^`\n]+`"
_WORD = r'"(?:[^"\\\n]|\\.)*"|“[^”\n]*”|' + r"'[^'\n]*'"
_GRAMMAR = rf"""
start: _statement? (_END _statement?)*
_statement: latent | assignment | draw
latent: _LATENT (names | assignment | draw)
assignment: names _GETS expression
draw: names _DRAWN NAME _OPEN (_argument ("," _argument)* ","?)? _CLOSE
names: NAME ("," NAME)*
_argument: expression | entry
entry: expression ":" expression

?expression: either | either _IF either _ELSE expression -> choice
?either: exactly_one | either OR exactly_one -> infix
?exactly_one: both | exactly_one XOR both -> infix
?both: denial | both AND denial -> infix
?denial: comparison | NOT denial -> prefix
?comparison: total (SIGN total)*
?total: term | total (PLUS | MINUS) term -> infix
?term: signed | term TIMES signed -> infix
?signed: atom | (PLUS | MINUS) signed -> prefix | NUMBER (name | bracket) -> scaled
?atom: NUMBER -> number | WORD -> word | name | bracket | NAME "(" expression ("," expression)* ")" -> call
name: NAME
bracket: "(" expression ")"

NAME: /{NAME}|{_QUOTED_NAME}/
NUMBER: /(?:[0-9]{{0,30}}\.)?[0-9]{{1,30}}(?:[eE][-+]?[0-2]?[0-9](?![0-9]))?(?![0-9.])/
WORD: /{_WORD}/
OR.2: {_any_of("or")}
XOR.2: {_any_of("xor")}
AND.2: {_any_of("and")}
NOT.2: {_any_of("not")}
SIGN.2: {_any_of("<=", ">=", "==", "!=", "<", ">")}
PLUS: {_any_of("+")}
MINUS: {_any_of("-")}
TIMES.2: {_any_of("*", "//", "/", "%")}
_IF.2: /(?i:if)\b/
_ELSE.2: /(?i:else)\b/
_LATENT.2: /(?i:latents?|unobserved)(?: *:(?!=)|(?= +[\w`]| +\\(?!sim|gets|leftarrow|coloneqq)))/
_GETS: /:=|≔|=(?!=)|<-|←|\\(?:coloneqq|gets|leftarrow)\b/
_DRAWN: /[~∼]|\\sim\b/
_OPEN: /\( *\{{|\(/
_CLOSE: /\}} *\)|\)/
_END: /[;\n]|\\\\/
%ignore /[ $]+/
""".replace('"("', "_OPEN").replace('")"', "_CLOSE")

_LAYOUT = re.compile(
    rf"(?P<kept>{_QUOTED_NAME}|{_WORD})|(?P<blank>#(?!\S)[^\n]*|[^\S\n]|\ufeff)|(?P<mark>[()\n])"
)
_CONTINUES = re.compile(r"\s*(?:(?i:if|else|and|or|xor)\b(?! *(?::=|~))|[-+*/])")
_UNFINISHED = re.compile(r"(?:\b(?i:if|else|and|or|xor)|[-+*/]|:=) *\Z")
_PERCENTAGE = re.compile(r"(?<=[0-9])%(?= *(?:[,)\n]|if\b|else\b|\Z))")
_STATEMENT = re.compile(r" *[\w{}]+ *(?::=|~)")

_HINTS = {
    r"\^|\*\*": "powers aren't read here: write xor for exclusive or, or multiply the power out",
    r"%": "in a model % is the remainder, so write 0.3 for 30%, and start a comment with # and a space",
    r"#": "a comment starts with # and a space",
    r"\|[^~]*~": "put the condition in the distribution, as in Y ~ Bernoulli(0.6 if X else 0.2)",
    r"\\[dt]?frac": "write a fraction as 1/2",
    r"[&|]": "write the words “and” and “or”",
    r"\?|(?i:then)\b": "a choice is written as “a if condition else b”",
    r"-+>|→": "arrows belong in a do:graph; here, write Y := X or Y ~ Bernoulli(0.6 if X else 0.2)",
    r"\[": "use round brackets, and list values as in Categorical(0: 0.4, 1: 0.6)",
    r"[0-9.]{31}": "a number may have at most 30 digits on each side of its point",
}


def parse_model(text: str) -> list[Tree[Token]]:
    """The statements. A token's `start_pos` is its offset in `text`."""
    joined = _with_lines_joined(text)
    if percent := _PERCENTAGE.search(joined):
        raise InvalidInput(_HINTS["%"], place_at(text, percent.start()))
    try:
        return parse_statements(_GRAMMAR, joined, _complaint)
    except InvalidInput as error:
        place = error.place or Place(0)
        offset = sum(len(line) + 1 for line in joined.split("\n")[: place.row]) + place.column
        raise InvalidInput(error.message, place_at(text, offset)) from None


def operator_of(written: str) -> str:
    return next(name for name, spellings in SPELLINGS.items() if re.fullmatch(spellings, written))


def _with_lines_joined(text: str) -> str:
    """Comments, and line breaks inside an equation, become spaces, so that nothing moves."""
    text = _LAYOUT.sub(lambda match: " " * len(match[0]) if match["blank"] else match[0], text)
    opened: list[int] = []

    def joined(match: re.Match[str]) -> str:
        at = match.start()
        if match["mark"] == "(":
            opened.append(at)
        elif match["mark"] == ")":
            del opened[-1:]
        elif match["mark"] and not _STATEMENT.match(text, at + 1):
            line = text[text.rfind("\n", 0, at) + 1 : at].rstrip()
            if opened or (line and (_CONTINUES.match(text, at + 1) or _UNFINISHED.search(line[-8:]))):
                return " "
        elif match["mark"]:
            require_closed()
        return match[0]

    def require_closed() -> None:
        if opened:
            raise InvalidInput("this bracket is never closed", place_at(text, opened[-1]))

    result = _LAYOUT.sub(joined, text)
    require_closed()
    return result


def _complaint(rest: str, expected: set[str]) -> str:
    if hint := next((words for start, words in _HINTS.items() if re.match(start, rest)), None):
        return hint
    if "_DRAWN" in expected:
        wanted = ":= for an equation or ~ for a distribution, as in Y := X or X ~ Bernoulli(1/2)"
    elif "_ELSE" in expected:
        wanted = "“else”, since a choice is written as “a if condition else b”"
    elif "NUMBER" in expected:
        wanted = "a number, a variable or a bracket"
    elif "TIMES" in expected:
        wanted = "an operator such as + or *, or the end of the equation"
    elif "_LATENT" in expected:
        wanted = "a line such as X ~ Bernoulli(1/2), Y := X or latent U"
    elif "NAME" in expected or "_OPEN" in expected:
        wanted = "a variable, or after ~ a distribution such as Bernoulli(1/2)"
    elif re.match(r"(?i:if)\b", rest):
        return "put the choice inside the distribution, as in Bernoulli(0.6 if X else 0.2)"
    else:
        wanted = "the end of the line"
    return f"expected {wanted}, but found {found(rest)}"
