"""What `run` adds to each trial of a Python estimator, beside a plain loop over it. Both use one thread."""

from collections.abc import Iterator
from typing import Any

import inputs
import numpy as np
from harness import Bench, Row, clock

SPLITS, REPEATS = 12, 200


class Guess:
    """Does no work, and answers with scores of full length."""

    def fit(self, X: Any, y: np.ndarray) -> None:
        self.label_distributions_ = np.random.rand(len(y), 2)


def rows(bench: Bench) -> Iterator[Row]:
    experiment, out = bench.folder / "own.toml", bench.folder / "own"
    experiment.write_text(
        'data = { sets = ["Digit1"], labelled = 10 }\n'
        f"method = [{{ kind = 'python', estimator = '{__file__}:Guess', repeats = {REPEATS} }}]\n"
    )
    own = bench.semigraph("run", experiment, "--out", out, "--fresh", "--threads", 1)
    peer = bench.peer(loop)
    overhead = 1000 * (own.processor_seconds - peer.processor_seconds)
    name = f"Digit1, {SPLITS * REPEATS:,} trials"
    quality = f"{overhead / (SPLITS * REPEATS):.1f} CPU ms more per trial"
    yield Row("`run`, `python`", name, own, "A plain loop", peer, own_quality=quality)


def loop() -> None:
    data = inputs.chapelle(1)
    with clock():
        for _ in range(SPLITS * REPEATS):
            Guess().fit(data.values, data.classes)
