"""`python -m tests.benchmarks [NAME...]` prints the figures of the manual's page on speed."""

import argparse
import platform
import random
from importlib import import_module

NAMES = ("separation", "identification", "steps", "features", "builds", "limits")

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(NAMES)}; default: all")
parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a fresh one")
options = parser.parse_args()
if unknown := set(options.names).difference(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()}")
print(f"Python {platform.python_version()} on {platform.machine()}, seed {options.seed}")
for name in options.names or NAMES:
    print(f"\n## {name}\n", flush=True)
    import_module(f"tests.benchmarks.{name}").run(random.Random(options.seed))
