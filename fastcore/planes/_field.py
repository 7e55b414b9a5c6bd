"""The finite field GF(q). Its arithmetic is modulo p for a prime, and otherwise by logarithms.

For q = p**e, the element a₀ + a₁x + a₂x² + ... is numbered a₀ + a₁p + a₂p² + ..., so for a prime
the arithmetic is that of the integers mod p. The field's polynomial is the monic primitive one of
degree e that has the least number. Planes are numbered through these, so they never change.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple, cast, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, Int64Array, Number
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore.errors import LimitError
from fastcore.planes._orders import check_prime_power, prime_factors

_POWERS, _LOGS, _ZECH = range(3)
_NO_LOG = -1
MAX_PRIME, MAX_POWER = 2**31 - 1, 2**24
_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE, _POWER = range(5)
_PAIRS_AT_ONCE = 2**15


@struct
class Arithmetic(NamedTuple):
    """A field as kernels take it. Its elements are the numbers from 0 up to q, unchecked."""

    p: int
    q: int
    tables: Int32Array
    """Powers of x, logarithms and, for odd p, Zech logarithms log(1 + x**k). Empty if q = p."""

    def plus(self, a: int, b: int) -> int:
        if self.p == 2:
            return a ^ b
        if self.p == self.q:
            return a + b - self.p if a + b >= self.p else a + b
        if a == 0 or b == 0:
            return a + b
        factor = self.tables[_ZECH, uint64(self.wrapped(self.log(b) - self.log(a)))]
        return 0 if factor == _NO_LOG else self.exp(self.log(a) + factor)

    def minus(self, a: int, b: int) -> int:
        return self.plus(a, self.negative(b))

    def negative(self, a: int) -> int:
        if a == 0 or self.p == 2:
            return a
        return self.p - a if self.p == self.q else self.exp(self.log(a) + (self.q >> 1))

    def times(self, a: int, b: int) -> int:
        if self.p == self.q:
            return int64(uint64(a * b) % uint64(self.p))
        return 0 if a == 0 or b == 0 else self.exp(self.log(a) + self.log(b))

    def inverse(self, a: int) -> int:
        """Invert what is not 0; modulo a prime, by Euclid's algorithm."""
        if self.p != self.q:
            return self.exp(-self.log(a))
        larger, smaller, before, factor = np.uint32(self.p), np.uint32(a), 0, 1
        while smaller > 1:
            quotient = np.uint32(larger // smaller)
            larger, smaller = smaller, np.uint32(larger - quotient * smaller)
            before, factor = factor, before - int64(quotient) * factor
        return factor + self.p if factor < 0 else factor

    def raised(self, a: int, exponent: int) -> int:
        """Return a**exponent, for an exponent from 0 to q - 1."""
        if self.p != self.q and a != 0:
            return self.exp(self.log(a) * exponent % (self.q - 1))
        result = 1
        while exponent:
            result = self.times(result, a) if exponent & 1 else result
            a, exponent = self.times(a, a), exponent >> 1
        return result

    def log(self, a: int) -> int:
        return int64(self.tables[_LOGS, uint64(a)])

    def exp(self, k: int) -> int:
        return int64(self.tables[_POWERS, uint64(self.wrapped(k))])

    def wrapped(self, k: int) -> int:
        """Reduce an exponent that is within one period of its range."""
        period = self.q - 1
        return k + period if k < 0 else k - period if k >= period else k


@lru_cache(maxsize=2)
def _arithmetic_of(p: int, degree: int) -> Arithmetic:
    """Build the tables of GF(p**degree), in 8q bytes for p = 2 and otherwise 12q."""
    q = p**degree
    if degree == 1:
        return Arithmetic(p, q, np.empty((0, 0), np.int32))
    tables = np.zeros((2 if p == 2 else 3, q), np.int32)
    overflow = -np.outer(np.arange(p), _digits(_polynomial_of(p, degree), p, degree)) % p
    _fill_powers(overflow, np.zeros(degree + 1, np.int64), tables[_POWERS, :-1])
    powers, logs = tables[_POWERS, :-1], tables[_LOGS]
    logs[0], logs[powers] = _NO_LOG, np.arange(q - 1, dtype=np.int32)
    if p > 2:
        tables[_ZECH, :-1] = logs[np.where(powers % p == p - 1, powers - (p - 1), powers + 1)]
    return Arithmetic(p, q, tables)


@lru_cache
def _polynomial_of(p: int, degree: int) -> int:
    """Return the number of the least monic polynomial modulo which x has order q - 1."""
    q = p**degree
    shorter = [(q - 1) // prime for prime in set(prime_factors(q - 1))]
    for tail in range(1, q):
        times_x = np.eye(degree, k=1, dtype=np.int64)
        times_x[-1] = -_digits(tail, p, degree) % p
        if _is_one(times_x, q - 1, p) and not any(_is_one(times_x, k, p) for k in shorter):
            return int(q + tail)
    raise AssertionError("every finite field has a primitive polynomial")


def _digits(number: int, p: int, count: int) -> Int64Array:
    return np.array([number // p**i % p for i in range(count)])


def _is_one(matrix: Int64Array, exponent: int, p: int) -> bool:
    """Say whether a power of the matrix is the identity, modulo p."""
    result = identity = np.eye(len(matrix), dtype=np.int64)
    for bit in f"{exponent:b}":
        result = result @ result % p
        result = result @ matrix % p if bit == "1" else result
    return np.array_equal(result, identity)


@kernel
def _fill_powers(overflow: Int64Array, digits: Int64Array, powers: Int32Array) -> None:
    """Multiply by x again and again. `overflow` holds the digits of each multiple of x**degree.

    Digit i is ``digits[i + 1]``, so that a 0 is shifted in.
    """
    p, degree = overflow.shape
    powers[0] = digits[1] = 1
    for k in range(1, len(powers)):
        carried, number = overflow[uint64(digits[degree])], 0
        for i in range(degree - 1, -1, -1):
            total = digits[uint64(i)] + carried[uint64(i)]
            digits[uint64(i + 1)] = digit = total - p if total >= p else total
            number = number * p + digit
        powers[k] = number


class Field:
    """GF(q), whose elements are the numbers from 0 up to q, as in the planes over it.

    Its methods broadcast. They give an `int` for two numbers, and otherwise an int64 array.

    Parameters
    ----------
    q : int
        A prime below 2**31, or a prime power up to 2**24.

    Examples
    --------
    >>> from fastcore import planes
    >>> gf = planes.Field(4)
    >>> gf.add(2, 3), gf.multiply(2, [1, 2, 3])
    (1, array([2, 3, 1]))
    """

    def __init__(self, q: int) -> None:
        q = checks.integer("q", q, 2, limit=MAX_PRIME)
        p, degree = check_prime_power(q)
        if degree > 1 and q > MAX_POWER:
            raise LimitError(f"q is {q:,}, past the limit of {MAX_POWER:,} for a power of a prime")
        self._degree, self._arithmetic = degree, _arithmetic_of(p, degree)

    @property
    def q(self) -> int:
        """The number of elements."""
        return self._arithmetic.q

    @property
    def p(self) -> int:
        """The characteristic."""
        return self._arithmetic.p

    @property
    def degree(self) -> int:
        """The power of `p` that `q` is."""
        return self._degree

    @property
    def polynomial(self) -> int:
        """The primitive polynomial, as the number whose digits in base p are its coefficients."""
        return _polynomial_of(self.p, self.degree)

    @overload
    def add(self, a: Number, b: Number) -> int: ...
    @overload
    def add(self, a: ArrayLike, b: ArrayLike) -> Int64Array: ...
    def add(self, a: ArrayLike, b: ArrayLike) -> int | Int64Array:
        """Return a + b."""
        return self._apply(_ADD, a, b)

    @overload
    def subtract(self, a: Number, b: Number) -> int: ...
    @overload
    def subtract(self, a: ArrayLike, b: ArrayLike) -> Int64Array: ...
    def subtract(self, a: ArrayLike, b: ArrayLike) -> int | Int64Array:
        """Return a - b."""
        return self._apply(_SUBTRACT, a, b)

    @overload
    def multiply(self, a: Number, b: Number) -> int: ...
    @overload
    def multiply(self, a: ArrayLike, b: ArrayLike) -> Int64Array: ...
    def multiply(self, a: ArrayLike, b: ArrayLike) -> int | Int64Array:
        """Return ab."""
        return self._apply(_MULTIPLY, a, b)

    @overload
    def divide(self, a: Number, b: Number) -> int: ...
    @overload
    def divide(self, a: ArrayLike, b: ArrayLike) -> Int64Array: ...
    def divide(self, a: ArrayLike, b: ArrayLike) -> int | Int64Array:
        """Return a / b, or raise `ZeroDivisionError`."""
        return self._apply(_DIVIDE, a, b)

    @overload
    def power(self, a: Number, k: Number) -> int: ...
    @overload
    def power(self, a: ArrayLike, k: ArrayLike) -> Int64Array: ...
    def power(self, a: ArrayLike, k: ArrayLike) -> int | Int64Array:
        """Return a**k, for any integer k. 0**0 is 1, and a negative power of 0 raises."""
        bases, exponents = checks.integers("a", a, 0, self.q - 1), checks.integers("k", k, None)
        checks.common_shape({"a": bases, "k": exponents}, 8)
        if ((bases == 0) & (exponents < 0)).any():
            raise ZeroDivisionError("0 has no negative power")
        reduced = np.where(exponents == 0, 0, (exponents - 1) % (self.q - 1) + 1)
        return self._apply(_POWER, bases, reduced.astype(np.int64))

    def _apply(self, operation: int, a: ArrayLike, b: ArrayLike) -> int | Int64Array:
        p, q, tables = self._arithmetic
        if type(a) is int and type(b) is int and 0 <= a < q and 0 < b < q:
            return _apply_to_pair(p, q, tables, operation, a, b)
        given = {"a": checks.integers("a", a, 0, q - 1), "b": checks.integers("b", b, 0, q - 1)}
        if operation == _DIVIDE and not given["b"].all():
            raise ZeroDivisionError("b must not be 0")
        fill = partial(_apply_to_arrays, p, q, tables, operation)
        return cast(Int64Array, elementwise(fill, given, np.int64))

    def __reduce__(self) -> tuple[type["Field"], tuple[int]]:
        return Field, (self.q,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and self.q == other.q

    def __hash__(self) -> int:
        return hash(self.q)

    def __repr__(self) -> str:
        return f"Field({self.q})"


def arithmetic_in(gf: Field) -> Arithmetic:
    """Return a field as kernels take it."""
    return gf._arithmetic


@kernel
def _apply_to_pair(p: int, q: int, tables: Int32Array, operation: int, a: int, b: int) -> int:
    """Apply one operation. Passing an `Arithmetic` whole would triple the cost of the call."""
    gf = Arithmetic(p, q, tables)
    if operation == _ADD:
        return gf.plus(a, b)
    if operation == _SUBTRACT:
        return gf.minus(a, b)
    if operation == _POWER:
        return gf.raised(a, b)
    return gf.times(a, b if operation == _MULTIPLY else gf.inverse(b))


@kernel
def _apply_to_arrays(
    p: int,
    q: int,
    tables: Int32Array,
    operation: int,
    a: Int64Array,
    b: Int64Array,
    out: Int64Array,
) -> None:
    for i in range(len(out)):
        out[i] = _apply_to_pair(p, q, tables, operation, a[i], b[i])


def elementwise(
    fill: Callable[[Int64Array, Int64Array, NDArray[Any]], object],
    given: Mapping[str, Int64Array],
    dtype: DTypeLike,
) -> Any:
    """Broadcast two arrays, and call ``fill(a, b, out)`` on short, contiguous parts.

    One pair gets a Python value.
    """
    result = np.empty(checks.common_shape(given, 8), dtype)
    flags: Any = ["external_loop", "buffered", "zerosize_ok"]
    operands: Any = [["readonly", "contig"], ["readonly", "contig"], ["writeonly", "contig"]]
    with np.nditer([*given.values(), result], flags, operands, buffersize=_PAIRS_AT_ONCE) as parts:
        for a, b, out in parts:
            fill(a, b, out)
    return result if result.ndim else result.item()
