"""Logs that give the order before each shuffle too, in another column or on the row above."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from fastcore._core.text import fault
from fastcore._tables.body import Body
from fastcore._tables.cells import Batch, Row, Rows, mostly
from fastcore._tables.frame import Frame

_BEFORE = re.compile(
    r"(?<![a-z])(before|input|original|initial|unshuffled|old|^deck(?=\W*$))(?![a-z])"
)
_AFTER = re.compile(r"(?<![a-z])(after|output|shuffled|result|final|new)(?![a-z])")


def paired_frames(body: Body, are_chosen: bool) -> list[Frame]:
    """Return the frames of before and after, if any. If rows take turns, they are the same."""
    frames = body.frames
    for first, second in (frames, frames[::-1]) if len(frames) == 2 else ():
        if are_chosen or _are_stages(first.name, second.name, first.sample, second.sample, first):
            return [first, second]
    both = {"they are before and after": {"columns": f"{frames[0].origin},{frames[-1].origin}"}}
    frame = body.only_frame(both if len(frames) == 2 and not frames[0].places else None)
    rows = frame.sample
    labels = [_label(row, frame) for row in body.head[:2]] * 2
    return [frame] * 2 if _are_stages(labels[0], labels[1], rows[::2], rows[1::2], frame) else []


def _are_stages(first: str, second: str, before: Rows, after: Rows, frame: Frame) -> bool:
    """``old`` and ``new`` may be two shufflers, unless the deck starts afresh or carries over."""
    earlier, later = _BEFORE.search(first.lower()), _AFTER.search(second.lower())
    if not (earlier and later and earlier[0] in ("old", "original") and later[0] == "new"):
        return bool(earlier and later)
    if mostly(row in (before[0], last) for row, last in zip(before[1:], after, strict=False)):
        return True
    frame.notes.append("took old and new each to be a shuffle; if not, label them before and after")
    return False


def _label(row: Row, frame: Frame) -> str:
    """Return the text in front of a row's shuffle."""
    front = Counter(row.cells[:8]) - Counter(frame.cells(row.cells))
    return " ".join([row.prefix, *front]).strip().lower()


def permutations(body: Body, frames: list[Frame], read: Callable[[Row], Any]) -> Iterator[Batch]:
    """Yield shuffles in which each item is named by its place before, from 0. Any other is -1."""
    held: list[Row] = []

    def entry(row: Row) -> tuple[int, list[int] | None]:
        if frames[0] is frames[1]:
            if not (_AFTER if held else _BEFORE).search(_label(row, frames[0])):
                raise fault(body.source, row.line, "rows before and after no longer take turns")
            if not held:
                held.append(row)
                return row.line, None
        first = held.pop() if held else row
        before = read(Row(first.line, frames[0].cells(first.cells)))
        places = {label: place for place, label in enumerate(before)}
        if len(places) < len(before):
            raise fault(body.source, first.line, "the order before the shuffle has an item twice")
        after = read(Row(row.line, frames[1].cells(row.cells)))
        return row.line, [places.get(label, -1) for label in after]

    for rows in body.parts():
        yield from Batch.of(map(entry, rows))
    if held:
        raise fault(body.source, held[0].line, "no shuffle follows this order")
