"""How the package behaves in a program: odd and bad input, threads, forks, Ctrl-C, the viewer and the manual."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import cellglass

POINTS = np.array([[0, 0, 0], [1, 0, 0], [5, 0, 0.0]])


def test_numpy_arrays_of_every_layout_are_read():
    record = np.zeros(3, [("flag", "u1"), ("at", "f8", 3)])
    record["at"] = POINTS
    frozen = np.frombuffer(POINTS.tobytes()).reshape(3, 3)
    backwards = POINTS[::-1, ::-1].copy()[::-1, ::-1]
    for points in (POINTS.tolist(), POINTS.astype(">f4"), POINTS.astype(object), record["at"], frozen, backwards):
        assert cellglass.count(points, 2).tolist() == [1, 1, 0]
        assert cellglass.Index(points).count(np.float32(2)).tolist() == [1, 1, 0]
    assert cellglass.count(np.broadcast_to([1.0, 2.0], (4, 2)), 1).tolist() == [3] * 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"points": [[0, 0, 0], [0, np.inf, 0]]}, "point 1 is at .* not finite"),
        ({"points": [[0, 0, 0], [0, 0]]}, "rows of one length"),
        ({"points": [[0, None]]}, "array of numbers"),
        ({"points": None}, "array of numbers"),
        ({"points": np.zeros((3, 9))}, "transpose"),
        ({"points": [1, 2, 3]}, "single point"),
        ({"points": POINTS + 1j}, "real numbers"),
        ({"points": [["1", "2"]]}, "real numbers"),
        ({"points": np.ma.masked_equal(POINTS, 5)}, "masked"),
        ({"cutoff": 0}, "above zero"),
        ({"cutoff": np.nan}, "cutoff is nan"),
        ({"cutoff": None}, "cutoff must be a number"),
        ({"cutoff": "2"}, "cutoff must be a number"),
        ({"cutoff": [1, 2, 3]}, "one number"),
        ({"box": [1, 2]}, "box must be 3 lengths"),
        ({"box": [1, 2, -3]}, "negative"),
        ({"box": [1, 2, 0]}, "edge 2 of the box is periodic"),
        ({"box": np.ones((3, 3))}, "flat"),
        ({"box": 9, "periodic": "xy"}, "periodic must be"),
        ({"box": 9, "periodic": [True, False]}, "each of 3 axes"),
        ({"periodic": [True, True, False]}, "no box"),
        ({"queries": [[1, 2]]}, "the queries have 2"),
        ({"queries": POINTS, "half": True}, "half list"),
        ({"radii": [1, 2]}, r"shape \(3,\)"),
        ({"radii": [1, -2, 3]}, "radius of point 1"),
        ({"query_radii": 1}, "no queries"),
        ({"structure": "trea"}, "tree"),
        ({"threads": 0}, "threads must be from 1"),
    ],
)
def test_bad_input_raises_value_error_with_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        cellglass.neighbours(**{"points": POINTS, "cutoff": 2, **arguments})


@pytest.mark.parametrize(("k", "cause"), [(0, "from 1"), (2.0, "whole"), (3, "only 2 other points"), (2**70, "from 1")])
def test_a_bad_k_is_named(k, cause):
    with pytest.raises(ValueError, match=cause):
        cellglass.nearest(POINTS, k)


def test_an_answer_too_large_is_refused_with_its_size(arrays, random):
    with pytest.raises(cellglass.TooLargeError, match=r"needs .* [GT]iB") as refusal:
        cellglass.neighbours(arrays(random.random((500_000, 3))), 2)
    assert isinstance(refusal.value, ValueError)
    assert isinstance(refusal.value, MemoryError)


def test_threads_may_share_an_index(arrays, random):
    index = cellglass.Index(arrays(random.random((2000, 3))))
    cutoffs = [0.02 * k for k in range(1, 9)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(index.count, cutoffs))
    assert [counts.tolist() for counts in together] == [index.count(cutoff).tolist() for cutoff in cutoffs]


def test_the_order_is_the_same_in_every_run(random):
    points = random.random((60_000, 3))
    assert np.array_equal(*(cellglass.neighbours(points, 0.03, threads=3).indices for _ in range(2)))


def test_other_threads_run_meanwhile(random):
    worker = threading.Thread(target=cellglass.count, args=(random.random((60_000, 3)), 0.3), kwargs={"threads": 1})
    worker.start()
    turns = 0
    while worker.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 20


def run_script(code, folder=None):
    header = "import cellglass, numpy, os, signal, threading\npoints = numpy.random.default_rng(1).random((10**6, 3))\n"
    return subprocess.run([sys.executable, "-c", header + code], capture_output=True, text=True, timeout=60, cwd=folder)


def test_ctrl_c_stops_a_search_that_would_take_minutes():
    interrupt = "threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
    handle = "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    assert "KeyboardInterrupt" in run_script(handle + interrupt + "cellglass.count(points, 2, threads=1)").stderr


def test_a_forked_worker_can_search_after_its_parent_has():
    index = "index = cellglass.Index(points[:50000], threads=2)\n"
    search = "print(index.count(0.02).sum() + cellglass.count(points[:50000], 0.02, threads=2).sum(), flush=True)\n"
    lines = run_script(index + search + "os.fork() and os.wait()\n" + search).stdout.split()
    assert lines == lines[:1] * 3 != []


def test_the_manuals_examples_print_what_it_says():
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = [code for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "import torch" not in code]
    pytest.importorskip("ase")
    assert len(examples) >= 4
    for code in examples:
        ran = run_script(code)
        assert ran.stdout.splitlines() == re.findall(r"print\(.*# (.*)", code), ran.stderr


@pytest.mark.parametrize(
    ("dimensions", "box", "periodic"),
    [(3, None, True), (2, None, True), (2, [3, 4], True), (3, [[0, 3, 0], [4, 1, 0], [1, 1, 5]], [True, False, True])],
)
def test_the_viewer_is_given_the_same_points_and_box(random, tmp_path, monkeypatch, dimensions, box, periodic):
    viewer = os.environ.get("CELLGLASS_VIEWER") or pytest.skip("CELLGLASS_VIEWER is not set")
    stand_in = tmp_path / "viewer"
    stand_in.write_text('#!/bin/sh\n"$REAL" inspect "$@" --json >"$0.json"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("REAL", viewer)
    monkeypatch.setenv("CELLGLASS_VIEWER", str(stand_in))
    points = random.uniform(-2, 6, (300, dimensions))
    cellglass.view(points, 0.9, box, periodic)
    pairs = json.loads((tmp_path / "viewer.json").read_text())["pairs"]
    assert pairs == cellglass.count(points, 0.9, box, periodic, half=True).sum()


def test_a_missing_viewer_is_explained(monkeypatch):
    monkeypatch.setenv("CELLGLASS_VIEWER", "no such viewer")
    with pytest.raises(FileNotFoundError, match="CELLGLASS_VIEWER"):
        cellglass.view(POINTS)
