"""Reading takes linear work, and what would grow without bound is refused."""

import sys

import pytest

from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.graphs.reading import read_graph
from tests.blocks import on_graph

TEXT = "Z -> X -> Y; Z -> Y"


def lines_run(text):
    count, graph, tracer = 0, read_graph(TEXT), sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        read_derivation(text, graph)
    finally:
        sys.settrace(tracer)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        "\n+ P(y)",
        " = P(y)",
        " & P(y)",
        " (rule 1) P(y)",
        r" \overset{a}{=} 1",
        r" \text{x x}",
        "\nQ_{n} = 1",
        "\nby rule 2",
    ],
)
def test_twice_the_text_takes_twice_the_work(piece):
    def text(count):
        return "P(y) = P(y)" + "".join(piece.replace("{n}", str(at)) for at in range(count)) + " = 1"

    assert lines_run(text(200)) < 2.2 * lines_run(text(100))


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("(" * 5000 + "P(y)" + ")" * 5000, "nested at most"),
        ("{" * 5000 + "P(y)" + "}" * 5000, "nested at most"),
        ("sum_z " * 5000 + "P(y)", "nested at most"),
        ("P(y) " * 4000, "parts"),
        (r"\def\a#1{\a{#1#1}} \a y", "never ends"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_too_large_is_refused(formula, words):
    (result,) = on_graph(TEXT, f"P(y) = {formula}")
    assert result.status == "invalid"
    assert words in result.message
