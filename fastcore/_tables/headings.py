"""What a header says about the columns below it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from fastcore._core.text import fault, listed
from fastcore._tables.cells import NUMBERED, Row
from fastcore._tables.steps import Pick

_ROWS = "card|line|block|row|run|deal|shuffle|sample|trial|round|game"
LABEL_WORD = re.compile(rf"(?:{_ROWS}|no\.?|nr\.?|#)\s*#?", re.IGNORECASE)
"""What stands before a row's number."""
LABEL_HEADING = re.compile(
    rf"((?:{_ROWS})[\s_]*)?(id|no\.?|nr\.?|number|name|index|#)|{_ROWS}"
    r"|seed|time(stamp)?|date|notes?|comments?|remarks?|unnamed: 0",
    re.IGNORECASE,
)
"""The heading of a column that says something about each row."""
PLACE_HEADING = re.compile(
    r"(?!(old|orig|initial|input|before|unshuffled|prev|from|source|src|start|home))"
    r"(.*[ _])?(place|pos(ition)?|slot|seq)|(sort|draw)[ _]?order",
    re.IGNORECASE,
)
"""The heading of places within a row, but not of those before, as ``old_position`` is."""
HEADING = re.compile(
    r"(cards?|symbols?|points?|id|no\.?|number|name|index|#|first|second|third)[\s_#]*(\d*|id|name)",
    re.IGNORECASE,
)
_RANGE = re.compile(r"([0-9]{1,9})(?:\s*(-|\.\.)\s*([0-9]{1,9})?)?")


def numbered_families(headings: Sequence[str]) -> dict[str, list[int]]:
    """Find headings such as p1, p2, p3, in any order. Return their columns, by number, by stem.

    A family needs three columns, or two in a table too narrow for more.
    """
    found: defaultdict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for column, heading in enumerate(headings):
        if match := NUMBERED.fullmatch(heading):
            found[match[1].casefold(), match[3]].append((int(match[2]), column))
    families = {
        stem.strip(" _-"): [column for _, column in sorted(members)]
        for (stem, _), members in found.items()
        if len({number for number, _ in members}) == len(members)
    }
    fewest = 2 if len(headings) < 5 and max(map(len, families.values()), default=0) == 2 else 3
    return {stem: members for stem, members in families.items() if len(members) >= fewest}


def header_with(names: Sequence[str], rows: Sequence[Row]) -> int | None:
    """Find the first row that holds all the headings among the names of some columns."""
    wanted = {name.casefold() for name in names if not _RANGE.fullmatch(name)}
    for i, row in enumerate(rows if wanted else ()):
        if wanted <= set(map(str.casefold, row.cells)):
            return i
    return None


def named_columns(names: Sequence[str], header: Row | None, width: int, source: str) -> Pick:
    """Find the columns that a user named."""
    headings = [heading.casefold() for heading in header.cells] if header else []
    kept: list[int] = []
    is_open = False
    for name in names:
        if match := _RANGE.fullmatch(name):
            first, last = int(match[1]), int(match[3] or (width if match[2] else match[1]))
            if not 1 <= min(first, last) <= max(first, last) <= width:
                raise fault(source, None, f"columns names {name}, but they are from 1 to {width}")
            step, is_open = 1 if first <= last else -1, is_open or (bool(match[2]) and not match[3])
            kept += range(first - 1, last - 1 + step, step)
        elif headings.count(name.casefold()) == 1:
            kept.append(headings.index(name.casefold()))
        else:
            known = f"the headings are {listed(header.filled)}" if header else "there is no header"
            raise fault(source, None, f"no one column is headed {name!r}: {known}; give its number")
    if len(set(kept)) < len(kept):
        raise fault(source, None, "columns names a column twice")
    return Pick(tuple(kept), rest_from=width if is_open else None)
