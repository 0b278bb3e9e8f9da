"""The ten-armed bandit."""

import numba
import numpy as np

from .policies import choose


@numba.njit
def testbed(seeds: int, pulls: int, epsilon: float, c: float) -> int:
    """The ten-armed testbed with sample averages, under UCB if c is above 0. It counts pulls of the best arm."""
    np.random.seed(1)
    best_pulls = np.zeros(pulls)
    for _ in range(seeds):
        means, q, counts = np.random.randn(10), np.zeros((1, 10)), np.zeros(10)
        bounds, best = np.zeros((1, 10)), means.argmax()
        for pull in range(pulls):
            if c > 0:
                log = np.log(pull + 1)
                for arm in range(10):
                    bounds[0, arm] = q[0, arm] + c * np.sqrt(log / counts[arm]) if counts[arm] else np.inf
                action = choose(bounds, 0, 0.0)
            else:
                action = choose(q, 0, epsilon)
            counts[action] += 1
            q[0, action] += (means[action] + np.random.randn() - q[0, action]) / counts[action]
            best_pulls[pull] += action == best
    return seeds * pulls if best_pulls.sum() else 0
