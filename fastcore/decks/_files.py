"""Deck files."""

import itertools
import os
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterable

from fastcore._core import checks, tables
from fastcore._core.tables import Row
from fastcore._core.text import fault
from fastcore.decks import _matrix
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck, as_deck
from fastcore.decks._lists import read_lists, read_pairs
from fastcore.decks._reading import Reading
from fastcore.errors import FormatError, LimitError

LAYOUTS = ("auto", "rows", "columns", "pairs", _matrix.BY_CARD, _matrix.BY_SYMBOL)
MAX_BYTES = 2**25
_MAX_ROWS = 5 * MAX_CARDS
_MAX_CELLS = 4 * 10**6
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_BULLET = re.compile(r"^[-*•](\s+|$)")
_IN_ONE_CELL = re.compile(r"\s*[,;\n]\s*")
_CARD_HEADING = re.compile(r"(#+ )?card ?#?[0-9]+:?", re.IGNORECASE)
_POINT_ZERO = re.compile(r"[0-9]+(\.0+)?(E\+00)?")


def read_deck(
    path: str | os.PathLike[str],
    *,
    layout: str = "auto",
    encoding: str | None = None,
    header: bool | None = None,
    labels: bool | None = None,
    sheet: str | None = None,
) -> Deck:
    """Read a deck from text, CSV, TSV, JSON or xlsx of up to 32 MiB.

    The deck's `notes` say which layout was read, and what was skipped or merged. A file that can
    be read in two ways raises `FormatError`, naming the option that settles it.

    Parameters
    ----------
    path : str or Path
    layout : {"auto", "rows", "columns", "pairs", "matrix", "matrix-by-symbol"}
        A card's symbols on each row, or down each column; a card and one symbol on each row; or
        a table of marks with a card, or a symbol, on each row.
    encoding : str, optional
        Needed only for an old encoding other than Windows-1252.
    header, labels : bool, optional
        Whether lists of symbols have a header row, and a label before each card.
    sheet : str, optional
        The sheet to read, if a workbook has several tables.

    Examples
    --------
    >>> from pathlib import Path
    >>> from fastcore import decks
    >>> _ = Path("deck.csv").write_text("Card 1,sun,moon\\nCard 2,Sun,star\\nCard 3,moon,star\\n")
    >>> decks.read_deck("deck.csv").notes[1:]
    ("dropped labels such as 'Card 1'", 'merged Sun into sun')
    """
    path, layout = checks.path("path", path), checks.choice("layout", layout, LAYOUTS)
    header = None if header is None else checks.flag("header", header)
    labels = None if labels is None else checks.flag("labels", labels)
    if path.stat().st_size > MAX_BYTES:
        raise LimitError(f"{path} is past the limit of {MAX_BYTES >> 20} MiB for a deck")
    with tables.open_table(path, encoding=encoding, sheet=sheet) as table:
        rows = _tidy(table.rows(), table.source)
    found = _interpret(rows, table.source, layout, header, labels)
    try:
        return Deck(
            found.cards, notes=[f"read as {table.form}, {found.notes[0]}", *found.notes[1:]]
        )
    except LimitError:
        limits = f"{MAX_CARDS:,} cards of {MAX_SYMBOLS_PER_CARD} symbols"
        raise LimitError(
            f"{path}, read as {found.notes[0]}, is past the limit of {limits}"
        ) from None
    except ValueError:
        raise fault(table.source, None, f"read as {found.notes[0]}, it has an empty card") from None


def write_deck(deck: Deck | Iterable[Iterable[str | int]], path: str | os.PathLike[str]) -> None:
    """Write a card a row, whole or not at all. Labels are added if `read_deck` would need them.

    Parameters
    ----------
    deck : Deck, or its cards
    path : str or Path
        Its suffix chooses .csv, .tsv, .json or .xlsx; any other gives text with spaces.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.write_deck(decks.make_deck(4), "deck.xlsx")
    >>> decks.read_deck("deck.xlsx") == decks.make_deck(4)
    True
    """
    deck, path = as_deck(deck), checks.path("path", path)
    if path.suffix.lower() == ".pdf":
        raise ValueError(f"path is {path}, but a PDF is made by print_deck")
    rows = [Row(line, list(card)) for line, card in enumerate(deck, 1)]
    try:
        is_clear = _interpret(rows, "", "auto", None, None).cards == [row.cells for row in rows]
    except FormatError:
        is_clear = False
    tables.write_table(path, ([f"Card {row.line}:"] * (not is_clear) + row.cells for row in rows))


def _tidy(rows: Iterable[Row], source: str) -> list[Row]:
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


def _interpret(
    rows: list[Row], source: str, layout: str, header: bool | None, labels: bool | None
) -> Reading:
    marks = _matrix.spread(rows)
    if layout.startswith("matrix") or (layout == "auto" and _matrix.is_matrix(marks)):
        return _matrix.read_matrix(marks, source, layout)
    rows = rows if layout == "columns" else _unpacked(rows)
    if layout == "pairs":
        return read_pairs(rows, header)
    if layout == "columns":
        return _read_columns(rows, source, header, labels)
    best = read_lists(rows, source, "a card on each row", header, labels)
    if layout == "rows" or not best.faults:
        return best
    # Another layout must fit far better, or a faulty deck might pass for something else.
    size = statistics.median_low(len(row.filled) for row in rows)
    if size == 2 and len(rows) > 6:
        other = read_pairs(rows, header)
    elif len(rows) < size <= MAX_CARDS:
        other = _read_columns(rows, source, header, labels)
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
    texts = [" ".join(row.filled) for row in rows]
    starts = [i for i, text in enumerate(texts) if _CARD_HEADING.fullmatch(text)]
    if not tables.is_running([texts[i] for i in starts]) or 2 * len(starts) > len(rows):
        return rows
    blocks = itertools.pairwise([*starts, len(rows)])
    cards = [
        Row(rows[a].line, rows[a + 1].filled if b == a + 2 else texts[a + 1 : b]) for a, b in blocks
    ]
    return rows[: starts[0]] + [card for card in cards if card.cells]


def _read_columns(
    rows: list[Row], source: str, header: bool | None, labels: bool | None
) -> Reading:
    rows = list(itertools.dropwhile(lambda row: 2 * len(row.filled) < len(rows[-1].filled), rows))
    columns = itertools.zip_longest(*(row.cells for row in rows), fillvalue="")
    turned = [Row(i, list(column)) for i, column in enumerate(columns, 1) if any(column)]
    found = read_lists(turned, source, "a card in each column", header, labels)
    return found._replace(
        notes=[note.replace("skipped line", "skipped column") for note in found.notes]
    )
