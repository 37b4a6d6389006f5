"""The many spellings of each sign, and what to write in place of those that have no meaning here."""

import unicodedata

from sphinx_docalc.notation.syntax import Relation

SEPARATED, CONNECTED = "⫫", "⫫̸"
SUM, INTEGRAL, FRACTION, EMPTY_SET = "Σ", "∫", "⁄", "∅"
HAT, TILDE, OVER, UNDER = "\u0302", "\u0303", "\u0305", "\u0332"
# The end of a row in LaTeX, and the end of a line that LaTeX takes for a space.
ROW_END, WRAP = "⏎", "↩"

_SPELLINGS = {
    "=": r"== := ≡ ≔ ≜ ≝ ＝ \equiv \coloneqq \coloneq \triangleq",
    "≈": r"\approx \simeq ≃",
    "!=": r"≠ \ne \neq",
    "<": r"\lt",
    ">": r"\gt",
    "<=": r"≤ ⩽ \le \leq \leqslant",
    ">=": r"≥ ⩾ \ge \geq \geqslant",
    "|": r"∣ │ ｜ \mid \vert \lvert \rvert \|",
    "(": r"（ \lparen",
    ")": r"） \rparen",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    ",": r"，",
    ":": r"\colon",
    "_": r"\_",
    "*": r"· ⋅ ∙ × ∗ ⋆ \cdot \times \ast \star \* \cdotp",
    "/": r"÷ ∕ \div",
    "-": r"− – ‐ ‑",
    "--": r"— ---",
    "'": r"′ ’ ʹ \prime",
    '"': r"“ ”",
    "~": r"∼ \sim",
    "%": r"\%",
    "#": r"\#",
    "∩": r"∧ \cap \wedge \land",
    "∪": r"\cup",
    "∈": r"\in",
    "∀": r"\forall",
    "∵": r"\because",
    "¬": r"\neg \lnot",
    "⇒": r"=> ⟹ ⇔ ∴ \Rightarrow \Longrightarrow \implies \iff \Leftrightarrow \therefore",
    "->": r"--> → ⟶ \to \rightarrow \longrightarrow",
    "<-": r"<-- ← ⟵ \gets \leftarrow \longleftarrow",
    "<->": r"<--> ↔ ⟷ \leftrightarrow \longleftrightarrow",
    SEPARATED: r"_||_ ⊥ ⟂ ╨ \perp \bot \Perp \upmodels \Vbar",
    CONNECTED: r"\nperp \nVbar",
    SUM: r"∑ \sum \Sigma",
    INTEGRAL: r"\int",
    EMPTY_SET: r"⌀ \emptyset \varnothing",
    ROW_END: r"\cr \newline \[ \]",
}
SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
RELATIONS = {relation.value: relation for relation in Relation}
OPERATORS = frozenset("+-*/")

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Upsilon Phi Psi Omega"
)
GREEK = {
    name: unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.replace('mbda', 'mda')}"
    )
    for name in _GREEK.split()
}
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}

_NOT_A_VALUE = "name the value, as in X = 0"
_WRITE_IT_OUT = "write out each term"
_ONLY_ARITHMETIC = "formulas have only +, -, *, /, sums and expectations"
ADVICE = {
    **dict.fromkeys((r"\circ", "∘"), "write a composition as a sum over the variable in between"),
    **dict.fromkeys((r"\prod", "∏"), "write out each factor"),
    **dict.fromkeys((r"\propto", "∝"), "write = and divide by the sum that normalises it"),
    **dict.fromkeys((r"\dots", r"\ldots", r"\cdots", r"\vdots", "...", "…", "⋯"), _WRITE_IT_OUT),
    **dict.fromkeys((r"\cancel", r"\bcancel", r"\xcancel"), "leave the cancelled part out in the next step"),
    **dict.fromkeys((r"\log", r"\ln", r"\exp", r"\sqrt", r"\max", r"\min", r"\partial"), _ONLY_ARITHMETIC),
    **dict.fromkeys((r"\setminus", r"\backslash"), "list the variables that remain"),
    **dict.fromkeys((r"\pm", "±"), "write one chain for each sign"),
    **dict.fromkeys(("¬", "~", "!"), _NOT_A_VALUE),
    **dict.fromkeys((r"\lor", r"\vee", "∨", "∪"), "add the probabilities of the cases"),
    "%": "write a share as a decimal, such as 0.5",
    "#": "a comment needs a space after its #",
}
