"""Auditing a shuffle."""

import itertools
import os
from collections.abc import Hashable, Iterable, Iterator, Sized
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from fastcore._core import checks, philox
from fastcore._run import Progress, check_workers, reporting, run_chunks
from fastcore.shuffles._audit.battery import BATTERY
from fastcore.shuffles._audit.items import MAX_ITEMS, Items
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._audit.tally import Part, Tally
from fastcore.shuffles._io import batches as sources
from fastcore.shuffles._io.batches import Batch
from fastcore.shuffles._io.logs import from_log
from fastcore.shuffles._methods import check_method, is_method
from fastcore.shuffles._permutations import Shuffles

_DEFAULT_SAMPLES = 10**6
_ITEMS_A_CHUNK = 2**23
_ITEMS_AT_ONCE = 2**17


def audit(
    source: Any,
    *,
    n: int | None = None,
    items: Iterable[Hashable] | None = None,
    samples: int | None = None,
    alpha: float = 1e-4,
    require: str | Iterable[str] = (),
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: Any = None,
    progress: Progress = False,
) -> Audit:
    """Test whether a shuffle is uniform, in constant memory: ``assert audit(my_shuffle, n=52)``.

    Parameters
    ----------
    source
        A function that shuffles a list in place or returns it shuffled; a 2-D array or an
        iterable of rows; the `Path` of a log, or an open one; or a method of `permutations`.
    n : int, optional
        The number of items, from 2 to 2,000. A function or a method needs this or `items`.
    items : iterable, optional
        The labels in their order before shuffling, which may repeat. By default 0 to n - 1, or
        the labels of the rows, sorted.
    samples : int, optional
        The number of shuffles, at least 100; by default every row given, else a million.
    alpha : float
        The most that a fair shuffle may risk failing the whole audit.
    require : str or iterable of str
        Tests that must run: skipping one is then an error.
    rng : int or numpy.random.Generator, optional
        The seed of a method's shuffles, and of the ties broken between repeated labels.
    workers, executor, progress
        See `fastcore.montecarlo.run_chunks`. Only a method runs in parallel.

    Examples
    --------
    >>> import random
    >>> from fastcore import shuffles
    >>> shuffles.audit(random.Random(1).shuffle, n=5, samples=10_000).ok
    True
    >>> shuffles.audit("sattolo", n=5, rng=1).tests["parity"].finding
    'the ordering is an odd permutation in 0% of shuffles; 50% expected'
    """
    known = _check_items(n, items)
    if samples is not None:
        samples = checks.integer("samples", samples, limit=checks.MAX_SAMPLES)
    alpha, seed = checks.probability("alpha", alpha), philox.seed_from(rng)
    names = [require] if isinstance(require, str) or not isinstance(require, Iterable) else require
    required = [checks.choice("require", name, BATTERY) for name in names]
    check_workers(workers)
    if isinstance(source, str) and not is_method(source) and Path(source).suffix:
        raise ValueError(f"source {source!r} is no method; for a log, pass Path({source!r})")
    if isinstance(source, str) or callable(source):
        source = check_method("source", source) if isinstance(source, str) else source
        if known is None:
            raise TypeError("n or items must be given, to say what to shuffle")
        samples = samples or _DEFAULT_SAMPLES
        skipped = _skipped(known, samples, required)  # Refuse before the work.
        if isinstance(source, str):
            params = Shuffles(source, known.n, seed), known, "orderings" not in skipped
            tally = _tally_method(params, samples, workers, executor, progress)
            return _conclude(tally, None, alpha, required)
        source = sources.calls(source, known.labels)
    elif items is None:
        known = None  # The rows name their own labels, which may count from 1.
    if executor is not None:
        raise ValueError("executor serves only a method's name; other sources are read in turn")
    with ExitStack() as stack:
        total = samples or (len(source) if isinstance(source, Sized) else None)
        report = stack.enter_context(reporting(progress, total))
        tally, flaw = _tally_rows(
            _batches(source, known, samples, stack), known, n, samples, seed, report
        )
    return _conclude(tally, flaw, alpha, required)


def _check_items(n: int | None, items: Iterable[Hashable] | None) -> Items | None:
    n = None if n is None else checks.integer("n", n, 2, limit=MAX_ITEMS)
    if items is None:
        return None if n is None else Items(range(n))
    known = Items(items)
    if n not in (None, known.n):
        raise ValueError(f"n is {n}, but items has {known.n} labels")
    return known


def _tally_method(
    params: tuple[Shuffles, Items, bool],
    samples: int,
    workers: int | None,
    executor: Any,
    progress: Progress,
) -> Tally:
    run, items, orderings = params
    tally = Tally(items, run.seed, 0, orderings=orderings)
    run_chunks(
        _tally_chunk,
        params,
        samples,
        chunk=run.chunk(max(_ITEMS_A_CHUNK, 4 * run.n**2)),
        fold=tally.merge,
        workers=workers,
        executor=executor,
        progress=progress,
    )
    return tally


def _tally_chunk(params: tuple[Shuffles, Items, bool], start: int, stop: int) -> Part:
    run, items, orderings = params
    tally = Tally(items, run.seed, start, orderings=orderings)
    room = np.empty((run.chunk(_ITEMS_AT_ONCE), run.n), np.uint16)
    for first in range(start, stop, len(room)):
        rows = room[: stop - first]
        run.fill(first, rows)
        tally.add(items.codes[rows] if items.has_ties else rows)
    return tally.part()


def _batches(
    source: Any, items: Items | None, samples: int | None, stack: ExitStack
) -> Iterator[Batch]:
    labels = items.labels if items else ()
    if isinstance(source, os.PathLike):
        return from_log(stack.enter_context(Path(source).open("rb")), str(source), labels)
    if hasattr(source, "read"):
        return from_log(source, str(getattr(source, "name", "the log")), labels)
    if hasattr(source, "__array__"):
        return sources.from_array(np.asarray(source))
    if isinstance(source, Iterable):
        return sources.from_iterable(itertools.islice(source, samples))
    raise TypeError(
        f"source must be a function, rows, a Path or a method's name, not {checks.show(source)}"
    )


def _tally_rows(
    batches: Iterator[Batch],
    items: Items | None,
    n: int | None,
    samples: int | None,
    seed: int,
    report: Any,
) -> tuple[Tally, str | None]:
    """Count rows until one is no shuffle of the items, and describe that one."""
    if (first := next(batches, None)) is None:
        raise ValueError("source holds no shuffles")
    items = items or Items.found_in(first.listed())
    if n not in (None, items.n):
        raise ValueError(f"n is {n}, but the rows of source hold {items.n} items")
    tally = Tally(items, seed, 0, orderings=True)
    for batch in itertools.chain([first], batches):
        rows = batch.rows[: samples and samples - tally.samples]
        codes = items.encode(rows)
        tally.add(codes)
        report(tally.samples)
        if (bad := len(codes)) < len(rows):
            where = "" if batch.lines is None else f", on line {batch.lines[bad]:,},"
            flaw = items.flaw(batch.listed(bad, bad + 1)[0])
            return tally, f"shuffle {tally.samples + 1:,}{where} {flaw}"
        if tally.samples == samples:
            break
    if samples and tally.samples < samples:
        raise ValueError(f"samples is {samples:,}, but source holds {tally.samples:,} shuffles")
    return tally, None


def _skipped(items: Items, samples: int, required: list[str]) -> dict[str, str]:
    """Say why each test cannot run, and refuse an audit that would mean too little."""
    obstacles = {name: test.obstacle(items, samples) for name, test in BATTERY.items()}
    skipped = {name: why for name, why in obstacles.items() if why}
    for name in required:
        if name in skipped:
            raise ValueError(f"the required {name} test {skipped[name]}; samples is {samples:,}")
    if len(skipped) == len(BATTERY):
        raise ValueError(f"no test can run on {samples} samples: an audit {skipped['positions']}")
    return skipped


def _conclude(tally: Tally, flaw: str | None, alpha: float, required: list[str]) -> Audit:
    tally.close()
    if flaw:
        skipped = dict.fromkeys(BATTERY, "a row is no shuffle of the items")
    else:
        skipped = _skipped(tally.items, tally.samples, required)
    tests = {name: test.run(tally) for name, test in BATTERY.items() if name not in skipped}
    labels, positions = tally.items.labels, tally.counts.positions
    return Audit(tests, skipped, labels, tally.samples, alpha, positions, flaw, tally.seed)
