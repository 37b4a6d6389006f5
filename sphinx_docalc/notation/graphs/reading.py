"""The body of a `do:graph`, in whichever of the three syntaxes it is written."""

import re
import unicodedata

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.notation.graphs.arrows import read_arrows
from sphinx_docalc.notation.graphs.dagitty import read_dagitty
from sphinx_docalc.notation.graphs.dot import read_dot
from sphinx_docalc.notation.graphs.draft import Draft, require_few_edges
from sphinx_docalc.notation.graphs.parsing import place_at

MAX_GRAPH_CHARACTERS = 400_000

_OPENING = re.compile(
    r"""(?:\s|[#%].*|//.*|/\*[\s\S]*?\*/)*+
        (?:strict\s+)?(?P<kind>dag|digraph|graph|pdag|cpdag|mag|pag)\b\s*(?:\w+|"[^"]*")?\s*\{""",
    re.VERBOSE | re.IGNORECASE,
)
# dagitty.net's R code, and R notes generally, wrap the text in a call.
_R_CALL = re.compile(
    r"""(?P<before>\s*+(?:[\w.]++\s*+(?:<-|=)\s*+)?(?:\w++::)?(?:dagitty|grViz)\s*\(\s*(?P<quote>['"]))
        (?P<graph>[\s\S]*)(?P=quote)\s*\)\s*""",
    re.VERBOSE,
)
_UNREAD = {
    r"\s*\S+ +(?:[1AEOU]+) +@-?[\d.]+,": "this is dagitty's old model code; paste it into dagitty.net, "
    "and copy the dag {...} text that it shows",
    r"\s*(?:graph|flowchart) +(?:LR|RL|TB|TD|BT)\b": "this is a Mermaid chart; drop its first line, "
    'and write each label as X "label"',
    r"\s*\\(?:begin\{tikz|tikz|node\b|draw\b|xymatrix)": "a drawing can't be read as a graph; "
    "write its edges, as in Z -> X -> Y",
}


def read_graph(text: str, base: Graph | None = None) -> Graph:
    """`base` is the graph that this one extends."""
    if len(text) > MAX_GRAPH_CHARACTERS:
        raise WorkLimit(f"the text of a graph may have at most {MAX_GRAPH_CHARACTERS:,} characters")
    require_few_edges(text.count("->"))
    text, draft = _unwrapped(_tidied(text)), Draft(base)
    for pattern, advice in _UNREAD.items():
        if re.match(pattern, text):
            raise InvalidInput(advice, place_at(text, len(text) - len(text.lstrip())))
    opening = _OPENING.match(text)
    if not opening:
        read_arrows(text, draft)
    elif opening["kind"].lower() == "dag":
        read_dagitty(text, draft)
    elif opening["kind"].lower() == "digraph":
        read_dot(text, draft)
    else:
        raise InvalidInput(
            f"a “{opening['kind']}” has edges without a causal direction; "
            "write dag {...} or digraph {...}",
            place_at(text, opening.start("kind")),
        )
    if opening:
        draft.require_no_slip_in_marks()
    draft.require_no_keyword("U [latent]" if opening else "latent U, on one line")
    return draft.finish()


def _unwrapped(text: str) -> str:
    """The call gives way to spaces, so that every place stays the same."""
    call = _R_CALL.fullmatch(text)
    return re.sub(".", " ", call["before"]) + call["graph"] if call else text


def _tidied(text: str) -> str:
    """With one kind of line end, one kind of space, and accents joined to their letters."""
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text.removeprefix("\N{BYTE ORDER MARK}")))
    return re.sub(r"[^\S\n]|[\u200b\ufeff]", " ", text)
