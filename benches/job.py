#!/usr/bin/env python3
"""Measures the labelling job on tables whose last column, `label`, holds every row's true class.

It prints the figures for docs/evidence.md. Every tool gets the same random rows.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import ROOT
from inputs import covering
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

Rows = NDArray[np.intp]
Figures = dict[str, float]


@dataclass
class Trial:
    table: pd.DataFrame
    command: list[str]
    method: str
    folder: Path
    random: np.random.Generator

    @property
    def truth(self) -> NDArray[np.object_]:
        return np.asarray(self.table["label"], object)

    def draw(self, count: int, among: int | None = None) -> Rows:
        """Random rows from the first `among`, at least one of each class."""
        order = self.random.permutation(among or len(self.table))
        return covering(self.truth, order, count)

    def run(self, *words: str) -> tuple[pd.DataFrame, Any]:
        outputs = ["--out", "out.csv", "--json", "out.json", "--no-scores"]
        subprocess.run(
            [*self.command, *words, *outputs],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        found = pd.read_csv(self.folder / "out.csv", dtype={"label": str})
        return found, json.loads((self.folder / "out.json").read_text())

    def label(
        self, given: Rows, *flags: str, rows: int | None = None, names: Any = None
    ) -> tuple[pd.DataFrame, Any]:
        labels = np.full(len(self.table), "", object)
        labels[given] = self.truth[given] if names is None else names
        shown = self.table.assign(label=labels)[:rows]
        shown.to_csv(self.folder / "old.csv", index_label="id")
        return self.run("label", "old.csv", "--method", self.method, *flags)

    def error(self, found: Any, rows: Any) -> float:
        return float(100 * np.mean(np.asarray(found, object) != self.truth[rows]))

    def balanced_error(self, found: Any, given: Rows) -> float:
        marks = pd.Series(np.asarray(found, object) != self.truth).drop(given)
        return float(100 * marks.groupby(self.table["label"]).mean().mean())


def predict(trial: Trial) -> Figures:
    """The error on a quarter of the rows: labelled with the others, and by their model."""
    old = len(trial.table) * 3 // 4
    given = trial.draw(max(100, 3 * len(set(trial.truth))), old)
    together, _ = trial.label(given, "--no-estimate")
    trial.label(given, "--no-estimate", "--save", "model", rows=old)
    new = trial.table[old:].drop(columns="label")
    new.to_csv(trial.folder / "new.csv", index_label="id")
    apart, _ = trial.run("predict", "model", "new.csv")
    return {
        "Together": trial.error(together["label"][old:], new.index),
        "`predict`": trial.error(apart["label"], new.index),
    }


def suspects(trial: Trial) -> Figures:
    """Of 100 labels none is wrong, and then ten are."""
    given, classes = trial.draw(100), np.unique(trial.truth)
    figures = {}
    for count in (0, 10):
        names, wrong = trial.truth[given], range(len(given) - count, len(given))
        for at in wrong:
            names[at] = trial.random.choice(classes[classes != names[at]])
        _, summary = trial.label(given, "--suspects", names=names)
        clear = [int(it["id"]) for it in summary["suspects"] if it["clear"]]
        figures[f"Named, {count} wrong"] = float(len(clear))
    return figures | {"Rightly": float(np.isin(clear, given[wrong]).sum())}


def hunt(trial: Trial) -> Figures:
    """From 30 labels, four rounds of 20: the rarest class's rows found, and the balanced error."""
    rare = trial.table["label"].value_counts().index[-1]
    own = peer = trial.draw(30)
    for _ in range(4):
        _, summary = trial.label(own, "--balanced", "--no-estimate", "--suggest", "20")
        own = np.append(own, [int(row) for row in summary["suggestions"]])
    found, _ = trial.label(own, "--balanced", "--no-estimate")
    figures = {"Found": float(np.sum(trial.truth[own[30:]] == rare))}
    errors = {"Error": trial.balanced_error(found["label"], own)}
    start, features = peer, encoded(trial.table.drop(columns="label"))
    for name, weights in (("plain", None), ("weighted", "balanced")):
        model, peer = LogisticRegression(class_weight=weights, max_iter=500), start
        for _ in range(4):
            chances = model.fit(features[peer], trial.truth[peer]).predict_proba(
                features
            )
            second, first = np.sort(chances)[:, -2:].T
            doubtful = np.argsort(first - second)
            peer = np.append(peer, doubtful[~np.isin(doubtful, peer)][:20])
        figures[f"Found, {name}"] = float(np.sum(trial.truth[peer[30:]] == rare))
        model.set_params(class_weight="balanced").fit(features[peer], trial.truth[peer])
        errors[f"Error, {name}"] = trial.balanced_error(model.predict(features), peer)
    return figures | errors


def encoded(table: pd.DataFrame) -> NDArray[np.float64]:
    """Standardised numbers, and an indicator for each value of a column that has few."""
    numbers = table.select_dtypes("number")
    others = table.drop(columns=numbers.columns)
    others = others.loc[:, others.nunique() <= 60]
    parts = [scale(numbers.fillna(numbers.mean()))] if numbers.shape[1] else []
    parts += [pd.get_dummies(others).to_numpy(float)] if others.shape[1] else []
    return np.hstack(parts)


PARTS: dict[str, Callable[[Trial], Figures]] = {
    part.__name__: part for part in (predict, suspects, hunt)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--rows", type=int, default=2000, help="a random so many")
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    options = parser.parse_args()
    command, lines = [str(options.build.resolve() / "semigraph")], {}
    for path in options.tables:
        whole, draws = pd.read_csv(path, dtype={"label": str}), []
        for seed in range(options.draws):
            table = whole.sample(min(options.rows, len(whole)), random_state=seed)
            random = np.random.default_rng(seed)
            with tempfile.TemporaryDirectory() as folder:
                table = table.reset_index(drop=True)
                trial = Trial(table, command, options.method, Path(folder), random)
                draws.append(PARTS[options.part](trial))
        lines[path.name.split(".")[0]] = pd.DataFrame(draws).mean()
    means = pd.DataFrame(lines).T
    means.loc["Mean"] = means.mean()
    print(
        "| Data |", " | ".join(means.columns), "|\n|---" + "|---" * means.shape[1] + "|"
    )
    for name, line in means.iterrows():
        print(f"| {name} |", " | ".join(f"{value:.1f}" for value in line), "|")


if __name__ == "__main__":
    main()
