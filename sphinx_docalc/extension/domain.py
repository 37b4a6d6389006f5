"""The `do` domain: the pages' declarations, and in a build their outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, ClassVar, cast

from sphinx.domains import Domain

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.environment import BuildEnvironment

    from sphinx_docalc.extension.pages import Entry, Page
    from sphinx_docalc.extension.reading import Reading
    from sphinx_docalc.project.declarations import Key
    from sphinx_docalc.project.outcomes import Outcome


class DoDomain(Domain):
    name = "do"
    label = "do-calculus"
    initial_data: ClassVar[dict[str, Any]] = {"pages": {}, "labels": []}

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        # Sphinx pickles only `data`, so these last for one build.
        self.reading: Reading | None = None
        self.digests_before: Mapping[str, str] = {}
        self.outcomes: Mapping[Key, Outcome] = {}
        self.progress: Callable[[int, int], None] | None = None

    @staticmethod
    def of(env: BuildEnvironment) -> DoDomain:
        return cast("DoDomain", env.get_domain("do"))

    @property
    def pages(self) -> dict[str, Page]:
        return cast("dict[str, Page]", self.data["pages"])

    def entries(self) -> Iterator[Entry]:
        for docname in sorted(self.pages):
            yield from self.pages[docname].entries

    def entry(self, key: Key) -> Entry:
        return self.pages[key.page].entries[key.number]

    def files_read(self) -> set[str]:
        return {file for page in self.pages.values() for file in page.files}

    def clear_doc(self, docname: str) -> None:
        self.pages.pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        self.pages.update({name: page for name, page in otherdata["pages"].items() if name in docnames})

    def resolve_any_xref(self, *_: Any, **__: Any) -> list[tuple[str, nodes.reference]]:
        return []
