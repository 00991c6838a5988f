"""GraphLearning's Poisson learning, as a scikit-learn-style estimator."""

from typing import Any

import graphlearning
import numpy as np


class Poisson:
    def fit(self, X: Any, y: np.ndarray, graph: Any) -> "Poisson":
        labelled = np.flatnonzero(y >= 0)
        model = graphlearning.ssl.poisson(graph)
        self.transduction_ = model.fit_predict(labelled, y[labelled])
        return self
