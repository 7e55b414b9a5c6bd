"""The `audit` function: it chooses the tests, has them count the samples, and gives a verdict."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.text import argument
from fastcore._run import ExecutorLike, Progress, check_workers, reporting
from fastcore._tables.options import Options, Selection, check_options
from fastcore.shuffles._audit.arguments import ItemArguments
from fastcore.shuffles._audit.inferring_items import items_of
from fastcore.shuffles._audit.listed_items import MAX_ITEMS
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._audit.tally import MethodRun, Tally, count_method, count_rows
from fastcore.shuffles._audit.verdict import Battery, check_required, suited_to
from fastcore.shuffles._dealing import Shuffles
from fastcore.shuffles._io.sources import (
    RowSource,
    ShuffleFunction,
    Source,
    calls,
    reading,
    refuse_options,
)
from fastcore.shuffles._methods import check_method, is_method
from fastcore.shuffles._methods.swaps import MAX_PRODUCT

_DEFAULT_SAMPLES, _DEFAULT_LONG_ITEMS = 10**6, 10**7


class _Request(NamedTuple):
    """The checked arguments of an audit, other than its source."""

    given: ItemArguments
    samples: int | None
    battery: Battery
    seed: int
    workers: int | None
    executor: ExecutorLike | None
    progress: Progress
    options: Options


def audit(
    source: Source,
    *,
    n: int | None = None,
    items: Iterable[Hashable] | None = None,
    samples: int | None = None,
    alpha: float = 1e-4,
    require: str | Iterable[str] = (),
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    progress: Progress = False,
    hand: int | None = None,
    ordered: bool = True,
    groups: Iterable[Hashable] | None = None,
    weights: ArrayLike | Mapping[Any, float] | None = None,
    columns: Selection | None = None,
    rows: Selection | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Audit:
    """Test whether a shuffle is uniform, in constant memory: ``assert audit(my_shuffle, n=52)``.

    Parameters
    ----------
    source
        A function that shuffles a list in place or returns it shuffled; a 2-D array or an
        iterable of rows; one long permutation, as a 1-D array; the `Path` of a log, or an open
        one; or a method of `permutations`.
    n : int, optional
        The number of items, from 2 to 10**8. A function, a method or a hand needs this or `items`.
    items : iterable, optional
        The labels in their order before shuffling, which may repeat. By default 0 to n - 1, or
        the labels of the rows, sorted.
    samples : int, optional
        The number of shuffles: at least 100, or 1 of 100 items or more. By default every row
        given; else a million, or past 2,000 items as many as make 10**7 items.
    alpha : float
        The most that a fair shuffle may risk failing the whole audit.
    require : str or iterable of str
        Tests that must run: skipping one is then an error.
    rng : int or numpy.random.Generator, optional
        The seed of a method's shuffles, of the ties broken between repeated labels, and of undoing
        weights.
    workers, executor, progress
        See `fastcore.montecarlo.run_chunks`. Only a method runs in parallel.
    hand : int, optional
        Each sample is this many of the items, drawn without replacement. A function
        returns the hand; of a whole shuffle, by a function or a method, the top is taken.
    ordered : bool
        False if the order within a hand means nothing, as in sorted lottery draws.
    groups : iterable or dict, optional
        A label for each item, such as its suit. The audit also tests how a hand, or the top of a
        shuffle, falls among the groups. Without weights, labels that repeat are groups by default.
    weights : array_like or dict, optional
        One for each item. Each next item should be drawn in proportion to its weight among those
        left, as by ``Generator.choice(p=weights, replace=False)``. Not for a method.
    columns, rows, separator, encoding, sheet
        How to read a log, as for `read_log`. The first two serve an array or DataFrame too.

    References
    ----------
    Bonferroni (1936), "Teoria statistica delle classi e calcolo delle probabilità".

    Spearman (1904), "The proof and measurement of association between two things".

    Bayer and Diaconis (1992), "Trailing the dovetail shuffle to its lair".

    Examples
    --------
    >>> import random
    >>> from fastcore import shuffles
    >>> shuffles.audit(random.Random(1).shuffle, n=5, samples=10_000).ok
    True
    >>> shuffles.audit("sattolo", n=5, rng=1).tests["parity"].finding
    'the ordering is an odd permutation in 0% of shuffles; 50% expected'
    >>> shuffles.audit(lambda deck: random.sample(deck[1:], 6), n=49, hand=6, samples=999).ok
    False
    """
    if samples is not None:
        samples = checks.integer("samples", samples, limit=checks.MAX_SAMPLES)
    request = _Request(
        given=ItemArguments.check(n, items, hand, ordered, groups, weights),
        samples=samples,
        battery=Battery(checks.probability("alpha", alpha), check_required(require)),
        seed=philox.seed_from(rng),
        workers=None if workers is None else check_workers(workers),
        executor=executor,
        progress=progress,
        options=check_options(
            columns=columns, rows=rows, separator=separator, encoding=encoding, sheet=sheet
        ),
    )
    if isinstance(source, str):
        return _audit_method(source, request)
    if callable(source):
        return _audit_function(source, request)
    return _audit_rows(source, request)


def _audit_method(name: str, request: _Request) -> Audit:
    if not is_method(name) and Path(name).suffix:
        raise ValueError(f"source {name!r} is no method; for a log, pass Path({name!r})")
    refuse_options(request.options)
    method = check_method("source", name)
    if request.given.weights is not None:
        raise ValueError(f"weights are for a sampler of your own, and {name} has none")
    samples = _samples_to_make(request)
    items = request.given.items(samples)
    checks.integer("n", items.n, limit=MAX_PRODUCT, instead="a method shuffles no more")
    tests = request.battery.choose(items, samples)
    tally = count_method(
        MethodRun(Shuffles(method, items.n, request.seed), items, tests),
        samples,
        workers=request.workers,
        executor=request.executor,
        progress=request.progress,
    )
    return request.battery.conclude(tally)


def _audit_function(shuffle: ShuffleFunction, request: _Request) -> Audit:
    samples = _samples_to_make(request)
    items = request.given.items(samples)
    request.battery.skipped(items, samples)  # Refuse before the work.
    given = request.given._replace(is_function=True)
    if not given.hand:  # A hand of numbers may count from 1, whatever list the function is given.
        given = given._replace(labels=items.labels)
    rows = calls(shuffle, items.labels, given.hand)
    return _audit_rows(rows, request._replace(given=given, samples=samples))


def _samples_to_make(request: _Request) -> int:
    """Return how many times a method or a function is to shuffle."""
    n = request.given.n or 0
    return request.samples or (_DEFAULT_SAMPLES if n <= MAX_ITEMS else -(-_DEFAULT_LONG_ITEMS // n))


def _audit_rows(source: RowSource, request: _Request) -> Audit:
    if request.executor is not None:
        raise ValueError(
            f"{argument('executor')} serves only a method's name; other sources are read in turn"
        )
    given, samples = request.given, request.samples
    with (
        reading(source, request.options, given.expected, samples) as opened,
        reporting(request.progress, samples or opened.rows) as report,
    ):
        items, batches = items_of(opened.batches, given, samples)
        tally = Tally(suited_to(items), items, request.seed)
        flaw = count_rows(tally, batches, samples, report)
    if not flaw and samples and tally.samples < samples:
        raise ValueError(f"samples is {samples:,}, but source holds {tally.samples:,} shuffles")
    result = request.battery.conclude(tally, flaw)
    if given.labels is not None or (given.is_function and items.labels[0] == 0):
        return replace(result, notes=tuple(opened.notes))
    if result.ok and (doubt := items.doubt(tally.samples, is_counted=given.n is not None)):
        raise ValueError(f"no bias was found, but {doubt}")
    return replace(result, notes=(*opened.notes, *items.assumptions()))
