"""Has Sphinx read a page again whenever its text differs, whatever the files' dates say."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.pages import digest_file


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _changed_pages)
    app.connect("env-before-read-docs", _note_start)
    # By now the environment is saved.
    app.connect("env-check-consistency", _note_end)


def _unfinished(app: Sphinx) -> Path:
    """Lists the pages whose doctrees may not match the saved environment, after an interruption."""
    return Path(app.doctreedir, "docalc.reading")


def _changed_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    changed = [
        docname
        for docname, page in DoDomain.of(env).pages.items()
        if page.digests != tuple(digest_file(Path(app.srcdir, file)) for file in page.files)
    ]
    if _unfinished(app).exists():
        changed += _unfinished(app).read_text("utf-8", errors="replace").split("\n")
    return changed


def _note_start(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    # Taken later, a digest could be that of a text which was saved while the old one was being read.
    DoDomain.of(env).digests_before = {name: digest_file(Path(env.doc2path(name))) for name in docnames}
    if docnames:
        _unfinished(app).parent.mkdir(parents=True, exist_ok=True)
        _unfinished(app).write_text("\n".join(docnames), "utf-8", errors="replace")


def _note_end(app: Sphinx, _env: BuildEnvironment) -> None:
    _unfinished(app).unlink(missing_ok=True)
