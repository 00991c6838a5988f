"""`label`, and the model that it leaves."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from . import _frames, _native
from ._estimator import Estimator
from ._labels import Classes, own_dtype
from ._models import Stored
from ._results import RowResult
from ._source import Source, source_of
from ._work import Watch, as_json, flattened


class Predictions(RowResult):
    """Rows with their labels: `frame`, `text` and `summary`.

    `frame` has the command's columns: `label`, `confidence`, `status`, and `score_<class>` for each class.
    """

    def __init__(
        self,
        data: Any,
        source: Source,
        rows: dict[str, Any],
        classes: Classes | None,
        picture: str | None = None,
    ) -> None:
        super().__init__(data, source, rows, picture)
        self._table = source.frame if self._has_own_rows else None
        self._polars = data if self._is_polars else None
        self._column = None
        if (
            source.columns
            and rows["column"] is not None
            and rows["column"] < len(source.columns)
        ):
            self._column = source.columns[rows["column"]][0]
        codes, is_given = (
            np.frombuffer(rows["codes"], np.int64),
            np.frombuffer(rows["given"], bool),
        )
        self._classes = self._typed(
            rows["classes"], classes, np.where(is_given, codes, -1)
        )
        statuses = np.select([is_given, codes >= 0], [0, 1], 2)
        columns = {
            "label": self._classes.series(codes),
            "confidence": np.frombuffer(rows["confidence"]),
            "status": np.array(["given", "predicted", "unreached"], object)[statuses],
        }
        scores = np.frombuffer(rows["scores"]).reshape(len(codes), -1).T
        columns |= {
            f"score_{name}": column for name, column in zip(rows["classes"], scores)
        }
        self._frame = pd.DataFrame(columns, self._index)

    @property
    def filled(self) -> Any:
        """A copy of your frame with its labels filled in, and `confidence` and `status`."""
        if self._table is None:
            raise ValueError(
                "only a frame with a row for each example can be filled; use `frame`"
            )
        names = {str(name): name for name in self._table.columns}
        added = self._frame[["label", "confidence", "status"]]
        added.columns = [
            names[self._column] if self._column else _frames.free_name("label", names),
            *(_frames.free_name(name, names) for name in ("confidence", "status")),
        ]
        if self._polars is not None:
            return self._polars.with_columns(_frames.as_polars(added)[:, 1:])
        filled = self._table.copy()
        for name, column in added.items():
            filled[name] = column.array
        return filled

    def _typed(self, names: list[str], known: Classes | None, given: Any) -> Classes:
        """The classes as the caller has them: in `y`, or else in the frame's own column."""
        if known is not None:
            new = Classes.of_names(names[len(known.values) :]).values
            return (
                Classes(np.append(known.values.astype(object), new))
                if len(new)
                else known
            )
        codes, firsts = np.unique(given, return_index=True)
        if (
            self._table is None
            or self._column is None
            or (codes >= 0).sum() < len(names)
        ):
            return Classes.of_names(names)
        column = self._table.iloc[
            :, list(map(str, self._table.columns)).index(self._column)
        ]
        values = column.iloc[firsts[codes >= 0]].astype(object).infer_objects()
        return Classes(values.to_numpy(), own_dtype(column))


class Model:
    """Labels new rows as a labelling would have, without running its method again.

    It contains rows of the data, so share it only with those who may see them.
    """

    def __init__(self, stored: Stored, classes: Classes | None = None) -> None:
        self._stored, self._classes = stored, classes

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads a file from `save` or ``semigraph label --save``. It holds no code."""
        return cls(Stored(Path(path).read_bytes()))

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a file for `load` and ``semigraph predict``."""
        self._stored.save(path)

    def predict(
        self,
        data: Any,
        *,
        network: Any = None,
        n_jobs: int | None = None,
        **reading: Any,
    ) -> Predictions:
        """Labels new rows, as ``semigraph predict`` does. The arguments are those of `label`."""
        source = source_of(data, None, network, reading, with_ids=True, is_new=True)
        return Predictions(
            data, source, self._stored.predict(source, n_jobs), self._classes
        )


class Labelling(Predictions):
    """What `label` found: `frame`, `filled`, `text`, `summary` and `figure`, and these.

    Attributes
    ----------
    error : float or None
        The share of the predicted labels that is expected to be wrong. None if there is no estimate,
        or if a class could not be tested.
    interval : tuple of float, or None
        Its 95% interval, which allows for such classes.
    model : Model
        For new rows.
    """

    def __init__(self, data: Any, source: Source, found: dict[str, Any]) -> None:
        super().__init__(data, source, found["rows"], source.classes, found["picture"])
        estimate = self.summary["estimate"]
        self.error: float | None = (
            estimate["error"] if estimate and not estimate["untested_classes"] else None
        )
        self.interval: tuple[float, float] | None = estimate and tuple(
            estimate["interval"]
        )
        self.model = Model(Stored(found["model"]), self._classes)
        self._suggestions, self._suspects = found["suggestions"], found["suspects"]

    @property
    def suggestions(self) -> Any:
        """The rows most worth labelling next, the best first: `guess`, `confidence` and their own columns."""
        if self._suggestions is None:
            raise ValueError("no rows were asked for; call `label` with `suggest=10`")
        frame = self._frame.iloc[self._suggestions, :2].rename(
            columns={"label": "guess"}
        )
        if self._table is not None:
            for name, column in self._table.iloc[self._suggestions].items():
                if str(name) != self._column:
                    frame[_frames.free_name(str(name), frame.columns)] = column.array
        return self._like_input(frame)

    @property
    def suspects(self) -> Any:
        """The given labels, the most suspect first: `label`, `alternative`, `suspicion` and `clear`."""
        if self._suspects is None:
            raise ValueError(
                "no labels were checked; call `label` with `suspects=True`"
            )
        rows, others, suspicion, clear = map(list, zip(*self._suspects))
        codes = np.array([-1 if code is None else code for code in others])
        frame = self._frame.iloc[rows, :1]
        return self._like_input(
            frame.assign(
                alternative=self._classes.series(codes),
                suspicion=suspicion,
                clear=clear,
            )
        )


def label(
    data: Any,
    y: Any = None,
    *,
    network: Any = None,
    method: str | Estimator = "auto",
    settings: Mapping[str, Any] | None = None,
    balanced: bool = False,
    folds: int | None = None,
    suspects: bool = False,
    suggest: int = 0,
    picture: bool | None = None,
    seed: int = 1,
    n_jobs: int | None = None,
    **reading: Any,
) -> Labelling:
    """Fills in the missing labels and says how far to trust them, as ``semigraph label`` does.

    Parameters
    ----------
    data : frame, matrix, sequence of texts, graph of NetworkX or igraph, path, or None
        The rows. Without `y`, a frame or a file has a column of labels with blanks; `label` names it.
    y, network : optional
        As for `Estimator.fit`.
    method : str or Estimator, default="auto"
        A name from ``semigraph list methods``, or an estimator such as ``Lgc(alpha=0.9)``.
    settings : dict, optional
        Parameters of the method, as in ``{"alpha": 0.9, "graph": {"k": 5}}``.
    balanced : bool, default=False
        Count every class alike, however rare: in the labels, the error and the suggestions.
    folds : int, optional
        The folds of the error estimate, by default up to 10; 0 skips it.
    suspects : bool, default=False
        Check the given labels, for `Labelling.suspects`.
    suggest : int, default=0
        How many rows to choose for `Labelling.suggestions`.
    picture : bool, optional
        Whether to draw `figure`; by default up to 5,000 rows.
    **reading
        The command's options for reading, such as ``label="kind"`` or ``ignore=["zip"]``.
    """
    arguments: dict[str, Any] = {
        "method": method,
        "settings": flattened(settings),
        "balanced": balanced,
        "seed": seed,
    }
    if isinstance(method, Estimator):
        # An argument that was changed from its default overrides the estimator's.
        own = method._arguments()
        arguments = {
            "method": own["method"],
            "settings": own["settings"] | arguments["settings"],
            "balanced": balanced or own["balanced"],
            "seed": own["seed"] if seed == 1 else seed,
        }
        reading, n_jobs = {**method._reading(), **reading}, n_jobs or method.n_jobs
    source = source_of(data, y, network, reading, with_ids=True)
    if source.labels is None and source.frame is None and source.path is None:
        raise ValueError("there are no labels; give them in `y`")
    text = as_json(
        **arguments, folds=folds, suspects=suspects, suggest=suggest, picture=picture
    )
    with Watch(n_jobs) as watch:
        return Labelling(data, source, _native.label(source, text, watch))
