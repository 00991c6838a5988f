"""`semigraph label FILE` as users type it, beside GraphLearning's Laplace learning.

Both sides read the same CSV file with 200 random labels, and write a CSV file. semigraph also
estimates its error and writes confidences and scores. The last line is the geometric mean.
"""

from collections.abc import Callable, Iterator
from statistics import geometric_mean

import inputs
import numpy as np
from harness import Bench, Row, Timing
from label import graph_learning

LABELS = 200
INPUTS: dict[str, Callable[[], inputs.Data]] = {
    "Mixture, 5,000 × 8": lambda: inputs.mixture(5_000, 8),
    "Satellite, 6,435 × 36": lambda: inputs.table("satellite"),
    "MNIST, 10,000 × 784": inputs.mnist,
    "Letter, 20,000 × 16": inputs.letter,
    "Mixture, 20,000 × 256": lambda: inputs.mixture(20_000, 256),
    "Mixture, 50,000 × 32": lambda: inputs.mixture(50_000, 32),
    "Shuttle, 58,000 × 9": lambda: inputs.table("shuttle"),
    "SecStr, 83,679 × 315": inputs.secstr,
    "Mixture, 200,000 × 64": lambda: inputs.mixture(200_000, 64),
}


def rows(bench: Bench) -> Iterator[Row]:
    table, out = bench.folder / "table.csv", bench.folder / "labels.csv"
    work, owns, peers = "`label`", [], []
    for name, data in inputs.each(bench, INPUTS):
        order = np.random.default_rng(1).permutation(len(data.classes))
        given = inputs.covering(data.classes, order, LABELS)
        inputs.write_table(table, data, given)
        own = bench.semigraph("label", table, "--out", out)
        ours = inputs.error(inputs.predictions(out), data.classes, given)
        peer = bench.peer(graph_learning, "laplace", table, bench.folder / "peer.csv")
        theirs = inputs.error(peer.result, data.classes, given)
        errors = f"error {ours:.1f}%", f"{theirs:.1f}%"
        owns.append(own)
        peers.append(peer)
        yield Row(work, name, own, "GraphLearning", peer, 1, *errors)
    if owns:
        yield Row(work, "Geometric mean", mean(owns), "GraphLearning", mean(peers), 2)


def mean(runs: list[Timing]) -> Timing:
    return Timing(
        geometric_mean(run.seconds for run in runs),
        geometric_mean(run.processor_seconds for run in runs),
        geometric_mean(run.megabytes for run in runs),
    )
