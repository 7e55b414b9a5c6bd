"""The tests of the audit, one a file. Each module's `TEST` is a subclass of `AuditTest`.

Those for many whole shuffles are here, and the others in `hands` and `long`.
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
    "pairs",
    "trend",
    "serial",
    "lags",
    "echoes",
    "carry_over",
)
_FOR_HANDS = "hands.totals", "hands.positions", "hands.together", "hands.overlaps", "repeats"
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
)


def _load(modules: tuple[str, ...]) -> dict[str, type[AuditTest]]:
    return registry.load(__name__, modules, "TEST", named_by="name")


BY_KIND: dict[Kind, dict[str, type[AuditTest]]] = {
    "shuffles": _load(_MODULES),
    "hands": _load(_FOR_HANDS),
    "long": _load(_FOR_LONG),
}
"""Each kind's tests by name, in the order in which an audit reports them."""
TEST_NAMES = tuple(dict.fromkeys(name for tests in BY_KIND.values() for name in tests))
