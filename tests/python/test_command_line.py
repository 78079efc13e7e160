"""The queries of `inspect` and `race`, with their files read by NumPy and checked by SciPy and ASE."""

import json
import os
import subprocess

import numpy as np
import pytest

spatial = pytest.importorskip("scipy.spatial")


@pytest.fixture
def run(tmp_path, monkeypatch):
    program = os.environ.get("CELLGLASS_VIEWER") or pytest.skip("CELLGLASS_VIEWER is not set")
    monkeypatch.chdir(tmp_path)

    def run(line):
        ended = subprocess.run([program, *line.split(), "--json"], capture_output=True, text=True)
        return json.loads(ended.stdout) if ended.returncode == 0 else (ended.returncode, ended.stderr)

    return run


@pytest.fixture
def clouds(run, random):
    points, queries = random.random((500, 3)), random.random((70, 3))
    np.save("points.npy", points)
    np.savetxt("queries.csv", queries, delimiter=",")
    return spatial.cKDTree(points), spatial.cKDTree(queries)


def test_pairs_are_written_as_npz(run, clouds):
    points, queries = clouds
    close = {(i, j) for i, row in enumerate(queries.query_ball_tree(points, 0.2)) for j in row}
    for option, asking, expected in (("", points, points.query_pairs(0.2)), ("--queries queries.csv", queries, close)):
        assert run(f"inspect points.npy --cutoff 0.2 --pairs out.npz --force {option}")["pairs"] == len(expected)
        with np.load("out.npz") as found:
            assert list(zip(found["i"], found["j"], strict=True)) == sorted(expected)
            apart = points.data[found["j"]] - asking.data[found["i"]]
            np.testing.assert_allclose(found["distances"], np.linalg.norm(apart, axis=1))
            assert found["version"] == 1


def test_the_nearest_are_scipys(run, clouds):
    distances, indices = clouds[0].query(clouds[1].data, 5)
    summary = run("inspect points.npy --queries queries.csv --nearest 5 --pairs out.npz")
    assert summary["structure"] == "tree"
    assert run("inspect points.npy --nearest 5 --structure brute")["structure"] == "brute"
    assert summary["nearest"]["last_distance"]["max"] == pytest.approx(distances.max())
    with np.load("out.npz") as found:
        assert (found["indices"] == indices).all()
    assert run("race points.npy --queries queries.csv --nearest 5")["rows"][0]["pairs"] == 350


@pytest.mark.parametrize("cutoff", [3, 9])
def test_shifts_are_of_the_cell_as_the_file_has_it(run, cutoff):
    atoms = pytest.importorskip("ase.build").bulk("NaCl", "rocksalt", a=5.64).repeat(3)
    atoms.positions[::2] -= atoms.cell[1]
    atoms.write("salt.xyz")
    pairs = len(pytest.importorskip("ase.neighborlist").neighbor_list("i", atoms, cutoff)) // 2
    assert run(f"inspect salt.xyz --cutoff {cutoff} --pairs out.npz")["pairs"] == pairs
    with np.load("out.npz") as found:
        apart = atoms.positions[found["j"]] + found["shifts"] @ atoms.cell.array - atoms.positions[found["i"]]
        np.testing.assert_allclose(found["distances"], np.linalg.norm(apart, axis=1), atol=1e-7)
        assert len(apart) == pairs


def test_radii_come_from_a_column(run, tmp_path):
    (tmp_path / "grains.csv").write_text("x,y,z,r\n0,0,0,1\n1.4,0,0,0.5\n3,0,0,1\n")
    assert run("inspect grains.csv --radii r")["pairs"] == 1
    assert run("inspect grains.csv --radii r --cutoff 0.2")["pairs"] == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--cutoff is required"),
        ("--nearest 500", "only 499 other points"),
        ("--radii r", "no column 'r'"),
        ("--cutoff 1 --queries gone.csv", "gone.csv"),
        ("--cutoff 1 --queries queries.csv --pairs queries.csv --force", "input"),
    ],
)
def test_bad_queries_are_refused(run, clouds, options, cause):
    status, message = run(f"inspect points.npy {options}")
    assert status == 2
    assert cause in message
