"""Logs of long permutations: a very wide row for each, or one that runs down a column."""

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables import Frame, Margins, Options, Pick

WIDE = 10_000
"""In longer rows it would be slow to judge each column, so labels are sought only in front."""
_MOST_LABELS, _SAMPLE_CELLS = 5, 100
_MIN_IN_A_COLUMN, _MIN_IN_COLUMNS = 30, 150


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


def is_one_column(frame: Frame, source: str) -> bool:
    """Say whether a log is a long column of different labels, and drop any column that counts."""
    columns = {i: column for i, column in enumerate(frame.columns) if any(column)}
    if not columns or len(frame.sample) < _MIN_IN_A_COLUMN:
        return False
    if len(columns) == 1:
        return all(10 * len(set(column)) > 9 * len(column) for column in columns.values())
    if not all(len(set(column)) == len(column) for column in columns.values()):
        return False
    first, *others = columns
    if len(others) == 1 and tables.is_running(columns[first]) and not frame.is_settled:
        frame.drop([first])
        return True
    if len(frame.sample) < _MIN_IN_COLUMNS:
        return False
    advice = f"choose one with {tables.option('columns')}"
    raise fault(source, None, f"each column could be one long permutation; {advice}")
