"""The PDF, the e-book, the single page and plain text, and an author's words in each."""

import re
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from tests.conftest import require

LABEL = r"<b>&amp; \input{x} $a$"
COMMENT = r"<img src=x onerror=alert(1)> costs $5 ~ ^_^ -- <script>β"
AWKWARD = f"""
# Awkward words

```{{do:graph}} a_b
:caption: A caption with {{do:claim}}`X _||_ W` in it, and 100% of a <tag

X "{LABEL}"; Y "]]> 5% #1 {{"; W "β-blocker"
X -> Y; W -> Y; Größe -> blood_pressure -> x_pre -> α -> Y
```

## A heading with {{do:claim}}`X _||_ W` and {{do:claim}}`P(y | do(x)) = P(y | x)`

```{{do:derivation}} c_d
P(y | do(x)) = P(y | x) by rule 2: {COMMENT}
```

```{{do:claim}}
ancestor(X, Y)
```

Unreadable: {{do:claim}}`<script>alert(1)</script> \\end{{document}} $ ^ & ~`

| In | a table |
|---|---|
| a cell | {{do:claim}}`ancestor(X, Y)`[^1] |

[^1]: In a footnote, {{do:claim}}`P(y | do(x)) = P(y | x)`.
"""


def pdf_text(build):
    latexmk, pdftotext = require("latexmk"), require("pdftotext")
    (source,) = build.output.glob("*.tex")
    command = [latexmk, "-pdf", "-interaction=nonstopmode", "-halt-on-error", source.name]
    made = subprocess.run(command, cwd=build.output, capture_output=True, text=True, errors="replace")
    assert made.returncode == 0, made.stdout[-3000:]
    log = source.with_suffix(".log").read_text("latin-1")
    assert not re.search(r"Overfull \\hbox|Missing character|Hyper reference `\w+:do-", log)
    return subprocess.check_output([pdftotext, "-layout", source.with_suffix(".pdf"), "-"], text=True)


def test_the_pdf_has_aligned_proofs_figures_answers_and_every_failure(sampler):
    build = sampler("latex")
    text = pdf_text(build)
    assert build.read("sampler.tex").count(r"\begin{tikzpicture}") > 10
    for words in ("Fig. 1.1: Smoking, tar", "lemma second-leg", "Step 3 is false", "Assuming, without proof"):
        assert words in text
    failures = text[text.index("FAILURES") : text.rindex("See ") + 40]
    assert len(re.findall(r"\[(false|miscited|unproved|invalid)\]", failures)) == 12


def test_the_ebook_is_well_formed_and_needs_no_popover(sampler):
    (book,) = sampler("epub").output.glob("*.epub")
    with ZipFile(book) as archive:
        pages = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xhtml")}
    assert all(ElementTree.fromstring(page) is not None for page in pages.values())
    assert b"docalc-svg" in pages["proofs.xhtml"]
    assert b"popover" not in pages["proofs.xhtml"]


def test_on_a_single_page_ids_are_unique_and_links_arrive(sampler):
    soup = BeautifulSoup(sampler("singlehtml").read("index.html"), "html.parser")
    ours = [each["id"] for each in soup.select("[id*='do-']")]
    assert len(ours) == len(set(ours)) > 20
    targets = {link["href"].rpartition("#")[2] for link in soup.select(".docalc a")}
    assert targets
    assert targets <= set(ours)


def test_text_has_aligned_steps_and_exercises(sampler):
    build = sampler("text")
    assert re.search(
        r"\n {3}P\(y \| do\(m\)\) = sum_x .*\[✓ .*\n {16}= sum_x .*\[✓ rule 2", build.read("proofs.txt")
    )
    assert "Causal graph: X → M, M → Y" in build.read("proofs.txt")
    assert "[✓ lemma adjustment]" in build.read("exercises.txt")


@pytest.mark.parametrize("theme", ["furo", "sphinx_book_theme", "alabaster"])
def test_the_sampler_builds_without_a_warning(sampler, theme):
    assert "WARNING" not in sampler("html", theme).log


def test_an_authors_words_stay_text_in_a_browser(project, visit):
    conf = 'extensions = ["myst_parser", "sphinx-mathjax-offline", "sphinx_docalc"]'
    page = visit(project.write({"a.md": AWKWARD, "conf.py": conf}).build().output / "a.html")
    assert page.locator(".docalc :is(script, img, b), mjx-merror").count() == 0
    assert page.locator(".docalc-svg mjx-container, .docalc-comment mjx-container").count() == 0
    drawn = page.locator(".docalc-graph text").all_text_contents()
    assert LABEL in " ".join(drawn)
    assert LABEL in page.locator(".docalc-graph svg").get_attribute("aria-label")
    assert "<img src=x onerror=alert(1)>" in page.locator(".docalc-comment").inner_text()
    assert "<script>alert(1)</script>" in page.locator(".docalc-verbatim").first.inner_text()


def test_an_authors_words_stay_text_in_a_pdf(project):
    text = pdf_text(project.write({"a.md": AWKWARD}).build("latex"))
    for words in (r"\input{x}", "$a$", "5% #1 {", "<script>", r"\end{document}", "In a footnote"):
        assert words in text
