"""`fit` of the Python package beside scikit-learn and GraphLearning, from an array to labels.

Each side builds its own nearest-neighbour graph. It needs `pip install ./crates/python`.
"""

from collections.abc import Iterator
from typing import Any

import inputs
import numpy as np
from harness import Bench, Row, clock
from inputs import Integers
from label import poisson

TARGET = 2
# For each estimator: its arguments, and its peer.
CONTESTS: dict[str, tuple[dict[str, Any], str]] = {
    "LabelSpreading": ({"kernel": "knn"}, "scikit-learn"),
    "LabelPropagation": ({"scaling": "none"}, "GraphLearning"),
    "Poisson": ({"scaling": "none", "leak": 0}, "GraphLearning"),
}


def rows(bench: Bench) -> Iterator[Row]:
    for size in (200, 20_000, 200_000):
        if not bench.wants(name := f"Mixture, {size:,} × 16"):
            continue
        data = inputs.mixture(size, 16, classes=4)
        given = inputs.draw(data.classes, max(5, size // 400))
        y = np.full(size, -1)
        y[given] = data.classes[given]
        # A short fit is timed many times over, once it has run before.
        task = (data.values.astype(float), y, 200 if size < 1000 else 1)
        for kind, (_, peer_name) in CONTESTS.items():
            own, peer = (
                bench.peer(fit, side, kind, *task) for side in ("semigraph", peer_name)
            )
            ours, theirs = (
                inputs.error(run.result, data.classes, given) for run in (own, peer)
            )
            work = f"`{kind}.fit`" + f", {task[2]} times" * (task[2] > 1)
            yield Row(
                work,
                name,
                own,
                peer_name,
                peer,
                TARGET,
                f"error {ours:.1f}%",
                f"{theirs:.1f}%",
            )


def fit(side: str, kind: str, X: Any, y: Integers, times: int) -> Integers:
    once = {
        "semigraph": ours,
        "scikit-learn": scikit_learn,
        "GraphLearning": graph_learning,
    }[side]
    labelled_first = np.argsort(y < 0, kind="stable")[:3000]
    once(kind, X[labelled_first], y[labelled_first])
    with clock():
        for _ in range(times):
            found = once(kind, X, y)
    return np.asarray(found)


def ours(kind: str, X: Any, y: Integers) -> Any:
    import semigraph

    return getattr(semigraph, kind)(**CONTESTS[kind][0]).fit(X, y).transduction_


def scikit_learn(kind: str, X: Any, y: Integers) -> Any:
    from sklearn.semi_supervised import LabelSpreading

    return (
        LabelSpreading(**CONTESTS[kind][0], n_jobs=-1 if len(X) > 1000 else None)
        .fit(X, y)
        .transduction_
    )


def graph_learning(kind: str, X: Any, y: Integers) -> Any:
    import graphlearning as gl

    # Its default search above five columns is approximate, and slower than the exact one on few rows.
    found = gl.weightmatrix.knnsearch(X, 11, method="kdtree" if len(X) < 1000 else None)
    weights, given = (
        gl.weightmatrix.knn(None, 10, knn_data=found),
        np.flatnonzero(y >= 0),
    )
    model = poisson(weights) if kind == "Poisson" else gl.ssl.laplace(weights)
    return model.fit_predict(given, y[given])
