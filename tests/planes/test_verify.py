import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from fastcore import planes
from fastcore.planes._verify import bad_pairs
from tests.naive import planes as naive

METHODS = ["exact", "random"]


def changed_point(lines, a, b):
    lines[a, 0] = np.setdiff1d(lines[b], lines[a])[0]


def repeated_point(lines, a, b):
    lines[a, 0] = lines[a, -1]


def repeated_line(lines, a, b):
    lines[a] = lines[b]


def exchanged_points(lines, a, b):
    i, j = np.argmin(np.isin(lines[a], lines[b])), np.argmin(np.isin(lines[b], lines[a]))
    lines[a, i], lines[b, j] = lines[b, j], lines[a, i]


def point_too_large(lines, a, b):
    lines[a, -1] = lines.max() + 1


def negative_point(lines, a, b):
    lines[a, 0] = -1


def point_that_int32_would_wrap(lines, a, b):
    lines[a, 1] += 2**32


FAULTS = [
    changed_point,
    repeated_point,
    repeated_line,
    exchanged_points,
    point_too_large,
    negative_point,
    point_that_int32_would_wrap,
]


def affine_part(q):
    lines = planes.projective_plane(q).lines
    return lines[:-1, :-1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("q", [3, 4, 32])
@pytest.mark.parametrize("affine", [False, True])
def test_planted_faults_are_caught_with_a_true_witness(method, fault, q, affine, monkeypatch):
    monkeypatch.setattr(bad_pairs, "CELLS_PER_CHUNK", 2**12)
    sound = affine_part(q) if affine else planes.projective_plane(q).lines
    assert planes.verify(sound, method=method)
    last = len(sound) - 1
    for a, b in (0, last), (last, last - 1), (last // 2, 1), (min(511, last - 1), min(512, last)):
        lines = sound.astype(np.int64)
        fault(lines, a, b)
        verdict = planes.verify(lines, method=method, rng=a)
        assert not verdict
        assert naive.is_true_witness(verdict.witness, lines.tolist(), sound.max() + 1, affine)


@given(
    st.sampled_from([2, 3, 4]), st.integers(0, 2**32), st.integers(0, 2), st.sampled_from(METHODS)
)
def test_relabelled_and_damaged_planes_match_the_axioms(q, seed, changes, method):
    rng = np.random.default_rng(seed)
    lines = planes.projective_plane(q).lines
    lines = rng.permuted(rng.permutation(rng.permutation(len(lines))[lines]), axis=1)
    lines.flat[rng.integers(lines.size, size=changes)] = rng.integers(len(lines), size=changes)
    verdict = planes.verify(lines, method=method, rng=seed)
    assert verdict.ok == naive.is_projective(lines.tolist())
    assert verdict.ok or naive.is_true_witness(verdict.witness, lines.tolist(), len(lines))


def test_lines_that_all_meet_in_one_point_are_no_plane():
    lines = [[0, 1 + i % 6, 1 + (i + 1) % 6] for i in range(7)]
    assert not any(planes.verify(lines, method=method) for method in METHODS)


def test_every_form_of_input():
    plane = planes.projective_plane(3)
    matrix = plane.incidence()
    for form in (
        plane.lines.tolist(),
        list(map(set, plane.lines.tolist())),
        np.asfortranarray(plane.lines, np.uint8),
        plane.lines.astype(float),
        matrix,
        matrix.T,
        sparse.coo_matrix(matrix),
        matrix.toarray(),
        matrix.toarray().astype(bool).tolist(),
        matrix.toarray().astype(float),
    ):
        assert planes.verify(form).reason == "a projective plane of order 3"


def test_malformed_input_is_a_failed_verdict():
    plane = planes.projective_plane(3)
    heavy, light = plane.incidence(), plane.incidence()
    heavy.data[9], light.data[9] = 2, 0
    ragged = plane.lines.tolist()
    ragged[2].pop()
    for form in heavy, light, ragged:
        assert planes.verify(form).witness == (2,)
    assert light.nnz == 52  # The user's matrix is left alone.
    assert "order 3 has 13" in planes.verify(plane.lines[1:]).reason
    assert (
        "14 columns" in planes.verify(np.pad(plane.incidence().toarray(), [(0, 0), (0, 1)])).reason
    )
    assert not planes.verify([[0, 1], [1, 2], [0, 2]])
    assert not planes.verify(plane, affine=True)
    assert not planes.verify(affine_part(3), affine=False)
