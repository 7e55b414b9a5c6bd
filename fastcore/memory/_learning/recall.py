"""How well an LSTM predicts logged games, on the turns whose first card's partner was seen."""

import os
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, FloatArray, Int64Array
from fastcore._core.text import listed
from fastcore.errors import LimitError
from fastcore.memory._game.logs import LoggedGame, is_human, read_games
from fastcore.memory._game.rules import Move
from fastcore.memory._players.config import player_from
from fastcore.memory._players.lstm import Lstm
from fastcore.memory._players.lstm_model import Weights, new_cells, read_sequences

Logs: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_MAX_STEPS = 2 * 10**8
_MAX_LAG = 30  # Longer lags share the table's last entry.
_SEQUENCES_AT_ONCE = 2**12


class Turns(NamedTuple):
    """Each card's inputs as a sequence, and the turns on which it was the partner to find."""

    inputs: BoolArray
    """[step, (seen, pair taken)], the sequences end to end."""
    starts: Int64Array
    steps: Int64Array
    """For each turn, its partner's last step before it."""
    games: Int64Array
    lags: Int64Array
    """The moves since the partner was last seen: 1 is the move before."""
    chances: FloatArray
    """Of finding the partner by luck: one in the other face-down cards."""
    found: BoolArray
    players: list[str]


class _Search(NamedTuple):
    """A turn on which some card was the partner to find. The fields are as in `Turns`."""

    step: int
    seat: int
    lag: int
    others: int
    found: bool


_COLUMNS = np.dtype(
    [(name, np.int64) for name in ("step", "game", "player", "lag", "others", "found")]
)


def read_turns(logs: Logs, player: str | None) -> Turns:
    """Read the turns of one player; by default, of people if any played, and else of all."""
    is_one = isinstance(logs, str | os.PathLike) or not isinstance(logs, Iterable)
    paths: Iterable[object] = [logs] if is_one else cast(Iterable[object], logs)
    inputs, starts, rows = bytearray(), [0], array("q")
    names: dict[str, int] = {}
    games = (game for path in paths for game in read_games(checks.path("logs", path)))
    for number, (game, moves) in enumerate(games):
        players = [names.setdefault(name, len(names)) for name in game.players]
        for sequence, searches in _sought_cards(game, moves):
            for step, seat, lag, others, found in searches:
                rows.extend([starts[-1] + step, number, players[seat], lag, others, found])
            inputs += sequence
            starts.append(len(inputs) // 2)
        if starts[-1] > _MAX_STEPS:
            raise LimitError(f"logs hold over {_MAX_STEPS:,} steps of cards; use fewer games")
    people = [name for name in names if is_human(name)]
    wanted = (people or list(names)) if player is None else [checks.choice("player", player, names)]
    every = np.frombuffer(rows, _COLUMNS)
    turns = every[np.isin(every["player"], [names[name] for name in wanted])]
    if not len(turns):
        raise ValueError(
            f"logs hold no turn of {listed(wanted) or 'anyone'} on which a partner had been seen"
        )
    return Turns(
        inputs=np.frombuffer(inputs, bool).reshape(-1, 2),
        starts=np.array(starts),
        steps=turns["step"],
        games=turns["game"],
        lags=turns["lag"],
        chances=1 / turns["others"],
        found=turns["found"] > 0,
        players=wanted,
    )


def _sought_cards(game: LoggedGame, moves: list[Move]) -> Iterator[tuple[bytearray, list[_Search]]]:
    """Yield the inputs of each card that was ever sought, up to its last search, with those."""
    partner: dict[int, int] = {}
    first_with: dict[int, int] = {}
    for card, face in enumerate(game.board):
        if (other := first_with.setdefault(face, card)) != card:
            partner[card], partner[other] = other, card
    sightings: dict[int, list[int]] = {}
    sought: dict[int, list[_Search]] = {}
    forced, face_down = {flip // 2 for flip in game.forced}, len(game.board)
    for t, move in enumerate(moves):
        card = partner.get(move.first, -1)
        if card in sightings and t not in forced:
            seen = sightings[card]
            search = _Search(t - 1 - seen[0], move.seat, t - seen[-1], face_down - 1, move.is_pair)
            sought.setdefault(card, []).append(search)
        for card in move.first, move.second:
            sightings.setdefault(card, []).append(t)
        if move.is_pair:
            face_down -= 2
    taken = bytes(move.is_pair for move in moves)
    for card, searches in sought.items():
        begin, steps = sightings[card][0], searches[-1].step + 1
        sequence = bytearray(2 * steps)
        sequence[1::2] = taken[begin : begin + steps]
        for t in sightings[card]:
            if t < begin + steps:
                sequence[2 * (t - begin)] = True
        yield sequence, searches


@dataclass(frozen=True, eq=False, repr=False)
class Recall:
    """A model's recall on the turns whose first card's partner had been seen.

    Attributes
    ----------
    lags, predicted, found : ndarray
        For each turn: the moves since the partner was last seen, the model's r, and whether the
        partner was turned.
    table : ndarray
        For each lag up to 30, the fitted recall rate that explains the turns best.
    loss, constant_loss, table_loss : float
        The mean log loss of the model, of one fitted rate, and of `table`.

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 500, player="forgetful:6", log="games.jsonl", rng=1)
    >>> found = memory.recall("games.jsonl")
    >>> bool(found.predicted[found.lags == 1].mean() > found.predicted[found.lags == 8].mean())
    True
    """

    lags: Int64Array
    predicted: FloatArray
    found: BoolArray
    table: FloatArray
    loss: float
    constant_loss: float
    table_loss: float

    def __repr__(self) -> str:
        return (
            f"Recall({len(self.lags):,} turns: log loss {self.loss:.4f}, against "
            f"{self.constant_loss:.4f} for one rate and {self.table_loss:.4f} for a table by lag)"
        )


def recall(logs: Logs, *, model: Lstm | str = "lstm", player: str | None = None) -> Recall:
    """Run an LSTM over logged games. The two baselines are fitted to the same games.

    Parameters
    ----------
    logs : path, or paths
    model : Lstm or str
        The default was trained on simulated players, not on people.
    player : str, optional
        Whose turns to use; by default people's if any played, and else everyone's.

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 500, player="forgetful:6", log="games.jsonl", rng=1)
    >>> memory.recall("games.jsonl")
    Recall(... turns: log loss 0..., against 0... for one rate and 0... for a table by lag)
    """
    lstm = player_from("model", model)
    if not isinstance(lstm, Lstm):
        raise ValueError(f"model must be an LSTM, not {lstm}")
    turns = read_turns(logs, player)
    every = np.ones(len(turns.steps), bool)
    return score(lstm.weights, turns, every, every)


def score(weights: Weights, turns: Turns, fitted: BoolArray, scored: BoolArray) -> Recall:
    """Score the model on some turns, beside baselines that are fitted to others."""
    outputs, cell = np.empty(len(turns.inputs)), new_cells(weights, 1)
    for first in range(0, len(turns.starts), _SEQUENCES_AT_ONCE):
        starts = turns.starts[first : first + _SEQUENCES_AT_ONCE + 1]
        read_sequences(cell, turns.inputs, starts, outputs)
    predicted, lags = outputs[turns.steps], turns.lags.clip(max=_MAX_LAG)
    constant, table = (_fit(groups, turns, fitted) for groups in (0 * lags, lags))

    def loss(rates: FloatArray) -> float:
        chance = (rates + (1 - rates) * turns.chances).clip(1e-6, 1 - 1e-6)
        return float(-np.log(np.where(turns.found, chance, 1 - chance))[scored].mean())

    losses = loss(predicted), loss(constant[0]), loss(table[lags])
    return Recall(turns.lags[scored], predicted[scored], turns.found[scored], table, *losses)


def _fit(groups: Int64Array, turns: Turns, fitted: BoolArray) -> FloatArray:
    """Fit a rate to each group by expectation-maximization, from half a turn of each kind."""
    groups, found, chances = groups[fitted], turns.found[fitted], turns.chances[fitted]
    sizes, rates = np.bincount(groups, minlength=_MAX_LAG + 1), np.full(_MAX_LAG + 1, 0.5)
    for _ in range(40):
        recalled = found * rates[groups] / (rates[groups] + (1 - rates[groups]) * chances)
        rates = (np.bincount(groups, recalled, _MAX_LAG + 1) + 0.5) / (sizes + 1)
    return rates
