"""No claim is skipped in silence: all that looks like our markup must have run, or be shown as source.

This doesn't list the ways in which a parser can lose a block. It counts what is in the files.
"""

import re
from collections.abc import Iterable, Iterator

from docutils import nodes

from sphinx_docalc.extension.mentions import Mention
from sphinx_docalc.extension.reading import SLOT, Draft, Reading, faulty
from sphinx_docalc.extension.showing import settle_shown
from sphinx_docalc.extension.sources import Source, Spot
from sphinx_docalc.project.declarations import Kind, Location

_FAILED_INCLUDE = re.compile(r"""["']include["']""")
_AMONG_SUBSTITUTIONS = re.compile(r"---(?:\n(?!---).*)*\n *substitutions: *(?:\n(?: .*)?)*")
_LIKE_A_ROW = re.compile(r"^[=+*/≈<>!&]|\w[(\[]|_\|\|_|[⊥⫫→←↔]|->|<-|^latent ")
_BAR_IN_ROLE = re.compile(r"\}`[^`]*\|")
_SETTINGS = (Kind.GRAPH, Kind.FAMILY, Kind.USE)


def audit(reading: Reading, trees: Iterable[nodes.Element]) -> list[Draft]:
    """Find each draft in its file, and return a faulty draft for each thing that was passed over."""
    faults: list[Draft] = []
    for tree in trees:
        settle_shown(reading.sources, tree)
        faults += _lost_by_parser(reading, tree)
    _settle_run(reading)
    for source in reading.sources:
        faults += (_stray(source, spot) for spot in source.spots if _was_passed_over(source, spot))
        if any("\0" in line.text for line in source.lines[:2]):
            message = "This file isn't UTF-8 text (it may be UTF-16). Save it as UTF-8."
            faults.append(faulty(Kind.CLAIM, message, Location(source.file, 1)))
    return faults


def _settle_run(reading: Reading) -> None:
    """Look for every draft's exact text first, so that a guess can't take what is another's."""
    for search in (_exactly, _exactly_again, _roughly):
        for draft in reading.drafts:
            for source in sorted(reading.sources, key=lambda source: source.file != draft.guess.file):
                if draft.found is None and (spot := search(source, draft)):
                    spot.settled = True
                    draft.found = source, spot


def _exactly(source: Source, draft: Draft) -> Spot | None:
    return source.find_run(draft.name, draft.text, draft.guess.line)


def _exactly_again(source: Source, draft: Draft) -> Spot | None:
    """One mention can run twice: in a substitution, or in a directive that shows its source too."""
    return source.find_run(draft.name, draft.text, draft.guess.line, again=True)


def _roughly(source: Source, draft: Draft) -> Spot | None:
    return source.find_near(draft.name, draft.guess.line) if source.file == draft.guess.file else None


def _was_passed_over(source: Source, spot: Spot) -> bool:
    if spot.settled:
        return False
    # A substitution in the front matter is checked where it is used.
    above = "\n".join(line.text for line in source.lines[: spot.index])
    is_sound = spot.mention.well_formed and spot.mention.name.lower() == spot.mention.meant
    return not (is_sound and _AMONG_SUBSTITUTIONS.fullmatch(above))


def _stray(source: Source, spot: Spot) -> Draft:
    line, mention = source.lines[spot.index], spot.mention
    # A lost graph still hides the one above it, so that nothing is ticked against the wrong graph.
    kind = Kind.GRAPH if mention.meant.removeprefix("do:") in _SETTINGS else Kind.CLAIM
    location = Location(source.file, line.number, line.indent + mention.start + 1)
    return faulty(kind, _advice(mention, line.text, rst=source.file.endswith(".rst")), location)


def _advice(mention: Mention, line: str, *, rst: bool) -> str:
    name = mention.meant
    if mention.name.lower() != name:
        return f"There is no directive or role {mention.name}, so this was not checked. Did you mean {name}?"
    if not rst and line.lstrip().startswith("|") and _BAR_IN_ROLE.match(line, mention.end):
        return f"In a table a | ends the cell, so this {name} was cut short. Write each | in it as \\|"
    forms = []
    if name != "do:ref":
        forms.append(f"a block as  .. {name}::  after a blank line" if rst else f"a block as  ```{{{name}}}")
    if name in ("do:claim", "do:ref"):
        forms.append(f"a role as  :{name}:`...`" if rst else f"a role as  {{{name}}}`...`")
    lines = [f"This {name} was not read as markup, so it was not checked.", f"Write {', and '.join(forms)}"]
    if mention.well_formed:
        lines.append(
            "If it is written so, look around it: for a directive that is misspelt or failed, "
            + (
                "a missing blank line, or a wrong indent."
                if rst
                else "a fence left open or indented too far, or colon fences without MyST's colon_fence."
            )
        )
    lines.append("To show it as source, put it in a code block or a literal.")
    return "\n".join(lines)


def _lost_by_parser(reading: Reading, tree: nodes.Element) -> Iterator[Draft]:
    for error in tree.findall(nodes.system_message):
        told = error[0].astext() if error.children else ""
        if error["level"] >= 3 and _FAILED_INCLUDE.search(told):
            message = f"This include failed, so what it holds was not checked.\n{told}"
        elif "unexpected unindent" in told and _cuts_off_row(error):
            message = "This row isn't indented like the block above it, so it was not checked. Indent it."
        else:
            continue
        file = reading.relative(error.get("source") or reading.path)
        location = Location(file if file in reading.files else reading.files[0], error.get("line") or 1)
        yield faulty(Kind.CLAIM, message, location)


def _cuts_off_row(error: nodes.Element) -> bool:
    """Whether reST's complaint stands between one of our blocks and a line of maths."""
    at = error.parent.index(error)
    before, after = error.parent.children[:at], error.parent.children[at + 1 : at + 2]
    is_ours = any(SLOT in node.attributes for block in before[-1:] for node in block.findall(nodes.container))
    return is_ours and any(_LIKE_A_ROW.search(node.astext().partition("\n")[0]) for node in after)
