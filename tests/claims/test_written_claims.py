"""Claims as authors write them: their verdicts, their messages, and how they read."""

import pytest

from sphinx_docalc.notation.claims.reading import read_claims
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.text.macros import NO_MACROS
from sphinx_docalc.report.claim_words import claim_phrase
from sphinx_docalc.report.phrases import plain_text
from sphinx_docalc.report.verdicts import message
from tests.claims.notes import statuses, verdicts

DRUG = "Z -> X -> Y; Z -> Y; X -> W"
SMOKING = "U -> X, Y; X -> M -> Y; latent U"

# A graph, a false claim, and what its message must say.
TRAPS = {
    "descendant of a collider": ("A -> B -> D; C -> B", "A _||_ C | D", "whose descendant D is given"),
    "distant descendant": ("A -> B -> D -> E; B <-> C", "A _||_ C | E", "whose descendant E is given"),
    "bidirected chain, open": ("A <-> B <-> C <-> D", "A _||_ D | B, C", "A <-> B <-> C <-> D is open"),
    "bidirected chain, blocked": ("A <-> B <-> C <-> D", "not A _||_ D | B", "blocked at C"),
    "cut descendant": ("A -> B <- C; B -> D", "not A _||_ C | D in G[over D]", "blocked at B"),
    "mediator, back door": ("X -> M -> Y", "backdoor(X, Y | M)", "M is a descendant of X"),
    "mediator, adjustment": ("X -> M -> Y", "adjustment(X, Y | M)", "M is on a causal path"),
    "child of a mediator": ("X -> M -> Y; M -> D", "adjustment(X, Y | D)", "D is a descendant of M"),
    "child of the outcome": ("X -> Y -> D", "adjustment(X, Y | D)", "D is a descendant of Y"),
    "M-bias": ("X <-> Z <-> Y; X -> Y", "adjustment(X, Y | Z)", "Z is a collider that is given"),
    "no effect, back door": ("C -> B -> X; C -> Y", "backdoor(X, Y)", "X <- B <- C -> Y is open"),
    "no effect, adjustment": ("C -> X, Y", "minimal_adjustments(X, Y) = {}", "X <- C -> Y is open"),
    "reversed effect": ("Y -> X", "adjustment(X, Y)", "X <- Y is open"),
    "latent, back door": (SMOKING, "backdoor(X, Y | U)", "U is latent"),
    "latent, adjustment": (SMOKING, "adjustment(X, Y | U)", "U is latent"),
    "latent, minimal": (SMOKING, "minimal_adjustments(X, Y) = {U}", "U is latent"),
    "latent, front door": ("X -> M -> Y; latent M", "frontdoor(X, Y | M)", "M is latent"),
    "instrument": ("Z -> X -> Y; X <-> Y; X -> W", "instrument(Z, X, Y | W)", "W is a descendant of X"),
    "leaking instrument": ("Z -> X -> Y; Z -> Y", "instrument(Z, X, Y)", "Z -> Y is open"),
    "idle instrument": ("Z; X -> Y", "instrument(Z, X, Y)", "must be connected to X"),
    "bypassed front door": ("X -> M -> Y; X -> Y", "frontdoor(X, Y | M)", "X -> Y gets past it"),
    "confounded mediator": ("X -> M -> Y; M <-> Y", "frontdoor(X, Y | M)", "M <-> Y is open"),
    "missing edge": (DRUG, "edges(G[under X]) = Z -> X", "has Z -> Y, which the list leaves out"),
    "cut edge": (DRUG, "edges(G[under X]) = Z -> X -> Y; Z -> Y", "The cut removes X -> Y"),
    "missing parent": (DRUG, "parents(Y) = X", "leaves out Z"),
    "bidirected edge is no parent": ("X <-> Y", "parents(Y) = X", "Y has no parents"),
    "bidirected edge is an edge": ("X <-> Y", "isolated(Y) in G[under X]", "X <-> Y"),
    "missing path": (DRUG, "paths(X, Y) = X -> Y", "leaves out X <- Z -> Y"),
    "cut path": (DRUG, "paths(X, Y) in G[under X] = X -> Y; X <- Z -> Y", "X -> Y isn't a path"),
    "wrong blocker": (SMOKING, "blocked(X <- U -> Y <- M) at U", "U doesn't block it"),
    "wrong shape": (DRUG, "fork(Z -> X -> W)", "a chain at X"),
    "set too large": (DRUG, "minimal_adjustments(X, Y) = {Z, W}", "isn't minimal"),
    "missing set": ("C -> B -> X -> Y; C -> Y", "minimal_adjustments(X, Y) = {B}", "leaves out {C}"),
    "no ancestor": (DRUG, "ancestor(W, Y)", "No directed path"),
}


@pytest.mark.parametrize(("graph", "claim", "words"), TRAPS.values(), ids=TRAPS)
def test_false_claim_is_explained_and_its_denial_holds(graph, claim, words):
    opposite = claim.removeprefix("not ") if claim.startswith("not ") else f"not {claim}"
    false, true = verdicts(f"graph: {graph}", f"claim: {claim}\n{opposite}")
    assert (false.status, true.status) == ("false", "verified")
    assert words in message(false)


@pytest.mark.parametrize(
    "claim",
    [
        "blocked(Y <- Z -> X -> W | X) in G[over X]",
        "open(X <- Y)",
        "collider(Z -> X <- W)",
        "chain(Z -> X)",
        "blocked(Z -> X -> W | W)",
        "open(Z -> X -> Y <- Z)",
        "minimal_adjustments(X, Y) = {X}",
    ],
)
def test_not_earns_no_tick_for_what_has_no_meaning(claim):
    assert statuses(f"graph: {DRUG}", f"claim: {claim}\nnot {claim}") == ["invalid"] * 2


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("parents(Z) = {}", "Z has no parents"),
        ("children(X) = Y, W", "the children of X are Y and W"),
        ("not Z _||_ W | Y", "Z and W are d-connected given Y"),
        ("blocked(Y <- X -> W | X) at X", "the path Y <- X -> W is blocked at X given X"),
        ("not descendant(Z, {X, Y})", "Z is not a descendant of X or Y"),
        ("backdoor(X, Y | Z)", "Z meets the back-door criterion for the effect of X on Y"),
        ("minimal_adjustments(X, Y) = none", "there is no adjustment set for the effect of X on Y"),
    ],
)
def test_claim_reads_as_prose(text, reading):
    graph = read_graph(DRUG)
    [(_, claim)] = read_claims(text, graph, NO_MACROS, in_model=False, is_lemma=lambda _: False)
    assert plain_text(claim_phrase(claim, graph)) == reading
