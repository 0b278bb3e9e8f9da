"""pandas and Polars frames as columns that the lab reads. Neither library is needed until a frame is given."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._values import plain

Column = tuple[str, str, bytes, list[str] | None]

# The lab reads so many rows while the next are converted.
_PART = 50_000


def parts(frame: Any) -> Iterator[list[Column]] | None:
    """The columns of `frame`, if it is one, some rows at a time."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(frame).__mro__}
    if "polars" in libraries and hasattr(frame, "lazy"):
        return ([_of_polars(it) for it in part.get_columns()] for part in _sliced(frame.lazy().collect()))
    if "pandas" in libraries and hasattr(frame, "columns"):
        is_index_new = any(name is not None and name not in frame.columns for name in frame.index.names)
        whole = frame.reset_index(drop=not is_index_new)
        return ([_of_pandas(str(name), it) for name, it in part.items()] for part in _sliced(whole))
    return None


def _sliced(frame: Any) -> Iterator[Any]:
    return (frame[start : start + _PART] for start in range(0, len(frame) or 1, _PART))


def _numbers(name: str, values: Any) -> Column:
    if values.dtype == np.uint64 and values.max(initial=0) > np.iinfo("i8").max:
        labels, codes = np.unique(values, return_inverse=True)
        return _labelled(name, codes, labels)
    kind = {"float32": "f4", "float64": "f8"}.get(str(values.dtype), "i8" if values.dtype.kind in "iu" else "f8")
    return name, kind, np.asarray(values, dtype=kind).tobytes(), None


def _labelled(name: str, codes: Any, labels: Any) -> Column:
    return name, "i8", np.asarray(codes, dtype="i8").tobytes(), [str(plain(label)) for label in labels]


def _of_pandas(name: str, series: Any) -> Column:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
        return _numbers(name, series.to_numpy())
    try:
        return _labelled(name, *series.factorize())
    except TypeError:
        # Cells that hold arrays cannot be hashed, but their tuples can.
        return _labelled(name, *series.map(plain).map(str, na_action="ignore").factorize())


def _of_polars(series: Any) -> Column:
    import polars

    if series.dtype.is_float() or (series.dtype.is_integer() and not series.null_count()):
        return _numbers(series.name, series.to_numpy())
    if series.dtype.is_nested():
        series = polars.Series(series.name, [None if it is None else str(plain(it)) for it in series.to_list()])
    text = series.cast(polars.String)
    labels = text.drop_nulls().unique()
    codes = text.cast(polars.Enum(labels)).to_physical().cast(polars.Int64).fill_null(-1)
    return _labelled(series.name, codes.to_numpy(), labels.to_list())
