"""The `audit` function: it chooses the tests, has them count the samples, and gives a verdict."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from fastcore._core import checks, philox
from fastcore._core.text import argument, counted
from fastcore._run import ExecutorLike, Progress, check_workers, reporting
from fastcore._tables.options import Options, Selection, check_options
from fastcore.shuffles._audit.base import AuditTest, RowTest
from fastcore.shuffles._audit.battery import BY_KIND
from fastcore.shuffles._audit.inferring_items import ItemArguments, items_of
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import MAX_ITEMS
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._audit.tally import MethodRun, Tally, count_method, count_rows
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
_TABLE = "positions"
"""Every kind of audit counts for the test of this name, as its table is part of the result."""
_NOUNS = {"shuffles": "many whole shuffles", "hands": "hands", "long": "few, long permutations"}


def _check_required(require: str | Iterable[str]) -> list[str]:
    """Return the names of the tests that a user's ``require=`` means."""
    is_one = isinstance(require, str) or not isinstance(require, Iterable)
    known = {name: None for tests in BY_KIND.values() for name in tests}
    return [checks.choice("require", name, known) for name in ([require] if is_one else require)]


def suited_to(items: Items) -> list[type[AuditTest]]:
    """Return the tests to count for, if the number of samples is not known."""
    return _with_bases(items, [t for t in BY_KIND[items.kind].values() if not t.misfit(items)])


def _with_bases(items: Items, tests: list[type[AuditTest]]) -> list[type[AuditTest]]:
    bases = [test.builds_on for test in tests if test.builds_on]
    return list(dict.fromkeys([BY_KIND[items.kind][_TABLE], *bases, *tests]))


class Battery(NamedTuple):
    """The battery of tests, with the user's significance level and the tests that must run."""

    alpha: float
    required: list[str]

    def skipped(self, items: Items, samples: int) -> dict[str, str]:
        """Say why each test cannot run, and refuse an audit that would mean too little."""
        tests, skipped, fewest = BY_KIND[items.kind], {}, []
        for name, test in tests.items():
            if misfit := test.misfit(items):
                skipped[name] = misfit
            elif samples < (needed := test.samples_needed(items)):
                skipped[name] = f"needs {needed:,} samples"
                fewest.append(needed)
        for name in self.required:
            if name not in tests:
                raise ValueError(f"the required {name} test is not one for {_NOUNS[items.kind]}")
            if name in skipped:
                raise ValueError(
                    f"the required {name} test {skipped[name]}; samples is {samples:,}"
                )
        too_few = f"no test can run on {counted(samples, 'sample')}: an audit needs"
        if items.kind == "hands" and "totals" in skipped:
            raise ValueError(f"too few hands, {samples:,}: the totals test {skipped['totals']}")
        if len(skipped) == len(tests):
            raise ValueError(f"{too_few} {min(fewest):,} samples, or rows of 1,000 items or more")
        return skipped

    def choose(self, items: Items, samples: int) -> list[type[AuditTest]]:
        """Return the tests to count for, or refuse before the work."""
        skipped = self.skipped(items, samples)
        return _with_bases(
            items, [t for t in BY_KIND[items.kind].values() if t.name not in skipped]
        )

    def conclude(self, tally: Tally, flaw: str | None = None) -> Audit:
        """Test the counts, unless `flaw` describes a row that was no sample of the items."""
        tally.close()
        items, names = tally.items, BY_KIND[tally.items.kind]
        if flaw:
            sample = "hand" if items.kind == "hands" else "shuffle"
            skipped = dict.fromkeys(names, f"a row is no {sample} of the items")
        else:
            skipped = self.skipped(items, tally.samples)
        table = cast(RowTest, tally.tests[_TABLE]).counts
        return Audit(
            tests={n: tally.tests[n].result(tally.samples) for n in names if n not in skipped},
            skipped=skipped,
            items=items.labels,
            samples=tally.samples,
            alpha=self.alpha,
            positions=table if items.is_ordered else table.sum(axis=0, keepdims=True),
            flaw=flaw,
            seed=tally.seed,
            kind=items.kind,
            hand=items.width if items.kind == "hands" else None,
        )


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
        The number of shuffles: at least 100, or 1 of 1,000 items or more. By default every row
        given; else a million, or past 2,000 items as many as make 10**7 items.
    alpha : float
        The most that a fair shuffle may risk failing the whole audit.
    require : str or iterable of str
        Tests that must run: skipping one is then an error.
    rng : int or numpy.random.Generator, optional
        The seed of a method's shuffles, and of the ties broken between repeated labels.
    workers, executor, progress
        See `fastcore.montecarlo.run_chunks`. Only a method runs in parallel.
    hand : int, optional
        Each sample is this many of up to 2,000 items, drawn without replacement. A function
        returns the hand; of a whole shuffle, by a function or a method, the top is taken.
    ordered : bool
        False if the order within a hand means nothing, as in sorted lottery draws.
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
        given=ItemArguments.check(n, items, hand, ordered),
        samples=samples,
        battery=Battery(checks.probability("alpha", alpha), _check_required(require)),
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
    given = request.given._replace(labels=items.labels, max_hand_share=0.5)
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
        items, batches, assumed = items_of(opened.batches, given, samples)
        tally = Tally(suited_to(items), items, request.seed)
        flaw = count_rows(tally, batches, samples, report)
    if not flaw and samples and tally.samples < samples:
        raise ValueError(f"samples is {samples:,}, but source holds {tally.samples:,} shuffles")
    return replace(request.battery.conclude(tally, flaw), notes=(*opened.notes, *assumed))
