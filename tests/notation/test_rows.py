"""Rows into chains, and reasons into what they cite, state and merely say."""

from pathlib import Path

import pytest

from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.derivations.syntax import Unreadable
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.printing.printer import plain
from sphinx_docalc.report.citations import citation_phrase
from sphinx_docalc.report.phrases import plain_text
from tests.blocks import assert_as_marked, on_graph

TEXT = "Z -> X -> Y; Z -> Y"
GRAPH = read_graph(TEXT)
LEMMAS = ("first-leg", "second_leg", "back-door", "front-door-formula")


def chains(text):
    def side(formula):
        return "?" if isinstance(formula, Unreadable) else plain(formula, GRAPH)

    return [
        " ".join([side(chain.start), *(f"{s.relation.value} {side(s.right)}" for s in chain.steps)])
        for chain in read_derivation(text, GRAPH).chains
    ]


def reason(text):
    (chain,) = read_derivation(f"P(y) = P(x) {text}", GRAPH, is_lemma=LEMMAS.__contains__).chains
    (step,) = chain.steps
    assert plain(step.right) == "P(x)"
    return step.reason


def test_derivations_as_people_write_them():
    assert len(assert_as_marked(Path(__file__).with_name("pasted.md").read_text("utf-8"))) > 40


@pytest.mark.parametrize(
    "text",
    [
        "P(y) = P(x) P(z) = P(z)",
        "P(y)\n\n= P(x) *\n\nP(z)\n\n= P(z)",
        "P(y) =\nP(x)\n* P(z) =\n= P(z)",
        "P(y) = P(x) P(\nz) = P(z)",
        "P(y) &= P(x)\n P(z) \\\\[2pt]\n &= P(z)",
        "P(y) =& P(x) \\\\\n & \\quad P(z) \\\\\n =& P(z) \\\\",
        "P(y) &= P(x) P(z) \\\n &= P(z)",
        "$P(y) = P(x) P(z)$\n$= P(z)$",
        "P(y) = P(x) P(z)   (1)\r\n     = P(z).  (2.1)\r\n",
        r"P(y) = P(x) P(z) \quad \text{by rule 2} \quad = P(z)",
        "P(y) = P(x) [rule 2] P(z) (Bayes) = P(z)",
        "P(y) = P(x) * by rule 1\n P(z)\nby rule 2, = P(z)",
        "(1)   P(y) = P(x) P(z)\nNow we use rule 3:\n= P(z)",
        "P(y)\n= { total probability }\nP(x) P(z)\n= [rule 2] P(z)",
        "(a) P(y) = P(x) P(z)  -> rule 2\n= P(z) ... (1)",
        "• P(y) =_{R2} P(x) • P(z)  - rule 1\n= P(z). Q.E.D.",
        r"\forall x, z \quad P(y) = P(x) P(z) = P(z) \quad (ii) \checkmark",
        "X doesn't matter, i.e. P(y) = P(x) P(z) = P(z)",
        "By rules 2 and 3 P(y) = P(x) P(z) = P(z)",
        "Assume Z is discrete. Then P(y) = P(x) P(z) = P(z)",
        r"Z \perp X \text{ in } G \implies P(y) = P(x) P(z) = P(z) && X \not\to Z",
    ],
)
def test_one_chain(text):
    assert chains(text) == ["P(y) = P(x) P(z) = P(z)"]


@pytest.mark.parametrize(
    "joint", ["\n", "\n\n", ", ", "; ", r" \\ ", r" \qquad ", " & ", r" \implies ", "\nSo "]
)
def test_two_chains(joint):
    assert chains(f"P(y) = P(x){joint}P(z) = 1") == ["P(y) = P(x)", "P(z) = 1"]


def test_reasons_in_brackets_stand_all_above_or_all_below_their_steps():
    steps = ["P(y | do(x), z) = P(y | x, z)", "P(z | do(x)) = P(z)"]
    for rows in (["[rule 2]", steps[0], "[rule 3]", steps[1]], [steps[0], "[rule 2]", steps[1], "[rule 3]"]):
        found = read_derivation("\n".join(rows), GRAPH).chains
        assert [chain.steps[0].reason.citation.rules for chain in found] == [{2}, {3}]


def test_a_slip_spoils_only_its_own_steps():
    found = on_graph(TEXT, "P(z | do(x)) = P(z | do(x)\n = P(z)\n = P(z)\nP(y) = P(x)")
    assert [result.status for result in found] == ["invalid", "unproved", "verified", "false"]


def test_a_name_stands_for_its_formula():
    text = r"""
        \text{causal effect} = P(y | do(x)) = sum_z P(y | x, z) P(z)
        Q_1(z) &= P(y | x, z)
    """
    found = on_graph(TEXT, text + r"\text{causal effect} = sum_z Q_{1}(z) P(z) = sum_z Q_1(z)")
    assert [result.status for result in found] == ["verified", "verified", "false"]


@pytest.mark.parametrize(
    ("cited", "spellings"),
    {
        "rule 2": [
            "by rule 2",
            "[Rule #2]",
            "(R2)",
            "by the 2nd rule of do-calculus",
            "using Pearl's second rule",
            "    rule II",
            r"& \text{Rule}~2",
            r"\quad (\mathrm{Rule\ 2})",
            r"\tag*{rule two}",
            "// action/observation exchange",
            "by rule 2: not rule 3",
            "by rule 2 since rule 1 fails   (3)",
            "by rule 2, no back-door path",
            "by rule 2, as Z blocks the back door",
            "because of rule number 2",
        ],
        "rules 2 and 3": ["by rules 2 and 3", "by rule 3, then rule 2", "[R2, R3]", "by rules 2 & 3"],
        "rules 1, 2 and 3": ["by rules 1-3", "by rule 2 and conditional independence"],
        "probability and algebra": [
            "by conditioning on Z",
            "by the law of total probability",
            "(marginalization)",
            "by Bayes' rule (3)",
            "by the chain rule 2 times",
        ],
        "the back-door criterion": ["by backdoor adjustment", "by back-door", "[Back Door]"],
        "truncated factorisation": [
            "by the g-formula",
            "by do-calculus",
            "by the chain rule for Bayesian networks",
        ],
        "lemma first-leg": [
            "by lemma first-leg.",
            "by first-leg",
            "[first-leg]",
            r"\text{(Lemma `first-leg`)}",
        ],
        "lemma first-leg and lemma second_leg": [
            "by lemmas first-leg and second_leg",
            r"by lemma first-leg, then lemma second\_leg",
        ],
        "lemma front-door-formula": ["by front-door-formula"],
        "rule 3 and lemma first-leg": ["by lemma first-leg and rule 3"],
        "assumption": ["by assumption"],
        "no reason": [
            r"\quad (3)",
            r"\tag{3.35}",
            "by condition 2",
            "by (2)",
            "since rule 2 holds",
            "by magic",
            ", which is the back-door formula",
            r"\quad \text{by \eqref{eq:backdoor}}",
        ],
    }.items(),
)
def test_what_a_reason_cites(cited, spellings):
    for spelling in spellings:
        assert plain_text(citation_phrase(reason(spelling).citation)) == cited, spelling


@pytest.mark.parametrize(
    "text",
    [
        "by rule 2, since Y _||_ X | Z in G[under X]",
        "by rule 2, Y ⊥ X | Z in G[under X]",
        "if (Y ⫫ X | Z) in G_{X̲}",
        r"& (Y \perp\!\!\!\perp X \mid Z)_{\mathcal G_{\underline X}}",
        r"\qquad Y \perp_{G_{\underline{X}}} X \mid Z",
        r"\quad \text{as $Y \perp X \mid Z$ holds in the graph $G_{\underline X}$}",
        r"[in G_{\underline{X}}, Y \perp X \mid Z]",
        "since Y _|_ X given Z in G[under X]",
        "since Y _||_ X | Z, evaluated in G[under X] given that Z blocks the fork",
        r"since Y \amalg X | (Z) in G[under X]",
    ],
)
def test_a_separation_that_names_its_graph_is_stated(text):
    (stated,) = reason(text).separations
    assert (plain(stated.separation), stated.denied) == ("Y _||_ X | Z in G[under X]", False)


@pytest.mark.parametrize(
    "text",
    [
        "since P(z | x) = P(z)",
        "by rule 1 P(z | x) = P(z)",
        "[P(z | x) = P(z)]",
        "since {P(z | x) = P(z)}",
        "by rules 1 and 3 P(z | x) = P(z)",
        "by rule 1 (recall that P(z | x) = P(z), for all z)",
        r"&& \text{using } P(z \mid x) = P(z) \text{ from above}",
        r"\tag{$P(z | x) = P(z)$}",
    ],
)
def test_an_equation_in_a_reason_is_stated(text):
    assert [plain(each.sides) for each in reason(text).relations] == ["P(z | x) = P(z)"]


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        ("by conditioning on Z and X", ""),
        ("by rule 2, since Y _||_ X in G", ""),
        ("[rule 3: nothing leads from X to Z]", "nothing leads from X to Z"),
        (r"\quad \text{since } Y \perp X", "since Y ⫫ X"),
        ("by rule 2 with W = {} and X = 1", "by rule 2 with W = {} and X = 1"),
        ("by back-door - 1", "by back-door - 1"),
        ("if P(x) > 0", "if P(x) > 0"),
        ("  Z blocks the path", "Z blocks the path"),
        ("  {X, Z} is admissible", "{X, Z} is admissible"),
        ("  X and Z are apart", "X and Z are apart"),
        ("by rule 2: costs $5 or $6", "costs $5 or $6"),
        ("by rule 2: take $2 x$", "take 2 x"),
        (r"since Y ⊥ X is plain in G_{\underline X}", "since Y ⫫ X is plain in G[under X]"),
    ],
)
def test_other_words_are_a_comment(text, comment):
    assert reason(text).comment == comment


def test_a_row_that_ends_in_a_fraction_of_sums_is_finished():
    text = r"P(x) &= \frac{\sum_{z} P(x, z)}{\sum_{z} P(z)} \\ P(y) &= P(y)"
    assert len(chains(text)) == 2


def test_names_are_not_taken_for_words():
    text = "treated = P(x)\nrest = P(z)\nP(x) = (sum_z treated rest) / (sum_z rest) = sum_z rest  treated"
    assert [result.status for result in on_graph(TEXT, text)] == ["verified", "verified"]
