import pickle

import numpy as np
import pytest

from fastcore import planes
from fastcore.errors import LimitError
from tests.naive.planes import NaiveField
from tests.tiers import slow

BUILDS = {
    "projective": planes.projective_plane,
    "affine": planes.affine_plane,
    "dual": lambda q, lazy: planes.projective_plane(q, lazy=lazy).dual(),
}


def answers(plane):
    points, lines = (
        np.arange(plane.n_points),
        np.arange(plane.n_points + plane.order * plane.affine),
    )
    found = [
        plane.points_on(lines),
        plane.lines_through(points),
        plane.is_incident(points, lines[:, None]),
        plane.join(*np.triu_indices(len(points), 1)),
        plane.meet(*np.tril_indices(len(lines), -1)),
        np.array([[plane.join(a, b), plane.meet(a, b)] for a in (0, 3) for b in range(a + 1, 4)]),
        plane.parallel_classes if plane.affine else plane.dual().lines,
        plane.latin_squares(),
        plane.incidence().toarray(),
        plane.lines,
    ]
    return [array.tolist() for array in found]


@pytest.mark.parametrize("kind", BUILDS)
@pytest.mark.parametrize("q", [2, 3, 4, 5, 8, 9, 17])
def test_a_lazy_plane_a_stored_one_and_its_bare_table_agree(kind, q):
    lazy, stored = (BUILDS[kind](q, lazy=lazy) for lazy in (True, False))
    table = planes.Plane(stored.lines)
    assert answers(lazy) == answers(stored) == answers(table)
    assert answers(table)[2] == table.incidence(bool).toarray().tolist()
    assert lazy == stored == table
    assert lazy.coordinates.tolist() == stored.coordinates.tolist()
    assert (lazy.join(0, [1]).dtype, stored.join(0, [1]).dtype) == (np.int64, np.int32)
    assert lazy.points_on([[0, 1]]).shape == (1, 2, stored.lines.shape[1])
    if kind == "projective":
        assert (lazy == lazy.dual()) == (table == table.dual())


def lies_on(naive, q, point, line):
    (x, y), (m, b) = divmod(point, q), divmod(line, q)
    if m >= q:
        return x >= q if m > q else x == b or x > q
    return y == m and x == q if x >= q else y == naive.add(naive.times(m, x), b)


@pytest.mark.parametrize("q", [2**31 - 1, slow(2**24), 2003])
def test_a_million_joins_satisfy_incidence(q):
    plane, naive = planes.projective_plane(q, lazy=True), NaiveField(planes.Field(q))
    a, b = np.random.default_rng(1).integers(q * q, size=(2, 10**6))
    a[:4], b[:4] = [q * q, q * q + q, q * q + 1, 5], [7, 9, q * q + q, 6]
    b[a == b] += 1
    joins, meets = plane.join(a, b), plane.meet(a, b)
    for each in a, b:
        assert plane.is_incident(each, joins).all()
        assert plane.is_incident(meets, each).all()
    assert plane.is_incident(a, b).mean() < 0.001
    for x, y, line, point in np.array([a, b, joins, meets]).T[:300].tolist():
        assert (plane.join(x, y), plane.meet(x, y)) == (line, point)
        assert all(lies_on(naive, q, z, line) and lies_on(naive, q, point, z) for z in (x, y))


def test_what_a_huge_plane_answers_and_refuses():
    plane = planes.projective_plane(2**31 - 1, lazy=True)
    assert pickle.loads(pickle.dumps(plane)) == plane != plane.dual()
    assert "4,611,686,016,279,904,257 lines" in repr(plane)
    assert planes.is_desarguesian(plane)
    for call in [
        lambda: plane.lines,
        lambda: plane.coordinates,
        lambda: plane.points_on(range(10**4)),
        lambda: planes.verify(plane),
        lambda: planes.affine_plane(2**31 - 1, lazy=True).parallel_classes,
        plane.incidence,
        plane.latin_squares,
    ]:
        with pytest.raises(LimitError):
            call()
    with pytest.raises(LimitError, match="lazy=True"):
        planes.projective_plane(65537)


def test_a_line_longer_than_one_step(monkeypatch):
    monkeypatch.setattr("fastcore.planes._geometry.by_coordinates._CELLS_AT_ONCE", 4)
    plane = planes.projective_plane(9, lazy=True)
    assert plane.points_on(range(91)).tolist() == plane.lines.tolist()


@pytest.mark.parametrize("build", [planes.projective_plane, planes.hall_plane])
@pytest.mark.parametrize("whole", [int, np.int32, np.int64, np.uint8, float])
def test_one_pair_is_checked_as_arrays_are(build, whole):
    plane = build(9)
    for ask in plane.join, plane.meet:
        assert (type(found := ask(whole(3), whole(90))), found) == (int, ask([3], [90])[0])
        for a, b, message in (3, 3, "must differ"), (3, 91, "from 0 to 90"):
            with pytest.raises(ValueError, match=message):
                ask(whole(a), whole(b))
        with pytest.raises(ValueError, match="from 0 to 90"):
            ask(-1, whole(3))
