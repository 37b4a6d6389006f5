"""Names across pages, and what is checked again after an edit."""

from sphinx_docalc.notation.text.macros import NO_MACROS
from sphinx_docalc.project.checker import Checker
from sphinx_docalc.project.steps import judging
from tests.blocks import block, declarations

CONFOUNDED, MEDIATED = "Z -> X -> Y; Z -> Y", "X -> Z -> Y"
ADJUSTED = "P(y | do(x)) = sum_z P(y | x, z) P(z)"


def check(checker=None, **pages):
    declared = [each for name, text in pages.items() for each in declarations(text, name)]
    return (checker or Checker()).check(declared, NO_MACROS)


def statuses(page, **pages):
    return [v.status for key, outcome in check(**pages).items() if key.page == page for v in outcome.verdicts]


def test_a_name_means_the_pages_own_or_else_the_only_one():
    step = block("derivation", ADJUSTED, graph="g")
    good, bad = block("graph", CONFOUNDED, "g"), block("graph", MEDIATED, "g")
    assert statuses("a", a=step, b=good) == ["verified"]
    assert statuses("a", a=step + bad, b=good) == ["false"]
    assert statuses("a", a=step, b=good, c=bad) == ["invalid"]
    assert statuses("a", a=block("derivation", ADJUSTED), b=good) == ["invalid"]


def test_a_broken_graph_hides_the_one_above_it():
    page = block("graph", CONFOUNDED) + block("graph", "X -> Y -> X") + block("derivation", ADJUSTED)
    assert statuses("a", a=page) == ["invalid", "unproved"]


def test_only_what_an_edit_touches_is_checked_again(monkeypatch):
    judged, judge = [], judging.judge_equality
    monkeypatch.setattr(judging, "judge_equality", lambda *given: judged.append(given) or judge(*given))
    checker = Checker()
    pages = {
        "a": block("graph", CONFOUNDED, "g") + block("derivation", ADJUSTED, "adjusted"),
        "b": block("graph", f"{CONFOUNDED}; W") + block("derivation", f"{ADJUSTED} by lemma adjusted"),
        "c": block("graph", "X -> Y") + block("derivation", "P(y | do(x)) = P(y | x)"),
    }

    def work(**edits):
        judged.clear()
        outcomes = check(checker, **pages | edits)
        return len(judged), sum(not outcome.ok for outcome in outcomes.values())

    assert work() == (3, 0)
    assert work(a="\nMoved down.\n\n" + pages["a"]) == (0, 0)
    assert work(a=pages["a"].replace(CONFOUNDED, MEDIATED)) == (2, 2)


def test_a_quiz_accepts_every_right_answer_and_no_other():
    page = block("graph", "X; Y") + block("derivation", "P(y | do(x)) = P(y | x)", quiz=True)
    (step,) = [*check(a=page).values()][1].content.chains[0].steps
    right = [sorted(choice.citation.rules) for choice in step.choices if choice.verdict.verified]
    assert right == [[2]]
    assert len(step.choices) == 4


def test_a_quiz_asks_nothing_about_a_step_that_is_only_evaluated():
    page = block("model", "X ~ Bernoulli(0.5)", "m") + block(
        "derivation", "P(X = 1) = 0.5", model="m", quiz=True
    )
    (step,) = [*check(a=page).values()][1].content.chains[0].steps
    assert (step.verdict.verified, step.choices) == (True, ())
