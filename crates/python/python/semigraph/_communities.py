"""`communities`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _native
from ._labels import Classes
from ._networks import Network
from ._results import RowResult
from ._shipped import DataSet
from ._source import Source, source_of
from ._work import Watch, as_json, flattened


class Communities(RowResult):
    """What `communities` found: `frame`, `text`, `summary` and `figure`.

    `frame` has `community`, from 1 by descending size, and `overlap`, from 0 for a vertex deep inside
    its community to 1 for one that is torn between two.
    """

    def __init__(self, data: Any, source: Source, found: dict[str, Any]) -> None:
        super().__init__(data, source, found, found["picture"])
        self.count: int = self.summary["count"]
        self.modularity: float = self.summary["modularity"]
        numbers = Classes(np.arange(1, self.count + 1))
        columns = {
            "community": numbers.series(np.frombuffer(found["codes"], np.int64)),
            "overlap": np.frombuffer(found["overlap"]),
        }
        self._frame = pd.DataFrame(columns, self._index)

    @property
    def groups(self) -> list[set[Any]]:
        """The members of each community, as NetworkX takes them."""
        return [set(members.index) for _, members in self._frame.groupby("community")]


def communities(
    data: Any,
    y: Any = None,
    *,
    count: int | None = None,
    method: str = "multilevel",
    settings: Mapping[str, Any] | None = None,
    picture: bool | None = None,
    seed: int = 1,
    n_jobs: int | None = None,
    **reading: Any,
) -> Communities:
    """Finds the communities of a network or a table, as ``semigraph communities`` does.

    Parameters
    ----------
    data : graph of NetworkX or igraph, matrix, frame, DataSet or path
        A square sparse matrix is a network, and any other matrix a table, unless `format` is "network"
        or "table". A frame or a file may hold edges or rows.
    y : sequence, dict or str, optional
        Known classes, as for `Estimator.fit`. They only score the result.
    count : int, optional
        The number of communities; by default it is estimated.
    method, settings : optional
        The detector and its parameters, as in ``settings={"resolution": 2}``.
    picture : bool, optional
        Whether to draw `figure`; by default up to 5,000 rows.
    **reading
        The command's options for reading, such as ``weight="calls"``.
    """
    network = None
    if isinstance(data, DataSet):
        y = data.y if y is None and data.classes else y
        if data.network is not None:
            network = Network(data.network, data.ids and pd.Index(data.ids))
        data = data.X
    elif sparse.issparse(data) or isinstance(data, np.ndarray):
        is_square = sparse.issparse(data) and data.shape[0] == data.shape[-1]
        if reading.pop("format", "network" if is_square else "table") == "network":
            data, network = None, data
    source = source_of(data, y, network, reading, with_ids=True)
    arguments = as_json(
        count=count,
        method=method,
        settings=flattened(settings),
        picture=picture,
        seed=seed,
    )
    with Watch(n_jobs) as watch:
        return Communities(data, source, _native.communities(source, arguments, watch))
