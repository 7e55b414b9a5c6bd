"""Canonical forms, certificates and classes."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import planes
from fastcore.errors import LimitError
from fastcore.planes._invariants import search
from tests.planes.examples import derived_duals, knuth_plane, nearfield_plane
from tests.planes.test_geometry import relabelled
from tests.planes.test_invariants import PUBLISHED, checked_group, is_isomorphism, without_line
from tests.tiers import slow

PINNED = {
    "PG(2, 9)": "v1-p9-ddf2e6ab202b8ba9dbd9caa8b30ab713",
    "AG(2, 9)": "v1-a9-5533bd8b157531de690082290e396193",
    "Hall 9": "v1-p9-f45573904d9db00de0b17381ee6f34c4",
    "affine Hall 9": "v1-a9-b019a8fd65684b75061cece65c2d4d54",
    "Hughes 9": "v1-p9-938fe62d55fadc2e3e132541b04d8670",
    "dual Hall 16": "v1-p16-8e52f60af1d178b8ba5b7dbaba3d18be",
    "Knuth 16": "v1-p16-1a02a713e48e55a0a48cb01f9105caf4",
    "nearfield 25": "v1-p25-dcb63cd4c6315e4c032e83a12c4577f8",
    "Hughes 25": "v1-p25-4286d46cfa60bcb704afe2840b92180a",
    "derived dual Hall 16": "v1-p16-c1ee3cad992bcb0a73e3fa4df8e54102",
    "derived dual nearfield 25": "v1-p25-0a1a2d0ff998d6b3d4942dcb1ddccd58",
}
"""Certificates of version 1, which never change."""
EXAMPLES = {
    "PG(2, 9)": lambda: planes.projective_plane(9),
    "AG(2, 9)": lambda: planes.affine_plane(9),
    "Hall 9": lambda: planes.hall_plane(9),
    "affine Hall 9": lambda: without_line(planes.hall_plane(9), 0),
    "Hughes 9": lambda: planes.hughes_plane(9),
    "dual Hall 16": lambda: planes.hall_plane(16).dual(),
    "Knuth 16": lambda: knuth_plane(4),
    "nearfield 25": lambda: nearfield_plane(25),
    "Hughes 25": lambda: planes.hughes_plane(25),
    "derived dual Hall 16": lambda: least_symmetric(derived_duals(planes.hall_plane(16))),
    "derived dual nearfield 25": lambda: least_symmetric(derived_duals(nearfield_plane(25))),
}


def least_symmetric(some):
    return min(some, key=lambda plane: planes.automorphisms(plane).order)


def steps_of(plane):
    steps = []
    planes.certificate(plane, progress=lambda done, total: steps.append(done))
    return len(steps)


@pytest.mark.parametrize("name", EXAMPLES)
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_any_numbering_gives_one_form_and_the_pinned_certificate(name, seed):
    plane = EXAMPLES[name]()
    other, form = relabelled(plane, seed), planes.canonical_form(plane)
    assert planes.certificate(plane) == planes.certificate(other) == PINNED[name]
    assert form == planes.canonical_form(other) == planes.canonical_form(form.lines)
    assert is_isomorphism(planes.isomorphism(other, form), other, form)


def test_the_published_planes_and_their_duals_fall_into_their_classes(shared):
    given = [planes.read_plane(shared / row["file"]) for row in PUBLISHED]
    pile = [relabelled(plane, seed) for seed in range(3) for plane in given]
    classes = planes.classify(pile)
    assert classes == [[i, i + len(given), i + 2 * len(given)] for i in range(len(given))]
    for (i, j, _), row in zip(classes, PUBLISHED, strict=True):
        assert is_isomorphism(planes.isomorphism(pile[i], pile[j]), pile[i], pile[j])
        assert (len(planes.classify([pile[i], pile[j].dual()])) == 1) == row["self_dual"]


def test_affine_planes_fall_into_the_orbits_of_the_lines_that_were_taken_out():
    hughes = planes.hughes_plane(9)
    classes = planes.classify(relabelled(without_line(hughes, line)) for line in range(91))
    orbits = planes.automorphisms(hughes).line_orbits
    assert sorted(classes) == sorted(orbit.tolist() for orbit in orbits)


@pytest.mark.slow
def test_classes_and_groups_are_right_without_refinement_or_stabilizers(monkeypatch):
    monkeypatch.setattr(search, "refine", lambda state, before, colours: colours.fill(0))
    monkeypatch.setattr(search, "stabilizer", lambda generators, fixed: generators[:0])
    hughes = planes.hughes_plane(9)
    copies = [relabelled(hughes, seed) for seed in range(3)]
    assert planes.classify([*copies, planes.hall_plane(9)]) == [[0, 1, 2], [3]]
    assert checked_group(copies[0]).order == 33696


@pytest.mark.parametrize(
    ("build", "most"),
    [
        (lambda: nearfield_plane(25), 400),
        (lambda: knuth_plane(4), 400),
        slow(lambda: nearfield_plane(49), 600),
    ],
)
def test_derived_duals_do_not_stall(build, most):
    for plane in derived_duals(build()):
        copies = [relabelled(plane, seed) for seed in range(2)]
        assert max(map(steps_of, copies)) < most
        assert is_isomorphism(planes.isomorphism(*copies), *copies)


@pytest.mark.slow
def test_the_hard_plane_is_a_derived_dual_of_the_nearfield_plane(shared):
    hard = planes.Plane(np.load(shared / "hard/derived_dual_nearfield_49.npz")["lines"])
    assert planes.certificate(hard) in map(planes.certificate, derived_duals(nearfield_plane(49)))
    assert planes.automorphisms(hard).order == 197_568
    assert planes.certificate(hard) == "v1-p49-a290335a469739188881348cbc4a2a05"


@pytest.mark.slow
def test_nor_does_one_of_even_order_whose_fingerprint_is_constant():
    dual = knuth_plane(8).dual()
    plane = planes.derive(dual, planes.derivation_sets(dual)[0])
    assert steps_of(relabelled(plane)) < 1000


def test_a_large_desarguesian_plane_needs_no_table():
    plane = planes.projective_plane(1_000_003, lazy=True)
    assert planes.canonical_form(plane.dual()) == plane
    assert planes.certificate(plane).startswith("v1-p1000003-")


def test_equal_planes_hash_alike():
    built, hall = planes.projective_plane(9), planes.hall_plane(9)
    same = [planes.projective_plane(9, lazy=True), planes.Plane(built.lines), built.dual().dual()]
    assert {built, *same, pickle.loads(pickle.dumps(built)), hall} == {built, hall}
    assert hash(built) != hash(hall)
    assert len({planes.projective_plane(1_000_003, lazy=True) for _ in range(2)}) == 1


def test_changing_a_result_changes_no_later_one():
    hall = planes.hall_plane(9)
    planes.automorphisms(hall).generators[0][:] = planes.isomorphism(hall, hall)[:] = 0
    assert checked_group(hall).order == 311040


def test_classify_names_the_plane_at_fault():
    fano = planes.projective_plane(2)
    assert planes.classify([]) == []
    with pytest.raises(ValueError, match=r"planes\[1\] is not a plane"):
        planes.classify([fano, [[0, 1, 2]] * 7])
    with pytest.raises(LimitError, match=r"planes\[1\].*limit of 81"):
        planes.classify([fano, planes.hall_plane(121)])
    with pytest.raises(TypeError, match="a list of planes"):
        planes.classify(fano)
