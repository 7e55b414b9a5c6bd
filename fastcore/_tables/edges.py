"""The rows at a table's edges: its header, titles and footers. Rows between them are not judged."""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence

from fastcore._tables import cells
from fastcore._tables.cells import HOLE, MAX_EDGE, Row, Rows, commonest, fold, look, mostly
from fastcore._tables.columns import ROW_NAME, families, stem
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Kind

_COMMENT = re.compile(rf"(?!{cells.SHEET_ERROR.pattern})(#(?!\d)|//)")
_ROWS_JUDGED, _CELLS_JUDGED = 40, 100


def comments_among(sample: list[Row]) -> Callable[[Row], bool]:
    """Return the test for a comment. A row of labels is none, though it starts with ``#``."""
    copies = Counter(cell for row in sample[:_ROWS_JUDGED] for cell in row.cells[:_CELLS_JUDGED])
    width = commonest(len(row.cells) for row in sample)

    def is_comment(row: Row) -> bool:
        if not _COMMENT.match(first := row.cells[0] or row.filled[0]):
            return False
        word, known = first.lstrip("#/"), [copies[cell] > 1 for cell in row.filled[1:]]
        if word:  # Such as "#f00", or a row that was switched off.
            return " " in word or word in copies or not any(known)
        return not (copies[first] > 1 and len(row.cells) <= width and mostly(known))

    return is_comment


def evident_header(rows: list[Row], width: int, kind: Kind, names: Sequence[str]) -> Row | None:
    """Find a header that its form gives away, or that holds the `names` which the user gave."""
    wanted = {name.lower() for name in names if not name[0].isdigit()}
    if named := [r for r in rows[:MAX_EDGE] if wanted & {c.lower().lstrip("# ") for c in r.cells}]:
        return max(named, key=lambda row: len(row.cells) == width)
    found, starts = None, [row.cells[:_CELLS_JUDGED] for row in rows[: MAX_EDGE + _ROWS_JUDGED]]
    for i, (row, start) in enumerate(zip(rows[:MAX_EDGE], starts, strict=False)):
        below = [s for s in starts[i + 1 :] if s != start and len(s) == min(width, _CELLS_JUDGED)]
        if not below or abs(len(row.cells) - width) > 1:
            continue
        known = set(re.findall(r"\w+", " ".join(map(" ".join, below)).lower()))
        words = ([w for w in re.findall(r"\w+", c.lower()) if not w[0].isdigit()] for c in start)
        new = [known.isdisjoint(some) and not HOLE.fullmatch(some[0]) for some in words if some]
        if _is_header(start, below, new, kind):
            found = found if found and families(found.cells) and not families(start) else row
        elif len(row.filled) == width and not mostly(new):
            break
    return found


def _is_header(row: list[str], below: Rows, new: list[bool], kind: Kind) -> bool:
    """`new` says, of each cell with a word in it, whether the rows below lack its words."""
    filled = list(filter(None, row))
    if not row[0] and below[0][0] and row[-1] and (all(new) if new else cells.counts(filled)):
        return True
    if 2 * sum(new) <= len(filled) or len(filled) < min(2, len(below[0])):
        return False
    for cell, column in zip(row, zip(*below[:MAX_EDGE], strict=True), strict=False):
        if cell and "0" not in look(cell) and all("0" in look(under) for under in column):
            return (all(new) or len(below) > 2) and not kind.fits(filled, below)
    is_numbered = families(row).keys() - set(map(stem, below[-1]))
    is_alphabet = "".join(filled).lower() == string.ascii_lowercase[: max(2, len(filled))]
    is_evident = is_numbered or is_alphabet or any(map(ROW_NAME.fullmatch, filled))
    return sum(new) == len(filled) and bool(is_evident)


def is_outside(row: Row, frame: Frame, kind: Kind, *, is_set_apart: bool) -> bool | None:
    """Say whether a row at the edge is no part of the body, or None if it may be a faulty one."""
    content, sample = frame.content(row.cells), frame.without()
    others, width = [other for other in sample if other != content], commonest(map(len, sample))
    if not content:  # A title in a column of labels, or a label whose row has lost every item.
        return not any(map(str.isdigit, row.filled[0])) or " " in row.filled[0][-4:-2]
    if 2 * len(others) < len(sample) or any(map(HOLE.fullmatch, content)):
        return False
    words = re.findall(r"[^\s,;\[\]]+", content[0]) if len(content) == 1 < width else content
    is_whole = len(content) == width
    is_phrase = look(content[0]) == "Aa" and not is_whole  # Such as "Order 3".
    if any(
        2 * _foreign(some, others) <= len(some) - is_phrase for some in (content, words or content)
    ):
        return False
    if len(content) > 1 and kind.fits(content, others):
        return False
    looks = {look(cell) for other in others[:_ROWS_JUDGED] for cell in other[:_CELLS_JUDGED]}
    own = set(map(look, content))
    is_sentence = len(own) > 1 and not own <= looks and look(content[0]) == "Aa"
    is_prose = is_sentence or (looks <= {"0", ""} and not own <= looks) or content[-1].endswith(":")
    if is_prose or len(content) == 1 < width or (is_set_apart and not is_whole):
        return True
    return kind.is_stranger(content, others)


def _foreign(content: Sequence[str], others: Rows) -> int:
    """Count the cells that other rows lack. A number is foreign only if it is far from theirs."""
    known = set[str]().union(*others)
    if not (unknown := [cell for cell in content if cell not in known]):
        return 0
    numbers = [number for number in cells.whole_numbers(list(known)) if number is not None]
    if 2 * len(numbers) > len(known):
        near = range(2 * min(numbers) - max(numbers), 2 * max(numbers) - min(numbers) + 1)
        return sum(n is None or n not in near for n in map(cells.whole_number, unknown))
    folded = set(map(fold, known))
    return sum(fold(cell) not in folded for cell in unknown)
