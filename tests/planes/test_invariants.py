import json
import math

import numpy as np
import pytest

from fastcore import planes
from fastcore.errors import LimitError
from fastcore.planes._invariants import colouring, desarguesian
from tests.conftest import SHARED
from tests.naive import planes as naive
from tests.planes.test_geometry import relabelled
from tests.tiers import slow

PUBLISHED = json.loads((SHARED / "reference/planes.json").read_text()) if SHARED else []
POWERS = [
    (p, e) for p in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31) for e in range(1, 6) if p**e <= 32
]


def sizes(orbits):
    return list(map(len, orbits))


def is_isomorphism(f, a, b):
    return set(map(frozenset, f[a.lines].tolist())) == set(map(frozenset, b.lines.tolist()))


def checked_group(plane):
    group = planes.automorphisms(plane)
    assert all(is_isomorphism(each, plane, plane) for each in group.generators)
    assert naive.order_generated(group.generators) == group.order
    return group


@pytest.mark.parametrize("row", PUBLISHED, ids=lambda row: row["file"])
@pytest.mark.parametrize("is_relabelled", [slow(False), True])
def test_moorhouses_tables(row, is_relabelled):
    given = planes.read_plane(SHARED / row["file"])
    plane = relabelled(given) if is_relabelled else given
    group = checked_group(plane)
    assert (group.order, planes.p_rank(plane)) == (row["group_order"], row["p_rank"])
    assert sizes(group.point_orbits) == row["point_orbits"]
    assert sizes(group.line_orbits) == row["line_orbits"]
    assert planes.is_desarguesian(plane) == (row["name"] in ("Desarguesian", "PG2(9)"))
    assert (planes.isomorphism(plane, plane.dual()) is not None) == row["self_dual"]
    assert is_isomorphism(planes.isomorphism(given, plane), given, plane)


@pytest.mark.parametrize(("p", "e"), POWERS)
def test_the_planes_over_fields(p, e):
    q = p**e
    built, plane = planes.projective_plane(q), relabelled(planes.projective_plane(q))
    assert checked_group(plane).order == e * q**3 * (q**3 - 1) * (q**2 - 1)
    assert planes.p_rank(plane) == math.comb(p + 1, 2) ** e + 1
    assert is_isomorphism(planes.isomorphism(built.dual(), plane), built.dual(), plane)
    affine = relabelled(planes.affine_plane(q))
    assert checked_group(affine).order == e * q**3 * (q - 1) * (q**2 - 1)
    assert planes.isomorphism(affine, plane) is None


@pytest.mark.parametrize("build", [planes.projective_plane, planes.affine_plane])
@pytest.mark.parametrize("q", [5, 8, 9])
def test_the_search_finds_the_group_that_coordinates_give(build, q, monkeypatch):
    order = planes.automorphisms(build(q)).order
    monkeypatch.setattr(desarguesian, "standard_numbers", lambda geometry: None)
    assert checked_group(relabelled(build(q))).order == order


def order_9():
    hall = planes.hall_plane(9)
    return {
        84913920: planes.projective_plane(9),
        311040: hall,
        -311040: hall.dual(),
        33696: planes.hughes_plane(9),
    }


@pytest.mark.parametrize("has_colours", [True, slow(False)])
def test_the_four_planes_of_order_9_with_and_without_invariants(has_colours, monkeypatch):
    if not has_colours:
        monkeypatch.setattr(colouring, "colour_by_conway_fingerprint", lambda tables, poll: None)
        monkeypatch.setattr(colouring, "count_elations", lambda tables, poll: None)
        monkeypatch.setattr("fastcore._run.cancellation._MOST_ITERATIONS", 999)
    for order, plane in order_9().items():
        assert checked_group(plane).order == abs(order)
        for other_order, other in order_9().items():
            found = planes.isomorphism(plane, relabelled(other))
            assert (found is not None) == (order == other_order)
    assert sizes(planes.automorphisms(planes.hall_plane(9)).point_orbits) == [10, 81]


def without_line(plane, line):
    kept = np.delete(plane.lines, line, axis=0)
    is_finite = ~np.isin(kept, plane.lines[line])
    _, points = np.unique(kept[is_finite], return_inverse=True)
    return planes.Plane(points.reshape(len(kept), -1))


@pytest.mark.parametrize("line", [0, 47, 90])
def test_a_line_can_be_taken_out_and_put_back(line):
    plane = relabelled(planes.hall_plane(9))
    assert plane.without_line(line) == without_line(plane, line)
    assert planes.isomorphism(plane.without_line(line).completion(), plane) is not None


def test_an_affine_plane_keeps_its_line_at_infinity():
    hall = planes.hall_plane(9)
    special, usual, another = (without_line(hall, line) for line in (90, 0, 50))
    assert (checked_group(special).order, checked_group(usual).order) == (311040, 311040 // 90)
    assert planes.isomorphism(special, usual) is None
    assert is_isomorphism(planes.isomorphism(usual, another), usual, another)
    assert planes.p_rank(usual) == 40


@pytest.mark.parametrize("plane", [*order_9().values(), planes.hall_plane(16).dual()])
def test_the_group_of_an_affine_plane_is_the_stabilizer_of_a_line(plane):
    whole = planes.automorphisms(plane)
    for orbit in whole.line_orbits:
        assert checked_group(without_line(plane, orbit[0])).order * len(orbit) == whole.order


@pytest.mark.parametrize(
    ("build", "orbits", "order"),
    [(planes.hall_plane, [8, 42, 2401], 77446656), (planes.hughes_plane, [57, 2394], 11261376)],
)
@pytest.mark.slow
def test_order_49(build, orbits, order):
    group = planes.automorphisms(relabelled(build(49)))
    assert (group.order, sizes(group.point_orbits)) == (order, orbits)


@pytest.mark.parametrize("p", [2, 3, 5, 7, 13])
@pytest.mark.parametrize(
    "plane", [*map(planes.projective_plane, [2, 4, 5, 7]), planes.hall_plane(9)]
)
def test_the_rank_modulo_any_prime(plane, p):
    assert planes.p_rank(plane, p) == naive.rank(plane.incidence().toarray(), p)


def test_both_sides_of_the_limit_on_elimination(monkeypatch):
    monkeypatch.setattr("fastcore.planes._invariants.rank._BYTES_AT_ONCE", 10**5)
    eliminated = planes.p_rank(planes.projective_plane(27))
    monkeypatch.setattr("fastcore.planes._invariants.rank.MAX_ORDER", 8)
    assert planes.p_rank(relabelled(planes.projective_plane(27))) == eliminated
    with pytest.raises(LimitError, match="if not Desarguesian"):
        planes.p_rank(planes.hall_plane(9))


def test_the_points_of_a_translation_line_are_told_apart_before_any_search():
    gf, x = planes.Field(27), np.arange(27)
    products = gf.multiply(x[:, None], gf.power(x, np.where(gf.power(x, 13) == 1, 3, 1)[:, None]))
    plane = planes.Plane.from_latin_squares(gf.subtract(x, products[1:, :, None]))
    for each in plane, plane.dual():
        colours = colouring.coloured_tables(relabelled(each)._geometry, lambda: None).colours
        assert sorted(len(np.unique(side)) for side in colours) == [3, 3]
        assert checked_group(each).order == 1478412


def test_progress_can_stop_a_search():
    def stop(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        planes.automorphisms(planes.hall_plane(25), progress=stop)


@pytest.mark.parametrize(
    "invariant",
    [
        planes.is_desarguesian,
        planes.p_rank,
        planes.automorphisms,
        lambda b: planes.isomorphism(planes.projective_plane(2), b),
    ],
)
def test_what_is_no_plane_is_refused(invariant):
    for table in [[0, 1, 2]] * 7, [[0, 1, 2], [0, 1]], planes.Plane([[0, 1, 9]] * 7):
        with pytest.raises(ValueError, match="is not a plane"):
            invariant(table)


def test_limits():
    with pytest.raises(LimitError, match="order is 121, past the limit of 81"):
        planes.automorphisms(planes.hall_plane(121))
    assert planes.isomorphism(planes.hall_plane(121), planes.projective_plane(121)) is None
    with pytest.raises(ValueError, match="p must be a prime, not 9"):
        planes.p_rank(planes.hall_plane(9), 9)


@pytest.mark.parametrize("p", [2, 3, 5, 7])
@pytest.mark.parametrize("q", [2, 3, 4, 5, 8, 9])
def test_the_rank_of_an_affine_plane_is_that_of_its_own_matrix(q, p):
    plane = planes.affine_plane(q)
    assert planes.p_rank(plane, p) == naive.rank(plane.incidence().toarray(), p)


@pytest.mark.parametrize("line", [0, 90])
def test_the_rank_of_an_affine_plane_that_lies_over_no_field(line):
    lines = planes.hall_plane(9).lines
    finite = np.setdiff1d(np.arange(91), lines[line])
    plane = planes.Plane(
        [np.flatnonzero(np.isin(finite, row)) for row in np.delete(lines, line, 0)]
    )
    assert planes.p_rank(plane) == naive.rank(plane.incidence().toarray(), 3) == 40


def test_the_rank_of_an_affine_plane_by_formula():
    assert planes.p_rank(planes.affine_plane(131, lazy=True)) == math.comb(132, 2)
