"""A directive's name and options, in the ways that MyST and reST let them be written."""

import pytest

from sphinx_docalc.extension.header import read_header
from sphinx_docalc.project.declarations import Kind
from tests.samples import derivation, fence, graph, markdown, use


@pytest.mark.parametrize(
    ("text", "in_markdown", "options"),
    [
        ("d\n:quiz:\n:caption: Two words\n\nBODY", True, {"quiz": "", "caption": "Two words"}),
        ("d\n:quiz: true\n:flawed: false\nBODY", True, {"quiz": ""}),
        ('d\n---\n# A comment\ncaption: "A: b"\n---\nBODY', True, {"caption": "A: b"}),
        ("d\n---\ncaption: >\n  Two\n  words\n---\nBODY", True, {"caption": "Two words"}),
        ("d\n:caption: Two\n   words\n\nBODY", False, {"caption": "Two words"}),
        ("\nd\n\nBODY", False, {}),
    ],
)
def test_what_is_read(text, in_markdown, options):
    header = read_header(Kind.DERIVATION, text.split("\n"), markdown=in_markdown)
    assert (header.fault, header.name, header.options, header.body) == (None, "d", options, ["BODY"])


@pytest.mark.parametrize(
    ("kind", "text", "told"),
    [
        (Kind.MODEL, "\nX := 1", "needs a name"),
        (Kind.DERIVATION, "\n:graph: a\n:graph: b\nBODY", "given twice"),
        (Kind.DERIVATION, "\n:identifies: P(y) = P(x)\nBODY", "takes no value"),
        (Kind.DERIVATION, "\nBODY\n:identifies:", "straight under"),
        (Kind.CLAIM, "\n:identifies:\nBODY", "It takes :graph:, :model:"),
        (Kind.GRAPH, "\n:file: g.txt\nX -> Y", "takes no body"),
    ],
)
def test_what_is_refused(kind, text, told):
    assert told in read_header(kind, text.split("\n"), markdown=True).fault.message


def test_labels_classes_captions_and_links(project):
    options = ":name: my-label\n:class: wide\n:caption: The *main* result.\n\n"
    links = "See {ref}`this <my-label>`, {do:ref}`that <adjust>` and {do:ref}`unseen`."
    hidden = fence("{only} latex", use() + derivation(name="unseen"), 4)
    project.write(
        {
            "a.md": markdown(graph(), derivation(options + "P(z | do(x)) = P(z)", "adjust"), hidden),
            "b.md": markdown(links),
        }
    )
    build = project.build()
    assert (build.status, build.log) == (0, "")
    assert "The <em>main</em> result." in build.read("a.html")
    assert 'class="wide ' in build.read("a.html")
    assert build.read("b.html").count('href="a.html#do-a-adjust"') == 2
    assert "do-a-unseen" not in build.read("b.html")
