"""The window and the page, by the clock. benches/window.rs and tests/browser/bench.js take the measurements."""

import os
import shutil
import subprocess
import sys
from typing import Any

import table
from timing import ROOT, best, binary, report_of
from training import flags

# What tests/browser/bench.js trains.
BROWSER_RUNS: dict[str, list[object]] = {
    "cliff": ["--agent", "q-learning", "--episodes", 5_000_000],
    "pong": ["--episodes", 500_000],
    "mountain-car": [],
}
# Two thirds of the time that the page took with Bevy's renderer in it.
FIRST_FRAME = 3.4
SLIDER = "A slider in `pong`, until its 30-seed bands are redrawn"


def page_report(script: str, *arguments: object) -> Any:
    if "MARKOV_LAB_DIST" not in os.environ:
        subprocess.run([ROOT / "scripts" / "build-web"], check=True, stdout=sys.stderr)
        os.environ["MARKOV_LAB_DIST"] = str(ROOT / "dist")
    os.environ["MARKOV_LAB_BIN"] = binary()
    return report_of(["node", script, *map(str, arguments)], ROOT / "tests" / "browser")


def window_report(*arguments: object) -> Any:
    is_headless = "DISPLAY" not in os.environ and shutil.which("xvfb-run")
    display = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"] if is_headless else []
    return report_of([*display, "cargo", "bench", "--bench", "window", "--", *map(str, arguments)], ROOT)


def browser() -> None:
    report = page_report("bench.js")
    table.begin("The browser")
    native = best("train", "pong", "--episodes", 500_000, "--seeds", 8).seconds
    table.times("A study of `pong` against `train`, both on every core", report["long_study_seconds"], native, 0.6)
    for scene, rate in report["steps_a_second"].items():
        process = best("train", scene, "--threads", 1, "--json", *BROWSER_RUNS[scene])
        table.rates(f"Training `{scene}` on the stage against `train`", rate, process.steps() / process.seconds, 0.5)
    table.amount(SLIDER, "", report["pong_study"]["seconds"], 1.5, "s")
    table.amount("What a visitor downloads", "gzipped", report["gzipped_bytes"] / 1e6, 5, "MB")
    table.amount("From the request to the first frame", "at 10 Mbit/s", report["first_frame_seconds"], FIRST_FRAME, "s")


def window() -> None:
    report = window_report()
    table.begin("The window")
    fast = report["full_speed"]
    process = best("train", *flags("cliff", 10_000_000, alpha=0.1, gamma=0.99, epsilon=0.1))
    rates = fast["steps"] / fast["seconds"], process.steps() / process.seconds
    table.rates("Training `cliff` at full speed against `train`", *rates, 0.5)
    table.amount("Its longest frame meanwhile", "the longest wait for input", fast["longest_frame"] * 1e3, 100, "ms")
    for scene in ("pong", "mountain-car"):
        table.amount(f"The whole default training of `{scene}`", "", report[scene.replace("-", "_")]["seconds"], 1, "s")
    table.amount(SLIDER, "", report["study"]["seconds"], 0.5, "s")
    work = report["large_grid"]["median_work"] * 1e3
    table.amount("Our systems and panels on a 128×128 grid", "median frame", work, 4, "ms")
