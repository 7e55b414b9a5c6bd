"""The players: a module for each compiled one, their registry, and seating them."""

from collections.abc import Sequence

from fastcore._core import registry
from fastcore.memory._players.compiled import Compiled, spelled

_SHOWN_PARAMETERS = 6
_MODULES = (
    "perfect",
    "memoryless",
    "limited",
    "forgetful",
    "power_law",
    "fading",
    "lstm",
    "optimal",
)
PLAYERS: dict[str, type[Compiled]] = registry.load(__name__, _MODULES, "PLAYER", named_by="kind")


def is_built_in_name(name: str) -> bool:
    """Say whether a name has the form of a built-in player's, such as ``limited:4``."""
    kind, colon, setting = name.partition(":")
    try:
        return kind in PLAYERS and PLAYERS[kind].parse(setting if colon else None) is not None
    except (ValueError, OSError):  # Such as the LSTM of a file that is not here.
        return True


def check_own_key(key: str) -> str:
    """Refuse a key for a user's player under which its results would pass for a built-in one's."""
    if is_built_in_name(key):
        raise ValueError(f"key {key!r} is the name of a built-in player; choose another")
    return key


def label(key: str, parameters: Sequence[float]) -> str:
    """Name a player for people, with the first few of any parameters, as in ``recent(4, 0.5)``."""
    shown = list(map(spelled, parameters[:_SHOWN_PARAMETERS]))
    shown += ["..."] * (len(parameters) > _SHOWN_PARAMETERS)
    return f"{key}({', '.join(shown)})" if shown else key
