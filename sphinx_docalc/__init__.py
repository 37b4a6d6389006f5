"""Verified do-calculus notes for Sphinx, and the same checker as a Python library."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from sphinx_docalc.api import (
        Answer,
        Graph,
        InvalidInput,
        Report,
        Result,
        Status,
        WorkLimit,
        check,
        from_networkx,
        identify,
        parse_graph,
    )

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Graph",
    "InvalidInput",
    "Report",
    "Result",
    "Status",
    "WorkLimit",
    "check",
    "from_networkx",
    "identify",
    "parse_graph",
    "setup",
]


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this when `sphinx_docalc` is in `extensions`."""
    from sphinx_docalc import extension

    return extension.setup(app)


def __getattr__(name: str) -> object:
    """Load the library on first use, so that importing the package costs nothing."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("sphinx_docalc.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
