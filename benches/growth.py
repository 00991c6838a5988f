"""How `semigraph label` grows at ten times the rows, labels, classes or edges.

Each line's peer is the same command on the small input. Ten times the size should cost at most
thirteen times the time and memory. `--only` takes methods as well as sizes.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import inputs
from harness import Bench, Row, Timing

MOST = 13
METHODS = ["auto", "label-propagation", "poisson", "markov-walks"]
NETWORK_METHODS = METHODS[:3]


def table(
    bench: Bench, method: str, rows: int = 20_000, labels: int = 200, classes: int = 10
) -> Timing:
    data = inputs.mixture(rows, 32, classes)
    given = inputs.draw(data.classes, labels // classes)
    run = inputs.label_arrays(bench, data, given, "--method", method)
    return replace(run, result=inputs.error(run.result, data.classes, given))


def network(bench: Bench, method: str, edges: int = 500_000) -> Timing:
    data = inputs.planted(edges // 5)
    given = inputs.draw(data.classes, 250)
    source, labels = inputs.write_network(bench.folder, data, given)
    out = bench.folder / "labels.csv"
    flags = ["--labels", labels, "--method", method, "--out", out]
    run = bench.semigraph("label", source, *flags)
    error = inputs.error(inputs.predictions(out), data.classes, given)
    return replace(run, result=error)


# The small input, the methods, and each size that is raised tenfold.
INPUTS: list[tuple[Callable[..., Timing], list[str], dict[str, int]]] = [
    (table, METHODS, {"rows": 200_000, "labels": 2_000, "classes": 100}),
    (network, NETWORK_METHODS, {"edges": 5_000_000}),
]


def rows(bench: Bench) -> Iterator[Row]:
    for label, methods, sizes in INPUTS:
        for method in methods:
            run, small = partial(label, bench, method), None
            for name, size in sizes.items():
                if not bench.wants(f"{method} {name}"):
                    continue
                small, large = small or run(), run(**{name: size})
                time = large.seconds / small.seconds
                memory = large.megabytes / small.megabytes
                missed = " **missed**" if max(time, memory) > MOST else ""
                growth = f"time × {time:.1f}, memory × {memory:.1f}{missed}"
                errors = f"{growth}; error {large.result:.1f}%", f"{small.result:.1f}%"
                work, data = f"`label --method {method}`", f"{size:,} {name}"
                yield Row(work, data, large, f"{size // 10:,}", small, None, *errors)
