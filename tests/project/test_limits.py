import pytest

from tests.benchmarks.hard_cases import HARD_CASES
from tests.blocks import results


@pytest.mark.parametrize("name", HARD_CASES)
def test_a_hard_case_fails_with_a_short_located_message(name):
    failures = [result for result in results(HARD_CASES[name]) if not result.verified]
    assert failures
    assert all(
        0 < len(each.message) < 6_000 and each.line <= HARD_CASES[name].count("\n") for each in failures
    )
