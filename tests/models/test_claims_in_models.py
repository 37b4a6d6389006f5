"""Verdicts on steps in a model, on its fit to a graph, and on two models' distributions."""

from itertools import pairwise

import pytest

from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.report.document import Figure, PageOnly, SideBySide, Table
from sphinx_docalc.report.model_words import describe_model
from sphinx_docalc.report.text import as_text
from sphinx_docalc.report.verdicts import explain, message
from tests.models.notes import in_model, model_block, outcomes, results

TRIAL = """
    S ~ Bernoulli(343/700)
    D ~ Bernoulli(263/343 if S else 87/357)
    R ~ Bernoulli((192/263 if D else 55/80) if S else (81/87 if D else 234/270))
"""
THRESHOLD = "X ~ Bernoulli(0.5)\nV ~ Uniform(0, 1)\nY := V < (0.6 if X else 0.2)"
DRAWN = "X ~ Bernoulli(0.5)\nY ~ Bernoulli(0.6 if X else 0.2)"
COPIES = "U ~ Bernoulli(0.5)\nX := U\nY := X + U\nlatent U"
LONG_CHAIN = "X0 ~ Bernoulli(1/2)\n" + "".join(
    f"X{n + 1} ~ Bernoulli(3/4 if X{n} else 1/4)\n" for n in range(200)
)
WORDS = 'Age ~ Categorical(young: 3/4, old: 1/4)\nY := 10 if Age == "old" else 2'


@pytest.mark.parametrize(
    ("model", "claim", "status"),
    [
        (TRIAL, "P(r | do(d)) = sum_s P(r | d, s) P(s)", "verified"),
        (TRIAL, "P(r | do(d)) = P(r | d)", "false"),
        (TRIAL, "P(r | do(d)) != P(r | d)", "verified"),
        (TRIAL, "P(R = 1 | D = 1, s) > P(R = 1 | D = 0, s)", "verified"),
        (TRIAL, "P(r | D = 1, s) > P(r | D = 0, s)", "false"),
        (TRIAL, "P(R = 1 | D = 1) < P(R = 1 | D = 0)", "verified"),
        (TRIAL, "P(R = 1 | do(D = 0)) ≈ 0.779", "verified"),
        (TRIAL, "P(R = 1 | do(D = 0)) ≈ 0.78", "verified"),
        (TRIAL, "P(R = 1 | do(D = 0)) ≈ 0.780", "false"),
        (TRIAL, "P(R = 1 | do(D = 0)) = 0.779", "false"),
        (TRIAL, "P(R = 1 | do(D = 0)) ≈ 7/9", "invalid"),
        (DRAWN, "1/8 ≈ 0.13", "verified"),
        (DRAWN, "1/8 ≈ 0.12", "false"),
        (DRAWN, "-1/8 ≈ -0.13", "verified"),
        (DRAWN, "P(X = 1) <= 1/2", "verified"),
        (DRAWN, "P(X = 1) < 1/2", "false"),
        (DRAWN, "P(X = 1) >= 0.51", "false"),
        (DRAWN, "P(x) != 1/2", "false"),
        (DRAWN, "P(Y = 7) = 0", "verified"),
        (DRAWN, "P(Y = 1 | X = 7) = 0", "invalid"),
        (DRAWN, "1 / (P(X = 1) - 1/2) = 1", "invalid"),
        (DRAWN, "P(Y[X=0] = 1 | X = 1) = 0.2", "verified"),
        (DRAWN, "P(Y[X=1] = 1 | X = 1, Y = 1) = 1", "verified"),
        (DRAWN, "E[Y[X=1] - Y[X=0]] = 0.4", "verified"),
        (DRAWN, "P(Y[X=0] = 0 | X = 1, Y = 1) = 2/3", "invalid"),
        (DRAWN, "not P(Y[X=0] = 0, Y[X=1] = 1) = 0", "invalid"),
        (THRESHOLD, "P(Y[X=0] = 0 | X = 1, Y = 1) = 2/3", "verified"),
        (THRESHOLD, "P(Y_{X=0} = 0, Y_{X=1} = 1) = 0.4", "verified"),
        (THRESHOLD, "P(Y[X=x] = y) = P(y | do(x))", "verified"),
        (THRESHOLD, "sum_v P(v) = 1", "invalid"),
        (COPIES, "P(y | do(x)) = sum_u P(y | x, u) P(u)", "invalid"),
        (COPIES, "P(y | do(x)) = sum_u P(y | do(x), u) P(u)", "verified"),
        (COPIES, "E[Y | do(X = 5)] = 5.5", "verified"),
        (COPIES, "E[Y[X=5] | X = 1] = 6", "verified"),
        (WORDS, "E[Y | do(Age = old)] - E[Y] = 6", "verified"),
        (WORDS, "E[Age] = 0", "invalid"),
        (WORDS, "E[Y | do(Age = 1)] = 2", "invalid"),
    ],
    ids=lambda value: value.strip()[:40],
)
def test_claims(model, claim, status):
    verdict = in_model(model, claim)
    assert verdict.status == status
    assert message(verdict)


@pytest.mark.parametrize(
    ("model", "claim", "words"),
    [
        (TRIAL, "P(R = 1 | do(D = 0)) ≈ 0.782", "6231/8000 = 0.778875, which to 3 places is 0.779"),
        (THRESHOLD, "P(X = 1 | Y = 0) = 0.33", "is 1/3 ≈ 0.3333, not 0.33"),
        (THRESHOLD, "P(X = 1 | Y = 0) = 0.333333", "≈ 0.3333333, not 0.333333"),
        (
            DRAWN,
            "P(Y = 1) < 0.3",
            "is 2/5 = 0.4, and the right side is 3/10 = 0.3, so the left is the greater",
        ),
        (LONG_CHAIN, "P(X200 = 1 | X0 = 1) = 0.5", "they differ by about 3.11e-61"),
        (LONG_CHAIN, "P(X200 = 1 | X0 = 1) - 0.5 = 0", "is about 3.11e-61, not 0"),
        (DRAWN, "P(y | x) = P(y)", "for y = 1 and x = 1, P(y | x) is 3/5 = 0.6, but P(y) is 2/5 = 0.4"),
        (COPIES, "P(Y = 1 | X = 1, U = 0) = 1", "P(X = 1, U = 0) is 0"),
        (DRAWN, "P(Y[X=0] = 0 | X = 1, Y = 1) = 2/3", ":="),
    ],
    ids=lambda value: value.strip()[:40],
)
def test_a_failure_says_what_is_so(model, claim, words):
    assert words in message(in_model(model, claim))


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ("P(r | do(d), s) = P(r | d, s)  by rule 2", "verified"),
        ("P(r | do(d), s) = P(r | d, s)  by rule 3", "miscited"),
        ("P(r | do(d)) = sum_s P(r | d, s) P(s)  by back-door", "verified"),
        ("P(r | do(d)) = P(r | d)  by rule 2", "false"),
        ("100 P(r | do(d), s) = 100 P(r | d, s)  by rule 3", "miscited"),
        ("P(s | do(D = 5)) = P(s)  by rule 3", "verified"),
        ("P(R = 1 | do(D = 1), S = 1) = 192/263  by rule 2", "verified"),
    ],
)
def test_a_citation_is_held_against_the_implied_graph(step, status):
    assert in_model(TRIAL, step, Kind.DERIVATION).status == status


def test_a_sum_over_a_long_chain_is_cheap():
    over = ", ".join(f"x{n}" for n in range(1, 40))
    factors = " ".join(f"P(x{n + 1} | x{n})" for n in range(40))
    assert in_model(LONG_CHAIN, f"P(x40 | do(x0)) = sum_{{{over}}} {factors}").verified


def test_too_many_cases_are_refused():
    model = "".join(f"C{n} ~ Bernoulli(1/2)\n" for n in range(40))
    assert in_model(model, f"P({', '.join(f'c{n}' for n in range(40))}) > 0").status == "unproved"


def fit(graph, model):
    return results(outcomes(Block(Kind.GRAPH, graph, "g"), model_block(model, graph="g"))[1])


@pytest.mark.parametrize(
    ("graph", "model"),
    [
        ("X -> Y; X <-> Y", COPIES),
        ("X -> Y; H -> X, Y; latent H", COPIES),
        ("X -> H -> Y; latent H", THRESHOLD),
        ("X -> Y; Y <-> X", "X, Y ~ Bernoulli(1/2)"),
        ("X; Y", "p := 0.3\nX, Y ~ Bernoulli(p)\nlatent p"),
    ],
)
def test_models_that_fit(graph, model):
    assert [status for status, _, _ in fit(graph, model)] == ["verified"]


@pytest.mark.parametrize(
    ("graph", "model", "row", "words"),
    [
        ("X -> Y", COPIES, 2, "U a hidden common cause of X and Y"),
        ("X <-> Y", COPIES, 2, "no arrow X -> Y"),
        ("Y -> X", DRAWN, 1, "no arrow X -> Y"),
        ("X; Y", "X ~ Bernoulli(1/2)\nH := X\nY := H\nlatent H", 2, "through H"),
        ("X -> Y <- Z", DRAWN, None, "observes Z"),
        ("X -> Y; X <-> Y", COPIES.replace("latent U", ""), 0, "latent U"),
        ("X -> Y; U -> X, Y", COPIES, 0, "observes U"),
        ("X -> Y; X <-> Y; Y in {0, 1}", COPIES, 2, "can be 2"),
    ],
)
def test_a_misfit_is_false_at_the_equation_that_breaks_it(graph, model, row, words):
    [(status, at, said)] = fit(graph, model)
    assert (status, at) == ("false", row)
    assert words in said


def compare(first, second):
    claim = Block(Kind.CLAIM, "same_distribution(a, b)")
    return outcomes(model_block(first, "a"), model_block(second, "b"), claim)[2].verdicts[0]


@pytest.mark.parametrize(
    ("second", "status", "words"),
    [
        (THRESHOLD, "verified", "same distribution of X and Y"),
        ("Y ~ Categorical(0: 0.6, 1: 0.4, 2: 0)\nX ~ Bernoulli(3/4 if Y else 1/3)", "verified", "same"),
        (DRAWN.replace("0.6", "0.7"), "false", "P(Y = 1) is 2/5 = 0.4 in a, but 9/20 = 0.45 in b"),
        ("X ~ Bernoulli(0.5)\nY ~ Bernoulli(0.4)", "false", "P(X = 1, Y = 1)"),
        (DRAWN + "\nZ := X", "false", "only b observes Z"),
        (DRAWN + "\nlatent X", "false", "only a observes X"),
    ],
)
def test_same_distribution(second, status, words):
    verdict = compare(DRAWN, second)
    assert verdict.status == status
    assert words in message(verdict)
    [page] = [piece.pieces for piece in explain(verdict) if isinstance(piece, PageOnly)]
    assert isinstance(page[0], SideBySide)


def test_long_chains_are_compared_without_listing_them():
    def chain(order):
        lines = (f"X{b} ~ Bernoulli(0.9 if X{a} else 0.1)" for a, b in pairwise(order))
        return "\n".join([f"X{order[0]} ~ Bernoulli(1/2)", *lines])

    forwards, backwards = chain(range(50)), chain(range(50)[::-1])
    assert compare(forwards, backwards).verified
    assert "differ" in message(
        compare(forwards, backwards.replace("0.9 if X30 else 0.1", "0.8 if X30 else 0.2"))
    )


def test_the_page_shows_equations_graph_and_a_small_table():
    shown = describe_model(outcomes(model_block(THRESHOLD))[0].content)
    assert any(isinstance(piece, Figure) for piece in shown)
    assert "1 1 3/10 = 0.3" in " ".join(as_text(shown).split())
    large = outcomes(model_block("A, B, C, D, F ~ Bernoulli(1/2)"))[0].content
    assert sum(isinstance(piece, Table) for piece in describe_model(large)) == 1
