"""Finds everything in a line that looks like one of our directives or roles, however misspelt."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

from docutils.parsers.rst import directives, roles
from msgspec import Struct

from sphinx_docalc.project.declarations import Kind

_WORDS = (*Kind, "results")
_BY_LETTERS = {f"do{word}": f"do:{word}" for word in _WORDS}

_FENCE = r"(?:```|~~~|:::)"
_NAME = r"([^\W\d][\w-]{0,30}(?:[:. ][^\W\d][\w-]{0,30})?)"
# Any directive or role that is written correctly. It is ours if its name is near one of ours.
_WELL_FORMED = re.compile(
    rf"""  {_FENCE} \s* \{{ {_NAME} \}}              # MyST directive
         | (?<![\w\\^}}]) \{{ {_NAME} \}} (?=`)      # MyST role, and not the end of `\text{{dose}}`
         | \.\. \s+ {_NAME} [ ]? :: (?!\S)           # reST directive
         | : {_NAME} : (?=`) | ` : {_NAME} :         # reST role, before or after its text
    """,
    re.VERBOSE,
)
# A name in our domain, and some of the punctuation that should be on either side of it.
_IN_DOMAIN = re.compile(
    r"\bdo(?: ?[:;.：]{1,2} ?[^\W\d][\w-]*|[-_](?:claim|derivation|graph|identify)(?![\w-]))", re.IGNORECASE
)
_OPENER = re.compile(rf"(?:(?<![\\_^])\{{[\s.]*|{_FENCE}\s*[(\[]?|(?<![\w.])\.\.\s*|:|^\s*(?:``|\.\s*))$")
_CLOSER = re.compile(r"::|[}:)\]]`|`\S+.*`")
_OPENER_LENGTH = 24
# Most lines are prose or maths, and have neither a backtick nor any of these.
_ANY_MARKUP = re.compile(r"~~~|::|[dD][oO] ?[-_:;.：]")


class Mention(Struct, frozen=True):
    """`start` and `end` are the columns of the name, and `meant` is the nearest of ours."""

    name: str
    meant: str
    start: int
    end: int
    well_formed: bool


def mentions(line: str) -> Iterator[Mention]:
    if "`" not in line and not _ANY_MARKUP.search(line):
        return
    well_formed = {match.span(match.lastindex or 0) for match in _WELL_FORMED.finditer(line)}
    botched = {match.span() for match in _IN_DOMAIN.finditer(line) if _is_marked_up(line, *match.span())}
    for start, end in sorted(well_formed | botched):
        name = line[start:end]
        # `{do} claim` has its brace in the wrong place.
        whole = name + line[end + 1 :].strip() if name == "do" and line[end : end + 2] == "} " else name
        if (meant := _meant(whole.lower())) and not _belongs_to_another(name.lower()):
            yield Mention(name, meant, start, end, (start, end) in well_formed)


def first_line_with_markup(text: str) -> int | None:
    return next((number for number, line in enumerate(text.split("\n"), 1) if any(mentions(line))), None)


def is_directive(name: str) -> bool:
    """Whether docutils, Sphinx or an extension has a directive of this name, outside any domain."""
    return name in directives._directives or name in directives._directive_registry  # type: ignore[attr-defined]


def _belongs_to_another(name: str) -> bool:
    return is_directive(name) or name in roles._roles  # type: ignore[attr-defined]


def _is_marked_up(line: str, start: int, end: int) -> bool:
    before = line[max(0, start - _OPENER_LENGTH) : start]
    return bool(_OPENER.search(before) or (_CLOSER.match(line, end) and not before.endswith("`")))


@cache
def _meant(name: str) -> str | None:
    domain, _, word = name.rpartition(":")
    if word in (Kind.CLAIM, Kind.DERIVATION, Kind.IDENTIFY) or (domain == "docalc" and word in _WORDS):
        return f"do:{word}"
    # Whatever is in our domain is meant for us.
    cutoff = 0 if domain == "do" and word.strip() == word else 0.8
    nearest = get_close_matches(re.sub(r"[\W_]", "", name), _BY_LETTERS, n=1, cutoff=cutoff)
    return _BY_LETTERS[nearest[0]] if nearest else None
