"""The turns of some players in transcripts, which models learn from and are scored on."""

from typing import NamedTuple, TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, FloatArray, Int64Array
from fastcore._core.text import listed
from fastcore.memory._game.logs import is_human
from fastcore.memory._game.reading import Paths, read_logs
from fastcore.memory._game.transcripts import Games, Transcripts, arrays_of

Source: TypeAlias = Transcripts | Paths


class Turns(NamedTuple):
    """Games, and which of their moves count. Arrays have an entry for each move of each game.

    A *search* is a move that counts and whose first card's partner had been seen.
    """

    games: Games
    players: list[str]
    """Whose moves count, unless they were forced."""
    game: Int64Array
    seat: Int64Array
    matched: BoolArray
    lag: Int64Array
    hidden: Int64Array
    """The cards that lay face down before the move."""
    counts: BoolArray

    def searches(self) -> Int64Array:
        """Return their rows."""
        rows = np.flatnonzero(self.counts & (self.lag > 0))
        if not len(rows):
            raise ValueError(
                f"the games hold no turn of {listed(self.players)} on which a partner had been seen"
            )
        return rows

    def luck(self, rows: Int64Array) -> FloatArray:
        """Return the chance that a blind second flip finds the partner."""
        return 1 / (self.hidden[rows] - 1)


def read_turns(argument: str, source: Source, player: str | None) -> Turns:
    """Read the turns of one player; by default, of people if any played, and else of all."""
    transcripts = (
        source if isinstance(source, Transcripts) else read_logs(argument, source, "Transcripts, ")
    )
    games, moves = arrays_of(transcripts), transcripts.moves()
    lineups = {names: number for number, names in enumerate(dict.fromkeys(transcripts.players))}
    names = list(dict.fromkeys(name for lineup in lineups for name in lineup))
    people = [name for name in names if is_human(name)]
    wanted = (people or names) if player is None else [checks.choice("player", player, names)]
    is_wanted = np.isin([name for lineup in lineups for name in lineup], wanted)
    first_seat = np.cumsum([0, *map(len, lineups)])[
        list(map(lineups.__getitem__, transcripts.players))
    ]
    game, seat, matched = moves["game"], moves["seat"], moves["matched"]
    taken = np.cumsum(matched) - matched
    taken -= taken[np.arange(len(game)) - moves["move"]]
    counts = is_wanted[first_seat[game] + seat] & ~games.forced
    hidden = games.cards[game] - 2 * taken
    return Turns(games, wanted, game, seat, matched, moves["lag"], hidden, counts)
