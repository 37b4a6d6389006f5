"""The long differential run: `python -m tests.benchmarks.soundness [COUNT] [SEED]`."""

import sys
from collections import Counter

from tests import differential

wanted, seed = int(sys.argv[1]) if sys.argv[1:] else 1_000_000, sys.argv[2] if sys.argv[2:] else "0"
statuses, wrong, missed, true_steps, part = Counter(), 0, 0, 0, 0
while statuses.total() < wanted:
    tally = differential.run(f"{seed}-{part}", rounds=100)
    for page in (*tally.wrong, *tally.missed):
        print(page, end="\n\n")
    statuses, true_steps, part = statuses + tally.statuses, true_steps + tally.true_steps, part + 1
    wrong, missed = wrong + len(tally.wrong), missed + len(tally.missed)
    print(
        f"{statuses.total():,} checked, {wrong} wrong, {missed} of {true_steps:,} true steps missed",
        flush=True,
    )
for (kind, status), number in sorted(statuses.items()):
    print(f"{kind}, {status}: {number:,}")
sys.exit(bool(wrong))
