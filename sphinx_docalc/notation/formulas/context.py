"""What the readers of one block share."""

from collections.abc import Callable, Iterator

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Named, terms
from sphinx_docalc.notation.formulas.instances import has_other_values, instance
from sphinx_docalc.notation.formulas.namesakes import (
    MAX_NAMESAKES,
    Namesakes,
    differs_in_arguments,
    is_respelling,
)
from sphinx_docalc.notation.names import names_in
from sphinx_docalc.notation.text.signs import FRACTION, INTEGRAL, SUM
from sphinx_docalc.notation.text.tokens import CLOSERS, OPENERS, Tokens, text_at

PROBABILITY = frozenset(("P", "p", "Pr", "pr", "Prob", "prob"))
SUM_WORDS = frozenset((SUM, "sum", "Sum", "SUM"))
# In tokens.
LONGEST_NAME = 40


def no_lemma(_name: str) -> bool:
    return False


def _possible_names(texts: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Up to the end of the first brackets, and up to the end of the first subscript."""
    if end := next((at for at, text in enumerate(texts, 1) if text in (")", "]")), 0):
        yield texts[:end]
    if texts[1:3] == ("_", "{") and "}" in texts:
        yield texts[: texts.index("}") + 1]
    elif texts[1:2] == ("_",):
        yield texts[:3]


class Context:
    def __init__(
        self, graph: Graph, *, in_model: bool = False, is_lemma: Callable[[str], bool] = no_lemma
    ) -> None:
        self.graph, self.in_model, self.is_lemma = graph, in_model, is_lemma
        self.names = names_in(graph)
        # The names that earlier chains gave to their quantities, by their tokens.
        self.quantities: dict[tuple[str, ...], Named | None] = {}
        self._lengths: dict[str, set[int]] = {}
        self._namesakes = Namesakes()
        # The latest few names with arguments, by their first token.
        self._calls: dict[str, tuple[tuple[str, ...], ...]] = {}
        self._instances: dict[str, list[tuple[str, ...]]] = {}

    def copy(self) -> "Context":
        twin = Context(self.graph, in_model=self.in_model, is_lemma=self.is_lemma)
        twin.quantities = dict(self.quantities)
        twin._lengths = {first: set(lengths) for first, lengths in self._lengths.items()}
        twin._calls = dict(self._calls)
        return twin

    def define(self, name: Tokens, quantity: Named | None) -> None:
        """`None` stands for a formula that can't be read."""
        texts = tuple(token.text for token in name)
        # After a second `CATE(...)`, `CATE(1)` is about that one.
        for each in self._instances.pop(texts[0], ()):
            del self.quantities[each]
        self.quantities[texts] = quantity
        self._lengths.setdefault(texts[0], set()).add(len(name))
        self._namesakes.add(texts)
        if quantity and terms(quantity) and (texts[-1] in CLOSERS or "_" in texts):
            self._calls[texts[0]] = (texts, *self._calls.get(texts[0], ()))[:MAX_NAMESAKES]

    def is_respelt(self, name: Tokens) -> bool:
        written = tuple(token.text for token in name)
        return any(is_respelling(defined, written) for defined in self._namesakes.near(written))

    def namesake(self, name: Tokens, *, is_number: bool) -> str | None:
        """A quantity that this name would be taken for. Before a mere number, a loose likeness is enough."""
        written = tuple(token.text for token in name)
        for defined in self._namesakes.near(written):
            if (known := self.quantities[defined]) and (
                is_respelling(defined, written)
                or has_other_values(known, defined, written, self.graph)
                or (is_number and terms(known) and differs_in_arguments(defined, written))
            ):
                return known.name
        return None

    def quantity_at(self, tokens: Tokens, at: int) -> tuple[str, ...] | None:
        """The longest name that starts here."""
        if tokens[at].text in self._calls:
            self._note_instance(tuple(token.text for token in tokens[at : at + LONGEST_NAME]))
        for length in sorted(self._lengths.get(tokens[at].text, ()), reverse=True):
            if (name := tuple(token.text for token in tokens[at : at + length])) in self.quantities:
                return name
        return None

    def _note_instance(self, texts: tuple[str, ...]) -> None:
        for name in _possible_names(texts):
            if name in self.quantities:
                return
            for defined in self._calls[texts[0]]:
                known = self.quantities[defined]
                if known and (found := instance(known, defined, name, self.graph, in_model=self.in_model)):
                    self.quantities[name] = found
                    self._instances.setdefault(name[0], []).append(name)
                    self._lengths[name[0]].add(len(name))
                    return

    def is_call(self, tokens: Tokens, at: int) -> bool:
        """Whether a probability or an expectation starts here. `P` and `E` can be nodes too."""
        text = tokens[at].text
        if text not in PROBABILITY and text != "E":
            return False
        after = text_at(tokens, at + 1)
        if after == "*":
            return text_at(tokens, at + 2) in ("(", "[") and not tokens[at + 1].gap
        if after == "_":
            return not self.names.find(f"{text}_{text_at(tokens, at + 2)}")
        return after in OPENERS or after == "^*"

    def is_sum(self, tokens: Tokens, at: int) -> bool:
        text = tokens[at].text
        return text == SUM or (text in SUM_WORDS and text_at(tokens, at + 1) == "_")

    def is_term(self, tokens: Tokens, at: int) -> bool:
        """Whether a probability starts here, or something that stands for one."""
        return self.is_call(tokens, at) or (
            tokens[at].text in self._lengths and bool(self.quantity_at(tokens, at))
        )

    def has_term(self, tokens: Tokens) -> bool:
        return any(self.is_term(tokens, at) for at in range(len(tokens)))

    def starts_formula(self, tokens: Tokens, at: int) -> bool:
        return tokens[at].text in (FRACTION, INTEGRAL) or self.is_call(tokens, at) or self.is_sum(tokens, at)
