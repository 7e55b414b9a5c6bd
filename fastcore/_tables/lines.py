"""A text's lines, numbered, with one block of them in hand at a time."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from fastcore._tables.cells import Row

FENCE = "```"
"""What Markdown puts round a block of code."""


class Lines:
    """The lines of blocks of text, taken in order. `taken` counts them."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = (
            block if block.endswith("\n") else block + "\n" for block in blocks if block
        )
        self._text, self._at = "", 0
        self.taken = 0

    @property
    def block(self) -> str:
        """What is left of the block in hand."""
        return self._text[self._at :]

    def refill(self) -> bool:
        """Load the next block if this one is used up, and say whether any line is left."""
        if self._at == len(self._text):
            self._text, self._at = next(self._blocks, ""), 0
        return bool(self._text)

    def take(self) -> str:
        """Take the next line of the block, whatever it holds."""
        end = self._text.index("\n", self._at)
        line, self._at = self._text[self._at : end], end + 1
        self.taken += 1
        return line

    def rest_of_block(self) -> Iterator[tuple[int, str]]:
        """Take the block's lines with their numbers, less blank ones and fences."""
        self.refill()
        while self._at < len(self._text):
            line = self.take()
            if line.strip() and not line.startswith(FENCE):
                yield self.taken, line

    def skip_block(self, lines: int) -> None:
        """Count what is left of the block, which is so many lines, as taken."""
        self.taken, self._at = self.taken + lines, len(self._text)


class Parser(Protocol):
    """Makes rows of lines."""

    form: str
    """What the notes call such a file."""

    def rows(self, lines: Lines) -> Iterator[Row]:
        """Parse the block in hand."""

    def finish(self) -> None:
        """Check that the text may end here."""
