"""Lists as programs print them: ``[3, 1, 2]``, ``[3 1 2]``, ``('AS', 'KH')``, nested or wrapped."""

import re
from collections.abc import Iterator
from contextlib import suppress

from fastcore._core.text import fault
from fastcore._tables.cells import AFTER, BEFORE, Row
from fastcore._tables.lines import Lines
from fastcore.errors import FormatError

_STRING = r"""(?<![^\s,;\[({])(?:"[^"]*"|'[^']*')(?![^\s,;\])}])"""
_MARK = re.compile(rf"{_STRING}|[\[\](){{}}]")
_BRACKET = re.compile(r"[\[\](){}]")
_BY_COMMAS = re.compile(rf"{_STRING}|[^,;\s][^,;]*")
_BY_SPACES = re.compile(rf"{_STRING}|\S+")
_NO_LIST = re.compile(
    r"np\.\w+\(([^()]*)\)|\w+Array\(\d+\)"  # The name of a type.
    r"|(?:\[\d*])+(?=[^\[\]{]*(?:\[\d*])*\s*\{\s*$)"  # An array's sizes, in C or Java.
    r"|^(?:\[[^\[\],]*[:A-Za-z][^\[\],]*]\s*)+(?=[^\[\]]*\[[^\[\]]*,)"  # A log's level or time.
)
_ENDING = re.compile(r'[\s,;"\])}]*(dtype=.*)?$')
_MAX_LIST = 2**24


class Lists:
    """A parser that makes a row of each innermost list, and of each line outside any list."""

    form = "printed lists"
    separator = ","

    def __init__(self, source: str) -> None:
        self.source = source
        self.depth = self.opened = self.lines_in_lists = 0
        self.inside: str | None = None
        self.in_front = ""
        self.side_by_side = False

    @classmethod
    def fit(cls, sample: list[str]) -> bool:
        """Say whether lines are lists, rather than cells whose names hold brackets."""
        if not any(map(_BRACKET.search, sample)):
            return False
        trial = cls("")
        with suppress(FormatError):
            for _ in trial.rows(Lines(["\n".join(sample)])):
                pass
        return 2 * trial.lines_in_lists > len(sample) and not trial.side_by_side

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand. A list may stay open until the next."""
        for number, line in lines.rest_of_block():
            if self.depth or _BRACKET.search(line):
                yield from self._lists(number, _NO_LIST.sub(r"\1", line))
            elif not (number == 1 and line == ",0"):  # How pandas heads a column of lists.
                yield Row(number, _items(line))

    def _lists(self, number: int, line: str) -> Iterator[Row]:
        at = outermost = 0
        while mark := (_MARK if self.depth else _BRACKET).search(line, at):
            if self.inside is not None:
                self.inside += line[at : mark.end()]
            at = mark.end()
            if mark[0] in "[({":
                if not self.depth:
                    self.in_front = line[: mark.start()]
                outermost += self.depth == 0
                self.depth, self.inside, self.opened = self.depth + 1, "", number
            elif mark[0] in "])}":
                if not self.depth:
                    raise fault(self.source, number, f"this {mark[0]} closes no list")
                if self.inside is not None:
                    row = Row(self.opened, _items(self.inside[:-1]))
                    is_remark = mark[0] == ")" and self.in_front.strip() and "," not in self.inside
                    if len(row.cells) > 1 and _ENDING.match(line, at) and not is_remark:
                        self.lines_in_lists += number - self.opened + 1
                    stage = BEFORE.search(self.in_front) or AFTER.search(self.in_front)
                    label = [f"{stage[0]}:"] if stage and self.depth == 1 else []
                    yield Row(row.line, label + row.cells)
                self.depth, self.inside = self.depth - 1, None
        self.side_by_side |= outermost > 1
        if self.inside is not None:
            self.inside += line[at:] + " "
            if len(self.inside) > _MAX_LIST:
                self.finish()

    def finish(self) -> None:
        """Check that no list is left open."""
        if self.depth:
            raise fault(self.source, self.opened, "a list is never closed; is the file cut short?")


def _items(inside: str) -> list[str]:
    has_commas = re.search("[,;]", re.sub(_STRING, "", inside))
    items = (item.strip() for item in (_BY_COMMAS if has_commas else _BY_SPACES).findall(inside))
    return [item.strip(item[0]).strip() if re.fullmatch(_STRING, item) else item for item in items]
