"""The ways to write a node's name and an arrow, in plain text, Unicode or LaTeX."""

import re
import unicodedata
from functools import lru_cache

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.graphs.paths import Arrow
from sphinx_docalc.notation.text.signs import GREEK

ARROWS = {
    Arrow.BOTH: r"<-+>|[↔⟷]|\\(?:long|dash)?leftrightarrow(?![a-z])",
    Arrow.FORWARD: r"[-–—−]+>|[→⟶]|\\(?:to|(?:long)?rightarrow)(?![a-z])",
    Arrow.BACKWARD: r"<[-–—−]++(?![>@])|[←⟵]|\\(?:gets|(?:long)?leftarrow)(?![a-z])",
}
_FONT = r"\\(?:text|textit|textrm|mathrm|mathit|mathsf|mathbf)\s*"
_LETTER = rf"\\(?:var)?(?i:{'|'.join(filter(str.islower, GREEK))})(?![a-z])"
_WORD = rf"(?:{_FONT}\{{[^\W\d](?:\w|\\_)*\}}|{_LETTER}|[^\W\d_](?:[^\W_]|\\?_(?=\w))*)"
NAME = rf"{_WORD}(?:_\{{(?:\w+|{_FONT}\{{\w+\}})\}}|_\w+)?"


@lru_cache(maxsize=64)
def arrow_of(written: str) -> Arrow:
    return next(arrow for arrow, pattern in ARROWS.items() if re.fullmatch(pattern, written))


def ends_of_arrow(items: list[Nodes], place: Place, *, is_last: bool) -> Nodes:
    """Of the list that follows it. Between two arrows, a comma ends one edge and starts the next."""
    if not is_last and len(items) > 2:
        advice = "put ; where one statement ends, as in A -> B, C; D -> E"
        raise InvalidInput(f"these commas can be read in two ways; {advice}", place)
    return sum(items, ()) if is_last else items[0]


def spelt_name(written: str) -> str:
    r"""`X_{1}` and `X₁` are `X_1`, `\text{age}` is `age`, and `\alpha` is `α`."""
    if written.isascii() and "\\" not in written and "{" not in written:
        return str(written)
    word = re.sub(_LETTER, _greek_letter, re.sub(_FONT, "", written))
    return with_plain_subscripts(re.sub(r"[\\{}]", "", word))


def _greek_letter(command: re.Match[str]) -> str:
    name = command[0][1:].removeprefix("var")
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


def with_plain_subscripts(name: str) -> str:
    """`X₁` is `X_1`."""
    return re.sub("(?<=.)_?([₀-ₜᵢ-ᵥⱼ]+)", lambda run: "_" + unicodedata.normalize("NFKC", run[1]), name)
