"""The player who forgets nothing."""

from fastcore.memory._players.compiled import Compiled, Setup
from fastcore.memory._players.policy import Policy


class Perfect(Compiled):
    """Forgets nothing, and turns unseen cards from left to right. Its name is "perfect".

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.play([0, 1, 0, 1], player=memory.Perfect())
    3
    """

    kind = usage = key = "perfect"

    def policy(self, setup: Setup) -> Policy:
        return Policy(setup.cards, in_order=True)


PLAYER = Perfect
