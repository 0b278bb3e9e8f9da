"""Times Markov Lab beside its peers, and prints each ratio against its target.

    python benches/run.py [PART ...]

With no argument it runs every part. See docs/performance.md for what each needs.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import alergia
import peers
import prediction_peers

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 3
# The peers' settings. Each scene has the agent to train, and a budget that takes the peer about half a second.
RATES = ["--alpha", "0.1", "--gamma", "0.99", "--initial-q", "0", "--max-steps", "200"]
SETTINGS = [*RATES, "--epsilon", "0.1"]
SCENES = {
    "cliff": ("q-learning", 1_000_000),
    "taxi": ("agent", 1_000_000),
    "frozen-lake-8x8": ("agent", 200_000),
    "mountain-car": ("coarse", 100_000),
}

# What tests/browser/bench.js trains.
BROWSER_RUNS: dict[str, list[object]] = {
    "cliff": ["--agent", "q-learning", "--episodes", 5_000_000],
    "pong": ["--episodes", 500_000],
    "mountain-car": [],
}
# Two thirds of the time that the page took with Bevy's renderer in it.
FIRST_FRAME = 3.4


@dataclass
class Timed:
    seconds: float
    peak_megabytes: float
    output: str


@cache
def binary() -> str:
    """The release build, unless MARKOV_LAB_BIN names another."""
    if "MARKOV_LAB_BIN" in os.environ:
        return os.environ["MARKOV_LAB_BIN"]
    build = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return str(next(path for line in messages if (path := json.loads(line).get("executable"))))


def once(*arguments: object) -> Timed:
    """One whole process. GNU time reports its memory, since a child of Python would count Python's own."""
    began = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", binary(), *map(str, arguments)], check=True, capture_output=True, text=True
    )
    return Timed(time.perf_counter() - began, int(done.stderr.split()[-1]) / 1000, done.stdout)


def best(*arguments: object) -> Timed:
    return min((once(*arguments) for _ in range(REPEATS)), key=lambda timed: timed.seconds)


def training(scene: str, *more: object, episodes: int | None = None) -> list[object]:
    agent, budget = SCENES[scene]
    return [scene, "--agent", agent, "--episodes", episodes or budget, *SETTINGS, "--json", *more]


def steps_of(timed: Timed) -> int:
    return int(sum(run["steps"] for run in json.loads(timed.output)["runs"]))


def rate(scene: str, *more: object, episodes: int | None = None) -> float:
    timed = best("train", *training(scene, "--threads", 1, *more, episodes=episodes))
    return steps_of(timed) / timed.seconds


def row(work: str, measured: str, figure: float, target: float, unit: str = "x") -> None:
    met = figure >= target if unit == "x" else figure <= target
    bound = "at least" if unit == "x" else "at most"
    print(
        f"| {work} | {measured} | {figure:.2f}{unit} | {bound} {target:g}{unit}{'' if met else ': MISSED'} |",
        flush=True,
    )


def millions(ours: float, theirs: float) -> str:
    return f"{ours / 1e6:.0f} against {theirs / 1e6:.0f} million steps/s"


def train() -> None:
    for scene, (_, episodes) in SCENES.items():
        trainer = peers.numba_trainer(scene)
        theirs = max(peers.steps_per_second(trainer, episodes) for _ in range(REPEATS))
        for work, ours, target in [
            ("one run", rate(scene), 2),
            ("16 seeds on one core", rate(scene, "--seeds", 16), 3),
        ]:
            row(f"`{scene}`, {work}, against numba", millions(ours, theirs), ours / theirs, target)


def threads() -> None:
    with tempfile.TemporaryDirectory() as folder:
        one, two = (
            best("sweep", *training("taxi", "--seeds", 16, "--threads", n, "--out", folder)).seconds for n in (1, 2)
        )

    def apart() -> float:
        call = [binary(), "train", *map(str, training("taxi", "--seeds", 8, "--threads", 1))]
        began = time.perf_counter()
        for process in [subprocess.Popen(call, stdout=subprocess.DEVNULL) for _ in range(2)]:
            process.wait()
        return time.perf_counter() - began

    processes = one / min(apart() for _ in range(REPEATS))
    row(
        "A sweep on two threads against one",
        f"two processes reach {processes:.2f}x",
        one / two,
        min(1.8, round(processes, 2)),
    )


def algorithms() -> None:
    base = {scene: rate(scene) for scene in SCENES}
    for algorithm in ("sarsa", "expected-sarsa", "double-q"):
        ratio, scene = min((rate(scene, "--algorithm", algorithm) / base[scene], scene) for scene in SCENES)
        row(
            f"`{algorithm}` against Q-learning, at worst (`{scene}`)",
            millions(ratio * base[scene], base[scene]),
            ratio,
            0.5,
        )


def sweeping() -> None:
    """The cliff and the taxi are soon solved, and then the queue is empty. On the lake it never is."""
    flags = ["--algorithm", "prioritised-sweeping", "--planning-steps", peers.PLANNING_STEPS]
    for scene, episodes in [("cliff", 1_000_000), ("taxi", 500_000), ("frozen-lake-8x8", 10_000)]:
        theirs = max(peers.steps_per_second(peers.numba_sweeper(scene), episodes) for _ in range(REPEATS))
        ours = rate(scene, *flags, episodes=episodes)
        measured = f"{ours / 1e6:.1f} against {theirs / 1e6:.1f} million steps/s"
        row(f"`{scene}`, prioritised sweeping, against numba", measured, ours / theirs, 2)


def tiles() -> None:
    for algorithm, lambda_, episodes in [("sarsa", 0.0, 100_000), ("sarsa-lambda", 0.9, 20_000)]:
        theirs = max(peers.steps_per_second(peers.tile_trainer(lambda_), episodes) for _ in range(REPEATS))
        flags = ["--tilings", 8, "--algorithm", algorithm, *(["--lambda", lambda_] if lambda_ else [])]
        ours = rate("mountain-car", *flags, episodes=episodes)
        row(f"`{algorithm}` on 8 tilings of the car, against numba", millions(ours, theirs), ours / theirs, 2)


def bandits() -> None:
    """Ours also draws a world for each seed, and scores its greedy policy exactly at each point of the curve."""
    for agent, c in [("ε 0.1", 0.0), ("ucb", 2.0)]:
        theirs = max(peers.steps_per_second(peers.bandit_trainer(c), 10_000) for _ in range(REPEATS))
        ours = 1e7 / best("train", "bandit", "--agent", agent, "--seeds", 10_000, "--threads", 1).seconds
        row(f"`bandit`, `{agent}`, 10,000 seeds, against numba", millions(ours, theirs), ours / theirs, 2)
    row("`bandit`, five agents and 2,000 seeds", "whole process", best("train", "bandit").seconds, 1, " s")


def gradients() -> None:
    for algorithm in ("reinforce", "actor-critic"):
        for scene, episodes in [("taxi", 50_000), ("frozen-lake-8x8", 100_000)]:
            trainer = peers.gradient_trainer(scene, algorithm)
            theirs = max(peers.steps_per_second(trainer, episodes, alpha=0.01) for _ in range(REPEATS))
            flags = ["--algorithm", algorithm, "--alpha", 0.01, "--gamma", 0.99, "--max-steps", 200, "--json"]
            timed = best("train", scene, "--episodes", episodes, "--curve-points", 1, *flags)
            ours = steps_of(timed) / timed.seconds
            row(f"`{scene}`, `{algorithm}`, against numba", millions(ours, theirs), ours / theirs, 2)


def prediction() -> None:
    """The predictors, and the Sarsas that share their code. Those explore with ε 0.3, which makes for long traces."""
    for scene in ("taxi", "frozen-lake-8x8"):
        model = peers.model_of(scene)
        for algorithm in ("td", "mc-prediction", "n-step-td", "td-lambda", "n-step-sarsa", "sarsa-lambda"):
            explores = "sarsa" in algorithm
            episodes = 500_000 if explores or scene != "taxi" else 100_000
            peer = partial(getattr(prediction_peers, algorithm.replace("-", "_")), model)
            theirs = max(peers.steps_per_second(peer, episodes, epsilon=0.3) for _ in range(REPEATS))
            flags = ["--algorithm", algorithm, "--episodes", episodes, *RATES, *(["--epsilon", 0.3] * explores)]
            timed = best("train", scene, "--threads", 1, "--json", *flags)
            ours = steps_of(timed) / timed.seconds
            row(f"`{algorithm}` on `{scene}`, against numba", millions(ours, theirs), ours / theirs, 2)


def softmax() -> None:
    """At a low temperature one action nearly always outweighs the rest. At a high one, all must be weighed."""
    trainer, episodes = peers.softmax_trainer("taxi"), 500_000
    for temperature in (0.1, 2.0):
        theirs = max(peers.steps_per_second(trainer, episodes, 0.1, 0.99, temperature) for _ in range(REPEATS))
        flags = ["--exploration", "softmax", "--temperature", temperature, "--alpha", 0.1, "--gamma", 0.99]
        timed = best("train", "taxi", *flags, "--initial-q", 0, "--episodes", episodes, "--threads", 1, "--json")
        ours = steps_of(timed) / timed.seconds
        row(f"`taxi`, softmax at temperature {temperature:g}, against numba", millions(ours, theirs), ours / theirs, 2)


def report_of(call: list[str], folder: Path) -> Any:
    output = subprocess.run(call, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output)


def window() -> None:
    display = (
        []
        if "DISPLAY" in os.environ or not shutil.which("xvfb-run")
        else ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"]
    )
    report = report_of([*display, "cargo", "bench", "--bench", "window"], ROOT)
    ours, line = report["full_speed"]["steps"] / report["full_speed"]["seconds"], rate("cliff", episodes=10_000_000)
    row("The window at full speed against `train`", millions(ours, line), ours / line, 0.5)
    row(
        "Its longest frame meanwhile",
        "so the longest wait for input",
        report["full_speed"]["longest_frame"] * 1e3,
        100,
        " ms",
    )
    for scene in ("pong", "mountain_car"):
        row(
            f"The whole default training of `{scene.replace('_', '-')}` in the window",
            "",
            report[scene]["seconds"],
            1,
            " s",
        )
    row("A slider in `pong`, until its 30-seed bands are redrawn", "native", report["study"]["seconds"], 0.5, " s")
    row("Our systems and panels on a 128×128 grid", "median frame", report["large_grid"]["median_work"] * 1e3, 4, " ms")


def browser() -> None:
    subprocess.run([ROOT / "scripts" / "build-web"], check=True, stdout=sys.stderr)
    os.environ["MARKOV_LAB_BIN"] = binary()
    report = report_of(["node", "bench.js"], ROOT / "tests" / "browser")
    for scene, ours in report["steps_a_second"].items():
        timed = best("train", scene, "--threads", 1, "--json", *BROWSER_RUNS[scene])
        native = steps_of(timed) / timed.seconds
        row(f"The browser against `train`, on `{scene}`", millions(ours, native), ours / native, 0.5)
    row(
        "A slider in `pong`, until its 30-seed bands are redrawn", "browser", report["pong_study"]["seconds"], 1.5, " s"
    )
    ours, line = report["long_study_seconds"], best("train", "pong", "--episodes", 500_000, "--seeds", 8).seconds
    row("A study in the browser against `train`, on every core", f"{ours:.1f} against {line:.1f} s", line / ours, 0.6)
    row("What a visitor downloads", "gzipped", report["gzipped_bytes"] / 1e6, 5, " MB")
    row("From the request to the first frame", "at 10 Mbit/s", report["first_frame_seconds"], FIRST_FRAME, " s")


def grid(folder: Path, side: int) -> Path:
    """A slippery grid with scattered walls, from one corner to the other."""
    rows = [["#" if (row * 31 + column * 17) % 23 == 5 else "." for column in range(side)] for row in range(side)]
    rows[0][0], rows[-1][-1] = "S", "G"
    path = folder / f"grid-{side}.ron"
    world = f"Grid(map: {json.dumps([''.join(row) for row in rows])}, slip: 0.2)"
    path.write_text(f'(version: 1, name: "grid", world: {world}, training: (gamma: 0.99, max_steps: {side * 4}))')
    return path


def machines(folder: Path, count: int) -> Path:
    """A log of so many machines for 20 weeks, shuffled. They wear faster under a high load."""
    chance, rows = random.Random(1), []
    for machine in range(count):
        load, wear, site = int(chance.random() < 0.4), 0, chance.choice(["north", "south", "west"])
        for week in range(20):
            serviced = chance.random() < [0.03, 0.08, 0.2, 0.6][wear]
            profit = chance.gauss(-120 if serviced else [100, 85, 50, -60][wear], 10)
            readings = f"{site},{load},{wear},{chance.gauss(60 + 10 * load, 3):.1f}"
            rows.append(f"M{machine},{week},{readings},{'service' if serviced else 'run'},{profit:.2f}\n")
            wear = 0 if serviced else min(3, wear + int(chance.random() < [0.12, 0.35][load]))
    chance.shuffle(rows)
    path = folder / "machines.csv"
    path.write_text("episode,week,site,load,wear,temperature,action,reward\n" + "".join(rows))
    return path


def jobs(folder: Path, scale: int) -> Iterator[tuple[str, list[object]]]:
    """Each command on an input of the usual size times `scale`. Later ones read what earlier ones wrote."""
    scene, agent, log = grid(folder, round(64 * scale**0.5)), folder / "agent.ron", folder / "log.csv"
    yield "Start-up (`scenes`)", ["scenes"]
    yield "`solve`, a slippery grid of 4,096 cells", ["solve", scene, "--json"]
    yield "`check`, that grid", ["check", scene]
    yield "Saving its agent (`train --episodes 0 --save`)", ["train", scene, "--episodes", 0, "--save", agent]
    yield "Opening that agent (`export`)", ["export", agent, folder / "q.npy"]
    yield "`record`, 400,000 rows of tic-tac-toe", ["record", "tic-tac-toe", "--rows", 400_000 * scale, "--out", log]
    yield "`learn`, that log", ["learn", log]
    yield "`check`, that log", ["check", log]
    shuffled = [machines(folder, 20_000 * scale), "--last-row", "cut", "--state-column"]
    yield "`learn`, 400,000 shuffled rows of machines", ["learn", *shuffled, "wear,load"]
    yield "`check`, that log without its load, until it names that column", ["check", *shuffled, "wear"]


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "key.csv"
        once("record", "key-door", "--agent", "position", "--rows", 200_000, "--out", log)
        ours = best("memory", log, "--json")
        theirs = min(alergia.seconds(log) for _ in range(REPEATS))
    if json.loads(ours.output)["states"] != 2:
        sys.exit("The key was not found.")
    measured = f"{ours.seconds:.2f} against {theirs:.2f} s"
    row("`memory`, 200,000 rows of `key-door`, against AALpy", measured, theirs / ours.seconds, 2)


def scaling() -> None:
    print("\n| Whole process | Usual size | Ten times as large |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        usual, large = ([(name, best(*call)) for name, call in jobs(Path(folder), scale)] for scale in (1, 10))
    for (name, small), (_, big) in zip(usual, large, strict=True):
        cells = (f"{timed.seconds * 1e3:,.0f} ms, {timed.peak_megabytes:.0f} MB" for timed in (small, big))
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parts: list[Callable[[], None]] = [train, threads, algorithms, prediction, sweeping, tiles, softmax, bandits]
    parts += [gradients, window, browser, memory, scaling]
    names = [part.__name__ for part in parts]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(names)}")
    chosen = parser.parse_args().parts or names
    if unknown := set(chosen) - set(names):
        parser.error(f"there is no part {', '.join(unknown)}")
    if not shutil.which("time"):
        sys.exit("This needs GNU time, which Debian packages as `time`.")
    binary()
    print("| Work | Measured | Result | Target |\n|---|---|---|---|")
    for part in parts:
        if part.__name__ in chosen:
            part()


if __name__ == "__main__":
    main()
