"""Stage three for a log: turning the body of a table into shuffles."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from fastcore._core.arrays import LabelArray
from fastcore._core.checks import show
from fastcore._core.text import fault, listed
from fastcore._tables.body import Body
from fastcore._tables.cells import (
    Batch,
    Row,
    Rows,
    fold,
    is_number,
    mostly,
    whole_number,
    whole_numbers,
)
from fastcore._tables.options import Options, ask
from fastcore._tables.table import Table
from fastcore.shuffles._io import stages
from fastcore.shuffles._io.batches import LONG_ROW
from fastcore.shuffles._io.columns import Expected, Shuffles, agree, repeat_at_random, settle

_ELLIPSIS = re.compile(r"(\.\.\.|…)( \d+ more items?)?")
_MOST_SPELLINGS, _COLUMNS_JUDGED = 2**16, 200
_composed = partial(unicodedata.normalize, "NFC")


class Labels(dict[str, Any]):
    """The label that each cell stands for. Spellings that never share a row are one label."""

    def __init__(self, rows: Rows, expected: Expected) -> None:
        super().__init__(expected.items)
        seen = Counter(cell for row in rows for cell in row[:LONG_ROW])
        are_texts = any(isinstance(item, str) for item in self.values())
        self.are_numbers = not are_texts and mostly(all(map(is_number, r[:100])) for r in rows)
        # Among hands, two labels that differ in case alone may just not have met yet.
        are_all_seen = self or agree(rows) or len(seen) >= (expected.n or np.inf)
        self._fold, self.merged = fold if are_all_seen else _composed, list[str]()
        self._usual: dict[str, Hashable] = {}
        if not self.are_numbers:
            for row in rows if len(set(map(self._fold, seen))) < len(seen) and not self else ():
                copies = Counter(map(self._fold, set(row)))
                self.update((cell, cell) for cell in row if copies[self._fold(cell)] > 1)
            for cell in [*self, *dict(seen.most_common())]:
                self._usual.setdefault(self._fold(cell), self.get(cell, cell))

    def of(self, cells: list[str]) -> list[Any]:
        """Return a row's labels. Among numbers, None stands for any other cell."""
        return whole_numbers(cells) if self.are_numbers else list(map(self.__getitem__, cells))

    def __missing__(self, cell: str) -> Hashable:
        label = self._usual.get(self._fold(cell), cell)
        if len(self) < _MOST_SPELLINGS:
            self[cell] = label
            if isinstance(label, str) and _composed(label) != _composed(cell):
                self.merged.append(f"{cell} into {label}")
        return label


class Layout:
    """How a log holds its shuffles, worked out from its first rows."""

    def __init__(
        self, table: Table, options: Options, expected: Expected, most: int | None
    ) -> None:
        self._table, self._source = table, table.source
        self._body = body = Body(table, options, Shuffles(expected), most)
        self._frame = frame = body.frames[-1]
        self._is_turned = not (options.columns or body.gatherer) and _are_columns(frame.sample)
        if len(body.frames) == 1 and not (body.gatherer or self._is_turned):
            settle(frame, table, options, expected)
        self._stages = stages.paired_frames(body, bool(options.columns))
        if self._stages and expected.items:
            raise fault(
                table.source, None, "it gives each order before its shuffle, so give no items"
            )
        rows = [cells[-1:] for cells in frame.sample] if body.gatherer else frame.without()
        self._labels = Labels(rows, expected)
        known = dict.fromkeys(x for row in rows for x in self._labels.of(row[:LONG_ROW]))
        self._codes = {label: code for code, label in enumerate(known)}
        self._are_all_known = len(rows[0]) <= LONG_ROW and agree(rows)
        self._spacers = {i for i, column in enumerate(frame.columns) if not any(column)}

    def notes(self) -> list[str]:
        """Say how the log was read, so far."""
        notes = [f"read as {self._table.form}", *self._body.notes()]
        if self._stages:
            notes.append("took each shuffle to lead from the order before it")
        if self._labels.merged:
            notes.append(f"merged {listed(self._labels.merged)}")
        return notes

    def batches(self) -> Iterator[Batch]:
        """Read the whole log."""
        if self._stages:
            yield from stages.permutations(self._body, self._stages, self._read)
            return
        gatherer, labels = self._body.gatherer, self._labels
        code = None if gatherer else lambda cell: self._codes[labels[cell]]
        batches = self._decoded(
            self._body.batches(self._read, whole_number if labels.are_numbers else code)
        )
        for batch in batches:
            if gatherer and gatherer.is_endless:
                for row, line in zip(batch.rows, np.asarray(batch.lines), strict=True):
                    yield Batch(self._epoch(row)[np.newaxis], [line])
            elif self._is_turned or (gatherer and _are_columns(batch.listed(0, _COLUMNS_JUDGED))):
                yield self._turned([batch, *batches])
            else:
                yield batch

    def _decoded(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        labels = np.array(
            list(self._codes), None if all(isinstance(c, str) for c in self._codes) else object
        )
        for batch in batches:
            is_coded = isinstance(batch.rows, np.ndarray) and not self._labels.are_numbers
            yield Batch(labels[batch.rows], batch.lines) if is_coded else batch

    def _epoch(self, row: LabelArray) -> LabelArray:
        """Check a permutation that runs down one column."""
        copies = int(np.count_nonzero(row == row[0]))
        if copies == 2 and row[0] == 0 and row.max() != len(row) - 1 and not self._body.header:
            self._frame.notes.append("skipped the first 0 as a header, as it comes again")
            return row[1:]  # So pandas heads a Series.
        parts = row.reshape(1 if len(row) % copies else copies, -1)
        if min(parts.shape) > 1 and np.array_equal(np.unique(parts[0]), np.sort(parts[-1])):
            advice = "give each a row, or number them in a column beside it"
            raise fault(self._source, None, f"one column seems to hold {copies} epochs; {advice}")
        return row

    def _turned(self, batches: list[Batch]) -> Batch:
        rows = [row for batch in batches for row in batch.listed(0, len(batch.rows))]
        columns = [[x for x in column if x != ""] for column in zip_longest(*rows, fillvalue="")]
        is_ragged = len(set(map(len, rows))) > 1
        if is_ragged or not agree(columns[:_COLUMNS_JUDGED]):
            cause = "neither its rows nor its columns are shuffles; give each shuffle a row"
            raise fault(self._source, None, cause)
        self._frame.notes.append("took each column to be a shuffle")
        return Batch(columns)

    def _read(self, row: Row) -> list[Any]:
        """Return the labels of a row's content, unless it is no shuffle at all."""
        if self._is_turned:
            return [self._labels.of([cell])[0] if cell else "" for cell in row.cells]
        cells = row.filled
        labels = self._labels.of(cells)
        unknown = len(set(labels) - self._codes.keys()) if self._are_all_known else 0
        spaced = row.cells[: None if self._table.has_lists else len(cells)]
        holes = {i for i, cell in enumerate(spaced) if not cell} if "" in spaced else set()
        if holes := holes - self._spacers:
            cause = f"cell {min(holes) + 1} is empty, as a null would be"
        elif any(map(_ELLIPSIS.fullmatch, cells[:4] + cells[-1:])):
            cause = "the program shortened this with '...', so log it all"
        elif None in labels:
            cause = f"{show(cells[labels.index(None)])} is not a whole number"
        elif not cells or 2 * unknown > len(cells):
            cause = f"{show(' '.join(cells))} is not a shuffle like those before"
        else:
            return labels
        choices = {"the row is no shuffle": self._body.rows_but(row)}
        raise ask(self._source, row.line, f"{cause}.", choices)


def _are_columns(rows: Rows) -> bool:
    """Say whether rows repeat labels at random while columns do not, as if those were shuffles."""
    if len(rows[-1]) <= 4 or not repeat_at_random(rows):
        return False
    columns = zip(*(row[:_COLUMNS_JUDGED] for row in rows), strict=False)
    return mostly(len(set(column)) == len(column) > 1 for column in columns)
