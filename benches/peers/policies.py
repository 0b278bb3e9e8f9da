"""Reading a row of a Q-table."""

import numba
import numpy as np


@numba.njit(inline="always")
def choose(q: np.ndarray, state: int, epsilon: float) -> int:
    if np.random.random() < epsilon:
        return np.random.randint(q.shape[1])
    best, action, ties = q[state, 0], 0, 1
    for other in range(1, q.shape[1]):
        if q[state, other] > best:
            best, action, ties = q[state, other], other, 1
        elif q[state, other] == best:
            ties += 1
            if np.random.randint(ties) == 0:
                action = other
    return action


@numba.njit(inline="always")
def value(q: np.ndarray, state: int) -> float:
    best: float = q[state, 0]
    for action in range(1, q.shape[1]):
        best = max(best, q[state, action])
    return best
