"""The many spellings of each sign, and what to write in place of those that have no meaning here."""

import unicodedata

from sphinx_docalc.notation.derivations.syntax import Relation

SEPARATED, CONNECTED = "⫫", "⫫̸"
SEPARATIONS = (SEPARATED, CONNECTED)
SUM, INTEGRAL, FRACTION, EMPTY_SET, IMPLIES = "Σ", "∫", "⁄", "∅", "⇒"
HAT, TILDE, OVER, UNDER = "\u0302", "\u0303", "\u0305", "\u0332"
# The end of a row in LaTeX, and the end of a line that LaTeX takes for a space.
ROW_END, WRAP = "⏎", "↩"

_SPELLINGS = {
    "=": r"== := ≡ ≔ ≜ ≝ ＝ \equiv \coloneqq \coloneq \triangleq",
    "≈": r"\approx \simeq ≃",
    "!=": r"≠ =/= \ne \neq",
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
    "--": r"— --- ▷ \triangleright",
    "'": r"′ ’ ʹ \prime",
    '"': r"“ ”",
    "~": r"∼ \sim",
    "%": r"\%",
    "#": r"\#",
    "$": r"\$",
    "•": r"\item \bullet",
    "∩": r"∧ \cap \wedge \land",
    "∪": r"\cup",
    "∈": r"\in",
    "∉": r"\notin",
    "↛": r"\nrightarrow",
    "†": r"\dagger \dag",
    "...": r"… ⋯ \dots \ldots \cdots \vdots",
    "∀": r"\forall",
    "∵": r"⇐ \because \Leftarrow \Longleftarrow \impliedby",
    "¬": r"\neg \lnot",
    IMPLIES: r"=> ⟹ ⇔ ∴ \Rightarrow \Longrightarrow \implies \therefore "
    r"\iff \Leftrightarrow \Longleftrightarrow",
    "->": r"--> → ⟶ \to \rightarrow \longrightarrow",
    "<-": r"<-- ← ⟵ \gets \leftarrow \longleftarrow",
    "<->": r"<--> ↔ ⟷ \leftrightarrow \longleftrightarrow",
    SEPARATED: r"_||_ _|_ || ⊥ ⟂ ╨ ⨿ ∐ \perp \bot \Perp \upmodels \Vbar \amalg \coprod",
    CONNECTED: r"\nperp \nVbar",
    SUM: r"∑ \sum \Sigma",
    INTEGRAL: r"\int",
    EMPTY_SET: r"⌀ \emptyset \varnothing",
    ROW_END: r"\cr \newline \[ \]",
}
SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
RELATIONS = {relation.value: relation for relation in Relation}
OPERATORS = frozenset("+-*/")
BETWEEN_FORMULAS = OPERATORS.union(RELATIONS)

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

A_DECIMAL = "write a share as a decimal, such as 0.5"
_NOT_A_VALUE = "name the value, as in X = 0"
_ONLY_ARITHMETIC = "formulas have only +, -, *, /, sums and expectations"
STATISTICS = dict.fromkeys(
    ("var", "cov", "cor", "corr", "sd"), "write it with expectations, such as E[Y^2] - E[Y]^2 for a variance"
)
# Maths in words must not pass for a comment.
SPOKEN_OPERATORS = {
    **dict.fromkeys(("times", "multiplied"), "write *"),
    "percent": A_DECIMAL,
    "plus": "write +",
    "minus": "write -",
    "divided": "write /",
    "equals": "write =",
    "squared": "write ^2",
}
SPOKEN_FUNCTIONS = {
    **dict.fromkeys(("log", "ln", "exp", "sqrt", "max", "min"), _ONLY_ARITHMETIC),
    "sum": "write a sum with its variable, as in sum_z",
    "integral": "write ∫ ... dz",
    **dict.fromkeys(("twice", "double"), "write 2"),
    "half": "write 1/2",
    "not": "write != to say that two sides differ",
}
ADVICE = {
    **dict.fromkeys((r"\circ", "∘"), "write a composition as a sum over the variable in between"),
    **dict.fromkeys((r"\prod", "∏"), "write out each factor"),
    **dict.fromkeys((r"\propto", "∝"), "write = and divide by the sum that normalises it"),
    "...": "write out each term",
    **dict.fromkeys(
        (r"\cancel", r"\bcancel", r"\xcancel", r"\cancelto"), "leave the cancelled part out in the next step"
    ),
    **dict.fromkeys((r"\log", r"\ln", r"\exp", r"\sqrt", r"\max", r"\min", r"\partial"), _ONLY_ARITHMETIC),
    **dict.fromkeys((r"\setminus", r"\backslash"), "list the variables that remain"),
    **dict.fromkeys((r"\pm", "±"), "write one chain for each sign"),
    **dict.fromkeys(("¬", "~", "!"), _NOT_A_VALUE),
    **dict.fromkeys((r"\lor", r"\vee", "∨", "∪"), "add the probabilities of the cases"),
    "%": A_DECIMAL,
    r"\over": r"write \frac{a}{b}",
    "#": "a comment needs a space after its #",
}
# The signs that nobody types as they are kept.
TYPED = {FRACTION: r"\frac", HAT: r"\hat", TILDE: r"\tilde", OVER: r"\overline", UNDER: r"\underline"}
