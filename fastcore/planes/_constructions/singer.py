"""Singer's difference sets, and the cyclic plane of any difference set."""

import itertools
from collections.abc import Set

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, Int64Array
from fastcore._core.compiler.jit import kernel
from fastcore.planes._field import Arithmetic, Field, arithmetic_in
from fastcore.planes._geometry.linear_lines import MAX_ORDER, new_table
from fastcore.planes._orders import prime_factors
from fastcore.planes._shape import Shape

_STEPS_AT_ONCE = 2**22


def difference_set(q: int) -> Int64Array:
    """Return q + 1 residues modulo q² + q + 1 among which each nonzero difference arises once.

    They are the places of the zeros in one period of a linear recurrence of three terms over
    GF(q), as Singer showed. It takes q² steps.

    Parameters
    ----------
    q : int
        A prime power, up to 46,337.

    References
    ----------
    Singer, "A theorem in finite projective geometry and some applications to number theory", 1938.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.difference_set(3)
    array([0, 1, 3, 9])
    """
    gf = Field(checks.integer("q", q, 2, limit=MAX_ORDER))
    cubic, period = singer_cubic(gf, np.arange(gf.q)), gf.q**2 + gf.q + 1
    terms, zeros, found = np.array([0, 0, 1]), np.empty(gf.q + 1, np.int64), 0
    for start in range(0, period, _STEPS_AT_ONCE):
        stop = min(period, start + _STEPS_AT_ONCE)
        found += _find_zeros(arithmetic_in(gf), cubic, terms, start, stop, zeros[found:])
    return zeros


def singer_cubic(gf: Field, subfield: Int64Array) -> tuple[int, int, int]:
    """Find a, b, c that make (x, y, z) → (y, z, ax + by + cz) a Singer cycle over `subfield`."""
    r, scalars = len(subfield), subfield.tolist()
    period = r * r + r + 1
    shorter = [period // prime for prime in set(prime_factors(period))]
    for size in range(2, r + 1):  # All vary at once, as one bad value may spoil any others.
        for c, b, a in itertools.product(scalars[:size], scalars[:size], scalars[1:size]):
            cubic = a, b, c
            may_cycle = scalars[size - 1] in cubic and _is_scalar(gf, cubic, period)
            if may_cycle and not any(_is_scalar(gf, cubic, k) for k in shorter):
                return cubic
    raise AssertionError("every finite field has a primitive cubic")


def _is_scalar(gf: Field, cubic: tuple[int, int, int], exponent: int) -> bool:
    """Say whether a power of the map is a multiple of the identity."""

    def product(left: Int64Array, right: Int64Array) -> Int64Array:
        first, second, third = gf.multiply(left.T[:, :, np.newaxis], right[:, np.newaxis])
        return np.asarray(gf.add(gf.add(first, second), third))

    step, result = np.array([[0, 1, 0], [0, 0, 1], cubic]), np.eye(3, dtype=np.int64)
    for bit in f"{exponent:b}":
        result = product(result, result)
        result = product(result, step) if bit == "1" else result
    return np.array_equal(result, result[0, 0] * np.eye(3))


@kernel
def _find_zeros(
    gf: Arithmetic,
    cubic: tuple[int, int, int],
    terms: Int64Array,
    start: int,
    stop: int,
    zeros: Int64Array,
) -> int:
    """Step the recurrence on from three `terms`, and return how many zeros were found."""
    (a, b, c), found = cubic, 0
    x, y, z = terms[0], terms[1], terms[2]
    for place in range(start, stop):
        if x == 0:
            zeros[found], found = place, found + 1
        x, y, z = y, z, gf.plus(gf.plus(gf.times(a, x), gf.times(b, y)), gf.times(c, z))
    terms[0], terms[1], terms[2] = x, y, z
    return found


def cyclic_lines(residues: ArrayLike | Set[int]) -> Int32Array:
    """Return the translates of a difference set, each in rising order, or say why it is none."""
    given = checks.integers(
        "residues", list(residues) if isinstance(residues, Set) else residues, None
    )
    if given.ndim != 1 or len(given) < 3:
        raise ValueError(f"residues must be a list of 3 numbers or more, not shape {given.shape}")
    shape = Shape(len(given) - 1, affine=False)
    lines, n = new_table(shape), shape.points
    base = np.sort((given % n).astype(np.int64))
    differences = np.subtract.outer(base, base)[~np.eye(len(base), dtype=bool)] % n
    if len(lacking := np.flatnonzero(np.bincount(differences, minlength=n)[1:] == 0)):
        raise ValueError(
            f"residues is no difference set modulo {n:,}: no two differ by {lacking[0] + 1:,}"
        )
    # From line n - base[k] on, the residues from the k-th have wrapped round, and so come first.
    starts = [0, *(n - base[::-1]).tolist(), n]
    for wrapped, (start, stop) in enumerate(itertools.pairwise(starts)):
        row = np.roll(base, wrapped) - n * (np.arange(len(base)) < wrapped)
        np.add.outer(np.arange(start, stop), row, out=lines[start:stop], casting="unsafe")
    return lines
