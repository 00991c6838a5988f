"""`stats` and `run`."""

import json
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from . import _native
from ._display import Figure, page
from ._frames import as_pandas
from ._source import is_path
from ._work import Watch, as_json


class Comparison:
    """Methods compared over data sets.

    Attributes
    ----------
    scores : DataFrame
        A row for each method and a column for each data set.
    ranks : Series
        Each method's mean rank, the best first.
    conclusion : str
        What the tests show.
    text, details : str
        What the command prints, without and with ``--details``.
    notes : list of str
        How the input was read.
    summary : dict
        Every rank and test, as in ``stats.json``.
    figures : dict of Figure
        By name, such as "critical-difference".
    files : dict of bytes
        What the command writes to a folder, such as "table.tex" and "report.html".
    """

    def __init__(self, found: dict[str, Any]) -> None:
        table = json.loads(found["table"])
        self.scores = pd.DataFrame(
            table["scores"], table["methods"], table["columns"], float
        )
        self.text: str = found["text"]
        self.details: str = found["details"]
        self.notes: list[str] = found["notes"]
        self.files: dict[str, bytes] = dict(found["files"])
        self.summary: dict[str, Any] = json.loads(self.files["stats.json"])
        self.conclusion: str = self.summary["conclusion"]
        ranks = pd.Series(
            self.summary["scaled_mean_ranks"], self.summary["methods"], float, "rank"
        )
        self.ranks = ranks.sort_values(kind="stable")
        pictures = {
            name: content
            for name, content in self.files.items()
            if name.endswith(".svg")
        }
        self.figures = {
            name.removesuffix(".svg"): Figure(content.decode())
            for name, content in pictures.items()
        }

    def __repr__(self) -> str:
        return "\n".join([*self.notes, self.text.rstrip()])

    def _repr_html_(self) -> str:
        return page(
            repr(self),
            self.figures.get("critical-difference"),
            self.figures.get("curve"),
        )


def stats(
    scores: Any,
    *,
    methods: Literal["rows", "columns"] | None = None,
    score: str | None = None,
    ignore: str | Sequence[str] = (),
    control: str | None = None,
    alpha: float = 0.05,
    higher_is_better: bool = False,
    rope: float | None = None,
    seed: int = 1,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Comparison:
    """Ranks and tests a table of methods by data sets, as ``semigraph stats`` does.

    Parameters
    ----------
    scores : frame, dict, array or path
        Either way round, or with one score per line. NaN is a missing score.
    methods : "rows" or "columns", optional
        Where the methods are, if the names do not tell.
    score : str, optional
        The column with the scores, where there is one per line.
    ignore : str or sequence of str, optional
        Columns to leave out.
    control : str, optional
        The method that the others are tested against; by default all pairs are compared.
    alpha : float, default=0.05
        The significance level.
    higher_is_better : bool, default=False
        Whether the scores are accuracies or the like, not errors.
    rope : float, optional
        Adds the Bayesian signed-rank test, in which differences up to this size count as none.
    decimal, encoding : str, optional
        The decimal mark and the encoding of a file.
    """
    arguments = as_json(
        methods=methods,
        score=score,
        ignore=[ignore] if isinstance(ignore, str) else ignore,
        control=control,
        alpha=alpha,
        higher_is_better=higher_is_better,
        rope=rope,
        seed=seed,
        decimal=decimal,
        encoding=encoding,
    )
    with Watch() as watch:
        return Comparison(
            _native.stats(
                Path(scores) if is_path(scores) else _csv(scores), arguments, watch
            )
        )


def run(
    experiment: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    fresh: bool = False,
    n_jobs: int | None = None,
) -> Comparison:
    """Runs an experiment, as ``semigraph run`` does.

    Parameters
    ----------
    experiment : str or path
        A TOML file, or the name of a shipped experiment such as "quick" or "chapelle10".
    out : path, optional
        A folder for the results and the trials, from which an interrupted run resumes. Without it,
        nothing is written.
    seed : int, optional
        In place of the file's.
    fresh : bool, default=False
        Recompute the trials that `out` holds.
    """
    with Watch(n_jobs) as watch:
        folder = None if out is None else Path(out)
        found = _native.run(
            Path(experiment), folder, as_json(seed=seed, fresh=fresh), watch
        )
    if found["failures"]:
        warnings.warn(
            f"{found['failures']} of the cells failed; `details` says why", stacklevel=2
        )
    return Comparison(found)


def _csv(scores: Any) -> bytes:
    frame = pd.DataFrame(as_pandas(scores))
    has_own_names = (
        isinstance(frame.index, pd.RangeIndex)
        and frame.select_dtypes("number").shape != frame.shape
    )
    return str(frame.to_csv(index=not has_own_names)).encode()
