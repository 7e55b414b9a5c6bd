import hashlib

import numpy as np
import pytest

from fastcore import planes
from fastcore.planes._orders import prime_power
from tests.naive import planes as naive

PRIMES = [p for p in range(2, 129) if all(p % d for d in range(2, p))]
ORDERS = sorted(p**e for p in PRIMES for e in range(1, 8) if p**e <= 128)


def test_every_prime_power_to_128_builds_and_verifies_exactly():
    assert [q for q in range(129) if prime_power(q)] == ORDERS
    for q in ORDERS:
        plane = planes.projective_plane(q)
        verdict = planes.verify(plane)
        assert (verdict.ok, verdict.method, verdict.error_bound) == (True, "exact", 0)
        assert (plane.order, plane.lines.dtype, plane.lines.flags.writeable) == (q, np.int32, False)


@pytest.mark.parametrize("q", [2, 3, 4, 5, 7, 8, 9, 13, 16, 17])
def test_the_axioms_hold(q):
    assert naive.is_projective(planes.projective_plane(q).lines.tolist())


@pytest.mark.parametrize("q", [131, 243, 256])
def test_large_orders_verify_at_random_with_any_number_of_threads(q):
    plane = planes.projective_plane(q, workers=2)
    assert plane == planes.projective_plane(q, workers=1)
    verdict = planes.verify(plane)
    assert (verdict.ok, verdict.method) == (True, "random")
    assert 0 < verdict.error_bound <= 2**-50


@pytest.mark.parametrize(("p", "degree"), [(2, 4), (3, 3), (5, 2)])
@pytest.mark.slow
def test_fields_and_numbering_match_galois(p, degree):
    galois = pytest.importorskip("galois")
    polynomial = galois.primitive_poly(p, degree, method="min")
    assert planes.Field(p**degree).polynomial == int(polynomial)
    q = p**degree
    gf = galois.GF(q, irreducible_poly=polynomial, compile="python-calculate", verify=False)
    m, b, x = (gf(axis) for axis in np.ogrid[:q, :q, :q])
    expected = np.arange(q) * q + np.array(m * x + b, int)
    assert (planes.projective_plane(q).lines[: q * q, :q] == expected.reshape(-1, q)).all()


def test_the_numbering_never_changes():
    digest = hashlib.sha256()
    for q in ORDERS[:27]:
        digest.update(planes.projective_plane(q).lines.astype("<i4").tobytes())
    assert digest.hexdigest()[:16] == "2f6c959a7d38988a"


@pytest.mark.parametrize(("q", "near"), [(6, "5 and 7"), (10, "9 and 11"), (1000, "997 and 1009")])
def test_other_orders_name_the_nearest(q, near):
    with pytest.raises(ValueError, match=f"prime power.*{near}"):
        planes.projective_plane(q)


def test_incidence():
    matrix = planes.projective_plane(4).incidence(dtype=np.float32)
    assert (matrix.format, matrix.dtype) == ("csr", np.float32)
    assert ((matrix @ matrix.T).toarray() == 4 * np.eye(21) + 1).all()
    with pytest.raises(ValueError, match="from 0 to 6"):
        planes.Plane(planes.projective_plane(2).lines + 1).incidence()
