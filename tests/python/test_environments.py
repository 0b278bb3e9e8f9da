"""Gymnasium's environments in the lab, and the lab's worlds in Gymnasium."""

import gymnasium
import markov_lab as lab
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from gymnasium.utils.env_checker import check_env

WORLDS = sorted(name for name in gymnasium.registry if name.startswith("markov_lab/"))


def optimal_q(table, gamma):
    q = np.zeros((len(table), len(table[0])))
    for _ in range(400):
        v = q.max(axis=1)
        for state, action in np.ndindex(q.shape):
            q[state, action] = sum(p * (r + gamma * v[to] * (not ends)) for p, to, r, ends in table[state][action])
    return q


class Table(gymnasium.Env):
    """A random world whose states are not met in the order of their numbers. It does not list its starts."""

    def __init__(self, seed, states=9, actions=3):
        rng = np.random.default_rng(seed)
        self.observation_space, self.action_space = map(gymnasium.spaces.Discrete, (states, actions))

        def outcomes():
            return [(p, rng.integers(states), rng.normal(), rng.random() < 0.1) for p in rng.dirichlet([1] * 4)]

        self.P = {state: {action: outcomes() for action in range(actions)} for state in range(states)}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return len(self.P) - 1, {}


@pytest.mark.parametrize("seed", range(5))
def test_any_table_is_solved_in_its_own_numbering(seed):
    env = Table(seed)
    right = optimal_q(env.P, 0.9)
    np.testing.assert_allclose(lab.solve(env, gamma=0.9).q(), right, atol=1e-6)
    marks = lab.score(env, right, gamma=0.9)
    assert (marks["wrong"], marks["distance"] < 1e-6) == ([], True)
    assert lab.train(env, episodes=50).q().shape == right.shape


@pytest.mark.parametrize("seed", range(3))
def test_a_random_lake_is_worth_what_value_iteration_says(seed):
    env = gymnasium.make("FrozenLake-v1", desc=generate_random_map(5, seed=seed))
    right = optimal_q(env.unwrapped.P, 0.95)
    assert lab.solve(env, gamma=0.95)["start_value"] == pytest.approx(right[0].max(), abs=1e-6)


def test_a_wrong_action_is_named_with_its_cost():
    env = gymnasium.make("CliffWalking-v1")
    q = lab.solve(env, gamma=0.9).q()
    right = q[24].max() - q[24, 0]
    q[24, 0] = 0
    for form in (q, q.tolist(), dict(enumerate(q)), {index: q[index] for index in np.ndindex(q.shape)}):
        (wrong,) = lab.score(env, form, gamma=0.9)["wrong"]
        assert (wrong["index"], wrong["reached"], wrong["cost"]) == ([24], True, pytest.approx(right))
    with pytest.raises(lab.Error, match=r"\(4, 48\).*\(48, 4\)"):
        lab.score(env, q.T)


def test_a_score_is_what_playing_in_gymnasium_gives():
    env = gymnasium.make("FrozenLake-v1")
    q, wins = lab.train(env, episodes=3000).q(), 0
    for seed in range(3000):
        state, over = env.reset(seed=seed)[0], False
        while not over:
            state, reward, ended, cut_short, _ = env.step(int(q[state].argmax()))
            over, wins = ended or cut_short, wins + reward
    assert lab.score(env, q)["success_rate"] == pytest.approx(wins / 3000, abs=0.035)


def test_a_function_says_what_is_observed():
    env = gymnasium.make("FrozenLake-v1")
    assert lab.check(env)["verdict"] == "markov"
    assert lab.check(env, observe=lambda state: state // 4)["verdict"] == "not-markov"
    assert lab.train(env, observe=lambda state: 3 - state // 4, episodes=10).states()[3] == "3"
    blinkered = lab.solve(env, observe=lambda state: state // 4, gamma=0.8)
    assert blinkered["start_value"] <= blinkered["upper_bound"] < lab.solve(env, gamma=0.8)["start_value"]


def test_one_of_gymnasiums_worlds_trains_well_by_default():
    assert lab.train(gymnasium.make("Taxi-v4"))["runs"][0]["success_rate"] == pytest.approx(1)


class Cue(gymnasium.Env):
    """Shows a cue, then a blank, and then pays for repeating the cue. It has no table."""

    observation_space, action_space = gymnasium.spaces.Discrete(4), gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cue, self.time = int(self.np_random.integers(2)), 0
        return self.cue, {}

    def step(self, action):
        self.time += 1
        return min(self.time + 1, 3), float(self.time == 3 and action == self.cue), self.time == 3, False, {}


def test_any_other_environment_is_recorded():
    assert lab.check(Cue())["verdict"] == "not-markov"
    assert lab.memory(Cue())["states"] == 2
    assert lab.check(gymnasium.Wrapper(gymnasium.make("FrozenLake-v1")))["verdict"] == "no-evidence"
    assert lab.check(gymnasium.make("CartPole-v1"), observe=lambda seen: seen[[0, 2]])["verdict"] == "not-markov"
    with pytest.raises(lab.Error, match="no table"):
        lab.solve(Cue())


def test_a_wrapper_that_changes_the_world_is_not_ignored():
    env = gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda reward: -reward)
    with pytest.raises(lab.Error, match="TransformReward"):
        lab.solve(env)


@pytest.mark.parametrize("name", WORLDS)
def test_every_world_passes_gymnasiums_check(name):
    env = gymnasium.make(name)
    check_env(env.unwrapped)
    env.action_space.seed(1)
    env.reset(seed=1)
    for _ in range(1000):
        seen, _, ended, cut_short, _ = env.step(env.action_space.sample())
        assert seen in env.observation_space
        if ended or cut_short:
            env.reset()


@pytest.mark.parametrize(
    ("ours", "theirs"), [("taxi", "Taxi-v4"), ("cliff", "CliffWalking-v1"), ("frozen-lake", "FrozenLake-v1")]
)
def test_steps_are_those_of_gymnasiums_table(ours, theirs):
    env, table = gymnasium.make(f"markov_lab/{ours}-v0"), gymnasium.make(theirs).unwrapped.P
    env.action_space.seed(0)
    state = env.reset(seed=0)[0]
    for _ in range(5000):
        action = env.action_space.sample()
        after, reward, ended, cut_short, _ = env.step(action)
        assert (after, reward, ended) in [outcome[1:] for outcome in table[state][action]]
        state = env.reset()[0] if ended or cut_short else after


@pytest.mark.parametrize(("observe", "success"), [(["position"], 0), (["position", "key"], 1)])
def test_ones_own_loop_meets_the_markov_property(observe, success):
    env = gymnasium.make("markov_lab/key-door-v0", observe=observe)
    q, rng = np.zeros(env.unwrapped.q_shape), np.random.default_rng(0)
    for episode in range(3000):
        state, over = env.reset(seed=episode)[0], False
        while not over:
            action = rng.integers(4) if rng.random() < 0.8 else q[state].argmax()
            after, reward, ended, cut_short, _ = env.step(action)
            q[state][action] += 0.2 * (reward + 0.98 * q[after].max() * (not ended) - q[state][action])
            state, over = after, ended or cut_short
    assert lab.score(env, q)["success_rate"] == success
