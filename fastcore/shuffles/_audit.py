"""Auditing a shuffle."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.jit import Array, kernel
from fastcore.montecarlo import Progress, run_chunks
from fastcore.shuffles._chi_square import TestResult, cells_test, positions_test
from fastcore.shuffles._dealer import check_method
from fastcore.shuffles._permutations import Shuffles

_MAX_ITEMS = 2_000
_MAX_ORDERED_ITEMS = 10
_PER_CELL = 10


@dataclass(frozen=True, repr=False)
class Audit:
    """The verdict on a shuffle. It is true when no test found a bias.

    Attributes
    ----------
    tests : dict
        The `TestResult` of each test that ran, by name.
    skipped : dict
        Why each other test did not run.
    n, samples, alpha
        As given to `audit`.
    seed : int
        Pass it as ``rng=`` to repeat the audit.
    stream : int
        The version of the random stream.

    Examples
    --------
    >>> from fastcore import shuffles
    >>> list(shuffles.audit("fisher-yates", n=5, rng=1).tests)
    ['orderings', 'positions']
    """

    tests: Mapping[str, TestResult]
    skipped: Mapping[str, str]
    n: int
    samples: int
    alpha: float
    seed: int
    stream: int = philox.STREAM

    @property
    def pvalue(self) -> float:
        """The least p-value times the number of tests (Bonferroni), at most 1."""
        return min(1.0, len(self.tests) * min(test.pvalue for test in self.tests.values()))

    @property
    def ok(self) -> bool:
        """Whether the shuffle passed."""
        return self.pvalue > self.alpha

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return (
            f"Audit({'no bias found' if self.ok else 'biased'}: p = {self.pvalue:.3g}, "
            f"{self.samples:,} shuffles of {self.n} items, seed {self.seed})"
        )


def audit(
    source: str,
    *,
    n: int,
    samples: int | None = None,
    alpha: float = 1e-4,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
) -> Audit:
    """Test whether a shuffle is uniform, in constant memory.

    Parameters
    ----------
    source : str
        A method of `permutations`.
    n : int
        The number of items, from 2 to 2,000.
    samples : int, optional
        The number of shuffles; by default, a million.
    alpha : float
        The most that a fair shuffle may risk failing the whole audit.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.
    workers, executor, progress
        See `fastcore.montecarlo.run_chunks`.

    Examples
    --------
    >>> from fastcore import shuffles
    >>> shuffles.audit("fisher-yates", n=5, rng=1).ok, shuffles.audit("naive", n=5, rng=1).ok
    (True, False)
    """
    method = check_method("source", source)
    n = checks.integer("n", n, 2, limit=_MAX_ITEMS)
    samples = 10**6 if samples is None else samples
    samples = checks.integer(
        "samples", samples, min(n * _PER_CELL, 10**6), limit=checks.MAX_SAMPLES
    )
    alpha = checks.probability("alpha", alpha)
    run = Shuffles(method, n, philox.seed_from(rng))
    skipped = {}
    if n > _MAX_ORDERED_ITEMS:
        skipped["orderings"] = f"counts orderings of at most {_MAX_ORDERED_ITEMS} items"
    elif samples < (needed := _PER_CELL * math.factorial(n)):
        skipped["orderings"] = f"needs {needed:,} samples"
    cells = 0 if skipped else math.factorial(n)
    counts = np.zeros(n * n + cells, np.int64)
    run_chunks(
        _tally,
        (run, cells),
        samples,
        chunk=run.chunk(2**24),
        fold=counts.__iadd__,
        workers=workers,
        executor=executor,
        progress=progress,
    )
    tests = {"positions": positions_test(counts[cells:].reshape(n, n))}
    if cells:
        tests = {"orderings": cells_test(counts[:cells], np.full(cells, 1 / cells), 5), **tests}
    return Audit(tests, skipped, n, samples, alpha, run.seed)


def _tally(params: tuple[Shuffles, int], start: int, stop: int) -> Array:
    run, cells = params
    counts = np.zeros(cells + run.n**2, np.int64)
    rows = np.empty((run.chunk(2**17), run.n), np.uint16)
    for first in range(start, stop, len(rows)):
        part = rows[: stop - first]
        run.fill(first, part)
        _count(part, counts[:cells], counts[cells:].reshape(run.n, run.n))
    return counts


@kernel
def _count(rows: Array, orderings: Array, positions: Array) -> None:
    for row in rows:
        for place, item in enumerate(row):
            positions[place, item] += 1
        if len(orderings):
            rank = 0
            for place, item in enumerate(row):
                rank *= len(row) - place
                for later in row[place + 1 :]:
                    rank += later < item
            orderings[rank] += 1
