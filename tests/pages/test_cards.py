"""What a page says, and above all what it must not leave out."""

import re
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup

FAILED = "false|miscited|unproved|invalid"
MARKS = {
    "html": ("failures.html", rf">[✗?] ({FAILED})<"),
    "epub": ("failures.xhtml", rf">[✗?] ({FAILED})<"),
    "text": ("failures.txt", rf"\[[✗?]\s+({FAILED})"),
}


@pytest.fixture
def page(sampler):
    return lambda name: BeautifulSoup(sampler().read(f"{name}.html"), "html.parser")


def card(soup, name):
    return soup.find(class_="docalc-name", string=name).find_parent(class_="docalc-card")


def words(element):
    return " ".join(element.get_text().replace("\u2060", "").split())


def foot(soup, name):
    return words(card(soup, name).find(class_="docalc-footer"))


def derivation(project, body, options="", graph="Z -> X -> Y; Z -> Y"):
    text = f"# A\n\n```{{do:graph}} g\n{graph}\n```\n\n```{{do:derivation}} d\n{options}\n\n{body}\n```\n"
    build = project.write({"a.md": text}).build()
    return build, card(BeautifulSoup(build.read("a.html"), "html.parser"), "d")


@pytest.mark.parametrize("builder", MARKS)
def test_every_failure_in_the_log_is_on_the_page_and_no_tick_is(sampler, builder):
    build, (name, mark) = sampler(builder), MARKS[builder]
    logged = re.findall(rf"failures.md:\d+: ERROR: ({FAILED}):", build.log)
    assert len(logged) == build.log.count("ERROR") == 12
    assert re.findall(mark, build.read(name)) == logged
    assert "✓" not in build.read(name)


def test_the_foot_says_what_a_result_rests_on(page):
    proofs = page("proofs")
    assert foot(proofs, "front-door") == (
        r"4 steps verified Identified from observed data: \(P(y \mid \operatorname{do}(x))\) "
        "In graph smoking, for strictly positive distributions"
    )
    assert "integrals read over densities" in foot(proofs, "with-densities")
    assert re.search(r"Only where .*P\(y\).* zero", foot(proofs, "with-divisor"))
    assert r"Any value of \(Z\) gives the same result" in foot(proofs, "napkin-effect")


def test_an_assumption_shows_on_all_that_rests_on_it(page):
    proofs, index = page("proofs"), page("index")
    for name in ("ignorable", "mean-effect"):
        assert "Assuming, without proof" in foot(proofs, name)
        assert "Identified from observed data, if the assumptions hold" in foot(proofs, name)
        assert "assuming, without proof" in words(
            index.find("a", string=name).find_parent(class_="docalc-row")
        )
    assert "assuming, without proof" in words(proofs.find(class_="docalc-proviso"))
    assert not card(proofs, "ignorable").find(class_="docalc-line").find(class_="docalc-mark")


def test_a_family_with_sets_is_never_called_proved(page):
    claims = page("claims")
    bounded = card(claims, "adjustment-for-sets")
    assert "Checked for up to 4 variables" in foot(claims, "adjustment-for-sets")
    assert not re.search("proved|every graph", words(bounded))
    assert words(claims.find(class_="docalc-proviso")) == "(checked for up to 4 variables)"
    assert "In every graph of family admissible" in foot(claims, "adjustment")


def test_a_comment_stands_apart_from_the_reason(page):
    row = page("proofs").find(class_="docalc-comment").parent
    assert (
        words(row.find(class_="docalc-comment")) == "author's note, not checked smoking acts only through tar"
    )
    assert "smoking" not in words(row.find(class_="docalc-reason"))


def test_a_number_from_a_model_is_not_called_identified(page):
    last = page("claims").find_all(class_="docalc-card")[-1]
    assert words(last.find(class_="docalc-footer")) == "2 steps verified In model cover"


def test_captions_are_numbered_and_figures_have_words(page):
    proofs = page("proofs")
    assert [words(each) for each in proofs.select(".caption-number")] == ["Fig. 1", "Fig. 2"]
    assert proofs.select_one("a[href='#smoking-figure'], a[href='#do-proofs-smoking']")
    assert all(each["aria-label"].startswith("Causal graph: ") for each in proofs.select(".docalc svg"))
    assert not any("A → B" in each["aria-label"] for each in proofs.select(".docalc-graph svg"))


def test_the_index_links_every_name_and_counts_the_failures(page, sampler):
    index = page("index")
    assert "12 not verified" in words(index.find(class_="docalc-index-card"))
    row = index.find("a", string="training-effect").find_parent(class_="docalc-row")
    assert "rests on graph training, lemma adjustment" in words(row)
    for link in index.select(".docalc-index-card a"):
        name, anchor = link["href"].split("#")
        assert f'id="{anchor}"' in sampler().read(name)
    assert "✗" in words(index.find("a", string="broken").find_parent(class_="docalc-row"))


def test_an_unfinished_derivation_says_what_is_left_and_fails_under_identifies(project):
    build, shown = derivation(project, "P(y | do(x)) = sum_z P(y | do(x), z) P(z)", ":identifies:")
    assert build.status == 1
    assert "still has an action" in words(shown.find(class_="docalc-false"))
    assert "Identified from" not in words(shown)
    assert not shown.find(class_="docalc-note-good")


@pytest.mark.parametrize(
    ("body", "status"), [("P(z | do(x)) = P(z)", "false"), ("P(y | do(x)) = P(y)\n= P(q)", "invalid")]
)
def test_a_flawed_block_that_is_no_exercise_shows_why(project, body, status):
    build, shown = derivation(project, body, ":flawed:")
    assert build.status == 1
    assert shown.find(class_=f"docalc-{status}")
    assert "Which step" not in words(shown)


def test_an_unreadable_first_formula_is_shown_with_its_error(project):
    _, shown = derivation(project, "P(q | do(x))\n= P(y)\n= sum_z P(y, z)")
    assert [each["class"][-1] for each in shown.select(".docalc-line")] == [
        "docalc-invalid",
        "docalc-unproved",
        "docalc-verified",
    ]


def test_a_quiz_accepts_every_right_answer_and_does_not_hide_a_failure(project):
    body = "P(y | do(x), w) = P(y | x)\n\nP(w | do(x)) = P(w)\n\nP(y) = P(x)"
    _, shown = derivation(project, body, ":quiz:", "X -> Y; W")
    first, second = (
        [*map(words, each.select("label.docalc-right"))] for each in shown.select(".docalc-choices")
    )
    assert "rules 1 and 2" in first
    assert "rule 1" not in first
    # W is joined to nothing, so the action can be dropped, or swapped and then dropped.
    assert {"rule 3", "rules 1 and 2"} <= set(second)
    assert shown.select_one("details.docalc-false[open]")


def test_only_the_terms_that_change_are_marked(project):
    _, shown = derivation(project, "sum_z P(y | x, z) P(z | do(x)) = sum_z P(y | z, x) P(z)")
    assert re.findall(r"docalc-changed}{(.*?)}", words(shown.find(class_="docalc-statement"))) == ["P(z)"]


def test_a_family_says_how_little_of_a_set_is_meant_or_tried(project):
    family = "variables X, Y, Z, W\nsets Z\nancestor(Z, X)\nancestor(X, Y)"
    text = f"# Page\n\n```{{do:family}}\n{family}\n```\n\nSo {{do:claim}}`ancestor(Z, Y)`.\n"
    shown = words(BeautifulSoup(project.write({"page.md": text}).build().read("page.html"), "html.parser"))
    assert r"Some member of \(Z\) is an ancestor of \(X\)" in shown
    assert r"So some member of \(Z\) is an ancestor of \(Y\)" in shown
    assert "(checked for up to 4 variables, so only one in each set)" in shown


def test_the_words_beside_an_assumption_or_a_definition_stay_on_the_page(project):
    body = """
        assume P(y | do(x)) = P(y | x)   (a coin chose the dose)
        risk = P(Y = 1 | do(x))          among adults
             = P(Y = 1 | x)              by assumption
    """
    build, shown = derivation(project, dedent(body))
    assert build.status == 0
    assert "a coin chose the dose" in words(shown)
    assert "among adults" in words(shown)
    assert "for all values of the symbols" in words(shown.find(class_="docalc-footer"))


def test_the_word_that_announces_a_definition_is_no_note(project):
    _, shown = derivation(project, "Let risk = P(z | do(x)) = P(z)")
    assert "definition" in words(shown)
    assert "author's note" not in words(shown)
