"""One derivation gets one verdict however it is spelt, and no text gives a traceback."""

import random
import re
from pathlib import Path

from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.printing.printer import latex, plain
from sphinx_docalc.project.steps.derivations import check_text
from tests.blocks import block, declarations, results
from tests.oracle import random_graph
from tests.random_steps import random_formula, random_moves

_SPELLINGS = {
    r"\bP(?=\()": ["P", "p", "Pr", r"\Pr", r"\mathbb{P}", r"{\color{red} P}"],
    r"\bE(?=\[)": ["E", r"\mathbb E", r"\operatorname{E}"],
    r" \| ": ["|", r" \mid ", r" \,\vert\, ", " ∣ "],
    r"\bdo(?=\()": ["do", r"\operatorname{do}", r"\mathrm{do}", r"\text{do}"],
    r"\bsum_": ["sum_", r"\sum_", r"\sum\limits_", "Σ_", "∑_"],
    r"(?<=\)) (?=P\()": ["", " ", " * ", r" \cdot ", r" \times ", r"\,"],
    r" - ": ["-", " − "],
}
_ROWS = [
    "{left} = {right}   by {reason}",
    "{left}\n\t= {right} [{reason}]\n",
    "By {reason}, {left} = {right}.",
    "${left} =$\n${right}$ ({reason})",
    "\\begin{{align*}}\n{left} &= {right} && \\text{{{reason}}} \\\\\n\\end{{align*}}",
    "{left} =& {right} \\tag{{{reason}}} \\label{{eq}}",
    "{left} \\stackrel{{\\text{{{reason}}}}}{{=}} {right} \\qquad (4.1)",
]


def respelt(rng, text):
    # Factors come first, while each still starts with P.
    for pattern in sorted(_SPELLINGS, key=lambda pattern: "(?<=" not in pattern):
        text = re.sub(pattern, lambda _, pattern=pattern: rng.choice(_SPELLINGS[pattern]), text)
    return text


def test_all_spellings_of_a_step_get_the_same_verdict():
    rng, seen = random.Random(3), set()
    for _ in range(40):
        graph = random_graph(rng, 4)
        left = random_formula(rng, graph, 1)
        right, _ = random_moves(rng, graph, left, 2, slip=rng.random() < 0.3)
        reason = rng.choice(["rule 2", "rules 1 and 3", "algebra", "do-calculus"])
        statuses = set()
        for row in _ROWS:
            sides = {"left": respelt(rng, plain(left, graph)), "right": respelt(rng, plain(right, graph))}
            text = row.format(reason=reason, **sides)
            (verdict,) = check_text(graph, text).verdicts
            statuses.add(verdict.status)
            assert len(statuses) == 1, text
        seen |= statuses
    assert seen == {"verified", "false", "miscited"}


_CLAIMS = r"""
not Y _||_ X | Z in G[over X, Z(Y); under X]
(Y \not\perp X \mid Z)_{G_{\overline{X} \underline Z}}
blocked(X <- Z -> Y | Z) at Z
edges(G[over X]) = X -> Y; Z -> Y, X
paths({X}, Y) in G[under X] = X <- Z -> Y
minimal_adjustments(X, Y) = {Z}; {}
instrument(Z, X, Y | {})
parents(X) = Z
identifiable(P(y | do(x)))
same_distribution(a, b)
P(Y[X=0] = 1 | X = 1) ≈ 0.5
\newcommand{\a}[1][x]{#1} E[Y_{X=1} - Y_x] != \a
"""
_BITS = [
    *"()[]{}_^|,;:=$&%#'\\\n \"*-.0",
    "\\\\",
    " by ",
    "sum",
    "do(",
    "\\text{",
    "_||_",
    " in G",
    "∫",
    "̂",
    "\0",
]


def mangled(rng, text):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        put = rng.choice(["", rng.choice(_BITS), text[other : other + rng.randint(1, 12)]])
        text = text[:at] + put + text[at + rng.choice([0, 0, 1, 3, 20]) :]
    return text


def fuzz(seed, rounds):
    rng = random.Random(seed)
    pasted = Path(__file__).with_name("pasted.md").read_text("utf-8")
    bodies = [each.block.body for each in declarations(pasted) if each.block.kind == "derivation"][:11]
    graph = block("graph", "Z -> X -> Y; Z -> Y; U -> Z; latent U")
    model = block("model", "Z ~ Bernoulli(0.5)\nX ~ Bernoulli(0.3)\nY := X xor Z", "a")
    for _ in range(rounds):
        kind, options = (
            rng.choice(["derivation"] * 3 + ["claim", "claim", "identify", "family", "figure"]),
            {},
        )
        lines = rng.choice(bodies) if kind == "derivation" else rng.choice(_CLAIMS.strip().split("\n"))
        if kind in ("derivation", "claim") and rng.random() < 0.2:
            options = {"model": "a"}
        start = {"family": "variables X, Y, Z\n"}.get(kind, "")
        whole = {"identify": "P(y | do(x), Z = 1)", "figure": r"G_{\overline{X, Z(Y)}}"}.get(kind, lines)
        body = re.sub(r"(?m)^[:`]", " ", mangled(rng, start + whole)).strip()
        page = graph + model + block(kind, body, **options)
        try:
            found = results(page)
        except Exception as error:
            error.add_note(page)
            raise
        for result in found:
            assert result.message, page
            assert 1 <= result.line <= page.count("\n"), page


def test_mangled_text_gives_only_located_results():
    fuzz(seed=0, rounds=500)


def layouts(seed, rounds):
    rng = random.Random(seed)
    for _ in range(rounds):
        graph = random_graph(rng, rng.choice([4, 8]))
        row = rng.choice([*_ROWS, "{left} &= {right} \\\\", "{left} = {right}", "{left}\n= {right}"])
        sides = [random_formula(rng, graph, 2) for _ in range(6)]
        texts = [rng.choice([latex(each, graph), respelt(rng, plain(each, graph))]) for each in sides]
        pairs = zip(texts[::2], texts[1::2], strict=True)
        text = "\n".join(row.format(left=left, right=right, reason="rule 2") for left, right in pairs)
        read = [
            side
            for chain in read_derivation(text, graph).chains
            for side in (chain.start, *(s.right for s in chain.steps))
        ]
        assert read == [read_formula(each, graph) for each in texts], text


def test_formulas_in_rows_read_as_they_do_alone():
    layouts(seed=0, rounds=150)
