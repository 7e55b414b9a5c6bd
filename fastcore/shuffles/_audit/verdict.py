"""Choosing the tests that can run, and making a verdict of their counts."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, cast

from fastcore._core import checks
from fastcore._core.text import counted
from fastcore.shuffles._audit.base import AuditTest, RowTest, mixing_of
from fastcore.shuffles._audit.battery import BY_KIND
from fastcore.shuffles._audit.changes import describe_change
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.long_items import FEWEST_ITEMS
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._audit.tally import Tally

_TABLE = "positions"
"""Every kind of audit counts for the test of this name, as its table is part of the result."""
_NOUNS = {
    "shuffles": "many whole shuffles",
    "hands": "hands",
    "long": "few, long permutations",
    "long_hands": "few hands, or hands from over 2,000 items",
}


def check_required(require: str | Iterable[str]) -> list[str]:
    """Return the names of the tests that a user's ``require=`` means."""
    is_one = isinstance(require, str) or not isinstance(require, Iterable)
    known = {name: None for tests in BY_KIND.values() for name in tests}
    return [checks.choice("require", name, known) for name in ([require] if is_one else require)]


def _tests_of(items: Items) -> dict[str, type[AuditTest]]:
    return {name: test for name, test in BY_KIND[items.kind].items() if test.applies(items)}


def suited_to(items: Items) -> list[type[AuditTest]]:
    """Return the tests to count for, if the number of samples is not known."""
    return _with_bases(
        items, [test for test in _tests_of(items).values() if not test.misfit(items)]
    )


def _with_bases(items: Items, tests: list[type[AuditTest]]) -> list[type[AuditTest]]:
    bases = [test.builds_on for test in tests if test.builds_on]
    return list(dict.fromkeys([BY_KIND[items.kind][_TABLE], *bases, *tests]))


class Battery(NamedTuple):
    """The battery of tests, with the user's significance level and the tests that must run."""

    alpha: float
    required: list[str]

    def skipped(self, items: Items, samples: int) -> dict[str, str]:
        """Say why each test cannot run, and refuse an audit that would mean too little."""
        tests, skipped, fewest = _tests_of(items), {}, []
        for name, test in tests.items():
            if misfit := test.misfit(items):
                skipped[name] = misfit
            elif samples < (needed := test.samples_needed(items)):
                skipped[name] = f"needs {needed:,} samples"
                fewest.append(needed)
        for name in self.required:
            if name not in tests:
                what = "these items" if name in BY_KIND[items.kind] else _NOUNS[items.kind]
                raise ValueError(f"the required {name} test is not one for {what}")
            if name in skipped:
                raise ValueError(
                    f"the required {name} test {skipped[name]}; samples is {samples:,}"
                )
        too_few = f"no test can run on {counted(samples, 'sample')}: an audit needs"
        if items.kind == "hands" and "totals" in skipped:
            raise ValueError(f"too few hands, {samples:,}: the totals test {skipped['totals']}")
        if len(skipped) == len(tests):
            raise ValueError(
                f"{too_few} {min(fewest):,} samples, or rows of {FEWEST_ITEMS} items or more"
            )
        return skipped

    def choose(self, items: Items, samples: int) -> list[type[AuditTest]]:
        """Return the tests to count for, or refuse before the work."""
        skipped = self.skipped(items, samples)
        return _with_bases(items, [t for t in _tests_of(items).values() if t.name not in skipped])

    def conclude(self, tally: Tally, flaw: str | None = None) -> Audit:
        """Test the counts, unless `flaw` describes a row that was no sample of the items."""
        tally.close()
        items, names = tally.items, _tests_of(tally.items)
        if flaw:
            skipped = dict.fromkeys(names, f"a row is no {items.noun} of the items")
        else:
            skipped = self.skipped(items, tally.samples)
        table = cast(RowTest, tally.tests[_TABLE]).counts
        result = Audit(
            tests={n: tally.tests[n].result(tally.samples) for n in names if n not in skipped},
            skipped=skipped,
            items=items.labels,
            samples=tally.samples,
            alpha=self.alpha,
            positions=table if items.is_ordered else table.sum(axis=0, keepdims=True),
            flaw=flaw,
            seed=tally.seed,
            kind=items.kind,
            hand=items.hand,
        )
        if flaw:
            return result
        mixing: dict[str, Any] = mixing_of(tally.tests.values(), tally.samples)
        return replace(result, advice=_advice(tally, result.failed), **mixing)


def _advice(tally: Tally, failed: list[str]) -> str:
    """Say what else than a biased shuffle could make these tests fail, or how to read them."""
    items = tally.items
    if items.weights is not None and failed[:1] != ["weights"]:
        return "that is with the weights undone, so that an item stands for a slice of their total"
    if not failed or items.weights is not None:
        return ""
    if not items.is_long and (change := describe_change(*tally.subsample.kept(), items)):
        return change
    if items.hand and items.is_ordered and all(tally.tests[name].reads_order for name in failed):
        return (
            "only the order within hands is off, so if that means nothing, "
            "give --unordered (ordered=False)"
        )
    return ""
