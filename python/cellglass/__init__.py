"""Neighbour search on the CPU and the GPU: within a radius or the k nearest, in 2D or 3D, in any periodic box."""

from . import _core
from ._ase import neighbor_list
from ._core import TooLargeError
from ._index import Index
from ._queries import count, nearest, neighbours, race
from ._results import Nearest, Neighbours, Race, RaceRow
from ._view import view

__version__ = _core.version
has_cuda: bool = _core.has_cuda
"""Whether this build can search arrays on a GPU."""
structures: tuple[str, ...] = tuple(_core.structures)
"""The names that `structure=` takes, beside "auto"."""

__all__ = [
    "Index",
    "Nearest",
    "Neighbours",
    "Race",
    "RaceRow",
    "TooLargeError",
    "count",
    "has_cuda",
    "nearest",
    "neighbor_list",
    "neighbours",
    "race",
    "structures",
    "view",
]
