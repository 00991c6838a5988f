"""Labels of any type as numbered classes, and back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from ._frames import as_pandas

Codes = NDArray[np.int64]


@dataclass(frozen=True)
class Classes:
    values: NDArray[Any]
    # That of the caller's series, if NumPy has none like it.
    dtype: Any = None

    @classmethod
    def of_names(cls, names: list[str]) -> Self:
        """Names from a file are whole numbers if that loses nothing."""
        try:
            numbers = np.array([int(name) for name in names], np.int64)
            if list(map(str, numbers)) == names:
                return cls(numbers)
        except (ValueError, OverflowError):
            pass
        return cls(np.array(names, object))

    @property
    def names(self) -> list[str]:
        return [str(value) for value in self.values]

    def array(self, codes: Codes) -> NDArray[Any]:
        """A row without a class gets -1 among integers, NaN among floats, and otherwise None."""
        if codes.min(initial=0) >= 0:
            return self.values[codes]
        blank = {"i": -1, "f": np.nan}.get(self.values.dtype.kind)
        values = self.values.astype(object) if blank is None else self.values
        return np.append(values, np.array([blank], values.dtype))[codes]

    def series(self, codes: Codes) -> Any:
        """For a frame, in which a row without a class is missing."""
        dtype = self.dtype
        if dtype is None and codes.min(initial=0) < 0:
            dtype = {"i": "Int64", "u": "Int64", "b": "boolean"}.get(
                self.values.dtype.kind
            )
        return pd.Series(self.values, dtype=dtype).array.take(codes, allow_fill=True)


def own_dtype(labels: Any) -> Any:
    dtype = getattr(labels, "dtype", None)
    return dtype if isinstance(dtype, pd.api.extensions.ExtensionDtype) else None


def encode(y: Any, least: int = 2) -> tuple[Classes, Codes]:
    """-1, None, NaN and a blank are unlabelled, and get the code -1."""
    y = as_pandas(y)
    dtype = own_dtype(y)
    # NumPy would turn a list's NaN into text, and a nullable series's integers into floats.
    is_loose = dtype is not None or isinstance(y, list | tuple)
    values = np.asarray(y.astype(object) if dtype else y, object if is_loose else None)
    if values.ndim != 1:
        values = column_or_1d(values, warn=True)
    if values.dtype.kind in "OU":
        is_given = ~(
            pd.isna(values)
            | pd.Series(values, dtype=object).isin([-1, "-1", ""]).to_numpy()
        )
    elif values.dtype.kind in "biuf":
        is_given = (values != -1) & ~np.isnan(values)
    else:
        raise ValueError(f"Unknown label type: {values.dtype}; use integers or strings")
    given = values[is_given]
    if given.dtype == object:
        given = pd.Series(given, dtype=object).infer_objects().to_numpy()
    if (
        given.dtype.kind == "f"
        and not (np.isfinite(given) & (given == given.round())).all()
    ):
        raise ValueError(
            "Unknown label type: continuous; `y` must hold classes, not measurements"
        )
    try:
        classes, places = np.unique(given, return_inverse=True)
    except TypeError:
        raise ValueError(
            "`y` mixes types of label; use only strings or only numbers"
        ) from None
    if len(classes) < least:
        found = (
            f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no label"
        )
        raise ValueError(
            f"`y` has {found}; label rows of at least two classes (-1, None and NaN mean unlabelled)"
        )
    codes = np.full(len(values), -1, np.int64)
    codes[is_given] = places
    return Classes(classes, dtype), codes


def in_order(y: Any, index: pd.Index, by_name: bool) -> Any:
    """A label for each row. A dict goes by the rows' names, as does a series that is short or `by_name`."""
    y = as_pandas(y)
    if isinstance(y, Mapping):
        y = pd.Series(list(y.values()), pd.Index(list(y), tupleize_cols=False), object)
    elif not isinstance(y, pd.Series) or not (by_name or len(y) < len(index)):
        return y
    if not (index.is_unique and y.index.is_unique):
        raise ValueError(
            "`y` goes by the names of the rows, but a name repeats; reset the index"
        )
    places = index.get_indexer(y.index)
    if (places < 0).any():
        name = y.index[places < 0].tolist()[0]
        raise ValueError(
            f"`y` has a label for {name!r}, but no row or vertex has that name"
        )
    sources = np.full(len(index), -1)
    sources[places] = np.arange(len(y))
    cells = y.array if own_dtype(y) else y.astype(object).array
    return pd.Series(cells.take(sources, allow_fill=True), dtype=own_dtype(y) or object)
