"""What the results for rows or vertices share."""

import json
from typing import Any

import pandas as pd

from . import _frames, _labels
from ._display import Figure, page
from ._source import Source


class RowResult:
    """
    Attributes
    ----------
    text : str
        The summary that the command prints.
    summary : dict
        The same for programs, as ``--json`` writes it.
    figure : Figure or None
        The rows in a plane, coloured by the result.
    """

    _frame: pd.DataFrame

    def __init__(
        self,
        data: Any,
        source: Source,
        found: dict[str, Any],
        picture: str | None = None,
    ) -> None:
        self.text: str = found["text"]
        self.summary: dict[str, Any] = json.loads(found["summary"])
        self.figure = None if picture is None else Figure(picture)
        self._is_polars = _frames.is_polars(data)
        # A file has the command's ids, and a frame of edges has other rows than its result.
        self._has_own_rows = source.index is not None and (
            source.network is not None or not self.summary["data"]["network"]
        )
        if self._has_own_rows:
            self._index = source.index
        elif found["ids"] is None:
            self._index = pd.RangeIndex(1, self.summary["data"]["rows"] + 1)
        else:
            self._index = pd.Index(_labels.Classes.of_names(found["ids"]).values)

    @property
    def frame(self) -> Any:
        """A line for each row, under your index; for data from polars, a frame of polars with a column `id`."""
        return self._like_input(self._frame)

    def _like_input(self, frame: pd.DataFrame) -> Any:
        return _frames.as_polars(frame) if self._is_polars else frame

    def __repr__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str:
        return page(self.text, self.figure, self._frame)
