"""The nearest class mean, as a `command` for semigraph. It needs dense features."""

import functools
import json
import sys
import time

import numpy as np


@functools.lru_cache(maxsize=1)
def read(path: str) -> np.ndarray:
    return np.loadtxt(path, delimiter=",", ndmin=2)


for line in sys.stdin:
    request = json.loads(line)
    x, y = read(request["features"]), np.array(request["labels"])
    started = time.perf_counter()
    classes, power = np.unique(y[y >= 0]), request["parameters"].get("power", 2)
    distances = [
        (abs(x - x[y == c].mean(axis=0)) ** power).sum(axis=1) for c in classes
    ]
    answer = {
        "id": request["id"],
        "classes": classes[np.argmin(distances, axis=0)].tolist(),
        "seconds": time.perf_counter() - started,
    }
    print("semigraph-answer:", json.dumps(answer), flush=True)
