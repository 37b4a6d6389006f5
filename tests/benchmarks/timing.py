"""CPU time, in this process or in another."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import median


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def side_by_side(*works, rounds=7):
    """The median time of each. They take turns, so that a busy spell slows them alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [median(each) for each in zip(*times, strict=True)]


@dataclass
class Process:
    seconds: float
    megabytes: float
    status: int
    output: str


def python(*arguments, before=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | environment, preexec_fn=before, **pipes) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return Process(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, child.returncode, output)


def duration(time):
    unit, scale = ("s", 1) if time >= 1 else ("ms", 1e3) if time >= 1e-4 else ("µs", 1e6)
    return f"{time * scale:.3g} {unit}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")
