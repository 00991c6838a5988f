"""The accuracy of `auto` beside GraphLearning and scikit-learn, on data that did not shape it.

It prints a table of errors, and needs `apt install r-cran-mlbench r-cran-kernlab`. Every
tool gets the same labelled rows. Each peer runs on both raw and standardised features.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import astuple, replace
from functools import partial
from itertools import product
from pathlib import Path

import graphlearning
import inputs
import networkx as nx
import numpy as np
import pandas as pd
import rdata
from harness import Bench, Row, print_row
from inputs import Data, Integers
from label import poisson
from numpy.typing import NDArray
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.semi_supervised import LabelSpreading

R_LIBRARY = Path("/usr/lib/R/site-library")
# The package of each R data set, and the column that holds its classes.
R_SETS = {
    "BreastCancer": ("mlbench", "Class"),
    "DNA": ("mlbench", "Class"),
    "HouseVotes84": ("mlbench", "Class"),
    "Satellite": ("mlbench", "classes"),
    "Shuttle": ("mlbench", "Class"),
    "Sonar": ("mlbench", "Class"),
    "Soybean": ("mlbench", "Class"),
    "Vowel": ("mlbench", "Class"),
    "Zoo": ("mlbench", "type"),
    "musk": ("kernlab", "Class"),
    "promotergene": ("kernlab", "Class"),
}
NETWORKS = ["citeseer", "pubmed", "polbooks", "dolphins"]
MOST_ROWS = 2500
DRAWS = 3
PEERS = ["Laplace", "Poisson", "LabelSpreading", "Logistic", "Forest"]

Numbers = NDArray[np.float64]


def rows(bench: Bench) -> list[Row]:
    """This part times nothing."""
    # The peers warn of every fit that stops early, and rdata of every unnamed encoding.
    warnings.simplefilter("ignore")
    bench = replace(bench, most_runs=1)
    print("\n| Data | Draw | Labels | `auto` |", " | ".join(PEERS), "|")
    print("|---" * (4 + len(PEERS)) + "|")
    lines = []
    for name, data in inputs.each(bench, dict(data_sets())):
        peers = Peers(data)
        kind = "Networks" if sparse.issparse(data.values) else "Tables"
        for (way, draw), per_class in product(WAYS.items(), (5, 20)):
            draws = [draw(data.classes, per_class, seed) for seed in range(DRAWS)]
            own = np.mean([own_error(bench, data, given) for given in draws])
            others = np.mean([peers.errors(given) for given in draws], axis=0)
            lines.append((kind, way, [own, *others.min(axis=0)]))
            print_row([name, way, len(draws[0])], lines[-1][2])
    for kind, way in product(("Tables", "Networks"), WAYS):
        if errors := [line[2] for line in lines if line[:2] == (kind, way)]:
            print_row([kind, way, ""], list(np.mean(errors, axis=0)))
    every = np.array([line[2] for line in lines])
    print_row(["All", "", ""], list(every.mean(axis=0)))
    print("\nA peer's cell is the better of its two scalings.")
    print(f"The best peer of each line gives {every[:, 1:].min(axis=1).mean():.1f}.")
    return []


def own_error(bench: Bench, data: Data, given: Integers) -> float:
    run = inputs.label_arrays(bench, data, given, "--no-estimate", "--no-scores")
    return inputs.error(run.result, data.classes, given)


class Peers:
    """The peers on one data set, with 10-nearest-neighbour graphs."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.inputs: list[tuple[Numbers | None, sparse.csr_matrix]]
        if sparse.issparse(data.values):
            self.inputs = [(None, data.values)] * 2
        else:
            self.inputs = [
                (x, peer_graph(x)) for x in (data.values, scale(data.values))
            ]

    def errors(self, given: Integers) -> list[list[float]]:
        """For each scaling, the error of each of PEERS."""
        # No scaling changes a forest.
        forest = RandomForestClassifier(random_state=0)
        values = self.data.values
        by_forest = forest.fit(values[given], self.data.classes[given]).predict(values)
        return [
            [
                inputs.error(found, self.data.classes, given)
                for found in [*self.predict(x, graph, given), by_forest]
            ]
            for x, graph in self.inputs
        ]

    def predict(
        self, features: Numbers | None, graph: sparse.csr_matrix, given: Integers
    ) -> list[Integers]:
        classes = self.data.classes[given]
        partial = np.full(len(self.data.classes), -1)
        partial[given] = classes
        # LabelSpreading takes the same graph, on which it does better than on its own.
        spreading = LabelSpreading(lambda *_: graph.copy(), alpha=0.9, max_iter=200)
        found = [
            graphlearning.ssl.laplace(graph).fit_predict(given, classes),
            poisson(graph).fit_predict(given, classes),
            spreading.fit(partial[:, None], partial).transduction_,
        ]
        if features is None:
            # On a network, a vertex's features are its row of the adjacency matrix.
            features = graph
        logistic = LogisticRegression(max_iter=300).fit(features[given], classes)
        return [*found, logistic.predict(features)]


def peer_graph(features: Numbers) -> sparse.csr_matrix:
    # GraphLearning's weights are NaN where many rows are equal, so a little noise parts them.
    noise = np.random.default_rng(0).normal(size=features.shape)
    return graphlearning.weightmatrix.knn(features + 1e-3 * features.std(0) * noise, 10)


def data_sets() -> Iterator[tuple[str, Callable[[], Data]]]:
    yield "Iris", lambda: table(*load_iris(return_X_y=True))
    for name, (package, column) in R_SETS.items():
        yield name, partial(r_table, package, name, column)
    karate = nx.karate_club_graph()
    yield "Karate", lambda: network(karate, nx.get_node_attributes(karate, "club"))
    yield "MNIST", lambda: table(*astuple(inputs.mnist()))
    for name in NETWORKS:
        yield name, partial(supplied_network, name)


def supplied_network(name: str) -> Data:
    data = inputs.network(name)
    return network(nx.Graph(data.values.tolist()), dict(enumerate(data.classes)))


def r_table(package: str, name: str, column: str) -> Data:
    """An R data set, with an indicator for each value of a factor that is not a number."""
    if not (path := R_LIBRARY / package / "data" / f"{name}.rda").exists():
        raise inputs.Missing(f"apt install r-cran-{package}")
    frame = rdata.read_rda(path)[name]
    classes = frame.pop(column).to_numpy(str)
    frame = frame.drop(columns="Id", errors="ignore")
    for key in frame:
        numbers = pd.to_numeric(frame[key].astype(object), errors="coerce")
        if numbers.notna().any():
            frame[key] = numbers.astype(float).fillna(numbers.median())
    return table(pd.get_dummies(frame).to_numpy(float), classes)


def table(features: NDArray, classes: NDArray) -> Data:
    """A table with its rows shuffled, and at most MOST_ROWS of them."""
    rows = np.random.default_rng(0).permutation(len(classes))[:MOST_ROWS]
    numbers = np.unique(classes[rows], return_inverse=True)[1]
    return Data(features[rows].astype(float), numbers)


def network(graph: nx.Graph, classes: dict) -> Data:
    """The largest component among the vertices that have a class."""
    vertices = sorted(max(nx.connected_components(graph.subgraph(classes)), key=len))
    adjacency = nx.to_scipy_sparse_array(graph, vertices, float, weight=None)
    numbers = np.unique([classes[v] for v in vertices], return_inverse=True)[1]
    return Data(sparse.csr_matrix(adjacency), numbers)


def at_random(classes: Integers, per_class: int, seed: int) -> Integers:
    """Random rows, at least one of each class and at most half of all."""
    count = min(per_class * (classes.max() + 1), len(classes) // 2)
    order = np.random.default_rng(seed + 1).permutation(len(classes))
    return inputs.covering(classes, order, count)


WAYS = {"at random": at_random, "per class": inputs.quota}
