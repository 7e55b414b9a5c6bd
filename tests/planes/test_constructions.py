import itertools

import numpy as np
import pytest

from fastcore import planes
from tests.naive import planes as naive
from tests.planes.test_geometry import relabelled


@pytest.mark.parametrize(
    ("build", "q"),
    [
        *((planes.hall_plane, q) for q in (9, 16, 25, 64)),
        *((planes.hughes_plane, q) for q in (9, 25, 81)),
    ],
)
def test_hall_and_hughes_planes_are_planes_over_no_field(build, q):
    plane = build(q)
    assert planes.verify(plane, method="exact").reason == f"a projective plane of order {q}"
    assert q > 9 or naive.is_projective(plane.lines.tolist())
    assert (np.diff(plane.lines) > 0).all()
    assert not planes.is_desarguesian(plane)


@pytest.mark.parametrize(
    ("build", "file"),
    [
        (lambda: planes.hall_plane(9), "planes/dhall9.txt"),
        (lambda: planes.hall_plane(16), "classified/dhall_16.txt"),
        (lambda: planes.hall_plane(25).dual(), "classified/s2_25.txt"),
        (lambda: planes.hughes_plane(9), "planes/hughes9.txt"),
        (lambda: planes.hughes_plane(25), "classified/h1_25.txt"),
    ],
)
def test_they_are_the_published_planes(build, file, shared):
    assert planes.isomorphism(build(), planes.read_plane(shared / file)) is not None


@pytest.mark.parametrize("q", [2, 3, 4, 5, 7, 8, 9, 16, 25, 27, 64, 1009, 2187])
def test_a_difference_set_gives_each_difference_once(q):
    residues, n = planes.difference_set(q), q * q + q + 1
    counts = np.bincount(np.subtract.outer(residues, residues).ravel() % n)
    assert (counts[0], len(counts), counts[1:].min(), counts[1:].max()) == (q + 1, n, 1, 1)
    if q < 30:
        plane = planes.Plane.from_difference_set(residues[::-1] - n + 5)
        assert plane.lines.tolist() == [sorted((residues + 5 + i) % n) for i in range(n)]
        assert planes.is_desarguesian(plane)


@pytest.mark.parametrize(
    "plane",
    [
        planes.projective_plane(2),
        planes.projective_plane(8),
        planes.affine_plane(5),
        planes.hall_plane(9),
        planes.hughes_plane(9),
    ],
    ids=repr,
)
def test_latin_squares_to_and_from_any_plane(plane):
    q, squares = plane.order, relabelled(plane).latin_squares()
    assert squares.shape == (q - 1, q, q)
    assert all(set(row) == set(range(q)) for square in squares for row in [*square, *square.T])
    for a, b in itertools.combinations(squares, 2):
        assert len(set(zip(a.flat, b.flat, strict=True))) == q * q
    whole = planes.projective_plane(q) if plane.affine else plane
    assert planes.isomorphism(planes.Plane.from_latin_squares(3 * squares + 1), whole) is not None


@pytest.mark.parametrize("build", [planes.projective_plane, planes.hall_plane])
def test_the_squares_of_a_built_plane_give_it_back(build):
    assert planes.Plane.from_latin_squares(build(9).latin_squares()) == build(9)


SQUARES = planes.projective_plane(4).latin_squares()


@pytest.mark.parametrize(
    ("call", "argument", "message"),
    [
        (planes.hall_plane, 4, "such as 9, 16"),
        (planes.hall_plane, 27, "square of a prime power"),
        (planes.hall_plane, 36, "square of a prime power"),
        (planes.hughes_plane, 16, "square of an odd prime power"),
        (planes.difference_set, 6, "prime power"),
        (planes.difference_set, 65537, "limit"),
        (planes.Plane.from_difference_set, [0, 1, 2], "modulo 7: no two differ by 3"),
        (planes.Plane.from_difference_set, [0, 1, 8], "no difference set"),
        (planes.Plane.from_difference_set, [0, 1], "3 numbers or more"),
        (planes.Plane.from_latin_squares, SQUARES[:2], r"not shape \(2, 4, 4\)"),
        (planes.Plane.from_latin_squares, SQUARES[[0, 1, 1]], "squares 1 and 2 are not orthogonal"),
        (planes.Plane.from_latin_squares, np.sort(SQUARES), "square 0 is not Latin"),
    ],
)
def test_refusals(call, argument, message):
    with pytest.raises(ValueError, match=message):
        call(argument)
