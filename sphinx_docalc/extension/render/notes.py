"""The foot of a card: what was shown, and all that it rests on."""

from collections.abc import Iterator

from sphinx_docalc.extension.render.view import Note, Pointer, Words
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Formula, Sum, free_symbols, terms, walk
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.syntax import Family, GraphClaim, Identifiable, SameDistribution
from sphinx_docalc.notation.derivations.syntax import Unreadable
from sphinx_docalc.project.evidence import Assumes, Ending, Identified, NonZero
from sphinx_docalc.project.families.evidence import InEveryGraph
from sphinx_docalc.project.outcomes import (
    CheckedChain,
    CheckedClaims,
    CheckedDerivation,
    Outcome,
    vocabulary,
)
from sphinx_docalc.project.verdicts import Evidence, Verdict
from sphinx_docalc.report.document import Phrase
from sphinx_docalc.report.explain import summarise_evidence
from sphinx_docalc.report.phrases import capitalised, counted, listed, math, names, phrase


def chains_of(outcome: Outcome) -> tuple[CheckedChain, ...]:
    if isinstance(outcome.content, CheckedClaims):
        return tuple(each.chain for each in outcome.content.claims if each.chain)
    return outcome.content.chains if isinstance(outcome.content, CheckedDerivation) else ()


def tally(verdicts: list[Verdict], noun: str) -> Note:
    failed = sum(not verdict.verified for verdict in verdicts)
    if failed:
        return Note("bad", (f"Not verified: {counted(failed, 'problem')}",))
    return Note("good", (f"{counted(len(verdicts), noun)} verified",))


def ending_notes(outcome: Outcome, derivation: CheckedDerivation) -> Iterator[Note]:
    """Whether the result is identified. It isn't said of a derivation with a failed step."""
    if (ending := derivation.ending) is None or outcome.setting is None:
        return
    last = derivation.chains[-1].chain
    # In a model a formula may end as a number that no data would give.
    start = last.start if isinstance(outcome.setting, Graph | Family) else None
    effect = None if start is None or isinstance(start, Unreadable) else start
    if ending != Ending((), ()):
        yield Note("plain", capitalised(summarise_evidence(ending)))
    elif effect and any(term.actions for term in terms(effect)):
        # It names the effect, since the last chain may be an aside.
        proviso = ", if the assumptions hold" * bool(derivation.rests_on)
        yield Note(
            "good",
            phrase(f"Identified from observed data{proviso}: ", math(effect, vocabulary(outcome.setting))),
        )
    elif isinstance(outcome.setting, Graph | Family):
        yield Note("plain", ("Free of actions and unobserved variables",))
    for each in _evidence(outcome):
        if isinstance(each, Identified) and each.arbitrary:
            nodes = names(each.arbitrary, vocabulary(outcome.setting))
            yield Note("plain", phrase("Any value of ", nodes, " gives the same result"))


def provisos(outcome: Outcome) -> Iterator[Phrase]:
    """What a reader must know before trusting a tick, wherever that tick stands."""
    graph = vocabulary(outcome.setting) if outcome.setting else None
    evidence = [*_evidence(outcome)]
    assumed = dict.fromkeys(a for each in evidence if isinstance(each, Assumes) for a in each.assumptions)
    if assumed:
        has_symbols = any(free_symbols(each.left, each.right) for each in assumed)
        extent = " and for all values of the symbols" * has_symbols
        yield phrase(f"assuming, without proof{extent}, that ", listed(math(each, graph) for each in assumed))
    if divisors := dict.fromkeys(d for each in evidence if isinstance(each, NonZero) for d in each.divisors):
        yield phrase("only ", summarise_evidence(NonZero(tuple(divisors))))
    claims = outcome.content.claims if isinstance(outcome.content, CheckedClaims) else ()
    # The model may lack some of its graph's edges.
    if isinstance(outcome.setting, Model) and any(
        isinstance(c.claim, GraphClaim | Identifiable) for c in claims
    ):
        yield ("with edges and paths as in the graph that the model names",)
    if bounded := next((e for e in evidence if isinstance(e, InEveryGraph) and e.family.sets), None):
        yield summarise_evidence(bounded)


def small_print(outcome: Outcome, setting_name: str | None) -> Words:
    """What the block is about, and how its formulas are read."""
    setting, key = outcome.setting, outcome.setting_key
    claims = outcome.content.claims if isinstance(outcome.content, CheckedClaims) else ()
    if (
        setting is None
        or key is None
        or (claims and all(isinstance(each.claim, SameDistribution) for each in claims))
    ):
        return ()
    kind = "graph" if isinstance(setting, Graph) else "family" if isinstance(setting, Family) else "model"
    lead = "In every graph of " if isinstance(setting, Family) and outcome.ok and not setting.sets else "In "
    words: Words = (
        (f"{lead}{kind} ", Pointer(setting_name, key))
        if setting_name
        else (lead, Pointer(f"this {kind}", key))
    )
    if kind != "model" and (
        chains_of(outcome) or any(isinstance(each.claim, Identifiable) for each in claims)
    ):
        words += (", for strictly positive distributions",)
    if any(
        isinstance(part, Sum) and part.look.integral for each in _formulas(outcome) for part in walk(each)
    ):
        words += (", with integrals read over densities",)
    return words


def _evidence(outcome: Outcome) -> Iterator[Evidence]:
    steps = (each.verdict for chain in chains_of(outcome) for each in chain.steps)
    verdicts = {id(verdict): verdict for verdict in (*outcome.verdicts, *steps)}
    return (each for verdict in verdicts.values() if verdict.verified for each in verdict.evidence)


def _formulas(outcome: Outcome) -> Iterator[Formula]:
    for checked in chains_of(outcome):
        sides = (checked.chain.start, *(step.right for step in checked.chain.steps))
        yield from (side for side in sides if not isinstance(side, Unreadable))
