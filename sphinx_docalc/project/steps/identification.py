"""Answering a query: a derivation that the tool found, or the proof that there is none."""

from contextlib import suppress

from sphinx_docalc.errors import InvalidInput, Place, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Formula, Probability, free_symbols
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.kernel.moves import Algebra
from sphinx_docalc.kernel.proof import Theorem
from sphinx_docalc.models.witness import find_witnesses
from sphinx_docalc.notation.derivations.syntax import Chain, Citation, Reason, Relation, Step
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.names import names_in
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.project.evidence import Ending, Identified, Justified, NotIdentifiable
from sphinx_docalc.project.outcomes import CheckedChain, CheckedDerivation, CheckedStep, Outcome, Setting
from sphinx_docalc.project.verdicts import Evidence, Status, Verdict, refusal
from sphinx_docalc.prover.identify import Identification, identify, observed_part


def identify_text(graph: Graph, text: str, macros: Macros = NO_MACROS) -> Outcome:
    place = Place(
        next((row for row, line in enumerate(text.splitlines()) if line.strip()[:1] not in "#%"), 0)
    )
    try:
        query = read_formula(text, graph, macros)
        if not isinstance(query, Probability):
            raise InvalidInput("a query is one probability, such as P(y | do(x)) or P(y | do(x), w)")
        _require_own_symbols(graph, query)
        answer = identify(graph, query)
    except (InvalidInput, WorkLimit) as error:
        return Outcome((refusal(error, place),), setting=graph)
    verdict = _verdict(graph, query, answer).at(place)
    if isinstance(answer, Hedge):
        return Outcome((verdict,), CheckedDerivation((), conclusion=verdict), graph)
    chains = (
        *(_chain(each, place, name) for name, each in answer.parts.items()),
        _chain(answer.theorem, place),
    )
    content = CheckedDerivation(chains, ending=Ending((), ()), conclusion=verdict)
    return Outcome((verdict,), content, graph)


def _require_own_symbols(graph: Graph, query: Probability) -> None:
    """With `do(T = x)`, a sum over X in the answer would seem to bind the value of T."""
    for symbol in free_symbols(query):
        spelling = symbol.look.spelling
        if spelling and symbol.mark.startswith("=") and (other := names_in(graph).find(spelling.name)):
            advice = f"give {symbol.variable} a symbol of its own"
            raise InvalidInput(f"the answer may need {spelling.name} as a value of {other}; {advice}")


def judge_identifiable(graph: Graph, query: Probability) -> Verdict:
    return _verdict(graph, query, identify(graph, query))


def right_formula(setting: Setting, start: object) -> tuple[Evidence, ...]:
    """For a chain that starts from an effect: its formula, or that there is none."""
    if isinstance(setting, Graph) and isinstance(start, Probability) and start.actions:
        with suppress(InvalidInput, WorkLimit):
            return _verdict(setting, start, identify(setting, start), with_models=False).evidence
    return ()


def _verdict(
    graph: Graph, query: Probability, answer: Identification | Hedge, *, with_models: bool = True
) -> Verdict:
    if isinstance(answer, Identification):
        return Verdict(Status.VERIFIED, (Identified(query, answer.formula, answer.arbitrary),))
    observed = observed_part(graph)
    witnesses = find_witnesses(observed, query, answer) if with_models else None
    return Verdict(Status.FALSE, (NotIdentifiable(observed, query, answer, witnesses),))


def _chain(theorem: Theorem, place: Place, name: str | None = None) -> CheckedChain:
    """A replayed proof, as if an author had written it."""
    left: Formula = theorem.proof.start
    steps = []
    for link in theorem.proof.links:
        moves = link.by if isinstance(link.by, tuple) else (Algebra(),)
        step = Step(Relation.EQUAL, link.result, Reason(Citation.of(moves)), place)
        steps.append(
            CheckedStep(left, step, Verdict(Status.VERIFIED, (Justified(theorem.graph, moves),), place))
        )
        left = link.result
    return CheckedChain(
        Chain(theorem.proof.start, tuple(each.step for each in steps), place, name), tuple(steps)
    )
