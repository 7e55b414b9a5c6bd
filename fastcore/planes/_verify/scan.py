"""What the methods share as they scan a table of lines in chunks, on several threads."""

from typing import TypeAlias

from fastcore._core.arrays import Int32Array

CELLS_A_CHUNK = 2**24

BadPair: TypeAlias = tuple[int, int]
"""Two lines that share several points."""


def rows_a_chunk(lines: Int32Array) -> int:
    """Return how many lines make a chunk, the work of one call of a kernel."""
    return max(1, CELLS_A_CHUNK // int(lines.shape[1]))
