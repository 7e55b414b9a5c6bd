"""What a test of the audit is. It is a `RowTest`, a `SequenceTest` or a `DerivedTest`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Self

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows, Stretch
from fastcore.shuffles._audit.subsample import Subsample
from fastcore.shuffles._chi_square import MIN_SHUFFLES, TestResult


class AuditTest(ABC):
    """A test, with what it has counted of some consecutive samples.

    Its memory must not grow with the sample. It is pickled on its way back from a worker, so an
    instance holds no kernel.
    """

    name: ClassVar[str]
    builds_on: ClassVar["type[AuditTest] | None"] = None
    """Another test, whose counts it reads."""
    base: Any
    """That test, with its counts of the same samples."""
    reads_order: ClassVar[bool] = False
    """Whether fair hands could fail it, if the order within them were not random."""

    def __init__(self, items: Items) -> None:
        self.items = items

    @classmethod
    def applies(cls, items: Items) -> bool:
        """Say whether it is a test of such items at all. If not, `skipped` leaves it out too."""
        return True

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        """Say why the test cannot apply to these items at any sample size, or return None."""
        return None

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        """Return the fewest samples for which the p-value can be trusted."""
        return MIN_SHUFFLES

    @property
    def nbytes(self) -> int:
        """The memory that its own tables take."""
        own = (field for name, field in vars(self).items() if name not in ("base", "items"))
        return sum(getattr(field, "nbytes", 0) for field in own)

    def mixing(self, samples: int) -> dict[str, float]:
        """Return any measures of how well the rows are mixed, by their names in `Audit`."""
        return {}

    @abstractmethod
    def merge(self, later: Self) -> None:
        """Add the counts of the samples that come next."""

    @abstractmethod
    def result(self, samples: int) -> TestResult:
        """Test the counts of a whole run, and put the largest deviation into words."""


class DerivedTest(AuditTest):
    """A test that counts nothing, as the test that it `builds_on` has all that it needs."""

    def merge(self, later: Self) -> None:
        pass


class SubsampleTest(DerivedTest):
    """A test that goes through a subsample at the end, since its tables are too large to keep."""

    subsample: Subsample


class RowTest(AuditTest):
    """A test of each shuffle alone, to which their order means nothing.

    For up to 8 items, it is shown each ordering just once, weighted by how often it came.
    """

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self.counts: Int64Array = np.zeros(self.shape(items.n), np.int64)

    @abstractmethod
    def shape(self, n: int) -> tuple[int, ...]:
        """Return the shape of `counts`."""

    @abstractmethod
    def count(self, rows: Rows, weights: Int64Array) -> None:
        """Add to `counts`, as if each row came as many times as its weight."""

    def merge(self, later: Self) -> None:
        self.counts += later.counts


class SequenceTest(AuditTest):
    """A test that compares shuffles with one another, and so is shown every sample in order."""

    @abstractmethod
    def follow(self, stretch: Stretch) -> None:
        """Count the next samples. Their arrays will be reused: copy what you keep."""


def mixing_of(tests: Iterable[AuditTest], samples: int) -> dict[str, float]:
    """Gather some tests' measures of mixing."""
    return {name: value for test in tests for name, value in test.mixing(samples).items()}
