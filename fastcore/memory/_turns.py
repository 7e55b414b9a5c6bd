"""The turns of logged games on which recall shows: those whose first card's partner was seen."""

import os
from array import array
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import Array
from fastcore._core.text import listed
from fastcore.errors import LimitError
from fastcore.memory._logs import LoggedGame, read_games

Logs: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
HUMAN = "human"
_MAX_STEPS = 2 * 10**8


class Turns(NamedTuple):
    """Each card's inputs as a sequence, and the turns on which it was the partner to find."""

    inputs: Array
    """[step, (seen, pair taken)], the sequences end to end."""
    starts: Array
    steps: Array
    """For each turn, its partner's last step before it."""
    games: Array
    lags: Array
    """The moves since the partner was last seen: 1 is the move before."""
    chances: Array
    """Of finding the partner by luck: one in the other face-down cards."""
    found: Array
    players: list[str]


def read_turns(logs: Logs, player: str | None) -> Turns:
    """Read the turns of one player; by default, of people if any played, and else of all."""
    given = (
        [logs] if isinstance(logs, str | os.PathLike) or not isinstance(logs, Iterable) else logs
    )
    inputs, starts, turns = bytearray(), [0], array("q")
    names: dict[str, int] = {}
    games = (game for log in given for game in read_games(checks.path("logs", log)))
    for number, game in enumerate(games):
        seats = [names.setdefault(name, len(names)) for name in game.players]
        for sequence, of_card in _follow(game):
            for step, seat, *rest in of_card:
                turns.extend([starts[-1] + step, number, seats[seat], *rest])
            inputs += sequence[: 2 * (of_card[-1][0] + 1)]
            starts.append(len(inputs) // 2)
        if starts[-1] > _MAX_STEPS:
            raise LimitError(f"logs hold over {_MAX_STEPS:,} steps of cards; use fewer games")
    people = [name for name in names if name.partition(":")[0] == HUMAN]
    wanted = (people or list(names)) if player is None else [checks.choice("player", player, names)]
    table = np.array(turns, np.int64).reshape(-1, 6)
    steps, numbers, _, lags, others, found = table[
        np.isin(table[:, 2], [names[n] for n in wanted])
    ].T
    if not len(steps):
        raise ValueError(
            f"logs hold no turn of {listed(wanted) or 'anyone'} on which a partner had been seen"
        )
    bits = np.frombuffer(inputs, bool).reshape(-1, 2)
    return Turns(bits, np.array(starts), steps, numbers, lags, 1 / others, found > 0, wanted)


def _follow(game: LoggedGame) -> list[tuple[bytearray, list[tuple[int, ...]]]]:
    """Return the inputs of each card that was ever sought, and (step, seat, lag, others, found)."""
    partner: dict[int, int] = {}
    first_with: dict[int, int] = {}
    for position, face in enumerate(game.board):
        if (other := first_with.setdefault(face, position)) != position:
            partner[position], partner[other] = other, position
    sightings: dict[int, list[int]] = {}
    sought: dict[int, list[tuple[int, ...]]] = {}
    taken, forced, seat, down = bytearray(), {flip // 2 for flip in game.forced}, 0, len(game.board)
    for move, (a, b) in enumerate(zip(game.flips[::2], game.flips[1::2], strict=False)):
        mate = partner.get(a, -1)
        if mate in sightings and move not in forced:
            seen = sightings[mate]
            turn = move - 1 - seen[0], seat, move - seen[-1], down - 1, b == mate
            sought.setdefault(mate, []).append(turn)
        for position in a, b:
            sightings.setdefault(position, []).append(move)
        taken.append(b == mate)
        seat, down = (seat, down - 2) if b == mate else ((seat + 1) % len(game.players), down)
    cards = []
    for position, turns in sought.items():
        begin = sightings[position][0]
        sequence = bytearray(2 * (len(taken) - begin))
        sequence[1::2] = taken[begin:]
        for move in sightings[position]:
            sequence[2 * (move - begin)] = 1
        cards.append((sequence, turns))
    return cards
