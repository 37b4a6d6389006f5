"""The printer's two tables: plain text and LaTeX."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from msgspec import Struct

from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.derivations.syntax import Relation
from sphinx_docalc.notation.text.signs import GREEK_NAMES


class Style(Struct, frozen=True):
    """Most fields are templates for `str.format`."""

    name: Callable[[str], str]
    words: Callable[[str], str]
    signs: Mapping[Relation | Arrow, str]
    probability: str
    expectation: str
    bar: str
    action: str
    world: str
    bold: str
    tilde: str
    star: str
    subscript: Callable[[str], str]
    sum: str
    integral: str
    differential: str
    # Without one, a quotient is written with a slash.
    fraction: str | None
    brackets: str
    square: str
    beside: str
    times: str
    separated: str
    set: str


def _plain_subscript(text: str) -> str:
    return f"_{text}" if re.fullmatch(r"[^\W_]+'*", text) else f"_{{{text}}}"


PLAIN = Style(
    name=str,
    words=lambda text: text if text.isalpha() else f'"{text}"',
    signs={sign: sign.value for sign in (*Relation, *Arrow)},
    probability="P",
    expectation="E",
    bar=" | ",
    action="do({})",
    world="[{}]",
    bold="{}",
    tilde=r"\tilde{{{}}}",
    star="^*",
    subscript=_plain_subscript,
    sum="sum",
    integral="∫",
    differential=" d{}",
    fraction=None,
    brackets="({})",
    square="[{}]",
    beside=" ",
    times=" * ",
    separated="_||_",
    set="{{{}}}",
)

_ESCAPED = {
    **{sign: "\\" + sign for sign in "_%#&{}$"},
    **{letter: f"{{\\{name}}}" for letter, name in GREEK_NAMES.items()},
    "\\": r"{\backslash}",
    "~": r"{\sim}",
    "^": r"{\wedge}",
}
_SPECIAL = re.compile(f"([{re.escape(''.join(_ESCAPED))}])")


def _latex_words(text: str) -> str:
    r"""MathJax reads no commands inside `\text`, so special characters stand outside it."""
    pieces = _SPECIAL.split("".join(each if each.isprintable() else " " for each in text))
    return "".join(_ESCAPED.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)


def _latex_word(word: str) -> str:
    return (
        word
        if word.isascii() and word.isalnum() and (len(word) == 1 or word.isdecimal())
        else _latex_words(word)
    )


@lru_cache(maxsize=4096)
def _latex_name(name: str) -> str:
    """A node, a symbol, or a quantity such as `CATE(z)`."""
    if call := re.fullmatch(r"(.*?)((?:'|\^\*)*) ?(?:([(\[])(.*)([)\]]))?", name):
        name, marks = call[1], call[2].replace("^*", "{}^{*}")
        if call[3]:
            return f"{_latex_name(name)}{marks}{call[3]}{_latex_list(call[4])}{call[5]}"
        if marks:
            return _latex_name(name) + marks
    if indexed := re.fullmatch(
        r"([^_]+)_\{(.+)\}|([^\W\d_])_([^\W_]+)|([^\W\d_]+)_(\d+)|([^\W\d_])(\d+)", name
    ):
        base, index = filter(None, indexed.groups())
        return f"{_latex_word(base)}_{{{_latex_list(index)}}}"
    return _latex_word(name)


def _latex_list(text: str) -> str:
    pieces = re.findall(r"\w+|->|\S", text)
    return "".join(
        r" \to " if each == "->" else each if each in ",='-" else _latex_name(each) for each in pieces
    )


LATEX = Style(
    name=_latex_name,
    words=_latex_words,
    signs={
        **PLAIN.signs,
        Relation.APPROXIMATE: r"\approx",
        Relation.UNEQUAL: r"\neq",
        Relation.AT_MOST: r"\leq",
        Relation.AT_LEAST: r"\geq",
        Arrow.FORWARD: r"\to",
        Arrow.BACKWARD: r"\leftarrow",
        Arrow.BOTH: r"\leftrightarrow",
    },
    probability="P",
    expectation=r"\mathbb{E}",
    bar=r" \mid ",
    action=r"\operatorname{{do}}({})",
    world="_{{{}}}",
    bold=r"\mathbf{{{}}}",
    tilde=r"\tilde{{{}}}",
    star="{}^{*}",
    subscript=lambda text: f"_{{{text}}}",
    sum=r"\sum",
    integral=r"\int",
    differential=r"\, \mathrm{{d}}{}",
    fraction=r"\frac{{{}}}{{{}}}",
    brackets=r"\left({}\right)",
    square=r"\left[{}\right]",
    beside=r"\, ",
    times=r" \cdot ",
    separated=r"\perp\!\!\!\perp",
    set=r"\{{{}\}}",
)
