"""One query on some points, in one call. `Index` describes the arguments that they share."""

from typing import Any

from ._index import Index
from ._results import Nearest, Neighbours, Race


def neighbours(
    points: Any,
    cutoff: float | None = None,
    box: Any = None,
    periodic: Any = True,
    queries: Any = None,
    half: bool = False,
    distances: bool = False,
    *,
    radii: Any = None,
    query_radii: Any = None,
    shifts: bool = True,
    structure: str = "auto",
    threads: int | None = None,
) -> Neighbours:
    """Every point, and every periodic image of one, that is closer than the cutoff to each query.

    The pairs are exactly those that float64 arithmetic gives.

    Args:
        points: (n, 2) or (n, 3), of NumPy, PyTorch, CuPy or JAX, or a list. They need not be inside the box.
        cutoff: any length, even one longer than the box. With radii it may be left out.
        box: the lengths, or the cell's vectors as rows, in any orientation. None is open space.
        periodic: whether the box repeats, for all axes or for each.
        queries: the places to search from. Without them the points ask, and none finds itself but as another image.
        half: lists each pair once, in the row of its lower index.
        distances: whether to work them out.
        radii: one for each point. A pair must then be closer than the cutoff plus both its radii.
        query_radii: the same for each query; zero if left out.
        shifts: False saves their time and memory.
        structure: "auto", or one of `cellglass.structures`.
        threads: on the CPU; by default, one for each core.

    Raises:
        ValueError: the input is bad.
        TooLargeError: the answer would not fit in memory. It is both a ValueError and a MemoryError.
    """
    index = Index(points, box, periodic, radii=radii, structure=structure, threads=threads, copy=False)
    return index.neighbours(cutoff, queries, half, distances, query_radii=query_radii, shifts=shifts)


def count(
    points: Any,
    cutoff: float | None = None,
    box: Any = None,
    periodic: Any = True,
    queries: Any = None,
    half: bool = False,
    *,
    radii: Any = None,
    query_radii: Any = None,
    structure: str = "auto",
    threads: int | None = None,
) -> Any:
    """How many entries `neighbours` would give each query, as int32, with no list made."""
    index = Index(points, box, periodic, radii=radii, structure=structure, threads=threads, copy=False)
    return index.count(cutoff, queries, half, query_radii=query_radii)


def nearest(
    points: Any,
    k: int,
    box: Any = None,
    periodic: Any = True,
    queries: Any = None,
    *,
    structure: str = "auto",
    threads: int | None = None,
) -> Nearest:
    """The k nearest points to each query: nearest first, and the lower index first among equals.

    In a periodic box each point counts once, at its nearest image. With no queries, a point leaves itself out.
    """
    return Index(points, box, periodic, structure=structure, threads=threads, copy=False).nearest(k, queries)


def race(
    points: Any,
    cutoff: float | None = None,
    box: Any = None,
    periodic: Any = True,
    queries: Any = None,
    half: bool = False,
    *,
    k: int | None = None,
    radii: Any = None,
    query_radii: Any = None,
    lists: bool = True,
    queries_per_build: float = 1,
    threads: int | None = None,
) -> Race:
    """Times every structure on one query, where the points are, and checks a sample of each answer by brute force.

    Args:
        k: races the k nearest, in place of a radius.
        lists: False races counts alone.
        queries_per_build: how many such queries one build would serve, which weighs the ranking.
    """
    index = Index(points, box, periodic, radii=radii, threads=threads, copy=False)
    return index.race(
        cutoff, queries, half, k=k, query_radii=query_radii, lists=lists, queries_per_build=queries_per_build
    )
