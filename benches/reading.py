"""Reading CSV and Parquet files beside polars, and the start of small commands beside that of the binary.

semigraph's time is that of the whole process `inspect`, which ends with features and labels, or
with a graph. polars ends with the same: coded labels and a matrix of floats, with indicators
and standardised numbers if there is text, or else SciPy's compressed rows.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import inputs
import numpy as np
import polars as pl
import polars.selectors as cs
from harness import ROOT, Bench, Row, Timing, clock

TARGET = 0.8
# A file repeats a block of random rows of about this size.
BLOCK_CELLS = 1_000_000
VERTICES, EDGES = 1_000_000, 8_000_000

Random = np.random.Generator


def decimals(random: Random, columns: int, places: int = 6) -> pl.DataFrame:
    values = random.normal(size=(BLOCK_CELLS // columns, columns))
    return pl.DataFrame(values.round(places) if places else values)


def integers(random: Random, columns: int) -> pl.DataFrame:
    """Like pixels: mostly 0."""
    values = random.integers(256, size=(BLOCK_CELLS // columns, columns))
    return pl.DataFrame(values * (random.random(values.shape) < 0.3))


def with_text(random: Random) -> pl.DataFrame:
    numbers = decimals(random, 16, places=3)
    towns = [f"Town {number}, County {number % 7}" for number in range(12)]
    remarks = ['said "no"', "none, so far", "to be called again"]
    return numbers.with_columns(
        town=random.choice(towns, numbers.height),
        remark=random.choice(remarks, numbers.height),
    )


TABLES: dict[str, tuple[int, Callable[[Random], pl.DataFrame]]] = {
    "1 GB, 100 columns of decimals": (1000, lambda random: decimals(random, 100)),
    "150 MB, 50 columns of 17 digits": (150, lambda random: decimals(random, 50, 0)),
    "150 MB, 3 columns of decimals": (150, lambda random: decimals(random, 3)),
    "150 MB, 5,000 columns of decimals": (150, lambda random: decimals(random, 5000)),
    "150 MB, 784 columns of small integers": (
        150,
        lambda random: integers(random, 784),
    ),
    "150 MB, 16 columns of decimals, 2 of quoted text": (150, with_text),
}


def rows(bench: Bench) -> Iterator[Row]:
    random, path = np.random.default_rng(0), bench.folder / "data.csv"
    for name, (megabytes, make) in TABLES.items():
        if bench.wants(name):
            count = write_table(path, make(random), megabytes, random)
            yield compare(bench, "CSV", name, path, count)
            if megabytes < 1000:
                # Repeats of the block would compress as no real table does.
                table = pl.read_csv(path)
                columns = (
                    column.shuffle(seed)
                    for seed, column in enumerate(table.iter_columns())
                )
                pl.DataFrame(list(columns)).write_parquet(
                    packed := path.with_suffix(".parquet")
                )
                yield compare(
                    bench, "Parquet", f"From a CSV file of {name}", packed, count
                )

    for kind, prefix in (("numbers", ""), ("names", "user-")):
        name = f"{VERTICES:,} vertices, {EDGES:,} edges, {kind}"
        if bench.wants(name):
            pairs = random.integers(VERTICES, size=(EDGES, 2))
            ends = pl.DataFrame(pairs, schema=["source", "target"])
            ends.select((prefix + pl.all().cast(pl.String)).name.keep()).write_csv(path)
            own = bench.semigraph("inspect", path)
            peer = bench.peer(read_network, path)
            if f" {peer.result:,} edges" not in own.result:
                raise RuntimeError(f"{name} was not read as {peer.result} edges")
            yield Row("Reading an edge list", name, own, "polars and SciPy", peer)

    if bench.wants("start"):
        yield from starts(bench, random)


def compare(bench: Bench, kind: str, name: str, path: Path, count: int) -> Row:
    own, peer = bench.semigraph("inspect", path), quickest(bench, read_table, path)
    if not own.result.startswith(f"{count:,} rows") or peer.result != count:
        raise RuntimeError(f"{name} was not read as {count} rows")
    return Row(f"Reading a {kind} file", name, own, "polars", peer, TARGET)


def starts(bench: Bench, random: Random) -> Iterator[Row]:
    data = inputs.mixture(200, 10, classes=3)
    labels = np.where(random.random(200) < 0.15, data.classes.astype(str), "")
    table = pl.DataFrame(data.values).with_columns(label=labels)
    table.write_csv(path := bench.folder / "small.csv")
    scores = ROOT / "results/chapelle10/errors.csv"
    bare = bench.semigraph("--version")
    for name, arguments in (
        ("21 methods on 7 data sets", ["stats", scores]),
        ("200 rows", ["label", path, "--out", bench.folder / "out.csv"]),
    ):
        own = bench.semigraph(*arguments)
        yield Row(f"`{arguments[0]}`", name, own, "`--version`", bare)


def write_table(path: Path, block: pl.DataFrame, megabytes: int, random: Random) -> int:
    """Adds a class to one row in ten. Returns the number of rows."""
    classes = random.choice(["cat", "dog"], block.height)
    known = random.random(block.height) < 0.1
    block = block.with_columns(label=pl.when(pl.Series(known)).then(pl.Series(classes)))
    header, body = block.write_csv().encode().split(b"\n", 1)
    copies = round(megabytes * 1e6 / len(body))
    with path.open("wb") as file:
        file.writelines([header + b"\n", *[body] * copies])
    return copies * block.height


def quickest(bench: Bench, peer: Callable[[Path], int], path: Path) -> Timing:
    return min((bench.peer(peer, path) for _ in range(2)), key=lambda run: run.seconds)


def read_table(path: Path) -> int:
    with clock():
        table = pl.read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path)
        table.drop_in_place("label").cast(pl.Categorical).to_physical()
        if texts := table.select(cs.string()).columns:
            numbers = cs.numeric()
            scaled = (numbers - numbers.mean()) / numbers.std()
            table = table.with_columns(scaled).to_dummies(texts)
        matrix = table.cast(pl.Float64).to_numpy(order="c")
    return len(matrix)


def read_network(path: Path) -> int:
    with clock():
        ends = pl.read_csv(path)
        if ends.dtypes[0] == pl.String:
            ends = ends.select(pl.all().cast(pl.Categorical).to_physical())
        graph = inputs.adjacency(ends.to_numpy())
    return int(graph.nnz - np.count_nonzero(graph.diagonal())) // 2
