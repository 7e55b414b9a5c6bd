"""Lines of cells with a separator between them."""

import importlib.util
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

from fastcore._core.text import fault
from fastcore._tables.cells import FORMULA, Row, commonest, mostly
from fastcore._tables.streams import MAX_LINE

_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces", "": "nothing"}
_MARKS = "\t;|\u2502,\uff0c\u3001"
"""The separators of CSV and its kin, in order of preference."""
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])|"[^"\n]*"|\[(?:\d+,|,\d+)]')
_SPACED_MARK = re.compile(r"(?<= )(?:[-\u2013\u2014/\\~\u00b7\u2022>\u2192:&+]|->|=>|--)(?= )")
_WORD = re.compile(r'(?:\w++=)?"((?:[^"]|"")*+)"(?!\S)|(\S+)')
_RULE = re.compile(
    r'(?=.*---)[-|:+ ]+|={3,}|[\u2500-\u257f]{3,}|(?:```|\\(?:begin\{|end\{|hline)).*|"?sep=.?"?'
)
"""A line that is no row: a rule, what Markdown or LaTeX put round a table, or Excel's hint."""
_ENDS = {
    "comments": re.compile(r"\s(?:#|//) ([^\W\d]\w*).*"),
    "remarks in brackets": re.compile(r"\s\([^()]*\)$"),
    "marks": re.compile(r"(?:[.;]|\\\\)$"),
}

# The limit on a cell is shared by all who import `csv`, so this module loads a parser of its own.
_SPEC: Any = importlib.util.find_spec("_csv")
_CSV: Any = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(_CSV)
_CSV.field_size_limit(MAX_LINE)


class Delimited:
    """A parser for lines like those of a sample. `spaces` lets spaces separate cells."""

    def __init__(
        self, source: str, sample: list[str], separator: str | None, spaces: bool, notes: list[str]
    ) -> None:
        self._source, self._ends = source, list[re.Pattern[str]]()
        sample = [x for x in sample if not (_RULE.fullmatch(x) or x.startswith("# "))] or sample
        is_latex = mostly(line.endswith("\\\\") and " & " in line for line in sample)
        for name, end in _ENDS.items() if spaces and separator is None else ():
            if len(sample) > 1 and _shows(end, sample):
                self._ends.append(end)
                notes.append(f"dropped the {name} at the ends of lines")
                sample = list(map(self._trimmed, sample))
        if separator is None:
            separator = " & " if is_latex else separator_of(sample, spaces)
        self.separator = separator
        self.form = f"text separated by {_NAMES.get(self.separator, repr(self.separator))}"

    def _trimmed(self, line: str) -> str:
        for end in self._ends:
            line = end.sub("", line.rstrip(" "))
        return line

    def plain(self, text: str) -> tuple[str, str] | None:
        """Return a block and its separator for NumPy, unless it needs more than splitting."""
        has_marks = '"' in text or "#" in text or ("/" in text and "//" in text)
        is_plain = len(self.separator) == 1 and not (self._ends or has_marks)
        return (text, self.separator) if is_plain else None

    def rows(self, first: int, text: str, is_last: bool) -> Iterator[Row]:
        """Parse a block, which starts on line `first`."""
        lines = ["" if _RULE.fullmatch(x) else self._trimmed(x) for x in text.split("\n")]
        if '"' in text and len(self.separator) == 1 and self.separator != " ":
            rows = self._quoted_rows(first, lines)
        else:
            rows = (Row(i, split(line, self.separator)) for i, line in enumerate(lines, first))
        for row in rows:
            if "'" in "".join(row.cells):
                row.cells[:] = (c.removeprefix("'") if FORMULA.match(c) else c for c in row.cells)
            yield row

    def _quoted_rows(self, first: int, lines: list[str]) -> Iterator[Row]:
        mark, start = re.escape(self.separator), first
        padded = re.compile(rf'((?:^|{mark}) *+"(?:[^"]|"")*+") +(?={mark}|$)')
        fed = ((padded.sub(r"\1", line) if '" ' in line else line) + "\n" for line in lines)
        reader = _CSV.reader(fed, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                for *within, _ in (cell.split("\n") for cell in cells if "\n" in cell):
                    if len(within) > 1 and all(self.separator in line for line in within):
                        raise _CSV.Error  # Two stray quotes made one cell of the rows between.
                yield Row(start, list(map(str.strip, cells)))
                start = first + reader.line_num
        except _CSV.Error:
            raise fault(
                self._source, start, "a quote is never closed, or text follows it"
            ) from None


def _shows(end: re.Pattern[str], sample: list[str]) -> bool:
    """Say whether most lines end so. One comment is enough, if the rows lack its first word."""
    lines = (_QUOTED.sub("x", line) if '"' in line else line for line in sample)
    found = [end.search(line.rstrip(" ")) for line in lines]
    if not end.groups or not any(found):
        return mostly(found)
    words = set(re.findall(r"\w+", "\n".join(end.sub("", line) for line in sample)))
    return mostly(each[1] not in words for each in found if each)


def separator_of(sample: list[str], spaces: bool = True) -> str:
    """Choose the mark that most lines hold between cells; else spaces, if they may separate."""
    lines = [line.strip(" ") for line in _QUOTED.sub("x", "\n".join(sample)).split("\n")]
    for mark in _MARKS:
        if mostly(mark in line.strip(mark) for line in lines if line.strip(mark + " ")):
            is_in_names = mark == "\u2502" and not mostly(line[:1] == mark for line in lines)
            if not is_in_names:
                return mark
    for mark in _MARKS:  # A matrix with few marks, or a single column and its padding.
        if all(mark in line for line in lines):
            return mark
    if not spaces:
        return "\t"
    if mark := commonest(map(_spaced_mark, lines)):
        return mark
    if not any("  " in line for line in lines):
        return " "
    # Names with spaces in them, set in columns: only the wide gaps give rows of one length.
    wide, narrow = (
        Counter(len(split(x, gap)) for x in lines).most_common(1)[0] for gap in ("  ", " ")
    )
    return "  " if wide[0] > 2 and wide[1] > narrow[1] else " "


def _spaced_mark(line: str) -> str:
    """Find a mark such as ``" - "`` between cells. ``&`` and ``+`` join many a name, too."""
    for mark, count in Counter(_SPACED_MARK.findall(line)).most_common(2):
        parts_all = set(line.split()[-2:0:-2]) == {mark}
        if (count > 1 or mark == "/") and (mark not in "&+" or parts_all):
            return f" {mark} "
    return ""


def split(line: str, separator: str) -> list[str]:
    """Split a line. Only where spaces separate do quotes count here."""
    if separator == "  ":
        return re.split(r"\s{2,}", line.strip())
    if separator == "":
        return list(unicodedata.normalize("NFC", "".join(line.split())))
    if separator != " ":
        return list(map(str.strip, line.split(separator)))
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"').strip() for quoted, bare in _WORD.findall(line)]
