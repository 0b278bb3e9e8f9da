"""Record what real Gymnasium does, as the fixtures that tests/gymnasium compares Markov Lab's worlds with.

python scripts/record_gymnasium.py           write tests/gymnasium/fixtures
python scripts/record_gymnasium.py --check   fail if the fixtures differ from what Gymnasium does now
"""

import argparse
import importlib
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "gymnasium" / "fixtures"
TOY_TEXT = {
    "frozen-lake": "FrozenLake-v1",
    "frozen-lake-8x8": "FrozenLake8x8-v1",
    "cliff": "CliffWalking-v1",
    "taxi": "Taxi-v4",
}
BLACKJACK = importlib.import_module("gymnasium.envs.toy_text.blackjack")
CAR_SCALES = [(10, 100), (40, 600)]
CAR_STEPS = 1000
POLE_STEPS = 500
CHECKPOINT_EVERY = 10

Record = dict[str, Any]


def header(name: str) -> Record:
    return {"environment": name, "limit": gym.spec(name).max_episode_steps}


def toy_text(name: str) -> Iterator[Record]:
    """Every state, with its start probability and each action's (probability, next, reward, ended)."""
    env: Any = gym.make(name).unwrapped
    yield header(name)
    for state, actions in env.P.items():
        outcomes = [
            [[float(p), int(after), float(reward), bool(ended)] for p, after, reward, ended in actions[action]]
            for action in sorted(actions)
        ]
        yield {"state": int(state), "start": float(env.initial_state_distrib[state]), "outcomes": outcomes}


def drive(env: Any, start: float, policy: Callable[[float], int]) -> Record:
    """One drive, past the step limit: every action and cell, and the exact state now and then."""
    env.reset(seed=0)
    env.state = np.array([start, 0.0])
    actions, states = "", []
    cells: list[list[int]] = [[] for _ in CAR_SCALES]
    ended = False
    while not ended and len(actions) < CAR_STEPS:
        action = policy(float(env.state[1]))
        observation, reward, ended, _, _ = env.step(action)
        assert reward == -1
        actions += str(action)
        for scale, seen in zip(CAR_SCALES, cells, strict=True):
            seen += np.round((observation - env.observation_space.low) * np.array(scale)).astype(int).tolist()
        if ended or len(actions) % CHECKPOINT_EVERY == 0:
            states.append([len(actions), *map(float, env.state)])
    return {"start": start, "actions": actions, "ended": bool(ended), "states": states, "cells": cells}


def mountain_car() -> Iterator[Record]:
    """Drives that between them reach the flag, strike the wall and wander."""
    env = gym.make("MountainCar-v0").unwrapped
    random = np.random.default_rng(1)
    policies: list[Callable[[float], int]] = [
        lambda velocity: 2 if velocity >= 0 else 0,
        lambda velocity: 2 if velocity > 0 else 0,
        lambda velocity: 0 if velocity <= 0 else 1,
        lambda velocity: int(random.integers(3)),
        lambda velocity: int(random.integers(3)) if random.random() < 0.7 else 2 * (velocity > 0),
    ]
    yield header("MountainCar-v0") | {"scales": CAR_SCALES}
    for policy in policies:
        yield drive(env, float(random.uniform(-0.6, -0.4)), policy)


def balance(env: Any, seed: int, policy: Callable[[Any], int]) -> Record:
    """One episode from Gymnasium's own start: every action, and the exact state before and after each."""
    env.reset(seed=seed)
    actions, states = "", [list(map(float, env.state))]
    ended = False
    while not ended and len(actions) < POLE_STEPS:
        action = policy(env.state)
        _, reward, ended, _, _ = env.step(action)
        assert reward == 1
        actions += str(action)
        states.append(list(map(float, env.state)))
    return {"actions": actions, "ended": bool(ended), "states": states}


def cart_pole() -> Iterator[Record]:
    """Episodes that between them drop the pole to either side, and leave the track at either end."""
    env = gym.make("CartPole-v1").unwrapped
    random = np.random.default_rng(1)
    policies: list[Callable[[Any], int]] = [
        lambda state: 0,
        lambda state: 1,
        lambda state: int(random.integers(2)),
        lambda state: int(state[2] > 0),
        lambda state: int(state[2] + 0.3 * state[3] > 0.1),
        lambda state: int(state[2] + 0.3 * state[3] > -0.1),
    ]
    yield header("CartPole-v1")
    for seed, policy in enumerate(policies):
        yield balance(env, seed, policy)


class OutOfCards(Exception):
    """The environment asked for one card more than was stacked."""


class StackedDeck:
    """Stands in for the environment's generator, and deals the given cards."""

    def __init__(self, cards: list[int]) -> None:
        self.cards = list(cards)

    def choice(self, options: list[Any]) -> Any:
        # The environment also picks a suit and a face, only to draw them.
        if isinstance(options[0], str):
            return options[0]
        if not self.cards:
            raise OutOfCards
        return self.cards.pop(0)


def every_deal(env: Any, play: Callable[[], Any]) -> dict[Any, Fraction]:
    """The exact distribution of what `play` returns, by running it on every sequence of cards."""
    deck = BLACKJACK.deck
    odds: dict[Any, Fraction] = defaultdict(Fraction)
    stacks: list[tuple[list[int], Fraction]] = [([], Fraction(1))]
    while stacks:
        cards, chance = stacks.pop()
        env.np_random = StackedDeck(cards)
        try:
            result = play()
        except OutOfCards:
            stacks += [([*cards, card], chance * Fraction(deck.count(card), len(deck))) for card in set(deck)]
        else:
            odds[result] += chance
    return odds


def blackjack() -> Iterator[Record]:
    """Every state as (sum, dealer, usable ace, natural), with the exact odds that Gymnasium's own code gives."""
    env: Any = gym.make("Blackjack-v1").unwrapped
    hands: dict[tuple[int, ...], list[int]] = {}

    def state(observation: tuple[int, int, int]) -> tuple[int, ...]:
        key = (*observation, int(BLACKJACK.is_natural(env.player)))
        if observation[0] <= 21:
            hands.setdefault(key, list(env.player))
        return key

    def step(key: tuple[int, ...], action: int) -> tuple[tuple[int, ...], float, bool]:
        env.player, env.dealer = list(hands[key]), [key[1], BLACKJACK.draw_card(env.np_random)]
        observation, reward, ended, _, _ = env.step(action)
        return state(observation), reward, ended

    starts = every_deal(env, lambda: state(env.reset()[0]))
    records: dict[tuple[int, ...], Record] = {}
    while waiting := hands.keys() - records.keys():
        key = min(waiting)
        odds = [sorted(every_deal(env, partial(step, key, action)).items()) for action in (0, 1)]
        outcomes = [[[float(p), *outcome] for outcome, p in action] for action in odds]
        records[key] = {"state": key, "start": float(starts[key]), "outcomes": outcomes}
    yield header("Blackjack-v1")
    yield from (records[key] for key in sorted(records))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check
    recordings = {scene: toy_text(name) for scene, name in TOY_TEXT.items()}
    recordings |= {"mountain-car": mountain_car(), "cart-pole": cart_pole(), "blackjack": blackjack()}
    stale = []
    for scene, records in recordings.items():
        path = FIXTURES / f"{scene}.jsonl"
        text = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            stale.append(path.name)
    if stale:
        print(f"Gymnasium {gym.__version__} differs from {', '.join(stale)}", file=sys.stderr)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
