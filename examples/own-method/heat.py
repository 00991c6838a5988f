"""Heat diffusion from the labelled rows, as a scikit-learn-style estimator."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import expm_multiply


class HeatKernel:
    def __init__(self, t: float = 3.0) -> None:
        self.t = t

    def fit(self, X: Any, y: np.ndarray, graph: Any) -> "HeatKernel":
        self.classes_ = np.unique(y[y >= 0])
        sources = (y[:, None] == self.classes_).astype(float)
        laplacian = sparse.csgraph.laplacian(graph, normed=True).tocsr()
        heat = expm_multiply(-self.t * laplacian, sources / sources.sum(axis=0))
        self.label_distributions_ = heat.clip(min=0)
        return self
