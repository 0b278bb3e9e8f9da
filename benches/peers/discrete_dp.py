"""QuantEcon's `DiscreteDP`, the peer for solving a world."""

from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP  # type: ignore[import-untyped]
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def grid(rows: list[str], slip: float, rewards: dict[str, float], gamma: float) -> Any:
    """A map as sparse pairs of state and action. `rewards` are for entering each kind of cell. `H` and `G` are ends."""
    cells, side = np.array([list(row) for row in rows]).ravel(), len(rows)
    states, ends, paid = np.arange(side * side), np.isin(cells, ["H", "G"]), np.array([rewards[it] for it in cells])
    pairs, successors, odds = [], [], []
    for action in range(4):
        for turn, probability in [(0, 1 - slip), (1, slip / 2), (3, slip / 2)]:
            down, right = MOVES[(action + turn) % 4]
            moved = np.clip(states // side + down, 0, side - 1) * side + np.clip(states % side + right, 0, side - 1)
            pairs.append(4 * states + action)
            successors.append(np.where(ends, states, moved))
            odds.append(np.full(len(states), probability))
    transitions = csr_matrix((np.concatenate(odds), (np.concatenate(pairs), np.concatenate(successors))))
    expected = np.where(np.repeat(ends, 4), 0.0, transitions @ paid)
    return DiscreteDP(expected, transitions, gamma, np.repeat(states, 4), np.tile(np.arange(4), len(states)))


def start_value(problem: Any) -> float:
    return float(problem.solve("modified_policy_iteration", epsilon=1e-8, max_iter=100_000).v[0])
