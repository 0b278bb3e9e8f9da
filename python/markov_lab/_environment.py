"""The lab's worlds as Gymnasium environments."""

from collections.abc import Sequence
from os import PathLike, fspath
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from . import _core
from ._values import word


class World(gymnasium.Env[Any, int]):
    """A scene's world, as in ``gymnasium.make("markov_lab/pong-v0", observe=["x", "y", "paddle"])``.

    An observation is an index into a Q-table of shape ``q_shape``: one number, or a tuple with one for each feature.
    A continuous world gives its real numbers, unless it has a ``resolution``.

    ``info["action_mask"]`` marks the actions on offer. In place of any other the first on offer is taken, and
    ``info["action"]`` says which that was.

    Args:
        scene: A built-in scene's name, the path of a scene file, or a share link.
        agent: Observe what this agent of the scene does. Left out, everything that may be observed.
        observe: The names of the features to observe.
        frames: How many of the latest frames to observe.
        memory: ``"auto"`` also observes the smallest memory that makes the state Markov.
        resolution: In a continuous world, cells per unit of each feature.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        scene: str | PathLike[str],
        agent: str | None = None,
        observe: str | Sequence[str] | None = None,
        frames: int | None = None,
        memory: str | None = None,
        resolution: str | Sequence[int] | None = None,
        render_mode: str | None = None,
    ) -> None:
        given = {"observe": observe, "frames": frames, "memory": memory, "resolution": resolution}
        settings = [(key, word(key, value)) for key, value in given.items() if value is not None]
        self._world = _core.World(fspath(scene), agent, settings)
        self._shape = self._world.shape()
        self.render_mode = render_mode
        #: The name of each action.
        self.actions = self._world.actions()
        #: The names of what is observed.
        self.features = self._world.features()
        #: The shape of a Q-table, unless observations are real numbers.
        self.q_shape = None if self._shape is None else (*self._shape, len(self.actions))
        self.action_space = spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        if self._shape is None:
            low, high = np.array(self._world.bounds(), dtype=np.float32).reshape(-1, 2).T
            self.observation_space = spaces.Box(low, high, dtype=np.float32)
        elif len(self._shape) > 1:
            self.observation_space = spaces.Tuple([spaces.Discrete(length) for length in self._shape])
        else:
            self.observation_space = spaces.Discrete(self._shape[0] if self._shape else 1)

    @property
    def link(self) -> str:
        """The share link of this world and observation."""
        return f"#{self._world.fragment()}"

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Begin an episode."""
        super().reset(seed=seed)
        return self._seen(*self._world.reset(int(self.np_random.integers(2**63))))

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take an action."""
        seen, reward, terminated, truncated, taken = self._world.step(int(action))
        observation, info = self._seen(*seen)
        return observation, reward, terminated, truncated, {**info, "action": taken}

    def render(self) -> Any:
        """The present observation in words, under ``render_mode="ansi"``."""
        return self._world.reading() if self.render_mode == "ansi" else None

    def _seen(self, numbers: list[float], offered: list[bool]) -> tuple[Any, dict[str, Any]]:
        info = {"action_mask": np.array(offered, dtype=np.int8)}
        if self._shape is None:
            return np.array(numbers, dtype=np.float32), info
        return (tuple(map(int, numbers)) if len(numbers) > 1 else int(sum(numbers))), info


def register() -> None:
    """Make every built-in world known to ``gymnasium.make``."""
    for name, steps in _core.scenes():
        gymnasium.register(f"markov_lab/{name}-v0", "markov_lab:World", max_episode_steps=steps, kwargs={"scene": name})
