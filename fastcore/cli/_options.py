"""Numbers as people type them, and the options that commands share."""

import os
import re
import reprlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import CoercionError, CycloptsError, Parameter, Token

from fastcore._core.paths import STANDARD_OUTPUT

MAX_DIGITS = 10**7

_DIGITS = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:_[0-9]+)*"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)(?P<whole>{_DIGITS})"
    rf"(?:(?:\^|\*\*)(?P<power>{_DIGITS})|(?:\.(?P<part>[0-9]*))?(?:[eE]\+?(?P<tens>[0-9]+))?)"
    rf"(?P<plus>(?<![eE])[-+](?:{_DIGITS}))?"
)


def parse_integer(text: str) -> int:
    """Read a whole number exactly: ``1,000``, ``1_000``, ``2.5e9``, ``10^18`` or ``2**63-1``."""
    match = _NUMBER.fullmatch(text.strip())
    if not match or (match["plus"] and not (match["power"] or match["tens"])):
        raise ValueError("expected a whole number (such as 41, 1e9, 10^18 or 1,000)")
    if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text.strip()):
        raise ValueError("expected a number with no point, which may mark thousands or decimals")
    from gmpy2 import mpz

    whole, power, part, tens, plus = (
        re.sub("[,_+]", "", match[name] or "")
        for name in ("whole", "power", "part", "tens", "plus")
    )
    if power:
        base, exponent = mpz(whole, 10), mpz(power, 10)
    else:
        base, exponent = mpz(10), mpz(tens or "0", 10)
    if exponent * (base - 1).bit_length() > 4 * MAX_DIGITS:
        raise ValueError(f"expected at most about {MAX_DIGITS:,} digits")
    value = base**exponent
    if not power:
        value, fraction = divmod(mpz(whole + part, 10) * value, 10 ** len(part))
        if fraction:
            raise ValueError("expected a whole number")
    if match["sign"] == "-":
        value = -value
    return int(value + mpz(plus or "0", 10))


def parse_integers(name: str, text: str) -> Iterator[int]:
    """Read numbers and ranges, with commas between: ``2..12``, ``10..100..10`` or ``4,8,16``."""
    for part in text.split(","):
        try:
            numbers = _parse_range(part)
        except ValueError:
            allowed = "numbers or rising ranges, such as 4,8,16 or 2..12"
            raise ValueError(f"{name} must be {allowed}, not {reprlib.repr(text)}") from None
        yield from numbers


def version() -> str:
    """Return what ``--version`` prints. Each group of commands must be told."""
    from importlib import metadata

    return metadata.version("fastcore-sim")


def split_names(names: str) -> list[str]:
    """Read a list such as ``--players``."""
    return [name.strip() for name in names.split(",")]


def _parse_range(text: str) -> range:
    if re.match(r"0[0-9]", text):
        raise ValueError("a comma here marks thousands, as in 1,000")
    match [parse_integer(number) for number in text.split("..")]:
        case [only]:
            return range(only, only + 1)
        case [first, last] if first <= last:
            return range(first, last + 1)
        case [first, last, step] if first <= last and step >= 1:
            return range(first, last + 1, step)
    raise ValueError("expected a rising range")


def _convert(_: type, tokens: Sequence[Token]) -> int:
    text = tokens[0].value
    if text.startswith("--"):  # It was let through as if it might be a negative number.
        raise CycloptsError(msg=f"Unknown option: {reprlib.repr(text)}.")
    try:
        return parse_integer(text)
    except ValueError as error:
        raise CoercionError(msg=f"{error}, not {reprlib.repr(text)}") from None


def _convert_output(_: type, tokens: Sequence[Token]) -> Path:
    """Read the name as typed, since a `Path` makes ``./-`` into ``-`` and ``new/`` into ``new``."""
    text = tokens[0].value
    if text in ("-", str(STANDARD_OUTPUT)):
        return STANDARD_OUTPUT
    if not text or text.startswith("--") or text.endswith(("/", os.sep)):
        raise CoercionError(msg=f"expected the name of a file, not {reprlib.repr(text)}")
    return Path(text)


_AS_OUTPUT = Parameter(converter=_convert_output, allow_leading_hyphen=True)
_AS_INTEGER = Parameter(converter=_convert, allow_leading_hyphen=True)

Integer = Annotated[int, _AS_INTEGER]
MaybeInteger = Annotated[int | None, _AS_INTEGER]
Json = Annotated[bool, Parameter(help="Print the result as JSON.", show_default=False)]
Seed = Annotated[MaybeInteger, Parameter(help="Repeat the run that reported this seed.")]
Workers = Annotated[MaybeInteger, Parameter(help="The number of threads; by default, every core.")]
Output = Annotated[Path | None, _AS_OUTPUT, Parameter(alias="-o")]
RequiredOutput = Annotated[Path, _AS_OUTPUT, Parameter(alias="-o")]
Log = Annotated[Path | None, _AS_OUTPUT]
Plot = Annotated[Path | None, Parameter(metavar="FILE")]
