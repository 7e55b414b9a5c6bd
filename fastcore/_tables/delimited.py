"""Lines of cells with a separator between them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from fastcore._core.text import fault
from fastcore._tables.cells import FORMULA, Row

_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_NAMES |= {" / ": "slashes", "  ": "runs of spaces", " ": "spaces"}
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_RULE = re.compile(r"[ |:+]*(-{3,}[ |:+]+)+-*|[=-]{12,}")  # As under a Markdown header.
_GAP = re.compile(r"\s{2,}")


class Delimited:
    """A parser for lines like those of a sample."""

    def __init__(self, source: str, sample: list[str], spaces: bool) -> None:
        self.source = source
        declared = re.fullmatch(r'"?sep=([\t;|,])"?', sample[0])  # Excel's hint.
        self.hint = sample[0] if declared else None
        self.separator = declared[1] if declared else guess_separator(sample, spaces)
        self.form = f"text separated by {_NAMES[self.separator]}"

    def rows(self, lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
        """Parse more numbered lines."""
        for number, line in lines:
            try:
                if line != self.hint and not _RULE.fullmatch(line):
                    cells = split(line, self.separator)
                    yield Row(number, list(map(_unmarked, cells)) if "'" in line else cells)
            except csv.Error as error:
                cause = "a quote is never closed" if "end of data" in str(error) else str(error)
                raise fault(self.source, number, cause) from None

    def finish(self) -> None:
        """Nothing is held between lines."""


def _unmarked(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def guess_separator(sample: list[str], spaces: bool) -> str:
    """Choose the mark that most lines hold between cells; else spaces, if they may separate."""
    bare = [_QUOTED.sub("x", line).strip(" ") for line in sample]
    for mark in "\t;|,":
        lines = [line for line in bare if line.strip(mark + " ")]
        if 2 * sum(mark in line.strip(mark) for line in lines) > len(lines):
            return mark
    for mark in "\t;|,":  # A matrix with few marks, or a single column and its padding.
        if all(mark in line for line in bare):
            return mark
    if spaces and 2 * sum(" / " in line for line in bare) > len(bare):
        return " / "
    if not spaces:
        return "\t"
    # Names with spaces in them, set in columns: only the wide gaps give rows of one length.
    wide, narrow = (_commonest(len(split(line, gap)) for line in bare) for gap in ("  ", " "))
    return "  " if wide[0] > 2 and wide[1] > narrow[1] else " "


def _commonest(widths: Iterable[int]) -> tuple[int, int]:
    return Counter(widths).most_common(1)[0]


def split(line: str, separator: str) -> list[str]:
    """Split a line into stripped cells, honouring double quotes."""
    if separator == "  ":
        return _GAP.split(line.strip())
    if '"' not in line or len(separator) > 1:
        return (
            line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]
        )
    if separator == " ":
        return [bare or quoted.replace('""', '"').strip() for quoted, bare in _WORD.findall(line)]
    line = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)
    reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in next(reader)]
