from pathlib import Path

import pytest

from tests.blocks import assert_as_marked, block, on_graph, results

CONFOUNDED = "Z -> X -> Y; Z -> Y"


@pytest.mark.parametrize("page", ["steps.md", "reasons.md", "meanings.md"])
def test_each_step_of_a_page_is_as_marked(page):
    assert_as_marked(Path(__file__).with_name(page).read_text("utf-8"))


def test_a_citation_that_numbers_outrun_is_said_to_be_unchecked():
    model = block("model", "X ~ Bernoulli(0.5); Y := X", "copy")
    (result,) = results(model + block("derivation", "P(Y = 1 | do(X = 1)) = 1 by rule 3", model="copy"))
    assert result.verified
    assert result.message.endswith("the appeal to rule 3 is not checked")


@pytest.mark.parametrize(
    ("graph", "step", "told"),
    [
        (
            CONFOUNDED,
            "P(y | do(x)) = P(y | x) by rule 2",
            ["Y _||_ X in G[under X]", "Y <- Z -> X", "Bernoulli"],
        ),
        (CONFOUNDED, "P(y | do(x)) = P(y)", ["a right formula is P(y | do(x)) = sum_z P(y | x, z) P(z)"]),
        ("X -> Y; X <-> Y", "P(y | do(x)) = P(y | x)", ["can't be identified"]),
        (CONFOUNDED, "P(z | do(x)) = P(z) by rule 2", ["“by rule 3” would justify it"]),
        ("Z -> W; Z <-> Y", "P(y | do(z), w) = P(y | w) by rule 3", ["The arrows into Z stay"]),
        ("X -> Z -> Y", "P(y | do(x)) = sum_z P(y | x, z) P(z)", ["back-door criterion", "descendant"]),
        (CONFOUNDED, "assume P(y | x) = P(y)\nP(y | x) = P(y) by hypothesis", ["add “by assumption”"]),
        ("X -> C <- Y; C -> D", "P(y | x, d) = P(y | d) by rule 1", ["collider", "D"]),
    ],
)
def test_a_failure_teaches(graph, step, told):
    (result,) = on_graph(graph, step)
    assert not result.verified
    assert [words for words in told if words not in result.message] == []


def test_an_assumption_passes_to_all_that_uses_its_result():
    found = results(
        block("graph", CONFOUNDED)
        + block(
            "derivation", "assume P(y | do(x)) = P(y | x)\nP(y | do(x)) = P(y | x) by assumption", "first"
        )
        + block("derivation", "E[Y | do(x)] = E[Y | x] by lemma first", "second")
        + block(
            "derivation", "2 E[Y | do(x)] = 2 E[Y | x] by lemma second\n2 P(z) E[Y | do(x)] = 2 P(z) E[Y | x]"
        )
        + block("derivation", "P(z | do(x)) = P(z)")
    )
    assert all(result.verified for result in found)
    assert ["resting on P(y | do(x)) = P(y | x)" in result.message for result in found] == [True] * 4 + [
        False
    ]


def test_a_doubtful_divisor_is_named_once():
    (result,) = on_graph(CONFOUNDED, "(P(y | do(x), z) - P(y)) / (P(y | x, z) - P(y)) = 1")
    assert result.message.endswith("where P(y | x, z) - P(y) isn't zero")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("P(y | do(x)) = P(y | x)", "verified"),
        ("P(z | do(x)) = P(z) by rule 2", "verified"),
        ("P(z | do(x)) = P(z)", "false"),
        ("P(y | do(x)) = P(y | x) = P(q)", "invalid"),
    ],
)
def test_a_flawed_block_has_one_result(body, status):
    assert [result.status for result in on_graph(CONFOUNDED, body, flawed=True)] == [status]


def test_a_citation_that_the_search_gave_up_on_is_not_called_wrong():
    graph = "B -> X -> C; A; Y"
    step = "P(a, y | do(c)) = P(a, y, x | do(b, c)) / P(x | do(b))   by rules 1 and 2"
    (plain,) = on_graph(graph, step)
    assert plain.status == "miscited"
    assert "No proof from rules 1 and 2 alone was found within the work limit" in plain.message
    assert [each.status for each in on_graph(graph, step, flawed=True)] == ["unproved"]


def test_a_lemmas_assumption_is_shown_without_names_that_mean_something_else_where_it_is_cited():
    edges = "A, B -> X, Y; X -> Y; X <-> Y"
    lemma = """
        effect := P(y | do(x), w)
        assume effect = P(y | x, w)
        P(y | do(x), w) = P(y | x, w)   by assumption
    """
    found = results(
        block("graph", f"{edges}; W = {{A, B}}")
        + block("derivation", lemma, "ignorable")
        + block("graph", f"{edges}; W = {{A}}")
        + block("derivation", "P(y | do(x), a, b) = P(y | x, a, b)   by lemma ignorable")
    )
    assert found[-1].verified
    assert "resting on P(y | do(x), a, b) = P(y | x, a, b)" in found[-1].message
