import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import planes
from fastcore.errors import LimitError
from fastcore.planes._invariants import subplanes
from tests.naive import planes as naive
from tests.planes.test_geometry import relabelled
from tests.planes.test_invariants import order_9, without_line

PLANES = [
    *map(planes.projective_plane, [2, 3, 4, 8]),
    *map(planes.affine_plane, [2, 4, 9]),
    planes.hall_plane(9),
    relabelled(planes.hughes_plane(9)),
    without_line(planes.hall_plane(9), 0),
]


@pytest.mark.parametrize("plane", PLANES, ids=str)
@given(st.lists(st.integers(0, 90), max_size=6))
def test_closure_agrees_with_sets(plane, numbers):
    points = [number % plane.n_points for number in numbers]
    assert planes.closure(plane, points).tolist() == naive.closure(plane.lines.tolist(), points)


def test_a_baer_subplane_is_the_largest_that_is_not_the_whole():
    plane = planes.projective_plane(9)
    baer = planes.closure(plane, {0, 1, 9, 10})
    assert (len(baer), len(planes.closure(plane, [*baer, 3]))) == (13, 91)


def test_the_published_counts_at_order_9():
    counts = [[planes.count_subplanes(p, order) for order in (2, 3)] for p in order_9().values()]
    assert counts == [[0, 7560], [51840, 1080], [51840, 1080], [33696, 1080]]


@pytest.mark.parametrize("q", [2, 3, 4, 5, 8, 9, 16, 27])
def test_counting_agrees_with_the_formula_for_a_field(q, monkeypatch):
    plane = relabelled(planes.projective_plane(q))
    by_formula = [planes.count_subplanes(plane, order) for order in (2, 3)]
    monkeypatch.setattr(subplanes, "lies_over_a_field", lambda geometry: False)
    assert [planes.count_subplanes(plane, order) for order in (2, 3)] == by_formula


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.slow
def test_counts_agree_with_closing_every_quadrangle(order):
    plane = planes.hughes_plane(9)
    generators = np.array(planes.automorphisms(plane).generators)
    through = sum(
        weight * naive.count_subplanes_through(plane.lines.tolist(), int(a), int(b), order)
        for a, b, weight in subplanes._pairs_by_orbit(generators)
    )
    assert through == planes.count_subplanes(plane, order) * math.perm(order**2 + order + 1, 2)


def test_any_subgroup_gives_the_same_count(monkeypatch):
    plane, steps = planes.hall_plane(16), []
    expected = planes.count_subplanes(plane, 2)
    monkeypatch.setattr(subplanes, "stabilizer", lambda generators, fixed: generators[:0])
    count = planes.count_subplanes(plane, 2, progress=lambda done, total: steps.append(total))
    assert (count, steps[-1] > 273) == (expected, True)


def test_refusals(monkeypatch):
    hall = planes.hall_plane(9)
    with pytest.raises(ValueError, match="order must be from 2 to 3"):
        planes.count_subplanes(hall, 4)
    with pytest.raises(ValueError, match="must be projective"):
        planes.count_subplanes(planes.affine_plane(4), 2)
    with pytest.raises(ValueError, match="points must be from 0 to 90"):
        planes.closure(hall, [0, 91])
    monkeypatch.setattr(subplanes, "_MAX_STEPS", 999)
    with pytest.raises(LimitError, match="steps, past the limit"):
        planes.count_subplanes(hall, 2)
