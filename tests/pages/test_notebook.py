"""A report as a notebook shows it."""

from bs4 import BeautifulSoup

from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.project.steps.derivations import check_text
from sphinx_docalc.report.notebook import outcome_html


def shown(text):
    return BeautifulSoup(outcome_html(check_text(read_graph("Z -> X -> Y; Z -> Y"), text)), "html.parser")


def test_a_failure_is_open_and_drawn_while_a_true_step_is_folded():
    true, false = shown("P(z | do(x)) = P(z)\n\nP(y | do(x)) = P(y | x) by rule 2")("details")
    assert true.summary.text.startswith("✓ rule 3")
    assert not true.has_attr("open")
    assert false.summary.text.startswith("✗ false")
    assert false.has_attr("open")
    assert false.select(".docalc-lit")


def test_a_comment_is_text_and_is_marked_as_unchecked():
    soup = shown("P(z | do(x)) = P(z) by rule 3: <u>plainly</u>")
    assert "not checked: <u>plainly</u>" in soup.text
    assert not soup.u


def test_an_error_that_belongs_to_no_step_is_shown():
    assert "✗ invalid" in shown("P(q)").text
