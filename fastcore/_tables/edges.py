"""The rows at a table's edges: its header, titles and footers. Rows between them are not judged."""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence

from fastcore._tables import cells
from fastcore._tables.cells import (
    HOLE,
    MAX_EDGE,
    Row,
    Rows,
    character_kinds,
    commonest,
    fold,
    mostly,
)
from fastcore._tables.columns import ROW_NAME, families, stem
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Edge, Kind

_COMMENT = re.compile(rf"(?!{cells.SHEET_ERROR.pattern})(#(?!\d)|//)")
_SENTENCE = re.compile(r"[A-Z][a-z]* (\S+ )*[a-z].*|.*:")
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
    if (
        not row[0]
        and below[0][0]
        and row[-1]
        and (all(new) if new else cells.counts_from_0_or_1(filled))
    ):
        return True
    if 2 * sum(new) <= len(filled) or len(filled) < min(2, len(below[0])):
        return False
    for cell, column in zip(row, zip(*below[:MAX_EDGE], strict=True), strict=False):
        if (
            cell
            and "0" not in character_kinds(cell)
            and all("0" in character_kinds(under) for under in column)
        ):
            return (all(new) or len(below) > 2) and not kind.fits(filled, below)
    is_numbered = families(row).keys() - set(map(stem, below[-1]))
    is_alphabet = "".join(filled).lower() == string.ascii_lowercase[: max(2, len(filled))]
    is_named = mostly(map(ROW_NAME.fullmatch, filled))
    is_evident = is_numbered or is_alphabet or is_named
    return sum(new) == len(filled) and bool(is_evident)


def judge_edge(row: Row, frame: Frame, kind: Kind, *, may_head: bool, is_apart: bool) -> Edge:
    """Keep a row that is mostly labels, skip one that is prose, and let the kind judge any other.

    `may_head` says that it could be the header, and `is_apart` that a blank line sets it apart.
    """
    content, sample = frame.content(row.cells), frame.without()
    others, width = [other for other in sample if other != content], commonest(map(len, sample))
    if not content:
        return Edge.KEEP if frame.is_labelled(row.cells) else Edge.SKIP
    if 2 * len(others) < len(sample) or any(map(HOLE.fullmatch, content)):
        return Edge.KEEP
    # A lone cell may be a row that was typed with another separator.
    words = re.findall(r"[^\s,;\[\]]+", content[0]) if len(content) == 1 < width else []
    is_phrase = width > 2 and list(map(character_kinds, content[:3])) == ["Aa", "0"]  # "Order 3"
    known = max(len(some) - _foreign(some, others) for some in (content, words) if some)
    is_half_known = 2 * known >= len(words or content) and not is_phrase
    if is_half_known or (known and kind.fits(content, others)):
        return Edge.KEEP

    theirs = {character_kinds(c) for other in others[:_ROWS_JUDGED] for c in other[:_CELLS_JUDGED]}
    own, among_numbers = set(map(character_kinds, content)), theirs <= {"0", ""}
    # Where the columns may be the rows, a lone cell below them is one more item of its column.
    is_in_a_column = len(row.cells) == frame.width > len(sample) and not (may_head or is_apart)
    has_labels = own == {"0"} or (known and not among_numbers)
    if has_labels or is_in_a_column or frame.is_labelled(row.cells):
        return kind.judge_stranger(content, others)

    is_sentence, is_unlike = (
        _is_sentence(content) and not _is_sentence(others[0]),
        not own <= theirs,
    )
    cannot_be_a_row = among_numbers or (kind.has_new_header and len(set(content)) > 1)
    if len(content) == width > 1:  # Beside just one other row, neither is the odd one out.
        is_prose = is_unlike and (
            (is_sentence and len(others) > 1) or (may_head and cannot_be_a_row)
        )
    else:
        is_prose = is_sentence or is_apart or len(words) > 2
        is_prose |= is_unlike and (cannot_be_a_row or len(content) == 1)
    return Edge.SKIP if is_prose else kind.judge_stranger(content, others)


def _is_sentence(words: Sequence[str]) -> bool:
    return bool(_SENTENCE.fullmatch(" ".join(words[:_ROWS_JUDGED])[:_CELLS_JUDGED]))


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
