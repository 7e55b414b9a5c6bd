import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import planes
from fastcore.errors import LimitError
from tests.naive.planes import NaiveField
from tests.tiers import slow

LARGE = [2**31 - 1, 2**24, 3**13, 4093**2]


@pytest.mark.parametrize("q", [2, 3, 4, 7, 8, 9, 25, 27])
def test_every_sum_product_and_power(q):
    gf = planes.Field(q)
    naive, a, b = NaiveField(gf), np.arange(q)[:, None], np.arange(q)
    assert gf.add(a, b).tolist() == [[naive.add(x, y) for y in range(q)] for x in range(q)]
    assert gf.multiply(a, b).tolist() == [[naive.times(x, y) for y in range(q)] for x in range(q)]
    assert (gf.add(gf.subtract(a, b), b) == a).all()
    assert (gf.multiply(gf.divide(a, b[1:]), b[1:]) == a).all()
    powers = gf.power(a, np.arange(2 * q + 1))
    assert (powers[:, 0] == 1).all()
    assert (powers[:, 1:] == gf.multiply(powers[:, :-1], a)).all()
    assert (gf.multiply(gf.power(a[1:], -b), powers[1:, :q]) == 1).all()


@pytest.mark.parametrize("q", [slow(q) if q == 4093**2 else q for q in LARGE])
@given(data=st.data())
def test_large_fields(q, data):
    gf = planes.Field(q)
    a, b = (data.draw(st.integers(low, q - 1)) for low in (0, 1))
    naive, k = NaiveField(gf), data.draw(st.integers(-(10**30), 10**30))
    assert (gf.add(a, b), gf.multiply(a, b)) == (naive.add(a, b), naive.times(a, b))
    assert (naive.add(gf.subtract(a, b), b), naive.times(gf.divide(a, b), b)) == (a, a)
    assert gf.power(b, k + 1) == naive.times(gf.power(b, k), b)
    assert type(gf.add(np.int64(a), b)) is int


def test_a_field_is_known_by_its_order():
    gf = planes.Field(9)
    assert (gf.q, gf.p, gf.degree, gf.polynomial, repr(gf)) == (9, 3, 2, 14, "Field(9)")
    assert {pickle.loads(pickle.dumps(gf)), planes.Field(9.0)} == {gf}


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda gf: planes.Field(6), ValueError, "nearest are 5 and 7"),
        (lambda gf: planes.Field(2**25), LimitError, "16,777,216"),
        (lambda gf: planes.Field(2**31 + 11), LimitError, "2,147,483,647"),
        (lambda gf: gf.add(9, 1), ValueError, "a must be from 0 to 8"),
        (lambda gf: gf.multiply(1, [-1]), ValueError, "b must be from 0 to 8"),
        (lambda gf: gf.add(True, 1), TypeError, "a must be an integer"),
        (lambda gf: gf.add([1, 2], [1, 2, 3]), ValueError, "do not broadcast"),
        (lambda gf: gf.divide(1, 0), ZeroDivisionError, "b must not be 0"),
        (lambda gf: gf.power([0, 1], -1), ZeroDivisionError, "negative power"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call(planes.Field(9))
