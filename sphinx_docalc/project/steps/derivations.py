"""Checking a derivation: its chains, step by step, and what it claims as a whole."""

from collections.abc import Container, Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Formula, Named, Number, map_parts, terms, variables
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.derivations.syntax import Chain, Derivation, Reason, Relation, Unreadable
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.project.evidence import Differs, Ending, Flaws
from sphinx_docalc.project.outcomes import (
    CheckedChain,
    CheckedDerivation,
    CheckedStep,
    Outcome,
    Setting,
    vocabulary,
)
from sphinx_docalc.project.steps.identification import right_formula
from sphinx_docalc.project.steps.judging import Surroundings, judge_step
from sphinx_docalc.project.steps.lemmas import Lemma
from sphinx_docalc.project.steps.quiz import with_choices
from sphinx_docalc.project.verdicts import Problem, Status, Verdict, worst


def check_text(graph: Graph, text: str, macros: Macros = NO_MACROS) -> Outcome:
    """The body of a derivation on its own, with no project around it."""
    derivation = read_derivation(text, graph, macros)
    lemmas = {name: f"there is no lemma {name} outside a project" for name in cited_lemmas(derivation.chains)}
    return check_derivation(Block(Kind.DERIVATION), derivation, graph, lemmas)


def cited_lemmas(chains: tuple[Chain, ...]) -> Iterator[str]:
    for chain in chains:
        for step in chain.steps:
            if isinstance(step.reason, Reason):
                yield from step.reason.citation.lemmas


def check_chain(around: Surroundings, chain: Chain) -> CheckedChain:
    lefts = (chain.start, *(step.right for step in chain.steps))
    pairs = zip(lefts, chain.steps, strict=False)
    return CheckedChain(
        chain, tuple(CheckedStep(left, step, judge_step(around, left, step)) for left, step in pairs)
    )


def check_derivation(
    block: Block, derivation: Derivation, setting: Setting, lemmas: Mapping[str, Lemma | str]
) -> Outcome:
    chains: list[CheckedChain] = []
    around = Surroundings(setting, lemmas, derivation.assumptions, chains)
    for chain in derivation.chains:
        chains.append(_with_right_formula(check_chain(around, chain), setting))
    if block.quiz:
        chains = with_choices(around, chains)
    verdicts = [verdict for chain in chains for verdict in chain.verdicts]
    if not verdicts:
        verdicts = [Verdict(Status.INVALID, (Problem("this derivation has no step; write one as a = b"),))]
    rests_on = tuple(dict.fromkeys(each for chain in chains for each in chain.assumptions))
    content = CheckedDerivation(tuple(chains), derivation.assumptions, rests_on)

    if block.flawed:
        conclusion = _flawed(verdicts, block)
        return Outcome((conclusion,), replace(content, conclusion=conclusion), setting)
    last = next((chain for chain in reversed(chains) if chain.steps), None)
    if last and not isinstance(end := last.steps[-1].step.right, Unreadable):
        sound, graph = all(verdict.verified for verdict in verdicts), vocabulary(setting)
        ending = _ending(graph, end, _identified_names(graph, chains))
        content = replace(content, ending=ending if sound and _is_equality(last) else None)
        # If a step fails, its verdict already says so, and an ending that looks right adds nothing.
        if (
            block.identifies
            and (sound or ending.actions or ending.latents)
            and last.steps[-1].verdict.verified
        ):
            verdicts.append(_identifies(last, ending, setting))
            content = replace(content, conclusion=verdicts[-1])
    return Outcome(tuple(verdicts), content, setting)


def _ending(graph: Graph, formula: Formula, settled: Container[str] = ()) -> Ending:
    """The names in `settled` stand for quantities that are known to be identified."""

    def shown(part: Formula) -> Formula:
        return (
            Number(Fraction(1))
            if isinstance(part, Named) and part.name in settled
            else map_parts(part, shown)
        )

    formula = shown(formula) if settled else formula
    actions = dict.fromkeys(name for term in terms(formula) for name in names(term.actions))
    return Ending(tuple(actions), tuple(name for name in variables(formula) if name in graph.latent))


def _identified_names(graph: Graph, chains: Sequence[CheckedChain]) -> set[str]:
    settled: set[str] = set()
    for each in chains:
        end = each.steps[-1].step.right if each.chain.name and each.steps and _is_equality(each) else None
        if end and not isinstance(end, Unreadable) and _ending(graph, end, settled) == Ending((), ()):
            settled.add(str(each.chain.name))
    return settled


def _is_equality(chain: CheckedChain) -> bool:
    return all(each.step.relation in (Relation.EQUAL, Relation.APPROXIMATE) for each in chain.steps)


def _identifies(chain: CheckedChain, ending: Ending, setting: Setting) -> Verdict:
    place = chain.steps[-1].step.place
    if not _is_equality(chain):
        return Verdict(Status.INVALID, (Problem(":identifies: needs a last chain of equalities"),), place)
    if not ending.actions and not ending.latents:
        return Verdict(Status.VERIFIED, (ending,), place)
    return Verdict(Status.FALSE, (ending, *right_formula(setting, chain.chain.start)), place)


def _with_right_formula(chain: CheckedChain, setting: Setting) -> CheckedChain:
    """A chain that sets out to identify an effect, and goes wrong, is told what would be right."""
    wrong = [at for at, each in enumerate(chain.steps) if each.verdict.status is Status.FALSE]
    if not wrong or not _is_equality(chain) or isinstance(end := chain.steps[-1].step.right, Unreadable):
        return chain
    steps, last = [*chain.steps], chain.steps[wrong[-1]]
    # Where only the reason is false, the formula needs no mending.
    if _ending(vocabulary(setting), end).actions or not any(
        isinstance(e, Differs) for e in last.verdict.evidence
    ):
        return chain
    evidence = (*last.verdict.evidence, *right_formula(setting, chain.chain.start))
    steps[wrong[-1]] = replace(last, verdict=replace(last.verdict, evidence=evidence))
    return replace(chain, steps=tuple(steps))


def _flawed(verdicts: list[Verdict], block: Block) -> Verdict:
    """A typo isn't the flaw that an exercise means, so it still fails the block."""
    if block.identifies:
        return Verdict(
            Status.INVALID, (Problem("a :flawed: derivation identifies nothing; drop one of the options"),)
        )
    flaws = sum(verdict.status in (Status.FALSE, Status.MISCITED) for verdict in verdicts)
    trouble = worst(verdicts)
    if trouble.status is Status.INVALID or (trouble.status is Status.UNPROVED and not flaws):
        return trouble
    return Verdict(Status.VERIFIED if flaws else Status.FALSE, (Flaws(flaws),))
