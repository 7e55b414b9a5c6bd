"""Colour refinement: numbering a plane's points, lines and pairs by what any isomorphism keeps.

Three invariants give the first colours: Conway's fingerprint, the elations of each flag, and cycle
types on translation lines. Elements, sides and flags are as in `tables.py`. `poll` is called
between short steps, to report progress and to let the user cancel.
"""

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import UInt8Array, UInt16Array, UInt64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.planes._geometry.infinity import projective_lines
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants.elations import count_elations
from fastcore.planes._invariants.tables import (
    LINES,
    NOT_INCIDENT,
    POINTS,
    SIDES,
    Poll,
    Tables,
    tables_of,
)

HASH_MULTIPLIER = uint64(0x9E3779B97F4A7C15)
_LANES = simd.LINE  # The bytes in a SIMD vector.
_ROWS_AT_ONCE = 256


def coloured_tables(geometry: Geometry, poll: Poll) -> Tables:
    """Tabulate and colour a plane. An affine one's line at infinity has a colour to itself.

    Colours are hashes. If two collide, the search is slower and no less right.
    """
    tables = tables_of(projective_lines(geometry), is_affine=geometry.shape.affine)
    colour_by_conway_fingerprint(tables, poll)
    count_elations(tables, poll)
    colours = tables.colours
    weights, classes = hash_weights(colours.shape[1]), 0
    colour_translation_lines(tables, weights, poll)
    colours[:], colours[LINES, -1] = 1, 1 + 2 * tables.is_affine
    while classes < (classes := len(np.unique(colours))):
        _refine(tables, weights, colours.copy())
        poll()
    return tables


def hash_weights(count: int) -> UInt64Array:
    """Return random numbers that are always the same."""
    return philox.long_words(0, 0, philox.HASHING, count)


@kernel
def mixed(total: int) -> int:
    """Scramble a uint64, so that sums of such seldom agree by chance."""
    total = (total ^ total >> uint64(32)) * HASH_MULTIPLIER
    return total ^ total >> uint64(29)


@kernel
def _refine(tables: Tables, weights: UInt64Array, old: UInt64Array) -> None:
    """Do a round of refinement: hash into each colour all the others, by pair or flag colour."""
    for side in range(2):
        for element in range(old.shape[1]):
            pairs, own_side, total = tables.pair_colours[side, element], old[side], uint64(0)
            for other in range(len(pairs)):
                total += weights[pairs[other]] * own_side[other]
            for other in tables.neighbours[side, element]:
                flag = tables.flags[side, element, other]
                total += weights[len(pairs) - flag] * old[1 - side, other]
            tables.colours[side, element] = mixed(total)


def colour_by_conway_fingerprint(tables: Tables, poll: Poll) -> None:
    """Fill in `pair_colours` with Conway's fingerprint, for each two points and each two lines.

    A point off a line maps its pencil onto that line: a permutation, given an order of each, and so
    a sign. Another order flips a whole row or column of the matrix A of signs, so |AAᵀ| is
    invariant. Its entry follows from the number of lines on which two points' signs differ.

    The manual of GAP's package RDS defines this invariant, under ``FingerprintProjPlane``.
    """
    _, n, size = tables.neighbours.shape
    width = -(-n // _LANES) * _LANES
    points_by_place = np.zeros((size, width), np.uint16)
    points_by_place[:, :n] = tables.neighbours[LINES].T
    is_odd, ranks = np.zeros((n, width), np.uint8), simd.aligned((size, width), np.uint8)
    blocks = [(start, min(n, start + _ROWS_AT_ONCE)) for start in range(0, n, _ROWS_AT_ONCE)]
    for start, stop in blocks:
        _find_signs(tables, points_by_place, start, stop, np.empty((2, n), np.uint8), ranks, is_odd)
        poll()
    for side, signs in zip(SIDES, (is_odd[:, :n], is_odd[:, :n].T), strict=True):
        odd, off = _packed(signs), _packed(tables.flags[side] == NOT_INCIDENT)
        for start, stop in blocks:
            _compare_signs(odd, off, n - 2 * size + 1, start, stop, tables.pair_colours[side])
            poll()


def _packed(bits: UInt8Array) -> UInt64Array:
    packed = np.packbits(bits, axis=1)
    return np.ascontiguousarray(np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)])).view(np.uint64)


@kernel
def _find_signs(
    tables: Tables,
    points_by_place: UInt16Array,
    start: int,
    stop: int,
    scratch: UInt8Array,
    ranks: UInt8Array,
    is_odd: UInt8Array,
) -> None:
    """For each point, count the inversions of its permutations onto `_LANES` lines at once."""
    rank_of_line, rank_of_point = scratch[0], scratch[1]
    size, width = ranks.shape
    for point in range(start, stop):
        for place, line in enumerate(tables.neighbours[POINTS, point]):
            rank_of_line[line] = place
        for other, line in enumerate(tables.join_meet[POINTS, point]):
            rank_of_point[other] = rank_of_line[line]
        for place in range(size):
            row, points = ranks[place], points_by_place[place]
            for line in range(width):
                row[line] = rank_of_point[points[line]]
        for at in range(0, width, _LANES):
            inversions = simd.full(_LANES, 0, np.uint8)
            for later in range(1, size):
                rank = simd.load(ranks[later], at, _LANES)
                for earlier in range(later):
                    inversions += simd.astype(
                        simd.load(ranks[earlier], at, _LANES) > rank, np.uint8
                    )
            simd.store(is_odd[point], at, inversions & 1)


@kernel
def _compare_signs(
    odd: UInt64Array, off: UInt64Array, off_both: int, start: int, stop: int, out: UInt16Array
) -> None:
    """Colour pairs from bit sets: `odd` has the signs, and `off` marks what is not incident."""
    for a in range(start, stop):
        odd_a, off_a = odd[a], off[a]
        for b in range(a):
            odd_b, off_b, differ = odd[b], off[b], 0
            for word in range(len(odd_a)):
                differ += simd.ones_in((odd_a[word] ^ odd_b[word]) & off_a[word] & off_b[word])
            out[a, b] = out[b, a] = 1 + min(differ, off_both - differ)


def colour_translation_lines(tables: Tables, weights: UInt64Array, poll: Poll) -> None:
    """Colour the pairs of points on a translation line, which the other invariants seldom separate.

    Take an origin, and its lines to two points a and b of that axis. Each third point c projects
    the one line onto the other, so two such points give a permutation of it. Translations take any
    origin to any other, so the cycle types of all those permutations depend on a and b alone. So
    too in the dual. `flags` must be filled in; `weights` are random numbers for hashing.
    """
    n, size = tables.neighbours.shape[1:]
    for side in SIDES:
        transitive_flags = (tables.flags[1 - side] == size - 1).sum(axis=1)
        for axis in np.flatnonzero(transitive_flags == size).tolist():
            origin = int((tables.flags[1 - side, axis] == NOT_INCIDENT).argmax())
            points = tables.neighbours[1 - side, axis]
            pencil = tables.neighbours[1 - side, tables.join_meet[side, origin, points]]
            place_on_line = np.zeros((size, n), np.uint8)
            np.put_along_axis(place_on_line, pencil, np.arange(size, dtype=np.uint8), axis=1)
            for a in range(1, size):
                projecting_lines = tables.join_meet[side][np.ix_(points, pencil[a])]
                onto = tables.join_meet[side, origin, points[:a]]
                for b, line_b in enumerate(onto.tolist()):
                    others = np.delete(projecting_lines, [a, b], axis=0)
                    # forward[c, i] is the place on b's line to which c takes place i of a's line.
                    forward = place_on_line[b, tables.join_meet[1 - side, line_b, others]]
                    inverse = np.argsort(forward, kind="stable").astype(np.uint8)
                    total = _hash_cycle_types(forward, inverse, weights, np.empty(size, np.uint8))
                    pair = side, points[[a, b]], points[[b, a]]
                    tables.pair_colours[pair] = (tables.pair_colours[pair] + total % n) % n
                poll()


@kernel
def _hash_cycle_types(
    forward: UInt8Array, inverse: UInt8Array, weights: UInt64Array, images: UInt8Array
) -> int:
    """Hash the cycle type of each perspectivity followed by the inverse of another."""
    total, seen = uint64(0), len(images)
    for c in range(len(forward)):
        for d in range(c):
            cycle_type = uint64(0)
            for i in range(len(images)):
                images[i] = inverse[d, forward[c, i]]
            for start in range(len(images)):
                at, length = uint64(start), 0
                while images[at] != seen:
                    following = uint64(images[at])
                    images[at], at, length = seen, following, length + 1
                cycle_type += weights[uint64(length)]
            total += cycle_type * (cycle_type >> uint64(32))
    return total >> uint64(1)
