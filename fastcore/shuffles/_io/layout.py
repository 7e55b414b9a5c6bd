"""Turning the rows of a log into shuffles."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.text import fault, listed
from fastcore._tables import Frame, Margins, Options, Row
from fastcore.shuffles._io import columns, long_logs
from fastcore.shuffles._io.batches import Batch
from fastcore.shuffles._io.spellings import Spellings
from fastcore.shuffles._io.turning import gather, upright

_Label: TypeAlias = int | str | None
"""In a log of numbers, None stands for a cell that holds anything else."""

_EMPTY_CELL = "cell {} is empty, as a null would be; delete it if that is no fault"
_OLD_AND_NEW = re.compile(
    r"(?<![a-z])(old|original)(?![a-z]).*(?<![a-z])new(?![a-z])", re.IGNORECASE
)
_NO_PAIRS = "took old and new rows each to be a shuffle; if not, label them before and after"
_ELLIPSIS = re.compile(r"(\.\.\.|…)( \d+ more items?)?")


class Expected(NamedTuple):
    """What the user said of the rows."""

    items: Collection[str] = ()
    hand: int | None = None


class Labels:
    """Reads the labels in one frame of a log."""

    def __init__(
        self, frame: Frame, spellings: Spellings, source: str, *, are_all_seen: bool
    ) -> None:
        """`are_all_seen` says that the first rows hold every label that there is."""
        self.frame, self._source, self._are_all_seen = frame, source, are_all_seen
        self._spellings = spellings
        rows = [[cell for cell in row if cell] for row in frame.sample]
        [(self._width, _)] = Counter(map(len, rows)).most_common(1)
        if self._width < 2 and are_all_seen:
            advice = f"say what parts them with {tables.option('separator')}"
            raise fault(source, None, f"a shuffle needs two items or more on each row; {advice}")
        self._is_numeric = tables.is_mostly([None not in _numbers(row) for row in rows])
        known = {label for row in rows for label in self._read(row)} - {None}
        self._codes = {label: code for code, label in enumerate(known)}
        self._kept = frame.filled_columns
        self._spacers = _spacers(frame)
        self._cell_codes = tables.Codes(lambda cell: self._codes.get(self._read([cell])[0], -1))

    def _read(self, cells: list[str]) -> list[_Label]:
        return list(_numbers(cells) if self._is_numeric else self._spellings.of(cells))

    def of(self, row: Row) -> list[_Label]:
        """Return a row's labels, unless it is no shuffle at all."""
        spaced = self.frame.cells(row)
        cells = list(filter(None, spaced))
        if len(spaced) > len(cells) >= self._width and (holes := _holes(spaced) - self._spacers):
            raise fault(self._source, row.line, _EMPTY_CELL.format(min(holes) + 1))
        labels = self._read(cells)
        if None in labels:
            cell = checks.show(cells[labels.index(None)])
            raise fault(self._source, row.line, f"{cell} is not a whole number")
        if self._are_all_seen and 2 * sum(map(self._codes.__contains__, labels)) < max(
            1, len(labels)
        ):
            text = checks.show(" ".join(row.filled))
            raise fault(self._source, row.line, f"{text} is not a shuffle like those before")
        return labels

    def at_once(self, block: tables.Block, header: list[int]) -> Batch | None:
        """Use up a whole block, if it is plain enough, and no row is this `header` again."""
        frame, kept = self.frame, self._kept
        if not kept:
            return None
        if self._is_numeric and (found := block.integers(frame.width)):
            if len(header) == frame.width and (found.rows == header).all(axis=1).any():
                return None
            block.skip(found)
            return Batch(found.columns(kept), found.lines)
        if not (found := block.coded(frame.width, self._cell_codes)):
            return None
        codes = found.rows[:, kept]
        empty = [i for i in frame.file_columns or () if i < frame.width and i not in kept]
        if (codes < 0).any() or (found.rows[:, empty] != tables.EMPTY).any():
            return None
        block.skip(found)
        return Batch(np.array(list(self._codes))[codes], found.lines)


def _numbers(cells: list[str]) -> list[int | None]:
    if "".join(cells).isdecimal() and 0 < min(map(len, cells)) <= max(map(len, cells)) < 19:
        return list(map(int, cells))
    return list(map(tables.whole_number, cells))


class Layout:
    """How a log holds its shuffles, worked out from its first rows."""

    def __init__(self, table: tables.Table, options: Options, expected: Expected) -> None:
        if expected.hand != 1:
            table, options = gather(table, options)
        margins, frames = _framed(table, options)
        if not options.columns and (turned := upright(table, margins, frames[0])):
            table, (margins, frames) = turned, _framed(turned, options._replace(header=False))
        self._table, self._margins, source = table, margins, table.source
        frames = _before_and_after(frames, options) or [_only_frame(frames, source)]
        column = not expected.hand and long_logs.column_frame(margins, frames[0], options, source)
        self._is_one_column, frames = bool(column), [column] if column else frames
        spellings = Spellings(expected.items)
        for frame in frames:
            frame.sample = list(map(spellings.of, frame.sample))
            _require_whole(self._margins.sample, frame, table)
            is_one_word = len(frame.columns) == 1 and frame.columns[0][0].isalnum()
            is_single = expected.hand == 1 or self._is_one_column
            if is_one_word and options.separator is None and not is_single:
                frame.then(tables.LETTERS)
            if len(frames) > 1 or frame.is_settled or is_single:
                continue
            if table.has_lists:
                columns.drop_counter(frame)
            else:
                columns.settle(frame, expected.items, source)
        is_partial = self._is_one_column or len(margins.sample[0].cells) > long_logs.WIDE
        is_partial = is_partial or bool(expected.hand) or columns.are_hands(frames[0].sample)
        is_partial = is_partial or columns.are_apart(frames[0].sample)
        *before, self._after = (
            Labels(frame, spellings, source, are_all_seen=not is_partial) for frame in frames
        )
        self._before = before[0] if before else None
        row_labels = [_outside(frames[0], row) for row in margins.sample[:4]]
        self._in_pairs_of_rows = not before and _alternate(row_labels, frames[0])
        if not self.is_paired and _OLD_AND_NEW.search(" ".join(row_labels[:2])):
            frames[0].notes.append(_NO_PAIRS)
        self._held: Row | None = None
        if expected.items and self.is_paired:
            raise fault(source, None, "it gives each order before its shuffle, so give no items")

    @property
    def is_paired(self) -> bool:
        """Whether the log gives the order before each shuffle."""
        return self._before is not None or self._in_pairs_of_rows

    def notes(self) -> list[str]:
        """Say how the log was read, so far."""
        notes = [f"read as {self._table.form}", *self._table.notes, *self._margins.notes()]
        frame = self._after.frame
        if self._before:
            others = [note for note in frame.notes if note in self._before.frame.notes]
            paired = f"took each shuffle to lead from {self._before.frame.name!r} to {frame.name!r}"
            return [*notes, *others, paired]
        if self._is_one_column:
            *keys, _ = map(frame.column_name, range(len(frame.filled_columns)))
            each = f", or another where {listed(keys)} changes for a new epoch" if keys else ""
            return [*notes, *frame.notes, f"took its one column to be one permutation{each}"]
        paired = "took each shuffle to lead from a row before it to the next row"
        return [*notes, *frame.notes, *([paired] if self._in_pairs_of_rows else [])]

    def batches(self) -> Iterator[Batch]:
        """Read the whole log."""
        if not self._is_one_column:
            yield from self._batches()
            return
        width = len(self._after.frame.filled_columns)
        for column in long_logs.by_key(self._batches(), self._after.frame, self._table.source):
            long_logs.refuse_joined_epochs(column, self._table.source)
            may_have_header = width == 1 and not self._margins.header
            if has_header := may_have_header and long_logs.is_headed_by_zero(column):
                self._after.frame.notes.append("skipped the first 0 as a header, as it comes again")
            yield Batch(column[np.newaxis, int(has_header) :])

    def _batches(self) -> Iterator[Batch]:
        yield from self._batch(self._margins.rows)
        for block in self._table.blocks():
            is_plain = self._margins.is_idle and not self.is_paired
            if is_plain and (batch := self._after.at_once(block, self._margins.numbers_aside)):
                yield batch
            else:
                yield from self._batch(block.rows())
        if self._held:
            raise fault(self._table.source, self._held.line, "no shuffle follows this order")

    def _batch(self, rows: Iterable[Row]) -> Iterator[Batch]:
        shuffles = ((self._shuffle(row), row.line) for row in self._margins.body(rows))
        if found := [(labels, line) for labels, line in shuffles if labels]:
            yield Batch([labels for labels, _ in found], [line for _, line in found])

    def _shuffle(self, row: Row) -> list[_Label] | None:
        if self._before:
            return self._places(self._before.of(row), row)
        if not self._in_pairs_of_rows:
            return self._after.of(row)
        held, self._held = self._held, None if self._held else row
        if not (tables.AFTER if held else tables.BEFORE).search(_outside(self._after.frame, row)):
            raise fault(self._table.source, row.line, "rows before and after no longer take turns")
        return self._places(self._after.of(held), row) if held else None

    def _places(self, before: list[_Label], row: Row) -> list[_Label]:
        """Name each item by its place before the shuffle, from 0. Any other is -1."""
        places = {label: place for place, label in enumerate(before)}
        if len(places) < len(before):
            cause = "the order before the shuffle has an item twice, so the shuffle cannot be told"
            raise fault(self._table.source, row.line, cause)
        return [places.get(label, -1) for label in self._after.of(row)]


def _framed(table: tables.Table, options: Options) -> tuple[Margins, list[Frame]]:
    margins = Margins(
        table.head, options, partial(columns.is_header, table.source), is_whole=table.is_whole
    )
    if table.has_lists and not table.head[len(table.head) // 2].cells[0].endswith(":"):
        options = options._replace(labels=False)
    if margins.rows and len(margins.sample[0].cells) > long_logs.WIDE:
        return margins, [long_logs.wide_frame(margins, options, table.source)]
    return margins, tables.frames_of(margins, options, table.source)


def _before_and_after(frames: list[Frame], options: Options) -> list[Frame]:
    """Return two frames in order, if their headings or the user make a pair of them."""
    if len(frames) == 2:
        for first, second in frames, frames[::-1]:
            if options.columns or _are_stages(first.name, second.name, first.sample, second.sample):
                return [first, second]
    return []


def _only_frame(frames: list[Frame], source: str) -> Frame:
    both = ",".join(frame.span for frame in frames) if len(frames) == 2 else ""
    pair = f", or --columns {both} if they are the order before and after" if both else ""
    return tables.only_frame(frames, source, or_else=pair)


def _outside(frame: Frame, row: Row) -> str:
    """Return the text of a row, less its shuffle."""
    return " ".join((Counter(row.cells) - Counter(frame.cells(row))).elements())


def _alternate(labels: list[str], frame: Frame) -> bool:
    rows = frame.sample[::2], frame.sample[1::2]
    pairs = list(zip(labels[::2], labels[1::2], strict=False))
    return bool(pairs) and all(_are_stages(*pair, *rows) for pair in pairs)


def _are_stages(first: str, second: str, before: list[list[str]], after: list[list[str]]) -> bool:
    """Say whether two labels stand for the order before a shuffle, and that after it.

    ``old`` and ``new`` may be two shufflers, unless the deck plainly starts afresh or carries over.
    """
    if not (tables.BEFORE.search(first) and tables.AFTER.search(second)):
        return False
    follows = [row in (before[0], last) for row, last in zip(before[1:], after, strict=False)]
    return tables.is_mostly(follows) or not _OLD_AND_NEW.search(f"{first} {second}")


def _require_whole(sample: list[Row], frame: Frame, table: tables.Table) -> None:
    """Refuse rows that were shortened for display, or that have holes."""
    holes, spacers = list(map(_holes, frame.sample)), _spacers(frame)
    is_holed = tables.is_mostly([empty != spacers for empty in holes])
    for row, cells, empty in zip(sample, frame.sample, holes, strict=True):
        if any(map(_ELLIPSIS.fullmatch, cells)):
            raise fault(table.source, row.line, "the program shortened this with '...'; log it all")
        if table.has_lists and "" in cells:
            raise fault(table.source, row.line, "the shuffle holds a null")
        if is_holed and empty != spacers:
            raise fault(table.source, row.line, _EMPTY_CELL.format(min(empty - spacers) + 1))


def _holes(cells: list[str]) -> set[int]:
    """Find the empty cells before the last that is filled."""
    empty = [i for i, cell in enumerate(cells) if not cell]
    end = max((i for i, cell in enumerate(cells) if cell), default=0) if empty else 0
    return {i for i in empty if i < end}


def _spacers(frame: Frame) -> set[int]:
    """Find the columns that are empty on every row."""
    return set.intersection(*map(_holes, frame.sample))
