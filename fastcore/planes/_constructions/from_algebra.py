"""The planes of a quasifield's tables, and of a spread set. They are numbered as PG(2, q) is."""

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, Int64Array
from fastcore.planes._field import Field
from fastcore.planes._geometry.linear_lines import (
    MAX_ORDER,
    fill_lines_without_slope,
    linear_lines,
    new_table,
)
from fastcore.planes._orders import prime_power
from fastcore.planes._shape import Shape
from fastcore.planes._verify.verdict import verify


def lines_of_tables(add: ArrayLike, multiply: ArrayLike) -> Int32Array:
    """Return the lines y = m·x + b, or name two that meet twice."""
    sums = _table("add", add, None)
    q = len(sums)
    products, shape = _table("multiply", multiply, q), Shape(q, affine=False)
    lines = new_table(shape)
    for m, parallels in enumerate(lines[: q * q].reshape(q, q, -1)):
        parallels[:, :q] = sums[products[m]].T + q * np.arange(q)
        parallels[:, q] = q * q + m
    fill_lines_without_slope(lines, shape)
    if witness := verify(lines).witness:
        one, other = (f"y = {line // q}·x + {line % q}" for line in witness)
        shared = np.flatnonzero(lines[witness[0]] == lines[witness[1]])
        where = f"x = {shared[0]}" + (
            f" and at x = {shared[1]}" if shared[1] < q else ", though they are parallel"
        )
        raise ValueError(f"the tables make no plane: the lines {one} and {other} meet at {where}")
    return lines


def _table(name: str, given: ArrayLike, q: int | None) -> Int64Array:
    table = checks.integers(f"each entry of {name}", given, None)
    size = q or (len(table) if table.ndim else 0)
    if size < 2 or table.shape != (size, size):
        wanted = f"{q} by {q}, as add is" if q else "q by q, for a q of 2 or more"
        raise ValueError(f"{name} must be a table of {wanted}, not shape {table.shape}")
    return checks.integers(f"each entry of {name}", table, 0, size - 1)


def lines_of_spread(matrices: ArrayLike, p: int) -> Int32Array:
    """Return the lines y = xM + b, or name two matrices whose difference is singular."""
    p = checks.integer("p", p, 2, limit=MAX_ORDER)
    if not (power := prime_power(p)) or power.degree > 1:
        raise ValueError(f"p must be a prime, not {p}; write the matrices over the prime field")
    given = checks.integers("each entry of matrices", matrices, -(2**62), 2**62) % p
    if given.ndim != 3 or not 0 < given.shape[1] == given.shape[2]:
        raise ValueError(f"matrices must be a list of square matrices, not shape {given.shape}")
    q = checks.integer("the order", p ** given.shape[1], limit=MAX_ORDER)
    if given.any(axis=(1, 2)).all():
        raise ValueError("matrices must include the zero matrix")
    if len(given) != q:
        raise ValueError(
            f"a spread set of this size over GF({p}) has {q:,} matrices, not {len(given):,}"
        )
    checks.memory(f"a plane of order q={q}", 4 * (q + 1) ** 3)
    places = p ** np.arange(given.shape[1])
    vectors = np.arange(q)[:, np.newaxis] // places % p
    products = np.array([vectors @ matrix % p @ places for matrix in given])
    for x, images in enumerate(products.T[1:], 1):
        if (times := np.bincount(images)).max() > 1:
            i, j = np.flatnonzero(images == times.argmax())[:2]
            raise ValueError(
                f"matrices {i} and {j} must differ by an invertible matrix, but agree on the row "
                f"vector {vectors[x].tolist()}"
            )
    return linear_lines(Field(q), Shape(q, affine=False), lambda m, x: products[m, x], None)
