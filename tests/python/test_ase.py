"""neighbor_list against ASE's own."""

import numpy as np
import pytest

import cellglass

build = pytest.importorskip("ase.build")
theirs = pytest.importorskip("ase.neighborlist")


def every_kind_of_atoms():
    turned = build.bulk("Mg", "hcp").repeat(2)
    turned.rotate(37, (1, 2, 3), rotate_cell=True)
    turned.positions += np.random.default_rng(1).normal(0, 4, turned.positions.shape)
    return [
        build.bulk("Cu"),
        build.bulk("NaCl", "rocksalt", a=5.64),
        turned,
        build.molecule("CH3CH2OH"),
        build.fcc111("Pt", (2, 2, 3)),
        build.graphene(),
        build.nanotube(4, 0),
        build.molecule("H2O")[:0],
    ]


@pytest.mark.parametrize("atoms", every_kind_of_atoms(), ids=lambda atoms: atoms.get_chemical_formula())
@pytest.mark.parametrize("self_interaction", [False, True])
def test_it_gives_what_ase_gives(atoms, self_interaction):
    by_element = {("C", "H"): 1.2, (6, 6): 1.85, ("Na", "Cl"): 5.1, ("Cu", "Cu"): 3, ("U", "U"): 0.1}
    for cutoff in (6.1, 3, by_element, theirs.natural_cutoffs(atoms, mult=1.3)):
        if len(atoms) == 0 and cutoff == []:
            continue
        ours = cellglass.neighbor_list("ijSdD", atoms, cutoff, self_interaction)
        expected = theirs.neighbor_list("ijSdD", atoms, cutoff, self_interaction)
        assert (np.diff(ours[0]) >= 0).all()
        orders = [np.lexsort((*found[2].T, found[1], found[0])) for found in (ours, expected)]
        for column, true_column in zip(ours, expected, strict=True):
            assert column.dtype == true_column.dtype
            np.testing.assert_allclose(column[orders[0]], true_column[orders[1]], atol=1e-12)


def test_one_letter_gives_one_array():
    assert cellglass.neighbor_list("j", a=build.bulk("Cu"), cutoff=3, max_nbins=10).tolist() == [0] * 12


@pytest.mark.parametrize(
    ("quantities", "cutoff", "cause"),
    [("ix", 3, "letters"), ("i", {("Xx", "H"): 1}, "Xx"), ("i", [1, 2], "shape"), ("i", -1, "cutoff is -1")],
)
def test_bad_input_is_named(quantities, cutoff, cause):
    with pytest.raises(ValueError, match=cause):
        cellglass.neighbor_list(quantities, build.bulk("Cu"), cutoff)
