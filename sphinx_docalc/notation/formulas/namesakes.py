"""A new name that a reader would take for a known one. As a definition, it would leave a claim unchecked."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import takewhile

from sphinx_docalc.notation.names import plain_name
from sphinx_docalc.notation.text.signs import GREEK

Name = tuple[str, ...]
"""The texts of its tokens."""

MAX_NAMESAKES = 20

# `naive ATE` is no `ATE`, but `estimand ATE` is.
_ANNOUNCING = (
    "estimand target definition effect quantity parameter contrast goal claim result true first next now"
)


class Namesakes:
    """The latest few names that end in each word."""

    def __init__(self) -> None:
        self._by_word: dict[str, deque[Name]] = defaultdict(lambda: deque(maxlen=MAX_NAMESAKES))

    def add(self, name: Name) -> None:
        self._by_word[_last_word(name)].appendleft(name)

    def near(self, name: Name) -> Iterator[Name]:
        return iter(self._by_word.get(_last_word(name), ()))


def is_respelling(defined: Name, written: Name) -> bool:
    """`tau` for `τ`, `bias` for `Bias`, or `ATE` for `estimand ATE`."""
    dropped = len(_words(defined)) - len(_words(written))
    if dropped < 0 or (dropped and defined[dropped - 1].lower() not in _ANNOUNCING.split()):
        return False
    ours, theirs = (plain_name("".join(name)) for name in (defined[dropped:], written))
    # The case of one letter tells two names apart.
    is_letter = len(first := plain_name(written[0])) == 1 or first.lower() in GREEK
    return ours == theirs or (not is_letter and ours.casefold() == theirs.casefold())


def differs_in_arguments(defined: Name, written: Name) -> bool:
    """Or in case, as CATE(z) does from cate(1)."""
    ours, theirs = (
        plain_name(re.split(r"[(\[]", "".join(name))[0]).casefold() for name in (defined, written)
    )
    return ours == theirs


def _words(name: Name) -> list[str]:
    return [*takewhile(lambda text: text[:1].isalpha(), name)]


def _last_word(name: Name) -> str:
    return re.sub(r"\d+$", "", plain_name("".join(_words(name)[-1:]))).casefold()
