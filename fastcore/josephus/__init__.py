"""The Josephus problem: `n` people stand in a circle, and every `k`-th leaves.

Seats, and places in the order of leaving, are numbered from `base`: 1 by default, or 0.
`start` is the seat that counts "one".
"""

from fastcore._core.exports import publish
from fastcore.josephus._order import cycles, order
from fastcore.josephus._queries import eliminated, elimination_index, survivor
from fastcore.josephus._rules import Line, Lives, Steps
from fastcore.josephus._searches import fixed_points, least_k

__all__ = [
    "Line",
    "Lives",
    "Steps",
    "cycles",
    "eliminated",
    "elimination_index",
    "fixed_points",
    "least_k",
    "order",
    "survivor",
]

publish(__name__)
