"""Networks of NetworkX, igraph and SciPy as one kind of value."""

import sys
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ._frames import is_instance


@dataclass(frozen=True)
class Network:
    adjacency: sparse.csr_array
    names: pd.Index | None = None
    graph: Any = field(default=None, repr=False)

    @classmethod
    def of(cls, network: Any, weight: str | None) -> Self:
        """Parallel edges add up. `weight` names an attribute that the edges must have."""
        if is_instance(network, "networkx", "Graph"):
            known = (
                key for *_, attributes in network.edges(data=True) for key in attributes
            )
            names, key = list(network), _weight(weight, known)
            if not names:
                raise ValueError("the network has no vertices")
            matrix = sys.modules["networkx"].to_scipy_sparse_array(
                network, dtype=float, weight=key
            )
            return cls(matrix, pd.Index(names, tupleize_cols=False), network)
        if is_instance(network, "igraph", "Graph"):
            key, size = _weight(weight, network.es.attributes()), network.vcount()
            ends = np.array(network.get_edgelist(), np.int64).reshape(-1, 2).T
            weights = (
                network.es[key]
                if key in network.es.attributes()
                else np.ones(ends.shape[1])
            )
            matrix = sparse.csr_array(
                (np.array(weights, float), tuple(ends)), (size, size)
            )
            index = pd.Index(network.vs["name"]) if network.is_named() else None
            return cls(
                matrix if network.is_directed() else matrix + matrix.T, index, network
            )
        if weight is not None:
            raise ValueError("`weight` does not apply to a matrix; leave it out")
        try:
            matrix = sparse.csr_array(network, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(
                "`network` must be a square matrix, a frame of edges, or a graph of NetworkX or igraph"
            ) from None
        if matrix.shape != (matrix.shape[0],) * 2:
            raise ValueError(
                f"`network` has the shape {matrix.shape}; it must be square"
            )
        return cls(matrix)

    @property
    def is_directed(self) -> bool:
        return self.graph is not None and bool(self.graph.is_directed())

    def attribute(self, key: str) -> dict[Any, Any]:
        """The value of each vertex that has one."""
        values = {}
        if is_instance(self.graph, "networkx", "Graph"):
            values = sys.modules["networkx"].get_node_attributes(self.graph, key)
        elif self.graph is not None and key in self.graph.vs.attributes():
            names = range(self.graph.vcount()) if self.names is None else self.names
            values = dict(zip(names, self.graph.vs[key]))
        if not values:
            raise ValueError(f"no vertex has the attribute {key!r}")
        return dict(values)

    def ordered_as(self, index: pd.Index) -> Self:
        """With its vertices in the order of a frame's rows."""
        if self.names is None or self.names.equals(index):
            return self
        places = self.names.get_indexer(index) if self.names.is_unique else None
        if places is not None and index.is_unique and (places >= 0).all():
            return type(self)(self.adjacency[places][:, places], index, self.graph)
        if index.equals(pd.RangeIndex(len(index))):
            return self
        raise ValueError(
            "the index of the features must name each vertex of the network once"
        )


def is_graph(value: object) -> bool:
    return any(is_instance(value, module, "Graph") for module in ("networkx", "igraph"))


def _weight(stated: str | None, known: Any) -> str:
    if stated is not None and stated not in known:
        raise ValueError(f"no edge has the attribute {stated!r}")
    return stated or "weight"
