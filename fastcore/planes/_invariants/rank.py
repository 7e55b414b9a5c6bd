"""The rank of the incidence matrix modulo a prime."""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, UInt8Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import Progress, reporting
from fastcore.errors import LimitError
from fastcore.planes._geometry.infinity import projective_lines
from fastcore.planes._invariants.desarguesian import lies_over_a_field
from fastcore.planes._invariants.tables import verified_geometry
from fastcore.planes._orders import prime_factors

MAX_ORDER = 128
_LANES = simd.LINE  # The bytes in a SIMD vector.
_BYTES_AT_ONCE = 2**31
_NO_ROW = -1


def p_rank(plane: object, p: int | None = None, *, progress: Progress = False) -> int:
    """Return the rank of the incidence matrix over GF(p): the dimension of the plane's code.

    Up to order 128 it is found by Gaussian elimination. Beyond, the plane must be Desarguesian,
    and Smith's formula gives it.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        As for `verify`.
    p : int, optional
        A prime; by default, the least that divides the order.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`.

    References
    ----------
    Smith, "On the p-rank of the incidence matrix of points and hyperplanes in a finite projective
    geometry", 1969.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.p_rank(planes.projective_plane(9)), planes.p_rank(planes.hall_plane(9))
    (37, 41)
    """
    if p is not None and prime_factors(p := checks.integer("p", p, 2, limit=10**18)) != [p]:
        raise ValueError(f"p must be a prime, not {checks.show(p)}")
    geometry = verified_geometry("this", plane)
    q, factors = geometry.shape.order, prime_factors(geometry.shape.order)
    p = p or min(factors)
    is_affine = geometry.shape.affine
    if q % p and is_affine:  # A point's lines, less a parallel class, sum to q times the point.
        return q * q
    # With A the incidence matrix and J all ones, AAᵀ = qI + J loses a dimension if p divides q + 1.
    if q % p:
        return q * q + q + bool((q + 1) % p)
    # The span of an affine plane's lines is its completion's, cut down to the finite points. That
    # loses the vectors within the line at infinity, which are only the multiples of that line.
    if q <= MAX_ORDER:
        return _eliminate(projective_lines(geometry), p, progress) - is_affine
    if not lies_over_a_field(geometry):
        raise LimitError(f"the order is {q}, past the limit of {MAX_ORDER} if not Desarguesian")
    return int(math.comb(p + 1, 2) ** len(factors)) + 1 - is_affine  # Smith's formula.


class _Basis(NamedTuple):
    """Rows in reduced echelon form: each has -1 at its own pivot, and 0 at the others'."""

    rows: UInt8Array
    row_of: Int32Array
    """For each point, the row of which it is the pivot."""
    multiples: UInt8Array
    """Workspace for 0, 1, ..., p - 1 times a new row."""


def _eliminate(lines: Int32Array, p: int, progress: Progress) -> int:
    n = len(lines)
    width = -(-n // _LANES) * _LANES
    max_rank = (n + 1) // 2  # The differences of lines are orthogonal to every line.
    rows, multiples = (simd.aligned((count, width), np.uint8) for count in (max_rank, p))
    basis, rank = _Basis(rows, np.full(n, _NO_ROW, np.int32), multiples), 0
    step = max(1, _BYTES_AT_ONCE // rows.nbytes)
    with reporting(progress, n) as report:
        for start in range(0, n, step):
            rank = _extend_basis(lines[start : start + step], basis, rank)
            report(min(n, start + step))
    return rank


@kernel
def _add_mod_p(row: UInt8Array, other: UInt8Array, p: int) -> None:
    for at in range(0, len(row), _LANES):
        total = simd.load(row, at, _LANES) + simd.load(other, at, _LANES)
        simd.store(row, at, simd.where(total >= p, total - p, total))


@kernel
def _extend_basis(lines: Int32Array, basis: _Basis, rank: int) -> int:
    """Reduce each line by at most q + 1 additions. If anything is left, it joins the basis."""
    rows, row_of, multiples = basis
    p, remainder = len(multiples), multiples[1]
    for line in lines:
        remainder[:] = 0
        for point in line:
            remainder[uint64(point)] = 1
        for point in line:
            if row_of[point] != _NO_ROW:
                _add_mod_p(remainder, rows[row_of[point]], p)
        pivot = _first_nonzero(remainder)
        if pivot < 0:
            continue
        minus_inverse = 1
        for k in range(2, p):
            multiples[k][:] = 0
            _add_mod_p(multiples[k], multiples[k - 1], p)
            _add_mod_p(multiples[k], remainder, p)
            minus_inverse = k if multiples[k, pivot] == p - 1 else minus_inverse
        for i in range(rank):
            if rows[i, pivot]:
                _add_mod_p(rows[i], multiples[rows[i, pivot] * minus_inverse % p], p)
        _add_mod_p(rows[rank], multiples[minus_inverse], p)
        row_of[pivot], rank = rank, rank + 1
    return rank


@kernel
def _first_nonzero(row: UInt8Array) -> int:
    for at in range(0, len(row), _LANES):
        nonzero = simd.bits(simd.load(row, at, _LANES) > 0)
        if nonzero:
            return at + int64(simd.lowest_bit(nonzero))
    return -1
