"""Which tests an audit runs, and drawing its verdict from their counts."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from fastcore._core import checks
from fastcore.shuffles._audit.base import AuditTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._audit.tests import TESTS
from fastcore.shuffles._audit.tests.positions import Positions


def check_required(require: str | Iterable[str]) -> list[str]:
    """Return the names of the tests that a user's ``require=`` means."""
    is_one = isinstance(require, str) or not isinstance(require, Iterable)
    return [checks.choice("require", name, TESTS) for name in ([require] if is_one else require)]


def suited_to(items: Items) -> list[type[AuditTest]]:
    """Return the tests that enough samples of these items would let run."""
    return [test for test in TESTS.values() if test.misfit(items) is None]


class Battery(NamedTuple):
    """Every test that can run, on a user's terms."""

    alpha: float
    required: list[str]

    def skipped(self, items: Items, samples: int) -> dict[str, str]:
        """Say why each test cannot run, and refuse an audit that would mean too little."""
        skipped = {}
        for name, test in TESTS.items():
            if misfit := test.misfit(items):
                skipped[name] = misfit
            elif samples < (needed := test.samples_needed(items)):
                skipped[name] = f"needs {needed:,} samples"
        for name in self.required:
            if name in skipped:
                raise ValueError(
                    f"the required {name} test {skipped[name]}; samples is {samples:,}"
                )
        if len(skipped) == len(TESTS):
            raise ValueError(
                f"no test can run on {samples} samples: an audit {skipped[Positions.name]}"
            )
        return skipped

    def choose(self, items: Items, samples: int) -> list[type[AuditTest]]:
        """Return the tests to count for, or refuse before the work. Every audit has positions."""
        skipped = self.skipped(items, samples)
        return [test for test in TESTS.values() if test.name not in skipped or test is Positions]

    def conclude(self, tally: Tally, flaw: str | None = None) -> Audit:
        """Test the counts, unless a row was no shuffle."""
        tally.close()
        if flaw:
            skipped = dict.fromkeys(TESTS, "a row is no shuffle of the items")
        else:
            skipped = self.skipped(tally.items, tally.samples)
        ran = [name for name in TESTS if name not in skipped]
        return Audit(
            tests={name: tally.tests[name].result(tally.samples) for name in ran},
            skipped=skipped,
            items=tally.items.labels,
            samples=tally.samples,
            alpha=self.alpha,
            positions=cast(Positions, tally.tests[Positions.name]).counts,
            flaw=flaw,
            seed=tally.seed,
        )
