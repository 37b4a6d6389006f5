"""A step's formula as the page shows it: what is new in it is marked, and a long one can wrap."""

import re
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction

from sphinx_docalc.extension.render.view import Verbatim, Words
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Expectation, Formula, Named, Number, Probability
from sphinx_docalc.notation.derivations.syntax import Chain, Relation, Step, Unreadable
from sphinx_docalc.notation.printing.printer import latex, plain
from sphinx_docalc.report.document import Math

Highlight = Callable[[str], str]

# In characters. A longer formula is set in pieces, since MathJax 3 breaks no lines.
LONGEST_UNBROKEN = 36
_OPERATORS = ("+", "-", r"\cdot")
_BRACKETS_AND_SPACES = re.compile(r"\\(?:left|right)(?![a-zA-Z])|\\[^a-zA-Z]|[][(){}]|(?<=[])}]) ")
# Any other command shows as one character, for which its last letter stands.
_UNSEEN = re.compile(
    r"\\(?:class\{[\w-]+|docalcchanged|displaystyle |operatorname|text|math\w+|left|right|[,!]"
    r"|[a-zA-Z]*(?=[a-zA-Z]))|[{}_^]+"
)
_OPENS, _CLOSES = ("{", "(", "[", r"\left"), ("}", ")", "]", r"\right")


def is_wider(tex: str, characters: int) -> bool:
    """Roughly, as it is shown."""
    return len(tex) > characters and len(tex) - sum(map(len, _UNSEEN.findall(tex))) > characters


def start_words(start: Formula | Unreadable, graph: Graph | None) -> Words:
    if isinstance(start, Unreadable):
        return (Verbatim(start.text),)
    return _pieces(plain(start, graph), latex(start, graph))


def name_words(name: str, graph: Graph | None) -> Words:
    return start_words(_named(name), graph)


def chain_words(chain: Chain, graph: Graph | None, *, displayed: bool) -> Words:
    """A whole chain in a row, which may wrap before each relation."""
    sides = [(None, chain.start), *((step.relation, step.right) for step in chain.steps)]
    if chain.name is not None:
        sides[:1] = [(None, _named(chain.name)), (Relation.EQUAL, chain.start)]
    return _in_a_row(sides, graph, displayed=displayed)


def result_words(chain: Chain, graph: Graph | None) -> Words:
    """Only the ends of a chain, if they are equal."""
    if any(step.relation is not Relation.EQUAL for step in chain.steps):
        return chain_words(chain, graph, displayed=False)
    return _in_a_row([(None, chain.start), (Relation.EQUAL, chain.steps[-1].right)], graph, displayed=False)


def _named(name: str) -> Named:
    return Named(name, Number(Fraction(0)))


def _in_a_row(
    sides: list[tuple[Relation | None, Formula | Unreadable]], graph: Graph | None, *, displayed: bool
) -> Words:
    words: Words = ()
    for relation, side in sides:
        text, tex = (f" {plain(relation)} ", f"{{}}{latex(relation)} ") if relation else ("", "")
        if isinstance(side, Unreadable):
            words += (text, Verbatim(side.text))
        else:
            words += _pieces(text + plain(side, graph), tex + latex(side, graph), displayed=displayed)
    return words


def step_words(
    left: Formula | Unreadable, step: Step, graph: Graph | None, highlight: Highlight | None
) -> Words:
    """Without `highlight`, it is for a page that typesets no maths."""
    sign, right = Math(plain(step.relation), "{}" + latex(step.relation)), step.right
    if isinstance(right, Unreadable):
        return (sign, " ", Verbatim(right.text))
    if highlight is None:
        return (f"{sign.plain} {plain(right, graph)}",)
    changed = set()
    if step.relation is Relation.EQUAL and not isinstance(left, Unreadable):
        changed = {*map(_meaning, _terms(right))} - {*map(_meaning, _terms(left))}

    def mark(term: Formula, written: str) -> str:
        return highlight(written) if _meaning(term) in changed else written

    return _pieces("", f"{sign.latex} {latex(right, graph, mark=mark)}")


def _terms(formula: Formula) -> list[Formula]:
    """The probabilities and expectations that a reader sees."""
    if not formula.parts:
        return [formula] if isinstance(formula, Probability) else []
    if type(formula) is Named or (type(formula) is Expectation and not formula.look.subscripted):
        return [formula]
    return [term for part in formula.parts for term in _terms(part)]


def _meaning(term: Formula) -> Hashable:
    """A term whose conditions were only reordered hasn't changed."""
    if isinstance(term, Probability):
        return frozenset(term.outcomes), frozenset(term.actions), frozenset(term.conditions)
    return term


def _pieces(text: str, tex: str, *, displayed: bool = True) -> Words:
    style = r"\displaystyle " * displayed
    first, *rest = _factors(tex) if is_wider(tex, LONGEST_UNBROKEN) else [tex]
    # After an empty group, TeX spaces an operator on both sides.
    pieces = (Math("", style + ("{}" if each.startswith(_OPERATORS) else r"\,") + each) for each in rest)
    return (Math(text, style + first), *pieces)


def _factors(tex: str) -> Iterator[str]:
    """Splits at the spaces that follow a whole term, outside all brackets. A sum sign stays with its term."""
    depth, start, end_of_term = 0, 0, None
    for token in _BRACKETS_AND_SPACES.finditer(tex):
        if (text := token[0]) in _OPENS:
            depth += 1
        elif text in _CLOSES:
            depth -= 1
            if not depth and ")" in tex[start : token.end()].replace("]", ")"):
                end_of_term = token.end()
        elif token.start() == end_of_term and text in (" ", r"\,"):
            yield tex[start:end_of_term]
            start = token.end()
    yield tex[start:]
