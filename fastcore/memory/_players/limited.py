"""The player who keeps only the cards seen most recently."""

from typing import Self, cast

from fastcore._core import checks
from fastcore.memory._players.compiled import NamedBySettings, Setup, number_in
from fastcore.memory._players.policy import Policy


class Limited(NamedBySettings):
    """Keeps the `capacity` cards seen most recently. Its name is "limited:4", for 4 of them.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Limited(4)
    <player limited:4>
    """

    kind, usage = "limited", "limited:M (cards kept)"

    def __init__(self, capacity: int) -> None:
        self.capacity = check_capacity(capacity)
        """The number of cards that it keeps."""

    def _name(self) -> str:
        return f"limited:{check_capacity(self.capacity)}"

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        capacity = number_in(setting)
        return None if capacity is None else cls(cast(int, capacity))  # Whole floats count.

    def policy(self, setup: Setup) -> Policy:
        return Policy(capacity=check_capacity(self.capacity))


def check_capacity(capacity: object) -> int:
    """Return a user's capacity as an int."""
    return checks.integer("capacity", capacity, 0, 10**9)


PLAYER = Limited
