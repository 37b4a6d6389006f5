"""The arguments. Each command's module is loaded only when it is called."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from sphinx_docalc import __version__
from sphinx_docalc.cli import WrongCall
from sphinx_docalc.extension.garbage import collect_rarely

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Messages have maths in them, which not every terminal can encode.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = vars(_parser().parse_args(arguments))
    command = options.pop("command")
    collect_as_usual = collect_rarely()
    try:
        status: int = getattr(import_module(f"sphinx_docalc.cli.{command}"), command)(**options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (WrongCall, OSError) as error:
        print(f"docalc {command}: {error}", file=sys.stderr)
        return 2
    finally:
        collect_as_usual()
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="docalc",
        description="Check and publish causal-inference notes.",
        epilog="The exit status is 0 when all is verified, 1 when not, and 2 for a wrong call.",
    )
    parser.add_argument("--version", action="version", version=f"docalc {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")

    def add_format(to: argparse.ArgumentParser, *forms: str) -> None:
        to.add_argument("--format", dest="form", choices=forms, default="text", help="default: text")

    def add_notes(to: argparse.ArgumentParser) -> None:
        to.add_argument("path", metavar="PATH", nargs="?", type=Path, default=Path(), help="default: .")
        to.add_argument("--handout", action="store_true", help="check the solutions, and leave them out")

    check = command("check", "check pages, a folder or a Sphinx project")
    check.add_argument("paths", metavar="PATH", nargs="*", type=Path, default=[Path()], help="default: .")
    add_format(check, "text", "json", "github")

    build = command("build", "check a folder of notes and, if all is verified, make its site")
    add_notes(build)
    build.add_argument("-o", "--output", metavar="DIR", type=Path, help="default: PATH/_build/html")
    build.add_argument("--pdf", action="store_true", help="put a PDF into the site too (needs LaTeX)")

    serve = command("serve", "preview the notes on this computer, as they are typed")
    add_notes(serve)
    serve.add_argument("--port", type=int, help="default: 8000, or any free port if that is taken")
    serve.add_argument("--open", dest="browse", action="store_true", help="open a browser")

    new = command("new", "make starter notes, with a workflow that publishes them")
    new.add_argument("folder", metavar="DIR", type=Path)

    identify = command("identify", "derive a causal effect from observed data, or show that it can't be done")
    identify.add_argument("graph", metavar="GRAPH", help='a file, or text such as "X -> M -> Y; X <-> Y"')
    identify.add_argument("query", metavar="QUERY", help='such as "P(y | do(x))"')
    add_format(identify, "text", "latex", "json")
    return parser
