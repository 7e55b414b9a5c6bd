"""Logs of long permutations: a very wide row for each, or one that runs down a column."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore._core.text import fault
from fastcore._tables import Frame, Margins, Options, Pick
from fastcore.errors import FormatError
from fastcore.shuffles._io.batches import Batch, are_labels, require_width

WIDE = 10_000
"""In longer rows it would be slow to judge each column, so labels are sought only in front."""
_MOST_LABELS, _SAMPLE_CELLS = 5, 100
_MIN_IN_A_COLUMN, _MIN_IN_COLUMNS = 30, 150
_NEW_LABELS = 10
_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]\d*(e-\d+|e\+00)?", re.IGNORECASE)
_EPOCH_HEADING = re.compile(r"(epoch|run|trial|shuffle)[ _]?(id|no|number)?", re.IGNORECASE)
_BATCH_HEADING = re.compile(r"(batch|step|iter(ation)?)[ _]?(id|idx|no|number)?", re.IGNORECASE)
_ITEM_HEADING = re.compile(r"idx|(sample|item|example)[ _]?(id|idx|index)", re.IGNORECASE)


def wide_frame(margins: Margins, options: Options, source: str) -> Frame:
    """Return the frame of rows that are `WIDE`. Its sample holds only their starts."""
    rows = [row.cells for row in margins.sample]
    frame = Frame([cells[:_SAMPLE_CELLS] for cells in rows], [])
    if options.columns:
        pick = tables.named_columns(options.columns, margins.header, len(rows[0]), source)
        frame.sample, frame.steps = [pick.apply(cells)[:_SAMPLE_CELLS] for cells in rows], [pick]
    elif options.labels is not False and (count := _labels_in_front(rows)):
        label = checks.show(" ".join(rows[0][:count]))
        frame.then(Pick((), rest_from=count), f"dropped labels such as {label}")
    frame.file_columns, frame.is_settled = None, True
    return frame


def _labels_in_front(rows: list[list[str]]) -> int:
    """Count the cells up to a colon or a word among numbers, and then any that counts the rows."""
    first, count = rows[0], 0
    are_numbers = tables.are_mostly_numbers(first[:_SAMPLE_CELLS])
    for i, cell in enumerate(first[:_MOST_LABELS], 1):
        if cell.endswith(":") or (are_numbers and tables.whole_number(cell) is None):
            count = i
    counters = [row[count] for row in rows]
    may_count = tables.is_running(counters) if len(rows) > 1 else counters[0] in ("0", "1")
    return count + (may_count and counters[-1] in rows[-1][count + 1 :])


def column_frame(margins: Margins, frame: Frame, options: Options, source: str) -> Frame | None:
    """Return the frame of the one column of different labels, if the usual `frame` has no shuffles.

    That may have dropped it for a heading such as ``index``, and kept a column that counts.
    Any columns that could number the epochs are kept in front of it.
    """
    kept = [
        column
        for i, column in enumerate(frame.columns)
        if any(column) and not (len(set(column)) == 1 and _is_headed(frame, i, _BATCH_HEADING))
    ]
    varied = [c for c in kept if len(set(c)) > 1 and not _counts(c)]
    fixed = [column[0] for column in kept if len(set(column)) == 1]
    if (
        len(frame.sample) < _MIN_IN_A_COLUMN
        or len(fixed) > 1
        or None in map(tables.whole_number, fixed)
    ):
        return None
    if len(varied) > 1:
        if len(frame.sample) >= _MIN_IN_COLUMNS and all(len(set(c)) == len(c) for c in varied):
            raise _which_column(source)
        return None
    (whole,) = tables.frames_of(margins, options._replace(labels=False), source)
    columns = whole.columns
    different = [i for i, column in enumerate(columns) if _are_different(column)]
    possible = varied or [column for column in columns if tables.are_mostly_numbers(column)]
    found = [i for i in different if columns[i] in possible]
    has_batches = any(_is_headed(whole, i, _BATCH_HEADING) for i in range(len(columns)))
    if has_batches and not (found or varied):
        found = different  # Names beside counts alone.
    shuffled = [i for i in found if not _counts(columns[i])]
    others = [column for column in columns if len(set(column)) > 1 and not _counts(column)]
    if len(shuffled) > 1 or (found and others and not shuffled):
        raise _which_column(source)
    if not found:
        return None
    if shuffled and any(_is_rival(whole, i, shuffled[0]) for i in range(len(columns))):
        raise _which_column(source)
    keys = [i for i, column in enumerate(columns) if len({*column}) == 1 and column[0].isdecimal()]
    whole.keep([*keys, *(shuffled or found[-1:])], rest_from=len(columns))
    return whole


def _is_rival(frame: Frame, i: int, chosen: int) -> bool:
    """Say whether a column of different numbers could be the permutation, not the `chosen` one.

    One that counts up could be a loader's that never shuffles.
    """
    column = frame.columns[i]
    if i == chosen or not (tables.are_mostly_numbers(column) and _are_different(column)):
        return False
    are_measured = tables.is_mostly(list(map(_FRACTION.fullmatch, frame.columns[chosen])))
    are_places = _is_headed(frame, chosen, tables.PLACE_HEADING)
    return not _counts(column) or are_measured or are_places or _is_headed(frame, i, _ITEM_HEADING)


def _is_headed(frame: Frame, i: int, heading: re.Pattern[str]) -> bool:
    return bool(heading.fullmatch(frame.heading(i)))


def by_key(batches: Iterable[Batch], frame: Frame, source: str) -> Iterator[LabelArray]:
    """Yield the last column in pieces, which end where a column before it changes.

    Unless it is headed as epochs are, one that changes with no label coming again counts
    something else.
    """
    width = len(frame.filled_columns)
    are_epochs = [_is_headed(frame, i, _EPOCH_HEADING) for i in range(width - 1)]
    parts: list[LabelArray] = []
    are_keys, above = np.ones(width - 1, bool), None
    for batch in batches:
        require_width(batch, width, source)
        rows = np.asarray(batch.rows)
        keys = rows[:, :-1][:, are_keys]
        for part in np.split(rows, np.flatnonzero((keys[1:] != keys[:-1]).any(axis=1)) + 1):
            changed = are_keys & (part[0, :-1] != (part[0, :-1] if above is None else above))
            if changed[are_epochs].any() or (changed.any() and _come_again(part[:, -1], parts)):
                yield np.concatenate(parts)
                parts = []
            else:
                are_keys &= ~changed
            above = part[0, :-1]
            parts.append(np.ascontiguousarray(part[:, -1]))
    yield np.concatenate(parts)


def _come_again(labels: LabelArray, earlier: list[LabelArray]) -> bool:
    return any(np.isin(part, labels[:_NEW_LABELS]).any() for part in earlier)


def refuse_joined_epochs(column: LabelArray, source: str) -> None:
    """Refuse a column that holds every label once, and then again."""
    count = np.count_nonzero(column == column[0])
    if count > 1 and len(column) % count == 0:
        epochs = column.reshape(count, -1)
        if epochs.shape[1] > 1 and np.array_equal(np.unique(epochs[0]), np.sort(epochs[-1])):
            advice = "give each a row, or number them in a column beside it"
            raise fault(source, None, f"its one column seems to hold {count} epochs; {advice}")


def is_headed_by_zero(column: LabelArray) -> bool:
    """Say whether, as pandas heads a Series, a 0 stands above them all, and not for a lost one."""
    has_two = column[0] == 0 and np.count_nonzero(column == 0) == 2
    return bool(has_two and column.max() != len(column) - 1)


def _counts(column: Sequence[str]) -> bool:
    """Say whether it counts the lines, or the batches that they are in."""
    steps = [cell for cell, _ in itertools.groupby(column)]
    if len(set(steps)) < len(steps):
        return False
    numbers = list(map(tables.whole_number, steps))
    return tables.is_running(steps if None in numbers else list(map(str, numbers)), gaps=True)


def _are_different(column: Sequence[str]) -> bool:
    is_numbers = tables.are_mostly_numbers(column)
    return 10 * len(set(column)) > 9 * len(column) and (is_numbers or are_labels(column))


def _which_column(source: str) -> FormatError:
    advice = f"choose one with {tables.option('columns')}, or if all are epochs, give each a row"
    return fault(source, None, f"each column could be one long permutation; {advice}")
