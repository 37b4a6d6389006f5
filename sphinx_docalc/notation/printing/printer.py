"""The one printer. All that it writes, in either style, reads back as what it was."""

from collections.abc import Iterator

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Path
from sphinx_docalc.kernel.formula import Equation, Formula, Value
from sphinx_docalc.notation.derivations.syntax import Chain, Derivation, Reason, Relation, Step, Unreadable
from sphinx_docalc.notation.printing.formulas import FormulaPrinter, Mark
from sphinx_docalc.notation.printing.styles import LATEX, PLAIN, Style

__all__ = ["LATEX", "PLAIN", "Printable", "latex", "plain", "source"]

Printable = Formula | Equation | Value | Separation | Cut | Path | Relation | str
"""A string is the name of a node."""

# Reasons are lined up unless a formula is wider than this.
_WIDEST_ALIGNED = 90


def plain(thing: Printable, graph: Graph | None = None) -> str:
    return _print(thing, graph, PLAIN, None)


def latex(thing: Printable, graph: Graph | None = None, mark: Mark | None = None) -> str:
    return _print(thing, graph, LATEX, mark)


def _print(thing: Printable, graph: Graph | None, style: Style, mark: Mark | None) -> str:
    match thing:
        case str():
            return style.name(thing)
        case Relation():
            return style.signs[thing]
        case Path(nodes, arrows):
            hops = (
                f" {style.signs[arrow]} {style.name(node)}"
                for arrow, node in zip(arrows, nodes[1:], strict=True)
            )
            return style.name(nodes[0]) + "".join(hops)
        case Cut():
            return _cut(thing, style)
        case Separation():
            return _separation(thing, style)
    printer = FormulaPrinter(style, graph, mark)
    if isinstance(thing, Equation):
        return f"{printer.formula(thing.left)} = {printer.formula(thing.right)}"
    return printer.value(thing) if isinstance(thing, Value) else printer.formula(thing)


def _listed(nodes: Nodes, style: Style) -> str:
    return ", ".join(map(style.name, nodes))


def _cut(cut: Cut, style: Style) -> str:
    over = [*map(style.name, cut.over)]
    if cut.over_unless:
        nodes = _listed(cut.over_unless, style)
        over.append(
            f"{style.set.format(nodes) if cut.over_unless[1:] else nodes}({_listed(cut.spared_by, style)})"
        )
    bars = {"over": ", ".join(over), "under": _listed(cut.under, style)}
    if not any(bars.values()):
        return "G"
    if style is PLAIN:
        return f"G[{'; '.join(f'{bar} {nodes}' for bar, nodes in bars.items() if nodes)}]"
    return "G_{" + r"\,".join(rf"\{bar}line{{{nodes}}}" for bar, nodes in bars.items() if nodes) + "}"


def _separation(separation: Separation, style: Style) -> str:
    text = f"{_listed(separation.left, style)} {style.separated} {_listed(separation.right, style)}"
    if separation.given:
        text += style.bar + _listed(separation.given, style)
    if separation.cut == Cut():
        return text
    graph = _cut(separation.cut, style)
    return f"{text} in {graph}" if style is PLAIN else f"({text})_{{{graph}}}"


def source(derivation: Derivation, graph: Graph, style: Style) -> str:
    """A derivation that the tool found, as the body of a block."""
    chains = [list(_rows(chain, graph, style)) for chain in derivation.chains]
    if style is LATEX:
        rows = (
            f"{left} &{right}".lstrip() + (reason and rf" && \text{{by {reason}}}")
            for chain in chains
            for left, right, reason in chain
        )
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"
    return "\n\n".join("\n".join(_aligned(chain)) for chain in chains)


def _rows(chain: Chain, graph: Graph, style: Style) -> Iterator[tuple[str, str, str]]:
    def written(formula: Formula | Unreadable) -> str:
        return formula.text if isinstance(formula, Unreadable) else _print(formula, graph, style, None)

    left = written(chain.start)
    if chain.name:
        yield style.name(chain.name), f"= {left}", ""
        left = ""
    for step in chain.steps:
        yield left, f"{style.signs[step.relation]} {written(step.right)}", _reason(step)
        left = ""


def _reason(step: Step) -> str:
    if not isinstance(step.reason, Reason):
        return ""
    citation = step.reason.citation
    if rules := sorted(citation.rules):
        return f"rule{'s' * (len(rules) > 1)} {' and '.join(map(str, rules))}"
    return "probability" if citation.probability else ""


def _aligned(rows: list[tuple[str, str, str]]) -> Iterator[str]:
    indent = len(rows[0][0])
    width = min(_WIDEST_ALIGNED, max(len(right) for _, right, _ in rows))
    for left, right, reason in rows:
        yield f"{left:<{indent}} {right:<{width}}   {reason and f'by {reason}'}".rstrip()
