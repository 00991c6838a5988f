"""Plain NumPy and SciPy versions of the reconstructed methods, which no library has.

Each takes the class of every labelled row, with -1 elsewhere, and returns a class for every row.
"""

from typing import Any

import numpy as np
from inputs import Integers
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from sklearn.metrics import pairwise_distances_argmin, pairwise_distances_argmin_min
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

Floats = NDArray[np.float64]


def descend(objective: Any, start: Floats, fall: float, steps: int) -> Floats:
    def flat(point: Floats) -> tuple[float, Floats]:
        value, gradient = objective(point.reshape(start.shape))
        return value, gradient.ravel()

    # SciPy's `ftol` is relative to the value.
    ftol = fall / max(1, abs(objective(start)[0]))
    options = {"maxcor": 8, "maxiter": steps, "ftol": ftol, "gtol": 0}
    found = optimize.minimize(
        flat, start.ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return np.asarray(found.x.reshape(start.shape))


def log(values: Floats) -> Floats:
    return np.log(np.maximum(values, 1e-300))


def matched(scores: Floats, labels: Integers) -> Integers:
    """The winners, once each class wins its share of the labels."""
    free = scores[labels < 0]
    exact = np.bincount(labels[labels >= 0]) / (labels >= 0).sum() * len(free)
    quotas = exact.astype(int)
    quotas[np.argsort(quotas - exact, kind="stable")[: len(free) - quotas.sum()]] += 1
    offsets = np.zeros(len(quotas))
    for _ in range(50):
        wins = np.bincount((free + offsets).argmax(axis=1), minlength=len(quotas))
        if (wins == quotas).all():
            break
        for own, quota in enumerate(quotas):
            offsets[own] = -np.inf
            deficits = (free + offsets).max(axis=1) - free[:, own]
            ends = np.partition(deficits, [quota - 1, quota])[quota - 1 : quota + 1]
            offsets[own] = ends.mean()
    return np.where(labels < 0, (scores + offsets).argmax(axis=1), labels)


def rods_of(features: Floats, k: int) -> Any:
    rows = len(features)
    near = NearestNeighbors(n_neighbors=k).fit(features).kneighbors_graph()
    cliques = near + sparse.eye(rows)
    rods = (cliques.T @ cliques).tolil()
    while (parts := connected_components(rods))[0] > 1:
        is_inside = parts[1] == np.bincount(parts[1]).argmin()
        inside, outside = np.flatnonzero(is_inside), np.flatnonzero(~is_inside)
        ends, gaps = pairwise_distances_argmin_min(features[inside], features[outside])
        a, b = inside[gaps.argmin()], outside[ends[gaps.argmin()]]
        rods[a, b] = rods[b, a] = 1
    return sparse.triu(rods, 1).astype(bool).astype(float)


def mvu(features: Floats, labels: Integers) -> Integers:
    rods = rods_of(features, 3)
    unit = sparse.eye(len(features), format="csr")
    spans = unit[rods.row] - unit[rods.col]
    gather = spans.T.tocsr()
    lengths = np.square(spans @ features).sum(axis=1)
    lengths /= lengths.mean()
    laplacian = (gather @ spans).tocsc()
    values, vectors = eigsh(laplacian, 41, sparse.diags(laplacian.diagonal()), -1e-3)
    points = vectors[:, 1:] / np.sqrt(values[1:]) * np.sqrt(rods.nnz / 40)
    for stiffness in (1, 10, 100):

        def energy(points: Floats, weight: float = stiffness / rods.nnz) -> Any:
            centred, sides = points - points.mean(axis=0), spans @ points
            variance = np.vdot(centred, centred)
            excess = np.einsum("ij,ij->i", sides, sides) - lengths
            sides *= 4 * weight * excess[:, None]
            value = weight * excess @ excess - np.log(variance)
            return value, gather @ sides - 2 / variance * centred

        points = descend(energy, points, 1e-9, 200)
    given = np.flatnonzero(labels >= 0)
    return np.asarray(labels[given][pairwise_distances_argmin(points, points[given])])


def data_dependent(graph: Any, labels: Integers) -> Integers:
    regions = graph + sparse.diags(graph.max(axis=1).toarray().ravel())
    regions = (sparse.diags(1 / np.ravel(regions.sum(axis=1))) @ regions).tocsr()
    memberships, classes = regions.T.tocsr(), labels.max() + 1
    weights = np.asarray(memberships.sum(axis=1))

    def information(roots: Floats) -> Any:
        norms = np.einsum("ij,ij->i", roots, roots)[:, None]
        shares = roots * roots / norms
        slopes = weights * log(shares) - memberships @ log(regions @ shares)
        own = np.einsum("ij,ij->i", shares, slopes)[:, None]
        return own.sum(), 2 * roots / norms * (slopes - own)

    start = np.where(
        labels[:, None] < 0, np.sqrt(weights / classes), np.eye(classes)[labels]
    )
    return matched(log(descend(information, start, 1e-10, 2000) ** 2), labels)


def harmonic_mixing(features: Floats, graph: Any, labels: Integers) -> Integers:
    given, classes = labels >= 0, labels.max() + 1
    base = OneVsRestClassifier(SVC(C=100, gamma=0.25 / features.var(axis=0).sum()))
    scores = base.fit(features[given], labels[given]).decision_function(features)
    if classes == 2:
        scores = np.column_stack([-scores, scores])
    start = np.eye(classes)[matched(scores, labels)]
    counts = start.T @ (graph @ start) / graph.data.mean() + 1
    conditionals = counts / counts.sum(axis=1, keepdims=True)
    walk = (sparse.diags(0.9 * ~given / np.ravel(graph.sum(axis=1))) @ graph).tocsr()
    mixed, prior = start, start * np.where(given, 1, 0.1)[:, None]
    while True:
        mixed, before = walk @ mixed @ conditionals + prior, mixed
        if np.abs(mixed - before).max() < 1e-8:
            return matched(log(mixed), labels)
