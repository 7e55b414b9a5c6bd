from itertools import combinations

import numpy as np
import pytest

from fastcore import planes
from tests.naive import planes as naive

ORDERS = [2, 3, 4, 5, 8, 9]


def relabelled(plane, seed=1):
    rng = np.random.default_rng(seed)
    return planes.Plane(
        rng.permuted(rng.permutation(rng.permutation(plane.n_points)[plane.lines]), axis=1)
    )


def check_join_and_meet(plane):
    lines = [set(line) for line in plane.lines.tolist()]
    a, b = np.array(list(combinations(range(len(lines)), 2))).T
    expected = [min(lines[i] & lines[j], default=-1) for i, j in zip(a, b, strict=True)]
    assert plane.meet(a, b).tolist() == plane.meet(b, a).tolist() == expected
    p, r = np.array(list(combinations(range(plane.n_points), 2))).T
    assert all({x, y} <= lines[i] for x, y, i in zip(p, r, plane.join(p, r), strict=True))


@pytest.mark.parametrize("q", ORDERS)
def test_join_and_meet_by_arithmetic_and_by_search(q):
    projective, affine = planes.projective_plane(q), planes.affine_plane(q)
    for plane in projective, projective.dual(), affine:
        check_join_and_meet(plane)
        check_join_and_meet(relabelled(plane))


def test_geometry_of_planes_over_no_field(shared):
    plane = planes.read_plane(shared / "planes" / "hall9.txt")
    check_join_and_meet(plane)
    assert plane.coordinates is None
    assert naive.is_projective(plane.dual().lines.tolist())


@pytest.mark.parametrize("q", [*ORDERS, 16, 27, 31])
def test_affine_planes_and_their_parallel_classes(q):
    built = planes.affine_plane(q)
    assert (built.lines == planes.projective_plane(q).lines[:-1, :-1]).all()
    assert built.parallel_classes.ravel().tolist() == list(range(q * q + q))
    for plane in built, relabelled(built):
        assert planes.verify(plane).reason == f"an affine plane of order {q}"
        assert sorted(plane.parallel_classes.flat) == list(range(q * q + q))
        for parallels in plane.parallel_classes:
            assert sorted(plane.lines[parallels].flat) == list(range(q * q))


def test_the_dual_is_the_transpose():
    plane = relabelled(planes.projective_plane(8))
    assert (plane.dual().incidence().toarray() == plane.incidence().toarray().T).all()


def test_coordinates_of_points_and_lines_are_orthogonal_where_they_meet():
    plane = planes.projective_plane(7)
    products = plane.dual().coordinates @ plane.coordinates.T % 7
    assert ((products == 0) == plane.incidence().toarray()).all()
    assert planes.affine_plane(4).coordinates[14].tolist() == [3, 2]


def test_broadcasting():
    plane = planes.projective_plane(251)
    points = np.arange(1, plane.n_points)
    lines = plane.join(0, points[:, None].repeat(2, axis=1))
    assert lines.shape == (len(points), 2)
    assert (plane.lines[lines[:, 1]] == points[:, None]).any(axis=1).all()
    assert type(plane.meet(0, 1)) is int
    assert plane.join([], 0).shape == (0,)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: planes.affine_plane(3).dual(), "no dual"),
        (lambda: planes.projective_plane(3).parallel_classes, "no parallel"),
        (lambda: planes.projective_plane(3).join([1, 2], 2), "p1 and p2 must differ"),
        (lambda: planes.projective_plane(3).meet(0, 13), "l2 must be from 0 to 12"),
        (lambda: planes.Plane([[0, 1, 99]] * 7).join(0, 1), "not a plane"),
        (lambda: planes.Plane([[0, 1, 2]] * 7).dual(), "not a plane"),
    ],
)
def test_what_has_no_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_existence():
    answers = {n: planes.exists(n) for n in range(2, 47)}
    by_bruck_ryser = [n for n, e in answers.items() if e.answer is False and "Ryser" in e.reason]
    assert by_bruck_ryser == [6, 14, 21, 22, 30, 33, 38, 42, 46]  # OEIS A046712
    assert [n for n in range(2, 27) if answers[n].answer is None] == [12, 15, 18, 20, 24, 26]
    assert (bool(answers[10]), bool(answers[32])) == (False, True)
    assert "computer" in answers[10].reason
    with pytest.raises(ValueError, match="open"):
        bool(answers[12])
    assert planes.exists(999_999_883 * 999_999_739).answer is False  # Both primes are 3 mod 4.
    assert planes.exists(999_999_937 * 999_999_929).answer is None  # Both are 1 mod 4.


@pytest.mark.parametrize("n", range(2, 10))
def test_greedy_lines_match_filling_cell_by_cell(n):
    assert planes.greedy_lines(n).tolist() == naive.first_fit(n)


def test_where_greedy_filling_completes_a_plane():
    assert [n for n in range(2, 18) if planes.verify(planes.greedy_lines(n))] == [2, 4, 16]
    assert len(planes.greedy_lines(3)) == 8
