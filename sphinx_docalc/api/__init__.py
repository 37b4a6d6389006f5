"""The checker as a Python library. It imports no Sphinx."""

from sphinx_docalc.api.answers import Answer, Written, identify
from sphinx_docalc.api.graphs import Graph, from_networkx, parse_graph
from sphinx_docalc.api.reports import Report, check
from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.results import Result

__all__ = [
    "Answer",
    "Graph",
    "InvalidInput",
    "Report",
    "Result",
    "Status",
    "WorkLimit",
    "Written",
    "check",
    "from_networkx",
    "identify",
    "parse_graph",
]
