"""Playing games and keeping every move."""

from collections.abc import Sequence

import numpy as np

from fastcore._core import checks, philox
from fastcore._run import Progress, run_chunks
from fastcore.memory._game.transcripts import Games, Transcripts, partners_on
from fastcore.memory._game.view import Player
from fastcore.memory._players.config import label_of, where_to_play
from fastcore.memory._simulation.run import Run

_MAX_GAMES = 10**9


def transcripts(
    pairs: int,
    games: int,
    *,
    players: str | Player | Sequence[str | Player] = "perfect",
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    progress: Progress = False,
) -> Transcripts:
    """Return every move of the games that `simulate` or `simulate_match` plays for this seed.

    Parameters
    ----------
    games : int
        As many as fit in memory. Each takes about 9 bytes a move and 8 a card.
    players : str or Player, or a sequence of them
        One who plays alone, or the seats of a match.
    pairs, shuffle, decoys, max_moves, rng, workers, progress
        As for `simulate`.

    Examples
    --------
    >>> from fastcore import memory
    >>> games = memory.transcripts(8, 1000, players=["limited:4"], rng=1)
    >>> float(games.lengths.mean()) == memory.simulate(8, 1000, player="limited:4", rng=1).mean
    True
    """
    is_one = isinstance(players, str) or not isinstance(players, Sequence)
    seats = [players] if is_one else checks.listed("players", players, 10**3)
    run = Run.check("players", seats, pairs, decoys, shuffle, max_moves, progress)
    games, seed = checks.integer("games", games, limit=_MAX_GAMES), philox.seed_from(rng)
    parts: list[Games] = []

    def fold(part: Games) -> None:
        if not parts:  # The parts and their concatenation will both be in memory.
            size = 2 * sum(column.nbytes for column in part) * games // len(part.lengths)
            checks.memory(f"games={games:,}", size, "ask for fewer")
        parts.append(part)

    run_chunks(
        _transcribe,
        (run, seed),
        games,
        chunk=run.chunk_of_flips(),
        fold=fold,
        **where_to_play(run.players, workers),
        progress=progress,
    )
    whole = Games._make(map(np.concatenate, zip(*parts, strict=True)))
    return Transcripts(whole, (tuple(map(label_of, run.players)),) * games, seed)


def _transcribe(params: tuple[Run, int], start: int, stop: int) -> Games:
    run, seed = params
    (boards, played, flips), setup = run.flips(seed, start, stop), run.config.setup
    return Games(
        cards=np.full(stop - start, setup.cards),
        lengths=played.moves.astype(np.int64),
        seats=np.full(stop - start, setup.seats),
        finished=played.finished,
        faces=boards.faces().astype(np.int32).ravel(),
        partners=partners_on(boards.codes, setup.pairs),
        flips=flips,
        forced=np.zeros(len(flips), bool),
    )
