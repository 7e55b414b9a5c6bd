"""What a query costs, in *steps* of the 64-bit walk, and the limit on it."""

import math
import numbers
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, WholeArray
from fastcore._core.text import argument
from fastcore._run import check_workers
from fastcore.errors import LimitError

MAX_STEPS = 10**11
GLANCE = 2**22
"""A moment's work."""
ORDER_STEPS_A_SEAT = 10
MAX_ORDERED = 10**8
"""The most people whose whole order is made to answer queries."""

_INTERPRETED = 50  # About how many compiled steps cost as much as one lap past 64 bits.


def steps(n: WholeArray | int, k: WholeArray | int, size: WholeArray | int) -> FloatArray:
    """Estimate the steps between circles of `size` and `n` people, for 64-bit integers."""
    between, step = np.subtract(n, size).astype(float), np.asarray(k, float)
    singly = np.clip(np.subtract(k, size), 0, between)
    laps = (step - 1) * np.log1p((between - singly) / np.maximum(size, step))
    return np.asarray(np.minimum(between, singly + laps) + 1)


def exact_steps(n: int, k: int, size: int) -> int:
    """Estimate like `steps`, for one query on integers of any size."""
    if n <= k:
        return n - size + 1
    low = max(size, k)
    if n < 2 * low:  # Logarithms would cancel.
        laps = (k - 1) * (n - low) // low
    else:
        laps = (k - 1) * round(1024 * (math.log(n) - math.log(low))) // 1024
    return low - size + laps + 1


def huge_steps(n: int, k: int, size: int) -> int:
    """Estimate the cost of one query past 64 bits, whose steps are interpreted."""
    return 1 if k <= 2 else exact_steps(n, k, size) * (_INTERPRETED + k.bit_length() // 64)


def interpreted_step(n: int) -> int:
    """Estimate the cost of one step of a kernel that is interpreted, on numbers as large as `n`."""
    return 3 * _INTERPRETED + n.bit_length() // 16


def check_limit(max_steps: object) -> int:
    """Return a user's ``max_steps=``. Any whole float will do, as it need not be exact."""
    if isinstance(max_steps, float) and max_steps.is_integer():
        max_steps = int(max_steps)
    return checks.integer("max_steps", max_steps)


def require(estimate: float, max_steps: int, work: str, *, bound: str = "about") -> None:
    """Refuse work that passes the limit."""
    if estimate > max_steps:
        option = argument("max_steps")
        raise LimitError(
            f"{work} takes {bound} {checks.roughly(estimate)} steps, past {option}="
            f"{checks.roughly(max_steps)}; raise {option} to wait for it, at a few seconds "
            "for each 1e9 steps"
        )


def describe(n: object, k: object, queries: int = 1) -> str:
    """Name some work by its costliest query."""
    count = f"k={checks.show(k)}" if isinstance(k, numbers.Integral) else type(k).__name__
    one = f"n={checks.show(n)} with {count}"
    return one if queries == 1 else f"an array of {queries:,} queries, such as {one},"


class Budget(NamedTuple):
    """The steps and the threads that an array of queries may use."""

    max_steps: int
    workers: int

    @classmethod
    def check(cls, max_steps: int, workers: int | None) -> "Budget":
        """Check a user's ``max_steps=`` and ``workers=``."""
        return cls(check_limit(max_steps), check_workers(workers))

    def require(
        self, steps: FloatArray | WholeArray, n: WholeArray, k: WholeArray, *, bound: str = "about"
    ) -> None:
        """Refuse queries whose steps together pass the limit."""
        if len(steps):
            worst = np.argmax(steps)
            total = steps.sum() if steps.dtype == object else float(steps.sum())
            require(total, self.max_steps, describe(n[worst], k[worst], len(n)), bound=bound)
