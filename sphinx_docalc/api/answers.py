"""Identifying an effect."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from sphinx_docalc.api.graphs import Graph, as_graph, clean_text
from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs import graph as core
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.notation.derivations.syntax import Derivation, Unreadable
from sphinx_docalc.notation.printing.printer import LATEX, PLAIN, latex, plain, source
from sphinx_docalc.project.evidence import Identified, NotIdentifiable
from sphinx_docalc.project.outcomes import CheckedDerivation, Outcome
from sphinx_docalc.project.steps.identification import identify_text
from sphinx_docalc.project.verdicts import PastLimit, Problem
from sphinx_docalc.report.notebook import outcome_html
from sphinx_docalc.report.text import as_text
from sphinx_docalc.report.verdicts import explain


@dataclass(frozen=True, repr=False)
class Written:
    """A formula or a derivation, in two notations that `check` reads. `str` gives the plain one."""

    plain: str
    latex: str

    def __repr__(self) -> str:
        return self.plain

    def _repr_latex_(self) -> str:
        return self.latex if self.latex.startswith(r"\begin") else rf"$\displaystyle {self.latex}$"


@dataclass(frozen=True, repr=False)
class Answer:
    """A derivation, or the proof that there is none. It is true just when it is `identifiable`."""

    _graph: core.Graph
    _evidence: Identified | NotIdentifiable
    _content: CheckedDerivation
    _outcome: Outcome = field(compare=False)

    @property
    def identifiable(self) -> bool:
        return isinstance(self._evidence, Identified)

    @cached_property
    def formula(self) -> Written | None:
        """If it is too long to write out, it uses names that the derivation defines."""
        if isinstance(self._evidence, NotIdentifiable):
            return None
        formula = self._evidence.formula or self._content.chains[-1].steps[-1].step.right
        assert not isinstance(formula, Unreadable)
        return Written(plain(formula, self._graph), latex(formula, self._graph))

    @cached_property
    def derivation(self) -> Written | None:
        if not self.identifiable:
            return None
        derivation = Derivation(tuple(each.chain for each in self._content.chains))
        return Written(source(derivation, self._graph, PLAIN), source(derivation, self._graph, LATEX))

    @property
    def hedge(self) -> Hedge | None:
        return self._evidence.hedge if isinstance(self._evidence, NotIdentifiable) else None

    @property
    def message(self) -> str:
        """The answer in words."""
        return as_text(explain(self._outcome.verdicts[0]))

    def __bool__(self) -> bool:
        return self.identifiable

    def __repr__(self) -> str:
        return f"{self.derivation}\n\n{self.message}" if self.derivation else self.message

    def _repr_html_(self) -> str:
        return outcome_html(self._outcome)


def identify(graph: Graph | str, query: str) -> Answer:
    """Answer a query such as `P(y | do(x), w)`. Raises `InvalidInput` if it can't be read."""
    bare = as_graph(graph, "identify")
    outcome = identify_text(bare, clean_text(query, "identify"))
    verdict = outcome.verdicts[0]
    match verdict.evidence[0]:
        case Problem(message):
            raise InvalidInput(message, verdict.place)
        case PastLimit(message):
            raise WorkLimit(message)
        case evidence:
            assert isinstance(evidence, Identified | NotIdentifiable)
            assert isinstance(outcome.content, CheckedDerivation)
            return Answer(bare, evidence, outcome.content, outcome)
