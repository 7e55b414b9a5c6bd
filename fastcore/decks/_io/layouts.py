"""Stage three for a deck: telling the layout of a table, and reading it as cards."""

import itertools
import math
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from fastcore._core.text import fault, listed
from fastcore._tables import marks
from fastcore._tables.cells import (
    MAX_EDGE,
    SHEET_ERROR,
    Row,
    Rows,
    commonest,
    counts_up,
    fold,
    whole_number,
)
from fastcore._tables.columns import named_columns, stem
from fastcore._tables.kinds import pair_error
from fastcore._tables.options import Options, ask
from fastcore._tables.table import Table
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck
from fastcore.decks._io.cards import Reading, faults, read_rows
from fastcore.errors import FormatError, LimitError

LAYOUTS = ("auto", "rows", "columns", "pairs", "matrix", "matrix-by-symbol")
_MAX_ROWS, _MAX_CELLS = 5 * MAX_CARDS, 4 * 10**6
_WORST_FIT = 0.3
"""The most faults, for each pair of cards, with which another layout than rows is believed."""
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_POINT_ZERO = re.compile(r"([0-9]+)(\.0+)?(E\+00)?")
_CARD_HEADING = re.compile(r"(#+ )?card ?#?[0-9]+:?", re.IGNORECASE)


def deck_in(table: Table, layout: str, options: Options) -> Deck:
    """Read a table as a deck, with notes of how."""
    table = replace(table, head=tidy(table.rows(), table.source), blocks=None)
    cards, (read_as, *notes) = _merged(_reading(table, layout, options))
    try:
        return Deck(cards, notes=[f"read as {table.form}, {read_as}", *notes])
    except LimitError:
        limit = f"the limit of {MAX_CARDS:,} cards of {MAX_SYMBOLS_PER_CARD} symbols"
        raise LimitError(f"{table.source}, read as {read_as}, is past {limit}") from None
    except ValueError:
        raise fault(table.source, None, f"read as {read_as}, it has an empty card") from None


def tidy(rows: Iterable[Row], source: str) -> list[Row]:
    """Remove the differences between cells that nobody can see."""
    tidied, size = list[Row](), 0
    for line, cells, _ in rows:
        size += len(cells)
        if size > _MAX_CELLS or len(tidied) == _MAX_ROWS:
            limits = f"{_MAX_ROWS:,} rows or {_MAX_CELLS:,} cells"
            raise LimitError(f"{source} is past the limit of {limits} for a deck")
        whole = "|".join(cells)
        if "#" in whole and (error := next(filter(SHEET_ERROR.fullmatch, cells), None)):
            raise fault(source, line, f"the spreadsheet error {error} stands in place of a symbol")
        if not whole.isascii() or "  " in whole or "\t" in whole:
            cells = [unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)) for cell in cells]
            cells = [re.sub(r"[^\S\n\x1f]+", " ", cell).strip() for cell in cells]
        has_floats = ".0" in whole or "E+" in whole
        if has_floats and all(map(_POINT_ZERO.fullmatch, filter(None, cells[1:]))):
            cells = [found[1] if (found := _POINT_ZERO.fullmatch(c)) else c for c in cells]
        if any(cells):
            tidied.append(Row(line, cells))
    return tidied


def _reading(table: Table, layout: str, options: Options) -> Reading:
    if not table.head:
        raise fault(table.source, None, "it holds no rows")
    is_free = layout in ("auto", "rows") and not (
        options.columns or options.header or options.labels is not None
    )
    if is_free and (found := _as_written(table)):
        return found
    if layout.startswith("matrix") or (layout == "auto" and marks.holds_marks(table, options)):
        return _read_matrix(table, layout, options)
    if layout in ("columns", "pairs"):
        return (_read_columns if layout == "columns" else _read_pairs)(table, options)
    found = _in_other_layout(table, options) if layout == "auto" else None
    return found or read_rows(table, options, may_ask=layout == "auto")


def card_label(number: int) -> str:
    """Return the label that `write_deck` puts before a card. What follows it is read as it is."""
    return f"Card {number}:"


def _as_written(table: Table) -> Reading | None:
    """Read cards that leave no doubt: after our labels, under headings, or valid as they stand."""
    rows, notes = table.head, ["a card on each row", *table.notes]
    body = rows[1:] if rows[0].cells[:2] == ["Card", "Symbol1"] else rows
    if all(row.cells[0] == card_label(i) for i, row in enumerate(body, 1)):
        return Reading([row.filled[1:] for row in body], [*notes, "dropped the labels"])
    texts = [re.sub(r"^([-*•]|[0-9]+[.)]) ", "", " ".join(row.filled)) for row in rows]
    starts = [i for i, text in enumerate(texts) if _CARD_HEADING.fullmatch(text)]
    if counts_up([texts[i] for i in starts]) and 2 * len(starts) <= len(rows) + 1:
        blocks = itertools.pairwise([*starts, len(rows)])
        cards = [rows[a + 1].filled if b == a + 2 else texts[a + 1 : b] for a, b in blocks]
        cards = [[cell for cell in card if not cell.startswith("# ")] for card in cards]
        titles = [f"skipped {row.named} as a title" for row in rows[: starts[0]]]
        return Reading(cards, ["a card under each heading", *table.notes, *titles])
    cards = [row.filled for row in rows]
    distinct = [column for column in zip(*cards, strict=False) if len(set(column)) == len(cards)]
    may_have_labels = any(len(cards) != 2 or counts_up(column) for column in distinct)
    return None if may_have_labels or faults(cards) else Reading(cards, notes)


def _in_other_layout(table: Table, options: Options) -> Reading | None:
    """Pairs or columns must fit far better than rows, or a faulty deck might pass for them."""
    cards = [row.filled for row in table.head]
    size = statistics.median_low(map(len, cards))
    is_by_symbol = [stem(cell).rstrip("s") for cell in cards[0]] == ["symbol", "card"]
    is_long = (size == 2 and len(cards) > 6) or is_by_symbol
    with suppress(FormatError):
        if is_long or len(cards) < size <= MAX_CARDS:
            other = (_read_pairs if is_long else _read_columns)(table, options)
            count = len(other.cards)
            allowed = (
                min(_WORST_FIT, pair_error(cards) / 3) * math.comb(count, 2) if count > 6 else 0
            )
            is_game = count > 2 and commonest(map(len, other.cards)) > 2
            return other if is_game and faults(other.cards) <= allowed else None
    return None


def _read_columns(table: Table, options: Options) -> Reading:
    size = len(table.head[-1].filled)
    rows = list(itertools.dropwhile(lambda row: 2 * len(row.filled) < size, table.head))
    notes = [f"skipped {row.named} as a title" for row in table.head[: -len(rows)]]
    columns = list(itertools.zip_longest(*(row.cells for row in rows), fillvalue=""))
    kept = named_columns(options.columns or ["1-"], rows[0].cells, len(columns), table.source)
    turned = [Row(i + 1, list(columns[i])) for i in kept if any(columns[i])]
    table = Table(table.source, table.form, turned, table.notes + notes)
    found = read_rows(table, options._replace(columns=None, rows=None), may_ask=False)
    return Reading(found.cards, ["a card in each column, counted as a line", *found.notes[1:]])


def _read_pairs(table: Table, options: Options) -> Reading:
    """Read rows of a card's label and one of its symbols, in any order."""
    copies = Counter(cell for row in table.head for cell in row.filled)
    stems = {stem(cell) for cell in table.head[-1].cells}

    def is_title(row: Row) -> bool:
        return all(copies[cell] == 1 and stem(cell) not in stems - {""} for cell in row.filled)

    may_have_header = options.header is None and not table.headings
    titles = list(itertools.takewhile(is_title, table.head[:MAX_EDGE] if may_have_header else []))
    titles = table.head[:1] if options.header else titles
    headings = table.headings or (titles[-1].cells if titles else [])
    comments = [row for row in table.head[len(titles) :] if row.is_remark]
    rows = [row.cells for row in table.head[len(titles) :] if not row.is_remark]
    if not rows:
        raise fault(table.source, None, "it holds no rows but a header")
    if options.columns:
        kept = named_columns(options.columns, headings, max(map(len, rows)), table.source)
        headings, *rows = ([r[i] for i in kept if i < len(r)] for r in [headings, *rows])
    # A full deck read the other way round is a deck too, so a heading or the order decides.
    runs = [
        len(list(itertools.groupby(filter(None, column)))) for column in zip(*rows, strict=False)
    ]
    is_reversed = stem(headings[0]).startswith("symbol") if headings else runs[1:2] < runs[:1]
    cards, label = defaultdict[str, list[str]](list), ""
    for first, *others in rows:
        for name, symbol in ((cell, first) if is_reversed else (first, cell) for cell in others):
            label = name or (label if not is_reversed else "")
            cards[label] += [symbol] if symbol and label else []
    notes = [*table.notes, *(f"skipped {row.named}" for row in titles + comments)]
    return Reading(
        [card for name, card in cards.items() if name],
        ["a card and one symbol on each row", *notes],
    )


def _read_matrix(table: Table, layout: str, options: Options) -> Reading:
    matrix = marks.read_matrix(table, options)
    down = [name or str(i) for i, name in enumerate(matrix.down, 1)]
    across = [name or str(i) for i, name in enumerate(matrix.across, 1)]
    by_card = [[across[i] for i in row] for row in matrix.marked]
    columns = defaultdict[int, list[str]](list)
    for name, row in zip(down, matrix.marked, strict=True):
        for i in row:
            columns[i].append(name)
    by_symbol = [columns[i] for i in range(len(across))]

    def signs(cards: Rows, labels: list[str], symbols: list[str], word: str) -> tuple[float, ...]:
        """Go by what the file calls its rows, then by which way is valid, then by its names."""
        are_named = set(map(stem, labels)) == {"card"} or set(map(stem, symbols)) == {"symbol"}
        is_said = are_named or matrix.corner.lower().startswith(word)
        found = faults(cards)
        return is_said, not found, not counts_up(symbols), -found

    if layout == "auto":
        ours, other = signs(by_card, down, across, "card"), signs(by_symbol, across, down, "symbol")
        if ours == other and not counts_up(down):  # With no names, either way loses nothing.
            choices = {"cards": {"layout": "matrix"}, "symbols": {"layout": "matrix-by-symbol"}}
            raise ask(table.source, None, "are the matrix's rows cards or symbols?", choices)
        layout = "matrix" if ours >= other else "matrix-by-symbol"
    cards, names = (by_card, across) if layout == "matrix" else (by_symbol, down)
    if len(set(names)) < len(names):
        raise fault(table.source, None, f"two symbols are both named {commonest(names)!r}")
    read_as = f"a matrix with a {'card' if layout == 'matrix' else 'symbol'} on each row"
    return Reading(cards, [read_as, *table.notes, *matrix.notes])


def _merged(found: Reading) -> Reading:
    """Merge the spellings of a name, but only if that makes an invalid deck valid."""
    first_of, usual = dict[object, str](), dict[str, str]()
    for name, _ in Counter(itertools.chain.from_iterable(found.cards)).most_common():
        number = whole_number(fold(name))
        if (first := first_of.setdefault(fold(name) if number is None else number, name)) != name:
            usual[name] = first
    cards = [[usual.get(name, name) for name in card] for card in found.cards] if usual else []
    if not usual or faults(cards) or not faults(found.cards):
        return found
    changes = listed((f"{odd} into {name}" for odd, name in usual.items()), 20)
    return Reading(cards, [*found.notes, f"merged {changes}"])
