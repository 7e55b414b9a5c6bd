"""The samples that the costliest tests count: all of the first, and then a block in every 32."""

from collections.abc import Iterator

from fastcore.shuffles._audit.rows import LOOK_BACK, Rows, Stretch, Window

_BLOCK, _FIRST_BLOCKS, _THINNING = 2**10, 32, 32


def thinned(stretch: Stretch) -> Iterator[Window]:
    """Yield those of a stretch, each with the rows before it."""
    for rows, start, first in stretch.windows:
        for block in range((first + start) // _BLOCK, (first + len(rows) - 1) // _BLOCK + 1):
            if block < _FIRST_BLOCKS or block % _THINNING == 0:
                begin = max(start, block * _BLOCK - first)
                seen_from = max(0, begin - LOOK_BACK)
                part = Rows(rows.items[seen_from : (block + 1) * _BLOCK - first])
                yield Window(part, begin - seen_from, first + seen_from)
