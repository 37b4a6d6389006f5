"""The index of results: every named graph and result, what it rests on, and how much was checked."""

from collections.abc import Iterator, Mapping, Sequence

from docutils import nodes

from sphinx_docalc.extension.render.context import Context
from sphinx_docalc.extension.render.lines import vocabulary
from sphinx_docalc.extension.render.notes import notes_on
from sphinx_docalc.extension.render.view import Card, Line, Pointer, Words
from sphinx_docalc.project.declarations import Declaration, Key, Kind
from sphinx_docalc.project.outcomes import Outcome
