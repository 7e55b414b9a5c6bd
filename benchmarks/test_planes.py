import numpy as np
import pytest

from fastcore import planes


@pytest.mark.parametrize("q", [509, 512])
def test_build(race, q):
    race(
        f"`projective_plane({q}).lines`",
        lambda: planes.projective_plane(q, workers=1).lines,
        "`np.full` of that shape",
        lambda: np.full((q * q + q + 1, q + 1), 7, np.int32),
        agree=lambda ours, theirs: ours.nbytes == theirs.nbytes,
        target=1 / 1.5,
    )


def test_verify_exactly(race):
    plane = planes.projective_plane(101)
    a = plane.incidence()
    race(
        "`verify`, exact, order 101",
        lambda: planes.verify(plane, method="exact", workers=1),
        "SciPy `A @ A.T`",
        lambda: a @ a.T,
        agree=lambda verdict, product: verdict.ok and product.nnz == a.shape[0] ** 2,
        target=25,
        rounds=3,
    )


def test_verify_at_random(race):
    plane = planes.projective_plane(509)
    a = plane.incidence(np.uint64)
    x = np.random.default_rng(1).integers(2**64, size=a.shape[0], dtype=np.uint64)
    race(
        "`verify`, random, order 509",
        lambda: planes.verify(plane, method="random", workers=1),
        "SciPy `A @ (A.T @ x)`, matrix built",
        lambda: a @ (a.T @ x),
        agree=lambda verdict, y: verdict.ok and (y == 509 * x + x.sum()).all(),
        target=1,
    )


def test_memory(peak):
    peak(
        "build order 1009 and verify it at random",
        "planes.verify(planes.projective_plane(17), method='random')",
        "assert planes.verify(planes.projective_plane(1009))",
        limit=5e9,
    )
