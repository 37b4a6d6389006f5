"""Whether a derivation ends in observed data alone."""

from collections.abc import Container, Sequence
from fractions import Fraction

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import (
    Counterfactual,
    Formula,
    Named,
    Number,
    Probability,
    map_parts,
    terms,
    variables,
)
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.notation.derivations.syntax import Relation, Unreadable
from sphinx_docalc.project.evidence import Ending
from sphinx_docalc.project.outcomes import CheckedChain, Setting, vocabulary
from sphinx_docalc.project.steps.identification import right_formula
from sphinx_docalc.project.verdicts import Problem, Status, Verdict

IDENTIFIED = Ending((), ())


def ending_of(graph: Graph, formula: Formula, settled: Container[str | Named] = ()) -> Ending:
    """`settled` are the quantities that are known to be identified, each by its name if it was defined so."""

    def shown(part: Formula) -> Formula:
        return (
            Number(Fraction(1))
            if isinstance(part, Named) and (part.name in settled or part in settled)
            else map_parts(part, shown)
        )

    formula = shown(formula) if settled else formula
    actions = dict.fromkeys(name for term in terms(formula) for name in _acted_on(term))
    return Ending(tuple(actions), tuple(name for name in variables(formula) if name in graph.latent))


def _acted_on(term: Probability) -> tuple[str, ...]:
    worlds = (each.world for each in term.outcomes + term.conditions if isinstance(each, Counterfactual))
    return names(sum(worlds, term.actions))


def is_equality(chain: CheckedChain) -> bool:
    return all(each.step.relation in (Relation.EQUAL, Relation.APPROXIMATE) for each in chain.steps)


def chain_endings(graph: Graph, chains: Sequence[CheckedChain]) -> list[Ending | None]:
    """That of each chain, if it can be read. A name counts as identified once its own chain shows it."""
    settled, endings = set[str | Named](), []
    defined = {each.chain.name for each in chains}
    for each in chains:
        end = each.steps[-1].step.right if each.steps else each.chain.start
        endings.append(None if isinstance(end, Unreadable) else ending_of(graph, end, settled))
        if endings[-1] == IDENTIFIED and is_equality(each):
            if each.chain.name:
                settled.add(each.chain.name)
            elif isinstance(start := each.chain.start, Named):
                # A later definition can give `Q(1)` another meaning.
                settled.add(start.name if start.name in defined else start)
    return endings


def judge_identifies(
    setting: Setting, chains: Sequence[CheckedChain], endings: Sequence[Ending | None], *, sound: bool
) -> Verdict | None:
    """The block's end is judged, and so is its last chain about an effect, for which no aside can stand in.

    If a step fails, its verdict already says so, and an ending that looks right adds nothing.
    """
    graph = vocabulary(setting)
    stepped = [at for at, each in enumerate(chains) if each.steps]
    if not stepped or not chains[stepped[-1]].steps[-1].verdict.verified:
        return None
    last = chains[stepped[-1]]
    if not is_equality(last):
        problem = Problem(":identifies: needs a last chain of equalities")
        return Verdict(Status.INVALID, (problem,), last.steps[-1].step.place)
    effects = [at for at in stepped if is_equality(chains[at]) and _is_about_effect(graph, chains[at])]
    for at in (len(chains) - 1, stepped[-1], *effects[-1:]):
        if (ending := endings[at]) and ending != IDENTIFIED:
            chain = chains[at].chain
            place = chain.steps[-1].place if chain.steps else chain.place
            return Verdict(Status.FALSE, (ending, *right_formula(setting, chain.start)), place)
    return Verdict(Status.VERIFIED, (IDENTIFIED,), last.steps[-1].step.place) if sound else None


def _is_about_effect(graph: Graph, checked: CheckedChain) -> bool:
    ends = (checked.chain.start, checked.chain.steps[-1].right)
    return any(ending_of(graph, end).actions for end in ends if not isinstance(end, Unreadable))
