"""Stage three for a deck: telling the layout of a table, and reading it as cards."""

import itertools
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
from fastcore._tables.kinds import misfit
from fastcore._tables.options import Options, ask
from fastcore._tables.table import Table
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck
from fastcore.decks._io.cards import Reading, faults, read_rows
from fastcore.errors import FormatError, LimitError

LAYOUTS = ("auto", "rows", "columns", "pairs", "matrix", "matrix-by-symbol")
_MAX_ROWS, _MAX_CELLS = 5 * MAX_CARDS, 4 * 10**6
_WORST_FIT = 0.3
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
        if (".0" in whole or "E+" in whole) and all(
            map(_POINT_ZERO.fullmatch, filter(None, cells[1:]))
        ):
            cells = [found[1] if (found := _POINT_ZERO.fullmatch(c)) else c for c in cells]
        tidied += [Row(line, cells)] if any(cells) else []
    return tidied


def _reading(table: Table, layout: str, options: Options) -> Reading:
    """Another layout than rows must fit far better, or a faulty deck might pass for it."""
    rows = table.head[table.head[0].cells[:2] == ["Card", "Symbol1"] :]
    if options == Options() and all(r.cells[0] == card_label(i) for i, r in enumerate(rows, 1)):
        notes = ["a card on each row", f"dropped labels such as {card_label(1)!r}", *table.notes]
        return Reading([row.filled[1:] for row in rows], notes)
    cards = [row.filled for row in table.head]
    distinct = [column for column in zip(*cards, strict=False) if len(set(column)) == len(cards)]
    has_labels = any(len(cards) != 2 or counts_up(column) for column in distinct)
    if (layout, options) == ("auto", Options()) and not (has_labels or faults(cards)):
        return Reading(cards, ["a card on each row", *table.notes])
    if layout.startswith("matrix") or (layout == "auto" and marks.holds_marks(table, options)):
        return _read_matrix(table, layout, options)
    table = table if options.columns else replace(table, head=_from_blocks(table.head))
    if layout in ("columns", "pairs"):
        return (_read_columns if layout == "columns" else _read_pairs)(table, options)
    cards = [row.filled for row in table.head]
    size = statistics.median_low(map(len, cards))
    is_by_symbol = [stem(cell).rstrip("s") for cell in cards[0]] == ["symbol", "card"]
    is_long = (size == 2 and len(cards) > 6) or is_by_symbol
    if layout == "auto" and (is_long or len(cards) < size <= MAX_CARDS):
        with suppress(FormatError):
            other = (_read_pairs if is_long else _read_columns)(table, options)
            worst = _WORST_FIT if len(other.cards) > 6 else 0.01
            is_game = len(other.cards) > 2 and commonest(map(len, other.cards)) > 2
            if is_game and misfit(other.cards) < min(worst, misfit(cards) / 3):
                return other
    return read_rows(table, options, may_ask=layout == "auto")


def card_label(number: int) -> str:
    """Return the label that `write_deck` puts before a card. What follows it is read as it is."""
    return f"Card {number}:"


def _from_blocks(rows: list[Row]) -> list[Row]:
    """Make a row of what stands under each heading such as ``Card 1``, if there are any."""
    texts = [re.sub(r"^([-*•]|[0-9]+[.)]) ", "", " ".join(row.filled)) for row in rows]
    starts = [i for i, text in enumerate(texts) if _CARD_HEADING.fullmatch(text)]
    if not counts_up([texts[i] for i in starts]) or 2 * len(starts) > len(rows):
        return rows
    cards = rows[: starts[0]]
    for a, b in itertools.pairwise([*starts, len(rows)]):
        cards.append(Row(rows[a].line, rows[a + 1].filled if b == a + 2 else texts[a + 1 : b]))
    return [card for card in cards if card.cells]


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
    top = table.head[: MAX_EDGE * (options.header is None and not table.headings)]
    titles = list(itertools.takewhile(lambda row: max(copies[c] for c in row.filled) == 1, top))
    titles = titles or table.head[: bool(options.header)]
    headings = table.headings or (titles[-1].cells if titles else [])
    rows = [row.cells for row in table.head[len(titles) :]]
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
    notes = [*table.notes, *(f"skipped {row.named}" for row in titles)]
    return Reading([c for c in cards.values() if c], ["a card and one symbol on each row", *notes])


def _read_matrix(table: Table, layout: str, options: Options) -> Reading:
    matrix = marks.read_matrix(table, options)
    down = [name or str(i) for i, name in enumerate(matrix.down, 1)]
    across = [name or str(i) for i, name in enumerate(matrix.across, 1)]
    by_card = [[across[i] for i in row] for row in matrix.marked if row]
    columns = defaultdict[int, list[str]](list)
    for name, row in zip(down, matrix.marked, strict=True):
        for i in row:
            columns[i].append(name)
    by_symbol = [columns[i] for i in sorted(columns)]

    def signs(cards: Rows, labels: list[str], symbols: list[str], word: str) -> tuple[float, ...]:
        """Go by what the file calls its rows, then by which way is valid, then by its names."""
        is_said = matrix.corner.lower().startswith(word) or (
            {stem(name) for name in labels} == {"card"} or {stem(n) for n in symbols} == {"symbol"}
        )
        return is_said, not faults(cards), not counts_up(symbols), -faults(cards)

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
