"""A caller's data, in the form that the engine takes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from . import _frames, _labels, _native
from ._networks import Network, is_graph
from ._work import Watch, as_json

# The width, the offsets, the columns and the values.
Compressed = tuple[int, NDArray[np.uintp], NDArray[np.uint32], NDArray[np.float64]]
# The options that give a column its role.
_ROLES = ("label", "id", "ignore", "keep", "categorical", "text", "weight")


@dataclass
class Source:
    """The engine reads the fields up to `reading`. The others serve to present its results."""

    path: Path | None = None
    columns: list[tuple[str, _frames.Cells]] | None = None
    dense: tuple[int, NDArray[np.float64]] | None = None
    sparse: Compressed | None = None
    network: Compressed | None = None
    labels: tuple[list[str], _labels.Codes] | None = None
    ids: list[str] | None = None
    reading: str = "{}"

    # The caller's names of the rows; None if the engine is to find the rows.
    index: pd.Index | None = None
    frame: pd.DataFrame | None = field(default=None, repr=False)
    width: int | None = None
    classes: _labels.Classes | None = None


def source_of(
    data: Any,
    y: Any = None,
    network: Any = None,
    reading: Mapping[str, Any] | None = None,
    *,
    with_ids: bool = False,
    is_new: bool = False,
) -> Source:
    """Summaries name the rows, so they need `with_ids`. A model has settled what `is_new` columns are."""
    options, source, data = dict(reading or {}), Source(), _frames.as_pandas(data)
    if is_path(data):
        if y is not None or network is not None:
            raise ValueError(
                "with a file, name further files in `labels` and `features`, or read it with pandas"
            )
        return Source(path=Path(data), reading=as_json(**options))
    if is_graph(data) and network is None:
        data, network = None, data
    if data is None and network is None:
        raise ValueError("there is no data; give features, a `network`, or both")
    if data is not None:
        _add_features(source, data, {} if is_new else options)
    if y is not None and options.get("format") == "network":
        raise ValueError(
            "`y` cannot be matched to edges in `data`; pass them as `network`"
        )
    has_names = False
    if network is not None:
        network = _network(network, options)
        if network.is_directed:
            options.setdefault("directed", True)
        vertices = network.adjacency.shape[0]
        if source.index is not None and len(source.index) != vertices:
            raise ValueError(
                f"the features have {len(source.index)} rows and the network has {vertices} vertices; "
                "give each vertex one row"
            )
        if source.frame is not None:
            network = network.ordered_as(source.frame.index)
        if has_names := network.names is not None:
            source.index = network.names
        elif source.index is None:
            source.index = pd.RangeIndex(vertices)
        source.network = _compressed(network.adjacency)
        if y is None and source.frame is None:
            y = options.pop("label", None)
        if isinstance(y, str):
            y = network.attribute(y)
    assert source.index is not None
    if isinstance(y, str):
        raise ValueError(f"`y` cannot be {y!r}; give the labels themselves")  # noqa: TRY004
    if y is not None:
        # A series that has the features' own index is in their order, whatever the vertices are called.
        is_parallel = (
            isinstance(y, pd.Series)
            and source.frame is not None
            and y.index.equals(source.frame.index)
        )
        by_name = has_names and not is_parallel
        source.classes, codes = _labels.encode(
            _labels.in_order(y, source.index, by_name)
        )
        if len(codes) != len(source.index):
            raise ValueError(
                f"`y` has {len(codes)} labels for {len(source.index)} rows; give -1 or None for a row without one"
            )
        source.labels = (source.classes.names, codes)
    if with_ids or network is not None:
        source.ids = list(map(str, source.index))
    source.reading = as_json(**options)
    return source


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def matrix_of(parts: tuple[int, bytearray, bytearray, bytearray]) -> sparse.csr_array:
    width, offsets, columns, values = parts
    starts = np.frombuffer(offsets, np.intp)
    arrays = (np.frombuffer(values), np.frombuffer(columns, np.int32), starts)
    return sparse.csr_array(arrays, (len(starts) - 1, width))


def _add_features(source: Source, data: Any, options: dict[str, Any]) -> None:
    if _is_prose(data):
        data = pd.Series(data).to_frame("text")
        options["text"] = "text"
    if isinstance(data, pd.DataFrame):
        if data.empty:
            raise ValueError(
                f"the frame has the shape {data.shape}; it needs rows and columns"
            )
        source.frame, source.index, source.width = data, data.index, data.shape[1]
        source.columns = _frames.columns_of(data)
        if coded := _frames.coded_categories(data):
            stated = {
                str(name)
                for key in _ROLES
                for name in np.atleast_1d(options.get(key, []))
            }
            own = np.atleast_1d(options.get("categorical", []))
            options["categorical"] = [
                *own,
                *(name for name in coded if name not in stated),
            ]
        return
    if not (
        sparse.issparse(data)
        or hasattr(data, "__array__")
        or isinstance(data, Sequence)
    ):
        raise ValueError(
            f"the features must be an array, a sparse matrix or a frame, not a {type(data).__name__}"
        )
    # This copies only what is not float64 already.
    is_plain = (
        type(data) is np.ndarray
        and data.dtype == np.float64
        and data.ndim == 2
        and data.size
    )
    if not is_plain:
        data = check_array(
            data,
            accept_sparse="csr",
            dtype=np.float64,
            ensure_all_finite=False,
            input_name="X",
        )
    source.index, source.width = pd.RangeIndex(data.shape[0]), data.shape[1]
    if sparse.issparse(data):
        source.sparse = _compressed(data)
    else:
        source.dense = (data.shape[1], np.require(data, requirements="A"))


def _is_prose(data: Any) -> bool:
    is_flat = isinstance(data, list | tuple) or getattr(data, "ndim", None) == 1
    return (
        is_flat
        and not sparse.issparse(data)
        and pd.api.types.infer_dtype(data) == "string"
    )


def _network(network: Any, options: dict[str, Any]) -> Network:
    if isinstance(network, Network):
        return network
    network, weight = _frames.as_pandas(network), options.pop("weight", None)
    if not (is_path(network) or isinstance(network, pd.DataFrame)):
        return Network.of(network, weight)
    own = {"weight": weight, "format": "network", "directed": options.get("directed")}
    own["bipartite"] = options.pop("bipartite", None)
    with Watch() as watch:
        found = _native.read(source_of(network, reading=own), watch)
    names = found["ids"] and pd.Index(_labels.Classes.of_names(found["ids"]).values)
    return Network(matrix_of(found["network"]), names)


def _compressed(matrix: Any) -> Compressed:
    if max(matrix.shape) >= 2**32:
        raise ValueError(
            f"the matrix has the shape {matrix.shape}; the limit is 2^32 a side"
        )
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    offsets, columns = matrix.indptr.astype(np.uintp), matrix.indices.astype(np.uint32)
    return (
        matrix.shape[1],
        offsets,
        columns,
        np.require(matrix.data, requirements="A"),
    )
