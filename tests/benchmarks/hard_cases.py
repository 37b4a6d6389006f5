"""Pages at or past the limits. Each must end soon, with a located result and no traceback."""

from itertools import combinations, pairwise

from tests.benchmarks.inputs import nested_napkins
from tests.blocks import block

_NODES = [f"V{index}" for index in range(30)]
_COMPLETE = "; ".join(f"{a} -> {b}" for a, b in combinations(_NODES, 2))
_CONFOUNDED = block("graph", "Z -> X -> Y; Z -> Y")
_COPIES = ["x" + "'" * count for count in range(14)]
_RING = " ".join(f"(P(y | {a}) / sum_z P(z | {a}) P(y | z, {b}))" for a, b in pairwise(_COPIES))
_DOUBLING = [f"\\m{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]


def _step(text):
    return _CONFOUNDED + block("derivation", text)


HARD_CASES = {
    "5,000 nested brackets": _step("P(y) = " + "(" * 5000 + "P(y)" + ")" * 5000),
    "5,000 nested braces": _step(r"\Pr(y) = " + "{" * 5000 + "P(y)" + "}" * 5000),
    "a macro that doubles itself": _step("\\def\\a{\\a\\a}\nP(y) = \\a"),
    "macros that double each other": _step(
        "".join(f"\\def{a}{{{b}{b}}}\n" for a, b in pairwise(_DOUBLING)) + "P(y) = \\ma"
    ),
    "names that double each other": _step(
        "Q0 = P(y)\n" + "".join(f"Q{n + 1} = Q{n} Q{n}\n" for n in range(60)) + "Q60 = P(y)"
    ),
    "14 bound copies of one variable": _step(f"sum_{{{', '.join(_COPIES)}}} {_RING} = P(y | do(x))"),
    "a product of 30 sums": _step(" ".join(["(sum_z P(y | x, z) P(z))"] * 30) + " = P(y | do(x))"),
    "a product of 30 additions": block("graph", "; ".join(_NODES))
    + block("derivation", " ".join(f"(P({node}) + P({node}'))" for node in _NODES) + " = 1 + P(V0)"),
    "a false step in a complete graph of 30": block("graph", _COMPLETE)
    + block("derivation", "P(V29 | do(V15)) = P(V29 | V15)"),
    "a wide false step in a complete graph of 30": block("graph", _COMPLETE)
    + block(
        "derivation", f"P(V29 | do(V15), {', '.join(_NODES[1:15])}) = P(V29 | {', '.join(_NODES[1:16])})"
    ),
    "a paths claim in a complete graph of 30": block("graph", _COMPLETE)
    + block("claim", "paths(V0, V29) = V0 -> V29"),
    "napkins nested 100 deep": block("graph", nested_napkins(202)) + block("identify", "P(y | do(x))"),
    "a family of 8 variables": block("family", f"variables {', '.join(_NODES[:8])}")
    + block("derivation", "P(V1 | do(V0)) = P(V1)"),
    "a sum of 60 coins in a model": block(
        "model",
        "".join(f"C{n} ~ Bernoulli(0.5)\n" for n in range(60))
        + "S := "
        + " + ".join(f"C{n}" for n in range(60)),
        "coins",
    )
    + block("claim", "P(S = 0) = 0.5", model="coins"),
}
