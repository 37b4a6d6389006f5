"""The words in a node, and the room that they take."""

import re
import textwrap
import unicodedata

from msgspec import Struct

from sphinx_docalc.figures.shapes import CORNER

# Font sizes, in pixels.
LETTER, WORD, LABEL = 18, 16, 13
SUBSCRIPT = 0.7
LABEL_LINE = 14
LABEL_COLUMNS, LABEL_ROWS = 16, 5


class Lettering(Struct, frozen=True):
    """A node's name as `base` with a `subscript`, and under it the lines of its label."""

    base: str
    subscript: str
    label: tuple[str, ...]

    @property
    def font_size(self) -> int:
        return LETTER if len(self.base) == 1 else WORD

    @property
    def name_width(self) -> float:
        return self.font_size * (width(self.base) + SUBSCRIPT * width(self.subscript))

    @property
    def size(self) -> complex:
        if self.label:
            widest = max(self.name_width, *(LABEL * width(line) for line in self.label))
            return complex(max(round(widest) + 22, 48), 32 + LABEL_LINE * len(self.label))
        return complex(2 * CORNER if self.name_width < 26 else round(self.name_width) + 20, 2 * CORNER)

    @property
    def baselines(self) -> list[float]:
        """Of the name and then of each line of the label, measured down from the node's centre."""
        name = 5.5 - len(self.subscript[:1]) - LABEL_LINE * len(self.label) / 2
        return [name + LABEL_LINE * line for line in range(len(self.label) + 1)]


def lettering(node: str, label: str | None) -> Lettering:
    indexed = re.fullmatch(r"([^\W\d_])_?(\d+)|([^\W\d_])_([^\W_]+)", node)
    base, subscript = filter(None, indexed.groups()) if indexed else (node, "")
    if label is None or label == node:
        return Lettering(base, subscript, ())
    words = " ".join(label.split())
    return Lettering(base, subscript, tuple(textwrap.wrap(words, LABEL_COLUMNS, max_lines=LABEL_ROWS)))


def width(text: str) -> float:
    """In ems of a serif face. It errs on the wide side, since the reader's fonts are unknown."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if letter in "MW@%" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    if letter in "mw&" or letter.isupper():
        return 0.76
    if letter in " fijlrt.,:;'!|()-":
        return 0.34
    return 0.52 if letter.isascii() else 0.6
