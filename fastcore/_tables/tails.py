"""What stands round the last cell of a text's lines: a comment, a remark, a stop or an "and"."""

import re
import statistics
from collections import Counter
from typing import NamedTuple

from fastcore._tables.cells import is_running
from fastcore._tables.labels import MIN_ROWS, columns_of, is_mostly

_COMMENT = re.compile(r'(?<=\S)\s++(?:#|//)\s(?:[^"]|"[^"]*+"){0,999}+$')
_LATEX = re.compile(r"(?<=[^\s\\])\s*\\\\(?:\s*\\hline)?\s*$")
_STOP = re.compile(r"(?<=\S)[.;]\s*$")
_REMARK = re.compile(r"(?<=[^\s,;|])\s+\([^()]*\)\s*$")
_MARK = re.compile(r"\s*[,;|\t]\s*")
_CELL = re.compile(r"[^\s,;|](?:[^,;|\t\n]*[^\s,;|])?")
_WORD = re.compile(r"[^\s,|&]+")


class Tail(NamedTuple):
    pattern: re.Pattern[str]
    note: str
    separator: str | None = None
    """The one that goes with it, if any does."""
    replacement: str = ""


def tails_of(sample: list[str]) -> list[Tail]:
    """Find what ends the lines and is no content, from the outermost in."""
    if len(sample) < MIN_ROWS:
        return []
    tails = []
    if _have_comments(sample):
        tails.append(Tail(_COMMENT, "dropped the comments at the ends of lines"))
    lines = [without(tails, line) for line in sample]
    if is_mostly([line.count("&") > 1 and _LATEX.search(line) for line in lines]):
        tails.append(Tail(_LATEX, "dropped the \\\\ that ends each row", separator=" & "))
    for find in _stop, _remark, _conjunction:
        if tail := find([without(tails, line) for line in sample]):
            tails.append(tail)
    return tails


def without(tails: list[Tail], line: str) -> str:
    """Cut them off a line."""
    for tail in tails:
        line = tail.pattern.sub(tail.replacement, line)
    return line


def _have_comments(sample: list[str]) -> bool:
    marked = (line for line in sample if "#" in line or "//" in line)
    found = list(filter(None, map(_COMMENT.search, marked)))
    fronts = [match.string[: match.start()] for match in found]
    if 2 * len(found) > len(sample):
        remarks = [_WORD.findall(match[0])[1:] for match in found]
        return _are_rows_and_remarks(list(map(_WORD.findall, fronts)), remarks)
    others = [line for line in sample if not _COMMENT.search(line)] if found else []
    return bool(found) and all(_is_whole_row(front, others) for front in fronts)


def _are_rows_and_remarks(fronts: list[list[str]], remarks: list[list[str]]) -> bool:
    """Say whether the content is before the mark, rather than after it or on both sides."""
    known = {word for front in fronts for word in front}
    are_items = is_mostly([known.issuperset(words) for words in remarks])
    counts_rows = is_running([" ".join(words) for words in remarks])
    return _are_rows(fronts) and not _are_rows(remarks) and (counts_rows or not are_items)


def _are_rows(rows: list[list[str]]) -> bool:
    """Say whether most places hold several words, each more than once."""
    places = columns_of(rows)
    if not places or 2 * len(places[0]) <= len(rows):
        return False
    spread = Counter(word for place in places for word in place)
    is_content = [len(set(p)) > 1 and is_mostly([spread[word] > 1 for word in p]) for p in places]
    is_spacer = [len(set(p)) == 1 and not p[0][0].isalnum() for p in places]
    return sum(is_content) > 1 and 2 * sum(is_content) > len(places) - sum(is_spacer)


def _is_whole_row(front: str, others: list[str]) -> bool:
    """Say whether a line is like the others up to its mark, which is then no part of a name."""
    split = _MARK.split if _MARK.search(front) else str.split
    cells, rows = split(front), [split(line.strip()) for line in others]
    is_as_wide = len(cells) == statistics.median_high(map(len, rows)) > 2
    return is_as_wide and any(cells[-1] in row for row in rows)


def _stop(lines: list[str]) -> Tail | None:
    tail = Tail(_STOP, "dropped the punctuation that ends each row")
    is_usual = is_mostly([line.rstrip().endswith((".", ";")) for line in lines])
    return tail if is_usual and _is_outside_names(tail, lines, _WORD) else None


def _remark(lines: list[str]) -> Tail | None:
    tail = Tail(_REMARK, "dropped the remarks in brackets after rows")
    is_usual = is_mostly([line.count("(") == 1 and _MARK.search(line) for line in lines])
    return tail if is_usual and _is_outside_names(tail, lines, _CELL) else None


def _conjunction(lines: list[str]) -> Tail | None:
    """Find the word, in any language, that most rows have before their last cell."""
    lasts = [line.rpartition(",")[2].split() for line in lines if "," in line]
    for word, count in Counter(word for last in lasts for word in set(last[:-1])).most_common(1):
        if 2 * count > len(lines) and (word.isalpha() or word == "&"):
            fronts = {front for line in lines for front in _WORD.findall(line.rpartition(",")[0])}
            if all(map(fronts.isdisjoint, lasts)):
                return None  # The last cell holds a whole row, and those before are its labels.
            pattern = re.compile(rf",?(?<! ) ++{word} ++(?=[^,]*$)")
            tail = Tail(pattern, f"took {word!r} to part the last two cells", replacement=", ")
            return tail if _is_outside_names(tail, lines, _CELL) else None
    return None


def _is_outside_names(tail: Tail, lines: list[str], name: re.Pattern[str]) -> bool:
    """Say whether cutting it off leaves fewer different names, as they then match others."""
    before, after = "\n".join(lines), "\n".join(without([tail], line) for line in lines)
    return len(set(name.findall(after))) < len(set(name.findall(before)))
