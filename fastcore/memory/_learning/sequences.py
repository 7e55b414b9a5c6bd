"""What an LSTM reads: a sequence of inputs for each card that was sought."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, FloatArray, Int64Array
from fastcore.errors import LimitError
from fastcore.memory._learning.turns import Turns
from fastcore.memory._players.lstm_model import Weights, new_cells, read_sequences

_MAX_STEPS = 2 * 10**8
_SEQUENCES_AT_ONCE = 2**12


class Sequences(NamedTuple):
    """The cards' sequences, and the searches for those cards, card by card."""

    inputs: BoolArray
    """[step, (seen, pair taken)], the sequences end to end."""
    starts: Int64Array
    steps: Int64Array
    """For each search, its card's last step before it."""
    rows: Int64Array
    """For each search, its row of `Turns`."""

    def recall_of(self, weights: Weights) -> FloatArray:
        """Return a model's r for each search."""
        outputs, cell = np.empty(len(self.inputs)), new_cells(weights, 1)
        for first in range(0, len(self.starts), _SEQUENCES_AT_ONCE):
            starts = self.starts[first : first + _SEQUENCES_AT_ONCE + 1]
            read_sequences(cell, self.inputs, starts, outputs)
        return outputs[self.steps]


def sequences_of(turns: Turns) -> Sequences:
    """Lay out the sequences for every search."""
    games, is_search = turns.games, np.zeros(len(turns.game), bool)
    is_search[turns.searches()] = True
    inputs, starts, steps, rows = bytearray(), [0], list[int](), list[int]()
    row = card = 0
    for cards, length in zip(games.cards.tolist(), games.lengths.tolist(), strict=True):
        partners, moves = games.partners[card : card + cards].tolist(), slice(row, row + length)
        flips, taken = games.flips[moves].tolist(), turns.matched[moves].tobytes()
        has_lag = (turns.lag[moves] > 0).tolist()
        for sequence, begin, searches in _sought_cards(partners, flips, taken, has_lag):
            steps += [starts[-1] + move - 1 - begin for move in searches]
            rows += [row + move for move in searches]
            inputs += sequence
            starts.append(len(inputs) // 2)
        if starts[-1] > _MAX_STEPS:
            raise LimitError(f"the games hold over {_MAX_STEPS:,} steps of cards; use fewer")
        row, card = row + length, card + cards
    kept = is_search[rows]
    pairs = np.frombuffer(inputs, bool).reshape(-1, 2)
    return Sequences(pairs, np.array(starts), np.array(steps)[kept], np.array(rows)[kept])


def _sought_cards(
    partners: list[int], flips: list[list[int]], taken: bytes, has_lag: list[bool]
) -> Iterator[tuple[bytearray, int, list[int]]]:
    """For each card that was sought, yield its inputs, the move that they begin at, and those
    in which it was sought.
    """
    sightings: dict[int, list[int]] = {}
    sought: dict[int, list[int]] = {}
    for move, (first, second) in enumerate(flips):
        if has_lag[move]:
            sought.setdefault(partners[first], []).append(move)
        for card in first, second:
            sightings.setdefault(card, []).append(move)
    for card, searches in sought.items():
        begin, end = sightings[card][0], searches[-1]
        sequence = bytearray(2 * (end - begin))
        sequence[1::2] = taken[begin:end]
        for move in sightings[card]:
            if move < end:
                sequence[2 * (move - begin)] = True
        yield sequence, begin, searches
