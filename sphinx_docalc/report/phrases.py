"""Small helpers that build phrases, and turn them into plain text."""

from collections.abc import Iterable
from functools import lru_cache

from sphinx_docalc.graphs.graph import Cut, Graph, Separation
from sphinx_docalc.graphs.paths import Path
from sphinx_docalc.notation.printing.printer import Printable, latex, plain
from sphinx_docalc.report.document import Math, Mention, Phrase, Sentence

Part = str | Math | Mention | Phrase
"""A piece of a phrase, or a whole phrase to splice in."""
_AboutNodes = str | Separation | Cut | Path


def math(thing: Printable, graph: Graph | None = None) -> Math:
    if isinstance(thing, _AboutNodes):
        return _about_nodes(thing)
    return Math(plain(thing, graph), latex(thing, graph))


@lru_cache(maxsize=4096)
def _about_nodes(thing: _AboutNodes) -> Math:
    """Formulas aren't remembered, since equal ones may be spelt differently."""
    return Math(plain(thing), latex(thing))


def phrase(*parts: Part) -> Phrase:
    """The parts in a row, with neighbouring words joined."""
    joined: list[str | Math | Mention] = []
    words = ""
    for part in parts:
        for piece in part if isinstance(part, tuple) else (part,):
            if isinstance(piece, str):
                words += piece
            else:
                joined += (words, piece) if words else (piece,)
                words = ""
    return (*joined, words) if words else tuple(joined)


def say(*parts: Part) -> Sentence:
    return Sentence(phrase(*parts))


def join(parts: Iterable[Part], separator: str = ", ") -> Phrase:
    return phrase(*[piece for part in parts for piece in (separator, part)][1:])


def listed(parts: Iterable[Part], last: str = "and") -> Phrase:
    """`a`, `a and b`, or `a, b and c`."""
    each = [*parts]
    return phrase(join(each[:-1]), f" {last} ", each[-1]) if len(each) > 1 else phrase(*each)


def names(nodes: Iterable[str], graph: Graph | None = None, last: str = "and") -> Phrase:
    """Nodes in running text: `X, Y and Z`."""
    return listed((math(node, graph) for node in nodes), last)


def node_set(nodes: Iterable[str], graph: Graph | None = None) -> Math:
    """Nodes in braces: `{X, Y}`, or `{}`."""
    each = [math(node, graph) for node in nodes]
    if not each:
        return Math("{}", r"\emptyset")
    return Math(
        "{" + ", ".join(node.plain for node in each) + "}",
        r"\{" + ", ".join(node.latex for node in each) + r"\}",
    )


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 step`, `2 steps`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def capitalised(*parts: Part) -> Phrase:
    """The phrase as the start of a sentence. Maths and names keep their case."""
    words = phrase(*parts)
    if words and isinstance(words[0], str):
        return (words[0][0].upper() + words[0][1:], *words[1:])
    return words


def plain_text(words: Phrase) -> str:
    return "".join(
        piece if isinstance(piece, str) else piece.plain if isinstance(piece, Math) else piece.name
        for piece in words
    )
