"""The steps that turn the cells of a row into its content."""

import re
import unicodedata
from typing import NamedTuple, TypeAlias, TypeVar

_Cell = TypeVar("_Cell")

_MAX_LABEL_CELLS = 6


class Pick(NamedTuple):
    """Keep some columns, in this order."""

    kept: tuple[int, ...]
    rest_from: int | None
    """Any cells from here on are kept too, as they may be the fault in a row."""

    def apply(self, cells: list[_Cell]) -> list[_Cell]:
        rest = [] if self.rest_from is None else cells[self.rest_from :]
        return [cells[i] for i in self.kept if i < len(cells)] + rest


class Split(NamedTuple):
    """Make a cell of each word, where a row's content is all in one."""

    between: re.Pattern[str]

    def apply(self, cells: list[str]) -> list[str]:
        split = self.between.split if self.between.pattern else letters
        parts = (part for cell in cells for part in split(_unbracketed(cell)))
        return [part for part in map(_unquoted, parts) if part]


class Unlabel(NamedTuple):
    """Take off a label that ends in the last of a row's first few cells, as in ``Card 3: sun``."""

    pattern: re.Pattern[str]
    """Its groups are the label and the rest."""
    cells: int

    def parts(self, cells: list[str]) -> tuple[str, str] | None:
        match = self.pattern.fullmatch(" ".join(cells[: self.cells]))
        if not match or len(cells) < self.cells or len(match[2]) >= len(cells[self.cells - 1]):
            return None
        return match[1], match[2]

    def fills_cells(self, cells: list[str]) -> bool:
        """Say whether the label has its cells to itself."""
        parts = self.parts(cells)
        return parts is not None and not parts[1]

    def apply(self, cells: list[str]) -> list[str]:
        for count in self.cells, *range(1, _MAX_LABEL_CELLS):  # Labels may differ in their words.
            if parts := self._replace(cells=count).parts(cells):
                return [parts[1], *cells[count:]] if parts[1] else cells[count:]
        return cells


Step: TypeAlias = Pick | Split | Unlabel
LETTERS = Split(re.compile(""))


def letters(text: str) -> list[str]:
    """Cut text into characters, each with its accents."""
    return list(unicodedata.normalize("NFC", text))


def _unbracketed(cell: str) -> str:
    return cell[1:-1] if cell[:1] + cell[-1:] in ("[]", "()", "{}") else cell


def _unquoted(part: str) -> str:
    part = part.strip()
    return part[1:-1] if len(part) > 2 and part[0] == part[-1] and part[0] in "'\"" else part
