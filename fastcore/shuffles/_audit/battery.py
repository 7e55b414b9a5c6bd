"""Which tests an audit runs, and drawing its verdict from their counts."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from fastcore._core import checks
from fastcore._core.text import counted
from fastcore.shuffles._audit.base import AuditTest, RowTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._audit.tests import BY_KIND

_TABLE = "positions"
"""Every kind of audit counts for the test of this name, as its table is part of the result."""
_NOUNS = {"shuffles": "many whole shuffles", "hands": "hands", "long": "few, long permutations"}


def check_required(require: str | Iterable[str]) -> list[str]:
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
    """Every test that can run, on a user's terms."""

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
        """Test the counts, unless a row was no sample of the items."""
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
