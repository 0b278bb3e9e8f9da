"""Q-learning, and the other rules that look one step ahead."""

import numba
import numpy as np

from .policies import choose, value
from .worlds import MAX_STEPS, Model, drive, outcome


@numba.njit
def q_learning(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    q, steps = np.zeros((states, actions)), 0
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            action = choose(q, state, epsilon)
            k = outcome(outcomes)
            after, ended = successors[state, action, k], ends[state, action, k]
            target = rewards[state, action, k] + (0.0 if ended else gamma * value(q, after))
            q[state, action] += alpha * (target - q[state, action])
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit(inline="always")
def cell(x: float, v: float) -> int:
    return int(np.rint((x + 1.2) * 10)) * 15 + int(np.rint((v + 0.07) * 100))


@numba.njit
def q_learning_on_car(episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    np.random.seed(1)
    q, steps = np.zeros((19 * 15, 3)), 0
    for _ in range(episodes):
        x, v = np.random.uniform(-0.6, -0.4), 0.0
        state = cell(x, v)
        for _ in range(MAX_STEPS):
            action = choose(q, state, epsilon)
            x, v = drive(x, v, action)
            after, ended = cell(x, v), x >= 0.5 and v >= 0
            target = -1.0 + (0.0 if ended else gamma * value(q, after))
            q[state, action] += alpha * (target - q[state, action])
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit
def softmax(model: Model, episodes: int, alpha: float, gamma: float, temperature: float) -> int:
    """Q-learning under softmax, in a world with no chance."""
    successors, rewards, ends, starts = model
    np.random.seed(1)
    q, borders, steps = np.zeros(successors.shape[:2]), np.zeros(successors.shape[1]), 0
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            best, total = value(q, state), 0.0
            for action in range(len(borders)):
                total += np.exp((q[state, action] - best) / temperature)
                borders[action] = total
            draw, action = np.random.random() * total, 0
            while borders[action] < draw:
                action += 1
            after, ended = successors[state, action, 0], ends[state, action, 0]
            target = rewards[state, action, 0] + (0.0 if ended else gamma * value(q, after))
            q[state, action] += alpha * (target - q[state, action])
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit
def sarsa(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    q, steps = np.zeros((states, actions)), 0
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        action = choose(q, state, epsilon)
        for _ in range(MAX_STEPS):
            at = state, action, outcome(outcomes)
            after, ended = successors[at], ends[at]
            then = 0 if ended else choose(q, after, epsilon)
            q[state, action] += alpha * (rewards[at] + (0.0 if ended else gamma * q[after, then]) - q[state, action])
            state, action, steps = after, then, steps + 1
            if ended:
                break
    return steps


@numba.njit
def expected_sarsa(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    q, steps = np.zeros((states, actions)), 0
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            action = choose(q, state, epsilon)
            at = state, action, outcome(outcomes)
            after, ended, total = successors[at], ends[at], 0.0
            for other in range(actions):
                total += q[after, other]
            later = epsilon / actions * total + (1 - epsilon) * value(q, after)
            q[state, action] += alpha * (rewards[at] + (0.0 if ended else gamma * later) - q[state, action])
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit
def double_q(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    """It acts on a third table that holds the sum of the two estimates."""
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    q, both, steps = np.zeros((2, states, actions)), np.zeros((states, actions)), 0
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            action = choose(both, state, epsilon)
            at = state, action, outcome(outcomes)
            after, ended, own, best = successors[at], ends[at], np.random.randint(2), 0
            for other in range(1, actions):
                if q[own, after, other] > q[own, after, best]:
                    best = other
            target = rewards[at] + (0.0 if ended else gamma * q[1 - own, after, best])
            q[own, state, action] += alpha * (target - q[own, state, action])
            both[state, action] = q[0, state, action] + q[1, state, action]
            state, steps = after, steps + 1
            if ended:
                break
    return steps
