"""The rows `cpu/query`: neighbour lists into NumPy on one thread, beside vesin and SciPy.

Each library gives each pair once, in its own form, from float64 points in random order, with its build included.
Usage: python bench.py [POINTS]
"""

import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import vesin
from races import plummer
from scipy.spatial import cKDTree

import cellglass

TARGET = 2


def uniform(random, count):
    side = np.cbrt(count / 0.8442)
    return random.random((count, 3)) * side, side


def timed(work):
    """The median of five runs, in seconds, and the last answer."""
    seconds = []
    for _ in range(5):
        answer = None
        start = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - start)
    return np.median(seconds), answer


def sorted_pairs(i, j):
    return np.sort(np.minimum(i, j).astype(np.int64) << 32 | np.maximum(i, j).astype(np.int64))


def measure(name, points, cutoff, side=None):
    ours, found = timed(lambda: cellglass.neighbours(points, cutoff, side, half=True, shifts=False, threads=1))
    by_scipy, pairs = timed(lambda: cKDTree(points, boxsize=side).query_pairs(cutoff, output_type="ndarray"))
    theirs = vesin.NeighborList(cutoff=cutoff, full_list=False, n_threads=1)
    box = np.eye(3) * (side or 0)
    # On the star cluster it takes minutes, since nearly all the points share a few of its cells.
    by_vesin = np.inf if name == "plummer" else timed(lambda: theirs.compute(points, box, bool(side), "P", False))[0]
    verified = np.array_equal(sorted_pairs(*found.pairs()), sorted_pairs(*pairs.T))
    lead = min(by_scipy, by_vesin) / ours
    verdict = "WRONG" if not verified else "meets the target" if lead >= TARGET else "misses the target"
    times = "".join(f"{1e3 * seconds:10.1f}" for seconds in (ours, by_vesin, by_scipy))
    print(f"cpu/query/{name:<9}{len(pairs):>12,}{times}{lead:8.1f}x  {verdict}")
    return verified


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    random = np.random.default_rng(1)
    points, side = uniform(random, count)
    print(f"{'':<19}{'pairs':>12}{'ours, ms':>10}{'vesin':>10}{'SciPy':>10}{'lead':>9}")
    rows = [("uniform", points, 2.5), ("periodic", points, 2.5, side), ("plummer", plummer(random, count), 0.02)]
    verdicts = [measure(*row) for row in rows]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
