"""`label`, `communities`, `stats`, `run` and `load`, beside the command."""

import io
import json
import pickle
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import semigraph
from scipy import stats
from sklearn.datasets import load_wine

Command = Callable[[str], str]


def assert_same(frame: pd.DataFrame, csv: str) -> None:
    """The command writes six decimals."""
    written = pd.read_csv(io.StringIO(csv), index_col=0)[frame.columns]
    pd.testing.assert_frame_equal(
        frame,
        written,
        check_dtype=False,
        check_names=False,
        check_index_type=False,
        rtol=0,
        atol=6e-7,
    )


@pytest.mark.parametrize("method", ["auto", "poisson", "pcc", "svm"])
def test_python_and_the_command_agree_on_a_mixed_table(
    pets: pd.DataFrame, command: Command, tmp_path: Path, method: str
) -> None:
    pets.to_csv(tmp_path / "pets.csv", index_label="id")
    csv = command(f"label pets.csv --method {method} --suggest 4 --json s.json")
    found = semigraph.label(pets, method=method, suggest=4)
    assert_same(found.frame, csv)
    assert_same(semigraph.label(tmp_path / "pets.csv", method=method).frame, csv)
    assert_same(
        semigraph.estimators()[method]()
        .fit(pets.iloc[:, :-1], pets["label"])
        .to_frame(),
        csv,
    )
    summary = json.loads((tmp_path / "s.json").read_text())
    assert found.summary["estimate"] == summary["estimate"]
    assert list(found.suggestions.index) == summary["suggestions"]


def test_every_method_agrees_with_the_command_on_an_array(
    command: Command, tmp_path: Path
) -> None:
    X, truth = load_wine(return_X_y=True)
    y = np.where(np.arange(len(X)) % 9 == 0, truth, -1)
    np.savez(tmp_path / "wine.npz", X=X, y=y)
    for name, kind in semigraph.estimators().items():
        csv = command(f"label wine.npz --unlabelled -1 --method {name} --no-estimate")
        assert_same(kind().fit(X, y).to_frame().rename(lambda row: row + 1), csv)


def test_a_model_passes_between_python_and_the_command(
    pets: pd.DataFrame, command: Command, tmp_path: Path
) -> None:
    old, new = pets[:70], pets[70:].drop(columns="label")
    old.to_csv(tmp_path / "old.csv", index_label="id")
    new.to_csv(tmp_path / "new.csv", index_label="id")
    model = semigraph.label(old).model
    model.save(tmp_path / "python.model")
    command("label old.csv --save command.model")
    csv = command("predict python.model new.csv")
    for same in (
        model,
        pickle.loads(pickle.dumps(model)),
        semigraph.Model.load(tmp_path / "command.model"),
    ):
        assert_same(same.predict(new).frame, csv)
    with pytest.raises(ValueError, match="not a model"):
        semigraph.Model.load(tmp_path / "old.csv")


def test_a_round_of_labelling_needs_only_a_dict(pets: pd.DataFrame) -> None:
    known = pets.pop("label").dropna().to_dict()
    found = semigraph.label(pets, known, suggest=5, suspects=True)
    assert list(found.suggestions.columns) == ["guess", "confidence", *pets.columns]
    assert set(found.suspects.index) == set(known)
    again = semigraph.label(pets, known | found.suggestions["guess"].to_dict())
    assert (again.filled["status"] == "given").sum() == 15
    assert again.error == 0 and "label" not in pets


def test_a_filled_frame_keeps_the_type_of_its_labels(pets: pd.DataFrame) -> None:
    pets["kind"] = pets.pop("label").map({"cat": 7, "dog": 3}).astype("Int8")
    filled = semigraph.label(pets, label="kind", method=semigraph.Svm()).filled
    assert filled["kind"].dtype == "Int8" and list(filled["kind"]) == [7, 3] * 45
    assert pets["kind"].isna().sum() == 80


def test_a_summary_names_arguments_and_shows_a_users_text_as_text(
    pets: pd.DataFrame,
) -> None:
    found = semigraph.label(pets.replace({"label": {"cat": "<script>"}}))
    assert '`scaling="none"`' in " ".join(found.text.split()) and "--" not in found.text
    page = found._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page and "<img" in page
    with pytest.raises(ValueError, match="`label`"):
        semigraph.label(
            pets[["weight", "weight"]].dropna().set_axis(["p", "q"], axis=1)
        )


def test_communities_agree_with_the_command_and_with_networkx(
    command: Command, tmp_path: Path
) -> None:
    club = nx.karate_club_graph()
    edges = nx.to_pandas_edgelist(club)
    edges.to_csv(tmp_path / "edges.csv", index=False)
    csv = command("communities edges.csv")
    for same in (club, edges, nx.to_scipy_sparse_array(club), tmp_path / "edges.csv"):
        assert_same(semigraph.communities(same).frame, csv)
    found = semigraph.communities(club, "club", count=2)
    assert found.modularity == pytest.approx(
        nx.community.modularity(club, found.groups)
    )
    assert found.summary["agreement"]["nmi"] > 0.6 and "<img" in found._repr_html_()
    assert "--" not in semigraph.communities(semigraph.load("Karate")).text


def test_stats_agree_with_scipy() -> None:
    scores = pd.DataFrame(
        np.random.default_rng(0).random((3, 12)) + [[0], [0.5], [1]],
        ["new", "old", "older"],
    )
    for same, methods in ((scores, "rows"), (scores.T, "columns")):
        found = semigraph.stats(same, methods=methods, control="new")  # type: ignore[arg-type]
        assert found.ranks.to_dict() == pytest.approx(
            scores.rank().mean(axis=1).to_dict()
        )
    assert found.summary["friedman"]["p"] == pytest.approx(
        stats.friedmanchisquare(*scores.to_numpy()).pvalue
    )
    assert (
        "<svg" in found.figures["critical-difference"].svg
        and "<img" in found._repr_html_()
    )
    with pytest.raises(ValueError, match="did you mean `older`"):
        semigraph.stats(scores, methods="rows", control="olderr")


def test_an_experiment_gives_the_commands_table(
    command: Command, tmp_path: Path
) -> None:
    study = tmp_path / "study.toml"
    study.write_text(
        'data = { sets = ["Iris", "Wine"], labelled = 15 }\nmethod = [{ kind = "lgc" }, { kind = "svm" }]'
    )
    found = semigraph.run(study)
    assert list(tmp_path.iterdir()) == [study]
    assert found.text == command("run study.toml --out theirs")
    written = pd.read_csv(tmp_path / "theirs/errors.csv", index_col=0)
    np.testing.assert_allclose(found.scores, written, atol=0.0051)
    semigraph.run(study, out=tmp_path / "ours")
    command("check study.toml --against ours")
    study.write_text("dta = 1")
    with pytest.raises(ValueError, match="line 1"):
        semigraph.run(study)


def test_shipped_data_comes_as_arrays() -> None:
    wine, (X, y) = semigraph.load("wine"), load_wine(return_X_y=True)
    np.testing.assert_allclose(wine.X, X)
    np.testing.assert_array_equal(wine.y, y)
    digit = semigraph.load("Digit1")
    assert (
        digit.keeping(digit.splits[10][0]) >= 0
    ).sum() == 10 and "<table" in digit._repr_html_()
    with pytest.raises(ValueError, match="did you mean `Digit"):
        semigraph.load("Digit2")
