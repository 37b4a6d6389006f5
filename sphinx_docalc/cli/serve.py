"""`docalc serve`. Unlike `docalc build`, it shows the pages whether or not they pass."""

import re
import socket
import sys
import tempfile
import webbrowser
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from html import escape
from pathlib import Path

import uvicorn
from msgspec import Struct
from sphinx_autobuild.filter import IgnoreFilter
from sphinx_autobuild.middleware import JavascriptInjectorMiddleware
from sphinx_autobuild.server import RebuildServer
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles

from sphinx_docalc.cli import WrongCall
from sphinx_docalc.cli.build import show_run
from sphinx_docalc.cli.notes import Notes, notes_to_build
from sphinx_docalc.cli.publishing import files_in, publish
from sphinx_docalc.cli.running import run_sphinx

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8000
_NOT_WATCHED = r"/(?:.*/)?(?:\.[^/]|_build\b|__pycache__|node_modules|venv/)|~$"


class Preview(Struct, frozen=True):
    """Each call runs in a process of its own, as an extension may not bear being set up twice."""

    notes: Notes
    site: Path
    handout: bool

    def __call__(self, changed_paths: Sequence[Path] = ()) -> None:
        try:
            self.update()
        except (WrongCall, OSError) as error:
            print(error, file=sys.stderr)
            self._show_trouble(str(error))

    def update(self) -> None:
        with run_sphinx(self.notes, "html", handout=self.handout) as run:
            if run.output:
                publish(files_in(run.output), self.site)
            else:
                self._show_trouble("\n".join(map(str, run.results)))
            show_run(run, self.notes)
        sys.stdout.flush()

    def _show_trouble(self, trouble: str) -> None:
        """On every page, so that none goes on showing its old ticks."""
        notice = self.site.with_name("trouble.html")
        page = f'<!doctype html><meta charset="utf-8"><title>Not checked</title><pre>{escape(trouble)}</pre>'
        notice.write_text(page, "utf-8")
        pages = [name for name in files_in(self.site) if name.endswith(".html")]
        publish(dict.fromkeys(["index.html", *pages], notice), self.site)


def serve(path: Path, handout: bool, port: int | None, browse: bool) -> int:
    notes = notes_to_build(path)
    with _listen(port) as listener, tempfile.TemporaryDirectory(prefix="docalc-") as scratch:
        preview = Preview(notes, Path(scratch, "site"), handout)
        with ProcessPoolExecutor(1) as pool:
            pool.submit(preview.update).result()
        address = f"{_LOOPBACK}:{listener.getsockname()[1]}"
        print(f"Serving on http://{address}/ until you press Ctrl+C.", flush=True)
        if browse:
            webbrowser.open(f"http://{address}/")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(_server(preview, address), log_level="warning")).run([listener])
    return 0


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is not None:
            raise WrongCall(f"Port {port} can't be used: {error}") from error
        return _listen(0)


def _server(preview: Preview, address: str) -> Starlette:
    folder = preview.notes.folder
    ignored = IgnoreFilter([], [f"^{re.escape(folder.as_posix())}{_NOT_WATCHED}"])
    watcher = RebuildServer([folder], ignored, preview)
    return Starlette(
        routes=[
            WebSocketRoute("/websocket-reload", watcher),
            Mount("/", StaticFiles(directory=preview.site, html=True)),
        ],
        middleware=[Middleware(JavascriptInjectorMiddleware, ws_url=address)],
        lifespan=watcher.lifespan,
    )
