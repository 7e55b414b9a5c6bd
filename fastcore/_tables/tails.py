"""What follows the last cell on the lines of a text: a comment, or a mark that ends each row."""

import re
import statistics
from typing import NamedTuple

from fastcore._tables.labels import MIN_ROWS, is_mostly

_COMMENT = re.compile(r'(?<=\S)\s+(?:#|//)\s[^"]*$')
_LATEX = re.compile(r"(?<=[^\s\\])\s*\\\\(?:\s*\\hline)?\s*$")
_STOP = re.compile(r"(?<=\w)[.;]\s*$")
_MARK = re.compile(r"[,;|\t]")
_WORD = re.compile(r"[^\s,|&]+")


class Tail(NamedTuple):
    pattern: re.Pattern[str]
    note: str

    def cut(self, line: str) -> str:
        return self.pattern.sub("", line)


def tail_of(sample: list[str]) -> Tail | None:
    """Find what ends the lines and is no content."""
    if len(sample) < MIN_ROWS:
        return None
    if _have_comments(sample):
        return Tail(_COMMENT, "dropped the comments at the ends of lines")
    if is_mostly([line.count("&") > 1 and _LATEX.search(line) for line in sample]):
        return Tail(_LATEX, "dropped the \\\\ that ends each row")
    if _have_stops(sample):
        return Tail(_STOP, "dropped the punctuation that ends each row")
    return None


def _have_comments(sample: list[str]) -> bool:
    """A ``#`` starts a comment if a whole row stands before it, rather than part of one."""
    marked = (line for line in sample if "#" in line or "//" in line)
    comments = list(filter(None, map(_COMMENT.search, marked)))
    if not comments:
        return False
    rows = [_WORD.findall(_COMMENT.sub("", line)) for line in sample]
    width = statistics.median_high(map(len, rows))
    if width < 3:
        return False
    fronts = [comment.string[: comment.start()] for comment in comments]
    if 2 * len(comments) <= len(sample):  # In a cell of several words, it may be part of a name.
        return all(len(front.split()) == width and not _MARK.search(front) for front in fronts)
    names = {word for front in fronts for word in _WORD.findall(front) if not word.isdecimal()}
    remarks = [comment[0].split() for comment in comments]
    is_even = is_mostly([len(row) == width for row in rows])
    return is_even and is_mostly(
        [mark not in words and names.isdisjoint(words[:1]) for mark, *words in remarks]
    )


def _have_stops(sample: list[str]) -> bool:
    """A stop belongs to no name if the last words stand further forward only without it."""
    if not is_mostly([line.rstrip().endswith((".", ";")) for line in sample]):
        return False
    rows = [words for line in sample if (words := _WORD.findall(line))]
    lasts = {words[-1] for words in rows if _STOP.search(words[-1])}
    inner = {word for words in rows for word in words[1:-1]}
    return lasts.isdisjoint(inner) and any(last[:-1] in inner for last in lasts)
