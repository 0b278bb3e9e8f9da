"""The same work through the command line, Python, the window and the page, at two sizes, by the clock."""

import importlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
import table
from interactive import page_report, window_report
from timing import best, goes_on, once

SEEDS = 4


@dataclass
class Work:
    """One feature, as each interface asks for it."""

    name: str
    step: str
    """`Open`, `Train` or a tab. The window and the page take a file's steps in turn."""
    command: str
    flags: dict[str, object] = field(default_factory=dict)


ON_A_SCENE = [
    Work("Open a grid and check it", "Open", "check"),
    Work("Solve", "Bellman", "solve"),
    Work("Find the best policy without memory", "Markov", "check", {"best": True}),
    Work("Find the memory", "Memory", "memory"),
    Work(f"A study of {SEEDS} seeds", "Study", "train", {"seeds": SEEDS}),
    # Last, because training begins the search for the best policy unless that is done.
    Work("Train", "Train", "train", {"seeds": 1}),
]
ON_A_LOG = [Work("Learn from a log", "Open", "learn"), Work("Check that log", "Markov", "check")]


def interfaces() -> None:
    table.begin("Each interface", ("Work", "Size", "Command line", "Python", "Window", "Page"))
    with TemporaryDirectory() as folder:
        for size, file, works in files(Path(folder)):
            steps = [work.step for work in works[1:]]
            drawn = window_report(file, *steps), page_report("bench-file.js", file, *steps)
            for work in works:
                cells = (
                    f"{it[work.step]['seconds']:.2f} s ({it[work.step]['longest_frame'] * 1e3:.0f})" for it in drawn
                )
                table.row(work.name, size, f"{command_line(work, file):.2f} s", f"{python(work, file):.2f} s", *cells)


def files(folder: Path) -> Iterator[tuple[str, Path, list[Work]]]:
    for side in (32, 101):
        yield f"{side * side:,} cells", inputs.locked_grid(folder, side, SEEDS), ON_A_SCENE
    for rows in (100_000, 1_000_000):
        once("record", "taxi", "--rows", rows, "--out", folder / "log.csv")
        yield f"{rows:,} rows", folder / "log.csv", ON_A_LOG


def command_line(work: Work, file: Path) -> float:
    words = (f"--{key}" if value is True else f"--{key}={value}" for key, value in work.flags.items())
    return best(work.command, file, "--json", *words).seconds


def python(work: Work, file: Path) -> float:
    function: Callable[..., object] = getattr(importlib.import_module("markov_lab"), work.command)
    times: list[float] = []
    while goes_on(times):
        began = time.perf_counter()
        function(file, progress=False, **work.flags)
        times.append(time.perf_counter() - began)
    return min(times)
