from pathlib import Path

import numpy as np
import pytest

from fastcore import planes


@pytest.fixture
def four(run):
    for kind in "desarguesian", "hall", "hughes", "singer":
        assert run(f"plane build 9 --kind {kind} -o {kind}.txt").status == 0


@pytest.mark.usefixtures("four")
def test_info(run):
    out = run("plane info hall.txt singer.txt").out.splitlines()
    assert out[-2].split()[:-1] == ["hall.txt", "9", "no", "41", "311,040", "10", "81", "1", "90"]
    assert out[-1].split()[:-1] == ["singer.txt", "9", "yes", "37", "84,913,920", "91", "91"]
    np.savetxt("bad.txt", [[0, 1, 2]] * 7, "%d")
    outcome = run("plane info bad.txt absent.txt hughes.txt --json")
    assert (outcome.status, "bad.txt is not a plane" in outcome.err) == (2, True)
    assert outcome.json["files"][2]["point_orbits"] == [13, 78]


@pytest.mark.usefixtures("four")
def test_isomorphic(run):
    assert run("plane isomorphic hall.txt hughes.txt -o map.csv").status == 1
    assert run("plane isomorphic hall.txt hall.txt -o hall.txt").status == 2
    found = run("plane isomorphic singer.txt desarguesian.txt -o map.csv --json").json
    points, images = np.loadtxt("map.csv", int, delimiter=",").T
    assert (points.tolist(), images.tolist()) == (list(range(91)), found["map"])
    lines = np.sort(images[planes.read_plane("singer.txt").lines]).tolist()
    assert sorted(lines) == sorted(planes.projective_plane(9).lines.tolist())


@pytest.mark.parametrize(
    ("options", "cause"),
    [("27 --kind hall", "square of a prime power"), ("9 --kind hughes --affine", "--affine")],
)
def test_what_cannot_be_built(run, options, cause):
    outcome = run(f"plane build {options}")
    assert (outcome.status, cause in outcome.err) == (2, True)


@pytest.mark.usefixtures("four")
def test_duals_limits_and_a_map_as_an_array(run, monkeypatch):
    planes.write_plane(planes.hall_plane(9).dual(), "dual.txt")
    assert "each is the other's dual" in run("plane isomorphic hall.txt dual.txt").out
    assert run("plane isomorphic hall.txt hall.txt -o map.npy").status == 0
    assert np.load("map.npy").shape == (91, 2)
    monkeypatch.setattr("fastcore.planes._invariants.analysis.MAX_SEARCHED_ORDER", 8)
    outcome = run("plane info hall.txt")
    assert outcome.out.split()[-7:] == ["9", "no", "41", "?", "?", "?", "?"]
    assert (outcome.status, "for the group of hall.txt" in outcome.err) == (2, True)


FANO = [[i, (i + 1) % 7, (i + 3) % 7] for i in range(7)]
NAMES = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu"]


def listed(labels):
    return "".join(",".join(labels[point] for point in line) + "\n" for line in FANO)


def marked(labels, yes, no):
    rows = [[yes if point in line else no for point in range(7)] for line in FANO]
    return "".join(",".join(row) + "\n" for row in [labels, *rows])


@pytest.mark.parametrize(
    ("labels", "spell"),
    [
        ("0123456", listed),
        ("1234567", listed),
        (NAMES[::-1], listed),
        ("1234567", lambda labels: marked(labels, "1", "0")),
        (NAMES[::-1], lambda labels: marked(labels, "1", "0")),
        (NAMES[::-1], lambda labels: marked(labels, "X", ".")),
    ],
)
@pytest.mark.parametrize(("other", "first"), [("b.txt", 0), ("b.mtx", 1), ("b.alist", 1)])
def test_a_map_is_in_each_file_s_own_labels(run, labels, spell, other, first):
    Path("a.csv").write_text(spell(labels))
    planes.write_plane(plane := planes.projective_plane(2), other)
    outcome = run(f"plane isomorphic a.csv {other} -o map.csv --json")
    image = dict(row.split(",") for row in Path("map.csv").read_text().split())
    assert {frozenset(int(image[labels[point]]) for point in line) for line in FANO} == {
        frozenset(line) for line in (plane.lines + first).tolist()
    }
    assert {str(a): str(b) for a, b in outcome.json["pairs"]} == image


def test_an_array_cannot_hold_a_map_of_names(run):
    Path("a.csv").write_text(listed(NAMES))
    assert "write .csv" in run("plane isomorphic a.csv a.csv -o map.npy").err


def test_classify_says_which_classes_are_dual_and_goes_past_a_bad_file(run):
    for command in (
        "build 9 --kind hall -o hall.txt",
        "convert hall.txt --dual -o dual.csv",
        "convert hall.txt --canonical -o same.npy",
        "build 9 --kind hughes -o hughes.txt",
        "build 3 --affine -o affine.txt",
    ):
        assert run(f"plane {command}").status == 0
    outcome = run("plane classify hall.txt dual.csv absent same.npy hughes.txt affine.txt --json")
    assert (outcome.status, "absent" in outcome.err) == (2, True)
    assert [(each["files"], each["dual"]) for each in outcome.json["classes"]] == [
        (["hall.txt", "same.npy"], 1),
        (["dual.csv"], 0),
        (["hughes.txt"], 2),
        (["affine.txt"], None),
    ]
    assert planes.read_plane("same.npy") == planes.canonical_form(planes.hall_plane(9))
    assert planes.certificate(planes.hall_plane(9)) in run("plane info hall.txt").out


def test_derive_takes_the_points_as_the_file_calls_them(run):
    np.savetxt("from_1.txt", planes.projective_plane(9).lines + 1, "%d")
    option = run("plane derive from_1.txt").out.splitlines()[-1]
    assert run(f"plane derive from_1.txt {option} -o hall.txt").status == 0
    assert run("plane subplanes hall.txt --json").json["subplanes"] == 51840
    assert "points 1, 2 and 84 must" in run("plane derive from_1.txt --points 1,2,84,85 -o x").err
    assert "'0', which is no point" in run("plane derive from_1.txt --points 0,1,2,3 -o x.txt").err
