"""Checking a derivation."""

from __future__ import annotations

from dataclasses import dataclass, field

from sphinx_docalc.api.answers import Written
from sphinx_docalc.api.graphs import Graph, as_graph, clean_text
from sphinx_docalc.project.declarations import Block, Declaration, Key, Kind, Location
from sphinx_docalc.project.outcomes import Outcome
from sphinx_docalc.project.steps.derivations import check_text
from sphinx_docalc.report.notebook import outcome_html
from sphinx_docalc.report.phrases import counted
from sphinx_docalc.report.results import Result, results_of

_START = Location("<text>", 1)
_DECLARATION = Declaration(Key("", 0), Block(Kind.DERIVATION), _START, _START)


@dataclass(frozen=True, repr=False)
class Report:
    """A result for each step and each error. It is true just when it is `ok`."""

    results: tuple[Result, ...]
    _outcome: Outcome = field(compare=False)

    @property
    def ok(self) -> bool:
        """Whether something was checked, and all of it is verified."""
        return bool(self.results) and not self.failures

    @property
    def failures(self) -> tuple[Result, ...]:
        return tuple(result for result in self.results if not result.verified)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = [
            f"line {result.line}: {result.status}: {result.message}".replace("\n", "\n    ")
            for result in self.results
        ]
        verified = len(self.results) - len(self.failures)
        return "\n".join([*lines, f"{verified} of {counted(len(self.results), 'result')} verified"])

    def _repr_html_(self) -> str:
        return outcome_html(self._outcome)


def check(graph: Graph | str, derivation: str | Written) -> Report:
    """Check the body of a `do:derivation`. Text that can't be read gives `invalid` results."""
    text = str(derivation) if isinstance(derivation, Written) else clean_text(derivation, "check")
    outcome = check_text(as_graph(graph, "check"), text)
    return Report(tuple(results_of(_DECLARATION, outcome)), outcome)
