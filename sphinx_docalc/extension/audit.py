"""No claim is skipped in silence: all that looks like our markup must have run, or be shown as source.

This doesn't list the ways in which a parser can lose a block. It counts what is in the files.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from docutils import nodes

from sphinx_docalc.extension.mentions import Mention, is_directive
from sphinx_docalc.extension.reading import Draft, Reading, faulty
from sphinx_docalc.extension.sources import Source, Spot
from sphinx_docalc.project.declarations import Kind, Location

_FENCE = re.compile(r"[\s>]*(?:[-*+]\s+|\d+[.)]\s+)?(?P<marks>`{3,}|~{3,}|:{3,})\s*(?P<info>.*)")
_SHOWN_IN_HTML = re.compile(r"<!--.*?-->|<(pre|code)\b.*?</\1>", re.DOTALL)
_DIRECTIVE_WITH_ONE_COLON = re.compile(r"(?P<name>[a-z][\w:-]*?)(?: ?:{1,3}(?:\s|$)|\n|::)")
_ROLE_CUT_OFF = re.compile(r"[^`~:\s].*\{[\w:]+\}$", re.DOTALL)
_FAILED_INCLUDE = re.compile(r"""["']include["']""")
_CONTAINERS = ("note", "warning", "admonition", "exercise", "solution", "dropdown", "container")
_SETTINGS = (Kind.GRAPH, Kind.FAMILY, Kind.USE)


def audit(reading: Reading, trees: Iterable[nodes.Element]) -> list[Draft]:
    """Find each draft in its file, and return a faulty draft for each thing that was passed over."""
    faults = []
    for tree in trees:
        for node in _leaves(tree):
            if not isinstance(node, nodes.system_message):
                _settle_shown(reading, node)
            elif node["level"] >= 3 and node.children and _FAILED_INCLUDE.search(node[0].astext()):
                location = Location(_file_of(reading, node), node.get("line") or 1)
                message = f"This include failed, so what it holds was not checked.\n{node[0].astext()}"
                faults.append(faulty(Kind.CLAIM, message, location))
    _settle_run(reading)
    for source in reading.sources:
        faults += (_stray(source, spot) for spot in source.spots if _was_passed_over(source, spot))
        if any("\0" in line.text for line in source.lines[:2]):
            message = "This file isn't UTF-8 text (it may be UTF-16). Save it as UTF-8."
            faults.append(faulty(Kind.CLAIM, message, Location(source.file, 1)))
    return faults


def _leaves(node: nodes.Element) -> Iterator[nodes.Element]:
    """The nodes that can show source, and the parser's messages, whose quotes are no such showing."""
    for child in node.children:
        if isinstance(child, nodes.FixedTextElement | nodes.literal | nodes.system_message):
            yield child
        elif isinstance(child, nodes.Element):
            yield from _leaves(child)


def _settle_shown(reading: Reading, node: nodes.Element) -> None:
    # A file that is included as a literal has its own mentions, which are not this page's.
    if isinstance(node, nodes.literal_block) and node.get("source"):
        return
    text = node.astext()
    for source in reading.sources:
        if any(spot.mention.name in text for spot in source.spots) and (spots := _shown(source, node, text)):
            for spot in spots:
                spot.settled = True
            return


def _shown(source: Source, node: nodes.Element, text: str) -> list[Spot]:
    """The mentions that a node shows on purpose, and not because of a slip around them."""
    guess = _line_of(node)
    if isinstance(node, nodes.literal):
        spots = source.find_shown(text, guess, ticks=True)
        return (
            [] if _ROLE_CUT_OFF.search(text) else [s for s in spots if not _opens_its_line(source, s, text)]
        )
    if isinstance(node, nodes.raw):
        return [s for part in _SHOWN_IN_HTML.finditer(text) for s in source.find_shown(part[0], guess)]
    if isinstance(node, nodes.comment):
        return [] if _is_botched_directive(text) else source.find_shown(text, guess)
    if isinstance(node, nodes.math_block):
        return []
    spots = source.find_shown(text, guess + 1)
    return [] if spots and _swallows(source, node, text, spots[0]) else spots


def _opens_its_line(source: Source, spot: Spot, literal: str) -> bool:
    """A whole fence on one line is a code span."""
    before = source.lines[spot.index].text[: spot.mention.start]
    return literal.startswith("{") and bool(re.fullmatch(r"[\s>]*`{3,}\{", before))


def _is_botched_directive(comment: str) -> bool:
    match = _DIRECTIVE_WITH_ONE_COLON.match(comment)
    name = match["name"] if match else ""
    return name.startswith("prf:") or is_directive(name) or bool(get_close_matches(name, _CONTAINERS, 1, 0.8))


def _swallows(source: Source, node: nodes.Element, text: str, first: Spot) -> bool:
    """Whether a Markdown code block is there by accident: a fence was left open, or indented too far."""
    if source.file.endswith(".rst"):
        return False
    rows = text.splitlines()
    start = first.index - next((n for n, row in enumerate(rows) if first.mention.name in row), 0)
    above = next((line.text for line in reversed(source.lines[: max(start, 0)]) if line.text.strip()), "")
    opening = _FENCE.match(above)
    if opening is None or not (opening["info"] or node.get("language") != "none"):
        return node.get("language") == "none" and bool(_FENCE.match(rows[0])) and not above.startswith(":")
    marks = opening["marks"]
    rivals = [fence for row in rows if (fence := _FENCE.match(row)) and fence["marks"].startswith(marks)]
    return any(fence["info"].startswith("{") for fence in rivals) or source.ends_with(text)


def _settle_run(reading: Reading) -> None:
    """Look for the exact text first, so that a guess can't take what is another's."""
    for search in (
        lambda source, draft: source.find_run(draft.name, draft.text, draft.guess.line),
        lambda source, draft: source.find_run(draft.name, draft.text, draft.guess.line, again=True),
        lambda source, draft: (
            source.file == draft.guess.file and source.find_near(draft.name, draft.guess.line)
        ),
    ):
        for draft in reading.drafts:
            for source in sorted(reading.sources, key=lambda source: source.file != draft.guess.file):
                if draft.found is None and (spot := search(source, draft)):
                    spot.settled = True
                    draft.found = source, spot


def _was_passed_over(source: Source, spot: Spot) -> bool:
    if spot.settled:
        return False
    # A substitution in the front matter is checked where it is used.
    sound = spot.mention.well_formed and spot.mention.name.lower() == spot.mention.meant
    rules = [index for index, line in enumerate(source.lines) if line.text.rstrip() == "---"]
    return not (sound and len(rules) > 1 and rules[0] == 0 and spot.index < rules[1])


def _stray(source: Source, spot: Spot) -> Draft:
    line, mention = source.lines[spot.index], spot.mention
    # A lost graph still hides the one above it, so that nothing is ticked against the wrong graph.
    kind = Kind.GRAPH if mention.meant.removeprefix("do:") in _SETTINGS else Kind.CLAIM
    location = Location(source.file, line.number, line.indent + mention.start + 1)
    return faulty(kind, _advice(mention, rst=source.file.endswith(".rst")), location)


def _advice(mention: Mention, *, rst: bool) -> str:
    name = mention.meant
    if mention.name.lower() != name:
        return f"There is no directive or role {mention.name}, so this was not checked. Did you mean {name}?"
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


def _line_of(node: nodes.Element) -> int:
    while node.line is None and node.parent is not None:
        node = node.parent
    return node.line or 0


def _file_of(reading: Reading, message: nodes.system_message) -> str:
    file = reading.relative(message.get("source") or reading.path)
    return file if file in reading.files else reading.files[0]
