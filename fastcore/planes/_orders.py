"""For which orders a projective plane exists, and the primes and prime powers that decide it."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from fastcore._core import checks

_MAX_ORDER = 10**18


@dataclass(frozen=True)
class Existence:
    """Whether a plane exists. As a truth value it is its answer, and raises if that is open.

    Attributes
    ----------
    order : int
    answer : bool or None
        None if nobody knows.
    reason : str

    Examples
    --------
    >>> from fastcore import planes
    >>> bool(planes.exists(9)), planes.exists(12).answer
    (True, None)
    """

    order: int
    answer: bool | None
    reason: str

    def __bool__(self) -> bool:
        if self.answer is None:
            raise ValueError(
                f"whether a plane of order {self.order} exists is an open problem; test .answer"
            )
        return self.answer


def exists(n: int) -> Existence:
    """Say whether a projective plane of order `n` exists, and why. So then does an affine one.

    Parameters
    ----------
    n : int
        From 2 to 10**18.

    References
    ----------
    Bruck and Ryser, "The nonexistence of certain finite projective planes", 1949.

    Lam, Thiel and Swiercz, "The non-existence of finite projective planes of order 10", 1989.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.exists(6).reason
    'the Bruck-Ryser theorem rules out order 6, which is 2 mod 4 and not a sum of two squares'
    """
    n = checks.integer("n", n, 2, limit=_MAX_ORDER)
    if power := prime_power(n):
        kind = "a prime" if power.degree == 1 else f"{power.p}^{power.degree}, a prime power"
        return Existence(n, True, f"{n} is {kind}, so the field GF({n}) gives a plane")
    if n == 10:
        reason = "a computer search by Lam, Thiel and Swiercz (1989) ruled out order 10"
        return Existence(n, False, reason)
    if n % 4 in (1, 2) and any(p % 4 == 3 and e % 2 for p, e in Counter(prime_factors(n)).items()):
        why = f"which is {n % 4} mod 4 and not a sum of two squares"
        return Existence(n, False, f"the Bruck-Ryser theorem rules out order {n}, {why}")
    why = "it is not a prime power, and the Bruck-Ryser theorem does not rule it out"
    return Existence(n, None, f"order {n} is an open problem: {why}")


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
    """Return the prime powers next below and next above n; for n ≤ 2, only the latter."""
    sides = range(n - 1, 1, -1), itertools.count(n + 1)
    return [q for side in sides for q in itertools.islice(filter(prime_power, side), 1)]


def check_prime_power(q: int) -> PrimePower:
    """Return an order as a power of a prime, or name the nearest that are."""
    if not (power := prime_power(q)):
        below, above = nearest_prime_powers(q)
        raise ValueError(
            f"q must be a prime power, and {q} is not; the nearest are {below} and {above}"
        )
    return power


def prime_factors(n: int) -> list[int]:
    """Split n into primes."""
    if n == 1:
        return []
    if power := prime_power(n):
        return [power.p] * power.degree
    divisor = 2 if n % 2 == 0 else _odd_divisor(n)
    return prime_factors(divisor) + prime_factors(n // divisor)


def _odd_divisor(n: int) -> int:
    """Find a proper divisor of an odd composite with Pollard's rho, trying x² + 1, x² + 2, ...

    Pollard, "A Monte Carlo method for factorization", 1975.
    """
    shift, divisor = 0, n
    while divisor == n:
        shift += 1
        slow, fast, divisor = 2, 2, 1
        while divisor == 1:
            slow, fast = (slow**2 + shift) % n, ((fast**2 + shift) ** 2 + shift) % n
            divisor = math.gcd(slow - fast, n)
    return divisor
