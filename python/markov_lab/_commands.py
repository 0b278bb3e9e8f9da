"""The commands. A `world` is a scene's name or path, a share link, or a Gymnasium environment with a table `P`."""

import tempfile
import warnings
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from . import _core, _subjects, _values
from ._core import Error
from ._result import Result, named


def solve(world: Any, **flags: Any) -> Result:
    """The exact values of a `world`: the optimal ones, or with ``policy=`` those of a policy.

    A policy is ``"uniform"``, a file, or an array of actions, probabilities or Q-values. With ``observe=``, this is
    the optimum for an agent that sees only that and remembers everything.

    >>> round(solve("frozen-lake", gamma=0.99)["start_value"], 3)
    0.542
    """
    return _run("solve", world, flags)


def train(world: Any, **flags: Any) -> Result:
    """Train the agents of a `world`, and score their greedy policies.

    Flags include ``algorithm``, ``alpha``, ``gamma``, ``epsilon``, ``episodes``, ``seed`` and ``seeds``. ``observe`` is
    a list of features or, for an environment, a function of its state. ``memory`` is ``"auto"`` or a result of
    `memory`.

    >>> train("taxi").q().shape
    (500, 6)
    """
    return _run("train", world, flags)


def sweep(world: Any, **flags: Any) -> Result:
    """Train under every combination of the flags that are lists, and rank them. ``out=`` keeps the files in a folder.

    >>> len(sweep("cliff", agent="sarsa", alpha=[0.1, 0.5], seeds=3)["runs"])
    6
    """
    return _run("sweep", world, flags)


def check(subject: Any, **flags: Any) -> Result:
    """Whether a state is Markov: exactly for a world, and by a statistical test for a log.

    A log is a path, or a pandas or Polars frame. An environment without a table is recorded for ``steps=`` random
    steps (20,000) under ``seed=``, with its real numbers in ``bins=`` bins.

    >>> check("key-door", observe=["position"])["verdict"]
    'not-markov'
    """
    return _run("check", subject, flags)


def memory(subject: Any, **flags: Any) -> Result:
    """The least that must be remembered for the state to be Markov. It takes what `check` takes.

    >>> memory("key-door")["states"]
    2
    """
    return _run("memory", subject, flags)


def learn(log: Any, **flags: Any) -> Result:
    """Learn a policy from a `log`, which is a path or a frame, and estimate what it gains over the logged behaviour.

    Columns are named as in ``state_column=["wear", "load"]``, and bins as in ``bins={"vibration": 4}``.
    """
    return _run("learn", log, flags)


def score(world: Any, q: Any, **flags: Any) -> Result:
    """Mark a Q-table: its greedy policy's score, its ``distance`` from Q*, and the states in which it is ``wrong``.

    `q` is an array with the actions along its last axis, a dictionary by state, or a file. Give the ``gamma=`` that it
    was learned with, since Q* depends on it.

    >>> score("taxi", solve("taxi").q())["wrong"]
    []
    """
    return _run("eval", world, flags, q)


def link(world: Any, page: str = "") -> str:
    """The share link of a `world`, for the lab that is hosted at `page`. Ctrl V in the window opens it too."""
    with tempfile.TemporaryDirectory() as folder:
        return f"{page}#{_core.fragment(_subjects.of(world, {}, Path(folder), takes_logs=False).word)}"


def _run(command: str, given: Any, keywords: dict[str, Any], q: Any = None) -> Result:
    shows_progress = bool(keywords.pop("progress", True))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, takes_logs = Path(name), command in ("check", "memory", "learn")
        subject = _subjects.of(given, keywords, folder, takes_logs=takes_logs)
        names = {"standard input" if subject.frame is not None else subject.word: subject.name}

        def file(name: str, contents: bytes) -> str:
            (folder / name).write_bytes(contents)
            names[str(folder / name)] = name
            return str(folder / name)

        if isinstance(found := keywords.get("memory"), Result):
            keywords["memory"] = file("memory", found._memory_file().encode())
        if not isinstance(policy := keywords.get("policy"), str | PathLike | None):
            keywords["policy"] = file("policy", _values.table_file(policy))
        if callable(keywords.get("observe")):
            raise Error("a function can only observe a Gymnasium environment. Here, give the names of features")
        if command == "solve" and subject.is_observed:
            keywords["observe"] = "observation"
        if command == "sweep":
            keywords.setdefault("out", folder / "study")
        target = subject.word
        if command == "eval":
            keywords["scene"] = target
            target = str(fspath(q)) if isinstance(q, str | PathLike) else file("q", _values.table_file(q))
        words = [command, *subject.flags, *_values.flags(keywords), "--", target]
        try:
            answer = _core.call(words, subject.frame, shows_progress)
        except Error as error:
            raise Error(named(str(error), names)) from None
    for warning in answer.warnings():
        warnings.warn(warning, stacklevel=3)
    return Result(answer, command, names)
