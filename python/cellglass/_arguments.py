"""Turns what users give into what the compiled part takes, or raises ValueError with the cause."""

import math
import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._libraries import Library, library_of


class Table(NamedTuple):
    """An array of float32 or float64, as the compiled part can read it."""

    exported: Any
    shape: tuple[int, ...]
    is_single: bool


def on_host(given: Any, name: str) -> NDArray[Any]:
    """Float32 stays, and other real numbers become float64. It is copied only if it has to be."""
    if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
        raise ValueError(f"{name} has masked entries; leave those rows out, or fill them in")
    try:
        array = np.asarray(library_of(given).on_host(given))
        if array.dtype.kind == "O":
            array = np.vectorize(lambda number: float(+number), otypes=[np.float64])(array)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of numbers, with rows of one length: {error}") from None
    if array.dtype.kind not in "fiu":
        raise ValueError(f"{name} must be real numbers, not {array.dtype}")
    kind = np.float32 if array.dtype.kind == "f" and array.itemsize == 4 else np.float64
    is_readable = array.dtype == kind and array.flags.aligned and array.size > 0
    return array if is_readable else np.array(array, kind, order="C")


def table(given: Any, name: str, home: Library) -> Table:
    """`home` is the library of the points, which decide where the work is done."""
    library = library_of(given)
    if library.gpu is not None:
        if library.gpu != home.gpu:
            where = "the CPU" if home.gpu is None else f"GPU {home.gpu}"
            raise ValueError(f"the points are on {where}, but {name} is on GPU {library.gpu}")
        if "complex" in str(given.dtype) or "bool" in str(given.dtype):
            raise ValueError(f"{name} must be real numbers, not {given.dtype}")
        given = library.as_floats(given)
        if not isinstance(given, np.ndarray):
            return Table(given.__dlpack__(stream=home.stream()), tuple(given.shape), given.dtype.itemsize == 4)
    array = on_host(given, name)
    return Table(array, array.shape, array.itemsize == 4)


def coordinates(given: Any, name: str, home: Library, dimensions_if_empty: int = 3) -> Table:
    points = table(given, name, home)
    if points.shape == (0,):
        return table(np.empty((0, dimensions_if_empty)), name, home)
    if len(points.shape) != 2 or points.shape[1] not in (2, 3):
        advice = ""
        if points.shape in ((2,), (3,)):
            advice = "; put a single point in a list"
        elif len(points.shape) == 2 and points.shape[0] in (2, 3):
            advice = "; if each column is a point, transpose it"
        raise ValueError(f"{name} must have the shape (n, 2) or (n, 3), not {points.shape}{advice}")
    return points


def radii_of(given: Any, name: str, points: Table | None, home: Library) -> Any:
    if given is None:
        return None
    if points is None:
        raise ValueError(f"there are {name}, but no queries")
    radii = table(given, name, home)
    if radii.shape == ():
        return np.full(points.shape[0], real_number(given, name))
    if radii.shape != points.shape[:1]:
        raise ValueError(f"{name} must be one number or have the shape {points.shape[:1]}, not {radii.shape}")
    return radii.exported


def real_number(given: Any, name: str) -> float:
    if isinstance(given, float):
        return float(given)
    if given is None or isinstance(given, str):
        raise ValueError(f"{name} must be a number, not {given!r}")
    array = on_host(given, name)
    if array.shape != ():
        raise ValueError(f"{name} must be one number, not an array of shape {array.shape}")
    return float(array)


def whole_number(given: Any, name: str, most: int) -> int:
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        raise ValueError(f"{name} must be a whole number, not {given!r}")
    if not 1 <= operator.index(given) <= most:
        raise ValueError(f"{name} must be from 1 to {most:,}, not {given}")
    return operator.index(given)


def periodic_axes(periodic: Any, dimensions: int) -> list[bool]:
    flags = np.asarray(periodic.tolist() if hasattr(periodic, "tolist") else periodic, dtype=object)
    if flags.shape not in ((), (dimensions,)) or any(flag not in (0, 1) for flag in flags.flat):
        raise ValueError(f"periodic must be True, False, or one of those for each of {dimensions} axes: {periodic!r}")
    return [bool(flag) for flag in np.broadcast_to(flags, dimensions)]


def edges_of(box: Any, dimensions: int) -> NDArray[np.float64]:
    """Three rows of three, whatever the dimensions."""
    cell = on_host(box, "box")
    if cell.shape in ((), (dimensions,)):
        if (cell < 0).any():
            raise ValueError(f"the box's lengths cannot be negative: {cell}")
        cell = np.diag(np.broadcast_to(cell, dimensions))
    if cell.shape != (dimensions, dimensions):
        raise ValueError(
            f"the points have {dimensions} coordinates, so box must be {dimensions} lengths, "
            f"or {dimensions} vectors as rows; its shape is {cell.shape}"
        )
    edges = np.zeros((3, 3))
    edges[:dimensions, :dimensions] = cell
    return edges


def lattice_of(box: Any, periodic: Any, dimensions: int) -> _core.Lattice:
    if box is None:
        if periodic is not True and np.ndim(periodic) == 1 and any(periodic_axes(periodic, dimensions)):
            raise ValueError("some axes are periodic, but there is no box")
        return _core.Lattice()
    return _core.Lattice(edges_of(box, dimensions).tolist(), [*periodic_axes(periodic, dimensions), False][:3])


def positive_number(given: Any, name: str) -> float:
    number = real_number(given, name)
    if not 0 < number < math.inf:
        raise ValueError(f"{name} must be above zero and finite, not {number}")
    return number
