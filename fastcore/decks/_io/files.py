"""Deck files."""

import io
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from fastcore._core import checks, files, suffixes
from fastcore._tables.arrays import read_frame
from fastcore._tables.cells import Row
from fastcore._tables.formats import read_table
from fastcore._tables.options import Options, Selection, check_options
from fastcore._tables.streams import Limit, opened, source_of
from fastcore._tables.writing import write_rows
from fastcore.decks._deck import MAX_CARDS, Deck
from fastcore.decks._io.layouts import LAYOUTS, card_label, deck_in, tidy
from fastcore.errors import FormatError, LimitError

_LIMIT = Limit(2**25, "a deck")


def as_deck(deck: object) -> Deck:
    """Return a user's deck, which may be plain lists or a DataFrame."""
    if hasattr(deck, "iloc") and hasattr(deck, "columns"):
        return deck_in(read_frame(deck, Options()), "auto", Options())
    return deck if isinstance(deck, Deck) else Deck(checks.listed("deck", deck, MAX_CARDS))


def read_deck(
    path: str | os.PathLike[str],
    *,
    layout: str = "auto",
    encoding: str | None = None,
    header: bool | None = None,
    labels: bool | None = None,
    sheet: str | None = None,
    columns: Selection | None = None,
    rows: Selection | None = None,
    separator: str | None = None,
) -> Deck:
    """Read a deck from text, CSV, TSV, JSON, xlsx or Parquet of up to 32 MiB, unpacked.

    The deck's `notes` say which layout was read, what was skipped or merged, and any encoding
    but UTF-8. A file that can be read in two ways raises `FormatError`, naming the option that
    settles it.

    Parameters
    ----------
    path : str or Path
    layout : {"auto", "rows", "columns", "pairs", "matrix", "matrix-by-symbol"}
        A card's symbols on each row, or down each column; a card and one symbol on each row; or
        a table of marks with a card, or a symbol, on each row.
    header, labels : bool, optional
        Whether lists of symbols have a header row, and a label before each card.
    columns, rows, separator, encoding, sheet : optional
        How to read a table, where it leaves doubt. See the manual's page on reading files.

    Examples
    --------
    >>> from pathlib import Path
    >>> from fastcore import decks
    >>> _ = Path("deck.csv").write_text("Card 1,sun,moon\\nCard 2,Sun,star\\nCard 3,moon,star\\n")
    >>> decks.read_deck("deck.csv").notes[1:]
    ("dropped column 1, which holds 'Card 1'", 'merged Sun into sun')
    """
    path, layout = checks.path("path", path), checks.choice("layout", layout, LAYOUTS)
    given = {"columns": columns, "rows": rows, "separator": separator, "sheet": sheet}
    options = check_options(**given, encoding=encoding, header=header, labels=labels)
    with opened(path, _LIMIT) as source:
        return deck_in(read_table(source, options), layout, options)


def write_deck(deck: Deck | Iterable[Iterable[str | int]], path: str | os.PathLike[str]) -> None:
    """Write a card a row, whole or not at all.

    Labels are added if `read_deck` would need them. A deck that `read_deck` would
    refuse, or take for other cards, raises `ValueError` instead.

    Parameters
    ----------
    deck : Deck, or its cards
    path : str or Path
        Its suffix chooses .csv, .tsv, .json or .xlsx. That of another format is refused, and
        any other gives text with spaces.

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
    suffixes.check_suffix(path, suffixes.TABLE)
    data = _readable(deck, path)
    with files.replacing(path) as stream:
        stream.write(data)


def _readable(deck: Deck, path: Path) -> bytes:
    """Return the content of a file that `read_deck` takes for this deck."""
    for rows in deck, ([card_label(i), *card] for i, card in enumerate(deck, 1)):
        data = _encoded(rows, path)
        with suppress(FormatError):
            table = read_table(source_of(io.BytesIO(data), str(path)), Options())
            if _is_same(deck_in(table, "auto", Options()), deck):
                return data
    raise ValueError(
        f"{path} would not be read back as this deck; write .json, or rename any symbols that "
        "hold a line break, or look like marks, labels, spreadsheet errors or one another"
    )


def _encoded(rows: Iterable[Sequence[str]], path: Path) -> bytes:
    stream = io.BytesIO()
    write_rows(stream, rows, path.suffix)
    if stream.tell() > _LIMIT.size:
        limit = f"{_LIMIT.size >> 20} MiB for a deck"
        raise LimitError(f"{path} would be past the limit of {limit}; shorten the symbols' names")
    return stream.getvalue()


def _is_same(found: Deck, deck: Deck) -> bool:
    """Say whether two decks are the same, but for differences that nobody can see."""
    if found == deck:
        return True
    rows = (Row(line, list(map(str.strip, card))) for line, card in enumerate(deck, 1))
    tidied = tuple(tuple(row.cells) for row in tidy(rows, ""))
    return found.cards == tidied and len(found.symbols) == len(deck.symbols)
