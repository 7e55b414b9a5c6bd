"""Queries under a repeating pattern of forward steps, which jump to the end of each lap.

Places are as in `walk`. Once the first steps are over, the step at each size depends only on n
modulo the period, so circles of one residue lie along one walk. That is shared or stored in a
`table`, and each query then undoes the first steps for itself.
"""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeGuard, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, Int64Array, UInt64Array, WholeArray
from fastcore._core.checks import INT64_MAX
from fastcore._core.compiler.jit import int64, interpreted, jitable, kernel, uint64
from fastcore._run import run_chunks, time_slices
from fastcore.josephus._methods import choice, cost, huge, table
from fastcore.josephus._methods.batches import in_batches
from fastcore.josephus._methods.walk import GOES_ON
from fastcore.josephus._rules import Steps

_JUST_LEFT = -1
"""The place of the last leaver, who stands just behind the count in a circle of one fewer."""


class _Pattern(NamedTuple):
    steps: WholeArray
    """The first steps, and then one period."""
    lead: int
    period: int
    counts: WholeArray
    """The running sums of one period, from 0."""
    passes: WholeArray
    """The same of one less than each step: the people passed over."""

    @classmethod
    def of(cls, rule: Steps, *, with_first: bool = True) -> "_Pattern":
        first, period = rule.first if with_first else (), cast(tuple[int, ...], rule.pattern)
        sums = [0, *accumulate(period)]
        numbers = checks.integers("pattern", [*_as_forward(first), *period, *sums], None)
        steps, counts = numbers[: -len(sums)], numbers[-len(sums) :]
        return cls(steps, len(first), len(period), counts, counts - np.arange(len(counts)))

    @property
    def mean(self) -> int:
        """The mean step, rounded up."""
        return -(-int(self.counts[-1]) // self.period)

    @property
    def per_lap(self) -> int:
        """The steps of a lap: a search of the period, and a wrap."""
        return self.period.bit_length() + 1

    def is_compiled(self, n: int) -> bool:
        """Say whether kernels serve circles of up to n. If not, they run interpreted."""
        return self.steps.dtype != object and n <= INT64_MAX

    def in_python(self) -> "_Pattern":
        steps, counts, passes = (a.astype(object) for a in (self.steps, self.counts, self.passes))
        return _Pattern(steps, self.lead, self.period, counts, passes)

    def weight(self, n: int) -> int:
        """Estimate the cost of one iteration."""
        return 1 if self.is_compiled(n) else cost.interpreted_step(max(n, self.mean))

    def iterations(self, n: WholeArray, size: WholeArray) -> FloatArray:
        """Estimate those of the walks between circles of `size` and `n` people, in int64."""
        laps = cost.steps(n, self.mean, size)
        return np.asarray(np.minimum(laps * self.per_lap + self.lead, n - size + 1))

    def exact_iterations(self, n: int, size: int) -> int:
        """Estimate like `iterations`, for one walk on integers of any size."""
        laps = cost.exact_steps(n, self.mean, size) if size <= n else 0
        return min(laps * self.per_lap + self.lead, n - size + 1)


def suits(rule: object) -> TypeGuard[Steps]:
    """Say whether a rule ends in such a pattern."""
    return isinstance(rule, Steps) and not callable(rule.pattern) and min(rule.pattern) > 0


def most_steps(rule: Steps, n: int) -> int:
    """Estimate the cost of one query, at worst."""
    pattern = _Pattern.of(rule)
    return pattern.exact_iterations(n, 1) * pattern.weight(n)


def places(rule: Steps, n: WholeArray, size: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find who leaves each circle when `size` people remain."""
    pattern, repeated = _Pattern.of(rule), _Pattern.of(rule, with_first=False)
    if len(n) < 2 or not pattern.is_compiled(largest := int(n.max())):
        return _singly(rule, pattern, repeated, n, size, budget)
    if choice.is_repeated(size) and (
        wraps := _table_for(repeated, largest, int(size[0]), len(n), pattern.lead, budget)
    ):
        return _look_up(pattern, wraps, n, int(size[0]), budget)
    return _along_walks(rule, pattern, repeated, n, size, budget)


def _singly(
    rule: Steps,
    pattern: _Pattern,
    repeated: _Pattern,
    n: WholeArray,
    size: WholeArray,
    budget: cost.Budget,
) -> WholeArray:
    """Walk each circle: to a `middle` size in 64 bits, on by `huge`, and then the first steps."""
    stages, work = [], np.empty(len(n), object)
    for i, (people, least) in enumerate(zip(n.tolist(), size.tolist(), strict=True)):
        middle = later = max(people - pattern.lead, least - 1)  # The size after the first steps.
        if later > INT64_MAX and repeated.is_compiled(1):
            middle = max(INT64_MAX - (INT64_MAX - later) % pattern.period, least - 1)
        stages.append((least - 1, middle, later, people))
        work[i] = repeated.exact_iterations(middle, least) * repeated.weight(middle)
        work[i] += (people - later) * pattern.weight(people)
        if middle < later:
            laps = cost.exact_steps(later, pattern.mean, middle) + pattern.period
            work[i] += laps * cost.interpreted_step(pattern.mean)
    _require(budget, work, n, rule)
    found = np.empty(len(n), n.dtype)
    for i, (before, middle, later, people) in enumerate(stages):
        place = _grown(repeated, middle, before, _JUST_LEFT)
        if middle < later:
            place = huge.grow_by_pattern(repeated.steps.tolist(), later, middle, place)
        found[i] = _grown(pattern, people, later, place)
    return found


def _grown(pattern: _Pattern, n: int, size: int, place: int) -> int:
    """Undo removals until the circle has `n` people, and return the place."""
    grow, slices = _grow, time_slices()
    if size < n and not pattern.is_compiled(n):
        grow, pattern = interpreted(_grow), pattern.in_python()
    while size < n:
        size, place, _ = grow(pattern, n, size, place, next(slices))
    return place


def _along_walks(
    rule: Steps,
    pattern: _Pattern,
    repeated: _Pattern,
    n: Int64Array,
    size: Int64Array,
    budget: cost.Budget,
) -> Int64Array:
    """Sort the queries, so that each goes on from the last with its `size` and residue."""
    by_walk = np.lexsort((n, n % pattern.period, size))
    n, size = n[by_walk], size[by_walk]
    later = np.maximum(n - pattern.lead, size - 1)
    continues = np.concatenate([[False], (np.diff(size) == 0) & (np.diff(n) % pattern.period == 0)])
    reached = np.maximum(later, size)
    work = repeated.iterations(reached, np.where(continues, np.roll(reached, 1), size))
    _require(budget, work + (n - later), n, rule)
    size, place = np.where(continues, GOES_ON, size - 1), np.full(len(n), _JUST_LEFT)
    in_batches(partial(_grow_each, repeated), (later, size, place), work, budget.workers, continues)
    if pattern.lead:
        in_batches(partial(_grow_each, pattern), (n, size, place), n - later, budget.workers)
    found = np.empty_like(place)
    found[by_walk] = place
    return found


def _table_for(
    repeated: _Pattern, largest: int, size: int, queries: int, lead: int, budget: cost.Budget
) -> table.Table | None:
    """Tabulate who leaves when `size` remain, a walk for each residue, if that would pay."""
    period, mean = repeated.period, repeated.mean
    work = period * repeated.exact_iterations(largest, size)
    if (
        period > max(1, queries // table.QUERIES_PER_WALK)
        or period * cost.exact_steps(largest, mean, size) > table.MAX_STEPS
        or work > min(table.STEPS_PER_QUERY * queries, budget.max_steps - lead * queries)
    ):
        return None
    tabulate = partial(_tabulate, repeated, largest, size)
    return table.of_walks(tabulate, np.arange(period), [mean] * period, largest, size, queries)


def _look_up(
    pattern: _Pattern, wraps: table.Table, n: Int64Array, size: int, budget: cost.Budget
) -> Int64Array:
    def fill(found: Int64Array, start: int, stop: int) -> None:
        _look_up_each(pattern, wraps, n[start:stop], size, found[start:stop])

    found, chunk = np.empty(len(n), np.int64), table.CHUNK // (1 + pattern.lead // 16)
    run_chunks(fill, found, len(n), chunk=chunk, workers=budget.workers)
    return found


def sizes(rule: Steps, n: WholeArray, place: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find how many people remain when each person leaves."""
    pattern, largest = _Pattern.of(rule), int(n.max(initial=0))
    weight, workers = pattern.weight(largest), budget.workers
    shrink: Callable[..., bool] = _shrink_each
    work: FloatArray | WholeArray
    if pattern.is_compiled(largest):
        state = tuple(array.astype(np.int64) for array in (n, n, place))
        work = pattern.iterations(state[0], np.ones(len(n), np.int64))
    else:
        state = tuple(array.astype(object) for array in (n, n, place))
        work = np.array([pattern.exact_iterations(each, 1) * weight for each in state[0]], object)
        pattern, workers, shrink = pattern.in_python(), 1, interpreted(shrink)
    if work.sum() > budget.max_steps:  # A person may leave early, so try before refusing.
        shrink(pattern, *state, min(budget.max_steps, cost.TRIAL) // weight + 1)
        work = work * (state[2] >= 0)
    _require(budget, work, n, rule)
    in_batches(partial(shrink, pattern), state, work, workers)
    return state[1].astype(n.dtype)


def _require(
    budget: cost.Budget, work: FloatArray | WholeArray, n: WholeArray, rule: Steps
) -> None:
    budget.require(work, n, np.full(len(n), rule), bound="up to")


def _as_forward(first: tuple[int, ...]) -> tuple[int, ...]:
    """Return steps that reach the same people, modulo the size, when counted forwards.

    Backwards, the one before the gap counts "one", whom a forward count calls 0; at first, `start`.
    """
    return tuple(step if step > 0 else step + 1 + (t == 0) for t, step in enumerate(first))


@jitable
def _last_up_to(sums: WholeArray, value: int) -> int:
    """Bisect running sums, for a value below their total."""
    low, high = 0, len(sums) - 1
    while high > low + 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if sums[middle] <= value else (low, middle)
    return low


@kernel
def _grow(
    pattern: _Pattern, n: int, size: int, place: int, iterations: int
) -> tuple[int, int, int]:
    """Undo removals until the circle has `n` people. Return size, place and iterations left."""
    steps, lead, period, _, passes = pattern
    while size < n and iterations > 0:
        gone, iterations = n - size - 1, iterations - 1
        periods, phase = divmod(gone - lead, period) if gone >= lead else (0, gone - lead)
        step, behind = steps[lead + phase], size - 1 - place
        if phase < 0 or place < 0 or step - 1 > behind:
            # The place moves on by 1 to `size`, so that even `_JUST_LEFT` wraps at most once.
            size += 1
            place += (step if 0 < step <= size else (step - 1) % size + 1) - size
            place += size if place < 0 else 0
            continue
        # Undo all removals short of a wrap. Those whom they passed over come from `behind`.
        back, rest = divmod(passes[phase + 1] - behind - 1, max(1, passes[period]))
        if periods + back < 0 or passes[period] == 0:
            size, behind = n - lead, behind - periods * passes[period] - passes[phase + 1]
        else:
            phase = _last_up_to(passes, rest) + 1
            size, behind = n - lead - (periods + back) * period - phase, passes[phase] - 1 - rest
        place = size - 1 - behind
    return size, place, iterations


@kernel
def _grow_each(
    pattern: _Pattern, n: Int64Array, size: Int64Array, place: Int64Array, iterations: int
) -> bool:
    """Grow each circle in turn, and say whether all are done. A size may be `GOES_ON`."""
    for i in range(len(n)):
        if size[i] == GOES_ON:
            size[i], place[i] = size[i - 1], place[i - 1]
        size[i], place[i], iterations = _grow(pattern, n[i], size[i], place[i], iterations)
        if size[i] < n[i]:
            return False
    return True


@kernel
def _tabulate(
    repeated: _Pattern,
    largest: int,
    size: int,
    residue: int,
    sizes: UInt64Array,
    offsets: UInt64Array,
) -> int:
    """Record the first size of one residue, and the next after each wrap. Count them."""
    period, total = repeated.period, repeated.counts[-1]
    people, place, wraps = size - 1, _JUST_LEFT, 0
    more = (residue - size) % period + 1
    while more <= largest - people:
        people, place, _ = _grow(repeated, people + more, people, place, INT64_MAX)
        sizes[wraps] = people
        offsets[wraps] = uint64(people // period) * uint64(total) - uint64(place)
        wraps += 1
        jumps = (people - 1 - place) // (total - period) if total > period else largest
        if jumps >= (largest - people) // period:
            break
        more = (jumps + 1) * period
    return wraps


@kernel
def _look_up_each(
    pattern: _Pattern, wraps: table.Table, n: Int64Array, size: int, found: Int64Array
) -> None:
    lead, period, total = pattern.lead, pattern.period, pattern.counts[-1]
    for i in range(len(n)):
        later, place = max(n[i] - lead, size - 1), _JUST_LEFT
        if later >= size:
            periods, residue = divmod(uint64(later), uint64(period))
            place = table.seat(wraps, later, int64(periods), total, wraps.first_bucket[residue])
        _, found[i], _ = _grow(pattern, n[i], later, place, INT64_MAX)


@kernel
def _shrink_each(
    pattern: _Pattern, n: WholeArray, size: WholeArray, place: WholeArray, iterations: int
) -> bool:
    """Remove people until each person has left, and say whether all have. The place is then -1."""
    steps, lead, period, counts, _ = pattern
    for i in range(len(n)):
        people, ahead = size[i], place[i]
        while ahead >= 0 and iterations > 0:
            gone, iterations = n[i] - people, iterations - 1
            phase = (gone - lead) % period if gone >= lead else gone - lead
            if phase >= 0 and ahead >= steps[lead + phase]:
                # Jump the removals that come before the count reaches the person.
                periods, rest = divmod(ahead - (counts[period] - counts[phase]), counts[period])
                reached = _last_up_to(counts, rest)
                people -= periods * period + (period - phase + reached)
                ahead, phase = rest - counts[reached], reached
            step = steps[lead + phase]
            ahead = (ahead - step % people) % people
            people, ahead = (people, -1) if ahead == people - 1 else (people - 1, ahead)
        size[i], place[i] = people, ahead
        if ahead >= 0:
            return False
    return True
