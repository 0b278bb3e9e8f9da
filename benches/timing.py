"""Running Markov Lab or a peer under a clock."""

import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent

Result = TypeVar("Result")


@dataclass
class Process:
    """One whole call of the command line."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: bytes

    def json(self) -> Any:
        return json.loads(self.output)

    def steps(self) -> int:
        return int(sum(run["steps"] for run in self.json()["runs"]))


@cache
def binary() -> str:
    """The release build of the command line, unless MARKOV_LAB_BIN names another."""
    if "MARKOV_LAB_BIN" in os.environ:
        return str(Path(os.environ["MARKOV_LAB_BIN"]).resolve())
    build = ["cargo", "build", "--release", "--no-default-features", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return str(next(path for line in messages if (path := json.loads(line).get("executable"))))


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def once(*arguments: object) -> Process:
    """GNU time reports the memory, since a child of Python would count Python's own."""
    call = ["time", "-f", "%M", binary(), *map(str, arguments)]
    # In a pipe, a long output would wait for Python to read it.
    with tempfile.TemporaryFile() as output:
        began, spent = time.perf_counter(), children_cpu_seconds()
        done = subprocess.run(call, check=False, stdout=output, stderr=subprocess.PIPE, text=True)
        seconds, cpu_seconds = time.perf_counter() - began, children_cpu_seconds() - spent
        if done.returncode:
            raise SystemExit(f"{' '.join(call[3:])} failed:\n{done.stderr}")
        output.seek(0)
        return Process(seconds, cpu_seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, output.read())


def goes_on(times: list[float]) -> bool:
    """Whether to repeat a call that has taken these times: three times unless it is long, and more if it is short."""
    return sum(times) < (4.0 if len(times) < 3 else 0.5) and len(times) < 10


def best(*arguments: object) -> Process:
    calls = [once(*arguments)]
    while goes_on([call.seconds for call in calls]):
        calls.append(once(*arguments))
    return min(calls, key=lambda call: call.seconds)


def peer(call: Callable[[], Result]) -> tuple[float, Result]:
    """The least CPU time that `call` takes, and what it gives."""
    times: list[float] = []
    while goes_on(times):
        began = time.thread_time()
        result = call()
        times.append(time.thread_time() - began)
    return min(times), result


def report_of(call: list[str], folder: Path) -> Any:
    """The JSON that another benchmark prints."""
    return json.loads(subprocess.run(call, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout)
