"""Planes from a quasifield, from a spread, and by derivation."""

import itertools
import re
from contextlib import suppress

import numpy as np
import pytest

from fastcore import planes
from tests.naive import planes as naive
from tests.planes.examples import knuth_plane, nearfield_tables
from tests.planes.test_geometry import relabelled
from tests.planes.test_invariants import order_9
from tests.tiers import slow


def numbers_in(error):
    return list(map(int, re.findall(r"\d+", str(error.value))))


def field_tables(q):
    gf, x = planes.Field(q), np.arange(q)
    return gf.add(x[:, None], x), gf.multiply(x[:, None], x)


def spread_of(multiply, p, degree):
    """Row i of a matrix is the image of the i-th unit vector."""
    units = p ** np.arange(degree)
    return multiply[:, units, None] // units % p


@pytest.mark.parametrize(("p", "degree"), [(2, 1), (5, 1), (2, 3), (3, 2), (2, 5), (3, 3)])
def test_a_field_gives_its_own_plane(p, degree):
    add, multiply = field_tables(p**degree)
    plane = planes.Plane.from_multiplication(add, multiply)
    assert plane == planes.Plane.from_spread(spread_of(multiply, p, degree), p)
    assert plane == planes.projective_plane(p**degree)


def test_the_nearfield_of_order_9_gives_the_hall_plane_and_its_opposite_the_dual():
    (add, multiply), hall = nearfield_tables(9), planes.hall_plane(9)
    left, right = (planes.Plane.from_multiplication(add, m) for m in (multiply, multiply.T))
    assert naive.is_projective(left.lines.tolist())
    assert left == planes.Plane.from_spread(spread_of(multiply, 3, 2), 3)
    assert planes.classify([hall, hall.dual(), left, right]) == [[0, 2], [1, 3]]


def test_entries_are_taken_modulo_p():
    matrices = [[[a, b], [2 * b, a - 3]] for a in range(3) for b in range(3)]
    assert planes.is_desarguesian(planes.Plane.from_spread(matrices, 3))


def test_tables_that_make_no_plane_are_refused_with_two_lines():
    x = np.arange(6)
    add, multiply = (x[:, None] + x) % 6, x[:, None] * x % 6
    with pytest.raises(ValueError, match="meet at") as error:
        planes.Plane.from_multiplication(add, multiply)
    m, b, other_m, other_b, *shared = numbers_in(error)
    assert (m, b) != (other_m, other_b)
    assert len(set(shared)) == 2
    assert all((m * x + b) % 6 == (other_m * x + other_b) % 6 for x in shared)
    add, multiply = field_tables(4)
    add[2, 1] = add[2, 0]
    with pytest.raises(ValueError, match="no plane"):
        planes.Plane.from_multiplication(add, multiply)


def test_matrices_that_are_no_spread_are_refused_with_a_vector():
    matrices = np.array([[[a, b], [b, a]] for a in range(3) for b in range(3)])
    with pytest.raises(ValueError, match="invertible") as error:
        planes.Plane.from_spread(matrices, 3)
    i, j, *vector = numbers_in(error)
    assert (i != j, any(vector)) == (True, True)
    assert not (vector @ (matrices[i] - matrices[j]) % 3).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: planes.Plane.from_multiplication([[0, 1]], [[0, 0]]), "add must be a table"),
        (lambda: planes.Plane.from_multiplication(field_tables(3)[0], [[0]]), "3 by 3, as add"),
        (lambda: planes.Plane.from_multiplication(*np.add(field_tables(3), 1)), "from 0 to 2"),
        (lambda: planes.Plane.from_spread([[[0]], [[1]], [[2]], [[3]]], 4), "must be a prime"),
        (lambda: planes.Plane.from_spread([[[1]], [[2]]], 3), "the zero matrix"),
        (lambda: planes.Plane.from_spread([[[0]], [[2]]], 3), "has 3 matrices, not 2"),
        (lambda: planes.Plane.from_spread([[0, 1]], 2), "square matrices"),
        (lambda: planes.derive(planes.projective_plane(8), [0, 1, 2]), "a square"),
        (lambda: planes.derive(planes.affine_plane(4), [0, 1, 2]), "projective"),
        (lambda: planes.derive(planes.projective_plane(9), [0, 1, 2, 2]), "4 different points"),
        (lambda: planes.derive(planes.projective_plane(9), [0, 1, 2, 9]), "0, 1 and 9 must lie"),
        (lambda: planes.derivation_sets(planes.projective_plane(121)), "limit of 81"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("r", [2, 3, 4, 5, slow(7)])
def test_deriving_the_plane_over_a_field_gives_the_hall_plane_and_back(r):
    q, x = r * r, np.arange(r * r)
    plane = planes.projective_plane(q)
    points = [*(q * q + x[planes.Field(q).power(x, r) == x]), q * q + q]
    derived = planes.derive(plane, points)
    assert planes.isomorphism(derived, planes.hall_plane(q) if r > 2 else plane) is not None
    assert (derived.lines != plane.lines).any(axis=1).sum() == q * (r + 1)
    assert planes.is_desarguesian(planes.derive(derived, points))


def test_points_that_are_no_derivation_set_are_refused_with_two_more():
    plane, points = planes.projective_plane(9), [81, 82, 84, 90]
    with pytest.raises(ValueError, match="no Baer subplane") as error:
        planes.derive(plane, points)
    a, b = numbers_in(error)
    assert plane.meet(plane.join(a, b), 90) in points
    assert len(naive.closure(plane.lines.tolist(), [*points, a, b])) == 91


def by_trying_every_set(plane):
    found = set()
    for orbit in planes.automorphisms(plane).line_orbits:
        line = plane.lines[orbit[0]].tolist()
        for points in itertools.combinations(line, round(plane.order**0.5) + 1):
            with suppress(ValueError):
                derived = planes.derive(plane, points)
                assert planes.verify(derived)
                found.add(planes.certificate(derived))
    return found


@pytest.mark.parametrize(
    "plane",
    [*order_9().values(), slow(planes.hall_plane(16).dual()), slow(knuth_plane(4))],
    ids=str,
)
def test_the_search_finds_every_plane_that_can_be_derived(plane):
    plane = relabelled(plane)
    found = [planes.derive(plane, points) for points in planes.derivation_sets(plane)]
    assert set(map(planes.certificate, found)) == by_trying_every_set(plane) != set()


def test_a_set_is_listed_once_for_each_orbit():
    plane = relabelled(planes.projective_plane(25))
    assert len(planes.derivation_sets(plane)) == 1
    assert planes.derivation_sets(planes.projective_plane(8)) == []
