"""The rows of a table that are no part of its body: titles, header, comments and footers."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from fastcore._core import checks
from fastcore._tables.cells import MAX_TITLES, Row, is_running, whole_number
from fastcore._tables.headings import header_with
from fastcore._tables.options import Options
from fastcore._tables.titles import HeaderJudge, Usual, count_titles, is_header, names_columns

_SAMPLE_ROWS = 2000
_SAMPLE_CELLS = 20_000
_MOST_NAMED = 8
_MOST_HEADERS = 3


class Margins:
    """Passes over the rows that are no part of the body, and says which they were."""

    def __init__(
        self, rows: list[Row], options: Options, judge: HeaderJudge, *, is_whole: bool = True
    ) -> None:
        """`rows` are the first of a table, or all."""
        self._usual = Usual(_sample(rows))
        self._is_bare = options.header is False
        self._waiting: list[Row] = []
        self._skipped: list[tuple[Row, str]] = []
        self._unnamed = 0
        total = len(rows) if is_whole else None
        titles = 0 if self._is_bare else count_titles(rows, self._usual, total)
        if (at := header_with(options.columns or (), rows[: titles + MAX_TITLES])) is not None:
            start, heads = at + 1, [rows[at]]
        elif options.header is None:
            start = self._past_headers(rows, titles, judge)
            heads = rows[titles:start] or [
                row for row in rows[:titles][-1:] if _heads_columns(row, rows[titles])
            ]
        else:
            start = titles + options.header
            heads = rows[titles:start]
        self._top, self.rows = rows[:start], rows[start:]
        self.header = max(reversed(heads), key=names_columns, default=None)
        for row in self._top:
            what = "a comment" if self._usual.is_comment(row) else "a title"
            self._skip(row, "the header" if row is self.header else what)

    def _past_headers(self, rows: list[Row], start: int, judge: HeaderJudge) -> int:
        """Pass the header, and any title or row of units that is as wide."""
        for at in range(start, min(len(rows), start + _MOST_HEADERS)):
            below = [row for row in _sample(rows[at + 1 :]) if not self._usual.is_comment(row)]
            if rows[at].is_numbers and not self._usual.are_numbers:  # It may come again.
                below = [row for row in below if row.cells != rows[at].cells] or below
            is_headed = at > start or (at > 0 and _heads_columns(rows[at - 1], rows[at]))
            if is_headed and rows[at].is_numbers and rows[at].cells[0]:
                if self._usual.are_numbers or not is_running(rows[at].filled):
                    return at
            elif not is_header(rows[at], below, judge if at == start else lambda *_: False):
                return at
        return min(len(rows), start + _MOST_HEADERS)

    @property
    def sample(self) -> list[Row]:
        """The first rows of the body."""
        rows = _sample(self.rows)
        return [row for row in rows if not self._is_aside(row) and not self._is_footer(row)] or rows

    @property
    def is_idle(self) -> bool:
        """Whether no row is waiting to be told from a footer."""
        return not self._waiting

    @cached_property
    def numbers_aside(self) -> list[int]:
        """A header of numbers that would be skipped if it came again, or none."""
        header = self.header
        if not (header and header.cells[0] and header.is_numbers and self._is_aside(header)):
            return []
        return [whole_number(cell) or 0 for cell in header.filled]

    def body(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the body among some rows. Odd ones wait for a later row, as they may be footers."""
        for row in rows:
            if self._is_aside(row):
                self._skip(row, "a comment" if row.is_comment else "a repeated title")
            elif len(self._waiting) < MAX_TITLES and self._is_footer(row):
                self._waiting.append(row)
            else:
                yield from self._waiting
                self._waiting = []
                yield row

    def _is_aside(self, row: Row) -> bool:
        if self._is_bare:
            return False
        if any(row.cells == above.cells for above in self._top):
            could_be_body = row.is_numbers and row.cells[0] and self._usual.are_numbers
            return not (could_be_body and self._has_known_ends(row))
        return self._usual.is_comment(row)

    def _has_known_ends(self, header: Row) -> bool:
        """Say whether other rows have the first and last of its numbers."""
        others = [row.cells for row in _sample(self.rows) if row.cells != header.cells]
        ends = header.filled[0], header.filled[-1]
        return not others or all(any(end in cells for cells in others) for end in ends)

    def _is_footer(self, row: Row) -> bool:
        return not self._is_bare and self._usual.is_title(row)

    def _skip(self, row: Row, what: str) -> None:
        if len(self._skipped) < _MOST_NAMED + MAX_TITLES:
            self._skipped.append((row, what))
        else:
            self._unnamed += 1

    def notes(self, unit: str = "line") -> list[str]:
        """Name the rows that were passed over so far. The `unit` is what a row was in the file."""
        skipped = [*self._skipped, *((row, "a footer") for row in self._waiting)]
        notes = [skipped_note(row, what, unit) for row, what in skipped]
        return notes + ([f"skipped {self._unnamed:,} more such {unit}s"] if self._unnamed else [])


def _heads_columns(title: Row, below: Row) -> bool:
    """Say whether the last title is a header after all: by its words, or by its empty corner."""
    has_corner = len(title.cells) == len(below.cells) == len(title.filled) + 1 > 2
    return not title.is_comment and (names_columns(title) or (has_corner and not title.cells[0]))


def skipped_note(row: Row, what: str, unit: str = "line") -> str:
    """Say that a row was passed over."""
    return f"skipped {unit} {row.line} ({checks.show(' '.join(row.filled))}) as {what}"


def _sample(rows: list[Row]) -> list[Row]:
    width = len(rows[len(rows) // 2].cells) if rows else 1
    return rows[: min(_SAMPLE_ROWS, max(2 * MAX_TITLES + 5, _SAMPLE_CELLS // width))]
