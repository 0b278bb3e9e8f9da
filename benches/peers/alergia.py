"""AALpy's state merging, the peer for finding a memory in a log that `markov-lab record` wrote."""

import csv
import warnings
from pathlib import Path

from aalpy.learning_algs import run_Alergia_GSM  # type: ignore[import-untyped]


def traces(log: Path) -> list[list[object]]:
    """Each episode as its first state, and then a pair of action and next state for each step."""
    episodes: dict[str, list[object]] = {}
    with log.open(newline="") as file:
        for row in csv.DictReader(file):
            episodes.setdefault(row["episode"], [row["state"]]).append((row["action"], row["next_state"]))
    return list(episodes.values())


def learn(episodes: list[list[object]]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Automaton is not input-complete")
        run_Alergia_GSM(episodes, automaton_type="mdp")
