"""Checked derivations as HTML that a notebook shows with no style sheet."""

from collections.abc import Iterator
from fractions import Fraction
from html import escape

from sphinx_docalc.figures.escaping import as_text
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Formula, Named, Number
from sphinx_docalc.notation.derivations.syntax import Reason, Unreadable
from sphinx_docalc.project.outcomes import CheckedChain, CheckedDerivation, Outcome
from sphinx_docalc.project.verdicts import Verdict
from sphinx_docalc.report.document import (
    Explanation,
    Figure,
    Math,
    PageOnly,
    Phrase,
    Piece,
    Sentence,
    SideBySide,
    Source,
    Table,
)
from sphinx_docalc.report.phrases import math, phrase, plain_text
from sphinx_docalc.report.verdicts import explain, summary

COMMENT_LABEL = "author's note, not checked"
_CELL = '<td style="text-align: left; vertical-align: top">{}</td>'


def outcome_html(outcome: Outcome) -> str:
    """A table of the steps, each of which opens, and then the verdicts that belong to no step."""
    chains = outcome.content.chains if isinstance(outcome.content, CheckedDerivation) else ()
    graph = outcome.setting if isinstance(outcome.setting, Graph) else None
    shown = [step.verdict for chain in chains for step in chain.steps]
    rows = "".join(row for chain in chains for row in _rows(chain, graph))
    others = "".join(_verdict(verdict, unfolded=True) for verdict in outcome.verdicts if verdict not in shown)
    table = f"<table>{rows}</table><small>For strictly positive distributions.</small>" if rows else ""
    return f"<div>{table}{others}</div>"


def _rows(checked: CheckedChain, graph: Graph | None) -> Iterator[str]:
    chain = checked.chain
    name = () if chain.name is None else phrase(math(Named(chain.name, Number(Fraction(0))), graph), " = ")
    yield _row(_inline(phrase(name, _formula(chain.start, graph))), "")
    for each in checked.steps:
        line = phrase(math(each.step.relation), " ", _formula(each.step.right, graph))
        side = _verdict(each.verdict, unfolded=not each.verdict.verified)
        if isinstance(reason := each.step.reason, Reason) and reason.comment:
            side += f"<small>{COMMENT_LABEL}: <i>{as_text(reason.comment)}</i></small>"
        yield _row("&emsp;" + _inline(line), side)


def _formula(formula: Formula | Unreadable, graph: Graph | None) -> str | Math:
    return formula.text if isinstance(formula, Unreadable) else math(formula, graph)


def _verdict(verdict: Verdict, *, unfolded: bool) -> str:
    colour, mark = ("#2da44e", "✓") if verdict.verified else ("#e5484d", f"✗ {verdict.status}:")
    title = f'<b style="color: {colour}">{mark}</b> {_inline(summary(verdict))}'
    return f"<details{' open' * unfolded}><summary>{title}</summary>{_pieces(explain(verdict))}</details>"


def _pieces(explanation: Explanation) -> str:
    return "".join(map(_piece, explanation))


def _piece(piece: Piece) -> str:
    match piece:
        case Sentence(words):
            return _paragraph(words)
        case Table(header, rows, caption):
            body = "".join(_row(*map(_inline, row)) for row in (header, *rows))
            return f"{_paragraph(caption)}<table>{body}</table>"
        case Source(text, caption):
            return f"{_paragraph(phrase(caption))}<pre>{as_text(text)}</pre>"
        case Figure(scene, paths, caption):
            from sphinx_docalc.figures.svg import svg

            return svg(scene) + "".join(map(_paragraph, (caption, *(words for _, words in paths))))
        case SideBySide(columns):
            return f"<table>{_row(*map(_pieces, columns))}</table>"
        case PageOnly():
            return _pieces(piece.pieces)


def _row(*cells: str) -> str:
    return f"<tr>{''.join(map(_CELL.format, cells))}</tr>"


def _paragraph(words: Phrase) -> str:
    return f"<p>{_inline(words)}</p>" if words else ""


def _inline(words: Phrase) -> str:
    return "".join(
        rf"\({escape(each.latex)}\)" if isinstance(each, Math) else as_text(plain_text((each,)))
        for each in words
    )
