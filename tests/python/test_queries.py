"""The answers, against NumPy's brute force, SciPy and vesin."""

import gc
import itertools

import numpy as np
import pytest

import cellglass


def entries(found, arrays):
    rows, columns = map(arrays.back, found.pairs())
    return sorted(map(tuple, np.column_stack([rows, columns, arrays.back(found.shifts)]).tolist()))


def brute_force(points, limits, box, periodic, queries=None, most=5):
    askers = points if queries is None else queries
    found = []
    for shift in itertools.product(*(range(-most, most + 1) if repeats else [0] for repeats in periodic)):
        distances = np.linalg.norm(points[None] - askers[:, None] + np.array(shift) @ box, axis=2)
        close = np.argwhere(distances < limits).tolist()
        found += [(i, j, *shift) for i, j in close if queries is not None or i != j or any(shift)]
    return sorted(found)


@pytest.mark.parametrize("seed", range(12))
def test_neighbours_are_brute_forces_in_any_box(arrays, seed):
    random = np.random.default_rng(seed)
    dimensions = 2 if seed % 3 == 0 else 3
    turn = np.linalg.qr(random.normal(size=(dimensions, dimensions)))[0]
    box = (4 * np.eye(dimensions) + random.uniform(-0.7, 0.7, (dimensions, dimensions))) @ turn
    periodic = random.random(dimensions) < 0.7
    points = random.uniform(-1, 2, (25, dimensions)) @ box
    queries = random.uniform(0, 1, (9, dimensions)) @ box if seed % 2 else None
    cutoff = random.uniform(1, 5)
    found = cellglass.neighbours(arrays(points), cutoff, box, periodic, arrays(queries), distances=True)
    assert entries(found, arrays) == brute_force(points, cutoff, box, periodic, queries) != []

    i, j = map(arrays.back, found.pairs())
    apart = points[j] + arrays.back(found.shifts) @ box - (points if queries is None else queries)[i]
    np.testing.assert_allclose(arrays.back(found.distances), np.linalg.norm(apart, axis=1), rtol=1e-13)
    counts = cellglass.count(arrays(points), cutoff, box, periodic, arrays(queries))
    assert arrays.back(counts).tolist() == arrays.back(found.counts).tolist()


@pytest.mark.parametrize("structure", ["auto", *cellglass.structures])
def test_radii_add_up_and_a_half_list_has_each_pair_once(arrays, random, structure):
    points, radii = random.uniform(0, 3, (40, 3)), random.exponential(0.3, 40)
    expected = brute_force(points, radii[:, None] + radii, 3 * np.eye(3), [True] * 3, most=2)
    found = cellglass.neighbours(arrays(points), box=3, radii=arrays(radii), half=True, structure=structure)
    assert entries(found, arrays) == [e for e in expected if (e[1] - e[0], *e[2:]) > (0, 0, 0, 0)]


@pytest.mark.parametrize("box", [None, [1, 2, 3]])
def test_scipy_finds_the_same(arrays, random, box):
    points, queries = random.random((3000, 3)) * [1, 2, 3], random.random((500, 3)) * [1, 2, 3]
    tree = pytest.importorskip("scipy.spatial").cKDTree(points, boxsize=box)
    index = cellglass.Index(arrays(points), box)
    assert {e[:2] for e in entries(index.neighbours(0.2, half=True), arrays)} == tree.query_pairs(0.2)
    for asking, near, skipped in ((points, index.nearest(7), 1), (queries, index.nearest(7, arrays(queries)), 0)):
        distances, indices = tree.query(asking, 7 + skipped)
        assert (arrays.back(near.indices) == indices[:, skipped:]).all()
        np.testing.assert_allclose(arrays.back(near.distances), distances[:, skipped:], rtol=1e-11)


def test_vesin_finds_the_same(arrays, random):
    vesin = pytest.importorskip("vesin")
    box = np.array([[9, 0, 0], [4, 7, 0], [-3, 2, 3.0]])
    points = random.random((200, 3)) @ box
    theirs = vesin.NeighborList(cutoff=4, full_list=True).compute(points, box, True, "ijS")
    expected = sorted(map(tuple, np.column_stack([column.astype(int) for column in theirs]).tolist()))
    assert entries(cellglass.neighbours(arrays(points), 4, box), arrays) == expected


def test_ties_go_to_the_lower_index(arrays):
    cross = [[0, 0], [0, 1], [1, 0], [0, -1], [-1, 0], [0, 0]]
    assert arrays.back(cellglass.nearest(arrays(cross), 3).indices)[[0, 5]].tolist() == [[5, 1, 2], [0, 1, 2]]


def test_float64_is_exact_on_a_map_with_an_outlier(arrays, random):
    points = np.vstack([np.round(random.random((900, 3)) * 0.6, 2) + np.array([451e3, 5411e3, 200]), [0, 0, 0]])
    expected = brute_force(points, 0.05, np.eye(3), [False] * 3)
    assert entries(cellglass.neighbours(arrays(points), 0.05), arrays) == expected


def test_any_real_type_and_any_strides_give_the_same(arrays, random):
    wide = random.integers(0, 12, (400, 7))
    expected = brute_force(wide[::2, 1::2], 2, np.eye(3), [False] * 3)
    for kind in (np.float32, np.float64, np.float16, np.int64, np.uint8):
        for points in (arrays(wide.astype(kind))[::2, 1::2], arrays(wide[::2, 1::2].T.astype(kind)).T):
            found = cellglass.neighbours(points, 2, distances=True)
            assert entries(found, arrays) == expected
            assert arrays.back(found.distances).dtype == (np.float32 if kind == np.float32 else np.float64)


def test_results_own_their_memory_and_an_index_its_points(arrays, random):
    points = random.random((500, 3))
    given = arrays(points.copy())
    index = cellglass.Index(given)
    given *= 0
    first = index.neighbours(0.2)
    expected = entries(first, arrays)
    index.neighbours(0.4)
    del index
    gc.collect()
    cellglass.neighbours(arrays(points[::-1].copy()), 0.2)
    assert entries(first, arrays) == expected == brute_force(points, 0.2, np.eye(3), [False] * 3)


def test_lists_may_go_with_points_of_any_library(arrays):
    found = cellglass.neighbours(arrays([[0, 0], [3, 0]]), 1, queries=[[2.5, 0], [9, 9]], radii=[2, 0])
    assert entries(found, arrays) == [(0, 0, 0, 0), (0, 1, 0, 0)]


@pytest.mark.parametrize("box", [None, 5])
def test_no_points_and_no_pairs_give_empty_arrays(arrays, box):
    for points in (np.empty((0, 3)), np.eye(3)):
        found = cellglass.neighbours(arrays(points), 0.5, box, distances=True)
        assert arrays.back(found.offsets).tolist() == [0] * (len(points) + 1)
        assert (found.indices.shape, found.shifts.shape, found.distances.shape) == ((0,), (0, 3), (0,))
    assert cellglass.nearest(arrays(np.eye(3)), 2, box, queries=[]).indices.shape == (0, 2)
    assert arrays.back(cellglass.count(arrays(np.empty((0, 3))), 1, box, queries=np.eye(3))).tolist() == [0, 0, 0]


def test_the_races_winner_can_be_used(arrays, random):
    points = arrays(random.random((400, 3)))
    race = cellglass.race(points, 0.1)
    assert {row.structure for row in race.rows if row.verified} == set(cellglass.structures)
    assert race.rows[0].entries == len(cellglass.neighbours(points, 0.1, structure=race.winner).indices)
    assert race.winner in str(race).splitlines()[2]
    assert cellglass.race(points, k=3).rows[0].entries == 1200


def test_work_follows_the_callers_stream():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("no GPU")
    line = torch.arange(1000.0, device="cuda")
    points = torch.zeros(1000, 3, device="cuda")
    cellglass.count(points, 1.5)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        points[:, 0] = line
        assert cellglass.count(points.requires_grad_(), 1.5).sum().item() == 1998
