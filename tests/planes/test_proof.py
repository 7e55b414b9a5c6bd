"""The proof by coordinates passes every Desarguesian plane, and nothing that the bit sets fail."""

import itertools

import numpy as np
import pytest

from fastcore import planes
from fastcore.planes._shape import shape_of
from fastcore.planes._verify import bad_pairs, coordinates
from fastcore.planes._verify.coordinates import Ring
from fastcore.planes._verify.verdict import find_malformed_line
from tests.naive import planes as naive
from tests.planes.test_geometry import relabelled
from tests.tiers import slow

BUILDS = [planes.projective_plane, planes.affine_plane]


def verdicts(lines):
    """Return that of each proof, or None if a line is malformed."""
    lines, shape = np.ascontiguousarray(lines, np.int32), shape_of(*lines.shape)
    if find_malformed_line(lines, shape, 1) is not None:
        return None
    bad_pair = bad_pairs.by_bit_sets(lines, shape, workers=1, progress=False)
    return coordinates.prove(lines, shape, workers=1) is not None, bad_pair is None


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("q", [2, 3, 4, 5, 8, 9, 16, 25, 27, 31])
def test_a_desarguesian_plane_passes_in_any_numbering(build, q, monkeypatch):
    monkeypatch.setattr(bad_pairs, "CELLS_PER_CHUNK", 999)
    assert {verdicts(relabelled(build(q), seed).lines) for seed in range(5)} == {(True, True)}


def changed(lines, rng):
    lines[rng.integers(len(lines)), rng.integers(lines.shape[1])] = rng.integers(lines.max() + 1)


def swapped(lines, rng):
    (a, b), (i, j) = rng.integers(len(lines), size=2), rng.integers(lines.shape[1], size=2)
    lines[a, i], lines[b, j] = lines[b, j], lines[a, i]


def copied(lines, rng):
    lines[rng.integers(len(lines))] = lines[rng.integers(len(lines))]


def renamed_in_a_pencil(lines, rng):
    point, a, b = rng.integers(lines.max() + 1, size=3)
    through = (lines == point).any(axis=1)[:, None]
    lines[:] = np.select([through & (lines == a), through & (lines == b)], [b, a], lines)


@pytest.mark.parametrize("plant", [slow(changed), slow(swapped), slow(copied), renamed_in_a_pencil])
@pytest.mark.parametrize("build", BUILDS)
def test_the_proofs_agree_on_planted_faults(build, plant):
    rng, found = np.random.default_rng(1), []
    for q, seed in itertools.product([2, 3, 4, 5, 7], range(200)):
        lines = relabelled(build(q), seed).lines.copy()
        plant(lines, rng)
        found.append(verdicts(lines))
    assert set(found) <= {None, (True, True), (False, False)}
    assert found.count((False, False)) > 200


def linear_table(sums, products):
    """Return the lines y = mx + b with the line at infinity first, so that these are the axes."""
    q = len(sums)
    ends = [q * q + q, *range(q * q, q * q + q)]
    sloping = [
        [*(x * q + sums[b, products[m, x]] for x in range(q)), q * q + m]
        for m, b in np.ndindex(q, q)
    ]
    return np.array([ends, *sloping, *([*range(c * q, c * q + q), ends[0]] for c in range(q))])


def tables_of(q):
    gf, x = planes.Field(q), np.arange(q)
    return gf.add(x[:, None], x), gf.multiply(x[:, None], x)


def with_rows_exchanged_along_a_cycle(square, rng, first):
    """Make another Latin square, and leave its rows and columns before `first` alone."""
    square, (a, b) = square.copy(), rng.choice(range(first, len(square)), 2, replace=False)
    cycle = [rng.integers(first, len(square))]
    while (column := square[a].tolist().index(square[b, cycle[-1]])) != cycle[0]:
        cycle.append(column)
    if min(cycle) >= first:
        square[np.ix_([a, b], cycle)] = square[np.ix_([b, a], cycle)]
    return square


@pytest.mark.parametrize("q", [4, 5, 8, 9, 16])
def test_the_proofs_agree_on_linear_tables_that_are_no_planes(q):
    (sums, products), rng, found = tables_of(q), np.random.default_rng(q), []
    ring = np.add.outer(range(q), range(q)) % q, np.outer(range(q), range(q)) % q
    for _ in range(60):
        order = np.array([0, 1, *rng.permutation(range(2, q))])
        for tables in [
            (with_rows_exchanged_along_a_cycle(sums, rng, 1), products),
            (sums, with_rows_exchanged_along_a_cycle(products, rng, 2)),
            (sums, np.argsort(order)[products[np.ix_(order, order)]]),
            (ring[0], products),
            ring,
        ]:
            found.append(verdicts(linear_table(*tables)))
    assert set(found) - {None} == {(True, True), (False, False)} or set(found) == {(False, False)}


def test_each_law_is_needed():
    sums, products = (table.astype(np.uint16) for table in tables_of(8))
    loop = sums.copy()  # It is commutative, and no group.
    for rows, columns in ([2, 3], [4, 5]), ([4, 5], [2, 3]):
        loop[np.ix_(rows, columns)] = sums[np.ix_(rows[::-1], columns)]
    assert Ring(sums, products).is_field()
    assert Ring(loop, products)._generators() is None
    assert not Ring(sums, products[[0, 1, 2, 3, 4, 5, 6, 6]]).makes_a_plane()
    assert not Ring(sums, products[:, [0, 1, 2, 4, 3, 5, 6, 7]]).makes_a_plane()


def test_a_linear_plane_over_no_field_is_proved_and_is_not_desarguesian():
    lines = np.roll(planes.hall_plane(25).lines, 1, axis=0)
    assert verdicts(lines) == (True, True)
    assert not planes.is_desarguesian(lines)


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("q", [19, 23, 128, 131])
def test_a_failure_has_a_true_witness_on_both_sides_of_each_switch(build, q):
    plane = relabelled(build(q))
    assert planes.verify(plane, method="exact").error_bound == 0
    lines = plane.lines.copy()
    lines[-1, 0] = np.setdiff1d(range(q + 2), lines[-1])[0]
    verdict = planes.verify(lines, method="exact")
    assert (verdict.ok, verdict.method, verdict.seed) == (False, "exact", None)
    assert naive.is_true_witness(verdict.witness, lines, plane.n_points, plane.affine)
