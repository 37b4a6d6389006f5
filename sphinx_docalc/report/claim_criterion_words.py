"""Words for a criterion, clause by clause, and for the minimal adjustment sets."""

from collections.abc import Iterator

from msgspec.structs import replace

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.adjustment import adjustable_ancestors
from sphinx_docalc.graphs.graph import Separation
from sphinx_docalc.kernel.criteria import NoDirectedPath
from sphinx_docalc.notation.claims.syntax import Instrument, Meets, SetCriterion
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.project.claims.clauses import Purpose
from sphinx_docalc.project.claims.evidence import AdjustmentsFound, CriterionRead, Finding
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.claim_phrases import claim_phrase, effect_of, one_or_set
from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Phrase, Piece
from sphinx_docalc.report.explain import explain, explain_evidence, summarise_evidence
from sphinx_docalc.report.path_words import given_words, separation_figure, some, some_of, why_open
from sphinx_docalc.report.phrases import capitalised, math, names, node_set, phrase, say

# A message is a few lines, and the first faults are enough to go on.
FAULTS_SHOWN = 2

# These clauses are about paths out of the treatment or mediator, which their separations name second.
_READ_BACKWARDS = (
    Purpose.BLOCKS_BACK_DOORS,
    Purpose.FIRST_LEG,
    Purpose.SECOND_LEG,
    Purpose.BLOCKS_OTHER_PATHS,
)


@summarise_evidence.register
def _summarise_criterion(evidence: CriterionRead) -> Phrase:
    failed = next((finding for finding in evidence.findings if not finding.is_met), None)
    return _fault(evidence, failed, briefly=True) if failed else ("every clause holds",)


@explain_evidence.register
def _criterion(evidence: CriterionRead, status: Status) -> Explanation:
    graph, claim = evidence.graph, evidence.claim
    pieces: list[Piece] = [
        say(capitalised(claim_phrase(replace(claim, denied=not evidence.is_met), graph)), ".")
    ]
    shown = [each for each in evidence.findings if not each.is_met][:FAULTS_SHOWN] or evidence.findings
    for finding in shown:
        pieces += _clause(evidence, finding)
    if isinstance(claim, Instrument) and (
        hidden := [n for n in claim.instrument + claim.given if n in graph.latent]
    ):
        pieces.append(say("No data could use this, since it needs the latent ", some_of(hidden, graph), "."))
    return tuple(pieces)


def _clause(read: CriterionRead, finding: Finding) -> Iterator[Piece]:
    subject, verb, rest = _demand(read, finding)
    if not finding.is_met:
        yield say(capitalised(subject, f" must {verb} ", rest, ", but ", _fault(read, finding), "."))
    elif finding.requirement.purpose is not Purpose.OBSERVED:
        yield say(capitalised(subject, " is " if verb == "be" else f" {verb}s ", rest, "."))
    if finding.path or isinstance(finding.requirement.clause, Separation):
        yield PageOnly(lambda: (_figure(read, finding),))


def _demand(read: CriterionRead, finding: Finding) -> tuple[Phrase, str, Phrase]:
    """What a clause asks for, as a subject, a bare verb and the rest."""
    graph, claim, clause = read.graph, read.claim, finding.requirement.clause
    x, y = names(claim.treatment, graph, "or"), names(claim.outcome, graph, "or")
    nodes, given = (claim.through, ()) if isinstance(claim, Meets) else (claim.instrument, claim.given)
    it, m = phrase("the set"), names(nodes, graph, "or")
    match finding.requirement.purpose:
        case Purpose.OBSERVED:
            return it, "hold", ("only observed nodes",)
        case Purpose.UNAFFECTED:
            subject = it if isinstance(claim, Meets) else phrase(node_set(nodes + given, graph))
            return subject, "hold", phrase("no descendant of ", x)
        case Purpose.BLOCKS_BACK_DOORS if isinstance(clause, Separation):
            return it, "block", phrase("every back-door path from ", names(clause.right, graph), " to ", y)
        case Purpose.INTERCEPTS:
            return it, "intercept", phrase("every directed path from ", x, " to ", y)
        case Purpose.FIRST_LEG:
            return phrase("every back-door path from ", x, " to ", m), "be", ("blocked, with nothing given",)
        case Purpose.SECOND_LEG:
            blocker = phrase(one_or_set(claim.treatment, graph))
            return blocker, "block", phrase("every back-door path from ", m, " to ", y)
        case Purpose.SPARES_CAUSAL_PATHS:
            rest = phrase(
                "no node of a causal path from ", x, " to ", y, ", and no descendant of one after ", x
            )
            return it, "hold", rest
        case Purpose.BLOCKS_OTHER_PATHS:
            return it, "block", phrase("every path from ", x, " to ", y, " that isn't causal")
        case Purpose.RELEVANT:
            return ("the instrument",), "be", phrase("connected to ", x, given_words(given, graph))
        case _:
            rest = phrase(
                "separated from ", y, given_words(given, graph), " once the arrows into ", x, " are cut"
            )
            return ("the instrument",), "be", rest


def _fault(read: CriterionRead, finding: Finding, *, briefly: bool = False) -> Phrase:
    graph, requirement, path = read.graph, finding.requirement, finding.path
    match requirement.clause:
        case Separation() as separation if path:
            path = path.backwards if requirement.purpose in _READ_BACKWARDS else path
            if briefly:
                return phrase(math(path, graph), " is open")
            return why_open(requirement.graph, separation, path)
        case Separation():
            return ("no path between the instrument and the treatment is open",)
        case NoDirectedPath() if path:
            first, last = math(path.nodes[0], graph), math(path.nodes[-1], graph)
            if requirement.purpose is Purpose.INTERCEPTS:
                return phrase(math(path, graph), " gets past it")
            if not path.arrows:
                return phrase(last, " is on a causal path")
            return phrase(
                last, " is a descendant of ", first, () if briefly else phrase(": ", math(path, graph))
            )
    hidden = (
        [node for node in read.claim.through if node in graph.latent] if isinstance(read.claim, Meets) else []
    )
    return phrase(some_of(hidden, graph), " is latent" if len(hidden) == 1 else " are latent")


def _figure(read: CriterionRead, finding: Finding) -> Figure:
    requirement, claim = finding.requirement, read.claim
    if not isinstance(clause := requirement.clause, Separation):
        lit = tuple(path for path in [finding.path] if path and path.arrows)
        nodes = claim.through if isinstance(claim, Meets) else claim.given
        return Figure(Scene(read.graph, claim.cut, nodes, lit, claim.treatment + claim.outcome))
    if requirement.purpose in _READ_BACKWARDS:
        clause = replace(clause, left=clause.right, right=clause.left)
    figure = separation_figure(requirement.graph, clause)
    if requirement.purpose is not Purpose.BLOCKS_OTHER_PATHS:
        return figure
    caption = phrase(figure.caption, " Those that start as a causal path does are left to the other clause.")
    return replace(figure, scene=replace(figure.scene, graph=read.graph), caption=caption)


@summarise_evidence.register
def _summarise_adjustments(evidence: AdjustmentsFound) -> Phrase:
    return ("by the complete adjustment criterion",)


@explain_evidence.register
def _adjustments(evidence: AdjustmentsFound, status: Status) -> Explanation:
    graph, claim = evidence.graph, evidence.claim
    if evidence.agrees:
        return (
            say(capitalised(claim_phrase(replace(claim, denied=False), graph)), "."),
            PageOnly(lambda: _why_these(evidence)),
        )
    pieces = [piece for read in evidence.unfit[:FAULTS_SHOWN] for piece in _criterion(read, status)]
    for nodes, smaller in evidence.too_large[:FAULTS_SHOWN]:
        pieces.append(
            say(node_set(nodes, graph), " isn't minimal, since ", one_or_set(smaller, graph), " is enough.")
        )
    if evidence.missing:
        sets = some([node_set(nodes, graph) if nodes else "the empty set" for nodes in evidence.missing])
        kind = "is a minimal adjustment set" if len(evidence.missing) == 1 else "are minimal adjustment sets"
        effect = effect_of(claim.treatment, claim.outcome, graph)
        opening = phrase("The list leaves out ", sets, ", which") if claim.listed else capitalised(sets)
        pieces.append(say(opening, f" {kind} for ", effect, "."))
    return tuple(pieces)


def _why_these(evidence: AdjustmentsFound) -> Explanation:
    """Why the first few sets serve or, with none, why the best candidate doesn't."""
    graph, claim = evidence.graph, evidence.claim
    x, y = claim.treatment, claim.outcome
    sets = claim.listed[:FAULTS_SHOWN]
    opening: Explanation = ()
    if not sets:
        sets = (adjustable_ancestors(graph, x, y, claim.cut),)
        opening = (
            say(
                "If any set served, so would the one that holds every observed ancestor of the treatment and "
                "the outcome that the criterion allows."
            ),
        )
    verdicts = (
        check_claim(graph, Meets(SetCriterion.ADJUSTMENT, x, y, each, cut=claim.cut)) for each in sets
    )
    return (*opening, *(piece for verdict in verdicts for piece in explain(verdict)))
