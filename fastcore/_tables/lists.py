"""Lists as programs print them: ``[3, 1, 2]``, ``[3 1 2]``, ``('AS', 'KH')``, nested or wrapped."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress

from fastcore._core.text import fault
from fastcore._tables.cells import AFTER, BEFORE, EMPTY_LIST, Row
from fastcore._tables.lines import Lines
from fastcore.errors import FormatError

_STRING = r"""(?<![^\s,;\[({])(?:"[^"]*"|'[^']*')(?![^\s,;\])}])"""
_MARK = re.compile(rf"{_STRING}|[\[\](){{}}]")
_BRACKET = re.compile(r"[\[\](){}]")
_OPENING = re.compile(r"[\[({]")
_BY_COMMAS = re.compile(rf"{_STRING}|[^,;\s][^,;]*")
_BY_SPACES = re.compile(rf"{_STRING}|\S+")
_NO_LIST = re.compile(
    r"np\.\w+\(([^()]*)\)|\w+Array\(\d+\)"  # The name of a type.
    r"|(?:\[\d*])+(?=[^\[\]{]*(?:\[\d*])*\s*\{\s*$)"  # An array's sizes, in C or Java.
    # A log's time and level:
    r"|^(?:\[(?=[^]]*(?:\d:\d\d|INFO|DEBUG|WARN|ERROR))[^\[\]'\",]*]\s*)++(?=[^\[\]]*\[)"
    r"|^Out\[\d+]:|shape=\([^()]*\)"
)
_COMMENT = re.compile(r"(?<=[\])},;])\s++(?:#|//) ")
_PROMPT = re.compile(r">>>( |$)|In \[\d*]:")
_GROUP = re.compile(r"[\[({][^\[\](){}]*[\])}]")
_ASIDE = re.compile(
    rf"({_STRING})|"
    r"(?<![,;\[({])(?<![,;] )[\[(]\s*[^\s\[\](){}]+( [^\s\[\](){}]+)?\s*[\])](?!\s*[,;\])}])"
)
"""A word or two in brackets, such as a log's level or a count, that is no entry of a list.
A string is matched too, as group 1, so that it can be kept whole."""
_ENDING = re.compile(r'[\s,;"\])}]*(\w+=.*)?$')
_REMARK = re.compile(r"[\])}]*\s[^,;|\t]*$")
_FEWEST_ITEMS = 3
_MAX_LIST, _LOOK_AHEAD = 2**24, 200


class Lists:
    """A parser that makes a row of each innermost list, and of each line outside any list."""

    form = "printed lists"
    separator = ","

    def __init__(self, source: str) -> None:
        self.source = source
        self.depth = self.opened = self.lines_in_lists = self.side_by_side = 0
        self.inside: io.StringIO | None = None
        """The text of the innermost list so far, unless that holds lists."""
        self.in_front = ""
        self.has_rows = False
        self.is_matrix: bool | None = None
        """Whether the open list is like ``[1 2 3; 4 5 6]``. Its first semicolon tells."""

    @classmethod
    def fit(cls, sample: list[str]) -> bool:
        """Say whether lines are lists, rather than cells whose names hold brackets."""
        if not any(map(_BRACKET.search, sample)):
            return False
        trial = cls("")
        with suppress(FormatError):
            for _ in trial.rows(Lines(["\n".join(sample)])):
                pass
        is_one_list = trial.depth and trial.opened == 1 and sample[0].lstrip().startswith("[")
        lines = sum(not _PROMPT.match(line) for line in sample)
        are_lists = bool(2 * trial.lines_in_lists > lines or is_one_list)
        return are_lists and 4 * trial.side_by_side < lines

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand. A list may stay open until the next."""
        for number, line in lines.rest_of_block():
            if _PROMPT.match(line):
                continue
            if self.depth or _BRACKET.search(line):
                line = _NO_LIST.sub(r"\1", _without_comment(line))
                yield from self._lists(number, line if self.depth else _without_asides(line))
            elif not (number == 1 and line == ",0"):  # How pandas heads a column of lists.
                yield Row(number, _items(line))

    def _lists(self, number: int, line: str) -> Iterator[Row]:
        at = outermost = 0
        while mark := (_MARK if self.depth else _BRACKET).search(line, at):
            yield from self._take(line[at : mark.start()], number)
            at = mark.end()
            if mark[0] in "[({":
                if not self.depth:
                    self.in_front = line[: mark.start()]
                outermost += self.depth == 0 and mark[0] != "{"  # Sets do stand side by side.
                self.depth, self.inside, self.opened = self.depth + 1, io.StringIO(), number
            elif mark[0] in "])}":
                if not self.depth:
                    raise fault(self.source, number, f"this {mark[0]} closes no list")
                if self.inside:
                    inside = self.inside.getvalue() + mark[0]
                    yield self._closed(inside, number, after=line[at : _LOOK_AHEAD + at])
                self.depth, self.inside, self.is_matrix = self.depth - 1, None, None
            elif self.inside:
                self.inside.write(mark[0])
        self.side_by_side += outermost > 1
        yield from self._take(line[at:] + " ", number)
        if self.inside and self.inside.tell() > _MAX_LIST:
            self.finish()

    def _take(self, text: str, number: int) -> Iterator[Row]:
        """Add text with no quotes to the open list, and yield any rows of a matrix that it ends."""
        if not self.inside:
            return
        first, *others = text.split(";")
        self.inside.write(first)
        for part in others:
            if self.is_matrix is None:
                row = Row(number, _items(self.inside.getvalue()))
                self.is_matrix = len(row.cells) >= (2 if row.is_numbers else _FEWEST_ITEMS)
            if self.is_matrix:
                yield Row(number, _items(self.inside.getvalue()))
                self.inside, self.opened = io.StringIO(), number
                self.lines_in_lists += 1
            self.inside.write(part if self.is_matrix else f";{part}")

    def _closed(self, inside: str, number: int, after: str) -> Row:
        """Make a row of a list that has just ended, and count its lines if it plainly is one."""
        items, bracket = _items(inside[:-1]), inside[-1]
        if not items and bracket == "]" and self.has_rows and not self.is_matrix:
            raise fault(self.source, number, EMPTY_LIST)
        is_remark = bracket == ")" and self.in_front.strip() and "," not in inside
        may_have_more = len(items) >= _FEWEST_ITEMS and (bracket == "}" or _REMARK.match(after))
        if len(items) > 1 and (_ENDING.match(after) or may_have_more) and not is_remark:
            self.lines_in_lists += number - self.opened + 1
            self.has_rows = True
        stage = BEFORE.search(self.in_front) or AFTER.search(self.in_front)
        label = [f"{stage[0]}:"] if stage and self.depth == 1 else []
        return Row(self.opened, label + items)

    def finish(self) -> None:
        """Check that no list is left open."""
        if self.depth:
            raise fault(self.source, self.opened, "a list is never closed; is the file cut short?")


def _without_comment(line: str) -> str:
    found = _COMMENT.search(line, max(map(line.rfind, "'\"")) + 1)
    return line[: found.start()] if found else line


def _without_asides(line: str) -> str:
    """Drop what else is in brackets, from a line that holds a list."""
    if len(_OPENING.findall(line)) < 2:
        return line
    bare = _ASIDE.sub(lambda found: found[1] or " ", line)
    has_list = any(len(_items(group[1:-1])) >= _FEWEST_ITEMS for group in _GROUP.findall(bare)[:1])
    return bare if has_list or line.rstrip().endswith("[") else line


def _unquoted(text: str) -> str:
    return re.sub(_STRING, "", text)


def _items(inside: str) -> list[str]:
    has_commas = re.search("[,;]", _unquoted(inside))
    items = (item.strip() for item in (_BY_COMMAS if has_commas else _BY_SPACES).findall(inside))
    return [item.strip(item[0]).strip() if re.fullmatch(_STRING, item) else item for item in items]
