"""Label propagation from an edge list to a CSV file, beside SciPy's CG and scikit-network.

The peers solve once, as `--no-estimate` does. The default also cross-validates.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from harness import Bench, Row, clock
from inputs import Integers
from scipy import sparse

TARGET = 2
TOLERANCE = 1e-8
# scikit-network has no stopping rule. It has converged when it gives this share of the classes that CG gives.
AGREEMENT = 0.999
INPUTS: dict[str, Callable[[], inputs.Data]] = {
    "Pubmed, 60 labels": lambda: inputs.network("pubmed"),
    "Planted, 1,000,000 vertices, 1,000 labels": lambda: inputs.planted(1_000_000),
}


def rows(bench: Bench) -> Iterator[Row]:
    for name, data in inputs.each(bench, INPUTS):
        given = inputs.draw(data.classes, 20 if "Pubmed" in name else 250)
        edges, labels = inputs.write_network(bench.folder, data, given)

        peer_name, peer = "SciPy's CG", bench.peer(conjugate_gradients, edges, labels)
        other = bench.peer(diffusion, edges, labels, peer.result, limit=peer.seconds)
        if not other.stopped:
            peer_name, peer = "scikit-network", other
        theirs = inputs.error(peer.result, data.classes, given)

        out = bench.folder / "labels.csv"
        flags = ["--labels", labels, "--method", "label-propagation", "--out", out]
        for extra in (["--no-estimate"], []):
            own = bench.semigraph("label", edges, *flags, *extra)
            ours = inputs.error(inputs.predictions(out), data.classes, given)
            work = f"`{' '.join(['label --method label-propagation', *extra])}`"
            errors = f"error {ours:.1f}%", f"{theirs:.1f}%"
            yield Row(work, name, own, peer_name, peer, TARGET, *errors)


def file_to_file(
    edges: Path, labels: Path, solve: Callable[[Any, Integers, Integers], Integers]
) -> Integers:
    import pandas as pd

    with clock():
        graph = inputs.adjacency(pd.read_csv(edges).to_numpy())
        predicted = solve(graph, *pd.read_csv(labels).to_numpy().T)
        pd.DataFrame({"label": predicted}).to_csv(edges.with_name("peer.csv"))
    return predicted


def conjugate_gradients(edges: Path, labels: Path) -> Integers:
    from scipy.sparse.linalg import cg

    def solve(graph: Any, given: Integers, classes: Integers) -> Integers:
        scales = np.asarray(graph.sum(1)).ravel() ** -0.5
        scales[given] = 0
        free = sparse.diags(scales)
        system = sparse.identity(len(scales), format="csr") - free @ graph @ free
        sources = free @ (graph[given].T @ np.eye(classes.max() + 1)[classes])
        scores = [cg(system, source, rtol=TOLERANCE)[0] for source in sources.T]
        predicted = np.argmax(scores, axis=0)
        predicted[given] = classes
        return np.asarray(predicted)

    return file_to_file(edges, labels, solve)


def diffusion(edges: Path, labels: Path, converged: Integers) -> Integers:
    from sknetwork.classification import DiffusionClassifier

    def solve(graph: Any, given: Integers, classes: Integers) -> Integers:
        model = DiffusionClassifier(n_iter=steps, centering=False)
        return np.asarray(
            model.fit_predict(graph, dict(zip(given, classes, strict=True)))
        )

    steps = 16
    while (
        (predicted := file_to_file(edges, labels, solve)) == converged
    ).mean() < AGREEMENT:
        steps *= 2
    return predicted
