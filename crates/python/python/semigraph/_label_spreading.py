"""`Lgc` under the name and the parameters that scikit-learn gives it."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Literal

from ._estimator import Estimator
from ._work import flattened


class LabelSpreading(Estimator):
    """`Lgc` with the parameters and defaults of ``sklearn.semi_supervised.LabelSpreading``.

    It solves for the scores that scikit-learn's iteration approaches, and takes the features as they
    are. A given label always stays, a row that no label reaches takes the nearest one, and the 'knn'
    graph joins two rows if either chooses the other. `Auto` is usually more accurate.

    Parameters
    ----------
    kernel : 'rbf' or 'knn', default='rbf'
        The graph. For one of your own, pass it to `fit` of `Lgc` as `network`.
    gamma : float, default=20
        The weights of 'rbf' are ``exp(-gamma * distance ** 2)``.
    n_neighbors : int, default=7
        The rows that each chooses under 'knn', itself included.
    alpha : float, default=0.2
        The share of a row's scores that comes from its neighbours.
    max_iter : int, default=30
        Has no effect.
    tol : float, default=1e-3
        Has no effect.
    n_jobs : int, optional
        The threads, by default one per core.
    """

    def __init__(
        self,
        kernel: Literal["rbf", "knn"] = "rbf",
        *,
        gamma: float = 20,
        n_neighbors: int = 7,
        alpha: float = 0.2,
        max_iter: int = 30,
        tol: float = 1e-3,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.n_jobs = n_jobs

    def _arguments(self) -> dict[str, Any]:
        settings = flattened({"alpha": self.alpha, "graph": self._graph()})
        return {"method": "lgc", "settings": settings, "balanced": False, "seed": 1}

    def _reading(self) -> Mapping[str, Any]:
        return {"scaling": "none"}

    def _graph(self) -> dict[str, Any]:
        if self.kernel == "rbf":
            if not (isinstance(self.gamma, Real) and self.gamma > 0):
                raise ValueError(
                    f"`gamma` cannot be {self.gamma!r}; use a number above 0"
                )
            return {"kind": "rbf", "sigma": (2 * self.gamma) ** -0.5}
        if self.kernel == "knn":
            if not (isinstance(self.n_neighbors, Integral) and self.n_neighbors > 1):
                raise ValueError(
                    f"`n_neighbors` cannot be {self.n_neighbors!r}; use a whole number from 2"
                )
            return {
                "kind": "knn",
                "k": self.n_neighbors - 1,
                "weights": "binary",
                "connect": False,
            }
        raise ValueError(
            f"`kernel` cannot be {self.kernel!r}; use 'rbf' or 'knn', or pass your own graph as in "
            "`Lgc().fit(X, y, network=W)`"
        )
