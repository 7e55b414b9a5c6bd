import numpy as np
import pytest

from fastcore import josephus
from fastcore.josephus._methods import laps
from tests.naive import josephus as naive


@pytest.mark.parametrize("n", [1, 63, 64, 65, 2048, 2049, 32768, 32769])
@pytest.mark.parametrize("k", [1, 2, 7, laps.MAX_K, laps.MAX_K + 1, 5000, 2**63 - 1, 10**30])
def test_both_methods_and_every_depth_of_tree(n, k):
    start = n // 3
    assert josephus.order(n, k, start=start, base=0).tolist() == naive.order(n, k, start, 0)


@pytest.mark.parametrize("short", [0, 1])
@pytest.mark.parametrize("k", [1, 2, 7, laps.MAX_K, laps.MAX_K + 1])
def test_both_sides_of_the_switch_to_laps(k, short):
    n = k * laps.MIN_LAP - short
    assert josephus.order(n, k, start=n // 3, base=0).tolist() == naive.order(n, k, n // 3, 0)


@pytest.mark.parametrize("k", [2, 3, 1000])
def test_circles_of_several_chunks(k):
    n = 2**22 + 5
    seats = josephus.order(n, k, dtype=np.int32)
    assert (np.sort(seats) == np.arange(1, n + 1)).all()
    for j in [*range(1, n, 150_001), n - 1, n]:
        assert seats[j - 1] == naive.by_counting(n, k, j)


@pytest.mark.parametrize(("dtype", "n"), [(np.uint8, 255), (np.int8, 127), (np.int16, 32767)])
def test_the_narrowest_dtype_is_filled_to_its_brim(dtype, n):
    seats = josephus.order(n, 3, start=n, dtype=dtype)
    assert (seats.dtype, seats.tolist()) == (dtype, naive.order(n, 3, n))
    with pytest.raises(ValueError, match="dtype"):
        josephus.order(n + 1, 3, dtype=dtype)
