"""Where rows that failed change part-way, as when a lottery's pool grew.

Each row is scored by how well it fits the run's own deviations. If all rows are alike, biased or
not, the running sum of the scores is a Brownian bridge, and strays little.
Page (1954), "Continuous inspection schemes".
"""

import math
from collections.abc import Hashable

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._tables.options import option
from fastcore.shuffles._audit.items import CodeArray, Items, name_some

_STRAYS = 2.7  # A bridge strays so far with a chance of 1e-6.
_BLOCKS = 32
_MISSED = 12  # An item that is absent where so many are expected is not in the pool.
AUDIT_EACH_PART = f"audit each part, and its own items, with {option('rows')}"


def describe_change(indices: Int64Array, rows: CodeArray, items: Items) -> str | None:
    """Say where the rows of a subsample change, if they plainly do."""
    scores = _scores(rows, items)
    walk = np.cumsum(scores - scores.mean())[:-1]
    if np.abs(walk).max() <= _STRAYS * math.sqrt(len(rows)) * _spread(scores):
        return None
    before = np.arange(1, len(rows))
    split = 1 + int(np.argmax(walk**2 / (before * (len(rows) - before))))
    change = _change_of_pool(indices, rows, split, items)
    change = change or f"the rows change at about {items.noun} {indices[split] + 1:,}"
    return f"{change}, so {AUDIT_EACH_PART}"


def _spread(scores: FloatArray) -> float:
    """Estimate a score's part in the spread of a sum, also if each row depends on the last."""
    size = len(scores) // _BLOCKS
    means = scores[: size * _BLOCKS].reshape(_BLOCKS, size).mean(axis=1)
    of_blocks = np.median(np.abs(np.diff(means))) * math.sqrt(size)
    return max(float(scores.std()), float(of_blocks), 1e-9)


def _scores(rows: CodeArray, items: Items) -> FloatArray:
    """Count the other rows that have a row's items: in the same places, or for hands anywhere."""
    cells = rows if items.hand else rows + items.n * np.arange(items.n)
    return np.asarray(np.bincount(cells.ravel())[cells].sum(axis=1), float)


def _change_of_pool(indices: Int64Array, rows: CodeArray, split: int, items: Items) -> str | None:
    """Name the items that came only after the split, or only before it."""
    if late := _absent_at_first(rows, split, items):
        labels, absent = late
        when = f"after hand {indices[absent]:,}"
    elif early := _absent_at_first(rows[::-1], len(rows) - split, items):
        labels, absent = early
        when = f"up to hand {indices[-1 - absent] + 1:,}"
    else:
        return None
    return f"{name_some(labels)} {'appears' if len(labels) == 1 else 'appear'} only {when}"


def _absent_at_first(
    rows: CodeArray, split: int, items: Items
) -> tuple[list[Hashable], int] | None:
    """Return any items that first come about the split or later, and the rows that have none."""
    drawn, cells = np.unique(rows, return_index=True)
    firsts = cells // items.width
    is_late = firsts >= max(split * 7 / 8, _MISSED * items.n / items.width)
    labels = [items.labels[item] for item in drawn[is_late].tolist()]
    return (labels, int(firsts[is_late].min())) if labels else None
