"""Policy gradients."""

import numba
import numpy as np

from .policies import value
from .worlds import MAX_STEPS, Model, outcome


@numba.njit(inline="always")
def softmax(preferences: np.ndarray, policy: np.ndarray, state: int) -> None:
    highest, total = value(preferences, state), 0.0
    for action in range(policy.shape[1]):
        policy[state, action] = np.exp(preferences[state, action] - highest)
        total += policy[state, action]
    for action in range(policy.shape[1]):
        policy[state, action] /= total


@numba.njit
def train(model: Model, bootstraps: bool, episodes: int, alpha: float, gamma: float, beta: float) -> int:
    """Actor-critic if it bootstraps, and otherwise REINFORCE with a baseline, as Sutton and Barto write them."""
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    preferences, policy, v = np.zeros((states, actions)), np.full((states, actions), 1 / actions), np.zeros(states)
    visited, taken, returns, steps = (
        np.zeros(MAX_STEPS, np.int32),
        np.zeros(MAX_STEPS, np.int32),
        np.zeros(MAX_STEPS),
        0,
    )

    def update(state: int, action: int, target: float, discount: float) -> None:
        error = target - v[state]
        v[state] += beta * error
        for other in range(actions):
            preferences[state, other] += alpha * discount * error * ((other == action) - policy[state, other])
        softmax(preferences, policy, state)

    for _ in range(episodes):
        state, discount, length, later = starts[np.random.randint(len(starts))], 1.0, 0, 0.0
        while length < MAX_STEPS:
            action, rest = 0, np.random.random() - policy[state, 0]
            while rest >= 0 and action < actions - 1:
                action += 1
                rest -= policy[state, action]
            k = outcome(outcomes)
            after, reward, ended = successors[state, action, k], rewards[state, action, k], ends[state, action, k]
            later = 0.0 if ended else v[after]
            if bootstraps:
                update(state, action, reward + gamma * later, discount)
                discount *= gamma
            else:
                visited[length], taken[length], returns[length] = state, action, reward
            state, length = after, length + 1
            if ended:
                break
        steps += length
        if not bootstraps:
            for step in range(length - 1, -1, -1):
                later = returns[step] = returns[step] + gamma * later
            for step in range(length):
                update(visited[step], taken[step], returns[step], discount)
                discount *= gamma
    return steps
