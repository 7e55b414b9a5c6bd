import gzip
import math
from pathlib import Path

import numpy as np
import pytest
from numba import njit
from scipy import stats

from fastcore import kernels, memory, shuffles
from tests.naive import stream


def are_fair_shuffles(rows):
    """Say whether each row is a permutation, and each item is as often in one place as another."""
    n = rows.shape[1]
    counts = np.array([np.bincount(place, minlength=n) for place in rows.T])
    statistic = stats.chisquare(counts, axis=None).statistic * (n - 1) / n
    return (np.sort(rows) == np.arange(n)).all() and stats.chi2.sf(statistic, (n - 1) ** 2) > 1e-6


@pytest.mark.parametrize(("n", "target"), [(16, 8), (52, 6)])
def test_permutations(race, n, target):
    """The generators differ, so the sides agree in distribution, and ours with its definition."""
    count, rng = 10**6, np.random.default_rng(1)
    rows = np.tile(np.arange(n), (count, 1))

    def agree(ours, theirs):
        samples = range(0, count, 997)
        defined = [stream.shuffle("fisher-yates", n, 1, sample) for sample in samples]
        return ours[samples].tolist() == defined and all(map(are_fair_shuffles, (ours, theirs)))

    race(
        f"`permutations` as uint8, {n} items",
        lambda: shuffles.permutations(n, count, dtype=np.uint8, rng=1, workers=1),
        "NumPy `permuted` on int64, in place",
        lambda: rng.permuted(rows, axis=1, out=rows),
        agree=agree,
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

    def chi_square(parts):
        counts = np.zeros(math.factorial(n), np.int64)
        for part in parts:
            columns = part.T.astype(np.uint8, "C")
            ranks = np.zeros(len(part), np.int32)
            for i in range(n - 1):
                ranks = ranks * (n - i) + (columns[i + 1 :] < columns[i]).sum(
                    axis=0, dtype=np.uint8
                )
            counts += np.bincount(ranks, minlength=len(counts))
        return stats.chisquare(counts)

    def by_numpy():
        starts = range(0, count, len(rows))  # In parts that stay in the cache.
        return chi_square(rng.permuted(rows, axis=1, out=rows)[: count - at] for at in starts)

    def agree(audit, theirs):
        """Both pass their own shuffles, and on ours both find the same statistic."""
        on_ours = chi_square([shuffles.permutations(n, count, dtype=np.uint8, rng=1)])
        same = math.isclose(audit.tests["orderings"].statistic, on_ours.statistic)
        return same and audit.ok and not audit.skipped and theirs.pvalue > 1e-6

    race(
        '`audit("fisher-yates")`, 8 items, every test',
        lambda: shuffles.audit("fisher-yates", n=n, samples=count, rng=1, workers=1),
        "NumPy: `permuted`, rank, `bincount`, one test",
        by_numpy,
        agree=agree,
        target=2,
        per=(count, "shuffle"),
    )


def test_audit_of_a_deck(race):
    n, count, rng = 52, 10**6, np.random.default_rng(1)
    rows, cells = np.tile(np.arange(n), (2**11, 1)), n * np.arange(n)

    def by_numpy():
        starts = range(0, count, len(rows))  # In parts that stay in the cache.
        parts = (rng.permuted(rows, axis=1, out=rows)[: count - at] for at in starts)
        return sum(np.bincount((part + cells).ravel(), minlength=n * n) for part in parts)

    race(
        '`audit("fisher-yates")`, 52 items, every test',
        lambda: shuffles.audit("fisher-yates", n=n, samples=count, rng=1, workers=1),
        "NumPy: `permuted`, and one `bincount` of places",
        by_numpy,
        agree=lambda audit, table: audit.ok and audit.positions.sum() == table.sum(),
        target=1,
        per=(count, "shuffle"),
    )


def test_audit_of_hands(race):
    n, hand, count = 52, 5, 10**6
    hands = shuffles.permutations(n, count, dtype=np.uint8, rng=1)[:, :hand].astype(np.int64)
    first, second = np.triu_indices(hand, 1)

    def by_numpy():
        places = np.bincount((hands + n * np.arange(hand)).ravel())
        return places, np.bincount((hands[:, first] * n + hands[:, second]).ravel())

    race(
        "`audit` of an array of hands, 5 of 52, every test",
        lambda: shuffles.audit(hands, n=n, hand=hand),
        "NumPy: a `bincount` of places and one of pairs",
        by_numpy,
        agree=lambda audit, tables: np.array_equal(audit.positions.ravel(), tables[0]),
        per=(count, "hand"),
    )


@pytest.mark.parametrize(("spelled", "n", "target"), [("10⁵", 10**5, None), ("10⁷", 10**7, 1 / 3)])
def test_audit_of_one_permutation(race, spelled, n, target):
    rng = np.random.default_rng(1)
    row = rng.permutation(n)
    race(
        f"`audit` of one permutation of {spelled} items",
        lambda: shuffles.audit(row),
        "`Generator.permutation` making it",
        lambda: rng.permutation(n),
        agree=lambda audit, theirs: audit.ok and shuffles.audit(theirs).ok,
        target=target,
    )


def test_memory_of_one_permutation(peak):
    peak(
        "`audit` of one permutation of 10⁸ items, which takes 400 MB as int32",
        "shuffles.audit(np.arange(10**4, dtype=np.int32))\n"
        "row = np.arange(10**8, dtype=np.int32)\nnp.random.default_rng(1).shuffle(row)",
        "assert shuffles.audit(row)",
        limit=800e6,
    )


@pytest.mark.parametrize(
    ("what", "spelling", "dtype", "rows"),
    [
        ("integers", "%d", np.int64, 200_000),
        ("floats, as `savetxt` writes them", "%.18e", np.float64, 50_000),
        ("text labels", "c%d", str, 100_000),
    ],
)
def test_read_log(race, what, spelling, dtype, rows):
    np.savetxt("log.txt", shuffles.permutations(52, rows, rng=1), spelling)
    race(
        f"`read_log`, {rows:,} rows of 52 {what}",
        lambda: shuffles.read_log("log.txt"),
        "`numpy.loadtxt`",
        lambda: np.loadtxt("log.txt", dtype),
        agree=np.array_equal,
        target=0.4,
        per=(rows, "row"),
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


def test_gzipped_log_memory(peak):
    for name, parts in ("short.gz", 1), ("long.gz", 10):
        with gzip.open(name, "wb", compresslevel=1) as log:
            for seed in range(parts):
                text = np.full((300_000, 20), ord(" "), np.uint8)
                text[:, ::2], text[:, -1] = shuffles.permutations(10, len(text), rng=seed) + 65, 10
                log.write(text.tobytes())
    peak(
        "`audit` of a gzipped log of 3·10⁶ rows of 10 letters, after a tenth of that",
        "from pathlib import Path; assert shuffles.audit(Path('short.gz'))",
        "assert shuffles.audit(Path('long.gz'))",
        limit=20e6,
    )


@njit(nogil=True)
def opening_pairs(pairs, games):
    board, found = np.empty(2 * pairs, np.uint8), 0
    for game in range(games):
        kernels.deal(1, game, board)
        found += board[0] == board[1]
    return found


@pytest.mark.parametrize("pairs", [8, 26])
def test_a_users_loop_over_deal(race, c, pairs):
    games = 10**6

    def agree(ours, theirs):
        """The generators differ, so C agrees in distribution, and ours with `memory.deal`."""
        boards = memory.deal(pairs, games, dtype=np.uint8, rng=1)
        is_fair = stats.binomtest(theirs, games, 1 / (2 * pairs - 1)).pvalue > 1e-6
        return is_fair and ours == np.sum(boards[:, 0] == boards[:, 1])

    race(
        f"A user's `@njit` loop over `kernels.deal`, {pairs} pairs",
        lambda: opening_pairs(pairs, games),
        "C: Fisher-Yates on xoshiro256++",
        lambda: c.opening_pairs(pairs, games),
        agree=agree,
        per=(games, "board"),
    )
