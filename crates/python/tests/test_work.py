"""Long work: threads, processes, Ctrl-C and progress."""

import _thread
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from typing import Any

import joblib
import numpy as np
import pytest
import semigraph
from semigraph import _work

X = np.random.default_rng(0).random((600, 5))
Y = [0, 1] * 5 + [-1] * 590


def scores() -> Any:
    return semigraph.Lgc().fit(X, Y).predict_proba(X[:9] + 0.01)


def interrupt_a_long_fit(after: float) -> float:
    """The seconds from Ctrl-C until it stops. The timer's thread runs only if the GIL is free."""
    # A job in the background starts with the signal ignored, and the fit would then run for hours.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The first fit imports libraries, and the timer would interrupt that.
    scores()
    start, timer = time.monotonic(), threading.Timer(after, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            semigraph.Particles(visits=100_000_000).fit(X, Y)
    finally:
        timer.cancel()
    return time.monotonic() - start - after


def test_ctrl_c_stops_a_fit_and_its_threads_within_a_second() -> None:
    assert interrupt_a_long_fit(0.3) < 1
    time.sleep(0.5)
    start = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - start < 0.05


def test_long_work_shows_progress_unless_told_not_to(
    capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(_work, "_LOGGED", (0.1, 0.1))
    interrupt_a_long_fit(0.9)
    assert "s] Spreading the labels" in capsys.readouterr().err
    semigraph.show_progress(False)
    interrupt_a_long_fit(0.4)
    semigraph.show_progress(True)
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks safely.")
def test_a_forked_worker_does_not_hang() -> None:
    expected = scores()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        np.testing.assert_array_equal(pool.apply_async(scores).get(60), expected)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_of_joblib_get_the_same_scores_on_any_threads(backend: str) -> None:
    model = semigraph.Lgc().fit(X, Y)
    fits = [
        joblib.delayed(semigraph.Lgc(n_jobs=n_jobs).fit)(X, Y)
        for n_jobs in (None, 1, 3)
    ]
    for fitted in joblib.Parallel(2, backend, timeout=60)(fits):
        np.testing.assert_array_equal(
            fitted.label_distributions_, model.label_distributions_
        )


def test_the_command_waits_for_no_library_and_returns_its_status() -> None:
    words = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "semigraph",
        "label",
        "absent.csv",
    ]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert (
        done.returncode == 2
        and "absent.csv" in done.stderr
        and "numpy" not in done.stderr
    )
