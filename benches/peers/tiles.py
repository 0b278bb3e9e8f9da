"""Tile coding on the mountain car."""

import numba
import numpy as np

from .policies import choose
from .worlds import MAX_STEPS, drive


@numba.njit(inline="always")
def look_up(x: float, v: float, weights: np.ndarray, active: np.ndarray, q: np.ndarray) -> None:
    """Finds the active tile of each of 8 tilings of 9 x 9, and puts the three actions' values in q's one row."""
    across, up = int((x + 1.2) * (64 / 1.8)), int((v + 0.07) * (64 / 0.14))
    left = coast = right = 0.0
    for k in range(8):
        place = np.uint64(((k * 9 + ((across + k) >> 3)) * 9 + ((up + (3 * k & 7)) >> 3)) * 3)
        active[k] = place
        left += weights[place]
        coast += weights[place + np.uint64(1)]
        right += weights[place + np.uint64(2)]
    q[0, 0], q[0, 1], q[0, 2] = left, coast, right


@numba.njit
def sarsa(lambda_: float, episodes: int, alpha: float, gamma: float, epsilon: float) -> int:
    """Semi-gradient Sarsa on the car. With a lambda above 0, a list of replacing traces that are dropped below 1e-4."""
    np.random.seed(1)
    size = 8 * 81 * 3
    weights, q, steps = np.zeros(size), np.zeros((1, 3)), 0
    now, then = np.zeros(8, np.uint32), np.zeros(8, np.uint32)
    traces, listed, live = np.zeros(size), np.zeros(size, np.uint32), 0
    for _ in range(episodes):
        x, v = np.random.uniform(-0.6, -0.4), 0.0
        look_up(x, v, weights, then, q)
        action = choose(q, 0, epsilon)
        for _ in range(MAX_STEPS):
            old = 0.0
            for k in range(8):
                now[k] = then[k] + action
                old += weights[now[k]]
            x, v = drive(x, v, action)
            look_up(x, v, weights, then, q)
            action, ended = choose(q, 0, epsilon), x >= 0.5 and v >= 0
            change = alpha / 8 * (-1.0 + (0.0 if ended else gamma * q[0, action]) - old)
            if lambda_ == 0:
                for k in range(8):
                    weights[now[k]] += change
            else:
                for k in range(8):
                    if traces[now[k]] == 0:
                        listed[live], live = now[k], live + 1
                    traces[now[k]] = 1.0
                kept, fading = 0, gamma * lambda_
                for i in range(live):
                    place = listed[i]
                    trace = traces[place]
                    weights[place] += change * trace
                    if trace * fading >= 1e-4:
                        traces[place], listed[kept], kept = trace * fading, place, kept + 1
                    else:
                        traces[place] = 0.0
                live = kept
            steps += 1
            if ended:
                break
        for i in range(live):
            traces[listed[i]] = 0.0
        live = 0
    return steps
