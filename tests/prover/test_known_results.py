from pathlib import Path

from tests.blocks import assert_as_marked


def test_known_results_are_verified_and_explained_by_rules():
    found = assert_as_marked(Path(__file__).with_name("results.md").read_text("utf-8"))
    assert [result for result in found if result.verified and "factorisation" in result.message] == []
