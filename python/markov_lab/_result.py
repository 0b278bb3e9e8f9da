"""What a call gives back."""

import base64
import html
import importlib
import io
import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._core import Answer, Error

# A notebook shows no more lines of a report than this.
_MOST_LINES = 60


class Result(Mapping[str, Any]):
    """What a command found. Index it by that command's JSON keys, print it, or show it in a notebook."""

    def __init__(self, answer: Answer, command: str, names: Mapping[str, str]) -> None:
        self._answer, self._command, self._names = answer, command, names

    @cached_property
    def _object(self) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(self._answer.json())
        return {"scene": found["scene"], **found["runs"][0]} if self._command == "eval" else found

    def __getitem__(self, key: str) -> Any:
        return self._object[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._object)

    def __len__(self) -> int:
        return len(self._object)

    def __repr__(self) -> str:
        return named(self._answer.text(), self._names).rstrip()

    def _repr_html_(self) -> str:
        lines = repr(self).splitlines()
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 10 : -5] = ["…"]
        # Sentences wrap, and the rows of a table do not.
        report = "".join(
            f'<span style="white-space: {"pre" if "  " in line else "pre-wrap"}">{html.escape(line)}</span>\n'
            for line in lines
        )
        report = f'<pre style="overflow-x: auto">{report}</pre>'
        if not (svg := self.svg()):
            return report
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        return f'<img src="{source}" alt="A picture of the report below" style="max-width: min(100%, 720px)"/>{report}'

    def q(self, agent: str | None = None, seed: int | None = None) -> NDArray[np.float64]:
        """The Q-values, with the actions along the last axis. An action that is not on offer is −∞.

        Of several runs this is the first agent's under the first seed, or for a sweep the best agent's.
        """
        array: NDArray[np.float64] = np.load(io.BytesIO(self._answer.q(agent, seed)))
        return array

    def states(self, agent: str | None = None) -> NDArray[np.object_]:
        """The name of the observation at each index of a trained `q`, or None where the agent never acts."""
        return np.array(self._answer.states(agent), dtype=object).reshape(self.q(agent).shape[:-1])

    def frame(
        self,
        name: str | None = None,
        *,
        agent: str | None = None,
        seed: int | None = None,
        library: Literal["pandas", "polars"] = "pandas",
    ) -> Any:
        """A tidy frame: ``"runs"``, ``"curves"``, ``"q"``, or any list in the result, such as ``"wrong"``.

        Without a `name` it is the command's main table.
        """
        main = {"train": "runs", "sweep": "runs", "eval": "wrong", "check": "offenders", "memory": "rules"}
        name, module = name or main.get(self._command, "q"), importlib.import_module(library)
        if (file := self._answer.csv(name, agent, seed)) is not None:
            if library == "polars":
                return module.read_csv(io.BytesIO(file), infer_schema_length=None)
            rounds = tuple(map(int, module.__version__.split(".")[:2])) < (3, 1)
            return module.read_csv(io.BytesIO(file), **({"float_precision": "round_trip"} if rounds else {}))
        if not isinstance(self.get(name), list):
            lists = ", ".join(key for key, value in self.items() if isinstance(value, list))
            raise Error(f"this result has no table `{name}`. Its lists are: {lists or 'none'}")
        return module.json_normalize(self[name])

    def svg(self, curve: str | None = None) -> str | None:
        """The lab's picture, if there is one: the chart of a `curve` such as ``"mean_return"``, or the memory."""
        return self._answer.svg(curve)

    @property
    def link(self) -> str | None:
        """The share link of the scene, with the settings of this call. Put the page's address before it."""
        fragment = self._answer.fragment()
        return fragment and f"#{fragment}"

    def _memory_file(self) -> str:
        if (file := self._answer.memory()) is None:
            raise Error("this result holds no memory: give one from `markov_lab.memory`")
        return file


def named(text: str, names: Mapping[str, str]) -> str:
    """`text` with each temporary file called by what it stands for."""
    for word, name in names.items():
        text = text.replace(word, name)
    return text
