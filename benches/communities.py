#!/usr/bin/env python3
"""Community detection beside igraph, from an edge list to a CSV file.

As a part of run.py it times. Run by itself, it prints the table of quality for docs/evidence.md.
"""

import argparse
import random
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from harness import ROOT, Bench, Row, clock
from inputs import Data, Integers

TARGET = 2
SEEDS = 10
PRINTED = "lambda=0.6 delta=0.07 memory=0 surplus=1 refine=false restarts=5 visits=1000"
WALK = "surplus=1 refine=false"
# The flags of each line of the table of quality; all but the first two get the true count.
LINES = {
    "`multilevel`, count estimated": "",
    "the same, `correct=false`": "correct=false",
    "`multilevel`": "",
    "`particles`": "particles",
    "the same, `surplus=1`": "particles surplus=1",
    "and `refine=false`": f"particles {WALK}",
    "and `memory=0`": f"particles {WALK} memory=0",
    "`particles` as printed": f"particles {PRINTED}",
    "`quiles`": "quiles",
    "`modularity`": "modularity",
    "`network-mixture`": "network-mixture",
}


def simple(edges: Integers) -> Integers:
    """Without loops and repeats."""
    low, high = edges.min(axis=1), edges.max(axis=1)
    keys = np.unique((low << 32 | high)[low != high])
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def clustered(mixing: float, seed: int) -> Data:
    """128 vertices in four groups; a vertex expects 16 edges, of which `mixing` leave its group."""
    classes = np.arange(128) // 32
    inside = classes[:, None] == classes
    chances = np.where(inside, 16 * (1 - mixing) / 31, 16 * mixing / 96)
    drawn = np.random.default_rng(seed).random(chances.shape) < chances
    return Data(np.argwhere(np.triu(drawn, 1)), classes)


def unequal(vertices: int, mixing: float, largest: int, seed: int = 0) -> Data:
    """As in the LFR benchmark, degrees (10 to 50) and sizes (from 20) follow power laws."""
    generator = np.random.default_rng(seed)

    def power_law(count: int, power: float, low: int, high: int) -> Integers:
        ends = high ** (1 - power), low ** (1 - power)
        drawn = generator.uniform(*ends, count) ** (1 / (1 - power))
        return np.asarray(drawn, np.int64)

    def paired(ends: Integers) -> Integers:
        return ends[: len(ends) // 2 * 2].reshape(-1, 2)

    sizes = power_law(vertices // 20, 1.5, 20, largest)
    sizes = sizes[sizes.cumsum() <= vertices]
    sizes[sizes.argmax()] += vertices - sizes.sum()
    classes = generator.permutation(np.repeat(np.arange(len(sizes)), sizes))
    degrees = np.minimum(power_law(vertices, 2, 10, 50), sizes[classes] - 1)
    inner = np.asarray(degrees * (1 - mixing) + generator.random(vertices), np.int64)
    inside, outside = (
        generator.permutation(np.repeat(np.arange(vertices), counts))
        for counts in (inner, degrees - inner)
    )
    inside = inside[classes[inside].argsort(kind="stable")]
    return Data(simple(np.vstack([paired(inside), paired(outside)])), classes)


def planted(vertices: int) -> Data:
    data = inputs.planted(vertices)
    return Data(simple(data.values), data.classes)


def newman(name: str, _seed: int = 0) -> Data:
    """A supplied GML file. Weights, if any, are a third column; without classes, all are 0."""
    import igraph

    with warnings.catch_warnings(action="ignore"):
        graph = igraph.Graph.Read_GML(str(inputs.supplied(f"networks/{name}.gml")))
    classes: list[Any] = [0] * graph.vcount()
    if "value" in graph.vs.attributes():
        classes = graph.vs["value"]
    elif name in ("karate", "dolphins"):
        known = inputs.supplied(f"networks/{name}_labels.csv").read_text()
        classes = [line.split(",")[-1] for line in known.splitlines()[1:]]
    edges = np.array(graph.get_edgelist())
    if "value" in graph.es.attributes():
        edges = np.column_stack([edges, graph.es["value"]])
    return Data(edges, np.unique(classes, return_inverse=True)[1])


TIMED: dict[str, tuple[Callable[[], Data], str]] = {
    "Planted, 10,000 vertices": (partial(planted, 10_000), "--count 4"),
    "Planted, 100,000 vertices": (partial(planted, 100_000), "--count 4"),
    "Planted, 1,000,000 vertices": (partial(planted, 1_000_000), "--count 4"),
    "Unequal, 10,000 vertices": (partial(unequal, 10_000, 0.4, 500), ""),
    "Unequal, 100,000 vertices": (partial(unequal, 100_000, 0.4, 1000), ""),
    "Pubmed": (partial(inputs.network, "pubmed"), ""),
    "Unequal, 10,000 vertices, greedy": (
        partial(unequal, 10_000, 0.4, 500),
        "--method modularity",
    ),
    "Pubmed, greedy": (partial(inputs.network, "pubmed"), "--method modularity"),
}
JUDGED: dict[str, Callable[[int], Data]] = {
    **{
        name: partial(newman, name)
        for name in ("karate", "dolphins", "football", "polbooks", "adjnoun")
    },
    "clustered 0.3": partial(clustered, 0.3),
    "clustered 0.45": partial(clustered, 0.45),
    "unequal": partial(unequal, 1000, 0.5, 100),
    "netscience": partial(newman, "netscience"),
}


def rows(bench: Bench) -> Iterator[Row]:
    makers = {name: maker for name, (maker, _) in TIMED.items()}
    for name, data in inputs.each(bench, makers):
        flags = TIMED[name][1].split()
        edges, out = write(bench.folder, data), bench.folder / "found.csv"
        own = bench.semigraph("communities", edges, *flags, "--out", out)
        is_greedy = "modularity" in flags
        peer = bench.peer(file_to_file, edges, is_greedy)
        theirs, seconds = peer.result
        ours, theirs = (
            "NMI {:.3f}, Q {:.3f}, {} found".format(*judge(data, found))
            for found in (read(out, data), theirs)
        )
        theirs += f", {seconds:.3g} s of it detecting"
        work = f"`{' '.join(['communities', *flags])}`"
        peer_name = "igraph's fastgreedy" if is_greedy else "igraph's Leiden"
        yield Row(work, name, own, peer_name, peer, TARGET, ours, theirs)


def file_to_file(edges: Path, is_greedy: bool) -> tuple[Integers, float]:
    """The communities, and the seconds of the detection alone."""
    import igraph
    import pandas as pd

    with clock():
        graph = igraph.Graph(edges=pd.read_csv(edges).to_numpy())
        start = time.perf_counter()
        if is_greedy:
            found = graph.community_fastgreedy().as_clustering().membership
        else:
            found = graph.community_leiden("modularity").membership
        seconds = time.perf_counter() - start
        pd.DataFrame({"community": found}).to_csv(edges.with_name("peer.csv"))
    return np.array(found), seconds


def write(folder: Path, data: Data) -> Path:
    columns = dict(zip(["source", "target", "weight"], data.values.T, strict=False))
    ends = {end: columns[end].astype(np.int64) for end in ("source", "target")}
    return inputs.write_csv(folder / "edges.csv", columns | ends)


def read(path: Path, data: Data) -> Integers:
    """A vertex without a community gets one of its own."""
    import polars

    frame = polars.read_csv(
        path, schema_overrides={"overlap": polars.Float64}
    ).drop_nulls()
    found = np.arange(len(data.classes)) + len(data.classes) + 1
    found[frame["node"].to_numpy()] = frame["community"].to_numpy()
    return found


def as_igraph(data: Data) -> tuple[Any, Any]:
    import igraph

    graph = igraph.Graph(len(data.classes), data.values[:, :2].astype(np.int64))
    return graph, data.values[:, 2] if data.values.shape[1] > 2 else None


def judge(data: Data, found: Integers) -> tuple[float, float, int]:
    """NMI, modularity and the count, by scikit-learn and igraph. Isolated vertices do not count."""
    from sklearn.metrics import normalized_mutual_info_score

    graph, weights = as_igraph(data)
    found = np.unique(found, return_inverse=True)[1]
    count = len(np.unique(found[np.array(graph.degree()) > 0]))
    nmi = normalized_mutual_info_score(data.classes, found)
    return nmi, graph.modularity(found, weights), count


def leiden(data: Data, seed: int) -> Integers:
    random.seed(seed)
    graph, weights = as_igraph(data)
    return np.array(graph.community_leiden("modularity", weights).membership)


def detect(binary: Path, words: str, told: bool, data: Data, seed: int) -> Integers:
    flags = ["--seed", seed, "--threads", 1]
    for word in words.split():
        flags += ["--set" if "=" in word else "--method", word]
    if told:
        flags += ["--count", data.classes.max() + 1]
    with tempfile.TemporaryDirectory() as folder:
        edges, out = write(Path(folder), data), Path(folder, "found.csv")
        command = [binary, "communities", edges, "--out", out, *flags]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return read(out, data)


def cell(
    find: Callable[[Data, int], Integers], told: bool, draws: list[Data], seeds: int
) -> str:
    """Mean NMI, or modularity where there are no classes; then the mean count, if it was estimated."""
    has_classes = draws[0].classes.max() > 0
    if told and not has_classes:
        return ""
    runs = [judge(draws[seed], find(draws[seed], seed)) for seed in range(seeds)]
    nmi, modularity, count = np.mean(runs, axis=0)
    text = f"{nmi:.2f}" if has_classes else f"Q {modularity:.3f}"
    return text if told else f"{text} ({count:.3g})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    binary = parser.parse_args().build / "semigraph"
    networks = {name: list(map(draw, range(SEEDS))) for name, draw in JUDGED.items()}
    print(f"| | {' | '.join(networks)} |\n|{'---|' * (len(networks) + 1)}")
    counts = [
        np.mean([data.classes.max() + 1 for data in draws])
        for draws in networks.values()
    ]
    print(f"| True count | {' | '.join(f'{count:.3g}' for count in counts)} |")
    lines: dict[str, tuple[Callable[[Data, int], Integers], bool]] = {
        "igraph's Leiden": (leiden, False)
    }
    for position, (name, words) in enumerate(LINES.items()):
        lines[name] = partial(detect, binary, words, position >= 2), position >= 2
    for name, (find, told) in lines.items():
        # The mixture is slow with dozens of groups.
        seeds = 1 if "mixture" in name else SEEDS
        cells = [cell(find, told, draws, seeds) for draws in networks.values()]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
