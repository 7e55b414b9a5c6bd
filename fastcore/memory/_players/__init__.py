"""The players: a module for each compiled one, their registry, and seating them."""

from fastcore._core import registry
from fastcore.memory._players.compiled import Compiled

_MODULES = (
    "perfect",
    "memoryless",
    "limited",
    "forgetful",
    "lstm",
    "optimal",
)
PLAYERS: dict[str, type[Compiled]] = registry.load(__name__, _MODULES, "PLAYER", named_by="kind")
