"""How `auto` compares with the best structure, on uniform, clustered and scanned points.

Usage: python races.py [cpu|cupy] [POINTS]
"""

import importlib
import sys
import time

import numpy as np

import cellglass


def plummer(random, count):
    """A star cluster of scale 1, cut off at 100."""
    radii = (random.uniform(0, (1 + 100.0**-2) ** -1.5, count) ** (-2 / 3) - 1) ** -0.5
    directions = random.normal(size=(count, 3))
    return directions * (radii / np.linalg.norm(directions, axis=1))[:, None]


def clumps(random, count):
    return random.uniform(0, 400, (100, 3))[random.integers(100, size=count)] + random.normal(0, 5, (count, 3))


def scan(random, count):
    """What a scanner sees from 2 m above a floor, between walls 40 m apart: surfaces that thin out with distance."""
    around, up = random.uniform(0, 2 * np.pi, count), random.uniform(-0.6, 0.3, count)
    rays = np.column_stack([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])
    reach = np.minimum(20 / np.abs(rays[:, :2]).max(axis=1), 2 / np.maximum(-rays[:, 2], 1e-9))
    return rays * (reach + random.normal(0, 0.005, count))[:, None]


def terrain(random, count):
    """What an aircraft sees: a rolling sheet, with a point for each square metre."""
    x, y = random.uniform(0, np.sqrt(count), (2, count))
    return np.column_stack([x, y, 8 * np.sin(x / 70) * np.cos(y / 50) + random.normal(0, 0.05, count)])


def median_ms(points, cutoff, structure, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        cellglass.neighbours(points, cutoff, structure=structure, threads=1)
        times.append(1e3 * (time.perf_counter() - start))
    return np.median(times)


def main():
    on_gpu = sys.argv[1:2] == ["cupy"]
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    random = np.random.default_rng(1)
    thinning = 1e6 / count
    for name, given, cutoff in [
        ("uniform", random.random((count, 3)) * np.cbrt(count / 0.8442), 2.5),
        ("thin uniform", random.random((count, 3)) * np.cbrt(count), 0.5),
        ("plummer", plummer(random, count), 0.02 * np.cbrt(thinning)),
        ("clumps", clumps(random, count), 1.3 * np.cbrt(thinning)),
        ("scan", scan(random, count), 0.05 * np.sqrt(thinning)),
        ("terrain", terrain(random, count), 2),
    ]:
        points = importlib.import_module("cupy").asarray(given, "f") if on_gpu else given
        times = {}
        for structure in ("auto", "counting", "hashed", "tree", "sparse", "sorted"):
            try:
                times[structure] = median_ms(points, cutoff, structure, 9 if on_gpu else 3)
            except cellglass.TooLargeError:
                continue
        over = times["auto"] / min(ms for structure, ms in times.items() if structure != "auto") - 1
        print(f"{name:<13}{over:+5.0%} ", *(f"{structure} {ms:.3g} ms" for structure, ms in times.items()), sep="  ")


if __name__ == "__main__":
    main()
