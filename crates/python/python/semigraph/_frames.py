"""Data frames of pandas and polars, on their way in and out."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cells = NDArray[np.float64] | list[str]

_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}


def is_instance(value: object, module: str, name: str) -> bool:
    """Without importing a library that the caller has no use for."""
    return module in sys.modules and isinstance(
        value, getattr(sys.modules[module], name)
    )


def is_polars(value: object) -> bool:
    return is_instance(value, "polars", "DataFrame")


def as_pandas(value: Any) -> Any:
    """A frame or a series of polars as one of pandas, without pyarrow; anything else as it is."""
    if is_instance(value, "polars", "LazyFrame"):
        value = value.collect()
    if is_polars(value):
        return pd.DataFrame({column.name: as_pandas(column) for column in value})
    if not is_instance(value, "polars", "Series"):
        return value
    if value.dtype.is_integer() and value.null_count():
        return pd.Series(value.to_list(), dtype="Int64", name=value.name)
    cells = value.to_numpy()
    return pd.Series(list(cells) if cells.ndim > 1 else cells, name=value.name)


def as_polars(frame: pd.DataFrame) -> Any:
    """Its index becomes a column."""
    frame = frame.reset_index(names=free_name("id", frame.columns))
    cells = frame.astype(object).where(frame.notna(), None)
    return sys.modules["polars"].DataFrame(cells.to_dict("list"))


def free_name(name: str, taken: Any) -> str:
    """As the command does it: `name`, or else `name_2` and so on."""
    names = (
        f"{name}_{copy}" if copy > 1 else name for copy in range(1, len(taken) + 2)
    )
    return next(name for name in names if name not in taken)


def columns_of(frame: pd.DataFrame) -> list[tuple[str, Cells]]:
    """Numbers or text, as a file would hold them. A column of vectors becomes ``name[0]`` and so on."""
    columns: list[tuple[str, Cells]] = []
    for name, column in frame.items():
        if _holds_vectors(column):
            vectors = enumerate(_stacked(column).T)
            columns += [(f"{name}[{place}]", numbers) for place, numbers in vectors]
        else:
            columns.append((str(name), _cells(column)))
    return columns


def coded_categories(frame: pd.DataFrame) -> list[str]:
    """The columns that hold numbers but are declared as categories."""
    return [
        str(name)
        for name, column in frame.items()
        if isinstance(column.dtype, pd.CategoricalDtype)
        and column.cat.categories.dtype.kind in "iuf"
        and column.nunique() > 1
    ]


def _holds_vectors(column: pd.Series) -> bool:
    if column.dtype.kind != "O" or column.dtype == "category":
        return False
    return any(
        isinstance(first, list | tuple | np.ndarray) for first in column.dropna()[:1]
    )


def _stacked(column: pd.Series) -> NDArray[np.float64]:
    try:
        return np.array(column.to_list(), np.float64).reshape(len(column), -1)
    except (TypeError, ValueError):
        raise ValueError(
            f"column {column.name!r} holds lists that are missing, differ in length or are not of numbers; "
            "complete them, or drop the column"
        ) from None


def _cells(column: pd.Series) -> Cells:
    if column.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, in column {column.name!r}")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind == "O":
        column = column.astype(object)
    kind = pd.api.types.infer_dtype(column)
    if kind in _NUMBERS:
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        # Larger integers are identifiers, whose digits must survive.
        if kind != "integer" or not (np.abs(numbers) >= 2**53).any():
            return np.require(numbers, requirements="A")
    cells = zip(column.to_list(), column.isna().to_list())
    return ["" if is_missing else str(cell) for cell, is_missing in cells]
