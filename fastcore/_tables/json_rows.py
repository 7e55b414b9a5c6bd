"""JSON documents and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fastcore._core.text import fault
from fastcore._tables.cells import EMPTY_LIST, Row
from fastcore._tables.choosing import choose
from fastcore._tables.lines import Lines
from fastcore.errors import FormatError

_SKIPPED_BLANKS = "skipped each entry that holds no value"


class JsonLines:
    """A parser for one JSON value a line."""

    form = "JSON Lines"
    separator = ","

    def __init__(self, source: str, notes: list[str]) -> None:
        self.source, self._notes, self._has_started = source, notes, False

    @staticmethod
    def fit(sample: list[str]) -> bool:
        """Say whether there are several lines and the first is a whole list or object."""
        try:
            return len(sample) > 1 and isinstance(json.loads(_first_entry(sample)), list | dict)
        except (ValueError, RecursionError):
            return False

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand."""
        for number, line in lines.rest_of_block():
            yield from self._rows(number, line)

    def _rows(self, number: int, line: str) -> Iterator[Row]:
        try:
            value = _parse(line, self.source, number)
        except json.JSONDecodeError as error:
            raise not_json(error, self.source, number) from None
        if not self._has_started and (headings := _headings(value)):
            yield Row(number, headings)
        self._has_started = self._has_started or value is not None
        yield from without_blanks([_row(value, self.source, number)], self._notes)

    @staticmethod
    def has_lists(sample: list[str]) -> bool:
        """Say whether each row is one list."""
        first = json.loads(_first_entry(sample).rstrip().removesuffix(","))
        return (isinstance(first, list) or _holds_rows(first)) and not _headings(first)

    def finish(self) -> None:
        """Nothing is held between blocks."""


class JsonList(JsonLines):
    """A parser for one list too long to hold: ``[``, then an entry a line, then ``]``."""

    form = "JSON"

    def __init__(self, source: str, notes: list[str]) -> None:
        super().__init__(source, notes)
        self.is_closed = False

    @staticmethod
    def fit(sample: list[str]) -> bool:
        """Say whether a line opens the list, and the next is a whole entry."""
        first, *entries = (line.rstrip().removesuffix(",") for line in sample)
        return first.strip() == "[" and JsonLines.fit(entries)

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand."""
        for number, line in lines.rest_of_block():
            entry = line.strip().removesuffix(",")
            self.is_closed = entry == "]"
            if entry not in ("[", "]"):
                yield from self._rows(number, entry)

    def finish(self) -> None:
        """Check that the list was closed."""
        if not self.is_closed:
            raise fault(self.source, None, "the list is never closed; is the file cut short?")


def _first_entry(lines: list[str]) -> str:
    return next((line for line in lines if line.strip(" \t,") != "null"), "")


def without_blanks(rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Pass over entries of nulls. They are noted, as a program that failed may have left them."""
    for row in rows:
        if any(row.cells):
            yield row
        elif not any(note.startswith(_SKIPPED_BLANKS) for note in notes):
            notes.append(f"{_SKIPPED_BLANKS}, from line {row.line} on")


def not_json(error: json.JSONDecodeError, source: str, line: int) -> FormatError:
    """Make the error for text that is not JSON."""
    advice = "save one list of rows, or a row a line, with double quotes"
    return fault(source, line, f"this is not JSON: {error.msg}; {advice}")


class Document(NamedTuple):
    rows: list[Row]
    """Its entries, from 1, stand in for line numbers."""
    has_lists: bool
    chosen: list[str]
    """The keys of any tables that were chosen among others."""


def document_rows(document: str, source: str, sheet: str | None) -> Document:
    """Find the list of lists in a document, or raise `json.JSONDecodeError`."""
    value, chosen = _parse(document, source, 1), list[str]()
    if isinstance(value, dict) and value.keys() - {"index"} == {"columns", "data"}:
        return _split_frame(value, source)
    while isinstance(value, dict):
        tables = [key for key, entry in value.items() if _holds_rows(entry)]
        are_rows = len(tables) == len(value) and all(map(_is_row, value.values()))
        if sheet in tables or (len(tables) > 1 and not are_rows):
            chosen.append(choose(tables, tables, None if chosen else sheet, source))
            value = value[chosen[-1]]
        elif len(tables) == 1 and len(tables) + sum(map(_is_flat, value.values())) < 3:
            value = value[tables[0]]
        else:
            value = list(value.values())
    entries = value if _holds_rows(value) else [value]
    rows = [_row(entry, source, number) for number, entry in enumerate(entries, 1) if value]
    if headings := _headings(entries[0]):
        return Document([Row(1, headings), *rows], has_lists=False, chosen=chosen)
    return Document(rows, document.count("[") >= len(rows), chosen)


def _split_frame(frame: dict[str, Any], source: str) -> Document:
    """Read what pandas writes with ``orient="split"``."""
    header = Row(1, _cells(frame["columns"], source, 1))
    entries = frame["data"] if _holds_rows(frame["data"]) else [frame["data"]]
    rows = [_row(entry, source, number) for number, entry in enumerate(entries, 1)]
    is_named = not header.is_numbers
    return Document([header, *rows] if is_named else rows, has_lists=not is_named, chosen=[])


def _is_row(value: Any) -> bool:
    return isinstance(value, dict) and 0 < sum(map(_is_flat, value.values())) < 3


def _headings(entry: Any) -> list[str]:
    """Return the keys of an object's lists, if it has several. Each list is then a cell."""
    values = entry.items() if isinstance(entry, dict) else ()
    keys = [key for key, value in values if isinstance(value, list)]
    return keys if len(keys) > 1 else []


def _is_flat(value: Any) -> bool:
    return isinstance(value, list) and not _holds_rows(value)


def _holds_rows(value: Any) -> bool:
    entries = value.values() if isinstance(value, dict) else value
    return isinstance(value, list | dict) and any(isinstance(e, list | dict) for e in entries)


def _parse(document: str, source: str, line: int) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if key in entries:
                raise fault(source, None, f"the key {key!r} appears twice")
            entries[key] = value
        return entries

    try:
        return json.loads(
            document, parse_int=str, parse_float=str, object_pairs_hook=without_repeats
        )
    except RecursionError:
        raise fault(source, line, "the JSON is nested too deeply") from None


def _row(entry: Any, source: str, number: int) -> Row:
    row = Row(number, _cells(entry, source, number))
    is_blank_record = isinstance(entry, dict) and row.cells and not _holds_rows(entry)
    if not any(row.cells) and isinstance(entry, list | dict) and not is_blank_record:
        raise fault(source, number, EMPTY_LIST)
    return row


def _cells(entry: Any, source: str, number: int) -> list[str]:
    """Take a list as it is; from an object, its one list, or else its values."""
    if isinstance(entry, dict):
        lists = [key for key, value in entry.items() if isinstance(value, list)]
        if len(lists) > 1:
            return ["\n".join(_cells(entry[key], source, number)) for key in lists]
        entry = entry[lists[0]] if lists else list(entry.values())
    values = entry if isinstance(entry, list) else [entry]
    if _holds_rows(values):
        cause = "a row must be a list of names or numbers, with nothing nested"
        raise fault(source, number, f"{cause}; save just a list of such lists")
    return ["" if value is None else str(value).strip() for value in values]
