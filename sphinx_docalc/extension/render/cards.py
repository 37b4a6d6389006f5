"""What each kind of checked block shows."""

from msgspec.structs import replace

from sphinx_docalc.extension.render.formulas import Highlight
from sphinx_docalc.extension.render.lines import Lines, failures, judged
from sphinx_docalc.extension.render.notes import ending_notes, provisos, small_print, tally
from sphinx_docalc.extension.render.view import Card, Line, Note, Pointer, Steps, Verbatim, Words
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Cut, Graph
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.syntax import Family
from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.project.evidence import NotIdentifiable
from sphinx_docalc.project.outcomes import CheckedClaims, CheckedDerivation, Outcome, vocabulary
from sphinx_docalc.project.verdicts import Status, worst
from sphinx_docalc.report.document import Explanation, Mention, SideBySide, Table
from sphinx_docalc.report.family_words import describe_family
from sphinx_docalc.report.model_words import describe_model
from sphinx_docalc.report.phrases import capitalised, math

# Of a block that can't be read, the page repeats this many characters.
LONGEST_QUOTE = 200
MOST_EQUATIONS_IN_A_COLUMN = 12


def scene_of(outcome: Outcome) -> Scene | None:
    if isinstance(outcome.content, Graph):
        return Scene(outcome.content)
    if isinstance(outcome.content, Cut) and isinstance(outcome.setting, Graph):
        return Scene(outcome.setting, outcome.content)
    return None


def card_for(
    outcome: Outcome, block: Block, setting_name: str | None, highlight: Highlight | None
) -> Card | None:
    """None if there is nothing to say, as of a graph that could be read."""
    card = Card(block.kind.value, block.kind.value.capitalize(), block.name or "")
    lines = _lines_for(outcome, highlight)
    match outcome.content:
        case CheckedDerivation() as derivation:
            card = _derivation(card, outcome, derivation, block, lines)
        case CheckedClaims(claims):
            card = Card(card.kind, body=tuple(map(lines.claim, claims)))
        case Family() as family:
            card = replace(card, title="Family of graphs", intro=describe_family(family))
        case Model() as model:
            card = replace(card, intro=_in_columns(model), notes=_fit(outcome, block))
        case _ if outcome.ok:
            return None
    card = replace(card, body=(*card.body, *failures(outcome.verdicts, card.lines, _claimed(outcome, block))))
    cautions = (Note("caution", capitalised(each)) for each in provisos(outcome))
    aside = small_print(outcome, setting_name) if outcome.content else ()
    return replace(card, notes=(*cautions, *card.notes, *[Note("aside", aside)] * bool(aside)))


def inline_line(outcome: Outcome, block: Block, setting_name: str | None) -> Line:
    """A role. Its provisos stand beside it, since a printed page can't open its evidence."""
    claims = outcome.content.claims if isinstance(outcome.content, CheckedClaims) else ()
    if len(claims) == 1 and claims[0].verdict.status is not Status.INVALID:
        line = _lines_for(outcome).claim(claims[0], in_sentence=True)
    else:
        line = judged(_quoted(block), worst(outcome.verdicts))
    reason = tuple(piece for each in provisos(outcome) for piece in ("; ", *each))[1:]
    return replace(line, reason=reason, small_print=small_print(outcome, setting_name))


def _derivation(
    card: Card, outcome: Outcome, derivation: CheckedDerivation, block: Block, lines: Lines
) -> Card:
    # An exercise that doesn't work as one shows all its verdicts, for the author to mend it.
    lines = replace(lines, flawed=block.flawed and outcome.ok)
    body: list[Steps | Line] = [
        Line(("Assume ", math(each, lines.graph)), None, ("not checked",), comment=comment)
        for each, comment in derivation.assumptions
    ]
    body += (part for chain in derivation.chains for part in lines.chain(chain))
    card = replace(card, title="Derivation", body=tuple(body))
    if block.flawed:
        task = "Which step is wrong?" if lines.flawed else ""
        return replace(card, kind="flawed", title="Flawed on purpose", task=task)
    if block.kind is Kind.IDENTIFY:
        card = replace(card, title="Derivation, found automatically" if body else "Query")
    elif any(line.quiz for line in card.lines):
        card = replace(card, title="Quiz", task="What justifies each step?")
    steps = [line.verdict for line in card.lines if line.verdict]
    count = tally(steps if outcome.ok else [*outcome.verdicts], "step")
    # A quiz is a row of questions, with no result.
    ending = () if block.quiz and not block.identifies else ending_notes(outcome, derivation)
    return replace(card, notes=(count, *ending) if steps or not outcome.ok else (*ending,))


def _claimed(outcome: Outcome, block: Block) -> Words:
    """What a failure that belongs to no step or claim is about."""
    if outcome.content is None:
        return _quoted(block)
    if block.kind is Kind.MODEL:
        return ("The model fits graph ", Mention(block.graph or ""))
    if block.kind is not Kind.IDENTIFY:
        return (
            ("The derivation has a flaw",)
            if block.flawed
            else ("The result is identified",) * block.identifies
        )
    evidence = (each for verdict in outcome.verdicts for each in verdict.evidence)
    return tuple(math(each.query, each.graph) for each in evidence if isinstance(each, NotIdentifiable))


def _in_columns(model: Model) -> Explanation:
    """A small model's table stands beside its equations and graph."""
    *pieces, last = described = describe_model(model)
    if pieces and isinstance(last, Table) and len(model.definitions) <= MOST_EQUATIONS_IN_A_COLUMN:
        return (SideBySide((tuple(pieces), (last,))),)
    return described


def _fit(outcome: Outcome, block: Block) -> tuple[Note, ...]:
    if not (outcome.ok and block.graph and block.graph in outcome.cites):
        return ()
    return (Note("good", ("Fits graph ", Pointer(block.graph, outcome.cites[block.graph]))),)


def _lines_for(outcome: Outcome, highlight: Highlight | None = None) -> Lines:
    setting = outcome.setting
    sets = setting.sets if isinstance(setting, Family) else ()
    return Lines(_vocabulary(outcome), highlight, in_model=isinstance(setting, Model), sets=sets)


def _vocabulary(outcome: Outcome) -> Graph | None:
    return vocabulary(outcome.setting) if outcome.setting else None


def _quoted(block: Block) -> Words:
    text = " ".join((block.body.strip() or block.name or "").split())
    return (Verbatim(text[:LONGEST_QUOTE] + "…" * (len(text) > LONGEST_QUOTE)),) if text else ()
