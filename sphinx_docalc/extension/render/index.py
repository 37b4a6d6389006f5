"""The index of results: every named graph and result, what it rests on, and how much was checked."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from sphinx_docalc.extension.render.formulas import result_words
from sphinx_docalc.extension.render.notes import chains_of, provisos
from sphinx_docalc.extension.render.view import Card, Line, Note, Pointer, Words
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.project.declarations import Declaration, Key, Kind
from sphinx_docalc.project.outcomes import Outcome, vocabulary
from sphinx_docalc.project.verdicts import Status, Verdict, worst
from sphinx_docalc.report.phrases import counted

Entries = Sequence[tuple[Declaration, Outcome]]

_RESULTS = (Kind.DERIVATION, Kind.IDENTIFY)
_LISTED = (Kind.GRAPH, Kind.FAMILY, Kind.MODEL, *_RESULTS)


def index_cards(entries: Entries, titles: Mapping[str, str]) -> Iterator[Card]:
    """The count for the whole project, and then a card for each page."""
    declared = {declaration.key: declaration for declaration, _ in entries}
    yield Card("index", "Checked in these notes", notes=_counts(entries))
    for page, group in groupby(entries, lambda entry: entry[0].key.page):
        on_page = [*group]
        named = (each for each in on_page if each[0].block.name and each[0].block.kind in _LISTED)
        lines = tuple(_line(declaration, outcome, declared) for declaration, outcome in named)
        yield Card("index", name=titles.get(page, page), body=lines, notes=_counts(on_page))


def _counts(entries: Entries) -> tuple[Note, ...]:
    verdicts = [verdict for _, outcome in entries for verdict in outcome.verdicts]
    failed = sum(not verdict.verified for verdict in verdicts)
    checked = len(verdicts) - failed
    verified = Note(
        "good" if checked else "plain", (f"{counted(checked, 'step or claim', 'steps and claims')} verified",)
    )
    return (verified, Note("bad", (f"{failed:,} not verified",))) if failed else (verified,)


def _line(declaration: Declaration, outcome: Outcome, declared: Mapping[Key, Declaration]) -> Line:
    block = declaration.block
    statement: Words = (Pointer(block.name or "", declaration.key),)
    is_result = block.kind in _RESULTS and not block.flawed
    about: list[Words] = []
    if block.flawed:
        about.append(("flawed on purpose",))
    elif not is_result:
        size = (
            f", {counted(len(outcome.content.nodes), 'node')}" if isinstance(outcome.content, Graph) else ""
        )
        about.append((f"{block.kind}{size}",))
    elif outcome.setting and (chains := [each.chain for each in chains_of(outcome) if each.steps]):
        statement += (": ", *result_words(chains[-1], vocabulary(outcome.setting)))
    grounds = [
        declared[key]
        for key in dict.fromkeys((outcome.setting_key, *outcome.cites.values()))
        if key and key in declared
    ]
    if grounds:
        about.append(("rests on ", *_joined([_named(each) for each in grounds], ", ")))
    about += provisos(outcome)
    verdict = None if outcome.ok else Verdict(worst(outcome.verdicts).status)
    return Line(statement, verdict or (Verdict(Status.VERIFIED) if is_result else None), _joined(about, "; "))


def _named(declaration: Declaration) -> Words:
    block = declaration.block
    kind = "lemma" if block.kind in _RESULTS else block.kind.value
    return (
        (f"{kind} ", Pointer(block.name, declaration.key))
        if block.name
        else (Pointer(f"its {kind}", declaration.key),)
    )


def _joined(parts: Sequence[Words], separator: str) -> Words:
    return tuple(piece for part in parts for piece in (separator, *part))[1:]
