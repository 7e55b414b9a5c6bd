"""The finite field GF(q), as tables.

For q = p**e, the element a₀ + a₁x + a₂x² + ... is numbered a₀ + a₁p + a₂p² + ..., so for a prime
the arithmetic is that of the integers mod p. The field's polynomial is the monic primitive one of
degree e that has the least number. Planes are numbered through these, so they never change.
"""

import itertools
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int32Array, IntArray


class Field(NamedTuple):
    """GF(p**degree). `powers` lists 1, x, x², ..., every element but zero; `logs` inverts it."""

    p: int
    degree: int
    polynomial: int
    powers: Int32Array
    logs: Int32Array

    @property
    def q(self) -> int:
        """The number of elements."""
        return len(self.logs)

    def add(self, a: IntArray, b: IntArray) -> IntArray:
        """Add elementwise: digit by digit, with no carry."""
        return _add(a, b, self.p, self.degree)

    def subtract(self, a: IntArray, b: IntArray) -> IntArray:
        """Subtract elementwise."""
        return self.add(a, self.negative(b))

    def negative(self, a: IntArray) -> IntArray:
        """Negate elementwise. The number p - 1 is the element -1."""
        return self.multiply(a, np.array(self.p - 1))

    def divide(self, a: IntArray, b: IntArray) -> IntArray:
        """Divide elementwise. Where `b` is zero the result means nothing."""
        return self.multiply(a, self.powers[-self.logs[b]])

    def multiply(self, a: IntArray, b: IntArray) -> IntArray:
        """Multiply elementwise."""
        twice = np.tile(self.powers, 2)
        return np.asarray(twice[self.logs[a] + self.logs[b]] * ((a != 0) & (b != 0)))


class PrimePower(NamedTuple):
    """The number p**degree, for a prime p."""

    p: int
    degree: int


def prime_power(q: int) -> PrimePower | None:
    """Return q as a power of a prime, if it is one."""
    import gmpy2

    for degree in range(1, q.bit_length()):
        root, is_exact = gmpy2.iroot(q, degree)
        if is_exact and gmpy2.is_prime(root):
            return PrimePower(int(root), degree)
    return None


def nearest_prime_powers(n: int) -> list[int]:
    """Return the prime powers next below and next above n; only the latter if there is one."""
    sides = range(n - 1, 1, -1), itertools.count(n + 1)
    return [q for side in sides for q in itertools.islice(filter(prime_power, side), 1)]


def field(p: int, degree: int) -> Field:
    """Build GF(p**degree), trying each polynomial until x generates every nonzero element."""
    q = p**degree
    top, rest = np.divmod(np.arange(q) * p, q)
    for tail in range(1, q):  # The polynomial is x**degree + tail.
        overflow = sum(-top * (tail // p**i) % p * p**i for i in range(degree))
        times_x = _add(rest, np.asarray(overflow), p, degree).tolist()
        powers = [1]
        while len(powers) < q and (power := times_x[powers[-1]]) != 1:
            powers.append(power)
        if len(powers) == q - 1:
            logs = np.zeros(q, np.int32)
            logs[powers] = np.arange(q - 1)
            return Field(
                p, degree, polynomial=q + tail, powers=np.array(powers, np.int32), logs=logs
            )
    raise AssertionError("every finite field has a primitive polynomial")


def _add(a: IntArray, b: IntArray, p: int, degree: int) -> IntArray:
    if p == 2:
        return np.asarray(a ^ b)
    return np.asarray(sum((a // p**i + b // p**i) % p * p**i for i in range(degree)))
