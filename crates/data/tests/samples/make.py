"""Write one small table and one small network in many formats, with the tools that users have.

pip install scipy scikit-learn networkx openpyxl polars pandas pyarrow
"""

import datetime
import gzip
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file

HERE = Path(__file__).parent
X = np.array([[1.5, 0, 2], [0, -2.25, 1], [3, 0.5, 0], [2.5, 1, 4], [0, 0, 3.5]])
Y = np.array([-1, 0, 0, -1, 2])
EDGES = [(1, 2, 0.5), (1, 3, 2), (2, 3, 1), (4, 5, 3)]


def write_tables() -> None:
    """The table X with the labels Y."""
    names = Y.astype(str)
    np.save(HERE / "table.npy", np.asfortranarray(X).astype(">f4"))
    np.save(HERE / "labels.npy", names)
    np.savez_compressed(HERE / "table.npz", X=X.astype("f2"), y=Y)
    sparse.save_npz(HERE / "sparse.npz", sparse.csc_array(X))
    io.savemat(HERE / "table.mat", {"X": X, "y": names.astype(object)})
    io.savemat(
        HERE / "sparse.mat",
        {"set": {"fea": sparse.csc_array(X), "gnd": Y}},
        do_compression=True,
    )
    io.mmwrite(HERE / "table.mtx", X)
    dump_svmlight_file(X, Y, str(HERE / "sparse.libsvm"))
    np.savetxt(
        HERE / "table.txt", np.column_stack([X, Y]), fmt="%6g", header="a b c label"
    )

    rows: list[list[str | float]] = [
        [f"r{row}", *X[row].tolist(), int(Y[row])] for row in range(len(Y))
    ]
    frame = pl.DataFrame(rows, schema=["id", "a", "b", "c", "label"], orient="row")
    (HERE / "table.csv.gz").write_bytes(
        gzip.compress(frame.write_csv().encode(), mtime=0)
    )
    frame.write_parquet(HERE / "table.parquet", compression="uncompressed")
    frame.select(
        pl.concat_list("a", "b"),
        pl.col("c").cast(pl.String),
        pl.col("label").cast(pl.String).cast(pl.Categorical),
        seen=datetime.date(2024, 1, 31),
    ).write_parquet(HERE / "lists.parquet")
    frame.select(
        id=pl.int_range(len(Y)) + 2**60,
        half=pl.col("a").cast(pl.Float16),
        exact=pl.col("b").cast(pl.Decimal(9, 2)),
        wait=pl.duration(milliseconds=pl.col("c") * 1000),
        pair=pl.concat_arr("a", "b"),
        flag=pl.col("a") > 0,
        seen=datetime.datetime(2024, 1, 31, tzinfo=datetime.UTC),
        raw=pl.col("id").cast(pl.Binary),
        point=pl.struct("a", "b"),
        label=pl.col("label").cast(pl.String).cast(pl.Enum(["-1", "0", "2"])),
    ).write_parquet(HERE / "types.parquet")

    book = openpyxl.Workbook()
    book["Sheet"]["A1"] = "Read me"
    sheet = book.create_sheet("Data")
    sheet["B2"] = "A title"
    lines: list[list[str | float]] = [list(frame.columns), *rows]
    for line, row in enumerate(lines, start=4):
        for column, value in enumerate(row, start=2):
            sheet.cell(line, column, value)
    book.save(HERE / "table.xlsx")


def write_networks() -> None:
    """The network EDGES with the labels Y."""
    graph = nx.Graph()
    graph.add_nodes_from(
        (vertex + 1, {"club": int(label)}) for vertex, label in enumerate(Y)
    )
    graph.add_weighted_edges_from(EDGES)
    nx.write_gml(graph, HERE / "network.gml")
    nx.write_graphml(graph, HERE / "network.graphml")
    nx.write_weighted_edgelist(graph, HERE / "network.edges")
    adjacency = nx.to_scipy_sparse_array(graph, format="coo")
    io.mmwrite(HERE / "network.mtx", adjacency)
    io.savemat(HERE / "network.mat", {"A": adjacency, "labels": Y})
    sparse.save_npz(HERE / "network.npz", adjacency)
    (HERE / "labels.csv").write_text(
        "node,label\n" + "".join(f"{i + 1},{y}\n" for i, y in enumerate(Y))
    )


def write_attributed() -> None:
    """EDGES, X and Y as the benchmarks of graph neural networks store them."""
    sources, targets, weights = np.array(EDGES).T
    ends = (sources.astype(int) - 1, targets.astype(int) - 1)
    matrices = {
        "adj": sparse.csr_array((weights, ends), shape=(5, 5)),
        "attr": sparse.csr_array(X),
    }
    parts = {
        f"{name}_{part}": getattr(matrix, part)
        for name, matrix in matrices.items()
        for part in ("data", "indices", "indptr", "shape")
    }
    np.savez(HERE / "attributed.npz", labels=Y, **parts)
    io.savemat(HERE / "attributed.mat", {"A": matrices["adj"], "X": X, "y": Y})
    both_ways = np.hstack([ends, ends[::-1]])
    np.savez(HERE / "geometric.npz", edge_index=both_ways, x=X, y=Y)


def write_vectors() -> None:
    """X and Y as Spark stores them, with every other row sparse."""
    rows = [
        {"type": 1, "size": None, "indices": None, "values": row.tolist()}
        if number % 2
        else {
            "type": 0,
            "size": len(row),
            "indices": np.flatnonzero(row).tolist(),
            "values": row[row != 0].tolist(),
        }
        for number, row in enumerate(X)
    ]
    pd.DataFrame({"features": rows, "label": Y}).to_parquet(HERE / "vectors.parquet")


def write_frame() -> None:
    """One frame with gaps, categories and few labels, in five formats."""
    rows = range(30)
    frame = pd.DataFrame(
        {
            "mass": [None if row == 7 else row % 2 * 4 + row / 8 for row in rows],
            "coat": [
                None if row == 9 else ["short", "long, soft"][row % 3 % 2]
                for row in rows
            ],
            "legs": [row * 5 % 11 for row in rows],
            "kind": [["cat", "big dog"][row % 2] if row < 6 else None for row in rows],
        }
    )
    folder = HERE / "frame"
    folder.mkdir(exist_ok=True)
    frame.to_csv(folder / "frame.csv", index=False)
    frame.to_parquet(folder / "frame.parquet")
    frame.to_excel(folder / "frame.xlsx", index=False)
    frame.to_json(folder / "frame.jsonl", orient="records", lines=True)
    (folder / "frame.arff").write_text(
        "@relation pets\n@attribute mass numeric\n"
        "@attribute coat {short,'long, soft'}\n@attribute legs integer\n"
        "@attribute kind {cat,'big dog'}\n@data\n"
        + frame.to_csv(index=False, header=False, na_rep="?", quotechar="'")
    )


if __name__ == "__main__":
    write_tables()
    write_networks()
    write_attributed()
    write_vectors()
    write_frame()
