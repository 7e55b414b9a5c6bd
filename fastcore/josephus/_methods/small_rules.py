"""One query of a small circle under a rule, with no plan. All else declines, as in `small`."""

from typing import Any

import numpy as np

from fastcore.josephus._methods import lives, ranked, rankers, small
from fastcore.josephus._rules import Lives, Rule

MAX_N = 2**12
"""No plan for so few people passes the least limit that `small` accepts."""


def leaver(
    n: Any, rule: Rule, j: Any, start: Any, base: Any, max_steps: Any, workers: Any
) -> int | None:
    """Answer as `eliminated` does, or None."""
    first = small.first_of(n, 1, start, base, max_steps, workers)
    if first == small.DECLINED or n > MAX_N or type(j) not in small.WHOLE:
        return None
    n, j = int(n), int(j)
    if not 0 <= (gone := n + j if j < 0 else j - base) < n:
        return None
    if isinstance(rule, Lives):
        return int(lives.leavers(rule, n, first, gone + 1, max_steps)[gone] + base)
    return int(ranked.leaver(rankers.ranker_for(rule), n, first, gone) + base)


def index(
    n: Any, rule: Rule, seat: Any, start: Any, base: Any, max_steps: Any, workers: Any
) -> int | None:
    """Answer as `elimination_index` does, or None."""
    first = small.first_of(n, 1, start, base, max_steps, workers)
    if first == small.DECLINED or n > MAX_N or type(seat) not in small.WHOLE:
        return None
    n, seat = int(n), int(seat) - base
    if not 0 <= seat < n:
        return None
    if isinstance(rule, Lives):
        return int(np.argmax(lives.leavers(rule, n, first, n, max_steps) == seat) + base)
    return int(ranked.index(rankers.ranker_for(rule), n, first, seat, n) + base)
