"""Leaves no stale tick in the output: rewrites each page whose verdicts changed, and removes deleted ones.

Builders share the doctrees, so what was last written is recorded in the output folder itself.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment

from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.files import remove_own_file, write_whole
from sphinx_docalc.extension.pages import RESULTS_PAGE, Page
from sphinx_docalc.extension.placing import has_own_results_page, is_shown, results_page
from sphinx_docalc.extension.version import code_version
from sphinx_docalc.project.declarations import Key
from sphinx_docalc.project.digests import digest_of

RECORD_PREFIX = ".docalc-written-"
_SITE_BUILDERS = ("html", "dirhtml", "readthedocs", "readthedocsdirhtml")


class Outputs:
    """A page's stamp is a digest of all that it shows."""

    def __init__(self, app: Sphinx) -> None:
        self._stamps: dict[str, str] = {}
        self._stale: set[str] = set()
        self._files: list[str] = []
        # After figures are numbered.
        app.connect("env-get-updated", self._plan, priority=900)
        app.connect("doctree-resolved", self._note_written)
        app.connect("html-collect-pages", self._finish_site)
        app.connect("build-finished", self._finish)

    def _plan(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        if not _writes_pages(app):
            return []
        old_stamps, old_files = _load(_record(app))
        self._stamps = _stamps(app)
        self._stale = {name for name, stamp in self._stamps.items() if old_stamps.get(name) != stamp}
        self._files = sorted(file for name in self._stamps for file in _files_of(app, name))
        for file in set(old_files).difference(self._files):
            remove_own_file(Path(app.outdir), file)
        # Until the build ends, no page counts as written.
        _save(_record(app), {}, self._files)
        return sorted(self._stale & env.found_docs)

    def _note_written(self, _app: Sphinx, _tree: nodes.document, docname: str) -> None:
        self._stale.discard(docname)

    def _finish_site(self, app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
        _forget_lost_words(app)
        if RESULTS_PAGE in self._stamps and RESULTS_PAGE not in app.env.found_docs:
            if RESULTS_PAGE in self._stale or not Path(app.outdir, *_files_of(app, RESULTS_PAGE)).exists():
                yield results_page(app)
            self._stale.discard(RESULTS_PAGE)

    def _finish(self, app: Sphinx, error: Exception | None) -> None:
        if self._stamps and error is None:
            written = {name: stamp for name, stamp in self._stamps.items() if name not in self._stale}
            _save(_record(app), written, self._files)


def _writes_pages(app: Sphinx) -> bool:
    """The other builders write one document, and the whole of it in every build."""
    if isinstance(app.builder, StandaloneHTMLBuilder):
        return app.builder.name != "singlehtml"
    return app.builder.name in ("text", "xml", "pseudoxml")


def _record(app: Sphinx) -> Path:
    name = f"{RECORD_PREFIX}{app.builder.name}.json"
    if app.builder.name == "epub":
        # All else in the folder goes into the book.
        app.config.epub_exclude_files = sorted({*app.config.epub_exclude_files, name})
    return Path(app.outdir, name)


def _stamps(app: Sphinx) -> dict[str, str]:
    env, domain = app.env, DoDomain.of(app.env)
    titles = sorted((name, title.astext()) for name, title in env.titles.items())
    site = digest_of(code_version(), titles, [*_toctrees(env)], app.config.docalc_handout)
    blocks = {name: digest_of(*_blocks(app, page)) for name, page in sorted(domain.pages.items())}
    results = digest_of(blocks)
    labels = sorted(env.domaindata["std"]["labels"].items())
    numbers = digest_of(labels, sorted(env.toc_fignumbers.items()))
    stamps = {
        name: digest_of(
            site, page.digests, blocks[name], page.lists_results and results, page.cites_numbers and numbers
        )
        for name, page in domain.pages.items()
    }
    if app.builder.name in _SITE_BUILDERS and domain.outcomes and not has_own_results_page(app):
        stamps[RESULTS_PAGE] = digest_of(site, results, app.builder.build_info.config_hash)  # type: ignore[attr-defined]
    return stamps


def _toctrees(env: BuildEnvironment) -> Iterator[object]:
    """Every page's sidebar shows them, and Sphinx rewrites only the page that has them."""
    for name in sorted(env.toctree_includes):
        for toctree in env.tocs[name].findall(addnodes.toctree):
            yield name, sorted(toctree.attributes.items())


def _blocks(app: Sphinx, page: Page) -> Iterator[object]:
    domain = DoDomain.of(app.env)
    for entry in page.entries:
        outcome = domain.outcomes[entry.key]
        yield outcome.fingerprint
        for key in (entry.key, outcome.setting_key, outcome.content, *outcome.cites.values()):
            if isinstance(key, Key):
                yield key.page, domain.entry(key).anchor, is_shown(domain.entry(key), app.builder)


def _files_of(app: Sphinx, docname: str) -> Iterator[str]:
    builder: Any = app.builder
    if not isinstance(builder, StandaloneHTMLBuilder):
        yield docname + builder.out_suffix
        return
    yield Path(os.path.relpath(builder.get_outfilename(docname), app.outdir)).as_posix()
    if builder.copysource and app.config.html_copy_source and docname in app.env.found_docs:
        suffix, added = Path(app.env.doc2path(docname)).suffix, app.config.html_sourcelink_suffix
        yield f"_sources/{docname}{suffix}{'' if suffix == added else added}"


def _forget_lost_words(app: Sphinx) -> None:
    """Sphinx keeps a word in the search index after the last page with it is gone."""
    if indexer := getattr(app.builder, "indexer", None):
        indexer.prune(app.env.all_docs)
        for words in (indexer._mapping, indexer._title_mapping):
            for word in [word for word, pages in words.items() if not pages]:
                del words[word]


def _load(record: Path) -> tuple[dict[str, str], list[str]]:
    try:
        saved = json.loads(record.read_text("utf-8"))
        return dict(saved["pages"]), [str(file) for file in saved["files"]]
    except (OSError, ValueError, KeyError, TypeError):
        return {}, []


def _save(record: Path, stamps: dict[str, str], files: list[str]) -> None:
    write_whole(record, json.dumps({"pages": stamps, "files": files}, sort_keys=True).encode())
