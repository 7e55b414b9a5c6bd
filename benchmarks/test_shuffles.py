import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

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


def test_audit(race):
    n, count, rng = 8, 4 * 10**6, np.random.default_rng(1)
    rows = np.tile(np.arange(n), (2**14, 1))

    def by_numpy():
        counts = np.zeros(math.factorial(n), np.int64)
        for start in range(0, count, len(rows)):  # In parts that stay in the cache.
            columns = rng.permuted(rows, axis=1, out=rows)[: count - start].T.astype(np.uint8, "C")
            ranks = np.zeros(columns.shape[1], np.int32)
            for i in range(n - 1):
                ranks = ranks * (n - i) + (columns[i + 1 :] < columns[i]).sum(
                    axis=0, dtype=np.uint8
                )
            counts += np.bincount(ranks, minlength=len(counts))
        return stats.chisquare(counts).pvalue

    race(
        '`audit("fisher-yates")`, 8 items, every test',
        lambda: shuffles.audit("fisher-yates", n=n, samples=count, rng=1, workers=1),
        "NumPy: `permuted`, rank, `bincount`, one test",
        by_numpy,
        agree=lambda audit, pvalue: audit.ok and not audit.skipped and pvalue > 1e-6,
        target=3,
        per=(count, "shuffle"),
    )


def test_read_log(race):
    np.savetxt("log.txt", shuffles.permutations(52, 200_000, rng=1), "%d")
    race(
        "`read_log`, 200,000 rows of 52 integers",
        lambda: shuffles.read_log("log.txt"),
        "`numpy.loadtxt`",
        lambda: np.loadtxt("log.txt", np.int64),
        agree=np.array_equal,
        target=1,
        per=(200_000, "row"),
    )


def test_log_memory(peak):
    for name, parts in ("short.txt", 1), ("long.txt", 10):
        with Path(name).open("wb") as log:
            for seed in range(parts):
                text = np.full((10**6, 20), ord(" "), np.uint8)
                text[:, ::2], text[:, -1] = shuffles.permutations(10, 10**6, rng=seed) + 48, 10
                log.write(text.tobytes())
    peak(
        "`audit` of a log of 10⁷ rows of 10 items, after one of 10⁶",
        "from pathlib import Path; assert shuffles.audit(Path('short.txt'))",
        "assert shuffles.audit(Path('long.txt'))",
        limit=20e6,
    )
