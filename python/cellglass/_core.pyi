from collections.abc import Sequence
from typing import Any, overload

version: str
has_cuda: bool
structures: list[str]

class TooLargeError(ValueError, MemoryError): ...

class Place:
    def __init__(self, gpu: int | None, threads: int, /) -> None: ...

class Lattice:
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(self, edges: Sequence[Sequence[float]], periodic: Sequence[bool], /) -> None: ...

class Question:
    def __init__(self, cutoff: float, queries: Any, query_radii: Any, half: bool, /) -> None: ...

class RaceEntry:
    structure: str
    skip_reason: str
    bytes: int
    pairs: int
    verified: bool
    tied: bool
    build_us: float
    query_us: float

class RaceReport:
    rows: list[RaceEntry]
    device: str

class Index:
    def __init__(
        self, place: Place, stream: int, points: Any, radii: Any, lattice: Lattice, structure: str, must_copy: bool, /
    ) -> None: ...
    def count(self, stream: int, asked: Question, /) -> Any: ...
    def nearest(self, stream: int, k: int, queries: Any, /) -> Sequence[Any]: ...
    def race(self, stream: int, asked: Question, k: int, lists: bool, queries_per_build: float, /) -> RaceReport: ...
    def list(self, stream: int, asked: Question, shifts: bool, distances: bool, /) -> Sequence[Any]: ...
