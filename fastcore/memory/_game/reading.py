"""Reading game logs as transcripts."""

import os
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, cast

import numpy as np

from fastcore._core import checks
from fastcore.memory._game.logs import LoggedGame, logged_games
from fastcore.memory._game.transcripts import Games, Transcripts

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def read_games(paths: Paths) -> Transcripts:
    """Read game logs, in which boards and players may differ from game to game.

    Parameters
    ----------
    paths : path, or paths
        Logs from ``fastcore memory play --log`` or from `simulate`. A last flip that ended no move
        is left out.

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 100, player="limited:4", log="games.jsonl", rng=1)
    >>> memory.read_games("games.jsonl")
    Transcripts(100 games, 1,4... moves: limited:4)
    """
    return read_logs("paths", paths)


def read_logs(argument: str, paths: Paths, wanted: str = "") -> Transcripts:
    """Do as `read_games` does, for an argument of this name, which may be what is `wanted` too."""
    is_one = isinstance(paths, str | bytes | os.PathLike | Mapping) or not isinstance(
        paths, Iterable
    )
    given = [paths] if is_one else list(cast(Any, paths))
    if not all(isinstance(path, str | os.PathLike) for path in given):
        raise TypeError(
            f"{argument} must be {wanted}the name of a log or a list of them, "
            f"not {checks.show(paths)}"
        )
    files = [checks.path(argument, path) for path in given]
    if not files:
        raise ValueError(f"{argument} must name at least one log")
    columns = Games._make(array(code) for code in "qqqbqIib")
    players, known = [], dict[tuple[str, ...], tuple[str, ...]]()
    for game in (game for file in files for game in logged_games(file)):
        _add_game(columns, game)
        players.append(known.setdefault(names := tuple(game.players), names))
    games = Games._make(map(np.array, columns))
    flips, forced = games.flips.reshape(-1, 2), games.forced.view(bool)
    games = games._replace(finished=games.finished.view(bool), flips=flips, forced=forced)
    return Transcripts(games, players)


def _add_game(columns: Any, game: LoggedGame) -> None:
    """Add a game to `Games` whose fields are still growing arrays."""
    board, flips, moves = game.board, game.flips, len(game.flips) // 2
    partners, first_with = list(range(len(board))), dict[int, int]()
    for card, face in enumerate(board):
        other = first_with.setdefault(face, card)
        partners[card], partners[other] = other, card
    taken = sum(partners[flips[2 * move]] == flips[2 * move + 1] for move in range(moves))
    forced = {flip // 2 for flip in game.forced}
    columns.cards.append(len(board))
    columns.lengths.append(moves)
    columns.seats.append(len(game.players))
    columns.finished.append(taken == len(board) - len(first_with))
    columns.faces.extend(board)
    columns.partners.extend(partners)
    columns.flips.extend(flips[: 2 * moves])
    columns.forced.extend(move in forced for move in range(moves))
