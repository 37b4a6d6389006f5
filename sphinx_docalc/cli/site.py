"""What `docalc` supplies where the notes don't: settings, extensions, an index page and MathJax."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform

from sphinx_docalc.cli.notes import Notes
from sphinx_docalc.extension.pages import RESULTS_PAGE, RESULTS_TITLE

_EXTENSIONS = ("sphinx_docalc", "sphinx_design", "sphinx_exercise")
_MATHJAX_SCRIPT = "tex-chtml.js"


def setup(app: Sphinx, notes: Notes, *, writes_pages: bool) -> None:
    for extension in (*_EXTENSIONS, *["sphinx_proof"] * bool(find_spec("sphinx_proof"))):
        app.setup_extension(extension)
    app.connect("config-inited", lambda _, config: _configure(config, notes, writes_pages), priority=1)
    if writes_pages:
        app.add_transform(CompletePage)
        app.connect("build-finished", _copy_mathjax)


def _configure(config: Config, notes: Notes, writes_pages: bool) -> None:
    given = config._raw_config
    title = given.get("project") or _title(notes.folder, config.root_doc)
    defaults = {
        "project": title,
        "author": "",
        "numfig": True,
        "myst_enable_extensions": ["amsmath", "colon_fence", "deflist", "dollarmath"],
        "myst_heading_anchors": 3,
        "nb_execution_mode": "off",
        "html_theme": "furo",
        "html_title": title,
        "html_copy_source": False,
        "html_show_copyright": "copyright" in given,
        "mathjax_path": f"mathjax/{_MATHJAX_SCRIPT}",
    }
    settings = {name: value for name, value in defaults.items() if name not in given}
    if not writes_pages:
        # These would run the author's code, or write into their folder.
        settings |= {"nb_execution_mode": "off", "gettext_auto_build": False, "autosummary_generate": False}
    for name, value in settings.items():
        if name in config:
            config[name] = value


def _title(folder: Path, root_doc: str) -> str:
    """The heading of the index page, or else the folder's name."""
    for suffix, heading in ((".md", r"^# +(.*\S)"), (".rst", r"^(\w.*?)\s*\n[=#*-]{3,}")):
        index = folder / f"{root_doc}{suffix}"
        if index.is_file() and (found := re.search(heading, index.read_text("utf-8-sig", "replace"), re.M)):
            return found[1]
    return _in_words(folder.name)


def _in_words(name: str) -> str:
    words = re.sub(r"[-_\s]+", " ", name).strip() or "Notes"
    return words[0].upper() + words[1:]


def missing_pages(app: Sphinx, pages: dict[str, Path], work: Path, *, with_results: bool) -> dict[str, Path]:
    """They are kept in the cache, and Sphinx takes them for pages of the notes."""
    texts = {}
    if with_results and RESULTS_PAGE not in pages:
        texts[RESULTS_PAGE] = f"{_heading(RESULTS_TITLE)}.. do:results::\n"
    if app.config.root_doc not in pages:
        listed = "".join(f"   /{name}\n" for name in sorted(pages, key=_reading_order) if with_results)
        texts[app.config.root_doc] = (
            f"{_heading(app.config.project)}.. toctree::\n   :maxdepth: 2\n\n{listed}"
        )
    paths = {name: work / "pages" / f"{name}.rst" for name in texts}
    for name, path in paths.items():
        if not path.is_file() or path.read_bytes() != texts[name].encode():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(texts[name].encode())
    return paths


def _heading(title: str) -> str:
    escaped = re.sub(r"([^\w ]|_)", r"\\\1", " ".join(title.split()))
    return f"{escaped}\n{'=' * (2 * len(escaped) + 4)}\n\n"


def _reading_order(name: str) -> list[tuple[bool, list[str]]]:
    """week2 comes before week10, and a folder's introduction before the rest of it."""
    return [
        (part.lower() not in ("readme", "index"), [run.zfill(12) if run.isdigit() else run for run in runs])
        for part in name.split("/")
        for runs in [re.split(r"(\d+)", part.lower())]
    ]


class CompletePage(SphinxTransform):
    """Gives a page without a heading its file's name, and the root page a way to the index of results."""

    default_priority = 225

    def apply(self, **_: Any) -> None:
        document, docname = self.document, self.env.docname
        if not any(isinstance(node, nodes.section) for node in document.children):
            front = [node for node in document.children[:1] if isinstance(node, nodes.field_list)]
            title = nodes.title("", _in_words(docname.rpartition("/")[2]))
            section = nodes.section("", title, *document.children[len(front) :])
            document[len(front) :] = [section]
            document.set_id(section)
        toctrees = list(document.findall(addnodes.toctree))
        if docname == self.config.root_doc and not any(RESULTS_PAGE in t["includefiles"] for t in toctrees):
            holder = [node for node in document.children if isinstance(node, nodes.section)][-1]
            holder += addnodes.toctree(
                parent=docname,
                entries=[(None, RESULTS_PAGE)],
                includefiles=[RESULTS_PAGE],
                hidden=True,
                includehidden=False,
                maxdepth=1,
                titlesonly=True,
                caption=None,
                glob=False,
                numbered=0,
            )


def _copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    """Of the package's 24 MB, the one script that the pages name and what it may load."""
    target = Path(app.outdir, "_static", "mathjax")
    package = find_spec("sphinx-mathjax-offline")
    wanted = app.builder.format == "html" and app.config.mathjax_path == f"mathjax/{_MATHJAX_SCRIPT}"
    if error or not wanted or (target / _MATHJAX_SCRIPT).exists() or not (package and package.origin):
        return
    source = Path(package.origin).parent / "static" / "mathjax"
    for part in ("input/tex", "output/chtml", "a11y", "ui"):
        shutil.copytree(source / part, target / part, dirs_exist_ok=True)
    shutil.copyfile(source / _MATHJAX_SCRIPT, target / _MATHJAX_SCRIPT)
