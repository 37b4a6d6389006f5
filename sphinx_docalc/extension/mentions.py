"""Finds everything in a line that looks like one of our directives or roles, however misspelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from docutils.parsers.rst import directives, roles

from sphinx_docalc.project.declarations import Kind

WORDS = (*Kind, "results")
_NAMES = {f"do{word}": f"do:{word}" for word in WORDS}
# Names that are like ours, and that Sphinx or docutils owns.
_TAKEN = frozenset({"figure", "ref", "doc", "module"})

_CANDIDATE = re.compile(
    r"(?:(?:(?<=[{:`~(\[])|(?<=\.\.))\s*|\b(?=do:))"
    r"(?P<name>(?:do ?[:;.]{1,2} ?|do |\w+[:.])?[^\W\d][\w-]*)",
    re.IGNORECASE,
)
_FENCE = r"(?:```|~~~|:::)"
# What stands before and after the name of a directive or role that is written correctly.
_WELL_FORMED = (
    (re.compile(rf"{_FENCE}\s*\{{$"), re.compile(r"\}")),
    (re.compile(r"(?<![\\^_}])(?<!\\[a-z]{4})\{$"), re.compile(r"\}`")),
    (re.compile(r"\.\.\s+$"), re.compile(r" ?::(?:\s|$)")),
    (re.compile(r":$"), re.compile(r":`")),
    (re.compile(r"`:$"), re.compile(r":")),
)
_OPENER = re.compile(rf"(?:(?<!\\)\{{\s*|{_FENCE}\s*[(\[]?|(?<!\w)\.\.\s*|:|^\s*(?:``|\.\s*))$")
_CLOSER = re.compile(r"::|[}:)\]]`|`\S+.*`")
_REACH = 24


@dataclass(frozen=True)
class Mention:
    """`start` and `end` are the columns of the name, and `meant` is the nearest of ours."""

    name: str
    meant: str
    start: int
    end: int
    well_formed: bool


def mentions(line: str) -> Iterator[Mention]:
    for candidate in _CANDIDATE.finditer(line):
        name, (start, end) = candidate["name"], candidate.span("name")
        before, after = line[max(0, start - _REACH) : start], line[end : end + 10 * _REACH]
        well_formed = any(left.search(before) and right.match(after) for left, right in _WELL_FORMED)
        marked = _OPENER.search(before) or (_CLOSER.match(after) and not before.endswith("`"))
        if well_formed or (marked and _in_our_domain(name)):
            meant = _meant(name.lower())
            if meant and not _belongs_to_another(name.lower()):
                yield Mention(name, meant, start, end, well_formed)


def is_directive(name: str) -> bool:
    """Whether docutils, Sphinx or an extension has a directive of this name, outside any domain."""
    return name in directives._directives or name in directives._directive_registry  # type: ignore[attr-defined]


def _belongs_to_another(name: str) -> bool:
    return name in _TAKEN or is_directive(name) or name in roles._roles  # type: ignore[attr-defined]


def _in_our_domain(name: str) -> bool:
    return name[:2].lower() == "do" and " " not in name.replace(": ", "").replace(" :", "") or ":" in name


@cache
def _meant(name: str) -> str | None:
    letters = re.sub(r"[\W_]", "", name)
    domain, _, word = name.rpartition(":")
    if word in (Kind.CLAIM, Kind.DERIVATION, Kind.IDENTIFY) or (domain == "docalc" and word in WORDS):
        return f"do:{word}"
    # Whatever is in our domain is meant for us.
    cutoff = 0 if domain == "do" and word.strip() == word else 0.8
    nearest = get_close_matches(letters, _NAMES, n=1, cutoff=cutoff)
    return _NAMES[nearest[0]] if nearest else None
