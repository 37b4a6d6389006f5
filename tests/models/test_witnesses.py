"""The two models behind a hedge, checked again from their printed source by brute force."""

import random

import pytest

from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.models.witness import find_witnesses
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.models.reading import read_model
from sphinx_docalc.notation.printing.models import model_source
from sphinx_docalc.prover.identify import identify
from sphinx_docalc.report.verdicts import message
from tests.models.brute_force import ListedModel
from tests.models.notes import on_graph
from tests.oracle import random_graph
from tests.random_steps import random_term, term


def confirm(graph, query):
    found = find_witnesses(graph, query, identify(graph, query))
    sources = [model_source(model) for model in (found.first, found.second)]
    assert [*map(read_model, sources)] == [found.first, found.second]
    first, second = map(ListedModel, sources)
    assert first.observed() == second.observed()
    for listed, value in ((first, found.difference.left), (second, found.difference.right)):
        assert listed.fits(graph)
        assert listed.is_positive()
        assert listed.value(query, dict(found.difference.values)) == value
    assert found.difference.left != found.difference.right


@pytest.mark.parametrize("conditional", [False, True])
@pytest.mark.parametrize("seed", range(35))
def test_random_hedges_have_witnesses(seed, conditional):
    rng = random.Random(seed)
    while True:
        graph = random_graph(rng, rng.randint(3, 6), directed=0.5, bidirected=0.3)
        query = random_term(rng, graph, constants=0.1)
        query = query if conditional else term(query.outcomes, query.actions)
        if bool(query.conditions) == conditional and isinstance(identify(graph, query), Hedge):
            break
    confirm(graph, query)


@pytest.mark.parametrize(
    ("graph", "query"),
    [
        ("X -> Y; X <-> Y", "P(y | do(x))"),
        ("X -> Y; X <-> Y", "P(Y = 3 | do(X = 2))"),
        ("X -> Y; X <-> Y; X in {off, on}; Y in {low, middle, high}", "P(Y = high | do(X = on))"),
        ("X -> M -> N -> Y; X <-> M", "P(y | do(x))"),
        ("Z -> X -> Y; X <-> Y", "P(y | do(x), z)"),
        ("X -> W <- Y; X <-> W", "P(y | do(x), w)"),
        ("X -> A -> B -> C -> D -> E -> F -> Y; X <-> B <-> D <-> F <-> A <-> C <-> E <-> Y", "P(y | do(x))"),
        # The way from the hedge's root to the outcome leads through the hedge again.
        ("X -> R -> W -> S; W -> Y; R <-> S <-> X <-> W; X -> S", "P(y, s | do(x))"),
    ],
)
def test_named_hedges_have_witnesses(graph, query):
    graph = read_graph(graph)
    confirm(graph, read_formula(query, graph))


def test_the_message_shows_both_models_and_both_values():
    words = message(on_graph("X -> Y; X <-> Y", "identifiable(P(y | do(x)))"))
    assert words.count("Y ~ Bernoulli(") == 2
    assert "1/2 = 0.5 in the first" in words
    assert len(words.splitlines()) <= 12
