"""The answers. Their arrays are of the same library as the points, on the same device, and own their memory."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ._libraries import library_of


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Compressed sparse rows: query i has the entries `offsets[i]:offsets[i + 1]`, in no particular order.

    Entry e is the point at `points[indices[e]] + shifts[e] @ box`, with the box's vectors as rows.
    """

    offsets: Any
    """Int64, one more than there are queries."""
    indices: Any
    """Int32."""
    distances: Any
    """None unless they were asked for. Float32 if the points and queries are, and otherwise float64."""
    _shifts: Any = field(repr=False)
    _columns_of_zeros: int = field(repr=False)

    @cached_property
    def shifts(self) -> Any:
        """Int32, with a column for each axis. None if they were declined."""
        if self._columns_of_zeros:
            return library_of(self.indices).zeros((len(self.indices), self._columns_of_zeros))
        return self._shifts

    @property
    def counts(self) -> Any:
        """How many neighbours each query has."""
        return self.offsets[1:] - self.offsets[:-1]

    def pairs(self) -> tuple[Any, Any]:
        """The query and the point of each entry, as two arrays of int32: the edges of a graph."""
        return library_of(self.offsets).row_numbers(self.offsets, len(self.indices)), self.indices


class Nearest(NamedTuple):
    """A row of k for each query: nearest first, and the lower index first among equals."""

    indices: Any
    distances: Any


@dataclass(frozen=True)
class RaceRow:
    """One structure's medians. If it could not run, `skip_reason` says why."""

    structure: str
    build_us: float
    query_us: float
    bytes: int
    entries: int
    verified: bool
    """A sample of its answer agreed with brute force, and its size with the winner's."""
    tied: bool
    """Noise could account for the gap between it and the winner."""
    skip_reason: str


@dataclass(frozen=True)
class Race:
    """The structures, with the cheapest first. Print it for a table."""

    device: str
    rows: tuple[RaceRow, ...]

    @property
    def winner(self) -> str:
        """The name to give as `structure=`."""
        return self.rows[0].structure

    def __str__(self) -> str:
        lines = [self.device, f"{'structure':<10}{'build, ms':>12}{'query, ms':>12}{'MiB':>9}"]
        for row in self.rows:
            figures = f"{row.build_us / 1e3:12.3f}{row.query_us / 1e3:12.3f}{row.bytes / 2**20:9.1f}"
            remark = "  wrong" if not row.verified else "  tied" if row.tied else ""
            lines.append(f"{row.structure:<10}" + (f"  {row.skip_reason}" if row.skip_reason else figures + remark))
        return "\n".join(lines)
