"""The tests of the audit, one a file. Each module's `TEST` is a subclass of `AuditTest`.

Those for many whole shuffles are here, and the others in a folder for each kind.
"""

from fastcore._core import registry
from fastcore.shuffles._audit.base import AuditTest
from fastcore.shuffles._audit.items import Kind

_MODULES = (
    "orderings",
    "positions",
    "successions",
    "fixed_points",
    "cycles",
    "parity",
    "rising_sequences",
    "repeats",
    "trend",
    "serial",
    "lags",
    "echoes",
    "carry_over",
    "precedence",
    "two_places",
    "outliers",
    "groups",
)
_FOR_HANDS = (
    "hands.totals",
    "hands.positions",
    "hands.together",
    "hands.overlaps",
    "repeats",
    "hands.outliers",
    "two_places",
    "groups",
)
_FOR_LONG = (
    "repeats",
    "long.epochs",
    "long.positions",
    "long.trend",
    "long.ascents",
    "long.fixed_points",
    "long.neighbours",
    "long.differences",
    "long.lags",
    "long.echoes",
    "long.spacings",
    "long.labels",
    "groups",
)
_FOR_LONG_HANDS = (
    "long_hands.totals",
    "long_hands.ranges",
    "long_hands.runs",
    "hands.overlaps",
    "repeats",
    "long_hands.positions",
    "long_hands.order",
    "long_hands.epochs",
    "hands.outliers",
    "long.labels",
    "groups",
)


def _load(modules: tuple[str, ...]) -> dict[str, type[AuditTest]]:
    """`weights` comes first, as of equally strong findings it is the plainest."""
    return registry.load(__name__, ("weights", *modules), "TEST", named_by="name")


BY_KIND: dict[Kind, dict[str, type[AuditTest]]] = {
    "shuffles": _load(_MODULES),
    "hands": _load(_FOR_HANDS),
    "long": _load(_FOR_LONG),
    "long_hands": _load(_FOR_LONG_HANDS),
}
"""Each kind's tests by name, in the order in which an audit reports them."""
TEST_NAMES = tuple(dict.fromkeys(name for tests in BY_KIND.values() for name in tests))
