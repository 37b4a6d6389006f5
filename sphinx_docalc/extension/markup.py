"""The directives and roles. Each records a draft and leaves a placeholder, which is filled once checked."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from textwrap import dedent
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.states import Inliner, RSTState
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_id, split_explicit_title

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.header import OPTIONS, Header, read_header
from sphinx_docalc.extension.reading import RESULTS, SLOT, Draft, Reading, faulty
from sphinx_docalc.project.declarations import Kind, Location

_DRAWN = (Kind.GRAPH, Kind.FIGURE)
_SIGNS = {"_||_": "⫫", "<->": "↔", "->": "→", "<-": "←", "!=": "≠"}


def setup(app: Sphinx) -> None:
    for kind in OPTIONS:
        app.add_directive_to_domain("do", kind.value, BlockDirective)
    app.add_directive_to_domain("do", "results", ResultsDirective)
    app.add_role_to_domain("do", "claim", role)
    app.add_role_to_domain("do", "ref", role)


class BlockDirective(SphinxDirective):
    # With one argument of any length and no options, no parser can refuse the block.
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[dict[str, Any]] = {}

    def run(self) -> list[nodes.Node]:
        reading = _reading(self.env)
        kind = Kind(self.name.lower().removeprefix("do:"))
        markdown = not isinstance(self.state, RSTState)
        rows = ["".join(self.arguments), *self.content] if markdown else self._rst_rows()
        header = read_header(kind, rows, markdown=markdown)
        draft = Draft(kind, header, _guess(reading, *self.get_source_info()), "\n".join(rows), rows)
        if "file" in header.options and not header.fault:
            self._read_file(reading, draft)
        serial = reading.add(draft)
        term = f"{self.env.docname}-{header.name or f'{kind}-{serial}'}".replace("/", "-")
        draft.anchor = make_id(self.env, self.state.document, "do", term)
        placeholder = nodes.container()
        placeholder[SLOT] = serial
        self.set_source_info(placeholder)
        return self._wrap(placeholder, draft)

    def _rst_rows(self) -> list[str]:
        head, _, rest = self.block_text.partition("\n")
        return [head.partition("::")[2].strip(), *dedent(rest).splitlines()]

    def _read_file(self, reading: Reading, draft: Draft) -> None:
        name = draft.header.options["file"]
        # As for `include`, a path starts at the page. In an included file it may start there too.
        beside = reading.folder / Path(draft.guess.file).parent / name.lstrip("/")
        path = Path(self.env.relfn2path(name)[1])
        path = beside if not path.exists() and beside.exists() else path
        reading.depend_on(path)
        try:
            draft.header.body = path.read_text("utf-8-sig").split("\n")
            draft.body_file = reading.files[-1]
        except OSError as error:
            draft.header.fault = InvalidInput(f"The file {name} can't be read: {error.strerror}.")
        except UnicodeError:
            draft.header.fault = InvalidInput(f"The file {name} isn't UTF-8 text. Save it as UTF-8.")

    def _caption(self, draft: Draft) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        """A claim in it is about the same graph or model as its block."""
        drafts, header = _reading(self.env).drafts, draft.header
        first = len(drafts)
        caption = self.state.inline_text(header.options["caption"], self.lineno)
        chosen: dict[str, str] = {
            key: header.options[key] for key in ("graph", "model") if key in header.options
        }
        if draft.kind is Kind.MODEL and header.name:
            chosen = {"model": header.name}
        for inner in drafts[first:]:
            if inner.kind is Kind.CLAIM:
                inner.header.options |= chosen
        return caption

    def _wrap(self, placeholder: nodes.Element, draft: Draft) -> list[nodes.Node]:
        options = draft.header.options
        caption, messages = self._caption(draft) if "caption" in options else ([], [])
        anchored: nodes.Element = nodes.target(ids=[draft.anchor])
        if not caption or "nofigure" in options:
            wrapper = placeholder
        elif draft.kind in _DRAWN:
            wrapper = anchored = nodes.figure(ids=[draft.anchor], align="default")
            wrapper += [placeholder, nodes.caption(options["caption"], "", *caption)]
        else:
            # Not a figure: in a PDF that would be a float, which can't break across pages.
            words = nodes.paragraph(options["caption"], "", *caption, classes=["do-caption"])
            wrapper = nodes.container("", placeholder, words)
        self.set_source_info(wrapper)
        wrapper["classes"] += filter(None, map(nodes.make_id, options.get("class", "").split()))
        if "name" in options:
            anchored["names"].append(nodes.fully_normalize_name(options["name"]))
        self.state.document.note_explicit_target(anchored)
        if "name" in options:
            # Sphinx finds a label through the last id of its node.
            self.state.document.nameids[anchored["names"][0]] = draft.anchor
        return [wrapper, *messages] if anchored is wrapper else [anchored, wrapper, *messages]


class ResultsDirective(SphinxDirective):
    """The index of results."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        reading = _reading(self.env)
        guess = _guess(reading, *self.get_source_info())
        reading.add(Draft(None, Header(), guess))
        if any(map(str.strip, self.content)):
            reading.add(faulty(Kind.CLAIM, "do:results takes no body, so this would not be read.", guess))
        holder = nodes.container()
        holder[RESULTS] = True
        return [holder]


def role(
    name: str,
    rawtext: str,
    text: str,
    lineno: int,
    inliner: Inliner,
    options: dict[str, Any] | None = None,
    content: Sequence[str] = (),
) -> tuple[list[nodes.Node], list[nodes.system_message]]:
    reading = _reading(inliner.document.settings.env)
    # reST hands over each backslash as a null character.
    written = text.replace("\0", "\\").replace("\n", " ")
    guess = _guess(reading, *inliner.reporter.get_source_and_line(lineno))
    placeholder = nodes.inline(rawtext, support_smartquotes=False)
    if name.lower() == "do:ref":
        titled, shown, target = split_explicit_title(written)
        draft = Draft(Kind.REF, Header(name=target.strip()), guess, f"{written}`")
        placeholder["titled"] = titled
    else:
        shown = re.sub("|".join(map(re.escape, _SIGNS)), lambda sign: _SIGNS[sign[0]], written)
        draft = Draft(Kind.CLAIM, Header(body=[written]), guess, f"{written}`")
    # This text stays where a title is copied, as into a table of contents.
    placeholder += nodes.Text(shown)
    placeholder[SLOT] = reading.add(draft)
    return [placeholder], []


def _reading(env: BuildEnvironment) -> Reading:
    reading = DoDomain.of(env).reading
    if reading is None:
        raise ExtensionError("A `do` directive or role was used outside any page, where it can't be checked.")
    return reading


def _guess(reading: Reading, source: str | PathLike[str] | None, line: int | None) -> Location:
    is_other = source and str(source) != str(reading.path) and Path(source).is_file()
    file = reading.relative(Path(source)) if source and is_other else reading.files[0]
    return Location(file, line or 1)
