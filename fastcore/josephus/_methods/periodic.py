"""Queries under a repeating pattern of forward steps, which jump whole periods within a lap.

Places are as in `walk`. The kernels also run interpreted, on integers of any size.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeGuard, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import WholeArray
from fastcore._core.compiler.jit import interpreted, kernel
from fastcore.josephus._methods import cost
from fastcore.josephus._methods.batches import in_batches
from fastcore.josephus._rules import Steps

MAX_COMPILED = 2**62


class _Pattern(NamedTuple):
    steps: WholeArray
    """The first steps, and then one period."""
    lead: int
    period: int
    total: int
    """The sum of one period."""


def suits(rule: object) -> TypeGuard[Steps]:
    """Say whether a rule ends in such a pattern."""
    return isinstance(rule, Steps) and not callable(rule.pattern) and min(rule.pattern) > 0


def places(rule: Steps, n: WholeArray, size: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find who leaves each circle when `size` people remain."""
    # One who stands just behind the count in a circle of one fewer is the last leaver.
    before = size - 1
    _, found = _run(_grow_each, rule, (n, before, np.full_like(before, -1)), size, budget)
    return found


def sizes(rule: Steps, n: WholeArray, place: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find how many people remain when each person leaves."""
    found, _ = _run(_shrink_each, rule, (n, n, place), np.ones_like(n), budget, may_end_early=True)
    return found


def _run(
    advance: Callable[..., bool],
    rule: Steps,
    given: tuple[WholeArray, ...],
    least: WholeArray,
    budget: cost.Budget,
    *,
    may_end_early: bool = False,
) -> tuple[WholeArray, WholeArray]:
    """Walk between circles of n and of `least` people, and return the sizes and places reached."""
    period, n = cast(tuple[int, ...], rule.pattern), given[0]
    steps = checks.integers("pattern", _as_forward(rule.first) + period, None)
    pattern = _Pattern(steps, len(rule.first), len(period), sum(period))
    largest = max(int(n.max(initial=0)), pattern.total, int(np.abs(steps).max()))
    mean = -(-pattern.total // pattern.period)
    if is_huge := largest > MAX_COMPILED:
        walks = zip(n.tolist(), least.tolist(), strict=True)
        laps = np.array([cost.exact_steps(a, mean, b) for a, b in walks], object)
        pattern, advance = pattern._replace(steps=steps.astype(object)), interpreted(advance)
    else:
        laps = cost.steps(n, mean, least)
    work = np.minimum(laps * (pattern.period + 1) + pattern.lead, n - least + 1)
    weight = cost.interpreted_step(largest) if is_huge else 1
    work = work * weight
    state = tuple(array.astype(object if is_huge else np.int64) for array in given)
    if may_end_early and work.sum(dtype=object if is_huge else float) > budget.max_steps:
        advance(pattern, *state, min(budget.max_steps, cost.TRIAL) // weight + 1)
        work = work * (state[2] >= 0)
    budget.require(work, n, np.full(len(n), rule), bound="up to")
    in_batches(partial(advance, pattern), state, work, 1 if is_huge else budget.workers)
    return state[1].astype(n.dtype), state[2].astype(n.dtype)


def _as_forward(first: tuple[int, ...]) -> tuple[int, ...]:
    """Return steps that reach the same people, modulo the size, when counted forwards.

    Backwards, the one before the gap counts "one", whom a forward count calls 0; at first, `start`.
    """
    return tuple(step if step > 0 else step + 1 + (t == 0) for t, step in enumerate(first))


@kernel
def _grow_each(
    pattern: _Pattern, n: WholeArray, size: WholeArray, place: WholeArray, iterations: int
) -> bool:
    """Undo removals until each circle has its n people, and say whether all have."""
    steps, lead, period, total = pattern
    for i in range(len(n)):
        people, ahead = size[i], place[i]
        while people < n[i] and iterations > 0:
            periodic = n[i] - people - lead  # The removals still to undo that follow the pattern.
            if periodic > 0 and periodic % period == 0 and ahead >= 0:
                jumps = periodic // period
                # Each period closes the gap to the end of the circle by so much.
                if total > period:
                    jumps = min(jumps, (people - 1 - ahead) // (total - period))
                people, ahead = people + jumps * period, ahead + jumps * total
                if people == n[i]:
                    break
            people, iterations = people + 1, iterations - 1
            gone = n[i] - people
            step = steps[gone if gone < lead else lead + (gone - lead) % period]
            ahead = (ahead + step % people) % people
        size[i], place[i] = people, ahead
        if people < n[i]:
            return False
    return True


@kernel
def _shrink_each(
    pattern: _Pattern, n: WholeArray, size: WholeArray, place: WholeArray, iterations: int
) -> bool:
    """Remove people until each person has left, and say whether all have. The place is then -1."""
    steps, lead, period, total = pattern
    for i in range(len(n)):
        people, ahead = size[i], place[i]
        while ahead >= 0 and iterations > 0:
            gone, iterations = n[i] - people, iterations - 1
            if gone >= lead and (gone - lead) % period == 0:
                jumps = ahead // total
                people, ahead = people - jumps * period, ahead - jumps * total
                gone += jumps * period
            step = steps[gone if gone < lead else lead + (gone - lead) % period]
            ahead = (ahead - step % people) % people
            people, ahead = (people, -1) if ahead == people - 1 else (people - 1, ahead)
        size[i], place[i] = people, ahead
        if ahead >= 0:
            return False
    return True
