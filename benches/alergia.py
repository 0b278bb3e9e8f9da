"""The peer for finding a memory in a log: AALpy's state merging.

    pip install aalpy && python benches/alergia.py LOG.csv

The log is one that `markov-lab record` wrote.
"""

import csv
import sys
import time
from pathlib import Path

from aalpy.learning_algs import run_Alergia_GSM  # type: ignore[import-untyped]


def traces(log: Path) -> list[list[object]]:
    """Each episode as its first state, and then a pair of action and next state for each step."""
    episodes: dict[str, list[object]] = {}
    with log.open(newline="") as file:
        for row in csv.DictReader(file):
            episodes.setdefault(row["episode"], [row["state"]]).append((row["action"], row["next_state"]))
    return list(episodes.values())


def seconds(log: Path) -> float:
    """The time to learn an MDP from `log`, without that of reading it."""
    data = traces(log)
    began = time.perf_counter()
    run_Alergia_GSM(data, automaton_type="mdp")
    return time.perf_counter() - began


if __name__ == "__main__":
    print(f"{seconds(Path(sys.argv[1])):.2f} s")
