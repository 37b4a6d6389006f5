"""A random course, and its twin with the same formulas as plain maths and the same graphs as text."""

from string import ascii_uppercase

from sphinx_docalc import parse_graph
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.notation.printing.graphs import graph_source
from sphinx_docalc.notation.printing.printer import latex
from tests.oracle import random_graph
from tests.random_steps import random_moves, random_term

GRAPHS_ON_A_PAGE, STEPS_ON_A_GRAPH = 3, 4
PROSE = (
    "We ask what would happen if we set one variable by hand, and left the rest of the system to run as it "
    "did before. The graph says which variables may act directly on which others, and *no more* than that.\n"
)
CONF = """\
extensions = {}
myst_enable_extensions = ["dollarmath"]
html_theme = {!r}
"""
NO_SIDEBAR = 'html_sidebars = {"**": []}\n'


def section(rng):
    """A graph with letters of its own, and a chain of true steps of one or two moves, with no reasons."""
    shape = random_graph(rng, rng.randint(4, 6), directed=0.45, bidirected=0.1)
    letters = dict(zip(shape.nodes, rng.sample(ascii_uppercase, len(shape.nodes)), strict=True))
    edges = (tuple((letters[a], letters[b]) for a, b in kind) for kind in (shape.directed, shape.bidirected))
    graph = parse_graph(graph_source(Graph(tuple(letters.values()), *edges)))
    lines = [random_term(rng, graph)]
    for _ in range(100):
        line, _ = random_moves(rng, graph, lines[-1], rng.choice([1, 1, 2]))
        lines += [line] * (line != lines[-1])
        if len(lines) > STEPS_ON_A_GRAPH:
            return str(graph), latex(lines[0]) + " \\\\\n".join(f" &= {latex(line)}" for line in lines[1:])
    return section(rng)


def page(rng, number):
    """The checked page and the plain one."""
    checked = plain = f"# Lecture {number}\n"
    for part in range(GRAPHS_ON_A_PAGE):
        graph, steps = section(rng)
        start = f"\n## Part {part + 1}\n\n{PROSE}\n"
        checked += f"{start}```{{do:graph}}\n{graph}\n```\n\n{PROSE}\n```{{do:derivation}}\n{steps}\n```\n"
        plain += f"{start}```text\n{graph}\n```\n\n{PROSE}\n```{{math}}\n{steps}\n```\n"
    return checked, plain


def write_course(rng, folder, pages, theme, sidebar=True):
    """Gives the folders of the checked course and of the plain one."""
    folders = folder / "checked", folder / "plain"
    for each, extensions in zip(folders, (["myst_parser", "sphinx_docalc"], ["myst_parser"]), strict=True):
        each.mkdir(parents=True)
        (each / "conf.py").write_text(CONF.format(extensions, theme) + ("" if sidebar else NO_SIDEBAR))
        (each / "index.md").write_text("# Course\n\n```{toctree}\n:glob:\n:maxdepth: 1\n\n*\n```\n")
    for number in range(pages):
        write_page(rng, folders, number)
    return folders


def write_page(rng, folders, number):
    for each, text in zip(folders, page(rng, number), strict=True):
        (each / f"lecture{number:03}.md").write_text(text, "utf-8")
