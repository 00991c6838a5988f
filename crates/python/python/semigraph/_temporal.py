"""`temporal_arcs`."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._work import Watch, as_json

Arcs = Iterable[tuple[Hashable, Hashable]]


@dataclass(frozen=True, eq=False)
class Transitions:
    """What `temporal_arcs` found.

    `arcs` has a row for each arc: `source` in one step, `target` in the next, and the test's `statistic`,
    `freedom` and `p_value`. `tables` has each variable's chances of its next values, with a row for each
    combination of its parents that occurred; a parent in the next step has a prime after its name.
    """

    arcs: pd.DataFrame
    tables: dict[Hashable, pd.DataFrame]


def temporal_arcs(
    sequences: Any,
    *,
    within: Arcs | None = None,
    within_next: Arcs | None = None,
    level: float = 0.01,
    n_jobs: int | None = None,
) -> Transitions:
    """Learns the arcs between two steps of a dynamic Bayesian network, by ART (Martínez Arroyo 2007).

    Parameters
    ----------
    sequences : frame or matrix, or a list of those
        A row for each step in time and a column for each discrete variable, without missing values.
    within : pairs of columns, optional
        The arcs within a step, from parent to child; they must account for all dependence there. Without
        them, each test is given all the other variables of the step, which takes more data.
    within_next : pairs of columns, optional
        The arcs within the next step, if they are not those of `within`.
    level : float
        The level of each test. There is one for each ordered pair of variables.
    """
    frames = _frames(sequences)
    steps = pd.concat(frames)
    names = steps.columns
    codes, values = zip(*(pd.factorize(steps[name], sort=True) for name in names))
    for name, own in zip(names, codes):
        if (own < 0).any():
            raise ValueError(
                f"column {name!r} has missing values; split the sequence there"
            )
    ends = np.cumsum([len(frame) for frame in frames])[:-1]
    coded = np.split(np.column_stack(codes).astype(np.uint32), ends)
    arguments = as_json(
        within=_indices("within", within, names),
        within_next=_indices("within_next", within_next, names),
        level=level,
    )
    with Watch(n_jobs) as watch:
        found = _native.temporal_arcs(coded, len(names), arguments, watch)
    if sparse := found["sparse_tests"]:
        warnings.warn(
            f"{sparse} of {len(names) ** 2} tests had under five observations per cell, so arcs may be "
            "missing or false; give more steps, fewer values, or `within`",
            stacklevel=2,
        )

    def table(child: int, own: dict[str, Any]) -> pd.DataFrame:
        parents = own["current"] + own["next"]
        levels = [
            values[at][list(seen)] for at, seen in zip(parents, zip(*own["parents"]))
        ]
        heads = [*names[own["current"]], *(f"{it}'" for it in names[own["next"]])]
        index = pd.MultiIndex.from_arrays(levels, names=heads) if parents else None
        return pd.DataFrame(own["chances"], index, values[child])

    arcs = [(names[a], names[b], *test) for a, b, *test in found["arcs"]]
    columns = ["source", "target", "statistic", "freedom", "p_value"]
    tables = {names[at]: table(at, own) for at, own in enumerate(found["tables"])}
    return Transitions(pd.DataFrame(arcs, columns=columns), tables)


def _frames(sequences: Any) -> list[pd.DataFrame]:
    is_list = isinstance(sequences, list | tuple) and any(
        np.ndim(first) == 2 for first in sequences[:1]
    )
    frames = [
        pd.DataFrame(own.to_dict(as_series=False) if hasattr(own, "to_dicts") else own)
        for own in (sequences if is_list else [sequences])
    ]
    names = frames[0].columns
    if names.empty or names.has_duplicates:
        raise ValueError("`sequences` needs one column or more, each with its own name")
    for number, frame in enumerate(frames, 1):
        if len(frame.columns) != len(names) or set(frame.columns) != set(names):
            raise ValueError(f"sequence {number} has other columns than the first")
    return frames


def _indices(key: str, arcs: Arcs | None, names: pd.Index) -> list[list[int]] | None:
    if arcs is None:
        return None
    places = {name: at for at, name in enumerate(names)}
    try:
        return [[places[parent], places[child]] for parent, child in arcs]
    except KeyError as unknown:
        raise ValueError(f"`{key}` names {unknown}, which is no column") from None
    except (TypeError, ValueError):
        raise ValueError(f"`{key}` must hold pairs of columns") from None
