"""Shows points in the Cellglass viewer, which is installed apart from this package."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._arguments import edges_of, on_host, periodic_axes, positive_number
from ._index import Index


def write_points(folder: Path, points: Any, box: Any, periodic: Any) -> Path:
    array = on_host(points, "points")
    Index(array, box, periodic, copy=False)  # refuses what cannot be searched
    if len(array) == 0:
        raise ValueError("there are no points to view")
    dimensions = array.shape[1]
    if box is None or not any(periodic_axes(periodic, dimensions)):
        np.save(folder / "points.npy", array)
        return folder / "points.npy"
    edges = " ".join(repr(number) for number in edges_of(box, dimensions).ravel().tolist())
    repeats = " ".join("T" if flag else "F" for flag in [*periodic_axes(periodic, dimensions), False][:3])
    header = f'{len(array)}\nLattice="{edges}" pbc="{repeats}" Properties=pos:R:3 Dimensions={dimensions}'
    np.savetxt(folder / "points.xyz", np.pad(array, [(0, 0), (0, 3 - dimensions)]), "%.17g", header=header, comments="")
    return folder / "points.xyz"


def view(points: Any, cutoff: float | None = None, box: Any = None, periodic: Any = True) -> None:
    """Opens the viewer on the points, and waits until it is closed.

    The viewer is the program that `CELLGLASS_VIEWER` names, or else `cellglass` on the PATH. With no cutoff, it chooses
    one that gives each point about twenty neighbours.

    Raises:
        FileNotFoundError: there is no viewer.
        RuntimeError: the viewer failed, for the reason given.
    """
    options = [] if cutoff is None else ["--cutoff", repr(positive_number(cutoff, "cutoff"))]
    with tempfile.TemporaryDirectory(prefix="cellglass-") as folder:
        path = write_points(Path(folder), points, box, periodic)
        name = os.environ.get("CELLGLASS_VIEWER") or "cellglass"
        viewer = shutil.which(name)
        if viewer is None:
            raise FileNotFoundError(
                f"the viewer, {name!r}, was not found; put it on the PATH, or set CELLGLASS_VIEWER to it or to the "
                "`run` script of a checkout"
            )
        ended = subprocess.run([viewer, path, *options], stderr=subprocess.PIPE, errors="replace", check=False)
    if ended.returncode != 0:
        raise RuntimeError(f"the viewer ended with status {ended.returncode}: {ended.stderr.strip()}")
