"""What a command works on: a scene, an environment or a log, as the word that names it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers

from . import _core, _frames, _values
from ._core import Error
from ._environment import World

# These leave an environment's observations, actions and rewards as they are.
_TRANSPARENT = (
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.RecordVideo,
    wrappers.TimeLimit,
)
# An environment that does not list its starts is reset so many times to find them.
_RESETS = 2000


@dataclass
class Subject:
    """A command's word for its subject, with the name that messages use and the flags that it needs."""

    word: str
    name: str
    flags: list[str] = field(default_factory=list)
    frame: Iterator[list[_frames.Column]] | None = None
    #: Whether a function has given its states the feature `observation`.
    is_observed: bool = False


def of(subject: Any, keywords: dict[str, Any], folder: Path, *, takes_logs: bool) -> Subject:
    """The `subject` of a call. The `keywords` that describe it are taken out, and any file goes in `folder`."""
    if isinstance(subject, str | PathLike):
        return Subject(str(fspath(subject)), str(fspath(subject)))
    if takes_logs and (parts := _frames.parts(subject)) is not None:
        return Subject("-", "the frame", frame=parts)
    if not isinstance(subject, gymnasium.Env):
        logs = ", a log's path, a pandas or Polars frame" if takes_logs else ""
        raise Error(f"give a scene's name or path{logs} or a Gymnasium environment, not `{type(subject).__name__}`")

    layers = list(_layers(subject))
    env, name = layers[-1], subject.spec.id if subject.spec else type(layers[-1]).__name__
    observe = keywords.pop("observe") if callable(keywords.get("observe")) else None
    changed_by = [type(layer).__name__ for layer in layers[:-1] if not isinstance(layer, _TRANSPARENT)]
    limits = [layer._max_episode_steps for layer in layers if isinstance(layer, wrappers.TimeLimit)]
    limit = min(limits, default=None)
    if hasattr(env, "P") and not changed_by:
        path = folder / "world.ron"
        path.write_text(_table_scene(env, name, observe, limit), encoding="utf-8")
        return Subject(str(path), name, is_observed=observe is not None)
    if isinstance(env, World) and not changed_by and not observe:
        return Subject(env.link, name)
    if takes_logs:
        return _recorded(subject, name, observe, keywords, folder / "log.csv")
    if not changed_by and not observe and _is_standard(env, name, limit) and (scene := _core.scene_of(name)):
        return Subject(scene, scene)
    cause = f"{changed_by[0]} changes what {name} does" if changed_by else f"{name} has no table `P` of transitions"
    raise Error(f"{cause}, so there is no model to work from. `check` and `memory` take any environment")


def _is_standard(env: Any, name: str, limit: int | None) -> bool:
    """Whether `env` was made just as Gymnasium makes the environment called `name`."""
    if not env.spec or not (usual := gymnasium.registry.get(name)):
        return False
    given = {key: value for key, value in env.spec.kwargs.items() if key != "render_mode"}
    return (given, limit) == (usual.kwargs, usual.max_episode_steps)


def _layers(env: Any) -> Iterator[Any]:
    yield env
    if isinstance(env, gymnasium.Wrapper):
        yield from _layers(env.env)


def _table_scene(env: Any, name: str, observe: Callable[[Any], Any] | None, limit: int | None) -> str:
    try:
        states = [env.P[state] for state in range(len(env.P))]
        transitions = [
            [[(float(p), int(to), float(r), bool(ends)) for p, to, r, ends in row[act]] for act in range(len(row))]
            for row in states
        ]
    except (LookupError, TypeError, ValueError) as cause:
        form = "P[state][action] must list (probability, next state, reward, terminated), with both numbered from 0"
        raise Error(f"the table of {name} cannot be read ({cause!r}): {form}") from None
    starts = getattr(env, "initial_state_distrib", getattr(env, "isd", None))
    if starts is None:
        starts = np.bincount([env.reset(seed=seed)[0] for seed in range(_RESETS)], minlength=len(states))
    seen = [str(_values.plain(observe(state))) for state in range(len(states))] if observe else None
    return _core.table_scene(name, transitions, [float(weight) for weight in starts], seen, limit)


def _recorded(
    env: Any, name: str, observe: Callable[[Any], Any] | None, keywords: dict[str, Any], path: Path
) -> Subject:
    def features(observation: Any) -> list[tuple[str, Any]]:
        return _values.features(observe(observation) if observe else observation)

    bins = keywords.pop("bins") if isinstance(keywords.get("bins"), int) else None
    steps, seed = int(keywords.pop("steps", 20_000)), keywords.pop("seed", 1)
    flags = _core.record(env, features, _values.action, max(steps, 0), seed, bins, path)
    return Subject(str(path), f"{name}, on random steps", flags)
