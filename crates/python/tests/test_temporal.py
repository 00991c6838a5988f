"""`temporal_arcs` on a planted network."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import semigraph


def weather(days: int, seed: int) -> pd.DataFrame:
    """Rain tends to last, and wets the next day's street; the mud follows the street at once."""
    random = np.random.default_rng(seed)

    def flips(share: float) -> Any:
        return random.random(days) < share

    rain = np.cumsum(flips(0.3)) % 2 == 1
    wet = np.roll(rain, 1) ^ flips(0.1)
    return pd.DataFrame(
        {
            "rain": rain,
            "street": np.where(wet, "wet", "dry"),
            "mud": wet ^ flips(0.2),
            "dice": random.integers(1, 4, days),
        }
    )


def pairs(found: semigraph.Transitions) -> list[tuple[Any, Any]]:
    return list(zip(found.arcs["source"], found.arcs["target"]))


def test_a_planted_network_is_recovered_from_frames_and_arrays() -> None:
    days = [weather(6000, 1), weather(4000, 2).iloc[:, ::-1]]
    found = semigraph.temporal_arcs(days, within_next=[("street", "mud")], level=1e-3)
    assert pairs(found) == [("rain", "rain"), ("rain", "street")]
    assert found.tables["street"]["wet"].tolist() == pytest.approx([0.1, 0.9], abs=0.02)
    assert found.tables["mud"].index.names == ["street'"]
    assert found.tables["mud"].loc[("wet",), True] == pytest.approx(0.8, abs=0.02)
    assert found.tables["dice"].to_numpy() == pytest.approx(1 / 3, abs=0.02)

    of_polars = semigraph.temporal_arcs(pl.from_pandas(days[0]), level=1e-3)
    assert pairs(of_polars) == [*pairs(found), ("rain", "mud")]
    for matrix in (days[0].to_numpy(), days[0].to_numpy().tolist()):
        found = semigraph.temporal_arcs(matrix, within_next=[(1, 2)], level=1e-3)
        assert pairs(found) == [(0, 0), (0, 1)]


def test_too_few_steps_give_a_warning() -> None:
    with pytest.warns(UserWarning, match="under five observations"):
        semigraph.temporal_arcs(weather(60, 1))


@pytest.mark.parametrize(
    ("sequences", "arguments", "words"),
    [
        ([], {}, "one column or more"),
        (weather(0, 1), {}, "no transition"),
        (weather(1, 1), {}, "no transition"),
        ([[0, 1], [np.nan, 0]], {}, "column 0 has missing values"),
        ([weather(9, 1), weather(9, 1)[["rain"]]], {}, "sequence 2 has other"),
        (np.linspace(0, 1, 300), {}, "300 values"),
        (weather(9, 1), {"within": [("rain", "snow")]}, "'snow', which is no column"),
        (weather(9, 1), {"within": ["rain"]}, "pairs of columns"),
        (weather(9, 1), {"within": [("rain", "mud"), ("mud", "rain")]}, "cycle"),
        (weather(9, 1), {"level": 2}, "`level` cannot be 2"),
    ],
)
def test_bad_input_is_a_value_error(
    sequences: Any, arguments: dict[str, Any], words: str
) -> None:
    with pytest.raises(ValueError, match=words):
        semigraph.temporal_arcs(sequences, **arguments)
