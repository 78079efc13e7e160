"""An index over some points, which answers any number of queries."""

import functools
from typing import Any

from . import _core
from ._arguments import Table, coordinates, lattice_of, positive_number, radii_of, real_number, whole_number
from ._libraries import library_of
from ._results import Nearest, Neighbours, Race, RaceRow

MOST_THREADS = 4096
MOST_NEAREST = 2**31 - 1


@functools.cache
def place_on_gpu(gpu: int) -> _core.Place:
    """One for each GPU, so that its pool of memory serves every call."""
    if not _core.has_cuda:
        raise ValueError("the points are on a GPU, but this build has no CUDA; install it again with nvcc 13 on PATH")
    return _core.Place(gpu, 0)


def place_on_cpu(threads: int | None) -> _core.Place:
    return _core.Place(None, 0 if threads is None else whole_number(threads, "threads", MOST_THREADS))


class Index:
    """Points that are searched more than once.

    It builds a structure for the first query, and keeps it for later ones of about the same reach. It copies the
    points, so they may change afterwards. Threads may share it, and take turns.

    Args:
        points: (n, 2) or (n, 3), of NumPy, PyTorch, CuPy or JAX, or a list. They need not be inside the box.
        box: the lengths, or the cell's vectors as rows, in any orientation. None is open space.
        periodic: whether the box repeats, for all axes or for each.
        radii: one for each point. A pair must then be closer than the cutoff plus both its radii.
        structure: "auto", or one of `cellglass.structures`.
        threads: on the CPU; by default, one for each core.
        copy: False reads the points where they lie, and they must then stay as they are.
    """

    def __init__(
        self,
        points: Any,
        box: Any = None,
        periodic: Any = True,
        *,
        radii: Any = None,
        structure: str = "auto",
        threads: int | None = None,
        copy: bool = True,
    ) -> None:
        self._library = library = library_of(points)
        given = coordinates(points, "points", library)
        self._size, self._dimensions = given.shape
        self._is_single = given.is_single
        self._has_radii = radii is not None
        self._core = _core.Index(
            place_on_cpu(threads) if library.gpu is None else place_on_gpu(library.gpu),
            library.stream(),
            given.exported,
            radii_of(radii, "radii", given, library),
            lattice_of(box, periodic, self._dimensions),
            str(structure),
            bool(copy),
        )

    def __len__(self) -> int:
        return self._size

    def neighbours(
        self,
        cutoff: float | None = None,
        queries: Any = None,
        half: bool = False,
        distances: bool = False,
        *,
        query_radii: Any = None,
        shifts: bool = True,
    ) -> Neighbours:
        """Every point closer than the cutoff to each query. `cellglass.neighbours` explains the arguments."""
        question, askers = self._question(cutoff, queries, query_radii, half)
        answers = self._core.list(self._library.stream(), question, bool(shifts), bool(distances))
        offsets, indices, steps, lengths = (None if one is None else self._library.adopt(one) for one in answers)
        return Neighbours(
            offsets,
            indices,
            None if lengths is None else self._like_input(lengths, askers),
            steps if steps is None or self._dimensions == 3 else steps[:, :2],
            self._dimensions if shifts and steps is None else 0,
        )

    def count(
        self, cutoff: float | None = None, queries: Any = None, half: bool = False, *, query_radii: Any = None
    ) -> Any:
        """How many neighbours each query has, as int32, with no list made."""
        question, _ = self._question(cutoff, queries, query_radii, half)
        return self._library.adopt(self._core.count(self._library.stream(), question))

    def nearest(self, k: int, queries: Any = None) -> Nearest:
        """The k nearest points to each query. `cellglass.nearest` says which count."""
        askers = self._askers(queries)
        k = whole_number(k, "k", MOST_NEAREST)
        indices, lengths = self._core.nearest(self._library.stream(), k, askers.exported if askers else None)
        return Nearest(self._library.adopt(indices), self._like_input(self._library.adopt(lengths), askers))

    def race(
        self,
        cutoff: float | None = None,
        queries: Any = None,
        half: bool = False,
        *,
        k: int | None = None,
        query_radii: Any = None,
        lists: bool = True,
        queries_per_build: float = 1,
    ) -> Race:
        """Times every structure on one query. `cellglass.race` explains the arguments."""
        if k is not None and (cutoff is not None or half or query_radii is not None or self._has_radii):
            raise ValueError("a race is for the k nearest or for a radius, so k cannot go with cutoff, radii or half")
        question, _ = self._question(cutoff if k is None else 0.0, queries, query_radii, half)
        report = self._core.race(
            self._library.stream(),
            question,
            0 if k is None else whole_number(k, "k", MOST_NEAREST),
            bool(lists),
            positive_number(queries_per_build, "queries_per_build"),
        )
        rows = (
            RaceRow(r.structure, r.build_us, r.query_us, r.bytes, r.pairs, r.verified, r.tied, r.skip_reason)
            for r in report.rows
        )
        return Race(report.device, tuple(rows))

    def _askers(self, queries: Any) -> Table | None:
        return None if queries is None else coordinates(queries, "queries", self._library, self._dimensions)

    def _question(self, cutoff: Any, queries: Any, query_radii: Any, half: bool) -> tuple[_core.Question, Table | None]:
        if cutoff is None and (self._has_radii or query_radii is not None):
            cutoff = 0.0
        askers = self._askers(queries)
        radii = radii_of(query_radii, "query_radii", askers, self._library)
        exported = askers.exported if askers else None
        return _core.Question(real_number(cutoff, "cutoff"), exported, radii, bool(half)), askers

    def _like_input(self, distances: Any, askers: Table | None) -> Any:
        return self._library.narrowed(distances) if self._is_single and (not askers or askers.is_single) else distances
