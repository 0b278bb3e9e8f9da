"""Every learning algorithm against a numba loop, in steps per second of CPU time."""

from collections.abc import Sequence
from typing import Any

import table
from peers import bandits, gradients, one_step, planning, returns, tiles
from peers.worlds import MAX_STEPS, model_of
from timing import best, peer

ALPHA, GAMMA, EPSILON = 0.17, 0.97, 0.15
# Each scene's agent, and the episodes that take the peer's Q-learning about half a second.
SCENES = {
    "cliff": ("q-learning", 1_000_000),
    "taxi": ("agent", 1_000_000),
    "frozen-lake-8x8": ("agent", 200_000),
    "mountain-car": ("coarse", 100_000),
}


def flags(scene: str, episodes: int, **settings: object) -> list[object]:
    """The arguments of `train` or `sweep` for the peers' work. A setting of None is left out."""
    usual = {"alpha": ALPHA, "gamma": GAMMA, "epsilon": EPSILON, "initial_q": 0, "max_steps": MAX_STEPS, "threads": 1}
    named = {"agent": SCENES[scene][0], "episodes": episodes, **usual, **settings}
    return [scene, "--json", *(f"--{key.replace('_', '-')}={it}" for key, it in named.items() if it is not None)]


def ours(scene: str, episodes: int, **settings: object) -> float:
    process = best("train", *flags(scene, episodes, **settings))
    return process.steps() / process.cpu_seconds


def theirs(loop: Any, episodes: int, *settings: float, given: Sequence[object] = ()) -> float:
    """`loop` takes what is `given`, its episodes and its settings. The first call compiles it."""
    loop(*given, 1, *settings)
    seconds, steps = peer(lambda: loop(*given, episodes, *settings))
    return float(steps / seconds)


def compare(module: object, algorithm: str, scene: str, episodes: int, epsilon: float | None, **more: object) -> None:
    """`algorithm` against the loop of that name in `module`."""
    loop = getattr(module, algorithm.replace("-", "_"))
    rate = theirs(loop, episodes, ALPHA, GAMMA, epsilon or 0.0, given=[model_of(scene)])
    table.rates(
        f"`{algorithm}`, `{scene}`", ours(scene, episodes, algorithm=algorithm, epsilon=epsilon, **more), rate, 2
    )


def q_learning() -> None:
    table.begin("Q-learning against numba")
    for scene, (_, episodes) in SCENES.items():
        if scene == "mountain-car":
            rate = theirs(one_step.q_learning_on_car, episodes, ALPHA, GAMMA, EPSILON)
        else:
            rate = theirs(one_step.q_learning, episodes, ALPHA, GAMMA, EPSILON, given=[model_of(scene)])
        table.rates(f"`{scene}`, one run", ours(scene, episodes), rate, 2)
        table.rates(f"`{scene}`, 16 seeds on one core", ours(scene, episodes, seeds=16), rate, 3)
    one, two = (best("train", *flags("taxi", 500_000, seeds=8, threads=threads)).seconds for threads in (1, 2))
    table.times("`taxi`, 8 seeds on two threads against our one, by the clock", two, one, 1.8)


def algorithms() -> None:
    table.begin("The other algorithms against numba")
    for scene in ("taxi", "frozen-lake-8x8"):
        episodes = SCENES[scene][1]
        for algorithm in ("sarsa", "expected-sarsa", "double-q"):
            compare(one_step, algorithm, scene, episodes, EPSILON)
        compare(returns, "monte-carlo", scene, 100_000, EPSILON)
        # More exploration makes for longer episodes, and so for longer traces.
        for algorithm in ("n-step-sarsa", "sarsa-lambda"):
            compare(returns, algorithm, scene, 300_000, 0.3)
        for algorithm in ("td", "mc-prediction", "n-step-td", "td-lambda"):
            compare(returns, algorithm, scene, 100_000 if scene == "taxi" else 500_000, None)
        for algorithm in ("reinforce", "actor-critic"):
            gradient(algorithm, scene, 50_000 if scene == "taxi" else 100_000)
    for scene in ("cliff", "taxi"):
        compare(planning, "dyna-q", scene, 300_000, EPSILON, planning_steps=planning.REPLAYS)
    # The taxi is soon solved, and then the queue is empty. On the lake it never is.
    for scene, episodes in [("taxi", 500_000), ("frozen-lake-8x8", 10_000)]:
        compare(planning, "prioritised-sweeping", scene, episodes, EPSILON, planning_steps=planning.PLANNING_STEPS)
    # At a low temperature one action nearly always outweighs the rest. At a high one, all must be weighed.
    for temperature in (0.15, 2.0):
        rate = ours("taxi", 500_000, epsilon=None, exploration="softmax", temperature=temperature)
        peers_rate = theirs(one_step.softmax, 500_000, ALPHA, GAMMA, temperature, given=[model_of("taxi")])
        table.rates(f"Softmax at temperature {temperature:g}, `taxi`", rate, peers_rate, 2)
    for algorithm, lambda_, episodes in [("sarsa", None, 100_000), ("sarsa-lambda", 0.9, 20_000)]:
        rate = ours("mountain-car", episodes, tilings=8, algorithm=algorithm, **{"lambda": lambda_})
        peers_rate = theirs(tiles.sarsa, episodes, ALPHA, GAMMA, EPSILON, given=[lambda_ or 0.0])
        table.rates(f"`{algorithm}` on 8 tilings, `mountain-car`", rate, peers_rate, 2)
    for agent, c in [("ε 0.1", 0.0), ("ucb", 2.0)]:
        bandit(agent, c)


def gradient(algorithm: str, scene: str, episodes: int) -> None:
    """Scoring a stochastic policy is slow beside these short runs, and the peer does none, so the curve has two points."""
    settings = {"alpha": 0.01, "critic_alpha": 0.1, "epsilon": None, "initial_q": None, "curve_points": 1}
    rate = theirs(gradients.train, episodes, 0.01, GAMMA, 0.1, given=[model_of(scene), algorithm == "actor-critic"])
    table.rates(f"`{algorithm}`, `{scene}`", ours(scene, episodes, algorithm=algorithm, **settings), rate, 2)


def bandit(agent: str, c: float) -> None:
    """Ours also compiles a world for each seed, and scores its greedy policy exactly at each point of the curve."""
    seeds, pulls = 10_000, 1000
    rate = seeds * pulls / best("train", "bandit", "--agent", agent, "--seeds", seeds, "--threads", 1).cpu_seconds
    table.rates(f"`bandit`, `{agent}`, 10,000 seeds", rate, theirs(bandits.testbed, seeds, pulls, 0.1, c), 2)
