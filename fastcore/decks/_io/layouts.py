"""Telling which layout a table's rows are in, and reading them as cards."""

import itertools
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterable

from fastcore import _tables as tables
from fastcore._core.text import fault
from fastcore._tables import Row
from fastcore.decks._deck import MAX_CARDS
from fastcore.decks._io import matrix
from fastcore.decks._io.lists import read_lists, read_pairs
from fastcore.decks._io.reading import Hints, Reading
from fastcore.errors import LimitError

LAYOUTS = ("auto", "rows", "columns", "pairs", matrix.BY_CARD, matrix.BY_SYMBOL)
_MAX_ROWS = 5 * MAX_CARDS
_MAX_CELLS = 4 * 10**6
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_BULLET = re.compile(r"^[-*•](\s+|$)")
_IN_ONE_CELL = re.compile(r"\s*[,;\n]\s*")
_CARD_HEADING = re.compile(r"(#+ )?card ?#?[0-9]+:?", re.IGNORECASE)
_POINT_ZERO = re.compile(r"[0-9]+(\.0+)?(E\+00)?")


def tidy(rows: Iterable[Row], source: str) -> list[Row]:
    """Remove the differences between cells that nobody can see."""
    tidied: list[Row] = []
    cells = 0
    for line, row in rows:
        cells += len(row)
        if cells > _MAX_CELLS or len(tidied) == _MAX_ROWS:
            limits = f"{_MAX_ROWS:,} rows or {_MAX_CELLS:,} cells"
            raise LimitError(f"{source} is past the limit of {limits} for a deck")
        whole = "|".join(row)
        if "#" in whole and (error := next(filter(tables.is_error_value, row), None)):
            raise fault(source, line, f"the spreadsheet error {error} stands in place of a symbol")
        if not whole.isascii() or "  " in whole:
            row = [unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)) for cell in row]
            row = [" ".join(cell.split()) for cell in row]
        if (".0" in whole or "E+00" in whole) and all(
            map(_POINT_ZERO.fullmatch, filter(None, row[1:]))
        ):
            row = [
                re.split("[.E]", cell)[0] if _POINT_ZERO.fullmatch(cell) else cell for cell in row
            ]
        if any(row):
            tidied.append(Row(line, row))
    if not tidied:
        raise fault(source, None, "the file holds no rows")
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in tidied)
    return [Row(row.line, row.cells[margin:]) for row in tidied]


def interpret(rows: list[Row], source: str, layout: str, hints: Hints) -> Reading:
    """Read rows as cards, in the given layout, or for "auto" in the one that fits."""
    marks = matrix.spread(rows)
    if layout in (matrix.BY_CARD, matrix.BY_SYMBOL) or (
        layout == "auto" and matrix.is_matrix(marks)
    ):
        return matrix.read_matrix(marks, source, layout)
    rows = rows if layout == "columns" else _unpacked(rows)
    if layout == "pairs":
        return read_pairs(rows, hints.header)
    if layout == "columns":
        return _read_columns(rows, source, hints)
    best = read_lists(rows, source, hints)
    if layout == "rows" or not best.faults:
        return best
    # Another layout must fit far better, or a faulty deck might pass for something else.
    size = statistics.median_low(len(row.filled) for row in rows)
    if size == 2 and len(rows) > 6:
        other = read_pairs(rows, hints.header)
    elif len(rows) < size <= MAX_CARDS:
        other = _read_columns(rows, source, hints)
    else:
        return best
    is_game = len(other.cards) > 2 and statistics.median(map(len, other.cards)) > 2
    return other if is_game and other.misfit < min(0.3, best.misfit / 3) else best


def _unpacked(rows: list[Row]) -> list[Row]:
    """Give each card a row and each symbol a cell, or each card and symbol a row."""

    def mostly(test: Callable[[list[str]], object]) -> bool:
        return 2 * sum(bool(test(row.filled)) for row in rows) > len(rows)

    if mostly(lambda cells: _BULLET.match(cells[0])):
        rows = [Row(row.line, [_BULLET.sub("", row.filled[0]), *row.filled[1:]]) for row in rows]
        rows = [row for row in rows if row.filled]
    if mostly(lambda cells: len(cells) <= 2 and len(_IN_ONE_CELL.findall(cells[-1])) > 1):
        return [
            Row(row.line, [*row.filled[:-1], *_IN_ONE_CELL.split(row.filled[-1])]) for row in rows
        ]
    if all(len(row.cells) == 2 and row.cells[1] for row in rows):  # Labels in merged cells.
        for above, row in itertools.pairwise(rows):
            row.cells[0] = row.cells[0] or above.cells[0]
    if [cell.lower().rstrip("s") for cell in rows[0].filled] == ["symbol", "card"]:
        pairs = (Row(r.line, [card, r.filled[0]]) for r in rows[1:] for card in r.filled[1:])
        return [Row(rows[0].line, ["card", "symbol"]), *pairs]
    return _from_blocks(rows)


def _from_blocks(rows: list[Row]) -> list[Row]:
    """Make a row of what stands under each heading such as ``Card 1``, if there are any."""
    texts = [" ".join(row.filled) for row in rows]
    starts = [i for i, text in enumerate(texts) if _CARD_HEADING.fullmatch(text)]
    if not tables.is_running([texts[i] for i in starts]) or 2 * len(starts) > len(rows):
        return rows
    blocks = itertools.pairwise([*starts, len(rows)])
    cards = [
        Row(rows[a].line, rows[a + 1].filled if b == a + 2 else texts[a + 1 : b]) for a, b in blocks
    ]
    return rows[: starts[0]] + [card for card in cards if card.cells]


def _read_columns(rows: list[Row], source: str, hints: Hints) -> Reading:
    rows = list(itertools.dropwhile(lambda row: 2 * len(row.filled) < len(rows[-1].filled), rows))
    columns = itertools.zip_longest(*(row.cells for row in rows), fillvalue="")
    turned = [Row(i, list(column)) for i, column in enumerate(columns, 1) if any(column)]
    return read_lists(turned, source, hints, turned=True)
