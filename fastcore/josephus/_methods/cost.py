"""What queries cost, in *steps* of the 64-bit walk, and the limit on that."""

import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, WholeArray
from fastcore._core.compiler.jit import jitable, kernel
from fastcore._core.text import argument
from fastcore._run import check_workers
from fastcore.errors import LimitError

MAX_STEPS = 10**11
TRIAL, LONG_TRIAL = 2**22, 2**26
"""The steps for which work of unknown length is tried, before its worst case refuses it."""
STEPS_PER_QUERY = 30
"""What a query costs before its first step."""
ORDER_STEPS_PER_SEAT = 10
MAX_ORDERED = 10**8
"""The most people whose whole order is made to answer queries."""

_INTERPRETED = 50  # About how many compiled steps cost as much as one lap past 64 bits.


@jitable
def _formula(n: Any, k: Any, size: Any, log1p: Callable[[Any], Any]) -> Any:
    """Up to k people a step adds one. Beyond, it is a lap, which adds one in k - 1."""
    middle = k + (k < size) * (size - k) + (k > n) * (n - k)  # k, clipped to lie from size to n.
    return middle - size + (k - 1) * log1p((n - middle) / middle) + 1


def steps(n: WholeArray | int, k: WholeArray | int, size: WholeArray | int) -> FloatArray:
    """Estimate the steps between circles of `size` and `n` people, for arrays of int64."""
    return np.asarray(_formula(n, k, size, np.log1p))


@kernel
def steps_of_one(n: int, k: int, size: int) -> float:
    """Estimate like `steps`, for one query in int64."""
    return float(_formula(n, k, size, np.log1p))


def exact_steps(n: int, k: int, size: int) -> int:
    """Estimate like `steps`, for one query on integers of any size."""
    if max(n, k) <= checks.INT64_MAX:
        return int(steps_of_one(n, k, size))
    import gmpy2

    return int(_formula(gmpy2.mpz(n), gmpy2.mpz(k), gmpy2.mpz(size), gmpy2.log1p))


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
    workers: int | None

    @classmethod
    def check(cls, max_steps: int, workers: int | None) -> "Budget":
        """Check a user's ``max_steps=`` and ``workers=``."""
        return cls(check_limit(max_steps), None if workers is None else check_workers(workers))

    def require(
        self, steps: FloatArray | WholeArray, n: WholeArray, k: WholeArray, *, bound: str = "about"
    ) -> None:
        """Refuse queries whose steps together pass the limit."""
        if len(steps):
            worst = np.argmax(steps)
            total = steps.sum() if steps.dtype == object else float(steps.sum())
            require(total, self.max_steps, describe(n[worst], k[worst], len(n)), bound=bound)
