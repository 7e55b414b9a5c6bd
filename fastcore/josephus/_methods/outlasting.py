"""The search for a k under which some seats outlast all others.

Each k is dropped at its first wrong leaver. The first few leavers depend only on k modulo the
first few sizes, so a *wheel* of the residues that pass them spares most k a trial.
"""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, Int64Array
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import first_found
from fastcore.josephus._methods import cost

MAX_N, MAX_K = 10**8, 2**62
_WHEEL_STEPS, _MAX_TURN, _MOST_IN_A_WHEEL = 2**16, 2**24, 16
_STEPS_PER_CHUNK = 2**21
_MOST_FOR_A_PERIOD = 42  # The least common multiple of 1 to 43 is past `MAX_K`.


class _Search(NamedTuple):
    n: int
    removals: int
    runs: Int64Array
    """The first seat of each run of chosen seats, and that past its last, in turn."""
    k_min: int
    turn: int
    wheel: Int64Array
    """What to add to `k_min` and a multiple of `turn`."""


def least(n: int, places: Int64Array, k_min: int, budget: cost.Budget) -> int:
    """Return the least k from `k_min` on for which these rising places are the last to leave."""
    breaks = np.flatnonzero(np.diff(places) > 1)
    runs = np.sort([places[0], *(places[breaks] + 1), *places[breaks + 1], places[-1] + 1])
    longest = checks.integer("n times the runs of adjacent seats", n * len(runs) // 2, limit=MAX_N)
    cost.require(longest, budget.max_steps, f"one try for n={checks.show(n)}", bound="up to")
    search = _with_wheel(_Search(n, n - len(places), runs, k_min, 1, np.zeros(1, np.int64)))
    period = math.lcm(*range(1, n + 1)) if n <= _MOST_FOR_A_PERIOD else MAX_K
    a_trial, work = (n // len(places) + 1) * len(runs) // 2, f"the search for n={checks.show(n)}"
    cost.require(a_trial, budget.max_steps, work)
    a_turn = max(1, len(search.wheel)) * a_trial
    expected = _ways(n, len(places)) * a_turn // search.turn

    def try_turns(start: int, stop: int) -> int | None:
        return _first_in(search, np.empty_like(search.runs), start, stop) or None

    turns, done = -(-period // search.turn) if len(search.wheel) else 0, 0
    while done < turns:
        if done:
            cost.require(done * a_turn, budget.max_steps, work, bound="over")
        if done * a_turn >= cost.LONG_TRIAL:
            cost.require(min(expected, turns * a_turn), budget.max_steps, work)
        stop = min(turns, 4 * done + 1, budget.max_steps // a_turn + 1)
        chunk = max(1, _STEPS_PER_CHUNK // a_turn)
        if k := first_found(try_turns, stop, start=done, chunk=chunk, workers=budget.workers):
            return k
        done = stop
    raise ValueError(
        f"no k leaves those seats last when n is {n}, as all different orders were tried"
    )


def _ways(n: int, count: int) -> int:
    """Return about how many sets of so many seats there are, and so how many k it takes."""
    fewer = min(count, n - count)
    return math.comb(n, fewer) if fewer < 64 else 2**64


def _with_wheel(search: _Search) -> _Search:
    """Take in one removal after another, while the wheel stays small."""
    ends = np.empty_like(search.runs)
    for removals in range(1, search.removals + 1):
        turn = math.lcm(search.turn, search.n - removals + 1)
        if turn // search.turn * len(search.wheel) * len(ends) > _WHEEL_STEPS or turn > _MAX_TURN:
            break
        wider = np.add.outer(np.arange(0, turn, search.turn), search.wheel).ravel()
        passes = np.empty(len(wider), bool)
        _sieve(search._replace(removals=removals, wheel=wider), ends, passes)
        search = search._replace(turn=turn, wheel=wider[passes])
        if removals == _MOST_IN_A_WHEEL or not len(search.wheel):
            break
    return search


@kernel
def _spares(search: _Search, k: int, ends: Int64Array) -> bool:
    """Say whether the removals miss every run. A rank is in one after an odd number of ends."""
    for i in range(len(ends)):
        ends[i] = search.runs[i]
    rank = 0
    for size in range(search.n, search.n - search.removals, -1):
        rank, is_inside = int64((uint64(rank) + uint64(k - 1)) % uint64(size)), False
        for i in range(len(ends)):
            is_inside ^= ends[i] <= rank
            ends[i] -= ends[i] > rank
        if is_inside:
            return False
    return True


@kernel
def _sieve(search: _Search, ends: Int64Array, passes: BoolArray) -> None:
    for i, more in enumerate(search.wheel):
        passes[i] = _spares(search, search.k_min + more, ends)


@kernel
def _first_in(search: _Search, ends: Int64Array, start: int, stop: int) -> int:
    """Return the first k that serves in some turns of the wheel, or 0."""
    for turn in range(start, stop):
        for more in search.wheel:
            k = search.k_min + turn * search.turn + more
            if _spares(search, k, ends):
                return int64(k)
    return 0
