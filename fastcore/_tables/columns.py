"""Which columns hold the content. One is dropped only on evidence, not for being constant."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy

from fastcore._core.text import fault, listed
from fastcore._tables import cells, lists
from fastcore._tables.cells import (
    NUMBERED,
    PACKED,
    TIME,
    character_kinds,
    commonest,
    counts_up,
    mostly,
)
from fastcore._tables.delimited import separator_of, split
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Kind
from fastcore._tables.options import SPAN, Options

ROW_NAME = re.compile(r"(\w+[ _])?(id|no\.?|card|run|epoch|trial|shuffle|time|notes?)", re.I)
"""Headings of a column that names the rows."""
_LIST_IN_CELL = re.compile(r"[\[(]([^\[\]()]*+)[\])]$")
_MOST_JUDGED, _MOST_BESIDE_PACKED, _FEW = 200, 30, 8


def named_columns(names: Sequence[str], headings: list[str], width: int, source: str) -> list[int]:
    """Return the columns that ``columns=`` names."""
    place_of = {name.lower(): i for i, name in reversed(list(enumerate(headings[:width])))}
    kept: list[int] = []
    for name in names:
        if span := SPAN.fullmatch(name):
            first, last = int(span[1]), int(span[3] or (width if span[2] else span[1]))
            if not (0 < first <= width and 0 < last <= width):
                raise fault(source, None, f"columns names {name}, but they are from 1 to {width}")
            kept += range(first - 1, last) if first <= last else reversed(range(last - 1, first))
        elif name.lower() in place_of:
            kept.append(place_of[name.lower()])
        else:
            known = f"the headings are {listed(headings)}" if headings else "there is no header"
            raise fault(source, None, f"no column is headed {name!r}: {known}")
    if len(set(kept)) < len(kept):
        raise fault(source, None, "columns names a column twice")
    return kept


def families(headings: Sequence[str]) -> dict[str, list[int]]:
    """Group the columns whose headings differ only in a number, in the order of those numbers."""
    members = defaultdict[str, list[tuple[int, int]]](list)
    for i, heading in enumerate(headings):
        if part := NUMBERED.fullmatch(heading):
            members[stem(heading)].append((int(part[2]), i))
    numbered = ((name, pairs) for name, pairs in members.items() if len(dict(pairs)) > 1)
    return {name: [i for _, i in sorted(pairs)] for name, pairs in numbered}


def stem(cell: str) -> str:
    return re.sub(r"\d", "", cell).strip(" _.").lower()


def frames_of(frame: Frame, kind: Kind, options: Options) -> list[Frame]:
    """Return a frame for each group of columns that could be the content, and so mostly one."""
    groups = {} if options.columns else families(frame.headings)
    size = max(map(len, groups.values()), default=0)
    groups = {name: group for name, group in groups.items() if len(group) >= min(3, size)}
    if size < 3 and (packed := packed_columns(frame)):
        return [_unpacked(_part(frame, [i], frame.headings[i]), cut) for i, cut in packed.items()]
    if len(groups) > 1:
        return [_part(frame, group, name) for name, group in groups.items()]
    if not options.columns and options.labels is not False:
        group = next(iter(groups.values()), [])
        frame.numbered = {frame.headings[i] for i in group}
        in_order = dict(zip(sorted(group), group, strict=True))
        dropped = _label_columns(frame, kind)
        frame.keep([in_order.get(i, i) for i in range(len(frame.columns)) if i not in dropped])
    return [frame]


def _part(frame: Frame, kept: list[int], name: str) -> Frame:
    part = deepcopy(frame)
    part.keep(kept)
    part.name, part.origin = name or frame.span(kept), frame.span(kept)
    return part


def _unpacked(frame: Frame, cut: Callable[[str], list[str]]) -> Frame:
    frame.then(lambda row: cut(row[0]) + row[1:])
    frame.strip_labels()
    frame.strip_words()
    return frame


def _label_columns(frame: Frame, kind: Kind) -> set[int]:
    """Find the columns that hold times, count or name the rows, or stand under another heading."""
    width = len(frame.columns)
    judged = range(width) if width <= _MOST_JUDGED else [*range(_FEW), *range(width - _FEW, width)]
    columns = {i: frame.columns[i] for i in judged if any(frame.columns[i])}
    times = {i for i, column in columns.items() if mostly(map(TIME.search, column[:_FEW]))}
    dropped = times if len(times) < len(columns) - 1 else set()
    if frame.numbered and not frame.headings[0]:
        dropped.add(0)  # It stands under an empty corner.
    counters = [i for i, column in columns.items() if counts_up(column)]
    counters = counters if len(counters) < 4 else [counters[0], counters[-1]]
    usual = commonest([character_kinds(column[-1]) for column in columns.values()] or [""])
    for i, column in reversed(columns.items()):
        if i in dropped or frame.headings[i] in frame.numbered or len(dropped) + 2 > len(columns):
            continue
        is_unlike = len(set(column)) == len(column) > 3 and usual not in map(
            character_kinds, column[:_FEW]
        )
        if len(set(column)) == 1:
            is_label = _is_note(frame, i, dropped)
        else:
            is_suspect = is_unlike or i in counters or _is_headed_apart(frame, i)
            is_label = is_suspect and _is_label(frame, i, dropped, counters, kind)
        if is_label:
            dropped.add(i)
    return dropped


def _is_headed_apart(frame: Frame, i: int) -> bool:
    """Say whether a column's heading names the rows, or is not among the numbered ones."""
    heading = frame.headings[i]
    names_rows = ROW_NAME.fullmatch(heading) and frame.headings.count(heading) == 1
    return bool(names_rows or (frame.numbered and heading))


def _is_note(frame: Frame, i: int, dropped: set[int]) -> bool:
    """Judge a constant column. A note is headed apart, or starts a label, as in ``Deal 17``."""
    value, last = frame.columns[i][0], min(_FEW, len(frame.columns) - 1)
    starts_label = value.isalpha() and any(i < other < last for other in dropped)
    if not (starts_label or _is_headed_apart(frame, i)) or cells.HOLE.fullmatch(value):
        return False
    return not cells.likeness_to(set[str]().union(*frame.without({i, *dropped})))(value)


def _is_label(frame: Frame, i: int, dropped: set[int], counters: list[int], kind: Kind) -> bool:
    """Judge a column that looks like labels, by whether the rows need it."""
    column, rest = frame.columns[i], frame.without({i, *dropped})
    is_headed = _is_headed_apart(frame, i)
    if is_headed and counters == [i]:
        return True
    if (is_needed := kind.needs(column, rest)) is not None:
        return not is_needed
    labels = set[str]().union(*rest)
    is_alike = len(counters) > 1 or len(column) < 4 or cells.likeness_to(labels)(column[-1])
    return is_headed or not (is_alike and stem(column[0]) in map(stem, labels))


def packed_columns(frame: Frame) -> dict[int, Callable[[str], list[str]]]:
    """Find the columns that hold a whole row in each cell, and the way to cut each."""
    found, columns = {}, frame.columns
    for i, column in enumerate(columns if len(columns) <= _MOST_BESIDE_PACKED else ()):
        if mostly(PACKED in cell for cell in column):
            found[i] = lambda cell: cell.split(PACKED)
        elif mostly(len(_listed(cell)) > 2 for cell in column):
            found[i] = _listed
        elif not mostly(
            not c or c.isalnum() or cells.is_number(c) or TIME.match(c) for c in column
        ):
            mark = separator_of(list(column[:_MOST_BESIDE_PACKED]))
            if mark == " " and not mostly(" " in cell for cell in column):
                mark = commonest(re.findall("[-/>]", "".join(column)) or " ")
            parts = [split(cell, mark) for cell in column]
            rivals = sum(1 < len(set(other)) < len(other) for other in columns)
            if max(2, rivals) <= commonest(map(len, parts)) and _are_labels(parts):
                found[i] = lambda cell, mark=mark: split(cell, mark)  # type: ignore[misc]
    return found


def _listed(cell: str) -> list[str]:
    return lists.items(found[1]) if (found := _LIST_IN_CELL.search(cell)) else [cell]


def _are_labels(parts: list[list[str]]) -> bool:
    """Say whether the parts of cells move about, or recur while whole cells do not."""
    places = defaultdict[str, list[int]](list)
    for row in parts:
        for place, part in enumerate(row):
            places[part].append(place)
    are_distinct = max(map(len, parts)) > 2 and 10 * len(set(map(tuple, parts))) > 9 * len(parts)
    return mostly(len(seen if are_distinct else set(seen)) > 1 for seen in places.values())
