"""Times a command or a Python peer in a process of its own, and holds one line of the table."""

import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# A peer is stopped once it has taken this many times its target, but never within a few seconds.
PATIENCE = 1.5
LEAST_LIMIT = 15.0


@dataclass(frozen=True)
class Timing:
    seconds: float
    processor_seconds: float
    megabytes: float
    # What a peer returned, or what a command printed.
    result: Any = None
    # A stopped peer would have taken longer than `seconds`, and has no result.
    stopped: bool = False


@dataclass(frozen=True)
class Row:
    """One line of the table. `target` is the least ratio of the peer's time to semigraph's."""

    work: str
    data: str
    own: Timing
    peer_name: str = ""
    peer: Timing | None = None
    target: float | None = None
    own_quality: str = ""
    peer_quality: str = ""


@dataclass
class Bench:
    # For inputs and outputs; it is emptied after each part.
    folder: Path
    # The folder of the release build.
    build: Path
    # Only the inputs whose names hold one of these words are run; all if there is none.
    only: list[str] = field(default_factory=list)
    # A part that measures accuracy alone sets this to 1.
    most_runs: int = 5

    def wants(self, data: str) -> bool:
        return not self.only or any(word.lower() in data.lower() for word in self.only)

    def semigraph(self, *arguments: object) -> Timing:
        return self.command(self.build / "semigraph", *arguments)

    def command(self, *words: object) -> Timing:
        """A whole process. Of a short one, the quickest of a few runs counts."""
        runs = [self._process(words)]
        while len(runs) < self.most_runs and sum(run.seconds for run in runs) < 2:
            runs.append(self._process(words))
        return min(runs, key=lambda run: run.seconds)

    def peer(
        self, function: Callable[..., Any], *arguments: object, limit: float = 0
    ) -> Timing:
        """Calls a module-level `function` in a new interpreter, and times its last `with clock()`.

        The call is stopped when a clock has run for `limit` seconds, unless that is 0.
        """
        exchange = self.folder / "peer.pickle"
        exchange.write_bytes(pickle.dumps((function, arguments, limit)))
        serve = "import harness, sys; harness.serve(sys.argv[1])"
        whole = self._process([sys.executable, "-W", "ignore", "-c", serve, exchange])
        if whole.stopped:
            return replace(whole, seconds=limit, result=None)
        seconds, processor_seconds, result = pickle.loads(exchange.read_bytes())
        return Timing(seconds, processor_seconds, whole.megabytes, result)

    def fastest(
        self, peers: Mapping[str, Callable[..., Any]], *arguments: object, limit: float
    ) -> tuple[str, Timing]:
        """The quickest of `peers`. Each is stopped when it can no longer be that."""
        timings = {}
        for name, function in peers.items():
            timings[name] = self.peer(function, *arguments, limit=limit)
            limit = min(limit, timings[name].seconds)
        finished = {name: run for name, run in timings.items() if not run.stopped}
        if not finished:
            return " and ".join(peers), min(
                timings.values(), key=lambda run: run.megabytes
            )
        return min(finished.items(), key=lambda entry: entry[1].seconds)

    def _process(self, words: Sequence[object]) -> Timing:
        # GNU time stands between, or the child's peak memory would include this interpreter's.
        usage = self.folder / "usage"
        command = ["time", "--format", "%U %S %M", "--output", usage, *words]
        start = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)),
            capture_output=True,
            text=True,
            check=False,
            env=os.environ | {"PYTHONPATH": str(ROOT / "benches")},
        )
        seconds = time.perf_counter() - start
        stopped = done.returncode == 128 + signal.SIGALRM
        if done.returncode and not stopped:
            raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{done.stderr}")
        user, system, kibibytes = map(float, usage.read_text().split()[-3:])
        return Timing(
            seconds, user + system, kibibytes * 1.024e-3, done.stdout, stopped
        )


def limit_for(own: Timing, target: float) -> float:
    """When to stop a peer that is to be `target` times slower than `own`."""
    return max(LEAST_LIMIT, PATIENCE * target * own.seconds)


def print_row(cells: list, errors: list) -> None:
    words = [*map(str, cells), *(f"{value:.1f}" for value in errors)]
    print("|", " | ".join(words), "|", flush=True)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@dataclass
class _Clock:
    limit: float = 0
    seconds: float = 0
    processor_seconds: float = 0


_CLOCK = _Clock()


@contextmanager
def clock() -> Iterator[None]:
    """Marks the part of a peer that counts, which leaves out its imports and compilation."""
    signal.setitimer(signal.ITIMER_REAL, _CLOCK.limit)
    start, processor_start = time.perf_counter(), time.process_time()
    yield
    _CLOCK.seconds = time.perf_counter() - start
    _CLOCK.processor_seconds = time.process_time() - processor_start
    signal.setitimer(signal.ITIMER_REAL, 0)


def serve(exchange: str) -> None:
    """The other end of `Bench.peer`."""
    function, arguments, _CLOCK.limit = pickle.loads(Path(exchange).read_bytes())
    result = function(*arguments)
    answer = (_CLOCK.seconds, _CLOCK.processor_seconds, result)
    Path(exchange).write_bytes(pickle.dumps(answer))
