"""The data sets that come with semigraph."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from . import _native
from ._display import page
from ._source import matrix_of
from ._work import Watch


@dataclass(frozen=True, repr=False, eq=False)
class DataSet:
    """A shipped data set.

    Attributes
    ----------
    X : ndarray, sparse array or None
        The features as published, without scaling.
    network : sparse array or None
        The adjacency matrix.
    y : ndarray
        Each row's index into `classes`; -1 if its class is not known.
    ids : list of str or None
        The names of the vertices.
    splits : dict
        For each number of labels that has official splits, an array with the labelled rows of each.
    """

    name: str
    summary: str
    credit: str
    X: Any
    network: sparse.csr_array | None
    y: NDArray[np.int64]
    classes: list[str]
    ids: list[str] | None
    splits: dict[int, NDArray[np.intp]]

    def keeping(self, rows: Any) -> NDArray[np.int64]:
        """`y` with -1 in all but these rows, as in ``data.keeping(data.splits[10][0])``."""
        y = np.full_like(self.y, -1)
        y[rows] = self.y[rows]
        return y

    @property
    def frame(self) -> pd.DataFrame:
        """The features, and the name of each row's class in `label`."""
        features = self.X.toarray() if sparse.issparse(self.X) else self.X
        frame = pd.DataFrame(features, self.ids or range(len(self.y))).add_prefix("x")
        return frame.assign(label=pd.Categorical.from_codes(self.y, self.classes))

    def __repr__(self) -> str:
        size = "vertices" if self.X is None else f"rows of {self.X.shape[1]:,} features"
        sizes = f"{len(self.y):,} {size}, {len(self.classes)} classes"
        return f"{self.name}: {sizes}.\n{self.summary}\nCredit: {self.credit}"

    def _repr_html_(self) -> str:
        return page(repr(self), None if sparse.issparse(self.X) else self.frame)


def load(name: str) -> DataSet:
    """A data set that comes with semigraph, such as "Digit1" or "Karate"; ``semigraph list data`` has all."""
    with Watch() as watch:
        found = _native.load(str(name), watch)
    contents = found.pop("contents")
    y = np.frombuffer(contents["codes"], np.int64)
    X = contents["sparse"] and matrix_of(contents["sparse"])
    if contents["dense"] is not None:
        X = np.frombuffer(contents["dense"]).reshape(len(y), -1)
    network = contents["network"] and matrix_of(contents["network"])
    splits = {size: np.array(rows, np.intp) for size, rows in found.pop("splits")}
    return DataSet(
        X=X,
        network=network,
        y=y,
        classes=contents["classes"],
        ids=contents["ids"],
        splits=splits,
        **found,
    )
