"""What a user may say about how to read a table, and the questions that ask for it."""

import numbers
import re
import shlex
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, TypeAlias

from fastcore._core import checks
from fastcore._core.text import fault, listed
from fastcore.errors import FormatError

Selection: TypeAlias = str | int | Iterable[str | int]
"""What ``columns=`` and ``rows=`` take."""
SPAN = re.compile(r"([0-9]{1,18})((?:-|\.\.)([0-9]{1,18})?)?")
"""``3``, ``3-54`` or ``3-``."""
END = checks.INT64_MAX


class Options(NamedTuple):
    """None leaves a matter to be worked out."""

    columns: tuple[str, ...] | None = None
    rows: tuple[range, ...] | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    labels: bool | None = None

    def wants(self, line: int) -> bool:
        return not self.rows or any(line in span for span in self.rows)

    def rows_but(self, gone: range, first: int) -> str:
        """Spell the lines that are wanted, or else all from the `first` on, less some."""
        spans = self.rows or [range(first, END)]
        ends = [(s.start, min(s.stop, gone.start)) for s in spans]
        ends += [(max(s.start, gone.stop), s.stop) for s in spans]
        return ",".join(f"{a}-{b - 1 if b < END else ''}" for a, b in sorted(ends) if a < b)


def check_options(**given: Any) -> Options:
    """Check a user's arguments."""
    given = {name: value for name, value in given.items() if value is not None}
    if not isinstance(separator := given.get("separator", ""), str):
        raise TypeError(f"separator must be text, not {checks.show(separator)}")
    if re.search(r'["\r\n]', separator):
        raise ValueError(f"separator cannot hold a quote or a line break, as {separator!r} does")
    checked: dict[str, Any] = {
        "columns": lambda value: _names("columns", value),
        "rows": lambda value: tuple(map(_lines, _names("rows", value))),
        "separator": lambda value: value.replace(r"\t", "\t"),  # Shells make a tab hard to type.
        "encoding": _encoding,
        "sheet": str,
        "header": lambda value: checks.flag("header", value),
        "labels": lambda value: checks.flag("labels", value),
    }
    return Options(**{name: checked[name](value) for name, value in given.items()})


def _names(option: str, value: Selection) -> tuple[str, ...]:
    is_typed = isinstance(value, str | numbers.Integral)
    given = checks.listed(option, str(value).split(",") if is_typed else value, 10**6)
    if not all(isinstance(name, str | numbers.Integral) and str(name).strip() for name in given):
        raise ValueError(f"{option} must be a list with no empty entry, not {checks.show(given)}")
    return tuple(str(name).strip() for name in given)


def _lines(text: str) -> range:
    span = SPAN.fullmatch(text)
    stop = span and (int(span[3]) + 1 if span[3] else END if span[2] else int(span[1]) + 1)
    if not span or not stop or not 0 < int(span[1]) < stop:
        raise ValueError(f"rows must be numbers from 1, or ranges such as 3-54 or 3-, not {text!r}")
    return range(int(span[1]), stop)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, TypeError):
        wanted = "encoding must name a text encoding, such as 'cp1251'"
        raise ValueError(f"{wanted}, not {checks.show(name)}") from None
    return name


def option(name: str) -> str:
    """Name an option for an error, both as a flag and as a keyword."""
    return f"--{name} ({name}=)"


def ask(source: str, line: int | None, doubt: str, choices: dict[str, Any]) -> FormatError:
    """Make the error for a doubt. `choices` gives the keywords for each case that it may be."""

    def flag(name: str, value: object) -> str:
        if isinstance(value, bool):
            return f"--{name}" if value else f"--no-{name}"
        text = ",".join(value) if isinstance(value, list) else str(value)
        return f"--{name} {shlex.quote(text)}"

    ways = [f"{case}, give {' '.join(map(flag, k, k.values()))}" for case, k in choices.items()]
    error = fault(source, line, f"{doubt} If {'; if '.join(ways)}")
    error.choices = tuple(choices.values())
    return error


def choose(names: Collection[str], likely: list[str], wanted: str | None, source: str) -> str:
    """Return the table that is `wanted`, or else the only likely one."""
    if wanted is None and len(likely) > 1:
        doubt = f"it holds several tables, {listed(map(repr, likely))}: which is meant?"
        raise ask(source, None, doubt, {repr(name): {"sheet": name} for name in likely[:8]})
    if wanted is not None and wanted not in names:
        raise fault(source, None, f"it has no table {wanted!r}, only {list(names)}")
    return likely[0] if wanted is None else wanted
