"""Telling which layout a table's rows are in, and reading them as cards."""

import itertools
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress

from fastcore import _tables as tables
from fastcore._core.text import fault
from fastcore._tables import Options, Row
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck
from fastcore.decks._io import matrix
from fastcore.decks._io.lists import margins_of, read_lists, read_pairs
from fastcore.decks._io.reading import Reading, misfit
from fastcore.errors import FormatError, LimitError

LAYOUTS = ("auto", "rows", "columns", "pairs", matrix.BY_CARD, matrix.BY_SYMBOL)
_MAX_ROWS = 5 * MAX_CARDS
_MAX_CELLS = 4 * 10**6
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_BULLET = re.compile(r"^[-*•](\s+|$)")
_NUMBER_IN_LIST = re.compile(r"^[0-9]+[.)] ")
_SPACES = re.compile(r"[^\S\n]+")
_CARD_HEADING = re.compile(r"(#+ )?card ?#?[0-9]+:?", re.IGNORECASE)
_POINT_ZERO = re.compile(r"[0-9]+(\.0+)?(E\+00)?")


def deck_in(table: tables.Table, layout: str, options: Options) -> Deck:
    """Read a table as a deck, with notes of how."""
    # A card and a symbol, with nothing beside them, are the layout "pairs", in any order.
    if layout == "auto" and table.width > 2:
        table, options = tables.unstacked(table, options)
    rows = tidy(table.rows(), table.source)
    if options.header is None and table.has_lists and _repeats_first_numbers(rows):
        options = options._replace(header=False)
    found = interpret(rows, table.source, layout, options)
    may_ask = layout == "auto" and not (table.is_json and table.has_lists)
    if may_ask and len(found.cards) <= MAX_CARDS and (doubt := found.doubt()):
        raise doubt
    read_as, *changes = found.notes
    try:
        return Deck(found.cards, notes=[f"read as {table.form}, {read_as}", *changes, *table.notes])
    except LimitError:
        limits = f"{MAX_CARDS:,} cards of {MAX_SYMBOLS_PER_CARD} symbols"
        raise LimitError(
            f"{table.source}, read as {read_as}, is past the limit of {limits}"
        ) from None
    except ValueError:
        raise fault(table.source, None, f"read as {read_as}, it has an empty card") from None


def _repeats_first_numbers(rows: list[Row]) -> bool:
    """Say whether a first row of numbers comes again. Among lists that is a fault, not a header."""
    return rows[0].is_numbers and any(set(row.cells) == set(rows[0].cells) for row in rows[1:])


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
        if not whole.isascii() or "  " in whole or "\t" in whole:
            row = [unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)) for cell in row]
            row = [_SPACES.sub(" ", cell).strip() for cell in row]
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
    return tidied


def interpret(rows: list[Row], source: str, layout: str, options: Options) -> Reading:
    """Read rows as cards, in the given layout, or for "auto" in the one that fits."""
    if not options.columns or layout == "rows":
        return _interpret(rows, source, layout, options).merged()
    margins = margins_of(rows, source, options)
    frame = tables.only_frame(tables.frames_of(margins, options, source), source)
    body = [Row(row.line, frame.cells(row)) for row in margins.body(margins.rows)]
    if layout == "auto" and not tables.marks_in(body):
        return interpret(rows, source, "rows", options)
    header = [Row(margins.header.line, frame.headings)] if margins.header else []
    found = _interpret(header + body, source, layout, options._replace(columns=None))
    return Reading(found.cards, found.notes + frame.notes).merged()


def _interpret(rows: list[Row], source: str, layout: str, options: Options) -> Reading:
    if layout in (matrix.BY_CARD, matrix.BY_SYMBOL) or (layout == "auto" and tables.marks_in(rows)):
        return matrix.read_matrix(rows, source, layout)
    if layout == "columns":
        return _read_columns(rows, source, options)
    rows = rows if options.columns else _unpacked(rows)
    if layout == "pairs":
        return read_pairs(rows, options)
    size = statistics.median_low(len(row.filled) for row in rows)
    is_narrow, is_wide = size == 2 and len(rows) > 6, len(rows) < size <= MAX_CARDS
    if layout == "auto" and (is_narrow or is_wide):
        # Another layout must fit far better, or a faulty deck might pass for something else.
        with suppress(FormatError):
            other = read_pairs(rows, options) if is_narrow else _read_columns(rows, source, options)
            is_game = len(other.cards) > 2 and statistics.median(map(len, other.cards)) > 2
            if is_game and misfit(other.cards) < min(0.3, misfit([r.filled for r in rows]) / 3):
                return other
    return read_lists(rows, source, options)


def _unpacked(rows: list[Row]) -> list[Row]:
    """Give each card a row and each symbol a cell, or each card and symbol a row."""

    def mostly(test: Callable[[list[str]], object]) -> bool:
        return 2 * sum(bool(test(row.filled)) for row in rows) > len(rows)

    if mostly(lambda cells: _BULLET.match(cells[0])):
        rows = [Row(row.line, [_BULLET.sub("", row.filled[0]), *row.filled[1:]]) for row in rows]
        rows = [Row(row.line, row.filled) for row in rows if row.filled]
    if all(len(row.cells) > 1 and row.cells[-1] and not any(row.cells[:-2]) for row in rows):
        for above, row in itertools.pairwise(rows):  # Labels in merged cells.
            row.cells[-2] = row.cells[-2] or above.cells[-2]
    if [cell.lower().rstrip("s") for cell in rows[0].filled] == ["symbol", "card"]:
        pairs = (Row(r.line, [card, r.filled[0]]) for r in rows[1:] for card in r.filled[1:])
        return [Row(rows[0].line, ["card", "symbol"]), *pairs]
    return _from_blocks(rows)


def _from_blocks(rows: list[Row]) -> list[Row]:
    """Make a row of what stands under each heading such as ``Card 1``, if there are any."""
    texts = [_NUMBER_IN_LIST.sub("", " ".join(row.filled)) for row in rows]
    starts = [i for i, text in enumerate(texts) if _CARD_HEADING.fullmatch(text)]
    if not tables.is_running([texts[i] for i in starts]) or 2 * len(starts) > len(rows):
        return rows
    blocks = itertools.pairwise([*starts, len(rows)])
    cards = [
        Row(rows[a].line, rows[a + 1].filled if b == a + 2 else texts[a + 1 : b]) for a, b in blocks
    ]
    return rows[: starts[0]] + [card for card in cards if card.cells]


def _read_columns(rows: list[Row], source: str, options: Options) -> Reading:
    rows = list(itertools.dropwhile(lambda row: 2 * len(row.filled) < len(rows[-1].filled), rows))
    columns = itertools.zip_longest(*(row.cells for row in rows), fillvalue="")
    turned = [Row(i, list(column)) for i, column in enumerate(columns, 1) if any(column)]
    return read_lists(turned, source, options, turned=True)
