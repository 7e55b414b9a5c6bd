"""Completing some lines to a projective plane, by exact cover.

The missing lines must cover, exactly once, each pair of points that no line holds. The search
takes the most constrained such pair and tries each line through it. Those lines are an exact cover
too: their points must meet each line so far exactly once. Points on no line yet are
interchangeable, so only the lowest are tried. Sets of points are bit masks.
"""

import itertools
from collections.abc import Iterator


class BudgetError(Exception):
    """The search has used all of its steps."""


def members(points: int) -> Iterator[int]:
    """Yield the points of a set, lowest first."""
    while points:
        lowest = points & -points
        yield lowest.bit_length() - 1
        points ^= lowest


class Search:
    """A depth-first search for the planes that hold some lines, a valid deck that is not full."""

    def __init__(self, lines: list[list[int]], budget: int) -> None:
        self.size, self.budget = len(lines[0]), budget
        self.total = self.size * (self.size - 1) + 1
        self.steps = 0
        self.everything = (1 << self.total) - 1
        self.lines = [sum(1 << point for point in line) for line in lines]
        # For each point, the others that it shares no line with.
        self.free = [self.everything ^ 1 << point for point in range(self.total)]
        for line, points in zip(self.lines, lines, strict=True):
            for point in points:
                self.free[point] &= ~line

    def completions(self) -> Iterator[list[int]]:
        """Yield the missing lines of each completion, or raise `BudgetError`."""
        given = len(self.lines)
        choices = [self._next_lines()]
        while choices:
            if len(self.lines) - given == len(choices):
                self._toggle(self.lines.pop())
            line = next(choices[-1], None)
            if line is None:
                choices.pop()
                continue
            self.lines.append(line)
            self._toggle(line)
            if len(self.lines) == self.total:
                yield self.lines[given:]
            else:
                choices.append(self._next_lines())

    def _toggle(self, line: int) -> None:
        for point in members(line):
            self.free[point] ^= line ^ 1 << point

    def _spend(self, masks: int) -> None:
        """Count a step for each mask examined, and more for long ones."""
        self.steps += (masks + 20) * (1 + self.total // 1000)
        if self.steps > self.budget:
            raise BudgetError

    def _next_lines(self) -> Iterator[int]:
        self._spend(self.total)
        free = self.free
        a = min((p for p in range(self.total) if free[p]), key=lambda p: free[p].bit_count())
        # A point on no line is free with all others, so it is chosen only for want of another.
        b = min(
            members(free[a]), key=lambda p: ((free[a] & free[p]).bit_count(), free[p].bit_count())
        )
        pair = 1 << a | 1 << b
        return self._extend(
            pair, free[a] & free[b], [line for line in self.lines if not line & pair]
        )

    def _extend(self, chosen: int, candidates: int, unmet: list[int]) -> Iterator[int]:
        """Yield the lines that hold `chosen` and meet each of `unmet` in one of the candidates."""
        self._spend(len(unmet))
        needed = self.size - chosen.bit_count()
        if candidates.bit_count() < needed or (unmet and not needed):
            return
        if not unmet:  # Only points on no line are still candidates.
            yield chosen | sum(
                1 << point for point in itertools.islice(members(candidates), needed)
            )
        else:
            options = min((line & candidates for line in unmet), key=int.bit_count)
            for point in members(options):
                bit = 1 << point
                still_unmet = [line for line in unmet if not line & bit]
                yield from self._extend(chosen | bit, candidates & self.free[point], still_unmet)
