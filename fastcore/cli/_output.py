"""Printing results, for people or as JSON."""

import json
import math
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO

from fastcore._core.text import printable

if TYPE_CHECKING:
    from fastcore._core.arrays import IntArray

DEFECT = 1
"""The exit status when a check finds a defect."""
_NUMBERS_AT_ONCE = 2**16


def report(as_json: bool, facts: Mapping[str, object], *lines: str) -> None:
    """Print the facts as one JSON object, or else the lines."""
    if as_json:
        _print(to_json(facts))
    else:
        say(*lines)


def say(*lines: str) -> None:
    """Print lines that may hold users' text."""
    for line in lines:
        _print(printable(line))


def _print(line: str) -> None:
    """Go on if the reader has left, so that the exit status is still the verdict."""
    try:
        print(line)
    except BrokenPipeError:
        discard(sys.stdout)


def discard(stream: TextIO) -> None:
    """Point a broken stream at nothing, or Python would flush it again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def digits(number: int) -> str:
    """Spell an integer of any length. `str` is slow for long ones, and refuses the longest."""
    if abs(number) < 10**1000:
        return str(number)
    import gmpy2

    return str(gmpy2.digits(number))


def to_json(value: object) -> str:
    """Write strict JSON: integers of any length in full, and null for NaN and infinity."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        entries = (f"{json.dumps(str(key))}: {to_json(entry)}" for key, entry in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(to_json, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return "null"
    return digits(value) if type(value) is int else json.dumps(value)


def print_json_with_array(facts: Mapping[str, object], name: str, array: "IntArray") -> None:
    """Print the facts and then an integer array, which may be too large to spell at once."""
    print(to_json({**facts, name: []}).removesuffix("]}"), end="")
    step = max(1, _NUMBERS_AT_ONCE * len(array) // array.size)
    for start in range(0, len(array), step):
        entries = str(array[start : start + step].tolist()).removeprefix("[").removesuffix("]")
        print(f", {entries}" if start else entries, end="")
    print("]}")


def wants_progress() -> bool:
    """Say whether a person is watching standard error."""
    return sys.stderr.isatty()
