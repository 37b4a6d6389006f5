"""Hedges that show an effect to be unidentifiable, and forgeries that each break one clause."""

import pytest

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import Probability, Symbol
from sphinx_docalc.kernel.hedge import Hedge, is_hedge
from tests.kernel.written import BOW, CONFOUNDED, FRONT_DOOR, INSTRUMENT, NAPKIN, formula, graph_of

EFFECT = "P(y | do(x))"


def accepted(graph, query, sets):
    """`sets` has the actions, outcomes, outer set, inner set and roots, with a letter for each node."""
    hedge = Hedge(*(tuple(letters.strip("-")) for letters in sets.split()))
    return is_hedge(graph_of(graph), formula(graph, query), hedge)


@pytest.mark.parametrize(
    ("graph", "query", "sets"),
    [
        (BOW, EFFECT, "X Y XY Y Y"),
        (INSTRUMENT, EFFECT, "X Y XY Y Y"),
        ("X -> Y; U -> X, Y; latent U", EFFECT, "X Y XY Y Y"),
        ("X -> Z -> Y; X <-> Z", EFFECT, "X Y XZ Z Z"),
        ("X -> Z -> Y; X <-> Y; Z <-> Y", EFFECT, "X Y XZY ZY Y"),
        (INSTRUMENT, "P(y | do(x), z)", "XZ Y XY Y Y"),
        ("X -> Z <- Y; X <-> Z", "P(y | do(x), z)", "X YZ XZ Z Z"),
        ("X -> Z <- Y; X <-> Z; W -> Y", "P(y | do(x), z, w)", "XW YZ XZ Z Z"),
        (f"{BOW}; Y -> W <-> Z", "P(y | do(x), z, w)", "X YZW XY Y Y"),
    ],
)
def test_a_hedge_is_accepted(graph, query, sets):
    assert accepted(graph, query, sets)


FORGERIES = {
    "outer set not joined": (CONFOUNDED, EFFECT, "X Y XY Y Y"),
    "inner set not joined": ("X -> Z -> Y; X <-> Y; X <-> Z", EFFECT, "X Y XZY ZY Y"),
    "path to the roots leaves the set": (FRONT_DOOR, EFFECT, "X Y XY Y Y"),
    "inner path runs through an action": (NAPKIN, EFFECT, "X Y WXY WY Y"),
    "roots don't matter": ("X -> Z; X <-> Z; X -> Y", EFFECT, "X Y XZ Z Z"),
    "roots matter only through an action": ("X -> Z -> W -> Y; X <-> Z", "P(y | do(x, w))", "XW Y XZ Z Z"),
    "no action outside": ("X -> Z -> Y; Z <-> Y", EFFECT, "X Y ZY Y Y"),
    "action inside": ("X -> Y", EFFECT, "X Y X X X"),
    "inner set not within the outer": ("X -> Y <- Z; X <-> Y; Z <-> Y", EFFECT, "X Y XY ZY Y"),
    "roots not within the inner set": (f"{BOW}; Y -> Z; Y <-> Z", "P(z | do(x))", "X Z XYZ Y YZ"),
    "no roots": (BOW, EFFECT, "X Y XY - -"),
    "another query's action": (INSTRUMENT, "P(y | do(z))", "X Y XY Y Y"),
    "an action that the query lacks": (f"{BOW}; Z", EFFECT, "XZ Y XY Y Y"),
    "another query's outcome": (INSTRUMENT, "P(z | do(x))", "X Y XY Y Y"),
    "latent in the hedge": ("X -> Y; U -> X, Y; latent U", EFFECT, "X Y XYU Y Y"),
    "latent in the inner set": (f"{BOW}; U; latent U", EFFECT, "X Y XY YU Y"),
    "latent root": (f"{BOW}; U; latent U", EFFECT, "X Y XY Y U"),
    "latent outcome": (f"{BOW}; U; latent U", "P(y, u | do(x))", "X YU XY Y Y"),
    "latent action": (f"{BOW}; U; latent U", "P(y | do(x, u))", "XU Y XY Y Y"),
    "latent condition": (f"{BOW}; U; latent U", "P(y | do(x), u)", "XU Y XY Y Y"),
    "condition that is no action": (BOW, "P(y | x)", "X Y XY Y Y"),
    "condition that another ties down": (f"{BOW}; Y -> W <-> Z", "P(y | do(x), z, w)", "XZ YW XY Y Y"),
    # P(y, z | do(x)) has this hedge, but P(y | do(x), z) is just P(y | z).
    "condition that could be an action": ("X -> Z -> Y; X <-> Z", "P(y | do(x), z)", "X YZ XZ Z Z"),
    "the same, once X is held": ("X -> Z -> Y; X <-> Z; X -> Y", "P(y | do(x), z)", "X YZ XZ Z Z"),
}


@pytest.mark.parametrize(("graph", "query", "sets"), FORGERIES.values(), ids=FORGERIES)
def test_a_forged_hedge_is_rejected(graph, query, sets):
    assert not accepted(graph, query, sets)


def test_a_meaningless_query_has_no_hedge():
    y = Symbol("Y")
    with pytest.raises(InvalidInput):
        is_hedge(graph_of(BOW), Probability((y,), (y,)), Hedge((), ("Y",), (), (), ()))
