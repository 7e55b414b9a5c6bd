"""Choosing one of the tables that a file holds."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import TypeVar

from fastcore._core import checks
from fastcore._core.text import fault, listed
from fastcore._tables.cells import MAX_TITLES
from fastcore._tables.options import option

_Line = TypeVar("_Line")

_MIN_ROWS = 3
_GAP_FIELD = re.compile(r"(\w+)\s*:=\s*(\[\s*\[.*?\]\s*\])", re.DOTALL)


def choose(names: Collection[str], likely: list[str], wanted: str | None, source: str) -> str:
    """Return the table that is wanted, or else the only likely one."""
    if wanted is not None:
        if wanted not in names:
            raise fault(source, None, f"it has no table {wanted!r}, only {list(names)}")
        return wanted
    if len(likely) > 1:
        cause = (
            f"it holds several tables, {listed(map(repr, likely))}; choose with {option('sheet')}"
        )
        raise fault(source, None, cause)
    return likely[0]


def gap_field(text: str, wanted: str | None, source: str) -> tuple[str, str]:
    """Return the name and text of a list of lists in a record that GAP printed."""
    fields = dict(_GAP_FIELD.findall(text))
    if not fields:
        raise fault(source, None, "this record holds no list of lists")
    name = choose(fields, list(fields), wanted, source)
    return name, fields[name]


def paragraph(
    lines: Mapping[int, _Line], form: Callable[[_Line], Hashable], wanted: str | None, source: str
) -> range | None:
    """Return the line numbers of one table, if blank lines part tables of different forms.

    `lines` are the first that are not blank, by number. Tables are named "1", "2" and so on.
    """
    runs = itertools.groupby(enumerate(lines), lambda entry: entry[1] - entry[0])
    blocks = [block for _, run in runs if len(block := [n for _, n in run]) >= _MIN_ROWS]
    if len(blocks) < 2:
        return None

    def usual_form(block: list[int]) -> Hashable:
        return Counter(form(lines[number]) for number in block).most_common(1)[0][0]

    tables = [list(itertools.chain(*alike)) for _, alike in itertools.groupby(blocks, usual_form)]
    longest = max(map(len, tables), default=0)
    # A few lines above or below a far longer table are its titles or footnotes.
    tables = [table for table in tables if len(table) > MAX_TITLES or 2 * len(table) > longest]
    if len(tables) < 2:
        return None
    names = [str(i) for i in range(1, len(tables) + 1)]
    if wanted is None:
        choices = (
            f"{option('sheet', name)} from line {table[0]}"
            for name, table in zip(names, tables, strict=True)
        )
        raise fault(
            source, None, f"it holds several tables; choose {' or '.join(choices)} (sheet=)"
        )
    table = tables[names.index(choose(names, names, wanted, source))]
    return range(table[0], checks.INT64_MAX if table is tables[-1] else table[-1] + 1)
