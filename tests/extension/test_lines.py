"""A failure is reported at its line, in the file that the author would edit."""

import json

import pytest

from tests.samples import (
    BACK_DOOR,
    CONFOUNDED,
    MEDIATED,
    RST_START,
    WRONG,
    claim,
    derivation,
    fence,
    graph,
    markdown,
)


def test_a_step_is_at_its_equals_sign(project):
    body = ":identifies:\n\n# A comment.\nP(y | do(x))\n\n  = sum_z P(y | x, z)\n     P(z)\n  = P(y | x)"
    project.write({"a.md": markdown(graph(), derivation(body))})
    assert (*project.at("a.md", "= P(y | x)"), "false") in project.build("dummy").failures


def test_twins_are_told_apart(project):
    nested = f"::::{{note}}\n:::{{do:claim}}\n{BACK_DOOR}\n:::\n::::\n"
    text = markdown(graph(), nested, graph(MEDIATED, "h"), nested, graph(name="i"), nested)
    second = [n for n, row in enumerate(text.split("\n"), 1) if row == BACK_DOOR][1]
    assert project.write({"a.md": text}).build("dummy").failures == [("a.md", second, "false")]


@pytest.mark.parametrize("options", ["", ":start-after: START\n:end-before: END", ":start-line: 3"])
def test_a_markdown_include(project, options):
    part = f"One.\n\nSTART\n\n{claim(WRONG)}\nEND\n"
    project.write({"a.md": markdown(graph(), fence("{include} part.txt", options)), "part.txt": part})
    assert project.build("dummy").failures == [(*project.at("part.txt", WRONG), "false")]


@pytest.mark.parametrize(
    "options", ["", "   :start-after: START\n   :end-before: END\n", "   :start-line: 3\n"]
)
def test_a_rst_include(project, options):
    part = f"One.\n\nSTART\n\n.. do:claim::\n\n   {WRONG}\n\nEND\n"
    project.write({"a.rst": f"{RST_START}.. include:: part.txt\n{options}", "part.txt": part})
    assert project.build("dummy").failures == [(*project.at("part.txt", WRONG), "false")]


def test_what_an_include_leaves_out_is_no_part_of_the_page(project):
    part = f"{claim(WRONG)}\nSTART\n\n{claim(BACK_DOOR)}"
    page = markdown(graph(), fence("{include} part.txt", ":start-after: START"))
    assert project.write({"a.md": page, "part.txt": part}).build("dummy").status == 0


def test_a_slip_inside_an_include(project):
    project.write(
        {"a.md": markdown(graph(), fence("{include} part.txt")), "part.txt": fence("{do:clam}", WRONG)}
    )
    assert project.build("dummy").failures == [("part.txt", 1, "invalid")]


def test_a_graph_file(project):
    project.write({"a.md": markdown(graph(":file: graphs/g.txt")), "graphs/g.txt": "X -> Y\nY -> -> Z\n"})
    assert project.build("dummy").failures == [("g.txt", 2, "invalid")]


def test_a_missing_graph_file(project):
    build = project.write({"a.md": markdown(graph(":file: g.txt"))}).build("dummy")
    assert build.failures == [(*project.at("a.md", "do:graph"), "invalid")]
    assert "g.txt" in build.log


def test_windows_line_ends_and_a_byte_order_mark(project):
    text = markdown(graph(), claim(WRONG))
    project.write({"a.md": text.replace("\n", "\r\n").encode("utf-8-sig")})
    assert project.build("dummy").failures == [(*project.at("a.md", WRONG), "false")]


def test_a_role_in_rst_keeps_its_backslashes(project):
    project.write({"a.rst": RST_START + r"So :do:claim:`(Y \perp X \mid Z)_{G_{\underline X}}`." + "\n"})
    assert project.build("dummy").status == 0


def notebook(*texts):
    cells = [
        {"cell_type": "markdown", "id": f"c{n}", "metadata": {}, "source": text.splitlines(keepends=True)}
        for n, text in enumerate(texts)
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)


NOTEBOOKS = 'extensions = ["myst_nb", "sphinx_docalc"]\nnb_execution_mode = "off"\n'


def test_a_notebook_cell(project):
    cells = notebook(markdown(graph(CONFOUNDED)), claim(f"{BACK_DOOR}\n{WRONG}"), fence("{do:clam}", "X"))
    build = project.write({"conf.py": NOTEBOOKS, "a.ipynb": cells}).build()
    assert build.failures == [
        (*project.at("a.ipynb", WRONG), "false"),
        (*project.at("a.ipynb", "do:clam"), "invalid"),
    ]


def test_a_text_notebook(project):
    front = "---\nfile_format: mystnb\nkernelspec:\n  name: python3\n---\n"
    code = fence("{code-cell}", 'print("{do:claim}`X`")')
    project.write({"conf.py": NOTEBOOKS, "a.md": front + markdown(graph(), code, "+++\n", claim(WRONG))})
    assert project.build().failures == [(*project.at("a.md", WRONG), "false")]
