"""Reading and checking one block of each kind."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.families import read_family
from sphinx_docalc.notation.claims.reading import read_claims
from sphinx_docalc.notation.claims.syntax import Family
from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.models.reading import read_model
from sphinx_docalc.notation.separations import read_cut
from sphinx_docalc.notation.text.macros import Macros
from sphinx_docalc.project.claims.judging import check_claims, claimed_chains, compared_models
from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.project.evidence import RestsOnFailure
from sphinx_docalc.project.families.checks import require_members
from sphinx_docalc.project.models.checks import check_fit
from sphinx_docalc.project.names import RESULTS
from sphinx_docalc.project.outcomes import CheckedDerivation, Outcome, Setting, vocabulary
from sphinx_docalc.project.references import Found, Reference, Targets
from sphinx_docalc.project.steps.derivations import check_derivation, cited_lemmas
from sphinx_docalc.project.steps.identification import identify_text
from sphinx_docalc.project.steps.lemmas import Lemma
from sphinx_docalc.project.verdicts import Status, Verdict, refusal


class Reading(Struct, frozen=True):
    """A block that has been read, and can be checked once its references are."""

    judge: Callable[[Targets], Outcome]
    references: tuple[Reference, ...] = ()

    def check(self, targets: Targets) -> Outcome:
        try:
            return self.judge(targets)
        except (InvalidInput, WorkLimit, _Failed) as error:
            return _stopped(error)


class _Failed(Exception):
    """A block that this one rests on has failed."""


def _stopped(error: InvalidInput | WorkLimit | _Failed) -> Outcome:
    if isinstance(error, _Failed):
        return Outcome((Verdict(Status.UNPROVED, (RestsOnFailure(str(error)),)),))
    return Outcome((refusal(error),))


def read_block(
    block: Block, setting: Found | str | None, macros: Macros, is_lemma: Callable[[str], bool]
) -> Reading:
    try:
        if block.problem:
            raise InvalidInput(block.problem)
        return _read(block, setting, macros, is_lemma)
    except (InvalidInput, WorkLimit, _Failed) as error:
        outcome = _stopped(error)
        return Reading(lambda _: outcome)


def _read(
    block: Block, found: Found | str | None, macros: Macros, is_lemma: Callable[[str], bool]
) -> Reading:
    setting = None if found is None else _setting(found)
    match block.kind:
        case Kind.USE | Kind.REF:
            return Reading(lambda _: Outcome(()))
        case Kind.GRAPH:
            return _about_graph(block.extends, lambda base: Outcome((), read_graph(block.body, base)))
        case Kind.MODEL:
            return _about_graph(block.graph, lambda graph: _check_model(read_model(block.body, graph), graph))
        case Kind.FAMILY:
            return Reading(lambda _: _check_family(read_family(block.body, macros)))
        case Kind.CLAIM:
            return _read_claims(block, setting, _about(found, setting), macros, is_lemma)
    if setting is None:
        raise InvalidInput("no graph is in reach; put a do:graph or do:use above this block, or give :graph:")
    if block.kind is Kind.DERIVATION:
        return _read_derivation(block, setting, macros, is_lemma)
    if not isinstance(setting, Graph):
        raise InvalidInput(f"do:{block.kind} needs one graph, not a family or a model; name it with :graph:")
    if block.kind is Kind.IDENTIFY:
        return Reading(lambda _: identify_text(setting, block.body, macros))
    return Reading(
        lambda _: Outcome((), read_cut(block.body if block.body.strip() else "G", setting), setting)
    )


def _setting(found: Found | str) -> Setting:
    if isinstance(found, str):
        raise InvalidInput(found)
    content = found.outcome.content
    # A model's numbers are what they are, even if it doesn't fit its graph.
    if isinstance(content, Model) or (isinstance(content, Graph | Family) and found.outcome.ok):
        return content
    raise _Failed(found.block.name or f"the {found.block.kind} above")


def _about(found: Found | str | None, setting: Setting | None) -> Setting | RestsOnFailure | None:
    """What a claim about edges and paths is read in. For a model, that is the graph which it fits."""
    if not (isinstance(found, Found) and isinstance(setting, Model)):
        return setting
    return found.outcome.setting if found.outcome.ok else RestsOnFailure(found.block.name)


def _about_graph(name: str | None, judge: Callable[[Graph | None], Outcome]) -> Reading:
    if not name:
        return Reading(lambda _: judge(None))
    reference = Reference(name, (Kind.GRAPH,))
    return Reading(lambda targets: judge(vocabulary(_setting(targets[reference]))), (reference,))


def _check_model(model: Model, graph: Graph | None) -> Outcome:
    return Outcome(check_fit(model, graph) if graph else (), model, graph)


def _check_family(family: Family) -> Outcome:
    require_members(family)
    return Outcome((), family)


def _read_derivation(
    block: Block, setting: Setting, macros: Macros, is_lemma: Callable[[str], bool]
) -> Reading:
    in_model = isinstance(setting, Model)
    derivation = read_derivation(
        block.body, vocabulary(setting), macros, in_model=in_model, is_lemma=is_lemma
    )
    references = tuple(Reference(name, RESULTS) for name in dict.fromkeys(cited_lemmas(derivation.chains)))
    return Reading(lambda targets: check_derivation(block, derivation, setting, _lemmas(targets)), references)


def _read_claims(
    block: Block,
    setting: Setting | None,
    about: Setting | RestsOnFailure | None,
    macros: Macros,
    is_lemma: Callable[[str], bool],
) -> Reading:
    graph = vocabulary(setting) if setting else None
    claims = read_claims(block.body, graph, macros, in_model=isinstance(setting, Model), is_lemma=is_lemma)
    lemmas = (Reference(name, RESULTS) for name in cited_lemmas(claimed_chains(claims)))
    models = (Reference(name, (Kind.MODEL,)) for name in compared_models(claims))
    references = tuple(dict.fromkeys((*lemmas, *models)))
    return Reading(
        lambda targets: check_claims(claims, setting, about, _lemmas(targets), _models(targets)), references
    )


def _lemmas(targets: Targets) -> dict[str, Lemma | str]:
    def lemma(name: str, found: Found) -> Lemma | str:
        if found.block.flawed:
            return f"{name} is flawed on purpose, so it can't be cited"
        content = found.outcome.content
        chains = content.chains if isinstance(content, CheckedDerivation) else ()
        return Lemma(name, chains, found.outcome.setting, found.outcome.ok)

    cited = ((name, found) for (name, kinds), found in targets.items() if kinds == RESULTS)
    return {name: found if isinstance(found, str) else lemma(name, found) for name, found in cited}


def _models(targets: Targets) -> dict[str, Model | str | None]:
    """None stands for a model that couldn't be read."""
    named = ((name, found) for (name, kinds), found in targets.items() if kinds != RESULTS)
    contents = ((name, found if isinstance(found, str) else found.outcome.content) for name, found in named)
    return {name: content if isinstance(content, Model | str) else None for name, content in contents}
