"""The worlds that the numba loops train in."""

from typing import Any

import gymnasium as gym
import numba
import numpy as np

# For each state, action and outcome: the next state, the reward and whether the episode ends. Then the start states.
Model = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]

MAX_STEPS = 200
GYMNASIUM_NAMES = {"cliff": "CliffWalking-v1", "taxi": "Taxi-v4", "frozen-lake-8x8": "FrozenLake8x8-v1"}


def model_of(scene: str) -> Model:
    """Gymnasium's transitions as arrays. In these worlds an action's outcomes are equally likely."""
    env: Any = gym.make(GYMNASIUM_NAMES[scene]).unwrapped
    width = max(len(outcomes) for row in env.P.values() for outcomes in row.values())
    shape = (env.observation_space.n, env.action_space.n, width)
    successors, rewards, ends = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, bool)
    for at in np.ndindex(shape):
        outcomes = env.P[at[0]][at[1]]
        _, successors[at], rewards[at], ends[at] = outcomes[at[2] % len(outcomes)]
    return successors, rewards, ends, np.flatnonzero(env.initial_state_distrib)


@numba.njit(inline="always")
def outcome(outcomes: int) -> int:
    return int(np.random.random() * outcomes) if outcomes > 1 else 0


@numba.njit(inline="always")
def drive(x: float, v: float, action: int) -> tuple[float, float]:
    v = min(max(v + (action - 1) * 0.001 - np.cos(3 * x) * 0.0025, -0.07), 0.07)
    x = min(max(x + v, -1.2), 0.6)
    return x, 0.0 if x == -1.2 and v < 0 else v
