"""The commands other than training: against their peers and targets, and at two sizes."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
import table
from peers import alergia, discrete_dp
from timing import best, once, peer

MACHINE_COLUMNS = ["--last-row", "cut", "--episode-column", "machine", "--reward-column", "profit"]


def commands() -> None:
    table.begin("Solving, and learning from logs")
    with TemporaryDirectory() as folder:
        for measure in (solve, learn, memory):
            measure(Path(folder))


def solve(folder: Path) -> None:
    rows, gamma = inputs.holed_map(200), 0.999
    for paid, rewards in [("each step costs", inputs.USUAL_REWARDS), ("only the goal pays", inputs.GOAL_ONLY)]:
        scene = inputs.grid(folder, rows, gamma, rewards)
        problem = discrete_dp.grid(rows, inputs.SLIP, rewards, gamma)
        theirs, value = peer(partial(discrete_dp.start_value, problem))
        whole, unsolved = best("solve", scene, "--json"), best("solve", scene, "--json", "--sweeps", 1)
        if not math.isclose(whole.json()["start_value"], value, abs_tol=1e-8):
            raise SystemExit(f"The start is worth {whole.json()['start_value']}, but {value} to QuantEcon.")
        table.times(f"`solve --json`, 200×200 where {paid}, against QuantEcon", whole.cpu_seconds, theirs, 1)
        table.times("Its solver alone", whole.cpu_seconds - unsolved.cpu_seconds, theirs, 2)
    small = best("solve", inputs.grid(folder, inputs.walled_map(64), 0.99), "--json")
    table.amount("`solve --json`, 64×64 with walls", "CPU time", small.cpu_seconds * 1e3, 61, "ms")


def learn(folder: Path) -> None:
    for states in (20_000, 200_000):
        process = best("learn", inputs.scattered(folder, 2_000_000, states), "--json")
        work = f"`learn`, two million nearly distinct transitions among {states:,} states"
        table.amount(work, "CPU time", process.cpu_seconds, 3, "s")
        table.amount("Its memory", "peak", process.peak_megabytes, 300, "MB")


def memory(folder: Path) -> None:
    log = folder / "key.csv"
    once("record", "key-door", "--agent", "position", "--rows", 200_000, "--out", log)
    process = best("memory", log, "--json")
    if process.json()["states"] != 2:
        raise SystemExit("The key was not found.")
    theirs, _ = peer(partial(alergia.learn, alergia.traces(log)))
    table.times("`memory`, 200,000 rows of `key-door`, against AALpy", process.cpu_seconds, theirs, 2)


def scaling() -> None:
    table.begin("Each command at two sizes", ("Whole process", "Usual size", "Ten times as large", "Growth"))
    with TemporaryDirectory() as folder:
        usual, large = ([(name, best(*call)) for name, call in calls(Path(folder), scale)] for scale in (1, 10))
    for (name, small), (_, big) in zip(usual, large, strict=True):
        cells = (f"{it.cpu_seconds * 1e3:,.0f} ms, {it.peak_megabytes:.0f} MB" for it in (small, big))
        table.row(name, *cells, f"{big.cpu_seconds / small.cpu_seconds:.1f}x")


def calls(folder: Path, scale: int) -> Iterator[tuple[str, list[object]]]:
    """Each command on an input of the usual size times `scale`. Later ones read what earlier ones wrote."""
    scene = inputs.grid(folder, inputs.walled_map(round(64 * scale**0.5)), 0.99)
    agent, log, learned = folder / "agent.ron", folder / "log.csv", folder / "learned.ron"
    yield "Start-up (`scenes`)", ["scenes"]
    yield "`solve`, a slippery grid of 4,096 cells", ["solve", scene, "--json"]
    yield "`check`, that grid", ["check", scene]
    yield "`memory`, that grid", ["memory", scene]
    yield "`train --save`, that grid, for 1,000 episodes", ["train", scene, "--episodes", 1000, "--save", agent]
    yield "`eval`, that agent", ["eval", agent]
    yield "`export`, that agent", ["export", agent, folder / "q.npy"]
    swept = ["--alpha", "0.1,0.5", "--seeds", 10 * scale, "--out", folder / "sweep"]
    yield "`sweep`, `cliff` with two step sizes and 10 seeds", ["sweep", "cliff", *swept]
    yield "`record`, 400,000 rows of tic-tac-toe", ["record", "tic-tac-toe", "--rows", 400_000 * scale, "--out", log]
    yield "`learn --save`, that log", ["learn", log, "--save", learned]
    yield "`check`, that log", ["check", log]
    yield "`predict --table`, that log", ["predict", learned, "--table", log, "--out", folder / "predicted.csv"]
    shuffled = [inputs.machines(folder, 20_000 * scale), *MACHINE_COLUMNS, "--state-column"]
    yield "`learn`, 400,000 shuffled rows of machines", ["learn", *shuffled, "wear,load"]
    yield "`check`, that log", ["check", *shuffled, "wear,load"]
    yield "`check`, that log without its load, until it names that column", ["check", *shuffled, "wear"]
