"""The sampler, built once for each builder and theme, and a browser to read it in."""

import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.conftest import Project, require

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def sampler(tmp_path_factory):
    """`sampler("html", "furo")` gives a `Build`."""
    project = Project(tmp_path_factory.mktemp("sampler") / "notes")
    shutil.copytree(Path(__file__).parent / "sampler", project.folder, dirs_exist_ok=True)

    @cache
    def build(builder="html", theme="furo"):
        return project.build(builder, output=project.folder.with_name(theme), html_theme=theme)

    return build


@pytest.fixture(scope="session")
def browser():
    program = require("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import expect, sync_playwright

    # MathJax is slow on a busy machine.
    expect.set_options(timeout=30_000)

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a file once its maths is typeset. A console error or a request elsewhere fails the test."""
    troubles, contexts = [], []

    def refuse(route):
        troubles.append(f"asked for {route.request.url}")
        route.abort()

    def open_page(path, width=1200, script=True, **options):
        context = browser.new_context(
            viewport={"width": width, "height": 900}, java_script_enabled=script, **options
        )
        contexts.append(context)
        context.route(lambda url: url.startswith("http"), refuse)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.goto(path.as_uri())
        if script:
            page.evaluate(
                "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"
            )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not troubles
