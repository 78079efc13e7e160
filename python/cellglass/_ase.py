"""A stand-in for ASE's `ase.neighborlist.neighbor_list`."""

import importlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import on_host, real_number
from ._queries import neighbours

QUANTITIES = "ijdDS"


def cutoffs_by_element(cutoffs: Mapping[Any, Any], most: int) -> NDArray[np.float64]:
    """A table by atomic number, with zero for the pairs that are left out."""
    numbers_of_symbols = importlib.import_module("ase.data").atomic_numbers
    table = np.zeros((most + 1, most + 1))
    for pair, cutoff in cutoffs.items():
        numbers = [numbers_of_symbols.get(element, element) for element in pair] if isinstance(pair, tuple) else []
        if len(numbers) != 2 or not all(isinstance(number, int | np.integer) and number >= 0 for number in numbers):
            raise ValueError(f"a cutoff's key must be two chemical symbols or atomic numbers, not {pair!r}")
        if max(numbers) <= most:
            table[numbers, numbers[::-1]] = real_number(cutoff, f"the cutoff of {pair}")
    return table


def with_each_atom_itself(columns: dict[str, Any], atoms: NDArray[np.intp]) -> dict[str, Any]:
    places = np.searchsorted(columns["i"], atoms)
    return {name: np.insert(old, places, atoms if name in "ij" else 0, axis=0) for name, old in columns.items()}


def neighbor_list(quantities: str, a: Any, cutoff: Any, self_interaction: bool = False, max_nbins: float = 1e6) -> Any:
    """The neighbours of ASE's Atoms, sorted by `i`: one array for one letter, or else a tuple.

    Args:
        quantities: any of `i` and `j`, the atoms; `d`, their distance; `S`, the shift; and `D`, which is
            `positions[j] - positions[i] + S @ cell`.
        a: the atoms.
        cutoff: one length; a radius for each atom; or lengths by pair of elements, as in `{("O", "H"): 1.2}`.
        self_interaction: whether an atom is its own neighbour, with no shift.
        max_nbins: ignored, since memory follows the atoms.
    """
    if not isinstance(quantities, str) or not quantities or set(quantities) - set(QUANTITIES):
        raise ValueError(f"quantities must be some of the letters {QUANTITIES}, not {quantities!r}")
    if not all(hasattr(a, name) for name in ("positions", "get_cell", "pbc")):
        raise ValueError(f"the atoms must be ASE's Atoms, not {type(a).__name__}; cellglass.neighbours takes arrays")
    positions, cell = a.positions, np.asarray(a.get_cell(complete=True))
    table = cutoffs_by_element(cutoff, a.numbers.max(initial=0)) if isinstance(cutoff, Mapping) else None
    reach = on_host(cutoff if table is None else table.max(), "cutoff")
    radii = reach if reach.ndim else np.zeros(len(positions)) if reach == 0 else None
    found = neighbours(
        positions,
        float(reach) if radii is None else None,
        cell,
        a.pbc,
        distances="d" in quantities or table is not None,
        radii=radii,
        shifts="S" in quantities or "D" in quantities,
    )

    columns = {"i": np.repeat(np.arange(len(positions)), found.counts), "j": found.indices.astype(np.int64)}
    if found.distances is not None:
        columns["d"] = found.distances
    if found.shifts is not None:
        columns["S"] = found.shifts.astype(np.int64)
    if table is not None:
        is_kept = columns["d"] < table[a.numbers[columns["i"]], a.numbers[columns["j"]]]
        columns = {name: column[is_kept] for name, column in columns.items()}
    if self_interaction:
        own_reach = np.broadcast_to(reach, len(positions)) if table is None else table[a.numbers, a.numbers]
        columns = with_each_atom_itself(columns, np.flatnonzero(own_reach > 0))
    if "D" in quantities:
        columns["D"] = positions.take(columns["j"], 0) - positions.take(columns["i"], 0) + columns["S"] @ cell
    return columns[quantities] if len(quantities) == 1 else tuple(columns[name] for name in quantities)
