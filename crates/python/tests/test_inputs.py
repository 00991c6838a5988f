"""What goes in, and that its names and types come back."""

import tracemalloc
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import semigraph
from scipy import sparse

LINE = np.array([[0.0], [0.1], [0.2], [5.0], [5.1], [5.2]])


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (
            np.array([7, -1, -1, -1, -1, 3], np.int8),
            np.repeat(np.array([7, 3], np.int8), 3),
        ),
        (np.array([1, np.nan, -1, np.nan, np.nan, 0]), np.repeat([1.0, 0.0], 3)),
        ([10, None, None, np.nan, -1, 9], np.repeat([10, 9], 3)),
        ([True, None, None, None, None, False], np.repeat([True, False], 3)),
        (
            ["NA", None, np.nan, -1, "", "na"],
            np.repeat(np.array(["NA", "na"], object), 3),
        ),
        (
            np.array(["a", -1, -1, -1, -1, "b"]),
            np.repeat(np.array(["a", "b"], "U21"), 3),
        ),
        (
            pd.Series([2, None, None, None, None, 1], dtype="Int64"),
            np.repeat([2, 1], 3),
        ),
        (pl.Series([2, None, None, None, None, 1]), np.repeat([2, 1], 3)),
        ({5: 1, 0: 2}, np.repeat([2, 1], 3)),
    ],
)
def test_labels_keep_their_type(y: Any, expected: Any) -> None:
    model = semigraph.Auto().fit(LINE, y)
    np.testing.assert_array_equal(model.transduction_, expected, strict=True)
    np.testing.assert_array_equal(model.predict(LINE + 0.03), expected, strict=True)


def test_every_layout_of_a_matrix_gives_the_same_scores() -> None:
    X = np.random.default_rng(0).integers(0, 99, (60, 8)).astype(float)
    y, model = [0, 1, 2] * 2 + [-1] * 54, semigraph.Lgc()
    expected = model.fit(X, y).label_distributions_
    strided, swapped = np.repeat(X, 2, axis=1)[:, ::2], X.astype(">f8")
    for same in (
        np.asfortranarray(X),
        strided,
        swapped,
        X.astype(np.int16),
        X.tolist(),
        sparse.coo_array(X),
    ):
        np.testing.assert_allclose(
            model.fit(same, y).label_distributions_, expected, atol=1e-6
        )


def test_python_makes_no_copy_of_contiguous_float64() -> None:
    X, y = np.random.default_rng(0).random((1000, 500)), [0, 1] + [-1] * 998
    model, before = semigraph.NearestNeighbour(scaling="standard"), X.copy()
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10
    np.testing.assert_array_equal(X, before)


def test_a_frame_keeps_its_index_and_its_categories(pets: pd.DataFrame) -> None:
    y = pets.pop("label").astype(pd.CategoricalDtype(["dog", "fox", "cat"]))
    model = semigraph.Auto().fit(pets, y)
    frame = model.to_frame()
    assert frame.index.equals(pets.index) and frame["label"].dtype == y.dtype
    assert list(frame["label"]) == ["cat", "dog"] * 45
    assert 'Encoded as text: "note".' in model.notes_
    new = pets.iloc[:2, ::-1].assign(weight=[3.0, 26.0], coat="curly", extra=1)
    assert list(model.predict(new)) == ["cat", "dog"]
    with pytest.raises(ValueError, match='no column "weight"'):
        model.predict(new.drop(columns="weight"))


def test_polars_in_gives_polars_out_and_the_same_scores(pets: pd.DataFrame) -> None:
    pets["vector"] = np.random.default_rng(0).random((90, 3)).tolist()
    cells = (
        pets.astype(object).where(pets.notna(), None).assign(born=pets["born"].dt.date)
    )
    table = pl.DataFrame(cells.to_dict("list"))
    found, expected = semigraph.label(table, suggest=3), semigraph.label(pets)
    np.testing.assert_allclose(
        found.frame["score_cat"], expected.frame["score_cat"], atol=1e-12
    )
    assert found.filled.columns == [*table.columns, "confidence", "status"]
    assert found.filled["label"].to_list() == ["cat", "dog"] * 45
    assert found.suggestions["id"].min() >= 10


def test_numbers_that_are_declared_as_categories_are_encoded_so() -> None:
    frame = pd.DataFrame(
        {
            "zone": pd.Categorical([1, 2, 9, 1, 2, 9] * 2),
            "label": [0, 1, 0] + [None] * 9,
        }
    )
    assert semigraph.label(frame).summary["data"]["features"] == 3


def test_a_list_of_texts_is_prose() -> None:
    texts = [
        "card charged twice",
        "parcel is late",
        "charged my card again",
        "the parcel is lost",
    ] * 3
    model = semigraph.Auto().fit(texts, ["billing", "delivery"] + [None] * 10)
    assert list(model.predict(["lost parcel", "my card"])) == ["delivery", "billing"]


def test_networks_of_every_library_give_the_same_scores() -> None:
    club, model = nx.karate_club_graph(), semigraph.Lgc()
    y = {0: "Hi", 33: "Officer"}
    expected = model.fit(None, y, network=club).to_frame()
    assert (
        sum(name in club.nodes[at]["club"] for at, name in expected["label"].items())
        >= 30
    )
    edges = nx.to_pandas_edgelist(club)
    for same in (
        nx.to_scipy_sparse_array(club),
        nx.to_numpy_array(club),
        igraph.Graph.from_networkx(club),
        edges,
    ):
        pd.testing.assert_frame_equal(
            model.fit(None, y, network=same).to_frame(), expected
        )


def test_features_and_labels_follow_the_names_of_the_vertices() -> None:
    graph = nx.Graph([("a", "b"), ("b", "c"), ("x", "y"), ("y", "z"), ("p", "q")])
    nx.set_node_attributes(graph, {"a": 1, "z": 2}, "kind")
    model = semigraph.Lgc().fit(None, "kind", network=graph)
    assert list(model.transduction_) == [1, 1, 1, 2, 2, 2, -1, -1]
    assert model.to_frame()["label"].isna().to_dict()["p"]
    assert list(model.predict(None, network=nx.Graph([("new", "x")]))) == [2, 2]

    features = pd.DataFrame(
        {"size": [0.5, 9.5, 0.1, 9.1, 0.2, 9.2, 0.3, 9.3]}, list("pqaxbycz")
    )
    frame = (
        semigraph.Lgc()
        .fit(features, pd.Series({"z": 2, "a": 1}), network=graph)
        .to_frame()
    )
    assert frame["label"].to_dict() == dict.fromkeys("pabc", 1) | dict.fromkeys(
        "qxyz", 2
    )


@pytest.mark.parametrize(
    ("X", "y", "network", "words"),
    [
        (LINE, [0, 1], None, "2 labels for 6 rows"),
        (LINE, [-1, 1] * 3, None, "only one class, 1"),
        (LINE, [0, "a"] * 3, None, "mixes types"),
        (LINE, {9: 0, 1: 1}, None, "no row or vertex has that name"),
        (np.where(LINE > 5, np.inf, LINE), [0, 1] * 3, None, "row 5"),
        (sparse.csr_array(LINE * np.nan), [0, 1] * 3, None, "not a finite number"),
        (LINE, [0, 1] * 3, np.ones((5, 5)), "5 vertices"),
        (None, [0, 1] * 3, np.ones((6, 5)), "must be square"),
        (None, [0, 1] * 3, -np.ones((6, 6)), "weights measure similarity"),
        (None, [0, 1] * 3, None, "there is no data"),
        (pd.DataFrame({"v": [[1, 2], [3]]}), [0, 1], None, "differ in length"),
    ],
)
def test_bad_data_is_a_value_error(X: Any, y: Any, network: Any, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        semigraph.Auto().fit(X, y, network=network)
