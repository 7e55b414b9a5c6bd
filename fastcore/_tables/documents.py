"""JSON documents and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from fastcore._core.text import fault
from fastcore._tables.cells import PACKED, Row
from fastcore._tables.lists import EMPTY_LIST, plain_lists
from fastcore._tables.options import choose
from fastcore._tables.table import Table
from fastcore.errors import FormatError

_SKIPPED = "skipped each entry that holds no value"


class Json:
    """A parser for JSON. A record's keys are its `headings`, unless it holds just one list."""

    def __init__(self, source: str, notes: list[str], form: str = "JSON") -> None:
        self._source, self._notes, self.form = source, notes, form
        self.headings: list[str] = []
        self._is_open = False

    plain = staticmethod(plain_lists)

    def rows(self, first: int, text: str, is_last: bool) -> Iterator[Row]:
        """Parse a block with an entry a line, perhaps between lines of ``[`` and ``]``."""
        for number, line in enumerate(text.split("\n"), first):
            if (entry := line.strip().removesuffix(",")) in ("[", "]"):
                self._is_open = entry == "["
            elif entry and not entry.startswith("```"):
                yield from self._entries([self._parse(entry, number)], number)
        if is_last and self._is_open:
            raise fault(self._source, None, "the list is never closed; is the file cut short?")

    def _parse(self, text: str, line: int) -> Any:
        """Parse one value, which starts on this line. Numbers stay as they are spelled."""
        try:
            return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=self._object)
        except json.JSONDecodeError as error:
            cause = f"this is not JSON: {error.msg}; save one list of rows, or a row a line"
            raise fault(self._source, line + error.lineno - 1, cause) from None
        except RecursionError:
            raise fault(self._source, line, "the JSON is nested too deeply") from None

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(entries := dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise fault(self._source, None, f"the key {key!r} appears twice")
        return entries

    def document(self, text: str, sheet: str | None) -> Table | None:
        """Read a document, unless it is lists that a program printed. Entries count as lines."""
        try:
            value = self._parse(re.sub(r"(?m)^```.*", "", text), 1)
        except FormatError:
            if "{" in text:
                raise
            return None
        if isinstance(value, dict) and value.keys() - {"index"} == {"columns", "data"}:
            self.headings, value = self._flat(value["columns"], 1), value["data"]  # From pandas.
        while isinstance(value, dict):
            tables = [key for key, entry in value.items() if _is_nested(entry)]
            are_rows = all(isinstance(e, dict) and 0 < len(_lists(e)) < 3 for e in value.values())
            other_lists = len(_lists(value)) - len(tables)
            if sheet in tables or (tables and not are_rows and other_lists < 2):
                name = choose(tables, tables, sheet if sheet in tables else None, self._source)
                if len(tables) > 1:
                    self._notes.append(f"read only the table {name!r}")
                value = value[name]
            else:
                value = list(value.values())
        rows = list(self._entries(value if _is_nested(value) else [value], 1))
        return Table(
            self._source, "JSON", rows, self._notes, None, self.headings, not self.headings
        )

    def _entries(self, entries: Iterable[Any], first: int) -> Iterator[Row]:
        for number, entry in enumerate(entries, first):
            if any(cells := self._cells(entry, number)):
                yield Row(number, cells)
            elif isinstance(entry, list) or _is_nested(entry):
                raise fault(self._source, number, EMPTY_LIST)
            elif not any(note.startswith(_SKIPPED) for note in self._notes):
                self._notes.append(f"{_SKIPPED}, from line {number} on")

    def _cells(self, entry: Any, number: int) -> list[str]:
        if not isinstance(entry, dict):
            return self._flat(entry, number)
        if len(lists := _lists(entry)) == 1:
            return self._flat(entry[lists[0]], number)
        self.headings = self.headings or list(entry)
        keys = dict.fromkeys([*self.headings, *entry]) if entry.keys() & self.headings else entry
        return [PACKED.join(self._flat(entry.get(key), number)) for key in keys]

    def _flat(self, value: Any, number: int) -> list[str]:
        values = value if isinstance(value, list) else [value]
        if _is_nested(values):
            cause = "a row must be a list of names or numbers, with nothing nested"
            raise fault(self._source, number, f"{cause}; save just a list of such lists")
        return ["" if each is None else str(each).strip() for each in values]


def _lists(record: dict[str, Any]) -> list[str]:
    return [key for key, value in record.items() if isinstance(value, list)]


def _is_nested(value: Any) -> bool:
    entries = value.values() if isinstance(value, dict) else value
    return isinstance(value, list | dict) and any(isinstance(e, list | dict) for e in entries)
