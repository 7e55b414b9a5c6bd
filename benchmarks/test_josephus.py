import tracemalloc
from collections import deque

import numpy as np
import pytest

from fastcore import josephus
from fastcore.errors import LimitError
from fastcore.josephus import Steps

WALK = "C: the recurrence with jumps"


def c_survivors(c, n, k):
    n, k = (np.ascontiguousarray(array) for array in np.broadcast_arrays(n, k))
    seats = np.empty(n.shape, np.int64)

    def run():
        c.survivors(n.size, n.ctypes.data, k.ctypes.data, seats.ctypes.data)
        return seats

    return run


def test_one_survivor(race, c):
    race(
        "`survivor(10**18, 10**6)`",
        lambda: josephus.survivor(10**18, 10**6),
        WALK,
        lambda: c.survivor(10**18, 10**6),
        agree=np.array_equal,
        target=2,
    )


@pytest.mark.parametrize(
    ("work", "n", "k", "target"),
    [
        (
            "a million random n < 10¹⁸, k = 3",
            np.random.default_rng(1).integers(1, 10**18, 10**6),
            3,
            100,
        ),
        ("n = 10⁴, k = 1 to 20,000", 10**4, np.arange(1, 20_001), 20),
        (
            "a grid of n and k from 1 to 1,000",
            np.arange(1, 1001)[:, None],
            np.arange(1, 1001),
            None,
        ),
    ],
    ids=["many n", "many k", "grid"],
)
def test_many_survivors(race, c, work, n, k, target):
    race(
        f"`survivor`, {work}",
        lambda: josephus.survivor(n, k, workers=1),
        "the same C in a loop",
        c_survivors(c, n, k),
        agree=np.array_equal,
        target=target,
        per=(np.broadcast(n, k).size, "query"),
        rounds=5,
    )


def by_loop(n, k):
    place = 0
    for size in range(2, n + 1):
        place = (place + k) % size
    return place + 1


def by_popping(n, k):
    circle, at, gone = list(range(1, n + 1)), 0, []
    while circle:
        at = (at + k - 1) % len(circle)
        gone.append(circle.pop(at))
    return gone


N, K = np.int64(41), np.int64(3)
LOOP, LIST = "the plain Python loop", "popping from a Python list"


def repeated(call, times=10**4):
    return lambda: deque((call() for _ in range(times)), 1)


@pytest.mark.parametrize(
    ("work", "ours", "baseline", "theirs"),
    [
        ("`survivor(41, 3)`", lambda: josephus.survivor(41, 3), LOOP, lambda: by_loop(41, 3)),
        (
            "The same with NumPy integers",
            lambda: josephus.survivor(N, K),
            LOOP,
            lambda: by_loop(41, 3),
        ),
        (
            "`eliminated(41, 3, 40)`",
            lambda: josephus.eliminated(41, 3, 40),
            LIST,
            lambda: by_popping(41, 3)[39],
        ),
        (
            "`elimination_index(41, 3, 16)`",
            lambda: josephus.elimination_index(41, 3, 16),
            LIST,
            lambda: by_popping(41, 3).index(16) + 1,
        ),
        ("`order(41, 3)`", lambda: josephus.order(41, 3), LIST, lambda: by_popping(41, 3)),
    ],
    ids=range(5),
)
def test_small_calls(race, work, ours, baseline, theirs):
    race(
        work,
        repeated(ours),
        baseline,
        repeated(theirs),
        agree=np.array_equal,
        target=1,
        per=(10**4, "call"),
    )


@pytest.mark.parametrize(
    ("work", "n", "baseline", "other", "target"),
    [
        ("`survivor(41.0, 3)`", 41.0, "`survivor(41, 3)`", 41, 1 / 10),
        ("`survivor([[10, 20, 41]], 3)`", [[10, 20, 41]], "the flat list", [10, 20, 41], 1 / 2),
        ("513 small queries", np.arange(513) % 99 + 1, "512", np.arange(512) % 99 + 1, 1 / 1.5),
    ],
    ids=range(3),
)
def test_neighbours_of_small_calls(race, work, n, baseline, other, target):
    race(
        work,
        repeated(lambda: josephus.survivor(n, 3)),
        baseline,
        repeated(lambda: josephus.survivor(other, 3)),
        agree=lambda ours, theirs: np.array_equal(np.ravel(ours)[:512], np.ravel(theirs)),
        target=target,
        per=(10**4, "call"),
    )


MANY = np.random.default_rng(1).integers(1, 10**18, 10**6)
THREES, MIXED = np.full(10**6, 3), np.random.default_rng(2).integers(2, 50, 10**6)


@pytest.mark.parametrize(
    ("work", "n", "k", "target"),
    [
        ("k an array of 3s", MANY, THREES, 1 / 4),
        ("k = [2, 3] broadcast", MANY[:, None], np.array([2, 3]), 1 / 4),
        ("each with a random k from 2 to 49", MANY, MIXED, 1 / 15),
        ("as `eliminated(n, 3, -1)`", MANY, None, 1 / 4),
    ],
    ids=range(4),
)
def test_few_k(race, c, work, n, k, target):
    def ours():
        return (
            josephus.eliminated(n, 3, -1, workers=1)
            if k is None
            else josephus.survivor(n, k, workers=1)
        )

    answers = ours().size
    race(
        f"A million random n < 10¹⁸, {work}",
        ours,
        "`survivor` with k = 3",
        lambda: josephus.survivor(MANY, 3, workers=1),
        agree=lambda seats, _: np.array_equal(seats, c_survivors(c, n, 3 if k is None else k)()),
        target=target,
        per=(answers, "query"),
        scale=answers // len(MANY),
    )


SIZES = {"rising": np.arange(1, 10**6 + 1), "random": MANY, "huge": 10**10_000}


def is_inverted(n, rule, j, seats, start=None):
    """Check some leavers by `elimination_index`, which walks the other way."""
    n, seats = (np.ravel(np.array(each))[::997] for each in (n, seats))
    return np.array_equal(josephus.elimination_index(n, rule, seats, start=start), n + 1 + j)


@pytest.mark.parametrize(
    ("work", "sizes", "rule", "j", "start"),
    [
        ("n = 1 to 10⁶ under `Steps([3], first=[2])`", "rising", Steps([3], first=[2]), -1, None),
        ("The same under `Steps([2, 7, 1, 8, 2])`", "rising", Steps([2, 7, 1, 8, 2]), -1, None),
        ("A million random n < 10¹⁸ under `Steps([2, 3])`", "random", Steps([2, 3]), -1, None),
        ("The same for j = -5 and `start=7`", "random", Steps([2, 3]), -5, 7),
        ("n = 10¹⁰⁰⁰⁰ under `Steps([2, 3])`", "huge", Steps([2, 3]), -1, None),
        (
            "The same under `Steps([-4, -1], first=[9])`",
            "huge",
            Steps([-4, -1], first=[9]),
            -1,
            None,
        ),
    ],
    ids=range(6),
)
def test_patterns(race, work, sizes, rule, j, start):
    n = SIZES[sizes]
    race(
        work,
        lambda: josephus.eliminated(n, rule, j, start=start, workers=1),
        "k = 3",
        lambda: josephus.eliminated(n, 3, j, start=start, workers=1),
        agree=lambda seats, _: is_inverted(n, rule, j, seats, start),
        target=1 / 10,
    )


@pytest.mark.parametrize(
    ("work", "n", "pattern", "calls"),
    [
        ("`survivor(10**18, Steps([-3]))`", 10**18, [3], 1000),
        ("`survivor(10**18, Steps([-2, -3]))`", 10**18, [2, 3], 1000),
        ("A million random n < 10¹⁸ under `Steps([-3])`", MANY, [3], 1),
    ],
    ids=range(3),
)
def test_backward_steps(race, work, n, pattern, calls):
    backward, forward = Steps(-step for step in pattern), Steps(pattern)
    race(
        work,
        repeated(lambda: josephus.survivor(n, backward, workers=1), calls),
        f"its mirror, `Steps({pattern})`",
        repeated(lambda: josephus.survivor(n, forward, workers=1), calls),
        agree=lambda ours, theirs: not np.any((ours[0] + theirs[0] - 2) % n),
        target=1 / 2,
        per=(calls, "call"),
    )


def test_k_past_64_bits(race):
    race(
        "`survivor(10**6, 2**63)`",
        lambda: josephus.survivor(10**6, 2**63),
        "the same with k one less",
        lambda: josephus.survivor(10**6, 2**63 - 1),
        agree=lambda *seats: seats == (by_loop(10**6, 2**63), by_loop(10**6, 2**63 - 1)),
    )


def test_least_k(race, c):
    race(
        "`least_k(26, last=range(1, 14))`",
        lambda: josephus.least_k(26, last=range(1, 14), workers=1),
        "C: try each k, stop at the first wrong leaver",
        lambda: c.least_k(26, 13),
        agree=int.__eq__,
        target=1.5,
    )


@pytest.mark.parametrize(
    ("rule", "spelled", "second", "target"),
    [
        (Steps([1000, 1001]), "Steps([1000, 1001])", 2001, 1 / 1.3),
        (josephus.Line(1000), "Line(1000)", 2000, None),
    ],
)
def test_order_by_rule(race, rule, spelled, second, target):
    race(
        f"`order(10**7, {spelled})`",
        lambda: josephus.order(10**7, rule),
        "`order(10**7, 1000)`",
        lambda: josephus.order(10**7, 1000),
        agree=lambda ours, plain: (ours[1], ours.sum()) == (second, plain.sum()),
        target=target,
        per=(10**7, "seat"),
        rounds=3,
    )


def test_huge_survivor(race):
    n, k = 10**30_000, 3

    def by_ceilings():
        d, end = 1, (k - 1) * n
        while d <= end:
            d -= d // (1 - k)
        return k * n + 1 - d

    race(
        "`survivor(10**30_000, 3)`",
        lambda: josephus.survivor(n, k),
        "ceiling iteration on Python integers",
        by_ceilings,
        agree=int.__eq__,
        target=25,
        rounds=3,
    )


@pytest.mark.parametrize(("k", "target"), [(2, 8), (7, 8), (1000, 8), (1_000_003, 5)])
def test_order(race, c, k, target):
    def by_fenwick():
        seats = np.empty(10**7, np.int32)
        c.order(len(seats), k, seats.ctypes.data)
        return seats

    race(
        f"`order(10**7, {k:_})` as int32",
        lambda: josephus.order(10**7, k, dtype=np.int32),
        "C: Fenwick descent",
        by_fenwick,
        agree=np.array_equal,
        target=target,
        per=(10**7, "seat"),
        rounds=2,
    )


@pytest.mark.parametrize("k", [2, 1_000_003])
def test_order_memory(peak, k):
    peak(
        f"`order(10**8, {k:_})` as int32, a result of 400 MB",
        f"josephus.order(10**5, {k}, dtype=np.int32)",
        f"josephus.order(10**8, {k}, dtype=np.int32)",
        limit=800e6,
    )


@pytest.mark.parametrize("function", ["survivor", "eliminated", "elimination_index"])
def test_refusal(benchmark, function):
    rng = np.random.default_rng(1)
    n, k = rng.integers(10**17, 10**18, 5 * 10**6), rng.integers(3, 10**9, 5 * 10**6)
    arguments = (n, k) if function == "survivor" else (n, k, n - 1)

    def refuse():
        with pytest.raises(LimitError):
            getattr(josephus, function)(*arguments)

    benchmark.pedantic(refuse, rounds=3, warmup_rounds=1)
    tracemalloc.start()
    refuse()
    _, size = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    seconds, given = benchmark.stats["min"], sum(array.nbytes for array in arguments)
    benchmark.extra_info.update(
        work=f"`{function}` refuses five million mixed queries",
        figure=f"{seconds:.2f} s, {size / 1e6:.0f} MB",
        target="under 0.5 s, and less memory than its arguments take",
        met=seconds < 0.5 and size < given,
    )
