"""Checking a derivation: its chains, step by step, and what it claims as a whole."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.derivations.reading import read_derivation
from sphinx_docalc.notation.derivations.syntax import Chain, Derivation, Reason, Relation, Step, Unreadable
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.project.evidence import Differs, FallsShort, Flaws
from sphinx_docalc.project.outcomes import (
    CheckedChain,
    CheckedDerivation,
    CheckedStep,
    Outcome,
    Setting,
    vocabulary,
)
from sphinx_docalc.project.steps.endings import chain_endings, ending_of, is_equality, judge_identifies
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
    steps: list[CheckedStep] = []
    for step in chain.steps:
        left = steps[-1].step.right if steps else chain.start
        steps.append(CheckedStep(left, step, judge_step(around, left, step)))
        if assumed := [each for each in steps[-1].assumptions if each not in around.in_force]:
            around = replace(around, in_force=(*around.in_force, *assumed))
    return CheckedChain(chain, tuple(steps))


def check_derivation(
    block: Block, derivation: Derivation, setting: Setting, lemmas: Mapping[str, Lemma | str]
) -> Outcome:
    chains: list[CheckedChain] = []
    around = Surroundings(
        setting,
        lemmas,
        (*derivation.assumptions,),
        chains,
        lacks_assumption=derivation.has_unreadable_assumption,
    )
    for chain in derivation.chains:
        chains.append(_with_right_formula(check_chain(around, chain), setting))
    if block.quiz:
        chains = with_choices(around, chains)
    verdicts = [verdict for chain in chains for verdict in chain.verdicts]
    if not verdicts:
        verdicts = [Verdict(Status.INVALID, (Problem("this derivation has no step; write one as a = b"),))]
    verdicts[:0] = _false_assumptions(setting, derivation)
    rests_on = tuple(dict.fromkeys(each for chain in chains for each in chain.assumptions))
    assumed = tuple((equation, line.comment) for equation, line in derivation.assumptions.items())
    content = CheckedDerivation(tuple(chains), assumed, rests_on)

    if block.flawed:
        conclusion = _flawed(verdicts, block)
        return Outcome((conclusion,), replace(content, conclusion=conclusion), setting)
    sound = all(verdict.verified for verdict in verdicts)
    endings = chain_endings(vocabulary(setting), chains)
    if sound and any(chain.steps for chain in chains) and is_equality(chains[-1]):
        content = replace(content, ending=endings[-1])
    if block.identifies and (answer := judge_identifies(setting, chains, endings, sound=sound)):
        verdicts.append(answer)
        content = replace(content, conclusion=answer, ending=content.ending if answer.verified else None)
    return Outcome(tuple(verdicts), content, setting)


def _false_assumptions(setting: Setting, derivation: Derivation) -> Iterator[Verdict]:
    """A model leaves nothing to assume, so there each assumption must hold."""
    for assumed, line in derivation.assumptions.items() if isinstance(setting, Model) else ():
        step = Step(Relation.EQUAL, assumed.right, Reason(), line.place)
        if not (verdict := judge_step(Surroundings(setting), assumed.left, step)).verified:
            yield verdict


def _with_right_formula(chain: CheckedChain, setting: Setting) -> CheckedChain:
    """A chain that sets out to identify an effect, and goes wrong, is told what would be right."""
    wrong = [at for at, each in enumerate(chain.steps) if each.verdict.status is Status.FALSE]
    if not wrong or not is_equality(chain) or isinstance(end := chain.steps[-1].step.right, Unreadable):
        return chain
    steps, last = [*chain.steps], chain.steps[wrong[-1]]
    # Where only the reason is false, the formula needs no mending.
    if ending_of(vocabulary(setting), end).actions or not any(
        isinstance(e, Differs) for e in last.verdict.evidence
    ):
        return chain
    evidence = (*last.verdict.evidence, *right_formula(setting, chain.chain.start))
    steps[wrong[-1]] = replace(last, verdict=replace(last.verdict, evidence=evidence))
    return replace(chain, steps=tuple(steps))


def _may_be_right(verdict: Verdict) -> bool:
    return any(isinstance(each, FallsShort) and each.gave_up for each in verdict.evidence)


def _flawed(verdicts: list[Verdict], block: Block) -> Verdict:
    """A typo isn't the flaw that an exercise means, so it still fails the block."""
    if block.identifies:
        return Verdict(
            Status.INVALID, (Problem("a :flawed: derivation identifies nothing; drop one of the options"),)
        )
    verdicts = [replace(each, status=Status.UNPROVED) if _may_be_right(each) else each for each in verdicts]
    flaws = sum(verdict.status in (Status.FALSE, Status.MISCITED) for verdict in verdicts)
    trouble = worst(verdicts)
    if trouble.status is Status.INVALID or (trouble.status is Status.UNPROVED and not flaws):
        return trouble
    return Verdict(Status.VERIFIED if flaws else Status.FALSE, (Flaws(flaws),))
