"""`label` on networks with features: its accuracy, and its time beside PyTorch Geometric's GCN.

Each supplied folder holds `edges.csv`, `labels.csv`, `features.npz`, and perhaps `train.txt` and
`test.txt`. The GCN needs `pip install "torch<2.11" torch_geometric`. The inputs named "Generated"
have the size of ogbn-arxiv, and then ten times its edges.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import inputs
import numpy as np
import polars
from harness import ROOT, Bench, Row, Timing, clock, print_row
from inputs import Integers
from scipy import sparse

SETS = ["cora", "citeseer", "pubmed", "amazon-photo", "chameleon-filtered", "wisconsin"]
TIMED = ["pubmed", "amazon-photo"]
METHODS = ["auto", "sgc", "correct-and-smooth"]
DRAWS = 5


def rows(bench: Bench) -> Iterator[Row]:
    for name in SETS:
        if bench.wants(f"accuracy {name}"):
            print_accuracies(replace(bench, most_runs=1), inputs.supplied(name))
    for name in TIMED:
        if bench.wants(f"time {name}"):
            yield beside_gcn(bench, inputs.supplied(name))
    for edges, labels in [(1_200_000, 800), (1_200_000, 90_000), (12_000_000, 800)]:
        name = f"Generated, 170,000 × 128, {edges:,} edges, {labels:,} labels"
        if bench.wants(name):
            classes = generate(bench.folder, edges)
            given = np.random.default_rng(1).permutation(len(classes))[:labels]
            run = label(bench, bench.folder, classes, given)
            yield Row(
                "`label --features`",
                name,
                run,
                own_quality=quality(run.result, classes, given),
            )


def print_accuracies(bench: Bench, folder: Path) -> None:
    """One line per protocol, with a column for each of METHODS."""
    classes = read_classes(folder)
    protocols = {
        f"{count} per class": [
            inputs.quota(classes, count, seed) for seed in range(DRAWS)
        ]
        for count in (3, 20)
    }
    if (folder / "train.txt").exists():
        protocols["public split"] = [np.loadtxt(folder / "train.txt", int)]

    def accuracy(protocol: str, method: str, given: Integers) -> float:
        scored = np.setdiff1d(np.flatnonzero(classes >= 0), given)
        if protocol == "public split":
            scored = np.loadtxt(folder / "test.txt", int)
        flags = ["--method", method, "--no-estimate"]
        found = label(bench, folder, classes, given, *flags).result
        return 100 * float((found[scored] == classes[scored]).mean())

    for protocol, draws in protocols.items():
        means = [
            np.mean([accuracy(protocol, it, given) for given in draws])
            for it in METHODS
        ]
        print_row([folder.name, protocol], means)


def beside_gcn(bench: Bench, folder: Path) -> Row:
    classes = read_classes(folder)
    given = inputs.quota(classes, 20, 0)
    own, peer = (
        label(bench, folder, classes, given),
        bench.peer(gcn, folder, classes, given),
    )
    qualities = [quality(run.result, classes, given) for run in (own, peer)]
    return Row(
        "`label --features`", folder.name, own, "GCN, 200 epochs", peer, 5, *qualities
    )


def gcn(folder: Path, classes: Integers, given: Integers) -> Integers:
    sys.path.append(str(ROOT / "examples/attributed"))
    from gcn import Gcn

    known = np.where(np.isin(np.arange(len(classes)), given), classes, -1)
    with clock():
        features = sparse.load_npz(folder / "features.npz")
        edges = polars.read_csv(next(folder.glob("edges.csv*"))).to_numpy().T
        graph = sparse.csr_matrix((np.ones(edges.shape[1]), edges), (len(classes),) * 2)
        return (
            Gcn().fit(features, known, graph + graph.T).label_distributions_.argmax(1)
        )


def label(
    bench: Bench, folder: Path, classes: Integers, given: Integers, *flags: str
) -> Timing:
    known = inputs.write_csv(
        bench.folder / "known.csv", {"node": given, "label": classes[given]}
    )
    edges, features = next(folder.glob("edges.csv*")), next(folder.glob("features.np?"))
    out = bench.folder / "out.csv"
    files = ["--features", features, "--labels", known, "--out", out]
    run = bench.semigraph("label", edges, *files, "--no-scores", *flags)
    return replace(run, result=inputs.predictions(out))


def quality(found: Integers, classes: Integers, given: Integers) -> str:
    return f"error {inputs.error(found, classes, given):.1f}%"


def read_classes(folder: Path) -> Integers:
    """-1 for a vertex without a class."""
    vertices, known = polars.read_csv(folder / "labels.csv").to_numpy().T
    classes = np.full(vertices.max() + 1, -1)
    classes[vertices] = known
    return classes


def generate(
    folder: Path, edges: int, vertices: int = 170_000, count: int = 40
) -> Integers:
    """Classes of unequal size. Six edges in ten stay within one, and the features are noisy."""
    random = np.random.default_rng(0)
    sizes = random.multinomial(vertices, random.dirichlet(np.full(count, 2)))
    classes, starts = np.repeat(np.arange(count), sizes), np.cumsum(sizes) - sizes
    source, anywhere = random.integers(0, vertices, (2, edges))
    inside = starts[classes[source]] + random.integers(0, sizes[classes[source]])
    target = np.where(random.random(edges) < 0.6, inside, anywhere)
    places = random.permutation(vertices)
    classes = classes[np.argsort(places)]
    inputs.write_csv(
        folder / "edges.csv", {"source": places[source], "target": places[target]}
    )
    noise = random.normal(size=(vertices, 128))
    features = 0.15 * random.normal(size=(count, 128))[classes] + noise
    np.save(folder / "features.npy", features.astype(np.float32))
    return classes
