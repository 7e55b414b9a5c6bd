"""Wording for messages, which may hold users' text."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from fastcore.errors import FormatError

_spellings: dict[str, str] = {}


def argument(name: str) -> str:
    """Spell an argument's name as the user types it: `max_steps`, or its flag under a command."""
    return _spellings.get(name, name)


@contextmanager
def spelling(flags: Mapping[str, str]) -> Iterator[None]:
    """Have `argument` give these flags for their arguments, on every thread."""
    _spellings.update(flags)
    try:
        yield
    finally:
        _spellings.clear()


def fault(source: str, line: int | None, cause: str) -> FormatError:
    """Make the error for a file, or for one line of it."""
    return FormatError(f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey rather than show."""
    if text.isprintable():
        return text
    keep = "\u200d\u00a0"  # The joiner inside emoji, and the no-break space.
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def chance(pvalue: float) -> str:
    """Spell a p-value, which may have underflowed to 0."""
    return f"p = {pvalue:.2g}" if pvalue > 1e-300 else "p < 1e-300"


def counted(number: int, noun: str) -> str:
    """Spell "1 card" or "2,000 cards"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: Iterable[object], most: int = 8) -> str:
    """Join names with commas, summarizing a long list."""
    every = list(map(str, names))
    shown = ", ".join(every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def percentages(a: float, b: float) -> tuple[str, str]:
    """Spell two shares with enough digits to tell them apart."""
    gap = abs(a - b) or 1
    shared_digits = math.ceil(math.log10(max(a, b, gap) / gap))
    digits = min(max(shared_digits + 2, 3), 12)
    return f"{100 * a:.{digits}g}%", f"{100 * b:.{digits}g}%"
