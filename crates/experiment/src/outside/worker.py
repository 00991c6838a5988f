"""Serves a scikit-learn-style estimator to semigraph, which passes this text to `python -c`.

The arguments are `file.py:Name` or `module:Name`; `supervised` or `semi-supervised`; and the
imported names whose files semigraph does not watch.
"""

import functools
import importlib
import importlib.util
import inspect
import json
import os
import random
import sys
import sysconfig
import time
import traceback
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse


@functools.cache
def load_estimator(estimator: str) -> Any:
    source, name = estimator.rsplit(":", 1)
    if not source.endswith(".py"):
        return getattr(importlib.import_module(source), name)
    path = os.path.abspath(source)
    sys.path.insert(0, os.path.dirname(path))
    spec = importlib.util.spec_from_file_location(os.path.basename(path)[:-3], path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return getattr(module, name)


def is_installed(path: str) -> bool:
    homes = sysconfig.get_path("stdlib"), os.path.dirname(np.__path__[0])
    return "-packages" in path or path.startswith(homes)


@functools.cache
def refuse_unwatched(name: str) -> None:
    """The store would go on serving the results of such code after an edit."""
    module = sys.modules[name]
    path = next(iter(getattr(module, "__path__", [])), getattr(module, "__file__", ""))
    if path and not is_installed(path):
        raise ImportError(
            f"an edit of `{name}` would go unnoticed; "
            f"add sources = {json.dumps([path])} to this method"
        )


@functools.lru_cache(maxsize=4)
def load_matrix(path: str) -> Any:
    if path.endswith(".mtx"):
        return scipy.sparse.csr_matrix(scipy.io.mmread(path))
    return np.loadtxt(path, delimiter=",", ndmin=2)


def own_copy(path: Any) -> Any:
    """An estimator may change its input, which must not reach the next trial."""
    return load_matrix(path).copy() if path else None


def decisions(model: Any, x: Any, supervised: bool) -> tuple[Any, Any]:
    """The scores and the classes of all rows; one of the two may be None."""
    scores = classes = None
    if not supervised:
        scores = getattr(model, "label_distributions_", None)
        classes = getattr(model, "transduction_", None)
    if scores is None and x is not None:
        if hasattr(model, "predict_proba"):
            scores = model.predict_proba(x)
        elif hasattr(model, "decision_function"):
            scores = margins(model, x)
        # Self-training leaves -1 on the rows that it did not adopt.
        if hasattr(model, "predict") and (classes is None or -1 in classes):
            classes = model.predict(x)
    if scores is None and classes is None:
        raise TypeError(
            "the fitted estimator has none of label_distributions_, transduction_, "
            "predict_proba and predict"
        )
    return scores, classes


def margins(model: Any, x: Any) -> Any:
    """A decision value for each class; None where there is one for each pair instead."""
    values = np.asarray(model.decision_function(x))
    if values.ndim == 1:
        return np.column_stack([-values, values])
    return None if getattr(model, "decision_function_shape", "") == "ovo" else values


def by_class(scores: Any, model: Any, y: Any, count: int) -> Any:
    """A column for every class, also for one without a label."""
    scores = np.asarray(scores.toarray() if scipy.sparse.issparse(scores) else scores)
    if scores.ndim != 2:
        raise ValueError(f"the scores have shape {scores.shape}, not (rows, classes)")
    labelled = np.arange(count) if scores.shape[1] == count else np.unique(y[y >= 0])
    columns = np.asarray(getattr(model, "classes_", labelled), dtype=int)
    if len(columns) != scores.shape[1]:
        raise ValueError(
            f"the scores have {scores.shape[1]} columns for {count} classes"
        )
    full = np.zeros((len(scores), count))
    full[:, columns] = scores
    # Dividing by a row's sum gives NaN where no label arrived.
    full[np.isnan(full).any(axis=1)] = 0
    if np.isinf(full).any():
        raise ValueError("some scores are infinite")
    return full


def answer(request: dict[str, Any], estimator: str, supervised: bool) -> dict[str, Any]:
    make = load_estimator(estimator)
    x, graph = own_copy(request["features"]), own_copy(request["graph"])
    y = np.array(request["labels"])
    parameters, seed = request["parameters"], request["seed"]
    if "random_state" in inspect.signature(make).parameters:
        parameters.setdefault("random_state", seed)
    random.seed(seed)
    np.random.seed(seed)

    started = time.perf_counter()
    model = make(**parameters)
    if supervised:
        model.fit(x[y >= 0], y[y >= 0])
    elif graph is None:
        model.fit(x, y.copy())
    else:
        model.fit(x, y.copy(), graph=graph)
    if -1 in getattr(model, "classes_", []):
        raise ValueError("the estimator took -1 for a class; set `supervised = true`")
    scores, classes = decisions(model, x, supervised)
    reply: dict[str, Any] = {"seconds": time.perf_counter() - started}

    if scores is not None:
        scores = by_class(scores, model, y, request["classes"])
        reply["hex_scores"] = scores.astype(">f8").tobytes().hex()
    if classes is not None:
        if np.ndim(classes) != 1:
            raise ValueError(f"the classes have shape {np.shape(classes)}, not (rows,)")
        whole = np.asarray(classes).astype(int)
        if not np.array_equal(whole, classes):
            raise ValueError("the predicted classes are not whole numbers")
        reply["classes"] = whole.tolist()
    return reply


def describe(error: Exception) -> str:
    """The exception, and the last line that it passed in the user's code, or else in any."""
    frames = traceback.extract_tb(error.__traceback__)
    in_files = [frame for frame in frames if not frame.filename.startswith("<")]
    own = [frame for frame in in_files if not is_installed(frame.filename)]
    message = f"{type(error).__name__}: {error}"
    is_missing = isinstance(error, ModuleNotFoundError)
    for frame in (own if own or is_missing else in_files)[-1:]:
        message += f" ({os.path.basename(frame.filename)}, line {frame.lineno})"
    if is_missing:
        message += "; install it, or name another interpreter with `python`"
    return message


def main() -> None:
    estimator, supervised = sys.argv[1], sys.argv[2] == "supervised"
    unwatched = set(sys.argv[3].split()) - sys.stdlib_module_names
    del sys.argv[1:]
    # The estimator gets neither channel, whatever it reads or prints, from Python or from C.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for line in requests:
        request = json.loads(line)
        try:
            reply = answer(request, estimator, supervised)
            for name in sorted(unwatched & sys.modules.keys()):
                refuse_unwatched(name)
            text = json.dumps({"id": request["id"], **reply})
        except Exception as error:  # noqa: BLE001
            text = json.dumps({"id": request["id"], "error": describe(error)})
        print("semigraph-answer:", text, file=replies, flush=True)


if __name__ == "__main__":
    main()
