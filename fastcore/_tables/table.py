"""An open table: its first rows of cells, and blocks of the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from fastcore._core.text import fault
from fastcore._tables.cells import MAX_EDGE, Batch, Row
from fastcore._tables.options import Options


class Block(Protocol):
    """Some consecutive rows."""

    def rows(self) -> Iterator[Row]:
        """Parse them."""

    def numbers(self, width: int, kept: list[int], converters: dict[int, Any]) -> Batch | None:
        """The fast path: return some columns, if each row has `width` cells and these convert."""


@dataclass
class Table:
    """Blank rows are left out. `blocks` are read once, and are None if `head` holds every row."""

    source: str
    form: str
    head: list[Row]
    notes: list[str]
    blocks: Iterator[Block] | None = None
    headings: list[str] = field(default_factory=list)
    """Those that the format itself gives."""
    has_lists: bool = False
    """Whether each row was one list, so that all its cells belong together."""
    above: list[Row] = field(default_factory=list)
    """The first few rows that ``rows=`` leaves out, for a header may be among them."""

    def rows(self) -> Iterator[Row]:
        """Yield every row."""
        yield from self.head
        for block in self.blocks or ():
            yield from filled(block.rows())

    def select(self, options: Options) -> "Table":
        """Leave in `head` only the rows that are wanted, of which there must be some."""
        rows = list(filled(self.head))
        self.head = [row for row in rows if options.wants(row.line)]
        if not self.head:
            raise fault(
                self.source, None, "it holds no rows there" if options.rows else "it holds no rows"
            )
        self.above += [row for row in rows[:MAX_EDGE] if row.line < self.head[0].line]
        return self


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(row.cells))
