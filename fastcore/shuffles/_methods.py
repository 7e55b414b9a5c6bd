"""The names of the shuffle methods."""

import re

from fastcore._core import checks

_NAMES = ("fisher-yates", "naive", "sattolo", "random-sort", "riffle:7")
FISHER_YATES, NAIVE, SATTOLO, RANDOM_SORT, RIFFLE = range(len(_NAMES))

_MAX_RIFFLES = 64
_RIFFLES = re.compile(r"riffle:(-?[0-9]{1,20})")


def is_method(text: str) -> bool:
    """Say whether text is meant as the name of a method."""
    return text in _NAMES or bool(_RIFFLES.fullmatch(text))


def check_method(name: str, method: object) -> str:
    """Return `method` if it names a shuffle."""
    if isinstance(method, str) and (match := _RIFFLES.fullmatch(method)):
        checks.integer(f"the number of riffles in {name}", int(match[1]), limit=_MAX_RIFFLES)
        return method
    return checks.choice(name, method, _NAMES)


def parse_method(method: str) -> tuple[int, int]:
    """Return the kind of a checked method, and its number of riffles."""
    match = _RIFFLES.fullmatch(method)
    return (RIFFLE, int(match[1])) if match else (_NAMES.index(method), 0)
