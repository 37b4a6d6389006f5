import pytest

from sphinx_docalc.notation.text.macros import from_mathjax
from tests.blocks import block, results

GRAPH = block("graph", "Z -> X -> Y; Z -> Y")


def statuses(body, **settings):
    return [result.status for result in results(GRAPH + block("derivation", body), from_mathjax(settings))]


def test_macros_as_mathjax_takes_them():
    settings = {
        "doop": r"\mathrm{do}",
        "cond": [r"P(#1 \mid #2)", 2],
        "prob": [r"#1\left(#2\right)", "2", r"\mathbb{P}"],
        "ignored": 7,
    }
    assert statuses(r"\cond{z}{\doop(x)} = \prob{z} = \prob[p]z = \cond zx", **settings) == [
        "verified",
        "verified",
        "false",
    ]


@pytest.mark.parametrize(
    "definition",
    [
        r"\newcommand{\act}[1]{do(#1)}",
        r"\newcommand*\act[2][do]{#1(#2)}",
        "\\def\\act#1{\n  do(#1)\n}",
        r"\DeclareMathOperator{\op}{do} \newcommand{\inner}[1]{\op(#1)} \let\act\inner",
        r"\newcommand{\act}[1]{#1} \renewcommand{\act}[1]{do(#1)} \providecommand{\act}{}",
    ],
)
def test_macros_in_the_block(definition):
    assert statuses(definition + "\n" + r"P(z \mid \act{x}) = P(z) by rule 3", act="x") == ["verified"]


def test_a_macro_lasts_for_its_block():
    page = (
        GRAPH
        + block("derivation", "\\newcommand{\\p}{P}\n\\p(z) = P(z)")
        + block("derivation", r"\p(z) = P(z)")
    )
    assert [result.status for result in results(page)] == ["verified", "invalid"]


def test_a_fault_inside_a_macro_is_placed_at_its_use():
    (result,) = results(GRAPH + block("derivation", "\\def\\p{P(q)}\n\nP(z) = \\p"))
    assert (result.status, result.line, result.column) == ("invalid", 7, 8)
