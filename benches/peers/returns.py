"""Prediction under the uniform policy, and the rules of control that look more than one step ahead."""

import numba
import numpy as np

from .policies import choose
from .worlds import MAX_STEPS, Model, outcome

N_STEPS = 4
LAMBDA = 0.9
FADED = 1e-4


@numba.njit(inline="always")
def random_move(actions: int, outcomes: int) -> tuple[int, int]:
    """One draw picks both the action and its outcome."""
    draw = np.random.random() * actions
    return int(draw), int((draw - int(draw)) * outcomes)


@numba.njit
def td(model: Model, episodes: int, alpha: float, gamma: float, _epsilon: float) -> int:
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    v, steps = np.zeros(count), 0
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            action, k = random_move(actions, outcomes)
            at = state, action, k
            after, reward, ended = successors[at], paid[at], ends[at]
            v[state] += alpha * (reward + (0.0 if ended else gamma * v[after]) - v[state])
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit
def mc_prediction(model: Model, episodes: int, alpha: float, gamma: float, _epsilon: float) -> int:
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    v, steps = np.zeros(count), 0
    states, rewards = np.zeros(MAX_STEPS, np.int32), np.zeros(MAX_STEPS)
    for _ in range(episodes):
        state, length, ended = starts[np.random.randint(len(starts))], 0, False
        while length < MAX_STEPS and not ended:
            states[length] = state
            action, k = random_move(actions, outcomes)
            at = state, action, k
            state, rewards[length], ended = successors[at], paid[at], ends[at]
            length += 1
        later = 0.0 if ended else v[state]
        for t in range(length - 1, -1, -1):
            later = rewards[t] + gamma * later
            v[states[t]] += alpha * (later - v[states[t]])
        steps += length
    return steps


@numba.njit
def monte_carlo(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    q, steps = np.zeros((count, actions)), 0
    flat, pairs, rewards = q.ravel(), np.zeros(MAX_STEPS, np.int64), np.zeros(MAX_STEPS)
    for _ in range(episodes):
        state, length, ended = starts[np.random.randint(len(starts))], 0, False
        while length < MAX_STEPS and not ended:
            action = choose(q, state, epsilon)
            pairs[length] = state * actions + action
            at = state, action, outcome(outcomes)
            state, rewards[length], ended = successors[at], paid[at], ends[at]
            length += 1
        later = 0.0 if ended else q[state, choose(q, state, epsilon)]
        for t in range(length - 1, -1, -1):
            later = rewards[t] + gamma * later
            flat[pairs[t]] += alpha * (later - flat[pairs[t]])
        steps += length
    return steps


@numba.njit(inline="always")
def n_step_return(rewards: np.ndarray, first: int, length: int, later: float, gamma: float) -> float:
    for t in range(length - 1, first - 1, -1):
        later = rewards[t] + gamma * later
    return later


@numba.njit
def n_step_td(model: Model, episodes: int, alpha: float, gamma: float, _epsilon: float) -> int:
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    v, steps = np.zeros(count), 0
    states, rewards = np.zeros(MAX_STEPS, np.int32), np.zeros(MAX_STEPS)
    for _ in range(episodes):
        state, length, first, over = starts[np.random.randint(len(starts))], 0, 0, False
        while not over:
            states[length] = state
            action, k = random_move(actions, outcomes)
            at = state, action, k
            state, rewards[length], ended = successors[at], paid[at], ends[at]
            length += 1
            later, over = 0.0 if ended else v[state], ended or length == MAX_STEPS
            while length - first >= (1 if over else N_STEPS):
                v[states[first]] += alpha * (n_step_return(rewards, first, length, later, gamma) - v[states[first]])
                first += 1
        steps += length
    return steps


@numba.njit
def n_step_sarsa(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    q, steps = np.zeros((count, actions)), 0
    flat, pairs, rewards = q.ravel(), np.zeros(MAX_STEPS, np.int64), np.zeros(MAX_STEPS)
    for _ in range(episodes):
        state, length, first, over = starts[np.random.randint(len(starts))], 0, 0, False
        action = choose(q, state, epsilon)
        while not over:
            pairs[length] = state * actions + action
            at = state, action, outcome(outcomes)
            state, rewards[length], ended = successors[at], paid[at], ends[at]
            length, action = length + 1, 0 if ended else choose(q, state, epsilon)
            later, over = 0.0 if ended else q[state, action], ended or length == MAX_STEPS
            while length - first >= (1 if over else N_STEPS):
                pair = pairs[first]
                flat[pair] += alpha * (n_step_return(rewards, first, length, later, gamma) - flat[pair])
                first += 1
        steps += length
    return steps


@numba.njit
def td_lambda(model: Model, episodes: int, alpha: float, gamma: float, _epsilon: float) -> int:
    """With a list of accumulating traces that are dropped once they have faded."""
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    v, steps = np.zeros(count), 0
    states, traces = np.zeros(MAX_STEPS, np.int64), np.zeros(MAX_STEPS)
    for _ in range(episodes):
        state, live = starts[np.random.randint(len(starts))], 0
        for _ in range(MAX_STEPS):
            action, k = random_move(actions, outcomes)
            at = state, action, k
            after, reward, ended = successors[at], paid[at], ends[at]
            change, own, kept = alpha * (reward + (0.0 if ended else gamma * v[after]) - v[state]), 1.0, 0
            for i in range(live):
                if states[i] == state:
                    own += traces[i]
                elif traces[i] >= FADED:
                    v[states[i]] += change * traces[i]
                    states[kept], traces[kept], kept = states[i], traces[i] * (gamma * LAMBDA), kept + 1
            v[state] += change * own
            states[kept], traces[kept], live = state, own * (gamma * LAMBDA), kept + 1
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit
def sarsa_lambda(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    """With a list of replacing traces that are dropped once they have faded."""
    successors, paid, ends, starts = model
    count, actions, outcomes = successors.shape
    np.random.seed(1)
    q, steps = np.zeros((count, actions)), 0
    flat, pairs, traces = q.ravel(), np.zeros(MAX_STEPS, np.int64), np.zeros(MAX_STEPS)
    for _ in range(episodes):
        state, live = starts[np.random.randint(len(starts))], 0
        action = choose(q, state, epsilon)
        for _ in range(MAX_STEPS):
            at = state, action, outcome(outcomes)
            after, reward, ended = successors[at], paid[at], ends[at]
            then, pair, kept = 0 if ended else choose(q, after, epsilon), state * actions + action, 0
            change = alpha * (reward + (0.0 if ended else gamma * q[after, then]) - flat[pair])
            for i in range(live):
                if pairs[i] != pair and traces[i] >= FADED:
                    flat[pairs[i]] += change * traces[i]
                    pairs[kept], traces[kept], kept = pairs[i], traces[i] * (gamma * LAMBDA), kept + 1
            flat[pair] += change
            pairs[kept], traces[kept], live = pair, gamma * LAMBDA, kept + 1
            state, action, steps = after, then, steps + 1
            if ended:
                break
    return steps
