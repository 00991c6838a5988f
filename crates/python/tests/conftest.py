import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def command(tmp_path: Path) -> Callable[[str], str]:
    """Runs the package's command in the test's folder, and returns what it prints."""

    def run(line: str) -> str:
        words = [sys.executable, "-m", "semigraph", *line.split()]
        done = subprocess.run(
            words, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def pets() -> pd.DataFrame:
    """Columns of every kind, under an index of names. Cats and dogs alternate, and ten have a label."""
    random, is_dog = np.random.default_rng(0), np.arange(90) % 2 == 1
    habits = np.where(
        is_dog, "barks at the postman every morning", "sleeps on the warm sofa all day"
    )
    columns = {
        "weight": np.where(
            np.arange(90) == 20, np.nan, 4 + 20 * is_dog + random.normal(size=90)
        ),
        "age": random.integers(1, 15, 90),
        "coat": random.choice(np.array(["short", "long", "long", "long", None]), 90),
        "indoors": random.random(90) < 0.5,
        "born": pd.date_range("2020-01-01", periods=90),
        "note": [
            f"{habit} in room {room}"
            for habit, room in zip(habits, random.integers(0, 99, 90))
        ],
        "label": [["cat", "dog"][row % 2] if row < 10 else None for row in range(90)],
    }
    return pd.DataFrame(columns, [f"pet{row}" for row in range(90)])
