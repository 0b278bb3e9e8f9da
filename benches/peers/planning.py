"""The learners that replay steps from a model of what they have seen."""

import numba
import numpy as np

from .policies import choose, value
from .worlds import MAX_STEPS, Model, outcome

REPLAYS = 10
PLANNING_STEPS, THRESHOLD, PAIR_BITS = 5, 1e-4, (1 << 24) - 1


@numba.njit
def dyna_q(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    """Its model keeps each pair's latest outcome, which is right only in a world with no chance."""
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    q, slots, known, steps = np.zeros((states, actions)), np.full((states, actions), -1), 0, 0
    memory, paid = np.zeros((q.size, 3), np.int32), np.zeros(q.size)
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            action = choose(q, state, epsilon)
            at = state, action, outcome(outcomes)
            after, ended = successors[at], ends[at]
            if slots[state, action] < 0:
                slots[state, action], known = known, known + 1
            i = slots[state, action]
            memory[i, 0], memory[i, 1], memory[i, 2], paid[i] = state, action, -1 if ended else after, rewards[at]
            for _ in range(1 + REPLAYS):
                s, a, t = memory[i, 0], memory[i, 1], memory[i, 2]
                q[s, a] += alpha * (paid[i] + (0.0 if t < 0 else gamma * value(q, t)) - q[s, a])
                i = int(np.random.random() * known)
            state, steps = after, steps + 1
            if ended:
                break
    return steps


@numba.njit(inline="always")
def requeue(queue: np.ndarray, pair: int, error: float) -> None:
    """A tournament tree, whose keys are a priority's bits with the pair in the lowest of them."""
    key = (np.float64(abs(error)).view(np.int64) | PAIR_BITS) - pair if abs(error) > THRESHOLD else 0
    node = len(queue) // 2 + pair
    if queue[node] != key:
        while node > 1:
            queue[node] = key
            key = max(key, queue[node ^ 1])
            node >>= 1
        queue[1] = key


@numba.njit
def prioritised_sweeping(model: Model, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    """Prioritised sweeping on a counted model, with cached targets and state values. The last state is the end."""
    successors, rewards, ends, starts = model
    states, actions, outcomes = successors.shape
    np.random.seed(1)
    pairs, steps = states * actions, 0
    q, v, targets = np.zeros((states, actions)), np.zeros(states + 1), np.zeros(pairs)
    widths, nexts = np.zeros(pairs, np.uint32), np.zeros((pairs, outcomes), np.uint32)
    counts, paid, odds = np.zeros((pairs, outcomes)), np.zeros((pairs, outcomes)), np.ones((pairs, outcomes))
    fan_in, predecessors = np.zeros(states + 1, np.uint32), np.zeros((states + 1, pairs), np.uint32)
    queue, flat = np.zeros(2 << int(np.ceil(np.log2(pairs))), np.int64), q.reshape(pairs)
    for _ in range(episodes):
        state = starts[np.random.randint(len(starts))]
        for _ in range(MAX_STEPS):
            action = choose(q, state, epsilon)
            k = outcome(outcomes)
            ended, reward, pair = ends[state, action, k], rewards[state, action, k], state * actions + action
            after, seen = states if ended else successors[state, action, k], 0
            while seen < widths[pair] and nexts[pair, seen] != after:
                seen += 1
            if seen == widths[pair]:
                nexts[pair, seen], predecessors[after, fan_in[after]] = after, pair
                widths[pair] += 1
                fan_in[after] += 1
            counts[pair, seen] += 1
            if reward != paid[pair, seen]:
                paid[pair, seen] += (reward - paid[pair, seen]) / counts[pair, seen]
            total, expected = 0.0, 0.0
            for seen in range(widths[pair]):
                total += counts[pair, seen]
            for seen in range(widths[pair]):
                if widths[pair] > 1:
                    odds[pair, seen] = counts[pair, seen] / total
                expected += odds[pair, seen] * (paid[pair, seen] + gamma * v[nexts[pair, seen]])
            targets[pair], target, row = expected, reward + gamma * v[after], state
            for _ in range(1 + PLANNING_STEPS):
                flat[pair] += alpha * (target - flat[pair])
                requeue(queue, pair, targets[pair] - flat[pair])
                best = value(q, row)
                if best != v[row]:
                    v[row] = best
                    for index in range(fan_in[row]):
                        earlier, expected = predecessors[row, index], 0.0
                        for seen in range(widths[earlier]):
                            expected += odds[earlier, seen] * (paid[earlier, seen] + gamma * v[nexts[earlier, seen]])
                        targets[earlier] = expected
                        requeue(queue, earlier, expected - flat[earlier])
                if queue[1] == 0:
                    break
                pair = ~queue[1] & PAIR_BITS
                target, row = targets[pair], pair // actions
            state, steps = after, steps + 1
            if ended:
                break
    return steps
