"""The body of a `do:graph`, in whichever of the three syntaxes it is written."""

import re
import unicodedata

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.notation.dagitty import read_dagitty
from sphinx_docalc.notation.dot import read_dot
from sphinx_docalc.notation.graph_arrows import read_arrows
from sphinx_docalc.notation.graph_draft import Draft
from sphinx_docalc.notation.graph_parsing import place_at

MAX_GRAPH_CHARACTERS = 1_000_000

_OPENING = re.compile(
    r"""(?:\s|[#%].*|//.*|/\*[\s\S]*?\*/)*+
        (?:strict\s+)?(?P<kind>dag|digraph|graph|pdag|cpdag|mag|pag)\b\s*(?:\w+|"[^"]*")?\s*\{""",
    re.VERBOSE | re.IGNORECASE,
)


def read_graph(text: str, base: Graph | None = None) -> Graph:
    """`base` is the graph that this one extends."""
    if len(text) > MAX_GRAPH_CHARACTERS:
        raise WorkLimit(f"the text of a graph may have at most {MAX_GRAPH_CHARACTERS:,} characters")
    text, draft = _tidied(text), Draft(base)
    opening = _OPENING.match(text)
    if not opening:
        read_arrows(text, draft)
    elif opening["kind"].lower() == "dag":
        read_dagitty(text, draft)
    elif opening["kind"].lower() == "digraph":
        read_dot(text, draft)
    else:
        raise InvalidInput(
            f"a “{opening['kind']}” has edges without a causal direction; write dag {{...}} or digraph {{...}}",
            place_at(text, opening.start("kind")),
        )
    return draft.finish()


def _tidied(text: str) -> str:
    """With one kind of line end, one kind of space, and accents joined to their letters."""
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text.removeprefix("\N{BYTE ORDER MARK}")))
    return re.sub(r"[^\S\n]|[\u200b\ufeff]", " ", text)
