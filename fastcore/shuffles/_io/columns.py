"""What shuffles have in common, and the columns of a log that only this can settle."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from functools import cache
from typing import NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.cells import (
    HOLE,
    Rows,
    counts_from_0_or_1,
    counts_up,
    likeness_to,
    mostly,
    whole_number,
)
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Edge, Kind
from fastcore._tables.options import Options, ask, option
from fastcore._tables.table import Table
from fastcore.shuffles._io.batches import LONG_ROW, are_shuffled_words, word_cutter

_FEWEST_FOR_HEADER = 8  # With fewer items, 0, 1, 2, ... may well be a shuffle.


class Expected(NamedTuple):
    """What the user said of the rows. `items` maps each one's spelling to it."""

    items: dict[str, Hashable]
    n: int | None = None
    hand: int | None = None


def agree(rows: Rows) -> bool:
    """Say whether most rows hold the same labels, by a hash that ignores their order."""
    [(_, count)] = Counter(sum(map(hash, map(str, row))) for row in rows).most_common(1)
    return max(map(len, rows)) > 1 and 2 * count > len(rows)


def repeat_at_random(rows: Rows) -> bool:
    """Say whether most rows hold some label twice, and not all the same ones."""
    return mostly(len(set(row)) < len(row) for row in rows) and not agree(rows)


class Shuffles(Kind):
    """Rows of which any two share all their labels, or hands drawn from them."""

    noun, may_be_endless, has_new_header = "shuffle", True, True

    def __init__(self, expected: Expected) -> None:
        self._expected = expected

    def may_be_long(self, frame: Frame) -> bool:
        words = any(are_shuffled_words(column, self._expected.items) for column in frame.columns)
        return not (words or agree(frame.sample) or self._expected.hand in (1, len(frame.columns)))

    def fits(self, cells: Sequence[str], others: Rows) -> bool:
        return sorted(cells) == sorted(others[-1])

    def needs(self, column: Sequence[str], rest: Rows) -> bool:
        rows = list(zip(column, rest, strict=True))
        if agree([[cell, *row] for cell, row in rows]) or are_shuffled_words(column, ()):
            return True
        labels = set[str]().union(*rest)
        return not counts_up(column) and mostly(c in labels and c not in row for c, row in rows)

    def judge_counting(self, cells: Sequence[str], below: Rows) -> Edge:
        if not counts_from_0_or_1(cells) or len(cells) < len(below[0]) or cells == below[0]:
            return Edge.KEEP
        is_short = len(cells) < _FEWEST_FOR_HEADER
        if not set[str]().union(*(row for row in below if row != cells)).issuperset(cells):
            return Edge.ASK if is_short and cells in below else Edge.SKIP
        if len(cells) > LONG_ROW:
            return Edge.ASK
        return Edge.KEEP if is_short else Edge.SKIP

    def judge_stranger(self, cells: Sequence[str], others: Rows) -> Edge:
        seen = Counter(cell for row in others for cell in row)
        are_new_labels_usual = len(others[-1]) == 1 or 20 * [*seen.values()].count(1) > seen.total()
        return Edge.KEEP if are_new_labels_usual or repeat_at_random(others) else Edge.ASK


def settle(frame: Frame, table: Table, options: Options, expected: Expected) -> None:
    """Settle the columns that stage two has kept, and check the proportions of what is left."""
    source = table.source
    if options.separator is None and expected.hand != 1 and not agree(frame.sample):
        found = [i for i, c in enumerate(frame.columns) if are_shuffled_words(c, expected.items)]
        if len(found) == 1:
            cut = word_cutter(frame.columns[found[0]], expected.items, source)
            frame.keep(found)
            frame.then(lambda cells: cut(unicodedata.normalize("NFC", "".join(cells))))
    if table.has_lists and len(frame.sample) > 10 and counts_up(frame.columns[0]):
        frame.drop([] if agree(frame.sample) else [0])  # A counter, as the rows of a query have.
    if sum(map(any, frame.columns)) < 2 and expected.hand != 1:
        doubt = "a shuffle needs two items or more; say with --separator what parts them."
        if options.separator == "":
            raise fault(source, None, "a shuffle needs two items or more; give each a row")
        raise ask(source, None, doubt, {"each character is one": {"separator": ""}})
    if options.columns or table.has_lists:
        return
    if frame.width > 5 * LONG_ROW:  # It would be slow to judge each column.
        return
    frame.drop(_surplus(frame, source))
    rows, columns = frame.without(), list(filter(any, frame.columns))
    if len(rows) > 2:
        _settle_constants(frame, expected.items, source)
    if len(rows) <= 10 or agree(rows) or frame.numbered or expected.hand:
        return
    if not all(_shares(columns)):
        advice = f"name them with {option('columns')} or {option('separator')}"
        if len(set[str]().union(*rows)) == sum(map(len, rows)):
            advice += "; if the rows are batches of one permutation, save it with an item a line"
        raise fault(source, None, f"no columns hold the same items on most rows; {advice}")


def _shares(columns: Rows) -> list[float]:
    """Return the share of each column's cells that another column holds too."""
    spread = Counter(label for column in columns for label in set(column))
    return [sum(spread[label] > 1 for label in column) / len(column) for column in columns]


def _surplus(frame: Frame, source: str) -> list[int]:
    """Find the columns that hold something beyond what nearly every row holds."""
    columns, counted = frame.columns, [Counter(row) for row in frame.sample]
    flawed = max(len(counted) // 10, int(len(counted) > 2))

    @cache
    def usual(label: str) -> int:
        return sorted(count[label] for count in counted)[flawed]

    def is_surplus(column: Sequence[str]) -> bool:
        return mostly(
            c and count[c] > usual(c) for c, count in zip(column[:30], counted, strict=False)
        )

    surplus = [
        i
        for i, c in enumerate(columns)
        if frame.headings[i] not in frame.numbered and is_surplus(c)
    ]
    if not agree(frame.without(surplus)):  # Among hands, a column of items shares them with others.
        shares = _shares(columns)
        return [i for i in surplus if shares[i] < 0.1 and sum(share > 0.5 for share in shares) > 1]
    # With no heading, a column of the items themselves may be an extra item on each row.
    extra = [i for i in surplus if not frame.headings[i] and all(map(usual, columns[i]))]
    for i in extra:
        if frame.places and 1 < len(set(columns[i])) <= min(len(columns) // 2, len(counted) // 10):
            doubt = f"{frame.column_name(i)} holds a few of the items again: is that a fault?"
            raise ask(source, None, doubt, _note_or_item(frame, i, surplus))
    return [i for i in surplus if i not in extra]


def _settle_constants(frame: Frame, items: Collection[str], source: str) -> None:
    """A column that never changes may be a note, or an item that a faulty shuffle never moves."""
    columns, places = frame.columns, frame.places
    fixed = {i: c[1] for i, c in enumerate(columns) if c[1] and 10 * c.count(c[1]) > 9 * len(c)}
    labels = {label for i, c in enumerate(columns) if i not in fixed for label in c if label}

    is_like_labels = likeness_to(labels, spare=len(fixed))

    def is_item(i: int, value: str) -> bool | None:
        if (
            value in items
            or str(whole_number(value)) in items
            or frame.headings[i] in frame.numbered
        ):
            return True
        if items:
            return bool(HOLE.fullmatch(value))
        is_apart = places and not {places[i] - 1, places[i] + 1} & {*places[max(0, i - 1) : i + 2]}
        is_evident = is_like_labels(value) and not (is_apart or frame.numbered)
        return True if (is_evident and not HOLE.fullmatch(value)) or not places else None

    verdicts = {i: is_item(i, value) for i, value in fixed.items() if labels}
    notes = [i for i, verdict in verdicts.items() if not verdict]
    for i, verdict in verdicts.items():
        what = f"{frame.column_name(i)} always holds {checks.show(fixed[i])}"
        if verdict is None:
            doubt = f"{what}: is that an item which never moves?"
            raise ask(source, None, doubt, _note_or_item(frame, i, notes))
        if verdict:
            frame.notes.append(f"{what}, taken as an item that never moves")
    frame.drop(notes)


def _note_or_item(frame: Frame, i: int, notes: list[int]) -> dict[str, dict[str, str]]:
    kept = [j for j in range(len(frame.columns)) if j not in notes]
    without, whole = frame.span(kept), frame.span(sorted([*kept, i]))
    return {"a note": {"columns": without}, "an item": {"columns": whole}}
