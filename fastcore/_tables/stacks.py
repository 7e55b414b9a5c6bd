"""Tables in long form: one value on each line, beside the key of the row that it belongs to."""

import itertools
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from fastcore._core.text import fault
from fastcore._tables.cells import Row, filled_rows, is_running, whole_number
from fastcore._tables.headings import named_columns
from fastcore._tables.labels import columns_of, is_mostly, packing_of
from fastcore._tables.lines import Lines, Parser
from fastcore._tables.margins import Margins
from fastcore._tables.options import Options
from fastcore._tables.table import Table

_MAX_WIDTH = 12
_SHORTEST_RUN = 3


class _Roles(NamedTuple):
    """Which column is which."""

    key: int
    place: int | None
    value: int

    @classmethod
    def find(cls, columns: dict[int, tuple[str, ...]]) -> Self | None:
        """Find the roles, if one column is left that neither names, counts nor stays the same."""
        for key, keys in columns.items():
            if not (runs := _runs(keys)):
                continue
            parts = {i: [column[run] for run in runs] for i, column in columns.items()}
            places = [i for i in columns if _count_afresh(parts[i])]
            values = [
                i
                for i, column in columns.items()
                if i not in places and len(set(parts[i][0])) > 1 and not is_running(column)
            ]
            if len(values) == 1 and _are_rows(parts[values[0]]):
                is_whole_row = packing_of(columns[values[0]])
                return None if is_whole_row else cls(key, min(places, default=None), values[0])
        return None


def _runs(keys: Sequence[str]) -> list[slice]:
    """Return where each key stands, if that is in one run, and most runs are of one length."""
    sizes = [len(list(run)) for _, run in itertools.groupby(keys)]
    usual = statistics.median_high(sizes)
    if not 1 < len(sizes) == len(set(keys)) or usual < _SHORTEST_RUN:
        return []
    if not is_mostly([size == usual for size in sizes[:-1]]):  # The last may be cut short.
        return []
    return list(itertools.starmap(slice, itertools.pairwise([0, *itertools.accumulate(sizes)])))


def _count_afresh(runs: list[tuple[str, ...]]) -> bool:
    """Say whether most runs are the same places: 1, 2, 3 or p1, p2, p3."""
    [(usual, _)] = Counter(runs).most_common(1)
    return is_running(usual) and is_mostly([run == usual[: len(run)] for run in runs])


def _are_rows(runs: list[tuple[str, ...]]) -> bool:
    """Say whether values recur between runs, and not within them."""
    spread = Counter(value for run in runs for value in set(run))
    return is_mostly(
        [len(set(run)) == len(run) and any(spread[value] > 1 for value in run) for run in runs]
    )


class _Stacked:
    """A parser that gathers the values of each key into a row."""

    def __init__(self, table: Table, margins: Margins, roles: _Roles) -> None:
        self._table, self._margins, self._roles = table, margins, roles
        self._run: list[Row] = []
        self.form = table.form
        self.notes = self._notes()

    def _notes(self) -> list[str]:
        header = self._margins.header
        key, value = (
            repr(header.cells[i]) if header and any(header.cells[i : i + 1]) else i + 1
            for i in (self._roles.key, self._roles.value)
        )
        gathered = f"gathered column {value} into a row for each value of column {key}"
        return [*self._table.notes, *self._margins.notes(), gathered]

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand. A row may go on in the next."""
        assert self._table.parser
        return self.gathered(filled_rows(self._table.parser.rows(lines)))

    def gathered(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the rows that end among these lines."""
        key, _, value = self._roles
        for row in self._margins.body(rows):
            if len(row.cells) <= max(key, value, self._roles.place or 0):
                raise fault(self._table.source, row.line, "it has fewer cells than the other lines")
            if self._run and row.cells[key] != self._run[0].cells[key]:
                yield self._closed()
            self._run.append(row)
        if self._run and self._table.is_whole:
            yield self._closed()
        self.notes[:] = self._notes()

    def _closed(self) -> Row:
        run, self._run = self._run, []
        if (place := self._roles.place) is not None:
            numbers = [whole_number("".join(filter(str.isdecimal, r.cells[place]))) for r in run]
            for row, (before, after) in zip(run[1:], itertools.pairwise(numbers), strict=True):
                if before is None or after is None or after <= before:
                    cause = f"column {place + 1} counts the places, but not here; sort by it"
                    raise fault(self._table.source, row.line, cause)
        return Row(run[0].line, [row.cells[self._roles.value] for row in run])

    def finish(self) -> None:
        """Check what the parser of the lines does."""
        assert self._table.parser
        self._table.parser.finish()


def unstacked(table: Table, options: Options) -> tuple[Table, Options]:
    """Gather a table in long form into rows, and return it with the options that still apply."""
    width = len(table.head[len(table.head) // 2].cells)
    # No deck or plane has more rows than this.
    if not 1 < width <= _MAX_WIDTH or len(table.head) <= width * (width + 1):
        return table, options
    margins = Margins(table.head, options, _is_header, is_whole=table.is_whole)
    columns = dict(enumerate(columns_of([row.cells for row in margins.sample])))
    if options.columns:
        kept = named_columns(options.columns, margins.header, width, table.source).kept
        columns = {i: columns[i] for i in kept if i in columns}
    if not (roles := _Roles.find(columns)):
        return table, options
    stacked = _Stacked(table, margins, roles)
    parser: Parser | None = stacked if table.parser else None
    head = list(stacked.gathered(margins.rows))
    gathered = Table(table.source, table.form, head, True, stacked.notes, parser, table.lines)
    return gathered, options._replace(columns=None, header=False, labels=False)


def _is_header(first: Row, below: Sequence[Row]) -> bool:
    return set(first.filled).isdisjoint(cell for row in below for cell in row.cells)
