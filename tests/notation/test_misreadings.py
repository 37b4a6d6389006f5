"""Nothing false or unread hides in a comment, a name or an equation number."""

import re
from pathlib import Path

import pytest

from sphinx_docalc.notation.claims.reading import read_claims
from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.graphs.reading import read_graph
from tests.blocks import declarations, on_graph

GRAPH = "Z -> X -> Y; Z -> Y"
TRUE = "P(z | do(x)) = P(z)"


def statuses(text, kind="derivation"):
    return {result.status for result in on_graph(GRAPH, text, kind)}


@pytest.mark.parametrize(
    "after",
    [
        # Maths in words, and words among maths.
        " times the P(y)",
        " divided by P(y)",
        "  minus  P(y)",
        "  log P(y)",
        "\n  times P(y)",
        " which equals P(y)",
        " Q(y)",
        " pz",
        " (ATT - P(y))",
        " (1 - alpha)",
        " (weight) P(y)",
        r" \text{const}",
        r" \quad \text{bias} + 1",
        " -- P(y)",
        " // 2",
        r" \quad 3.1",
        # A formula that goes on after its reason.
        " by rule 3 = P(y)",
        " by rule 3 = 1",
        " by rules 2 and 3 + P(y)",
        " by rule 3 in 50% of cases",
        # Rows that aren't steps.
        "\nP(y)",
        "\nP(y) =",
        "\nY _||_ X",
        "\nassume Y _||_ X",
        # Slips that could pass for a definition.
        "\nQ(y | x) = P(y)",
        "\nf(y) = P(x)",
        "\nVar(Y) = E[Y]",
        "\nconditioning = P(x)",
        "\nATE = P(y | x) by rule 2",
        # Statements that could be read only in part.
        " since P(q) = P(z)",
        " since f(z | x) = f(z)",
        " since P(y) = P(y) times P(z)",
        " since Q _||_ X in G[over X]",
        " since Y and Z _||_ X in G[over X]",
        " since Z _||_ X and Y in G[over X]",
        " since given Y, Z _||_ X in G[over X]",
        " since Z _||_ X, Yy in G[over X]",
        " since Z _||_ X in G[over X] | Y",
        r" since Z _||_ X in D_{\underline X}",
        r" since (Z \indep X)_{G_{\underline X}}",
    ],
)
def test_what_follows_a_true_step_is_not_passed_over(after):
    assert "invalid" in statuses(TRUE + after)


@pytest.mark.parametrize(
    "before",
    ["twice", "log", "not", "alpha", r"\text{const}", "one minus", "sum over z of", "So P(y) times", "="],
)
def test_what_stands_before_a_true_step_is_not_passed_over(before):
    assert "invalid" in statuses(f"{before} {TRUE}")


@pytest.mark.parametrize(
    "text",
    [
        f"{TRUE} (rule 3) (1 - P(y))",
        f"{TRUE}  Y by rule 3",
        f"{TRUE}  Y  total probability",
        f"{TRUE} since(P(z | x) = P(z))",
        f"{TRUE} since Z _||_ X given Y in G[over X]",
        f"{TRUE} since not Z _||_ X in G[over X]",
        f"{TRUE} since Z _||_ X doesn't hold in G[over X]",
        f"{TRUE} by rule 3, and 2 P(y) = P(y)",
        r"P(z | do(x)) = \underbrace{P(z)}_{P(z | x)}",
        r"P(z | do(x)) = \underbrace{P(z)}^2",
        "\\begin{align} P(z | do(x)) &= P(z) && \\text{rule 3}\n & P(y) \\end{align}",
        "Assume Z is discrete. Then P(y | x) = P(y)",
        "assume P(y) = P(y) => P(y | x) = P(y)",
    ],
)
def test_a_falsehood_is_found_wherever_it_stands(text):
    assert "false" in statuses(text)


def test_words_alone_are_no_derivation():
    assert statuses("just some words") == {"invalid"}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"{TRUE} and X _||_ Y", "a line of its own"),
        (f"{TRUE} and parents(X) = Y", "a line of its own"),
        (f"{TRUE} but P(y) != P(y)", "a line of its own"),
        ("X _||_ Y, Z _||_ Y", "a line of its own"),
        ("P(z | x) != P(z)   in G[over X]", "about the whole graph"),
        ("Y _||_ X | Z = z", "leave out the values"),
        ("X is independent of Y", "such as Y _||_ X | Z"),
        (r"X \indep Y", r"define it with \newcommand"),
    ],
)
def test_a_claim_is_read_whole_or_refused(text, advice):
    (result,) = on_graph(GRAPH, text, "claim")
    assert result.status == "invalid"
    assert advice in result.message


def test_a_claim_may_be_listed_and_bracketed_as_in_books():
    assert statuses("1. (Z, X) \\not\\perp Y\n(b) pa(Y) = {X, Z}", "claim") == {"verified"}


def test_what_cannot_be_read_is_quoted_as_it_was_typed():
    graph = read_graph(GRAPH)
    ((_, claim),) = read_claims("X _||_ Q in G[over X]", graph)
    (chain,) = read_derivation(r"P(y) = \frac{P(q)}{\foo}", graph).chains
    assert (claim.text, chain.steps[0].right.text) == ("X _||_ Q in G[over X]", r"\frac{P(q)}{\foo}")


def test_every_term_of_a_pasted_derivation_is_read():
    """An unknown variable is put into each term in turn."""
    pasted = Path(__file__).with_name("pasted.md").read_text("utf-8")
    tried = 0
    for block in (each.block for each in declarations(pasted)):
        if block.kind == "graph":
            graph = read_graph(block.body)
            continue
        for term in re.finditer(r"\b(?:P|p|Pr)\(", block.body):
            spoilt = f"{block.body[: term.end()]}qq, {block.body[term.end() :]}"
            assert "Unreadable" in repr(read_derivation(spoilt, graph)), spoilt
            tried += 1
    assert tried > 100


@pytest.mark.parametrize(
    ("graph", "claim"),
    [
        ("ℓ -> Y; L", "ℓ _||_ Y"),
        ("ℓ -> Y; L", r"\ell _||_ Y"),
        ("W -> Y; V; 𝐕 = {V, W}", "𝐕 _||_ Y"),
        ("ϕ -> Y; φ", "ϕ _||_ Y"),
        ("\N{MICRO SIGN} -> X; \N{GREEK SMALL LETTER MU} -> Y", "X _||_ Y"),
    ],
)
def test_names_that_differ_only_in_style_earn_no_tick(graph, claim):
    found = {result.status for result in on_graph(graph, claim, "claim")}
    assert "invalid" in found
    assert "verified" not in found


def test_a_plain_name_beside_a_styled_one_keeps_its_meaning():
    assert [result.status for result in on_graph("ℓ -> Y; L", "L _||_ Y", "claim")] == ["verified"]
