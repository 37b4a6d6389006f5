"""Each feature on a page of its own, small and large, through each interface."""

import gzip
import tempfile
from pathlib import Path

from sphinx_docalc.notation.printing.graphs import graph_source
from tests.benchmarks.courses import CONF
from tests.benchmarks.inputs import sparse_graph
from tests.benchmarks.timing import duration, header, python, row, seconds
from tests.blocks import block, results

_FRONT_DOOR = """
    P(y | do(x)) = sum_m P(y | do(x), m) P(m | do(x))
                 = sum_m P(y | do(x), m) P(m | x)
                 = sum_m P(y | do(x), do(m)) P(m | x)
                 = sum_m P(y | do(m)) P(m | x)
                 = sum_m P(m | x) sum_x' P(y | m, x') P(x')
"""
_CLAIMS = """
    Y _||_ X | Z in G[under X]
    edges(G[over X]) = X -> Y; Z -> Y
    blocked(X <- Z -> Y | Z) at Z
    paths(X, Y) = X -> Y; X <- Z -> Y
    ancestor(Z, Y)
    backdoor(X, Y | Z)
    not frontdoor(X, Y | Z)
    adjustment(X, Y | Z)
    minimal_adjustments(X, Y) = {Z}
    not instrument(Z, X, Y)
    identifiable(P(y | do(x)))
    P(y | do(x)) != P(y | x)
"""


def _theorem(variables, condition, given=""):
    step = f"P(y | do(x){given}) = sum_z P(y | x, z{given}) P(z{given.replace(',', ' |')})"
    return block("family", f"variables {variables}\n{condition}") + block("derivation", step)


def pages(rng):
    confounded, smoking = block("graph", "Z -> X -> Y; Z -> Y"), block("graph", "X -> M -> Y; X <-> Y")
    wide = ", ".join(f"W{index}" for index in range(40))
    deep = block("graph", " -> ".join(f"V{index}" for index in range(500)) + "; V0 <-> V499; V100 <-> V300")
    coins = "".join(f"V{index + 1} ~ Bernoulli(0.7 if V{index} else 0.2)\n" for index in range(49))
    large = sparse_graph(rng, 200)
    pairs = [rng.sample(large.nodes, 3) for _ in range(20)]
    return {
        "start-up: one step": confounded + block("derivation", "P(z | do(x)) = P(z)"),
        "one claim of each of 12 kinds": confounded + block("claim", _CLAIMS),
        "60 claims on 200 nodes": block("graph", graph_source(large))
        + block(
            "claim",
            "".join(
                f"{a} _||_ {b} | {c}\nadjustment({a}, {b} | {c})\npaths({a}, {b}) = none\n"
                for a, b, c in pairs
            ),
        ),
        "a theorem on 3 variables": _theorem("X, Y, Z", "backdoor(X, Y | Z)"),
        "a theorem on 4 variables": _theorem("X, Y, Z, W", "backdoor(X, Y | Z, W)", ", w"),
        "a model: a chain of 50": block("model", "V0 ~ Bernoulli(0.5)\n" + coins, "chain")
        + block("claim", "P(V49 = 1 | do(V0 = 1)) ≈ 0.4", model="chain"),
        "50 steps": smoking + block("derivation", _FRONT_DOOR) * 10,
        "a chain of 500 steps": smoking
        + block("derivation", "P(m | do(x))" + "\n= P(m | x)\n= P(m | do(x))" * 250),
        "40 conditions": block("graph", f"{wide} -> X; {wide} -> Y; X -> Y")
        + block("derivation", f"P(y | do(x)) = sum_{{{wide}}} P(y | x, {wide}) P({wide})")
        + block("derivation", f"P(y | do(x)) = sum_{{{wide}}} P(y | x, {wide}) P({wide}) by rules 2 and 3")
        + block("derivation", f"P(y | do(x), {wide}) = P(y | x, {wide}) by rule 3"),
        "a chain of 500 nodes": deep
        + block("derivation", "P(V499 | do(V250), V260) = P(V499 | V250, V260)")
        + block("derivation", "P(V60 | do(V50)) = P(V60 | V50) by rule 2")
        + block("identify", "P(V499 | do(V0))"),
        "20 figures of 12 nodes": "".join(block("graph", str(sparse_graph(rng, 12))) for _ in range(20)),
        "200 failures": "".join(
            block("graph", f"Z -> X -> Y; Z -> Y; V{index}")
            + block("derivation", "P(y | do(x)) = P(y | x)\n" * 10)
            for index in range(20)
        ),
    }


def run(rng):
    results(block("graph", "X -> Y") + block("claim", "P(y | do(x)) = P(y | x)\nP(y) != P(x)"))
    header("Page", "In Python", "`docalc check`", "`sphinx-build`", "HTML (gzipped)")
    for name, text in pages(rng).items():
        with tempfile.TemporaryDirectory() as scratch:
            notes, site = Path(scratch, "notes"), Path(scratch, "site")
            notes.mkdir()
            (notes / "index.md").write_text(f"# Page\n\n{text}", "utf-8")
            checked = python("-m", "sphinx_docalc", "check", notes, DOCALC_CACHE=scratch)
            (notes / "conf.py").write_text(CONF.format(["myst_parser", "sphinx_docalc"], "furo"))
            built = python("-m", "sphinx", "-q", notes, site)
            assert "invalid" not in checked.output, checked.output
            html = (site / "index.html").read_bytes()
        times = map(duration, (seconds(results, text), checked.seconds, built.seconds))
        row(name, *times, f"{len(html) / 1000:,.0f} kB ({len(gzip.compress(html)) / 1000:,.0f})")
