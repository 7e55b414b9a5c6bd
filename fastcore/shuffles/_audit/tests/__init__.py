"""The tests of the audit, one a file. Each module's `TEST` is a subclass of `AuditTest`."""

from fastcore._core import registry
from fastcore.shuffles._audit.base import AuditTest

_MODULES = (
    "orderings",
    "positions",
    "successions",
    "fixed_points",
    "cycles",
    "parity",
    "rising_sequences",
    "repeats",
    "pairs",
)

TESTS: dict[str, type[AuditTest]] = registry.load(__name__, _MODULES, "TEST", named_by="name")
"""Every test by name, in the order in which an audit reports them."""
TEST_NAMES = tuple(TESTS)
