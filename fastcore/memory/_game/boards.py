"""Boards: dealing them, checking those that users bring, and encoding them for kernels.

A card's *code* is twice its face, plus 1 for one card of each pair, so its partner's is
``code ^ 1``. Faces are below the number of cards. Codes are uint8 or uint32.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from fastcore._core import checks, philox
from fastcore._core.arrays import Int32Array, IntArray, UInt8Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore._run import run_chunks
from fastcore.shuffles._dealing import (
    LANES,
    MAX_ITEMS,
    Shuffles,
    check_method,
    copy_front,
    new_tile,
    new_tile_rows,
    rows_to_tile,
    tile_to_rows,
)

MAX_PAIRS = 100_000
_CARDS_AT_ONCE = 2**21
_BYTE_FACES = 128
_MIN_TILE_GAMES = 24
_STEP = simd.REGISTER


def deal(
    pairs: int,
    games: int,
    *,
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    first: int = 0,
    dtype: DTypeLike = np.int64,
    rng: philox.Rng = None,
) -> IntArray:
    """Deal the boards that `simulate` plays for the same seed.

    Parameters
    ----------
    pairs : int
        From 1 to 100,000. The faces 0 to ``pairs - 1`` each lie twice on a board.
    games : int
        The number of boards.
    shuffle : str
        A method of `fastcore.shuffles.permutations`.
    decoys : int
        Cards with no partner, at most 100,000. Their faces follow those of the pairs.
    first : int
        The game of the run to start at.
    dtype : data-type
        Any integer type that holds the faces.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.

    Returns
    -------
    ndarray of shape (games, 2 * pairs + decoys)

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.deal(3, 2, rng=1)
    array([[0, 1, 1, 2, 0, 2],
           [2, 1, 0, 2, 0, 1]])
    """
    pairs = checks.integer("pairs", pairs, limit=MAX_PAIRS)
    games = checks.integer("games", games)
    decoys = checks.integer("decoys", decoys, 0, limit=MAX_PAIRS)
    first = checks.integer("first", first, 0, limit=checks.MAX_SAMPLES)
    dtype = checks.integer_dtype(dtype, pairs + decoys - 1)
    run = Shuffles(check_method("shuffle", shuffle), 2 * pairs + decoys, philox.seed_from(rng))
    size = games * run.n * dtype.itemsize
    checks.memory(f"games={checks.show(games)}", size, "deal them in parts, with first=")

    def fill(boards: IntArray, start: int, stop: int) -> None:
        boards[start:stop] = deal_codes(run, pairs, first + start, stop - start) >> 1

    boards = np.empty((games, run.n), dtype)
    run_chunks(fill, boards, games, chunk=run.chunk(_CARDS_AT_ONCE))
    return boards


def check_boards(boards: ArrayLike) -> IntArray:
    """Return a user's board, or boards, as an integer array of one or two dimensions."""
    if isinstance(boards, str):
        raise TypeError(f"boards must hold integer faces, not the text {checks.show(boards)}")
    if isinstance(boards, np.ndarray):
        faces = checks.plain_array("boards", boards)
    else:
        faces = checks.integers("boards", boards, None)
    if faces.dtype.kind not in "iu":
        faces = checks.integers("boards", faces, -checks.INT64_MAX, checks.INT64_MAX)
    if faces.ndim not in (1, 2) or faces.shape[-1] == 0:
        raise ValueError(f"boards must be a row of faces or a board a row, not shape {faces.shape}")
    checks.integer("the number of cards in boards", faces.shape[-1], limit=3 * MAX_PAIRS)
    return faces


def deal_codes(run: Shuffles, pairs: int, first: int, games: int) -> IntArray:
    """Deal the games from `first` on. Any items beyond the pairs' are decoys."""
    faces = run.n - pairs
    codes = np.empty((games, run.n), np.uint8 if faces <= _BYTE_FACES else np.uint32)
    run.fill(first, codes)
    if faces > pairs:
        codes += np.maximum(codes, 2 * pairs) - 2 * pairs
    return codes


def encode(boards: IntArray) -> tuple[IntArray, Int32Array]:
    """Return the codes of a user's boards, and the pairs on each: 0 if a face lies thrice."""
    pairs = np.zeros(len(boards), np.int32)
    if encoder := tile_encoder(boards):
        small = np.empty(boards.shape, np.uint8)
        if _encode_tiles(encoder, small.ravel(), pairs):
            return small, pairs
    are_numbered = boards.min() >= 0 and boards.max() < boards.shape[1]
    codes = boards.astype(np.uint32, order="C") if are_numbered else _ranks(boards)
    _encode_rows(codes, np.zeros(boards.shape[1], np.uint32), pairs)
    return codes, pairs


def checked_codes(boards: IntArray, first: int) -> tuple[IntArray, Int32Array]:
    """Encode boards, or refuse one. The error counts boards from `first`."""
    codes, pairs = encode(boards)
    if not pairs.all():
        game = int(np.argmin(pairs))
        names, counts = np.unique(boards[game], return_counts=True)
        cause = (
            f"face {names[counts.argmax()]} on {counts.max()} cards"
            if counts.max() > 2
            else "no pair"
        )
        raise ValueError(
            f"boards must hold a pair and no face thrice, but board {first + game} has {cause}"
        )
    return codes, pairs


def renumbered(codes: IntArray) -> UInt32Array:
    """Return codes for the same boards, with no gaps among the faces of any."""
    return np.asarray(2 * _ranks(codes >> 1) + (codes & 1), np.uint32)


@kernel
def find_partners(
    codes: IntArray, pairs: int, place_of: UInt32Array, partners: UInt32Array
) -> None:
    """Write the position of each card's partner, or its own. `place_of` is scratch, by code."""
    one = uint64(1)
    if len(codes) > 2 * pairs:
        for card in range(len(codes)):
            place_of[uint64(codes[card]) ^ one] = card
    for card in range(len(codes)):
        place_of[codes[card]] = card
    for card in range(len(codes)):
        partners[card] = place_of[uint64(codes[card]) ^ one]


def _ranks(boards: IntArray) -> UInt32Array:
    """Rename each board's faces from 0, in their order."""
    places = np.argsort(boards, axis=1)
    ordered = np.take_along_axis(boards, places, axis=1)
    faces = np.zeros(boards.shape, np.uint32)
    ranks = np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1)
    np.put_along_axis(faces, places[:, 1:], ranks, axis=1)
    return faces


@kernel
def _encode_rows(boards: UInt32Array, copies: UInt32Array, pairs: Int32Array) -> None:
    """Turn faces into codes, and count pairs: 0 for a board with a face on three cards or more."""
    for game, board in enumerate(boards):
        found = most = 0
        for place, face in enumerate(board):
            earlier = int64(copies[face])
            board[place], copies[face] = 2 * face + (earlier & 1), earlier + 1
            found, most = found + (earlier == 1), max(most, earlier)
        pairs[game] = found if most < 2 else 0
        copies[:] = 0


@struct
class TileEncoder(NamedTuple):
    """Does as `_encode_rows` does, for a tile of boards at a time."""

    given: IntArray
    """The boards, end to end."""
    rows: UInt8Array
    faces: UInt8Array
    codes: UInt8Array
    pairs: UInt8Array
    """For each lane."""

    def encode_tile(self, first: int) -> bool:
        """Fill `codes` and `pairs`, unless a face is out of range."""
        cards, highest = len(self.faces), uint64(0)
        given = self.given[first * cards : (first + LANES) * cards]
        for i in range(len(given)):
            self.rows[i], highest = given[i], max(highest, uint64(int64(given[i])))
        if highest >= min(cards, _BYTE_FACES):
            return False
        rows_to_tile(self.rows, self.faces)
        for lane in range(0, LANES, _STEP):
            self.encode_lanes(lane, int64(highest))
        return True

    def encode_lanes(self, lane: int, highest: int) -> None:
        """A byte holds a set of faces, so each pass follows eight."""
        pairs = thrice = none = simd.full(_STEP, 0, np.uint8)
        for group in range((highest >> 3) + 1):
            once = twice = none
            for at in range(lane, self.faces.size, LANES):
                face = simd.load(self.faces, at, _STEP)
                bit = simd.where(face >> 3 == group, 1 << (face & 7), 0)
                once, twice, thrice = once | bit, twice | once & bit, thrice | twice & bit
                is_second = simd.astype(twice & bit != 0, np.uint8)
                code = simd.load(self.codes, at, _STEP) if group else face + face
                simd.store(self.codes, at, code + is_second)
                pairs += is_second
        simd.store(self.pairs, lane, simd.where(thrice == 0, pairs, 0))


def tile_encoder(boards: IntArray) -> TileEncoder | None:
    """Prepare to encode boards in tiles, if they are small and many."""
    games, cards = boards.shape
    if games < _MIN_TILE_GAMES or cards > MAX_ITEMS:
        return None
    given = np.ascontiguousarray(boards, boards.dtype.newbyteorder("=")).ravel()
    rows, pairs = new_tile_rows(cards), new_tile_rows(1)
    return TileEncoder(given, rows, new_tile(cards), new_tile(cards), pairs)


@kernel
def _encode_tiles(encoder: TileEncoder, codes: UInt8Array, pairs: Int32Array) -> bool:
    cards = len(encoder.codes)
    for first in range(0, len(pairs), LANES):
        if not encoder.encode_tile(first):
            return False
        tile_to_rows(encoder.codes, encoder.rows)
        copy_front(encoder.rows, codes[first * cards : (first + LANES) * cards])
        copy_front(encoder.pairs, pairs[first : first + LANES])
    return True
