"""Playing out `Lives`, skipping the periods in which nobody leaves.

A *round* passes over k - 1 people and hits a block. Among m people, m / gcd(m, k - 1 + block)
rounds bring the count back to where it was: that is a period. The circle is a linked ring, for
short counts, and a Fenwick tree of who stands, for long ones.

The tree is from Fenwick, "A new data structure for cumulative frequency tables", 1994.
"""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.compiler.structs import records, struct
from fastcore._run import time_slices
from fastcore.josephus._methods import cost
from fastcore.josephus._methods.huge import remainders
from fastcore.josephus._rules import Lives

_LONGEST_WALK = 32


class _Count:
    """Where the count is."""

    people: int
    seat: int
    """Of the person who counts next."""
    rank: int
    behind: int
    """The seat before that one."""
    hits_left: int
    """In this round; 0 between rounds."""
    idle: int
    """The hits since anyone left, or since skipping was last tried."""
    steps: int
    """The work done so far."""


def leavers(rule: Lives, n: int, first: int, count: int, max_steps: int) -> Int64Array:
    """Return the first seats to leave, from 0.

    The cost is not known beforehand. If at worst it passes the limit, it is tried for a moment.
    """
    checks.memory(f"a circle of {checks.show(n)} with lives", 48 * n)
    nodes = np.arange(n + 1)
    circle = _Circle(
        at=records(_Count, 1)[0],
        lives=np.full(n, rule.lives),
        following=nodes[1:] % n,
        standing=nodes & -nodes,
        passed=remainders(rule.k - 1, np.maximum(nodes, 1)),
        block=rule.block,
    )
    circle.at.people, circle.at.behind = n, (first - 1) % n
    circle.at.seat = circle.at.rank = first
    hits = min(n * rule.lives, 4 * count * n * min(rule.block, n))
    worst = hits * min(rule.k + 2, _LONGEST_WALK + 2)
    limit = checks.INT64_MAX if worst <= max_steps else min(cost.LONG_TRIAL, max_steps)
    gone, slices = np.empty(count, np.int64), time_slices()
    while n - circle.at.people < count:
        if circle.at.steps >= limit:
            cost.require(worst, max_steps, cost.describe(n, rule), bound="up to")
        _play(circle, gone, min(int(circle.at.steps) + next(slices), limit))
    return gone


@struct
class _Circle(NamedTuple):
    at: _Count
    lives: Int64Array
    following: Int64Array
    standing: Int64Array
    """The Fenwick tree, by seat + 1."""
    passed: Int64Array
    """k - 1, modulo each size."""
    block: int

    def seat_of(self, rank: int) -> int:
        seat, stride = 0, 1
        while 2 * stride < len(self.standing):
            stride *= 2
        while stride:
            if seat + stride < len(self.standing) and self.standing[seat + stride] <= rank:
                seat += stride
                rank -= self.standing[seat]
            stride >>= 1
        return seat

    def pass_over(self, people: int) -> None:
        """Move the count on by fewer people than there are."""
        at = self.at
        at.rank += people - (at.people if at.rank + people >= at.people else 0)
        if people > _LONGEST_WALK:
            at.behind = self.seat_of(at.rank - 1 if at.rank else at.people - 1)
        else:
            for _ in range(people):
                at.behind = self.following[at.behind]
        at.seat = self.following[at.behind]

    def take_out(self) -> None:
        """Remove the person who counts next."""
        at, node = self.at, self.at.seat + 1
        while node < len(self.standing):
            self.standing[node] -= 1
            node += node & -node
        at.seat = self.following[at.behind] = self.following[at.seat]
        at.people, at.idle = at.people - 1, 0
        at.rank = 0 if at.rank == at.people else at.rank

    def skip(self, hits: int, spacing: int, offset: int, most: int) -> int:
        """Do something up to `most` times, as often as nobody leaves, and return how often.

        Each time, `hits` fall in turn on the classes of places modulo `spacing`, from `offset`.
        """
        usual, extra = divmod(hits, spacing)
        times = most
        for is_taking in False, True:  # First find how often, and then take the lives.
            seat, place = self.at.seat, -offset % spacing
            for _ in range(self.at.people):
                lost = usual + (place < extra)
                if is_taking:
                    self.lives[seat] -= times * lost
                elif lost:
                    times = min(times, (self.lives[seat] - 1) // lost)
                seat, place = self.following[seat], 0 if place + 1 == spacing else place + 1
        return times


@kernel
def _play(circle: _Circle, gone: Int64Array, until: int) -> None:
    """Go on until `gone` is full, or the steps reach `until`.

    Skipping is tried after as many idle hits as it costs.
    """
    at, n, steps = circle.at, len(circle.lives), circle.at.steps
    while steps < until and n - at.people < len(gone):
        if at.hits_left == 0:
            passed = circle.passed[at.people]
            if at.idle >= at.people:
                spacing = math.gcd(passed + circle.block, at.people)
                circle.skip(circle.block, spacing, passed, checks.INT64_MAX)
                at.idle, steps = 0, steps + 2 * at.people
            circle.pass_over(passed)
            at.hits_left, steps = circle.block, steps + min(passed, _LONGEST_WALK)
        if at.idle >= at.people and at.hits_left > at.people:  # Skip whole laps within the block.
            at.hits_left -= at.people * circle.skip(1, 1, 0, (at.hits_left - 1) // at.people)
            steps += 2 * at.people
        circle.lives[at.seat] -= 1
        at.hits_left, at.idle, steps = at.hits_left - 1, at.idle + 1, steps + 1
        if circle.lives[at.seat] == 0 or at.people == 1:
            gone[n - at.people] = at.seat
            circle.take_out()
        else:
            circle.pass_over(1)
    at.steps = steps
