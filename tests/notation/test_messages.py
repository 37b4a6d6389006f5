"""What the manual says is refused, and the messages that it quotes, are so."""

import re
from pathlib import Path

import pytest

from tests.blocks import on_graph

DOCS = Path(__file__).parents[2] / "docs"
GRAPH = "Z -> X -> Y; Z -> Y"
QUOTED = re.findall(r"```text\n(.*?)\n\n(.*?)\n```", (DOCS / "diagnostics.md").read_text("utf-8"), re.S)
REFUSALS = (DOCS / "notation.md").read_text("utf-8").partition("## What is refused")[2]
ROWS = [row.split(" | ") for row in REFUSALS.splitlines() if row.startswith("| `")]


def formulas_in(column):
    return [each.replace(r"\|", "|") for row in ROWS for each in re.findall("`(.+?)`", row[column])]


@pytest.mark.parametrize(("written", "message"), QUOTED, ids=[written for written, _ in QUOTED])
def test_a_quoted_message_is_the_real_one(written, message):
    (result,) = on_graph(GRAPH, written)
    assert f"{result.status}: {result.message}" == message


@pytest.mark.parametrize("formula", formulas_in(0))
def test_what_the_manual_calls_refused_is_invalid(formula):
    assert [result.status for result in on_graph(GRAPH, f"P(y) = {formula}")] == ["invalid"]


@pytest.mark.parametrize("formula", formulas_in(-1))
def test_what_the_manual_offers_instead_is_read(formula):
    (result,) = on_graph(GRAPH, f"P(y) = {formula}")
    assert result.status != "invalid", result.message
