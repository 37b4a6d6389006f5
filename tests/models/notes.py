"""Checking models and claims from their text, as a project does."""

from textwrap import dedent

from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.report.verdicts import message
from tests.blocks import outcomes


def model_block(text, name="m", graph=None):
    return Block(Kind.MODEL, dedent(text).strip("\n"), name, graph=graph)


def in_model(model, claim, kind=Kind.CLAIM):
    """The last verdict on a claim or derivation, in a model that must itself be in order."""
    read, claimed = outcomes(model_block(model), Block(kind, dedent(claim).strip("\n"), model="m"))
    assert read.ok, message(read.verdicts[0])
    return claimed.verdicts[-1]


def on_graph(graph, text, kind=Kind.CLAIM):
    return outcomes(Block(Kind.GRAPH, graph, "g"), Block(kind, dedent(text).strip("\n")))[1].verdicts[-1]


def results(outcome):
    """The status, row and message of each verdict."""
    return [(each.status, each.place and each.place.row, message(each)) for each in outcome.verdicts]
