"""Tells markup that an author shows as source, or has commented out, from markup that a slip made so."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from docutils import nodes

from sphinx_docalc.extension.header import indent_of
from sphinx_docalc.extension.mentions import is_directive
from sphinx_docalc.extension.sources import Source, Spot

_FENCE = re.compile(r"[\s>]*(?:[-*+]\s+|\d+[.)]\s+)?(?P<marks>`{3,}|~{3,}|:{3,})\s*(?P<info>.*)")
# A fence that is all on one line, or has too few backticks, is read as a code span.
_FAILED_FENCE = re.compile(r"[\s>]*(?:`{3,}\{.*|``?\{[^`]*)")
# A stray backtick earlier in the paragraph has paired with the first one of a role.
_ROLE_CUT_OFF = re.compile(r"[^`~:\s].*\{[\w:]+\}$", re.DOTALL)
# The backtick that should follow the role's name stands before it.
_ROLE_INSIDE_OUT = re.compile(r"\{do:claim\}[^`]*(?:\(|_\|\|_|[⊥⫫])[^`]*")
_ROLE_IN_SENTENCE = re.compile(r"\s*\w[^`]*\{do:claim\}`")
_SHOWN_IN_HTML = re.compile(r"<!--.*?-->|<(pre|code)\b.*?</\1>", re.DOTALL)
_DIRECTIVE_WITH_ONE_COLON = re.compile(r"(?P<name>[a-z][\w:-]*?)(?: ?:{1,3}(?:\s|$)|\n|::)")
_CONTAINERS = ("note", "warning", "admonition", "exercise", "solution", "dropdown", "container")
_THEOREMS = ("theorem", "proof", "lemma", "example", "definition")


def settle_shown(sources: Sequence[Source], tree: nodes.Element) -> None:
    for node in _verbatim_nodes(tree):
        text = node.astext()
        candidates = (source for source in sources if any(name in text for name in source.names))
        for spot in next(filter(None, (_shown(source, node, text) for source in candidates)), ()):
            spot.settled = True


def _verbatim_nodes(tree: nodes.Element) -> Iterator[nodes.Element]:
    for node in tree.children:
        # The parser's messages quote what they skipped, and a file included as code is no part of the page.
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.system_message | nodes.math_block):
            continue
        if not isinstance(node, nodes.FixedTextElement | nodes.literal):
            yield from _verbatim_nodes(node)
        elif not (isinstance(node, nodes.literal_block) and node.get("source")):
            yield node


def _shown(source: Source, node: nodes.Element, text: str) -> list[Spot]:
    line = _line_of(node)
    if isinstance(node, nodes.literal):
        is_slip = _ROLE_CUT_OFF.search(text) or _ROLE_INSIDE_OUT.fullmatch(text)
        spots = [] if is_slip else source.find_shown(f"`{text}`", line)
        return [spot for spot in spots if not _FAILED_FENCE.fullmatch(source.lines[spot.index].text)]
    if isinstance(node, nodes.raw):
        return [spot for part in _SHOWN_IN_HTML.finditer(text) for spot in source.find_shown(part[0], line)]
    if isinstance(node, nodes.comment):
        return [] if _is_failed_directive(text) else source.find_shown(text, line)
    spots = source.find_shown(text, line + 1)
    return [] if spots and _is_code_by_accident(source, node, spots[0]) else spots


def _is_failed_directive(comment: str) -> bool:
    """In reST, a directive without both its colons is a comment."""
    if comment.lower().startswith(("do:", "do-", "do_", "prf:", "_")):
        return True
    match = _DIRECTIVE_WITH_ONE_COLON.match(comment)
    name = match["name"] if match else ""
    return is_directive(name) or bool(get_close_matches(name, _CONTAINERS + _THEOREMS, 1, 0.8))


def _is_code_by_accident(source: Source, block: nodes.Element, first: Spot) -> bool:
    rows = block.astext().splitlines()
    start = max(0, first.index - next((n for n, row in enumerate(rows) if first.mention.name in row), 0))
    above = next((line.text for line in reversed(source.lines[:start]) if line.text.strip()), "")
    if source.file.endswith(".rst"):
        # After a paragraph that ends in `::`, a directive's first line is code even if it isn't indented.
        is_flush = indent_of(above) == indent_of(source.lines[start].text)
        # And `..note::` is such a paragraph.
        return above.rstrip().endswith("::") and (is_flush or bool(re.match(r"\s*\.\.\w", above)))
    # In Markdown, a fence that is indented too far is code, and so is all below one that is left open.
    opening, has_language = _FENCE.match(above), block.get("language") != "none"
    if opening is None or not (opening["info"] or has_language):
        looks_meant = _FENCE.match(rows[0]) or any(map(_ROLE_IN_SENTENCE.match, rows))
        return not has_language and bool(looks_meant) and not above.startswith(":") and opening is None
    fences = [fence for row in rows if (fence := _FENCE.match(row))]
    opens_another = any(f["marks"].startswith(opening["marks"]) and f["info"] for f in fences)
    return opens_another or not any(line.text.strip() for line in source.lines[start + len(rows) :])


def _line_of(node: nodes.Element) -> int:
    while node.line is None and node.parent is not None:
        node = node.parent
    return node.line or 0
