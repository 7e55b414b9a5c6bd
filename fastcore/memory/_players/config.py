"""Seating players: from the names and objects that users give, to the keys that are stored."""

import copy
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeGuard

from fastcore._core import checks, paths, user_code
from fastcore._run import OWN_THREADS, ExecutorLike
from fastcore.memory._game.game import MAX_SEATS
from fastcore.memory._game.seat import Either, Mind
from fastcore.memory._game.view import Player
from fastcore.memory._players import PLAYERS, check_own_key, is_built_in_name
from fastcore.memory._players.compiled import Compiled, Setup
from fastcore.memory._players.policy import Policy, mind_of
from fastcore.memory._players.strategy import Strategy

USAGE = ", ".join(player.usage for player in PLAYERS.values()) + ", FILE.py:NAME (your own)"
_MAX_MOVES = 10**9


class GameConfig(NamedTuple):
    """The players of a game, in turn, and the moves after which it is cut off."""

    players: tuple[Player, ...]
    setup: Setup
    max_moves: int

    @classmethod
    def check(
        cls,
        argument: str,
        players: Sequence[object],
        pairs: int,
        decoys: int,
        max_moves: int | None,
    ) -> Self:
        """Check a user's players, given as `argument`, against a board, and their `max_moves`."""
        seats = checks.integer(f"the number of {argument}", len(players), limit=MAX_SEATS)
        setup = Setup(pairs, decoys, seats)
        if max_moves is None:  # Far beyond what random play needs.
            max_moves = min(20 * setup.cards**2 + 100, 10**7)
        max_moves = checks.integer("max_moves", max_moves, limit=_MAX_MOVES)
        seated = tuple(player_from(argument, player) for player in players)
        for player in seated:
            if isinstance(player, Compiled):
                player.check_setup(setup)
        return cls(seated, setup, max_moves)

    @property
    def compiled(self) -> list[Compiled]:
        """The players, if a kernel may stand in for them all, and otherwise none."""
        found = [player for player in self.players if is_compiled(player)]
        return found if len(found) == len(self.players) else []

    @property
    def policies(self) -> list[Policy]:
        """The players' policies, if each has one, and otherwise none."""
        found = [policy for player in self.compiled if (policy := player.policy(self.setup))]
        have_all = len(found) == len(self.players)
        return [policy.checked(self.setup.cards) for policy in found] if have_all else []

    def keys(self) -> list[str]:
        """Return the names under which results are stored."""
        return [key_of(player) for player in self.players]

    def new_mind(self) -> Mind:
        """Join the compiled players' minds. Sorted, any order of them needs the same kernel."""
        policies = [player.policy(self.setup) for player in self.compiled]
        seats_of: dict[Hashable, list[int]] = {}
        for seat, player in enumerate(self.compiled):
            seats_of.setdefault(None if policies[seat] else player.traits(), []).append(seat)
        minds: list[tuple[int, Mind]] = []
        for traits, seats in seats_of.items():
            if traits is None:
                mind: Mind = mind_of(policies, self.setup.pairs)
            else:
                mind = self.compiled[seats[0]].new_mind(self.setup)
            minds.append((sum(1 << seat for seat in seats), mind))
        return _joined(sorted(minds, key=lambda entry: repr(type(entry[1]))))


def _joined(minds: list[tuple[int, Mind]]) -> Mind:
    """Make one mind of several, each given after the set of its seats."""
    if len(minds) == 1:
        _, mind = minds[0]
        return mind
    ours, theirs = minds[: len(minds) // 2], minds[len(minds) // 2 :]
    return Either(sum(seats for seats, _ in ours), _joined(ours), _joined(theirs))


def where_to_play(
    players: Sequence[Player], workers: int | None, executor: ExecutorLike | None = None
) -> dict[str, Any]:
    """Return the ``workers=`` and ``executor=`` for a run of these players, given the user's.

    Players in Python get one thread by default, as more would only queue for the interpreter. A
    strategy may never return, so it stays off the main thread, which must hear Ctrl-C.
    """
    if executor is None:
        if workers is None and not all(map(is_compiled, players)):
            workers = 1
        if any(isinstance(player, Strategy) for player in players):
            executor = OWN_THREADS
    return {"workers": workers, "executor": executor}


def player_from(argument: str, player: object) -> Player:
    """Return the player that the value of an argument names or is."""
    if not isinstance(player, str):
        if isinstance(player, type) or not isinstance(player, Player):
            raise TypeError(
                f"{argument} must be a name, or an object with reset, choose and observe, "
                f"not {checks.show(player)}"
            )
        return player
    kind, colon, setting = player.partition(":")
    if kind in PLAYERS and (named := PLAYERS[kind].parse(setting if colon else None)):
        return named
    file, _, name = player.rpartition(":")
    if file.endswith(".py"):
        found = _player_in(file, name, paths.resolved(Path(file)), Path(file).stat().st_mtime_ns)
        return copy.deepcopy(found)  # Each seat needs its own.
    raise ValueError(f"{argument} must be one of {USAGE}, not {checks.show(player)}")


@lru_cache
def _player_in(file: str, name: str, *version: object) -> Player:
    """Run a user's file once for each version of it, so that its strategy is compiled once."""
    found = user_code.load(file, name)
    if isinstance(found, type) or not isinstance(found, Player):
        raise ValueError(f"{file}:{name} must be a Strategy or a player, not {checks.show(found)}")
    return found


def is_compiled(player: Player) -> TypeGuard[Compiled]:
    """Say whether a kernel may stand in: not for a subclass, which may have its own ideas."""
    return type(player) in (*PLAYERS.values(), Strategy)


def _is_built_in(player: Player) -> bool:
    """Say whether a player is one of ours under its own name, which then says how it plays."""
    return (
        is_compiled(player)
        and not isinstance(player, Strategy)
        and str(player.key).partition(":")[0] == player.kind
    )


def key_of(player: Player) -> str:
    """Return the name under which a player's results are stored: its key, or its class's name."""
    key = getattr(player, "key", None)
    if _is_built_in(player):
        return str(key)
    if isinstance(player, Compiled) and not is_compiled(player) and is_built_in_name(str(key)):
        key = None  # The subclass inherited that name.
    return check_own_key(key if isinstance(key, str) and key else type(player).__name__)


def role_of(key: str) -> str:
    """Return the name under which a record keeps the fingerprint of a user's player."""
    return f"the player {key}"


def users_players(players: Sequence[Player]) -> dict[str, object]:
    """Return the players that need a fingerprint, by role. Several may share a key.

    Each follows its class, so that an installed package that it is from counts as the user's code.
    """
    by_role: dict[str, list[object]] = {}
    for player in players:
        if not _is_built_in(player):
            by_role.setdefault(role_of(key_of(player)), []).extend([type(player), player])
    return dict(by_role)
