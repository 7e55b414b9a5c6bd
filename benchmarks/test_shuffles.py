import numpy as np
import pytest

from fastcore import shuffles


@pytest.mark.parametrize(("n", "target"), [(16, 8), (52, 6)])
def test_permutations(race, n, target):
    count, rng = 10**6, np.random.default_rng(1)
    rows = np.tile(np.arange(n), (count, 1))
    race(
        f"`permutations` as uint8, {n} items",
        lambda: shuffles.permutations(n, count, dtype=np.uint8, workers=1),
        "NumPy `permuted` on int64, in place",
        lambda: rng.permuted(rows, axis=1, out=rows),
        agree=lambda ours, theirs: np.array_equal(np.sort(ours), np.sort(theirs)),
        target=target,
        per=(count, "shuffle"),
    )


def test_audit_memory(peak):
    peak(
        "`audit` of 10⁸ shuffles of 8 items, after one of 10⁷",
        "shuffles.audit('fisher-yates', n=8, samples=10**7)",
        "shuffles.audit('fisher-yates', n=8, samples=10**8)",
        limit=50e6,
    )
