"""Numbering a plane from a few chosen elements, by joins and meets.

Each new element gets the next *label* of its side, and is joined or met with all before it, until
nothing new appears. Then another is chosen. An isomorphism that takes one sequence of choices to
another keeps every label, and so does the *trace*: a number for each element that was worked
through. Elements and sides are as in `tables.py`. A *vertex* is a point, or n plus a line.

Miller, "On the n^log n isomorphism technique", 1978, tests isomorphism from generators in this way.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, Int64Array, UInt16Array, UInt64Array
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import records, struct
from fastcore.planes._invariants.colouring import HASH_MULTIPLIER, hash_weights, mixed
from fastcore.planes._invariants.tables import LINES, POINTS, SIDES, Tables

_UNLABELLED = 2**16 - 1
_HASH_BITS = 47
_ROUNDS = 2


class _BestTrace:
    length: int
    has_changed: int


@struct
class Labelling(NamedTuple):
    """The labels so far, and the greatest trace that any choices have had."""

    tables: Tables
    weights: UInt64Array
    elements: UInt16Array
    """[side, label]"""
    labels: UInt16Array
    """[side, element]"""
    counts: Int64Array
    """The labels in use on each side."""
    trace: Int64Array
    best: _BestTrace

    def give_label(self, side: int, element: int) -> None:
        label = self.counts[uint64(side)]
        self.elements[uint64(side), uint64(label)] = element
        self.labels[uint64(side), uint64(element)] = label
        self.counts[uint64(side)] = label + 1

    def cut_back_to(self, counts: Int64Array) -> None:
        for side in range(2):
            for element in self.elements[side, counts[side] : self.counts[side]]:
                self.labels[side, element] = _UNLABELLED
            self.counts[side] = counts[side]

    def close_with(self, vertex: int, colours: UInt64Array, seed: int) -> bool:
        """Label a choice and all that follows, unless the trace falls below the best."""
        n, counts = self.labels.shape[1], self.counts
        points, lines = counts[POINTS], counts[LINES]  # Those that have been worked through.
        self.give_label(vertex // n, vertex % n)
        while points + lines < counts[POINTS] + counts[LINES] < 2 * n:
            is_line = points == counts[POINTS] or lines < min(points, counts[LINES])
            hashed = self.work_through(int64(is_line), lines if is_line else points, colours, seed)
            # The count and the side are exact, so equal traces give their choices the same labels.
            # The count comes first, so that choices which generate more are preferred.
            entry = 2 * (counts[POINTS] + counts[LINES]) + is_line << _HASH_BITS | hashed
            if not self.is_unpruned(points + lines, entry):
                return False
            points, lines = points + (not is_line), lines + is_line
        return True

    def work_through(self, side: int, label: int, colours: UInt64Array, seed: int) -> int:
        """Join or meet an element with each before it, and return a hash of what that gave."""
        own, opposite = uint64(side), uint64(1 - side)
        element, labels = self.elements[own, uint64(label)], self.labels[opposite]
        found, pairs = self.tables.join_meet[own, element], self.tables.pair_colours[own, element]
        total = mixed(colours[own, element] + seed)
        for other in self.elements[own, :label]:
            if labels[found[other]] == _UNLABELLED:
                self.give_label(1 - side, int64(found[other]))
            outcome = uint64(labels[found[other]]) | uint64(pairs[other]) << uint64(16)
            total = (total + outcome) * HASH_MULTIPLIER
        return int64(total >> uint64(64 - _HASH_BITS))

    def is_unpruned(self, place: int, entry: int) -> bool:
        """Compare an entry with that of the best trace, and replace the rest of it if greater."""
        if place < self.best.length and entry <= self.trace[uint64(place)]:
            return bool(entry == self.trace[uint64(place)])
        self.trace[uint64(place)], self.best.length, self.best.has_changed = entry, place + 1, True
        return True


def new_labelling(tables: Tables) -> Labelling:
    """Start with no labels, and no trace."""
    n = tables.colours.shape[1]
    return Labelling(
        tables,
        weights=hash_weights(2 * n).reshape(2, n),
        elements=np.empty((2, n), np.uint16),
        labels=np.full((2, n), _UNLABELLED, np.uint16),
        counts=np.zeros(2, np.int64),
        trace=np.empty(2 * n, np.int64),
        best=records(_BestTrace, 1)[0],
    )


@kernel
def first_unpruned(
    labelling: Labelling, counts: Int64Array, colours: UInt64Array, vertices: Int64Array
) -> int:
    """Try each vertex after the first `counts` labels. Return the place of the first whose
    trace is no less than the best, and leave its labels.
    """
    seed = colours.sum()
    for place in range(len(vertices)):
        labelling.cut_back_to(counts)
        if labelling.close_with(vertices[place], colours, seed):
            return place
    return len(vertices)


@kernel
def refine(labelling: Labelling, before: Int64Array, colours: UInt64Array) -> None:
    """Hash into `colours` each element's relations to the labels that are new since `before`."""
    tables, n = labelling.tables, colours.shape[1]
    for side in range(2):
        own, opposite = colours[side], colours[1 - side]
        for label in range(before[side], labelling.counts[side]):
            element, weight = labelling.elements[side, label], labelling.weights[side, label]
            pairs, flags = tables.pair_colours[side, element], tables.flags[side, element]
            for other in range(n):
                own[other] += weight * pairs[other]
            for other in tables.neighbours[side, element]:
                opposite[other] += weight * flags[other]
            own[element] += mixed(weight)
    for side in range(2):
        for element in range(n):
            colours[side, element] = mixed(colours[side, element])
    for turn in range(2 * _ROUNDS):
        own, opposite, neighbours = (
            colours[turn & 1],
            colours[~turn & 1],
            tables.neighbours[turn & 1],
        )
        for element in range(n):
            total = own[element] * HASH_MULTIPLIER
            for other in neighbours[element]:
                total += opposite[other]
            own[element] = mixed(total)


def useful_choices(labelling: Labelling) -> BoolArray:
    """Mark the vertices that may be chosen next.

    Until the labels make a subplane, a fourth point on a line would generate nothing, and nor would
    a fourth line through a point.
    """
    is_free = labelling.labels == _UNLABELLED
    known = [labelling.elements[side, : labelling.counts[side]] for side in SIDES]
    neighbours = [labelling.tables.neighbours[side, known[side]] for side in SIDES]
    has_three = [(~is_free[1 - side, neighbours[side]]).sum(axis=1) >= 3 for side in SIDES]
    if not np.concatenate(has_three).all():
        for side in SIDES:
            is_free[1 - side, neighbours[side][has_three[side]]] = False
    return np.asarray(is_free.ravel())
