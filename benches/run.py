#!/usr/bin/env python3
"""Times semigraph beside its Python peers, and writes one Markdown table. See docs/evidence.md.

A part is a module in this folder, named in a list below, whose `rows(bench)` yields `harness.Row`s.
"""

import argparse
import importlib
import tempfile
import traceback
from pathlib import Path

from harness import ROOT, Bench, Row, note

DEFAULT = [
    "tables",
    "exact",
    "approximate",
    "label",
    "networks",
    "grid",
    "communities",
    "reading",
]
ON_REQUEST = [
    "classifiers",
    "growth",
    "secstr",
    "estimators",
    "auto",
    "business",
    "text",
    "attributed",
    "own_method",
]

HEADER = (
    "| Work | Input | Peer | Seconds | Ratio | Target | CPU ratio | Result | Peak MB |\n"
    "|---|---|---|---|---|---|---|---|---|"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        help=f"default: {' '.join(DEFAULT)}; also: {' '.join(ON_REQUEST)}",
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="WORD",
        help="run only the inputs with this word in their names; may be repeated",
    )
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    parser.add_argument("--out", type=Path, default=ROOT / "target/bench.md")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*DEFAULT, *ON_REQUEST}:
        parser.error(f"no part {min(unknown)}; choose from {DEFAULT + ON_REQUEST}")

    lines, failed = [HEADER], []
    print(HEADER, flush=True)
    for part in options.parts or DEFAULT:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), options.build.resolve(), options.only)
            try:
                for row in importlib.import_module(part).rows(bench):
                    lines.append(line(row))
                    print(lines[-1], flush=True)
            except (ImportError, RuntimeError):
                # One broken peer should not cost the rest of a long run.
                note(traceback.format_exc())
                failed.append(part)
    options.out.write_text("\n".join(lines) + "\n")
    note(f"Wrote {options.out}.")
    if failed:
        raise SystemExit(f"These parts failed: {', '.join(failed)}.")


def line(row: Row) -> str:
    """Where a cell holds two figures, semigraph's comes first."""
    own, peer = row.own, row.peer
    seconds, megabytes = figure(own.seconds), f"{own.megabytes:,.0f}"
    ratio = target = processor_ratio = ""
    if peer:
        over, times = ">" if peer.stopped else "", peer.seconds / own.seconds
        seconds += f" / {over}{figure(peer.seconds)}"
        megabytes += f" / {over}{peer.megabytes:,.0f}"
        ratio = f"{over}{figure(times)}x"
        # GNU time counts in hundredths of a second.
        if not peer.stopped and own.processor_seconds >= 0.03:
            processor_ratio = (
                f"{figure(peer.processor_seconds / own.processor_seconds)}x"
            )
        if row.target:
            target = f"{row.target:.2g}x" + (
                "" if times >= row.target else " **missed**"
            )
    quality = " / ".join(filter(None, [row.own_quality, row.peer_quality]))
    cells = [row.work, row.data, row.peer_name, seconds, ratio, target]
    return f"| {' | '.join([*cells, processor_ratio, quality, megabytes])} |"


def figure(value: float) -> str:
    """Two significant digits, or more before the point."""
    return f"{value:.0f}" if value >= 9.95 else f"{value:#.2g}"


if __name__ == "__main__":
    main()
