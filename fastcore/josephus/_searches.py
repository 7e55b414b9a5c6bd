"""Searches over k and over n."""

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import interpreted, kernel
from fastcore.josephus._methods import choice, cost
from fastcore.josephus._seats import check_base, offset_of

_GLANCE = 2**26
_MAX_BLOCK = 2**12
_LAPS_AT_ONCE = 2**20


def least_k(
    n: int,
    seat: int,
    *,
    k_min: int = 1,
    start: int | None = None,
    base: int = 1,
    max_steps: int = cost.MAX_STEPS,
    workers: int | None = None,
) -> int:
    """Return the least k, from `k_min` on, that makes a seat the survivor.

    There always is one. It takes about `n` tries of up to `n` steps each. If that passes
    `max_steps`, only the first moment's worth of k are tried before `LimitError`.

    Parameters
    ----------
    n, seat : int
        The number of people, and the seat to save.
    k_min : int
        The first k to try. With k = 1 the last seat survives.
    start, base, max_steps, workers
        As for `survivor`.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.least_k(41, 31)
    3
    """
    n, base = checks.integer("n", n), check_base(base)
    wanted = checks.integer("seat", seat, base, n - 1 + base) - base
    wanted = (wanted - offset_of("start", start, n, base)) % n
    k = checks.integer("k_min", k_min)
    budget = cost.Budget.check(max_steps, workers)
    work = f"the search for n={checks.show(n)}"
    spent, tries = 0, 1
    while True:
        spent += tries * choice.place_steps(n, k + tries - 1, 1)
        if spent > _GLANCE and tries > 1:
            cost.require(n * choice.place_steps(n, k + n // 2, 1), budget.max_steps, work)
        cost.require(spent, budget.max_steps, work, bound="at least")
        steps = checks.integers("k", range(k, k + tries))
        sizes = np.full(tries, checks.integers("n", n))
        found = choice.places(sizes, steps, np.ones_like(sizes), budget) == wanted
        if found.any():
            return k + int(np.argmax(found))
        k, tries = k + tries, min(2 * tries, _MAX_BLOCK)


def fixed_points(k: int, limit: int, *, max_steps: int = cost.MAX_STEPS) -> list[int]:
    """List each n up to `limit` whose last seat survives.

    It jumps a lap at a time, in as many steps as ``survivor(limit, k)``.

    Parameters
    ----------
    k, limit : int
        Of any size. With k = 1 every n is listed.
    max_steps : int
        As for `survivor`.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.fixed_points(3, 1000)
    [1, 2, 13, 20, 46, 157, 236, 532]
    """
    k, limit = checks.integer("k", k), checks.integer("limit", limit)
    max_steps = cost.check_limit(max_steps)
    work = f"limit={checks.show(limit)} with k={checks.show(k)}"
    laps = cost.exact_steps(limit, k, 1)
    count = limit if k == 1 else 2 * limit.bit_length()
    checks.memory(work, count * (40 + limit.bit_length() // 14), "lower the limit")
    if k == 1:
        return list(range(1, limit + 1))
    huge = limit + k > checks.INT64_MAX
    cost.require(laps * (cost.interpreted_step(limit) if huge else 1), max_steps, work)
    scan = interpreted(_next_fixed_point) if huge else _next_fixed_point
    size, place, points = 1, 0, []
    while size <= limit:
        size, place, point = scan(k, limit, size, place)
        if point:
            points.append(point)
    return points


@kernel
def _next_fixed_point(k: int, limit: int, size: int, place: int) -> tuple[int, int, int]:
    """Walk on a little. Return the survivor's size and place, and a fixed point or 0 for none yet.

    The place gains k - 1 on the size with each person, so it can be the last only just before it
    wraps. This also runs interpreted, on integers of any size.
    """
    fuel, found = _LAPS_AT_ONCE, 0
    while fuel > 0 and size <= limit and not found:
        fuel -= 1
        more, short = divmod(size - 1 - place, k - 1)
        if more > limit - size:
            size = limit + 1
        else:
            found = 0 if short else size + more
            size += more + 1
            place = (k - 2 - short) % size
    return size, place, found
