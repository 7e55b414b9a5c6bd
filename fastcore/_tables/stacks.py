"""Tables in long form: one value on each line, beside the key of the row that it belongs to."""

from collections.abc import Iterable, Iterator, Sequence

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.cells import MAX_TITLES, NUMBERED, Row, filled_rows, is_running
from fastcore._tables.headings import named_columns
from fastcore._tables.labels import columns_of
from fastcore._tables.lines import Lines
from fastcore._tables.margins import Margins
from fastcore._tables.options import Options
from fastcore._tables.roles import Roles
from fastcore._tables.table import Table

_LONGEST_RUN = 2**13
_MAX_WIDTH = 12
_FIRST_LINES, _RUNS_JUDGED = 40, 3


class _Stack:
    """A parser that gathers the values of each key into a row."""

    def __init__(self, table: Table, margins: Margins, roles: Roles) -> None:
        self._table, self._margins, self._roles = table, margins, roles
        self._key, self._line, self._values = "", 0, dict[int, str]()
        self.form = table.form
        self.notes: list[str] = []

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand. A row may go on in the next."""
        assert self._table.parser
        return self.gathered(filled_rows(self._table.parser.rows(lines)))

    def finish(self) -> None:
        """Check what the parser of the lines does."""
        assert self._table.parser
        self._table.parser.finish()

    def gathered(self, lines: Iterable[Row]) -> Iterator[Row]:
        """Yield the rows that end among these lines."""
        width = self._table.width
        for line, cells in self._margins.body(lines):
            if len(cells) < width or any(cells[width:]):
                raise fault(self._table.source, line, f"it has {len(cells)} cells, not {width}")
            if self._values and cells[self._roles.key] not in (self._key, ""):
                yield self._closed()
            if not self._values:
                self._key, self._line = cells[self._roles.key], line
            self._values[self._place_of(line, cells)] = cells[self._roles.value]
        if self._values and self._table.is_whole:
            yield self._closed()
        self.notes[:] = [*self._table.notes, *self._margins.notes(), self._note()]

    def _place_of(self, line: int, cells: list[str]) -> int:
        if len(self._values) == 2 * _LONGEST_RUN:
            cause = f"far more lines have the key {checks.show(self._key)} than had the first"
            raise fault(self._table.source, line, cause)
        if (place := self._roles.place) is None:
            return len(self._values)
        found = NUMBERED.fullmatch(cells[place])
        if not found or int(found[2]) in self._values:
            cause = f"{checks.show(cells[place])} in {self._name(place)} is no new place"
            raise fault(self._table.source, line, f"{cause} for the key {checks.show(self._key)}")
        return int(found[2])

    def _closed(self) -> Row:
        values, self._values = self._values, {}
        return Row(self._line, [values[place] for place in sorted(values)])

    def _note(self) -> str:
        key, place, value = self._roles
        gathered = f"gathered {self._name(value)} into a row for each value of {self._name(key)}"
        return f"{gathered}, in the order of {'the lines' if place is None else self._name(place)}"

    def _name(self, i: int) -> str:
        heading = "".join(self._margins.header.cells[i : i + 1]) if self._margins.header else ""
        return f"column {checks.show(heading) if heading else i + 1}"


def unstacked(table: Table, options: Options) -> tuple[Table, Options]:
    """Gather a table in long form into rows, and return it with the options that still apply."""
    width, filled = table.width, len(table.head[len(table.head) // 2].filled)
    if not 1 < width <= _MAX_WIDTH or (_could_be_plane(table, filled) and not options.columns):
        return table, options
    long_runs = _read_long_runs(table)
    margins = Margins(list(_unmerged(table.head)), options, _is_header, is_whole=table.is_whole)
    headings = margins.header.cells if margins.header else []
    judged = [row.cells for row in margins.rows[: max(len(margins.sample), long_runs)]]
    columns = columns_of(judged) if judged else []
    chosen = list(range(len(columns)))
    if options.columns:
        kept = named_columns(options.columns, margins.header, width, table.source).kept
        chosen = [i for i in kept if i in chosen]
        if _could_be_plane(table, len(chosen)):
            return table, options
    if not (roles := Roles.find(columns, headings, chosen)):
        return table, options
    stack = _Stack(table, margins, roles)
    head, parser = list(stack.gathered(margins.rows)), stack if table.parser else None
    gathered = Table(table.source, table.form, head, True, stack.notes, parser, table.lines)
    return gathered, options._replace(columns=None, header=False, labels=False)


def _unmerged(rows: Iterable[Row]) -> Iterator[Row]:
    """Fill an empty first cell with the key above it, as merged cells show it."""
    above = [""]
    for row in rows:
        is_merged = not row.cells[0] and len(row.cells) == len(above) and all(above)
        above = [above[0], *row.cells[1:]] if is_merged else row.cells
        yield Row(row.line, above)


def _could_be_plane(table: Table, size: int) -> bool:
    """Say whether it has so few rows that they could be lines or cards of this size."""
    return len(table.head) <= size * (size + 1)


def _read_long_runs(table: Table) -> int:
    """If the first lines could all have one key, read past a few. Return the lines to judge by."""
    first = [row.cells for row in table.head[MAX_TITLES : MAX_TITLES + _FIRST_LINES]]
    columns = columns_of(first) if len(first) == _FIRST_LINES else []
    fixed = [i for i, column in enumerate(columns) if len(set(column)) == 1]
    varied = [c for c in columns if len(set(c)) > 1 and not is_running(c)]
    if not any(columns[i][0] for i in fixed) or len(fixed) == len(columns) or len(varied) > 1:
        return 0
    keys = set[tuple[str, ...]]()
    for count, row in enumerate(table.read_ahead()):
        if count > MAX_TITLES and len(row.cells) == len(columns):
            keys.add(tuple(row.cells[i] for i in fixed))
        if count > max(1, len(keys)) * _LONGEST_RUN + 2 * MAX_TITLES:
            return 0
        if len(keys) > _RUNS_JUDGED:
            return count
    return len(table.head)


def _is_header(first: Row, below: Sequence[Row]) -> bool:
    """Say whether no cell comes again, but for the 0 that pandas puts over a nameless Series."""
    ends_in_zero = len(first.filled) > 1 and first.filled[-1] == "0"
    headings = first.filled[:-1] if ends_in_zero else first.filled
    return set(headings).isdisjoint(cell for row in below for cell in row.cells)
