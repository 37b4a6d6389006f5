"""The example course is true, and stops being so when a graph loses a condition that a derivation needs."""

import re
import shutil
from pathlib import Path

import pytest

COURSE = Path(__file__).parents[2] / "examples" / "course"

# For each page: lines of its graphs and families, with what takes their place.
SPOILT = {
    "theory.md": {
        "W -> Y\n": "W -> Y; X <-> W; R -> Y; W <-> Y; X -> R\n",
        "Y _||_ Z | X, W in G[over X]\n": "",
        "Y _||_ Z | X, W in G[over X; under Z]\n": "",
        "Y _||_ Z | X, W in G[over X, Z(W)]\n": "",
    },
    "warm-up.md": {
        "X -> W\n": "X -> W; Z -> W\n",
        "C -> X -> Y\n": "C -> X -> Y; X <-> Y\n",
        "variables X, Y\nnot ancestor(X, Y)\n": "variables X, Y\n",
        "Z -> X -> M -> Y\n": "Z -> X -> M -> Y; Z -> M\n",
    },
    "proofs.md": {
        "variables X, Y, Z\nbackdoor(X, Y | Z)\n": "variables X, Y, Z\nnot descendant(Z, X)\n",
        "sets Z\nbackdoor(X, Y | Z)\n": "sets Z\n",
        "variables X, M, Y\nfrontdoor(X, Y | M)\n": "variables X, M, Y\n",
    },
    "applied.md": {
        "C -> X -> Y\n": "C -> X -> Y; X <-> Y\n",
        "X1 -> Y\n": "X1 -> Y; U -> X2\n",
        "H -> I, D\n": "H -> I, D; I -> D\n",
    },
    "smoking.rst": {"   U -> X, Y\n": "   U -> X, Y, M; X -> Y\n"},
    "beyond.md": {"W <-> Y\n```": "W <-> Y; Z <-> Y\n```", "D -> B -> R\n": "D -> B -> R; D <-> R\n"},
}
# These are probability alone, or rest on the numbers of a model, so no edge can spoil them.
NEEDS_NO_GRAPH = re.compile(r":flawed:|:model:|P\(Y ?[=\[]|^P\(y \| x\) = ")


def derivations(text):
    """The first and last line of each derivation, and its body."""
    blocks = (
        r"```\{do:(?:derivation|identify)\}.*\n((?:.*\n)*?)```|^\.\. do:derivation::.*\n((?:(?: .*)?\n)*)"
    )
    for found in re.finditer(blocks, text, re.M):
        yield (
            text.count("\n", 0, found.start()) + 1,
            text.count("\n", 0, found.end()) + 1,
            found[1] or found[2],
        )


def test_the_course_builds_with_everything_verified_and_loads_nothing_from_elsewhere(docalc, tmp_path, visit):
    call = docalc("build", COURSE, "-o", tmp_path / "site")
    assert call.status == 0, call.out + call.err
    assert "warning" not in (call.out + call.err).lower()
    page = visit(tmp_path / "site" / "proofs.html")
    assert page.locator(".docalc-card mjx-container").count() > 30
    assert page.locator(".docalc-failure, mjx-merror").count() == 0
    assert page.locator(".solution .docalc-card").first.is_hidden()


@pytest.mark.parametrize("name", SPOILT)
def test_without_a_needed_condition_each_derivation_fails(docalc, tmp_path, name):
    notes = shutil.copytree(COURSE, tmp_path / "course")
    text = (notes / name).read_text("utf-8")
    for old, new in SPOILT[name].items():
        assert old in text
        text = text.replace(old, new, 1)
    (notes / name).write_text(text, "utf-8")
    call = docalc("check", "--format", "json", notes)
    assert call.status == 1
    refuted = [
        line for file, line, status in call.verdicts if file == name and status in ("false", "miscited")
    ]
    resting = [each for each in derivations(text) if not NEEDS_NO_GRAPH.search(each[2])]
    assert resting
    assert [body for first, last, body in resting if not any(first <= line <= last for line in refuted)] == []
