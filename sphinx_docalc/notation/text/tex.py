"""The LaTeX commands and environments that only set type, in groups that are treated alike."""

import re

from sphinx_docalc.notation.text import signs as signs
from sphinx_docalc.notation.text.tokens import Gap


def commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


_SIZES = [f"{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")]
BRACKET_SIZES = frozenset(commands("left right middle " + " ".join(_SIZES)))
INVISIBLE = {
    **dict.fromkeys(
        commands(
            "! limits nolimits displaystyle textstyle scriptstyle nonumber notag rm bf it sf cal small "
            "footnotesize scriptsize tiny large Large normalsize allowbreak displaybreak protect relax "
            "IEEEnonumber checkmark pause centering "
            "qed qedhere square blacksquare Box hline xspace strut negthinspace ( )"
        ),
        Gap.NONE,
    ),
    **dict.fromkeys("∎□■✓✔", Gap.NONE),
    **dict.fromkeys((*commands(", ; : > thinspace enspace space"), "\\ ", "\\\t"), Gap.SPACE),
    **dict.fromkeys(commands("quad qquad hfill eqno leqno"), Gap.QUAD),
    "&": Gap.COLUMN,
}
ACCENTS = {
    **dict.fromkeys(commands("hat widehat"), signs.HAT),
    **dict.fromkeys(commands("tilde widetilde"), signs.TILDE),
    **dict.fromkeys(commands("bar overline widebar"), signs.OVER),
    **dict.fromkeys(commands("underline underbar"), signs.UNDER),
}
WORDS = {
    **{f"\\{prefix}{name}": letter for name, letter in signs.GREEK.items() for prefix in ("", "var")},
    r"\Pr": "Pr",
    r"\ell": "l",
    r"\&": "and",
}
ENVIRONMENT = re.compile(
    r"(?:(?:fl)?align(?:ed)?|split|equation|eqnarray|gather(?:ed)?|multlined?|(?:display)?math|subequations"
    r"|dmath|proof|center|(?P<has_columns>array|IEEEeqnarray|align(?:ed)?at))\*?"
)
LENGTH = re.compile(r"-? ?[\d.]+ ?(?:em|ex|pt|mm|cm|in|mu|px|baselineskip)|jot")
DENIED = {"->": "↛", "∈": "∉"}
REPEATED = {r"\iint": "∫∫", "∬": "∫∫", r"\iiint": "∫∫∫", "″": "''", "‴": "'''"}
FONTS = (
    "mathrm mathbf mathit mathsf mathtt mathcal mathbb mathscr mathds mathnormal Bbb boldsymbol bm pmb vec "
    "operatorname mathop mathrel mathbin mathord boxed ensuremath smash mathclap lefteqn substack "
    "alert structure"
)
