"""The engine's model, which can be pickled and saved."""

from os import PathLike
from pathlib import Path
from typing import Any

from . import _native
from ._source import Source
from ._work import Watch


class Stored:
    def __init__(self, model: _native.Model | bytes) -> None:
        self._model = _native.Model(model) if isinstance(model, bytes) else model

    def predict(self, source: Source, n_jobs: int | None) -> dict[str, Any]:
        with Watch(n_jobs) as watch:
            return self._model.predict(source, watch)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self._bytes())

    def _bytes(self) -> bytes:
        with Watch() as watch:
            return self._model.to_bytes(watch)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Stored, (self._bytes(),)
