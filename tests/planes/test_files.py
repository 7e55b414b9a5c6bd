import json
from pathlib import Path

import numpy as np
import pytest
from scipy import io, sparse

from fastcore import planes
from fastcore.errors import FormatError

PLANE = planes.Plane([[(i + d) % 13 for d in (0, 1, 3, 9)] for i in range(13)])
LINES = PLANE.lines.tolist()


def text(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def read(content):
    Path("plane.txt").write_text(content, encoding="utf-8")
    return planes.read_plane("plane.txt")


def test_other_peoples_planes_read_and_verify(shared):
    orders = []
    for path in sorted((shared / "planes").iterdir()):
        plane = planes.read_plane(path)
        assert planes.verify(plane, method="exact")
        assert planes.verify(plane, method="random")
        orders.append(plane.order)
    assert orders == [16, 9, 9, 9, 9, 25, 16]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv", "a.json", "a.xlsx", "a"])
def test_round_trip(name):
    planes.write_plane(PLANE, name)
    assert planes.read_plane(name) == PLANE


def test_the_stored_sample_opens():
    sample = Path(__file__).parent.parent / "samples" / "plane.txt"
    assert planes.read_plane(sample) == planes.projective_plane(4)


@pytest.mark.parametrize(
    "content",
    [
        text(LINES),
        text(PLANE.lines + 1),
        text(PLANE.lines * 1.0, ";"),
        "# order 3\n\nA plane of order 3\n" + text(LINES) + "# end\n",
        "13 4\n" + text(LINES),
        "3\n" + text(LINES),
        "p1,p2,p3,p4\n" + text(LINES, ","),
        ",0,1,2,3\n" + text([[i, *line] for i, line in enumerate(LINES)], ","),
        "0,1,2,3\n" + text(LINES, ","),
        text([[f"Line {i}:", *line] for i, line in enumerate(LINES)]),
        text([[f"Line {i}", *line] for i, line in enumerate(LINES)], ","),
        text([[f"L{i}", *line] for i, line in enumerate(LINES)], "\t"),
        text([part for line in LINES for part in (line[:3], line[3:])]),
        text([part for line in LINES for part in (line[:2], line[2:])]),
        json.dumps(LINES),
        str(PLANE.lines),
    ],
    ids=lambda _: "",
)
def test_ways_of_saving(content):
    assert read(content) == PLANE


def test_an_incidence_matrix():
    matrix = PLANE.incidence().toarray().tolist()
    labelled = [["", *range(13)], *([i, *row] for i, row in enumerate(matrix))]
    for content in text(matrix), text(labelled, ","):
        assert (read(content).lines == np.sort(LINES)).all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("hello\nworld\n", "no rows of point numbers"),
        (text(LINES[1:]), "12 lines of 4 points, but a projective plane of order 3 has 13"),
        (text([*LINES[:4], [1, 2, 3], *LINES[5:]]), "line 5: it has 3 points, and most have 4"),
        (text([*LINES[:4], [1, 2, 3, 4.5]]), "line 5: '4.5' is not a point number"),
        (text([[0, 1, -3, 9], *LINES[1:]]), "line 1: '-3' is not a point number"),
        (text([[0, 1, 2**31, 9], *LINES[1:]]), "line 1: '2147483648' is not a point number"),
    ],
    ids=lambda _: "",
)
def test_faults_name_the_file_and_line(content, message):
    with pytest.raises(FormatError, match=f"plane.txt.*{message}"):
        read(content)


@pytest.mark.parametrize("name", ["a.mtx", "a.npz", "a.npy", "a.csv"])
@pytest.mark.parametrize("plane", [planes.projective_plane(4), planes.affine_plane(3)], ids=str)
def test_matrix_formats_round_trip_whatever_their_name(name, plane):
    planes.write_plane(plane, name)
    assert planes.read_plane(Path(name).rename("renamed")) == plane


def test_scipy_reads_and_writes_the_same_files():
    matrix = PLANE.incidence()
    planes.write_plane(PLANE, "a.mtx")
    planes.write_plane(PLANE, "a.npz")
    assert (
        (io.mmread("a.mtx", spmatrix=False) != matrix).nnz
        == (sparse.load_npz("a.npz") != matrix).nnz
        == 0
    )
    io.mmwrite("b.mtx", matrix, field="pattern")
    sparse.save_npz("b.npz", sparse.csc_matrix(matrix, dtype=float))
    Path("c.mtx").write_text(Path("b.mtx").read_text(), "utf-8-sig", newline="\r\n")
    for name in "b.mtx", "b.npz", "c.mtx":
        assert (planes.read_plane(name).lines == np.sort(LINES)).all()


@pytest.mark.parametrize("name", ["a.mtx", "a.npz", "a.npy"])
def test_a_matrix_file_that_is_cut_short(name):
    planes.write_plane(PLANE, name)
    Path(name).write_bytes(Path(name).read_bytes()[:-40])
    with pytest.raises(FormatError, match=name):
        planes.read_plane(name)


def test_an_irregular_alist_is_padded_with_zeros():
    plane = planes.Plane([[0, 1, 2]] * 5 + [[0, 3, 4], [0, 5, 6]])
    planes.write_plane(plane, "plane.alist")
    columns = Path("plane.alist").read_text().splitlines()[4:11]
    assert (columns[0], columns[-1]) == ("1 2 3 4 5 6 7", "7 0 0 0 0 0 0")
    assert planes.read_plane("plane.alist") == plane
