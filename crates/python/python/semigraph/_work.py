"""What every call of the engine needs: its arguments as JSON, its threads, and a line of progress."""

import json
import os
import sys
import time
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

_MOST_THREADS = 1024
# The seconds until a line is first shown and until it is shown again: in place, and in a log.
_LIVE, _LOGGED = (1.0, 0.2), (5.0, 5.0)
_is_shown = True


def show_progress(shown: bool) -> None:
    """Sets whether long work shows its progress on standard error, as it does at first."""
    global _is_shown
    _is_shown = shown


class Watch:
    """The engine calls `show` several times a second while it works."""

    def __init__(self, n_jobs: int | None = None) -> None:
        self.threads = _threads(n_jobs)
        self._last = time.monotonic()
        self._width = 0

    def show(self, line: str) -> None:
        if not _is_shown or sys.stderr is None:
            return
        is_live = sys.stderr.isatty() or "ipykernel" in sys.modules
        if (
            time.monotonic()
            < self._last + (_LIVE if is_live else _LOGGED)[self._width > 0]
        ):
            return
        self._last = time.monotonic()
        if is_live:
            self._width = max(self._width, len(line))
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)


def _threads(n_jobs: int | None) -> int:
    """0 leaves the number to the engine."""
    if n_jobs is None:
        # This is how joblib keeps its workers from each taking every core.
        limit = os.environ.get("RAYON_NUM_THREADS") or os.environ.get(
            "OMP_NUM_THREADS", ""
        )
        return min(int(limit), _MOST_THREADS) if limit.isdecimal() else 0
    if not isinstance(n_jobs, Integral) or not 0 < abs(n_jobs) <= _MOST_THREADS:
        raise ValueError(
            f"`n_jobs` cannot be {n_jobs!r}; use 1 to {_MOST_THREADS}, or -1 for every core"
        )
    if n_jobs > 0:
        return int(n_jobs)
    from joblib import cpu_count

    return max(1, int(cpu_count() + 1 + n_jobs))


def as_json(**arguments: Any) -> str:
    return json.dumps({key: _plain(key, value) for key, value in arguments.items()})


def flattened(settings: Mapping[str, Any] | None) -> dict[str, Any]:
    """With each key of ``graph={"k": 5}`` as ``graph.k``."""
    if not isinstance(settings, Mapping | None):
        raise ValueError(f"`settings` cannot be {settings!r}; use a dict")  # noqa: TRY004
    own = {key: value for key, value in (settings or {}).items() if value is not None}
    if isinstance(own.get("graph"), Mapping):
        own |= {f"graph.{key}": value for key, value in own.pop("graph").items()}
    return own


def _plain(key: str, value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(key, item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(key, item) for item in value]
    if isinstance(value, str | int | None) or (
        isinstance(value, float) and abs(value) < float("inf")
    ):
        return value
    raise ValueError(f"`{key}` cannot be {value!r}; use a finite number or a string")
