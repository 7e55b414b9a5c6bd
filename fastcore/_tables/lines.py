"""A text's lines, numbered, with one block of them in hand at a time."""

from collections import deque
from collections.abc import Iterable, Iterator

FENCE = "```"
"""What Markdown puts round a block of code."""


class Lines:
    """Lines that are taken in order. `block` holds the next few, and `taken` counts the rest."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = iter(blocks)
        self.block: deque[str] = deque()
        self.taken = 0

    def refill(self) -> bool:
        """Load the next block if this one is used up, and say whether any line is left."""
        if not self.block and (text := next(self._blocks, None)) is not None:
            self.block.extend(text.removesuffix("\n").split("\n"))
        return bool(self.block)

    def take(self) -> str:
        """Take the next line of the block, whatever it holds."""
        self.taken += 1
        return self.block.popleft()

    def rest_of_block(self) -> Iterator[tuple[int, str]]:
        """Take the block's lines with their numbers, less blank ones and fences."""
        self.refill()
        while self.block:
            line = self.take()
            if line.strip() and not line.startswith(FENCE):
                yield self.taken, line

    def skip_block(self) -> None:
        """Count the block's lines as taken."""
        self.taken += len(self.block)
        self.block.clear()
