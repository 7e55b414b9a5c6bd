"""Seating players: from the names and objects that users give, to the keys that are stored."""

import copy
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self, TypeGuard

from fastcore._core import checks, paths, user_code
from fastcore._run import OWN_THREADS, ExecutorLike
from fastcore.memory._game.game import MAX_SEATS
from fastcore.memory._game.seat import Either, Mind
from fastcore.memory._game.view import Player
from fastcore.memory._players import PLAYERS, check_own_key, is_built_in_name, label
from fastcore.memory._players.compiled import Compiled, Setup
from fastcore.memory._players.fading import ByCurve
from fastcore.memory._players.lifetimes import Lifetimes
from fastcore.memory._players.policy import Policy, mind_of
from fastcore.memory._players.strategy import Strategy

USAGE = ", ".join(player.usage for player in PLAYERS.values()) + ", FILE.py:NAME (your own)"
USAGE += ", FILE.py:NAME:X:Y (a Strategy with the parameters X and Y)"
IN_A_FILE = re.compile(r"(.*\.py):([^:]*)(?::(.*))?", re.DOTALL)
"""A file, a name in it, and any parameters."""
PLAYER_PARAMETERS = "player_parameters"
_MAX_MOVES = 10**9


@dataclass(frozen=True)
class GameConfig:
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

    def __reduce__(self) -> tuple[object, ...]:
        """Leave out the policies, which may hold large tables."""
        return type(self), (self.players, self.setup, self.max_moves)

    @cached_property
    def compiled(self) -> list[Compiled]:
        """The players, if a kernel may stand in for them all, and otherwise none."""
        found = [player for player in self.players if is_compiled(player)]
        return found if len(found) == len(self.players) else []

    @cached_property
    def policies(self) -> list[Policy]:
        """The players' policies, if each has one, and otherwise none."""
        found = [policy for player in self.compiled if (policy := player.policy(self.setup))]
        have_all = len(found) == len(self.players)
        return [policy.checked(self.setup.cards) for policy in found] if have_all else []

    @property
    def lifetimes(self) -> Lifetimes | None:
        """Those of a lone player who forgets along a curve, and otherwise None."""
        alone = self.compiled[0] if len(self.compiled) == 1 else None
        return alone.lifetimes() if isinstance(alone, ByCurve) else None

    def new_mind(self) -> Mind:
        """Join the compiled players' minds. Sorted, any order of them needs the same kernel."""
        policies = [player.policy(self.setup) for player in self.compiled]
        alike: dict[Hashable, dict[int, Compiled]] = {}
        for seat, player in enumerate(self.compiled):
            alike.setdefault(None if policies[seat] else player.traits(), {})[seat] = player
        minds: list[tuple[int, Mind]] = []
        for traits in sorted(alike, key=repr):
            by_seat = alike[traits]
            if traits is None:
                mind: Mind = mind_of(policies, self.setup.pairs)
            else:
                mind = by_seat[min(by_seat)].shared_mind(by_seat, self.setup)
            minds.append((sum(1 << seat for seat in by_seat), mind))
        return _joined(minds)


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
    if in_file := IN_A_FILE.fullmatch(player):
        return _from_file(*in_file.groups())
    raise ValueError(f"{argument} must be one of {USAGE}, not {checks.show(player)}")


def _from_file(file: str, name: str, values: str | None) -> Player:
    found = _player_in(file, name, paths.resolved(Path(file)), Path(file).stat().st_mtime_ns)
    if values is None:
        return copy.deepcopy(found)  # Each seat needs its own.
    if not isinstance(found, Strategy):
        raise ValueError(f"{file}:{name} is no Strategy, so it takes no parameters")
    try:
        parameters = [float(value) for value in values.split(":")]
    except ValueError:
        wanted = f"the parameters of {file}:{name} must be numbers, with colons between"
        ranges = "; only the command sweep takes a range" if ".." in values else ""
        raise ValueError(f"{wanted}, not {checks.show(values)}{ranges}") from None
    return found.with_parameters(parameters)


@lru_cache
def _player_in(file: str, name: str, *version: object) -> Player:
    """Run a user's file once for each version of it, so that its strategy is compiled once."""
    found = user_code.load(file, name)
    if isinstance(found, type) or not isinstance(found, Player):
        raise ValueError(f"{file}:{name} must be a Strategy or a player, not {checks.show(found)}")
    return found


def is_compiled(player: Player) -> TypeGuard[Compiled]:
    """Say whether a kernel may stand in: not for a subclass, which may have its own ideas."""
    return type(player) in PLAYERS.values() or type(player) is Strategy


def _is_built_in(player: Player) -> bool:
    """Say whether a player is one of ours under its own name, which then says how it plays."""
    return PLAYERS.get(str(getattr(player, "key", "")).partition(":")[0]) is type(player)


def key_of(player: Player) -> str:
    """Return the name under which a player's results are stored: its key, or its class's name."""
    key = getattr(player, "key", None)
    if _is_built_in(player):
        return str(key)
    if isinstance(player, Compiled) and not is_compiled(player) and is_built_in_name(str(key)):
        key = None  # The subclass inherited that name.
    return check_own_key(key if isinstance(key, str) and key else type(player).__name__)


def _parameters_of(player: Player) -> tuple[float, ...]:
    return player.parameters if isinstance(player, Strategy) else ()


def label_of(player: Player) -> str:
    """Return a player's key with any parameters, for people."""
    return label(key_of(player), _parameters_of(player))


def described(players: Sequence[Player]) -> dict[str, list[Any]]:
    """Return what a record's parameters say of its players."""
    facts: dict[str, list[Any]] = {"players": [key_of(player) for player in players]}
    if any(values := [_parameters_of(player) for player in players]):
        facts[PLAYER_PARAMETERS] = values
    return facts


def role_of(label: str) -> str:
    """Return the name under which a record keeps the fingerprint of a user's player."""
    return f"the player {label}"


def users_players(players: Sequence[Player]) -> dict[str, object]:
    """Return the players that need a fingerprint, by role. Several may share a key.

    Each follows its class, so that an installed package that it is from counts as the user's code.
    """
    by_role: dict[str, list[object]] = {}
    for player in players:
        if not _is_built_in(player):
            by_role.setdefault(role_of(label_of(player)), []).extend([type(player), player])
    return dict(by_role)
