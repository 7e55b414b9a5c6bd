"""Seating players: from the names and objects that users give, to the keys that are stored."""

import re
from collections.abc import Sequence
from typing import Any

from fastcore._core import checks
from fastcore.memory._game import MAX_SEATS
from fastcore.memory._players import (
    Compiled,
    Forgetful,
    Limited,
    Lstm,
    Memoryless,
    Optimal,
    Perfect,
    Player,
    require_duel,
)

_NAMES = "perfect, memoryless, limited:M, forgetful:H, lstm, lstm:FILE or, in a duel, optimal"


def player_from(name: str, player: Any) -> Player:
    """Return the player that an argument names or is."""
    if not isinstance(player, str):
        if isinstance(player, type) or not isinstance(player, Player):
            raise TypeError(
                f"{name} must be a name, or an object with reset, choose and observe, "
                f"not {checks.show(player)}"
            )
        return player
    kind, colon, setting = player.partition(":")
    plain = {"perfect": Perfect, "memoryless": Memoryless, "lstm": Lstm, "optimal": Optimal}
    if kind in plain and not colon:
        return plain[kind]()
    if player.startswith("lstm:sha256:"):  # The key in a saved result.
        if (default := Lstm()).key != player:
            raise ValueError(
                f"{name} {player} is not the default LSTM; give its file, as lstm:FILE"
            )
        return default
    if kind == "lstm" and setting:
        return Lstm(setting)
    if kind in ("limited", "forgetful") and re.fullmatch(r"-?[0-9]*\.?[0-9]+(e-?[0-9]+)?", setting):
        value: Any = float(setting)
        return Limited(value) if kind == "limited" else Forgetful(value)
    raise ValueError(f"{name} must be {_NAMES}, not {checks.show(player)}")


def lineup(name: str, players: Sequence[Any], pairs: int, decoys: int) -> list[Player]:
    """Return the players of a game, checked against it."""
    checks.integer(f"the number of {name}", len(players), limit=MAX_SEATS)
    seated = [player_from(name, player) for player in players]
    if any(isinstance(player, Optimal) for player in seated):
        require_duel(len(seated), pairs, decoys)
    return seated


def is_compiled(player: Player) -> bool:
    """Say whether a kernel may stand in: not for a subclass, which may have its own ideas."""
    return type(player) in (Perfect, Memoryless, Limited, Forgetful, Lstm, Optimal)


def key_of(player: Player, *, required: bool = False) -> str:
    """Return the name under which a player's results are stored."""
    key = getattr(player, "key", None)
    inherited = (
        isinstance(player, Compiled) and not is_compiled(player) and "key" not in vars(type(player))
    )
    if isinstance(key, str) and key and not inherited:
        return key
    if required:
        raise ValueError(
            f"checkpoint needs the player {type(player).__name__} to have a `key`: "
            "a string that changes whenever its play does"
        )
    return type(player).__name__
