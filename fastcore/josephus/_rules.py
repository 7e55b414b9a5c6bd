"""Rules that go in place of k."""

import itertools
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from operator import neg
from typing import Any, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from fastcore._core import checks

_MOST_STEPS = 10**6
_MOST_LIVES = 10**18


@dataclass(frozen=True, init=False)
class Steps:
    """A count that changes from one removal to the next.

    A negative step counts the other way round. After a removal the nearest person in the step's
    direction counts "one"; at the first, `start` does.

    Parameters
    ----------
    pattern : list of int, or callable
        Steps to take over and over. Or a function of t, which numbers all removals from 1. It may
        take one integer or, far faster, an array of them. Steps are exact, however large. Each
        must depend on its own t alone, which may be asked for again.
    first : list of int
        Steps to take once, before the pattern.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.order(7, josephus.Steps([2, -3]))
    array([2, 6, 1, 4, 7, 5, 3])
    >>> josephus.survivor(10, josephus.Steps(lambda t: t + 1))
    10
    """

    pattern: tuple[int, ...] | Callable[[Any], ArrayLike]
    first: tuple[int, ...]

    def __init__(
        self,
        pattern: Iterable[int] | Callable[[Any], ArrayLike],
        *,
        first: Iterable[int] = (),
    ) -> None:
        steps = pattern if callable(pattern) else _check_steps("pattern", pattern)
        if not steps:
            raise ValueError("pattern must not be empty")
        vars(self).update(pattern=steps, first=_check_steps("first", first))


def _check_steps(name: str, given: Any) -> tuple[int, ...]:
    if isinstance(given, Set):
        raise TypeError(f"{name} must be a list, in order, not a set")
    steps = whole_numbers(name, given, _MOST_STEPS)
    if 0 in steps:
        raise ValueError(
            f"{name} must be a list of steps, none of them 0, not {checks.show(given)}"
        )
    return tuple(steps)


def whole_numbers(name: str, given: Any, limit: int) -> list[int]:
    """Return the integers in a list, a flat array or any other iterable, which may be empty."""
    if hasattr(given, "__array__"):  # A DataFrame would yield its headings.
        given = checks.plain_array(name, given).tolist()
    if isinstance(given, str | bytes | dict) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a list, not {checks.show(given)}")
    entries = list(itertools.islice(given, limit + 1))
    checks.integer(f"the length of {name}", len(entries), 0, limit=limit)
    return [checks.integer(name, entry, None) for entry in entries]


@dataclass(frozen=True, init=False)
class Lives:
    """Pass over k - 1 people; the next `block` each lose a life, and leave with their last.

    A block goes round again if need be. The game ends as soon as one person is left.

    Parameters
    ----------
    k : int
    lives, block : int
        Up to 10**18.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.order(5, josephus.Lives(2, 3))
    array([2, 4, 1, 5, 3])
    """

    k: int
    lives: int
    block: int

    def __init__(self, k: int, lives: int, *, block: int = 1) -> None:
        vars(self).update(
            k=checks.integer("k", k),
            lives=checks.integer("lives", lives, limit=_MOST_LIVES),
            block=checks.integer("block", block, limit=_MOST_LIVES),
        )


@dataclass(frozen=True, init=False)
class Line:
    """Count back and forth along a row, at first towards the last seat. An end counts once.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.order(6, josephus.Line(2))
    array([2, 4, 6, 3, 5, 1])
    """

    k: int

    def __init__(self, k: int) -> None:
        vars(self).update(k=checks.integer("k", k))


Rule: TypeAlias = Steps | Lives | Line
_Count = TypeVar("_Count")


def simplified(k: _Count | Rule) -> tuple[_Count | int | Rule, bool]:
    """Return the plainest count that a rule amounts to, and whether its seats are then mirrored.

    A pattern of backward steps is the mirror image, about `start`, of the opposite steps.
    """
    if isinstance(k, Lives) and k.lives == k.block == 1:
        return k.k, False
    if not isinstance(k, Steps) or callable(k.pattern):
        return k, False
    if len({*k.first, *k.pattern}) == 1:
        return abs(k.pattern[0]), k.pattern[0] < 0
    if max(k.pattern) < 0:
        return Steps(map(neg, k.pattern), first=map(neg, k.first)), True
    return k, False
