"""Python's values as the lab's words and files."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath
from typing import Any

import numpy as np

from ._core import Error


def plain(value: Any) -> Any:
    """`value` with NumPy's numbers and arrays as Python's numbers and tuples."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(plain, value)) if isinstance(value, list | tuple) else value


def word(name: str, value: Any) -> str:
    """The `value` of the flag called `name`, as it is typed on the command line."""
    if isinstance(value, str | PathLike):
        return str(fspath(value))
    if not isinstance(value, Iterable):
        return str(value)
    items = list(value)
    is_one_grid = name in ("resolution", "tiles") and not any(isinstance(item, Iterable) for item in items)
    return ("x" if is_one_grid else ",").join(word(name, item) for item in items)


def flags(keywords: Mapping[str, Any]) -> Iterator[str]:
    """The flags that these `keywords` stand for."""
    for keyword, value in keywords.items():
        name = keyword.rstrip("_").replace("_", "-")
        if value is True:
            yield f"--{name}"
        elif isinstance(value, Mapping):
            for column, bins in value.items():
                edges = isinstance(bins, Iterable) and not isinstance(bins, str)
                yield f"--{name}={column}={':'.join(str(float(edge)) for edge in bins) if edges else bins}"
        elif name == "observe" and isinstance(value, list | tuple) and not all(isinstance(it, str) for it in value):
            yield from (f"--{name}={word(name, features)}" for features in value)
        elif value is not None and value is not False:
            yield f"--{name}={word(name, value)}"


def features(observation: Any, name: str = "") -> list[tuple[str, Any]]:
    """Each number or word in an `observation`, with a name."""
    observation = plain(observation)
    if isinstance(observation, Mapping):
        parts = [(f"{name}_{key}" if name else str(key), part) for key, part in observation.items()]
    elif isinstance(observation, tuple):
        parts = [(f"{name}_{index}" if name else f"x{index}", part) for index, part in enumerate(observation)]
    else:
        return [(name or "state", observation)]
    return [feature for key, part in parts for feature in features(part, key)]


def action(value: Any) -> Any:
    """An action as one number or word."""
    parts = features(value)
    return parts[0][1] if len(parts) == 1 else str(plain(value))


def table_file(q: Any) -> bytes:
    """A Q-table as a file: an array, a frame, or a dictionary by state or by state and action."""
    if isinstance(q, Mapping):
        rows: list[tuple[Any, Any, Any]] = [("state", "action", "value")]
        for key, values in q.items():
            if isinstance(values, Iterable):
                listed = values.items() if isinstance(values, Mapping) else enumerate(values)
                rows += [(plain(key), plain(taken), float(value)) for taken, value in listed]
            elif isinstance(key, tuple) and len(key) > 1:
                rows.append((plain(key[0] if len(key) == 2 else key[:-1]), plain(key[-1]), float(values)))
            else:
                raise Error(f"a Q-table has a value for each action, but {key!r} has only {values!r}")
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return text.getvalue().encode()
    if list(getattr(q, "columns", []))[:3] == ["state", "action", "value"]:
        return table_file(dict(zip(zip(q["state"], q["action"], strict=True), q["value"], strict=True)))
    try:
        array = np.asarray(q, dtype=float)
    except (TypeError, ValueError) as cause:
        raise Error(f"a Q-table is an array of numbers, or a dictionary by state: {cause}") from None
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()
