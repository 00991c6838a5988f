"""Other classifiers beside scikit-learn, GraphLearning or plain SciPy, on the same features or graph."""

import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import graphlearning
import inputs
import numpy as np
import reconstructions
from harness import Bench, Row, Timing, clock
from inputs import Integers
from numpy.typing import NDArray
from scipy import sparse
from sklearn.manifold import spectral_embedding
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC

DIMENSIONS = 10


@dataclass
class Task:
    features: NDArray[np.float64]
    truth: Integers
    given: Integers

    @cached_property
    def partial(self) -> Integers:
        """The class of each labelled row, and -1 elsewhere."""
        classes = np.full(len(self.truth), -1)
        classes[self.given] = self.truth[self.given]
        return classes

    @cached_property
    def graph(self) -> Any:
        """Ten nearest neighbours, and a faint path through all rows to keep it connected."""
        near = kneighbors_graph(self.features, 10)
        near = near.maximum(0.001 * sparse.eye(len(self.truth), k=1))
        return near.maximum(near.T).tocsr()


@dataclass
class Contest:
    kind: str
    settings: dict[str, object]
    # Which of "features" and "edges" it is given.
    given: str
    peer_name: str
    peer: Callable[[Task], Integers]
    repeats: int = 5


def svm(task: Task, against_the_rest: bool) -> Integers:
    model = SVC(C=100, gamma=1 / task.features.var(axis=0, ddof=1).sum())
    model = OneVsRestClassifier(model) if against_the_rest else model
    model.fit(task.features[task.given], task.truth[task.given])
    return np.asarray(model.predict(task.features))


def self_training(task: Task) -> Integers:
    model = SelfTrainingClassifier(GaussianNB(var_smoothing=0.1), max_iter=None)
    classes = np.array(model.fit(task.features, task.partial).transduction_)
    if (left := classes < 0).any():
        classes[left] = model.predict(task.features[left])
    return classes


def eigenmaps(task: Task, solver: str) -> Integers:
    points = spectral_embedding(
        task.graph, n_components=DIMENSIONS, eigen_solver=solver, random_state=0
    )
    model = KNeighborsClassifier(1).fit(points[task.given], task.truth[task.given])
    return np.asarray(model.predict(points))


def poisson_mbo(task: Task) -> Integers:
    classes = task.truth[task.given]
    model = graphlearning.ssl.poisson_mbo(
        task.graph, np.bincount(classes) / len(classes)
    )
    return np.asarray(model.fit_predict(task.given, classes))


def mvu(task: Task) -> Integers:
    return reconstructions.mvu(task.features, task.partial)


def data_dependent(task: Task) -> Integers:
    return reconstructions.data_dependent(task.graph, task.partial)


def harmonic_mixing(task: Task) -> Integers:
    return reconstructions.harmonic_mixing(task.features, task.graph, task.partial)


BAYES: dict[str, object] = {"base": "naive-bayes", "batch": 1}
EMBEDDING: dict[str, object] = {"dimensions": DIMENSIONS}
CONTESTS = [
    Contest(
        "svm",
        {},
        "features",
        "SVC, one against the rest",
        partial(svm, against_the_rest=True),
    ),
    Contest(
        "svm",
        {},
        "features",
        "SVC, one against one",
        partial(svm, against_the_rest=False),
    ),
    Contest(
        "self-training", BAYES, "features", "SelfTrainingClassifier", self_training
    ),
    Contest(
        "eigenmaps",
        EMBEDDING,
        "edges",
        "spectral_embedding, ARPACK",
        partial(eigenmaps, solver="arpack"),
    ),
    Contest(
        "eigenmaps",
        EMBEDDING,
        "edges",
        "spectral_embedding, LOBPCG",
        partial(eigenmaps, solver="lobpcg"),
    ),
    Contest("poisson-mbo", {}, "edges", "GraphLearning", poisson_mbo),
    Contest("mvu", {}, "features", "SciPy", mvu, repeats=1),
    Contest("data-dependent", {}, "edges", "SciPy", data_dependent),
    Contest("harmonic-mixing", {}, "features edges", "SVC and SciPy", harmonic_mixing),
]
INPUTS: dict[str, Callable[[], inputs.Data]] = {
    "Digit1": partial(inputs.chapelle, 1),
    "COIL": partial(inputs.chapelle, 6),
    "Mixture, 5,000 × 50": partial(inputs.mixture, 5000, 50, 5),
}


def rows(bench: Bench) -> Iterator[Row]:
    for name, data in inputs.each(bench, INPUTS):
        given = inputs.draw(data.classes, 20)
        task = Task(np.ascontiguousarray(data.values, float), data.classes, given)
        for contest in CONTESTS:
            own = run_semigraph(bench, contest, task)
            peer = bench.peer(run_peer, contest, task)
            same = 100 - inputs.error(
                np.array(json.loads(own.result)), peer.result, given
            )
            fits = f", {contest.repeats} fits" * (contest.repeats > 1)
            work = f"`{contest.kind}`{fits}"
            yield Row(work, name, own, contest.peer_name, peer, 2, f"{same:.1f}% alike")


def run_semigraph(bench: Bench, contest: Contest, task: Task) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        task.partial.astype(float).tofile(Path(folder, "labels"))
        if "edges" in contest.given:
            edges = sparse.triu(task.graph)
            np.column_stack([edges.row, edges.col, edges.data]).tofile(
                Path(folder, "edges")
            )
        if "features" in contest.given:
            task.features.tofile(Path(folder, "features"))
        program, settings = (
            bench.build / "examples/classify",
            json.dumps(contest.settings),
        )
        return bench.command(program, contest.kind, settings, folder, contest.repeats)


def run_peer(contest: Contest, task: Task) -> Integers:
    with clock():
        return [contest.peer(task) for _ in range(contest.repeats)][-1]
