"""Tables with one value a line, beside a key that says which row it belongs to."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore._core.text import fault, listed
from fastcore._tables.cells import TIME, Batch, Row, counts_up, is_number, mostly, whole_number
from fastcore._tables.columns import ROW_NAME
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Kind
from fastcore._tables.options import ask

MOST_COLUMNS = 12
_PLACE = re.compile(r"(?!.*(old|orig))(\w+[ _])?(pos|position|place|order)", re.IGNORECASE)
_FEWEST_LINES, _FEWEST_IN_A_COLUMN, _FEWEST_IN_COLUMNS = 12, 30, 150
_ROWS_JUDGED, _MOST_KEYS = 40, 2**16


def long_form(frame: Frame, chosen: Sequence[int], kind: Kind, source: str) -> "Gatherer | None":
    """Say what part each of the `chosen` columns plays, if just one of them holds values.

    The key is the coarsest under which values do not recur. With none, the first row is endless:
    it goes on past the sample, and any constant column may prove a key.
    """
    lines = len(frame.sample)
    runs = {i: _runs(frame.columns[i]) for i in chosen if any(frame.columns[i])}
    fixed = [i for i in runs if len(runs[i]) == 1]
    keys = sorted((i for i in runs if 1 < len(runs[i]) <= 0.6 * lines), key=lambda i: len(runs[i]))
    trials = [([key], runs[key]) for key in keys if lines >= _FEWEST_LINES]
    # A key headed `epoch` parts the rows though they share few values; `batch_id` does not.
    is_keyed = any(
        ROW_NAME.fullmatch(frame.headings[i]) and frame.headings[i].isalpha() for i in keys
    )
    if kind.may_be_endless and lines >= _FEWEST_IN_A_COLUMN and not is_keyed:
        trials.insert(0, (fixed, [slice(None)]))
    for key, groups in trials:
        varying = [i for i in runs if not 0 < len(runs[i]) <= len(groups)]
        parts = {i: [frame.columns[i][group] for group in groups[:_ROWS_JUDGED]] for i in varying}
        values, place, counters = _roles(frame, parts, chosen)
        # Epochs may stand end to end in a lone column, for stage three to refuse.
        stop = None if keys or len(values) > 1 else _FEWEST_IN_A_COLUMN
        distinct = [i for i in values if mostly(_are_distinct(part[:stop]) for part in parts[i])]
        is_endless = len(groups) == 1
        if len(values) > 1 and distinct and len(parts[values[0]][0]) >= _FEWEST_IN_COLUMNS:
            if distinct == values or (key and len(values) < 4):
                raise _which_column(frame, key, distinct, source)
        elif len(values) == 1 and (distinct or (not is_endless and key == keys[-1:])):
            has_numbers = mostly(map(is_number, frame.columns[values[0]]))
            if is_endless and any(frame.headings[i] for i in counters) and not has_numbers:
                raise _which_column(frame, key, values + counters, source)
            place = place or ([] if is_endless else counters[-1:])
            place = [i for i in place if all(map(is_number, frame.columns[i]))]
            return Gatherer(frame, key, place, values[0], source, is_endless=is_endless)
    return None


def _roles(
    frame: Frame, parts: dict[int, list[Any]], chosen: Sequence[int]
) -> tuple[list[int], ...]:
    """Find the columns of values, any that is headed as their places, and others that count."""
    counters = [i for i in parts if _all_count(parts[i])]
    others = [i for i in parts if i not in counters and not _are_batches(parts[i])]
    headed = [i for i, heading in enumerate(frame.headings) if _PLACE.fullmatch(heading)]
    place = [i for i in headed if i in others + counters and len(others + counters) > 1]
    place = (place or [i for i in headed if i not in chosen])[:1]
    index = [0] if place and not frame.headings[0] else []  # As pandas writes it.
    counters = [i for i in counters if i not in place]
    values = [i for i in others if i not in place + index] or counters[-1:]
    return values, place, [i for i in counters if i not in values]


def _which_column(frame: Frame, keys: list[int], values: list[int], source: str) -> ValueError:
    choices = {frame.column_name(i): {"columns": frame.span([*keys, i])} for i in values}
    doubt = "which column holds the items? If each is an epoch, give each a row instead."
    return ask(source, None, doubt, choices)


def _runs(column: Sequence[str]) -> list[slice]:
    """Return the lines of each value, if those stand together. An empty cell is the one above."""
    starts = [i for i, cell in enumerate(column) if not i or cell not in ("", column[i - 1])]
    are_together = _are_distinct([column[i] for i in starts])
    return list(map(slice, starts, [*starts[1:], None])) if are_together else []


def _are_distinct(cells: Sequence[str]) -> bool:
    return 10 * len(set(cells)) > 9 * len(cells)


def _all_count(parts: Sequence[Sequence[str]]) -> bool:
    return mostly(counts_up(part[:200]) for part in parts if len(part) > 1)


def _are_batches(parts: Sequence[Sequence[str]]) -> bool:
    """Say whether a column holds times, or numbers the batches within each row."""
    runs = [[cell for cell, _ in itertools.groupby(part)] for part in parts]
    is_stepwise = 2 * sum(map(len, runs)) <= sum(map(len, parts)) and _all_count(runs)
    return is_stepwise or mostly(map(TIME.search, parts[0]))


class Gatherer:
    """Makes rows of lines that hold some keys, perhaps a place, and a value, in that order."""

    def __init__(
        self,
        frame: Frame,
        keys: list[int],
        place: list[int],
        value: int,
        source: str,
        *,
        is_endless: bool,
    ) -> None:
        self.columns, self.is_endless = [*keys, *place, value], is_endless
        self._has_place, self._source, self._above = bool(place), source, [""] * len(keys)
        self._is_key = np.ones(len(keys), bool)
        self._is_named = np.array([bool(ROW_NAME.fullmatch(frame.headings[i])) for i in keys], bool)
        self._parts, self._line, self._sizes = list[LabelArray](), 0, dict[object, int]()
        by = f"a row for each value of {listed(map(frame.column_name, keys))}"
        order = "".join(f", in the order of {frame.column_name(i)}" for i in place)
        self.note = f"gathered {frame.column_name(value)} into {by if keys else 'one row'}{order}"

    def line(self, row: Row, read: Callable[[Row], list[Any]]) -> LabelArray:
        """Parse a line, of which `read` is given the value."""
        *front, value = row.cells
        if not value or (self._has_place and not is_number(front[-1])):
            raise fault(self._source, row.line, "its value or its place is missing")
        self._above = [cell or above for cell, above in zip(front, self._above, strict=False)]
        front[: len(self._above)] = self._above
        numbers = [cell if (number := whole_number(cell)) is None else number for cell in front]
        return np.array(numbers + read(Row(row.line, [value])), object)

    def rows(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Gather batches of lines."""
        for batch in batches:
            table, lines = np.asarray(batch.rows), np.asarray(batch.lines)
            keys = table[:, : len(self._is_key)][:, self._is_key]
            starts = np.flatnonzero((keys[1:] != keys[:-1]).any(axis=1)) + 1
            parts = zip(lines[[0, *starts]].tolist(), np.split(table, starts), strict=True)
            yield from Batch.of(self._add(line, part) for line, part in parts)
            checks.memory(f"reading {self._source}", 3 * sum(p.nbytes for p in self._parts))
        yield from Batch.of([(self._line, self._row())] if self._parts else [])

    def _add(self, line: int, part: LabelArray) -> tuple[int, LabelArray | None]:
        """Take in lines of one key, and return any row that they end."""
        ended = self._line, self._row() if self._parts and self._starts_row(part) else None
        self._line = self._line if self._parts else line
        self._parts.append(part)
        return ended

    def _starts_row(self, part: LabelArray) -> bool:
        """A column that was constant is a key only if so headed, or if values now come again."""
        count = len(self._is_key)
        changed = self._is_key & (part[0, :count] != self._parts[-1][0, :count])
        if not changed.any() or not self.is_endless or (changed & self._is_named).any():
            return bool(changed.any())
        come_again = any(np.isin(earlier[:, -1], part[:10, -1]).any() for earlier in self._parts)
        self._is_key &= come_again | ~changed
        return come_again

    def _row(self) -> LabelArray:
        table, self._parts = np.concatenate(self._parts), []
        if not self.is_endless and self._sizes.get(key := table[0, 0], len(table)) != len(table):
            doubt = f"the key {checks.show(key)} comes again; sort the lines by it."
            choices = {"the lines from here on are no part": {"rows": f"1-{self._line - 1}"}}
            raise ask(self._source, self._line, doubt, choices)
        if len(self._sizes) < _MOST_KEYS:
            self._sizes[table[0, 0]] = len(table)
        if self._has_place:
            table = table[np.argsort(table[:, -2].astype(np.int64), kind="stable")]
            if (table[1:, -2] == table[:-1, -2]).any():
                raise fault(self._source, self._line, "two lines of this key have the same place")
        return np.array(table[:, -1].tolist() if table.dtype == object else table[:, -1])
