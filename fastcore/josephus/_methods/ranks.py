"""Each leaver's *rank*, the number of lower seats that are still taken, a block at a time.

A rank follows from the rule alone, with no circle. A *state* is one number, which starts as the
seat that counts "one" and is handed from each block to the next. `leaver` and `index` answer single
queries from the ranks, in a step for each removal and in little memory.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, WholeArray
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import stop_if_cancelled
from fastcore.josephus._methods.huge import remainders
from fastcore.josephus._methods.step_functions import steps_of
from fastcore.josephus._rules import Line, Steps

Ranker: TypeAlias = Callable[[int, int, int, int], tuple[Int64Array, int]]
"""Takes n, the numbers that have left before and after the block, and a state."""
MAX_N = 2**61
_BLOCK = 2**15


def ranker_for(k: int | Steps | Line) -> Ranker:
    """Return the ranker of a plain k or a rule."""
    if isinstance(k, Line):
        return partial(_along_a_line, k.k)
    if not isinstance(k, Steps):
        return partial(_by_one_step, k)
    if callable(k.pattern):
        return partial(_by_steps, checks.integers("first", k.first, None), k.pattern)
    try:
        return partial(_by_pattern, np.array(k.first + k.pattern, np.int64), len(k.first))
    except OverflowError:
        return partial(_by_steps, np.array(k.first, object), np.array(k.pattern, object))


def _by_one_step(k: int, n: int, start: int, stop: int, rank: int) -> tuple[Int64Array, int]:
    if k > checks.INT64_MAX:
        passed = remainders(k - 1, n - np.arange(start, stop))
    else:
        passed = np.full(stop - start, k - 1)
    return passed, _round_the_circle(rank, n - start, passed)


def _by_pattern(
    steps: Int64Array, lead: int, n: int, start: int, stop: int, rank: int
) -> tuple[Int64Array, int]:
    ranks = np.empty(stop - start, np.int64)
    return ranks, _follow_pattern(steps, lead, n, start, rank, ranks)


@kernel
def _follow_pattern(
    steps: Int64Array, lead: int, n: int, start: int, rank: int, ranks: Int64Array
) -> int:
    """Do as `_by_steps` does, for `lead` first steps and then a period, all in 64 bits."""
    at = start if start < lead else lead + (start - lead) % (len(steps) - lead)
    for i in range(len(ranks)):
        step, gone = steps[at], start + i
        ranks[i] = step - 1 if step > 0 else (step + (gone == 0)) % (n - gone)
        at = lead if at + 1 == len(steps) else at + 1
    return _round_the_circle(rank, n - start, ranks)


def _by_steps(
    first: WholeArray,
    pattern: WholeArray | Callable[[Int64Array], object],
    n: int,
    start: int,
    stop: int,
    rank: int,
) -> tuple[Int64Array, int]:
    counted = min(stop, n - 1)  # The survivor needs no step.
    later = np.arange(max(start, len(first)), counted)
    if callable(pattern):
        repeated = steps_of(pattern, later + 1)
    else:
        repeated = pattern[(later - len(first)) % len(pattern)]
    steps = np.concatenate([first[start:counted], repeated, np.ones(stop - counted, np.int64)])
    # Forwards, the one who takes the last leaver's rank counts "one"; backwards, the one before.
    passed = steps - (steps > 0)
    passed[0] += int(start == 0 and steps[0] < 0)
    if passed.dtype == object or passed.min() < 0:
        passed = (passed % (n - np.arange(start, stop))).astype(np.int64)
    return passed, _round_the_circle(rank, n - start, passed)


@kernel
def _round_the_circle(rank: int, size: int, ranks: Int64Array) -> int:
    """Turn the number passed over by each count into its leaver's rank. Return the last."""
    for i in range(len(ranks)):
        passed = ranks[i]
        if passed >= size:
            passed = int64(uint64(passed) % uint64(size))
        rank += passed - size
        rank += size & (rank >> 63)
        ranks[i] = rank
        size -= 1
    return rank


def _along_a_line(k: int, n: int, start: int, stop: int, phase: int) -> tuple[Int64Array, int]:
    if k > checks.INT64_MAX:
        passed = remainders(k - 1, np.maximum(1, 2 * (n - 1 - np.arange(start, stop))))
    else:
        passed = np.full(stop - start, k - 1)
    return passed, _there_and_back(phase, n - start, passed)


@kernel
def _there_and_back(phase: int, size: int, ranks: Int64Array) -> int:
    """Do as `_round_the_circle` does. The phase is how far the count is on a round trip."""
    for i in range(len(ranks)):
        passed, trip = ranks[i], 2 * (size - 1)
        if passed >= trip:
            passed = int64(uint64(passed) % uint64(max(1, trip)))
        phase += passed - trip
        phase += trip if phase < 0 else 0
        ranks[i] = 0 if size == 1 else min(phase, trip - phase)
        phase -= phase >= size - 1  # On the way back, the next person's trip is one shorter.
        size -= 1
    return phase


def leaver(ranker: Ranker, n: int, first: int, gone: int) -> int:
    """Return the seat that leaves after so many others: its rank, with each of them put back."""
    blocks = range(0, gone + 1, _BLOCK)
    states = [first]
    for start in blocks[:-1]:
        stop_if_cancelled()
        states.append(ranker(n, start, start + _BLOCK, states[-1])[1])
    ranks, _ = ranker(n, blocks[-1], gone + 1, states.pop())
    seat = _put_back(ranks[:-1], ranks[-1])
    for start in reversed(blocks[:-1]):
        stop_if_cancelled()
        seat = _put_back(ranker(n, start, start + _BLOCK, states.pop())[0], seat)
    return seat


def index(ranker: Ranker, n: int, first: int, seat: int, removals: int) -> int:
    """Return how many leave before a seat, or -1 if it outlasts so many removals."""
    state, rank = first, seat
    for start in range(0, removals, _BLOCK):
        stop_if_cancelled()
        ranks, state = ranker(n, start, min(removals, start + _BLOCK), state)
        outlasted, rank = _outlast(ranks, rank)
        if outlasted < len(ranks):
            return start + outlasted
    return -1


@kernel
def _put_back(ranks: Int64Array, rank: int) -> int:
    for i in range(len(ranks) - 1, -1, -1):
        rank += ranks[i] <= rank
    return rank


@kernel
def _outlast(ranks: Int64Array, rank: int) -> tuple[int, int]:
    """Return how many of the leavers go before a person does, and that person's rank by then."""
    for i in range(len(ranks)):
        if ranks[i] == rank:
            return i, rank
        rank -= ranks[i] < rank
    return len(ranks), rank
