"""The sampler as a reader meets it, in Chromium."""

import pytest
from playwright.sync_api import expect

THEMES = ["furo", "sphinx_book_theme", "alabaster"]
OPEN_ALL = "document.querySelectorAll('.docalc details, .sd-dropdown').forEach(each => { each.open = true })"
UNSET_MATHS = ".docalc .math:not(:has(mjx-container)):visible"


@pytest.fixture
def read(sampler, visit):
    return lambda name, theme="furo", **options: visit(
        sampler("html", theme).output / f"{name}.html", **options
    )


def step(page, number):
    return page.locator(".main-proof details").nth(number - 1)


@pytest.mark.parametrize(
    ("theme", "name"),
    [
        *(("furo", name) for name in ("index", "proofs", "claims", "exercises", "failures")),
        *((theme, name) for theme in THEMES[1:] for name in ("proofs", "exercises")),
    ],
)
def test_on_a_phone_all_maths_is_typeset_and_the_page_never_scrolls_sideways(read, theme, name):
    page = read(name, theme, width=375)
    page.evaluate(OPEN_ALL)
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator(UNSET_MATHS)).to_have_count(0)
    assert page.locator(".docalc mjx-container").count() > 3
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    spilling = (
        "cards => cards.filter(card => card.scrollWidth > card.clientWidth + 1).map(card => card.innerText)"
    )
    assert page.locator(".docalc-card").evaluate_all(spilling) == []


@pytest.mark.parametrize("theme", THEMES)
def test_steps_are_aligned_and_the_changed_term_stands_out(read, theme):
    page = read("proofs", theme)
    signs = [each.bounding_box()["x"] for each in page.locator(".main-proof .docalc-statement").all()]
    assert len(signs) == 4
    assert len(set(signs)) == 1
    clipped = "each => each.filter(formula => formula.scrollWidth > formula.clientWidth + 1).length"
    assert page.locator(".main-proof .docalc-wide").evaluate_all(clipped) == 0
    changed, colour = (
        step(page, 3).locator("summary mjx-math .docalc-changed"),
        "e => getComputedStyle(e).color",
    )
    expect(changed).to_have_count(1)
    assert changed.evaluate(colour) != step(page, 3).evaluate(colour)


def test_a_step_opens_to_its_rule_and_cut_graph(read):
    third = step(read("proofs"), 3)
    expect(third.locator("svg")).to_be_hidden()
    third.locator("summary").click()
    expect(third.get_by_text("Rule 3 adds or drops an action")).to_be_visible()
    expect(third.get_by_role("img", name="Cut: X → M, U → X.")).to_be_visible()
    expect(third.locator(".docalc-fold mjx-container").first).to_be_visible()


@pytest.mark.parametrize("action", ["hover", "focus"])
def test_a_path_lights_in_its_figure(read, action):
    page = read("claims")
    claim = page.locator("details.docalc-line").first
    claim.locator("summary").click()
    expect(claim.locator(".docalc-path mjx-container").first).to_be_visible()
    lit = []
    for path in claim.locator(".docalc-path").all():
        getattr(path, action)()
        expect(claim.locator(".docalc-edge.docalc-pointed")).to_have_count(2)
        lit.append({*claim.locator(".docalc-node.docalc-pointed .docalc-letter").all_text_contents()})
    assert lit == [{*"XMY"}, {*"XUY"}]


def test_pointing_at_a_blocked_path_fills_the_node_that_blocks_it(read):
    second = step(read("proofs"), 2)
    second.locator("summary").click()
    second.locator(".docalc-path").last.focus()
    expect(second.locator(".docalc-blocker .docalc-letter")).to_have_text("Y")


def test_a_step_opens_from_the_keyboard(read):
    page = read("proofs")
    step(page, 2).locator("summary").focus()
    page.keyboard.press("Enter")
    expect(step(page, 2).locator("svg").first).to_be_visible()


def test_a_lemma_links_to_its_proof(read):
    page = read("exercises")
    page.get_by_text("Show the solution").click()
    page.locator("summary").get_by_role("link", name="adjustment").click()
    page.wait_for_url("**/claims.html#*")
    expect(page.locator(".docalc-name").get_by_text("adjustment", exact=True)).to_be_in_viewport()


def test_a_claim_in_a_sentence_opens_its_evidence(read):
    page = read("proofs")
    page.get_by_role("button", name="Verified: see why").first.click()
    evidence = page.locator(":popover-open")
    expect(evidence).to_contain_text("is blocked at")
    expect(evidence.locator("mjx-container").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(evidence).to_have_count(0)


@pytest.mark.parametrize("script", [True, False])
def test_a_quiz_explains_a_wrong_choice_and_accepts_the_right_one(read, script):
    question = read("exercises", script=script).locator(".the-quiz .docalc-line").first
    response = question.locator(".docalc-evidence:visible")
    assert "nothing confounds" not in question.inner_text()
    expect(response).to_have_count(0)
    question.locator("label", has_text="rule 3").click()
    expect(response).to_contain_text("No.")
    assert "rule 2" not in response.inner_text().lower()
    question.locator("label", has_text="rule 2").click()
    expect(response).to_contain_text("Right.")
    expect(response).to_contain_text("nothing confounds")


def test_a_flawed_derivation_has_no_marks_and_answers_each_pick(read):
    card = read("exercises").locator(".docalc-flawed-card")
    expect(card).to_contain_text("Flawed on purpose")
    expect(card.locator(".docalc-mark, .docalc-evidence:visible")).to_have_count(0)
    for number, response in ((0, "Not this one"), (2, "You found it")):
        card.locator("summary").nth(number).click()
        expect(card.get_by_text(response).first).to_be_visible()


def test_a_false_step_shows_its_open_path_and_counterexample_unasked(read):
    failure = read("failures").locator("details.docalc-false").first
    expect(failure.locator("summary").first).to_contain_text("✗ false")
    expect(failure.locator(".docalc-lit").first).to_be_visible()
    expect(failure.locator("table").last).to_be_visible()


def test_steps_open_without_javascript(read):
    third = step(read("proofs", script=False), 3)
    third.locator("summary").click()
    expect(third.locator("svg")).to_be_visible()
    expect(third).to_contain_text("There is no path")


@pytest.mark.parametrize("theme", THEMES[:2])
def test_figures_turn_light_on_a_dark_page(read, theme):
    page = read("proofs", theme, color_scheme="dark")
    ink = page.locator(".docalc-svg text").first.evaluate(
        "e => getComputedStyle(e).fill.match(/\\d+/g).map(Number)"
    )
    assert min(ink) > 170


def test_names_and_labels_fit_their_nodes(project, visit):
    graph = """
        Größe -> WWWWMMMM -> X_12 -> x_pre -> socioeconomic_status -> W
        W "A WIDE LABEL, MWMW, that has to wrap"; Größe "illicit"; X_12 "Unpronounceablylongwordwithoutspaces"
    """
    build = project.write({"a.md": f"# A\n\n```{{do:graph}}\n{graph}\n```\n"}).build()
    spilling = """nodes => nodes.filter(node => {
        const outline = node.firstChild.getBBox();
        return [...node.querySelectorAll("text")].some(text => text.getBBox().width > outline.width - 6);
    }).map(node => node.textContent)"""
    nodes = visit(build.output / "a.html").locator(".docalc-node")
    assert nodes.count() == 6
    assert nodes.evaluate_all(spilling) == []


NESTED = """
# Nested

```{do:graph}
Z -> X -> Y; Z -> Y
```

`````{prf:theorem}
Adjustment works.

````{tab-set}
:::{tab-item} First
Look at the other tab.
:::
:::{tab-item} Second
```{do:derivation}
P(y | do(x)) = sum_z P(y | x, z) P(z)
```
:::
````
`````

````{list-table}
* - In a cell
  - ```{do:claim}
    backdoor(X, Y | Z)
    ```
````
"""


def test_cards_work_in_a_theorem_a_tab_and_a_table(project, visit):
    pytest.importorskip("sphinx_proof")
    others = ["myst_parser", "sphinx_design", "sphinx_proof", "sphinx-mathjax-offline"]
    conf = f"extensions = {[*others, 'sphinx_docalc']}\nmyst_enable_extensions = ['colon_fence']"
    build = project.write({"a.md": NESTED, "conf.py": conf}).build()
    assert build.status == 0
    page = visit(build.output / "a.html")
    page.get_by_text("Second").click()
    page.locator(".theorem summary").click()
    expect(page.locator(".theorem .docalc-fold mjx-container").first).to_be_visible()
    assert page.locator("td .docalc-card").bounding_box()["width"] > 200
