"""The scenes and logs that the benchmark makes, each the same on every run."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

SLIP = 0.2
# For entering a cell of each kind. Under the usual rewards the nearest hole is best, which is quick to find.
USUAL_REWARDS = {"S": -0.01, ".": -0.01, "H": 0.0, "G": 1.0}
GOAL_ONLY = {"S": 0.0, ".": 0.0, "H": 0.0, "G": 1.0}


def walled_map(side: int) -> list[str]:
    """Scattered walls, from one corner to the other."""
    return cornered(np.where((np.arange(side)[:, None] * 31 + np.arange(side) * 17) % 23 == 5, "#", "."))


def holed_map(side: int) -> list[str]:
    """3% holes, from one corner to the other."""
    return cornered(np.where(np.random.default_rng(1).random((side, side)) < 0.03, "H", "."))


def cornered(cells: np.ndarray) -> list[str]:
    cells[0, 0], cells[-1, -1] = "S", "G"
    return ["".join(row) for row in cells]


def grid(folder: Path, rows: list[str], gamma: float, rewards: dict[str, float] = USUAL_REWARDS) -> Path:
    paid = f"(step: {rewards['.']}, hole: {rewards['H']}, goal: {rewards['G']})"
    world, path = f"Grid(map: {json.dumps(rows)}, slip: {SLIP}, rewards: {paid})", folder / "grid.ron"
    training = f"(gamma: {gamma}, max_steps: {4 * len(rows)})"
    path.write_text(f'(version: 1, name: "grid", world: {world}, training: {training})')
    return path


def locked_grid(folder: Path, side: int, seeds: int) -> Path:
    """A slippery map whose goal is behind a door, with the key in a far corner, and an agent that sees only its cell."""
    cells = np.array([list(row) for row in walled_map(side)])
    cells[-1, 0], cells[-1, -2], cells[-2, -1] = "K", "D", "#"
    world, path = f"Grid(map: {json.dumps(cornered(cells))}, slip: {SLIP})", folder / "locked.ron"
    training, agent = f"(gamma: 0.99, episodes: 5000, max_steps: {8 * side})", '(name: "cell", observe: ["position"])'
    path.write_text(
        f'(version: 1, name: "locked", world: {world}, training: {training}, seeds: {seeds}, agents: [{agent}])'
    )
    return path


def log(path: Path, header: str, layout: str, columns: Iterable[np.ndarray]) -> Path:
    with path.open("w") as file:
        file.write(header + "\n")
        file.writelines(layout % cells + "\n" for cells in zip(*(column.tolist() for column in columns), strict=True))
    return path


def scattered(folder: Path, rows: int, states: int) -> Path:
    """One long walk with four actions, in which any state may follow any other. Hardly a transition recurs."""
    chance = np.random.default_rng(1)
    path, actions = chance.integers(states, size=rows + 1), chance.integers(4, size=rows)
    columns = [path[:-1], actions, chance.normal(size=rows), path[1:]]
    return log(folder / "scattered.csv", "state,action,reward,next_state", "s%d,a%d,%.3f,s%d", columns)


def machines(folder: Path, count: int) -> Path:
    """So many machines for 20 weeks, shuffled. The state is wear and load, of which two columns are noisy readings."""
    chance, weeks = np.random.default_rng(1), []
    load, wear = (chance.random(count) < 0.4).astype(int), np.zeros(count, int)
    site, first = chance.choice(["north", "south", "west"], count), chance.integers(60, size=count)
    for week in range(20):
        serviced = chance.random(count) < np.array([0.03, 0.08, 0.2, 0.6])[wear]
        profit = chance.normal(np.where(serviced, -120, np.array([100, 85, 50, -60])[wear]), 10)
        day = (np.datetime64("2024-01-01") + first + 7 * week).astype("U10")
        readings = chance.normal(2 + 1.5 * wear, 0.5), chance.normal(60 + 10 * load, 3)
        state = np.array(["low", "high"])[load], wear
        weeks.append([np.arange(count), day, site, *state, *readings, np.where(serviced, "service", "run"), profit])
        wear = np.where(serviced, 0, np.minimum(3, wear + (chance.random(count) < np.array([0.12, 0.35])[load])))
    order = chance.permutation(20 * count)
    columns = (np.concatenate(column)[order] for column in zip(*weeks, strict=True))
    header = "machine,timestamp,site,load,wear,vibration,temperature,action,profit"
    return log(folder / "machines.csv", header, "M%04d,%s,%s,%s,%d,%.2f,%.1f,%s,%.2f", columns)
