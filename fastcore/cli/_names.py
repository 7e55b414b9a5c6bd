"""Lists of names, typed with commas or kept in a file."""

import os
import sys
from dataclasses import asdict
from pathlib import Path

from fastcore._core.text import printable
from fastcore.cli._reading import READING, Reading, noted


def names_file(text: str | None) -> Path | None:
    """Return the file or pipe that an option names, or None if it is no such thing."""
    if text and os.path.exists(text) and not Path(text).is_dir():  # noqa: PTH110 (Path raises on a long list.)
        return Path(text)
    return None


def names_from(
    option: str, text: str, count: int | None = None, *, reading: Reading = READING
) -> list[str]:
    """Return the names that an option gives; there must be `count` of them, if that is known."""
    from fastcore._tables.names import read_names
    from fastcore._tables.options import check_options

    if file := names_file(text):
        (names, notes), source = read_names(file, check_options(**asdict(reading))), text
        for line in noted(text, notes):
            print(printable(line), file=sys.stderr)
    elif "," in text or count == 1:
        names, source = [name.strip() for name in text.split(",")], option
        if "" in names:
            raise ValueError(f"{option} has an empty name, number {names.index('') + 1}")
    else:
        raise ValueError(f"{option} must be a file or names with commas; there is no file {text}")
    if count is not None and len(names) != count:
        raise ValueError(f"{source} has {len(names):,} names, and {count:,} are needed")
    return names
