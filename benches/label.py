"""Label propagation and Poisson learning from a CSV file to a CSV file, beside GraphLearning.

Both sides get the same labels and build a 10-nearest-neighbour graph on unscaled features.
semigraph also estimates its error and writes confidences and scores.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from harness import Bench, Row, clock
from inputs import Integers

TARGET = 4
INPUTS: dict[str, Callable[[], inputs.Data]] = {
    "Letter, 260 labels": inputs.letter,
    "MNIST, 100 labels": inputs.mnist,
    "Mixture, 50,000 × 32, 200 labels": lambda: inputs.mixture(50_000, 32),
    "SecStr, 1,000 labels": inputs.secstr,
}


def rows(bench: Bench) -> Iterator[Row]:
    table, out = bench.folder / "table.csv", bench.folder / "labels.csv"
    for name, data in inputs.each(bench, INPUTS):
        given = inputs.draw(data.classes, 500 if "SecStr" in name else 10)
        inputs.write_table(table, data, given)
        for method in ("label-propagation", "poisson"):
            flags = ["--method", method, "--label", "label", "--scaling", "none"]
            own = bench.semigraph("label", table, *flags, "--out", out)
            ours = inputs.error(inputs.predictions(out), data.classes, given)
            peer = bench.peer(graph_learning, method, table, bench.folder / "peer.csv")
            theirs = inputs.error(peer.result, data.classes, given)
            errors = f"error {ours:.1f}%", f"{theirs:.1f}%"
            work = f"`label --method {method}`"
            yield Row(work, name, own, "GraphLearning", peer, TARGET, *errors)


def graph_learning(method: str, table: Path, out: Path) -> Integers:
    import annoy  # noqa: F401  GraphLearning would import it on the clock.
    import graphlearning as gl
    import pandas as pd

    with clock():
        frame = pd.read_csv(table)
        labels = frame.pop("label").dropna().astype(int)
        features = np.ascontiguousarray(frame, float)
        lists, distances = gl.weightmatrix.knnsearch(features, 11)
        # Without a floor, a row with ten duplicates gets weights of 0/0 and all scores become NaN.
        weights = gl.weightmatrix.knn(None, 10, knn_data=(lists, distances + 1e-9))
        model = poisson(weights) if method == "poisson" else gl.ssl.laplace(weights)
        predicted = model.fit_predict(labels.index.to_numpy(), labels.to_numpy())
        pd.DataFrame({"label": predicted}).to_csv(out)
    return np.asarray(predicted)


def poisson(weights: Any) -> Any:
    """GraphLearning's default solver does not converge on a graph of several components."""
    import graphlearning as gl

    connected = gl.graph(weights).isconnected()
    solver = "conjugate_gradient" if connected else "gradient_descent"
    return gl.ssl.poisson(weights, solver=solver)
