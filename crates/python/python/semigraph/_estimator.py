"""What the estimators of all methods share."""

import json
import warnings
from collections.abc import Mapping
from numbers import Integral
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _frames, _labels, _native
from ._models import Stored
from ._source import Source, is_path, source_of
from ._work import Watch, as_json


class Estimator(ClassifierMixin, BaseEstimator):
    """The base of every method's estimator.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels of `y`, sorted.
    transduction_ : ndarray of shape (n_samples,)
        The label of each row. A given label stays. A vertex with no path to a label has -1, NaN or None.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        Each row's scores, as shares of one.
    settings_ : dict
        Every parameter of the method and its graph, as it was used.
    notes_ : list of str
        How the data was read: the columns that were scaled, encoded or left out.
    n_iter_ : int
        The iterations of the method; 1 for a direct computation.
    n_features_in_ : int
        The columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if all are strings.
    """

    n_jobs: int | None

    def fit(self, X: Any, y: Any, network: Any = None) -> Self:
        """Labels every row.

        Parameters
        ----------
        X : array, sparse matrix, frame of pandas or polars, sequence of texts, or None
            The features. A frame may hold numbers, categories, text and vectors; NaN is missing.
        y : sequence, dict or str
            A label for each row, where -1, None and NaN mean unlabelled; a dict from the names of
            some rows to their labels; or the name of the vertices' attribute that holds them.
        network : square matrix, frame of edges, or graph of NetworkX or igraph, optional
            The edges between the rows.
        """
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        reading = self._reading()
        source = source_of(_in_memory(X), y, network, reading)
        assert source.classes is not None
        with Watch(self.n_jobs) as watch:
            found = _native.fit(source, as_json(**self._arguments()), watch)
        self._model, self._classes = Stored(found["model"]), source.classes
        self._index, self._codes = source.index, np.frombuffer(found["codes"], np.int64)
        self._edges = {
            key: reading[key] for key in ("weight", "directed") if key in reading
        }
        self._remember_columns(source)
        self.classes_ = source.classes.values
        self.transduction_ = source.classes.array(self._codes)
        self.label_distributions_ = np.frombuffer(found["scores"]).reshape(
            -1, len(self.classes_)
        )
        self.settings_: dict[str, Any] = json.loads(found["settings"])
        self.notes_: list[str] = found["notes"]
        self.n_iter_: int = max(1, found["iterations"])
        if not found["converged"]:
            message = "the method stopped at its limit of iterations before it settled"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Any, network: Any = None) -> NDArray[Any]:
        """The labels of new rows, from the scores that the old ones got. Nothing is fitted again.

        A frame's columns go by name. `network` joins new vertices to the old ones, which it must
        call by their old names or, in a matrix, put first.
        """
        codes = np.frombuffer(self._predicted(X, network)["codes"], np.int64)
        return self._classes.array(codes)

    def predict_proba(self, X: Any, network: Any = None) -> NDArray[np.float64]:
        """The scores behind `predict`, with a column for each of `classes_`."""
        return np.frombuffer(self._predicted(X, network)["scores"]).reshape(
            -1, len(self.classes_)
        )

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict` on the rows that `y` has a label for."""
        classes, codes = _labels.encode(y, least=1)
        found, is_given = self.predict(X), codes >= 0
        if len(found) != len(codes):
            raise ValueError(f"`y` has {len(codes)} labels for {len(found)} rows")
        weights = None if sample_weight is None else np.asarray(sample_weight)[is_given]
        return float(
            np.average(
                found[is_given] == classes.array(codes[is_given]), weights=weights
            )
        )

    def to_frame(self) -> pd.DataFrame:
        """`transduction_` and `label_distributions_`, under the index of `X` or the names of the vertices."""
        check_is_fitted(self)
        columns = [f"score_{name}" for name in self._classes.names]
        frame = pd.DataFrame(self.label_distributions_, self._index, columns)
        frame.insert(0, "label", self._classes.series(self._codes))
        return frame

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a file for `Model.load` and ``semigraph predict``. It contains rows of the data."""
        check_is_fitted(self)
        self._model.save(path)

    def _arguments(self) -> dict[str, Any]:
        """`method`, `settings`, `balanced` and `seed`."""
        raise NotImplementedError(
            "use the estimator of a method, such as `semigraph.Auto`"
        )

    def _reading(self) -> Mapping[str, Any]:
        raise NotImplementedError(
            "use the estimator of a method, such as `semigraph.Auto`"
        )

    def _remember_columns(self, source: Source) -> None:
        for stale in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        self._is_sparse = source.sparse is not None
        self._columns = None if source.frame is None else source.frame.columns
        if source.width is not None:
            self.n_features_in_ = source.width
        if self._columns is not None and all(
            isinstance(name, str) for name in self._columns
        ):
            self.feature_names_in_ = self._columns.to_numpy(object)

    def _predicted(self, X: Any, network: Any) -> dict[str, Any]:
        check_is_fitted(self)
        X = _frames.as_pandas(_in_memory(X))
        if isinstance(X, pd.DataFrame) and self._columns is None:
            X = X.to_numpy()
        if sparse.issparse(X) and not self._is_sparse:
            X = X.toarray()
        if (
            self._columns is not None
            and not isinstance(X, pd.DataFrame)
            and np.ndim(X) == 2
        ):
            self._check_width(np.shape(X)[1])
            X = pd.DataFrame(X, columns=self._columns)
        source = source_of(
            X, None, network, self._edges if network is not None else None, is_new=True
        )
        if source.frame is None and source.width is not None:
            self._check_width(source.width)
        return self._model.predict(source, self.n_jobs)

    def _check_width(self, width: int) -> None:
        if width != (expected := getattr(self, "n_features_in_", 0)):
            raise ValueError(
                f"X has {width} features, but {type(self).__name__} is expecting {expected} features as input"
            )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


def seed_of(random_state: Any) -> int:
    """None draws a seed, as in scikit-learn."""
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**64:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def _in_memory(X: Any) -> Any:
    if is_path(X):
        raise ValueError(
            "an estimator takes data from memory; `semigraph.label` reads a file"
        )
    return X
