"""A run of games, and what any chunk of it adds to the counts."""

from typing import Any, NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import Array
from fastcore.memory import _perfect, _referee
from fastcore.memory._boards import MAX_PAIRS, deal
from fastcore.memory._lineup import is_compiled, key_of, lineup
from fastcore.memory._logs import LoggedGame
from fastcore.memory._players import Lstm, Optimal, Perfect, Player
from fastcore.shuffles._dealer import has_tiles, new_tile, row_dealer, tile_dealer
from fastcore.shuffles._methods import check_method
from fastcore.shuffles._permutations import Shuffles

_CARDS_A_CHUNK = 2**25
_MOVES_A_CHUNK = 2**20


class Run(NamedTuple):
    """Everything about a run but its seed and its length."""

    pairs: int
    decoys: int
    shuffle: str
    players: list[Player]
    max_moves: int

    @classmethod
    def check(
        cls, pairs: int, decoys: int, shuffle: str, max_moves: int | None, **seats: Any
    ) -> "Run":
        """Check a user's arguments. `seats` is one list, under the name of its argument."""
        pairs = checks.integer("pairs", pairs, limit=MAX_PAIRS)
        decoys = checks.integer("decoys", decoys, 0, limit=MAX_PAIRS)
        ((name, players),) = seats.items()
        cap = _referee.move_cap(max_moves, 2 * pairs + decoys)
        return cls(
            pairs,
            decoys,
            check_method("shuffle", shuffle),
            lineup(name, players, pairs, decoys),
            cap,
        )

    def parameters(self, *, need_keys: bool) -> dict[str, Any]:
        """Describe the run for a file."""
        return {**self._asdict(), "players": [key_of(p, required=need_keys) for p in self.players]}

    @property
    def is_plain(self) -> bool:
        """Whether the perfect player is alone with no decoys, so that vector kernels serve."""
        return not self.decoys and [type(player) for player in self.players] == [Perfect]

    def chunk(self, *, logged: bool = False) -> int:
        """Return a number of games that takes a small fraction of a second."""
        cards = 2 * self.pairs + self.decoys
        if self.is_plain and not logged:
            return Shuffles(self.shuffle, cards, 0).chunk(_CARDS_A_CHUNK)
        if not all(map(is_compiled, self.players)):
            return _referee.GAMES_A_COPY
        remembers = any(isinstance(player, Perfect | Optimal) for player in self.players)
        moves = min(self.max_moves, cards if remembers else cards**2 // 4 + cards) + cards
        weight = sum(2 * cards if isinstance(player, Lstm) else 1 for player in self.players)
        return max(1, _MOVES_A_CHUNK // (moves * (weight + 10 * logged)))


def count_games(run: Run, seed: int, start: int, stop: int) -> dict[str, Array]:
    """Play some games of a run."""
    if not run.is_plain:
        return _counts(run, _play(run, seed, start, stop, record=False)[1])
    cards, histograms = 2 * run.pairs, np.zeros((4, 2 * run.pairs), np.int64)
    if has_tiles(run.shuffle, cards):
        dealer = tile_dealer(run.shuffle, cards, seed)
        _perfect.simulate_tiles(dealer, start, stop, new_tile(cards), new_tile(cards), histograms)
    else:
        dealer, board = row_dealer(run.shuffle, cards, seed), np.empty(cards, np.uint32)
        _perfect.simulate_rows(dealer, start, stop, board, np.zeros(cards, np.uint8), histograms[0])
    histograms[:, run.max_moves + 1 :] = 0
    return {"moves": histograms.sum(axis=0)}


def log_games(params: tuple[Run, int], start: int, stop: int) -> str:
    """Play some games of a run, and return them as lines of a log."""
    run, seed = params
    boards, played = _play(run, seed, start, stop, record=True)
    names = [key_of(player) for player in run.players]
    games = zip(boards.tolist(), played.flips, strict=True)
    return "".join(LoggedGame(board, names, flips, []).line() for board, flips in games)


def _play(
    run: Run, seed: int, start: int, stop: int, *, record: bool
) -> tuple[Array, _referee.Played]:
    boards = deal(
        run.pairs, stop - start, shuffle=run.shuffle, decoys=run.decoys, first=start, rng=seed
    )
    pairs = np.full(len(boards), run.pairs)
    return boards, _referee.play_games(
        run.players, boards, pairs, start, seed, run.max_moves, record=record
    )


def _counts(run: Run, played: _referee.Played) -> dict[str, Array]:
    scores = played.scores[played.finished]
    counts = {"moves": np.bincount(played.moves[played.finished], minlength=2 * run.pairs)}
    if len(run.players) > 1:
        best = scores == scores.max(axis=1, keepdims=True)
        leads = scores[:, 0] - scores[:, 1:].max(axis=1)
        counts["wins"] = best[best.sum(axis=1) == 1].sum(axis=0)
        counts["leads"] = np.bincount(leads + run.pairs, minlength=2 * run.pairs + 1)
        for seat, column in enumerate(scores.T):
            counts[f"scores {seat}"] = np.bincount(column, minlength=run.pairs + 1)
    return counts
