"""What compiled players remember, and how they choose. They learn only from the cards turned.

All seats see every flip, so where cards were seen is shared. Each seat has its own *memory*: a
ring of positions from oldest to newest, closed by a sentinel one past the last position.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.jit import Array, int64, kernel, uint64
from fastcore.memory import _lstm

PERFECT, LIMITED, FORGETFUL, LSTM, OPTIMAL = range(5)

GAME, LEFT, UNSEEN, PASSED, WORK = range(5)  # Entries of `Minds.shared`.
_SIZE, _PAIRS, _DRAWS = range(3)  # Entries of a seat's `Minds.counts`.
_OLDER, _NEWER, _HOLDS = range(3)  # Entries of a position's `Minds.rings`.
_LSTM_WORK = 100  # A cell's step, in random words.


class Minds(NamedTuple):
    """The players of one game."""

    seed: int
    kinds: Array
    settings: Array
    """A capacity, or a chance of forgetting in 2**32."""
    duel: Array
    gates: Array
    readouts: Array
    shared: Array
    seen_at: Array
    """For each face, where it was first seen, or -1."""
    mates: Array
    """For each position: -2 if unseen, -1 until its partner is seen too, then that position."""
    gone: Array
    rings: Array
    counts: Array
    words: Array
    cells: Array


def new_minds(
    seed: int,
    cards: int,
    kinds: list[int],
    settings: list[int],
    duel: Array,
    models: list[_lstm.Weights | None],
) -> Minds:
    """Allocate for games on boards of this many cards, whose faces are below that number."""
    seats, hidden = len(kinds), max(len(model.readout) - 1 if model else 0 for model in models)
    gates = np.zeros((seats, 4, hidden, _lstm.INPUTS + hidden + 1), np.float32)
    readouts = np.zeros((seats, hidden + 1), np.float32)
    for seat, model in enumerate(models):
        if model:
            gates[seat], readouts[seat] = model.padded(hidden)
    shapes = [5, cards, cards, cards, (seats, cards + 1, 3), (seats, 3), (seats, 4)]
    shared, seen_at, mates, gone, rings, counts, words = (np.zeros(s, np.int64) for s in shapes)
    return Minds(
        uint64(seed),
        np.array(kinds),
        np.array(settings),
        duel,
        gates,
        readouts,
        shared,
        seen_at,
        mates,
        gone,
        rings,
        counts,
        words,
        np.zeros((seats, cards, 3, hidden)),
    )


@kernel
def begin(minds: Minds, game: int, pairs: int) -> None:
    """Forget the last game."""
    shared, sentinel = minds.shared, len(minds.gone)
    shared[GAME], shared[LEFT], shared[UNSEEN], shared[PASSED] = game, pairs, 0, 0
    minds.seen_at[:], minds.mates[:], minds.gone[:] = -1, -2, 0
    minds.rings[:], minds.counts[:], minds.cells[:] = 0, 0, 0
    minds.rings[:, sentinel, :_HOLDS] = sentinel


@kernel
def see(minds: Minds, position: int, face: int) -> None:
    """Note a card that anyone turns."""
    if minds.mates[position] == -2:
        other = minds.mates[position] = minds.seen_at[face]
        if other < 0:
            minds.seen_at[face] = position
        else:
            minds.mates[other] = position


@kernel
def choose(minds: Minds, seat: int, first: int) -> int:
    """Return the position that a seat turns. `first` is the card turned so far, or -1."""
    ring, kind, known = minds.rings[seat], minds.kinds[seat], minds.counts[seat, _SIZE]
    newest: int = ring[len(minds.gone), _OLDER]
    if first < 0:
        minds.shared[PASSED] = 0
        if minds.counts[seat, _PAIRS]:
            while not _holds_mate(minds, seat, newest):
                newest = ring[newest, _OLDER]
            return newest
    elif _holds_mate(minds, seat, first):
        return int64(minds.mates[first])
    if kind == OPTIMAL:
        move = minds.duel[minds.shared[LEFT], known]
        minds.shared[PASSED] = move == 0
        if move == 0 or (move == 1 and first >= 0):
            return int64(ring[newest, _OLDER]) if newest == first else newest
    if kind in (PERFECT, OPTIMAL):
        while minds.mates[minds.shared[UNSEEN]] != -2:
            minds.shared[UNSEEN] += 1
        return int64(minds.shared[UNSEEN])
    while True:
        position = _below(minds, seat, len(minds.gone))
        if not (minds.gone[position] | ring[position, _HOLDS] | (position == first)):
            return position


@kernel
def end_move(minds: Minds, first: int, second: int) -> bool:
    """Update every memory, and say whether the two cards were a pair."""
    is_pair: bool = minds.mates[first] == second
    minds.gone[first] = minds.gone[second] = is_pair
    minds.shared[LEFT] -= is_pair
    minds.shared[WORK] += len(minds.kinds)
    for seat, kind in enumerate(minds.kinds):
        for position in first, second:
            _hold(minds, seat, position, False)
            _hold(minds, seat, position, not is_pair)
        ring, sentinel = minds.rings[seat], len(minds.gone)
        if kind == LIMITED:
            while minds.counts[seat, _SIZE] > minds.settings[seat]:
                _hold(minds, seat, ring[sentinel, _NEWER], False)
        elif kind == FORGETFUL:
            position = ring[sentinel, _NEWER]
            while position != sentinel:
                _hold(minds, seat, position, _word(minds, seat) >= minds.settings[seat])
                position = ring[position, _NEWER]
        elif kind == LSTM:
            _recall(minds, seat, first, second, is_pair)
    return is_pair


@kernel
def _recall(minds: Minds, seat: int, first: int, second: int, is_pair: bool) -> None:
    """Run each seen card's cell, and remember the card for the next move with its probability."""
    for position in range(len(minds.gone)):
        if minds.mates[position] != -2 and not minds.gone[position]:
            seen, state = position in (first, second), minds.cells[seat, position]
            recall = _lstm.step(minds.gates[seat], minds.readouts[seat], seen, is_pair, state)
            _hold(minds, seat, position, _word(minds, seat) < recall * 2.0**32)
            minds.shared[WORK] += _LSTM_WORK


@kernel
def _holds_mate(minds: Minds, seat: int, position: int) -> bool:
    mate = minds.mates[position]
    return bool(mate >= 0 and minds.rings[seat, mate, _HOLDS] != 0)


@kernel
def _hold(minds: Minds, seat: int, position: int, holds: bool) -> None:
    """Put a card into a memory as its newest, or take it out, unless it already is so."""
    ring = minds.rings[seat]
    if ring[position, _HOLDS] == holds:
        return
    if holds:
        sentinel = len(minds.gone)
        older = ring[position, _OLDER] = ring[sentinel, _OLDER]
        ring[position, _NEWER] = sentinel
        ring[older, _NEWER] = ring[sentinel, _OLDER] = position
    else:
        older, newer = ring[position, _OLDER], ring[position, _NEWER]
        ring[older, _NEWER], ring[newer, _OLDER] = newer, older
    ring[position, _HOLDS], change = holds, 2 * holds - 1
    minds.counts[seat, _SIZE] += change
    minds.counts[seat, _PAIRS] += change * _holds_mate(minds, seat, position)


@kernel
def _word(minds: Minds, seat: int) -> int:
    """Draw a seat's next word."""
    w, words = minds.counts[seat, _DRAWS], minds.words[seat]
    if w & 3 == 0:
        game, purpose = uint64(minds.shared[GAME]), uint64(philox.CHOOSING + seat)
        words[0], words[1], words[2], words[3] = philox.block(
            minds.seed, game, uint64(w >> 2), purpose
        )
    minds.counts[seat, _DRAWS] += 1
    minds.shared[WORK] += 1
    return int64(words[w & 3])


@kernel
def _below(minds: Minds, seat: int, bound: int) -> int:
    w, purpose = minds.counts[seat, _DRAWS], philox.CHOOSING + seat
    word = philox.accepted(minds.seed, minds.shared[GAME], purpose, w, _word(minds, seat), bound)
    return int64(word * uint64(bound) >> uint64(32))
