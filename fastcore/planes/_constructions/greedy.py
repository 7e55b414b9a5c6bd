"""First-fit filling of an incidence matrix."""

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array

_MAX_ORDER = 128


def greedy_lines(n: int) -> Int32Array:
    """Fill an incidence matrix first-fit, up to the first row that cannot be completed.

    Each line takes, from the left, every point that is on fewer than n + 1 lines and shares no
    line with those already taken. No choice is ever undone, so this seldom reaches a plane.

    Parameters
    ----------
    n : int
        The order, from 2 to 128.

    Returns
    -------
    ndarray of int32
        The completed lines, laid out like `Plane.lines`.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.verify(planes.greedy_lines(4)).ok, len(planes.greedy_lines(3))
    (True, 8)
    """
    n = checks.integer("n", n, 2, limit=_MAX_ORDER)
    points = n * n + n + 1
    everything = unfilled = (1 << points) - 1  # Sets of points are bit masks.
    joined = [1 << point for point in range(points)]
    lines = []
    while unfilled:
        line: list[int] = []
        allowed = unfilled
        while allowed and len(line) <= n:
            line.append((allowed & -allowed).bit_length() - 1)
            allowed &= ~joined[line[-1]]
        if len(line) <= n:
            break
        lines.append(line)
        members = sum(1 << point for point in line)
        for point in line:
            joined[point] |= members
            if joined[point] == everything:
                unfilled ^= 1 << point
    return np.array(lines, np.int32)
