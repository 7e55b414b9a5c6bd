"""Counting the elations of each flag (a point and a line through it), as an invariant.

An *elation* fixes each point of an axis, and each line through a centre on that axis. It is
determined by the image, the *target*, of one *source* point off the axis. The *ray* is the line
from the centre to the source. Where Conway's fingerprint is constant, there are usually many.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, UInt8Array, UInt16Array
from fastcore._core.compiler.jit import int64, kernel
from fastcore._core.compiler.structs import struct
from fastcore.planes._invariants.tables import LINES, NOT_INCIDENT, POINTS, Poll, Tables

_AXES_AT_ONCE = 32
_TRIPLES_TRIED = 24  # In a plane that is nearly Desarguesian, many a false one passes a few.


class _Workspace(NamedTuple):
    """Scratch arrays, indexed by point or line; `point_at` by places in two pencils."""

    images: UInt16Array
    ranks: UInt8Array
    point_at: UInt16Array
    is_candidate: BoolArray
    in_orbit: BoolArray


def count_elations(tables: Tables, poll: Poll) -> None:
    """Fill in `tables.flags`. `poll` reports progress, and lets the user cancel."""
    n, size = tables.neighbours.shape[1:]
    work = _Workspace(
        images=np.empty((2, n), np.uint16),
        ranks=np.zeros((2, n), np.uint8),
        point_at=np.zeros((size, size), np.uint16),
        is_candidate=np.empty(n, bool),
        in_orbit=np.empty(n, bool),
    )
    for start in range(0, n, _AXES_AT_ONCE):
        _count_on_axes(tables, start, min(n, start + _AXES_AT_ONCE), work)
        poll()


@struct
class _Elation(NamedTuple):
    """The one map that could be the elation from `source` to `target`."""

    tables: Tables
    centre: int
    axis: int
    source: int
    target: int

    def image(self, point: int) -> int:
        """Construct the image of a point that is on neither the axis nor the ray."""
        join, meet = self.tables.join_meet[POINTS], self.tables.join_meet[LINES]
        fixed = meet[self.axis, join[self.source, point]]
        return int64(meet[join[self.centre, point], join[self.target, fixed]])

    def keeps_some_triples(self) -> bool:
        """Say whether a few collinear triples stay collinear: a quick test that most maps fail."""
        neighbours, flags = self.tables.neighbours, self.tables.flags
        join = self.tables.join_meet[POINTS]
        n, size = neighbours.shape[1:]
        ray = join[self.centre, self.source]
        for trial in range(_TRIPLES_TRIED):
            line, found, a, b = (self.axis + 1 + trial * (n // _TRIPLES_TRIED)) % n, 0, 0, 0
            for point in neighbours[LINES, line, trial % (size - 4) :]:
                if (
                    flags[LINES, self.axis, point] == NOT_INCIDENT
                    and flags[LINES, ray, point] == NOT_INCIDENT
                ):
                    image, found = self.image(point), found + 1
                    if found == 3 and flags[LINES, join[a, b], image] == NOT_INCIDENT:
                        return False
                    if found == 3:
                        break
                    a, b = b, image
        return True

    def is_collineation(self, images: UInt16Array) -> bool:
        """Fill in the image of every point, and check every line."""
        flags, join = self.tables.flags[LINES], self.tables.join_meet[POINTS]
        ray, other = join[self.centre, self.source], 0
        for point in range(len(images)):
            images[point] = point
            if flags[self.axis, point] == NOT_INCIDENT and flags[ray, point] == NOT_INCIDENT:
                images[point], other = self.image(point), point
        from_other = _Elation(self.tables, self.centre, self.axis, other, int64(images[other]))
        for point in self.tables.neighbours[LINES, ray]:
            images[point] = point if point == self.centre else from_other.image(point)
        return self.keeps_pencils(images)

    def keeps_pencils(self, images: UInt16Array) -> bool:
        """Say whether the lines through each point of the axis go to lines through that point."""
        neighbours, join = self.tables.neighbours, self.tables.join_meet[POINTS]
        for fixed in neighbours[LINES, self.axis]:
            to_fixed = join[fixed]
            for line in neighbours[POINTS, fixed]:
                points, off_image = neighbours[LINES, line], 0
                image = to_fixed[images[points[1] if points[0] == fixed else points[0]]]
                for point in points:
                    off_image += to_fixed[images[point]] != image
                if off_image > (to_fixed[fixed] != image):
                    return False
        return True


@kernel
def _count_on_axes(tables: Tables, start: int, stop: int, work: _Workspace) -> None:
    for axis in range(start, stop):
        source = _point_off(tables, axis, axis, -1)
        _filter_targets(tables, axis, source, work)
        for centre in tables.neighbours[LINES, axis]:
            count = _count_for_flag(tables, int64(centre), axis, source, work)
            tables.flags[POINTS, centre, axis] = tables.flags[LINES, axis, centre] = count


@kernel
def _point_off(tables: Tables, line: int, other: int, after: int) -> int:
    """Return the first point past `after` that is on neither line."""
    point = after + 1
    while (
        tables.flags[LINES, line, point] != NOT_INCIDENT
        or tables.flags[LINES, other, point] != NOT_INCIDENT
    ):
        point += 1
    return point


@kernel
def _filter_targets(tables: Tables, axis: int, source: int, work: _Workspace) -> None:
    """Rule out most targets at once: the line through two points must keep its point on the axis.

    Only a few rows of the tables are read, which is far faster than trying each target alone.
    """
    join, on_axis = tables.join_meet[POINTS], tables.join_meet[LINES, axis]
    one = _point_off(tables, axis, axis, source)
    other = _point_off(tables, axis, int64(join[source, one]), -1)
    _all_images(tables, axis, source, one, work, work.images[0])
    _all_images(tables, axis, source, other, work, work.images[1])
    to_kept = join[on_axis[join[one, other]]]
    for target, ray in enumerate(join[source]):
        is_unknown = (ray == join[source, one]) | (ray == join[source, other])
        is_kept = to_kept[work.images[0, target]] == to_kept[work.images[1, target]]
        work.is_candidate[target] = is_unknown | is_kept


@kernel
def _all_images(
    tables: Tables, axis: int, source: int, point: int, work: _Workspace, images: UInt16Array
) -> None:
    """Find a point's image for every target, by its lines to that point and to `fixed`."""
    join, on_axis = tables.join_meet[POINTS], tables.join_meet[LINES, axis]
    fixed = on_axis[join[source, point]]
    place_on_axis, place_in_pencil = work.ranks[POINTS], work.ranks[LINES]
    for place in range(len(work.point_at)):
        place_on_axis[tables.neighbours[LINES, axis, place]] = place
        place_in_pencil[tables.neighbours[POINTS, fixed, place]] = place
    to_fixed, to_point, to_source = join[fixed], join[point], join[source]
    for z in range(len(images)):
        if (z != point) & (z != fixed):
            work.point_at[place_on_axis[on_axis[to_point[z]]], place_in_pencil[to_fixed[z]]] = z
    for z in range(len(images)):
        images[z] = work.point_at[
            place_on_axis[on_axis[to_source[z]]], place_in_pencil[to_fixed[z]]
        ]


@kernel
def _count_for_flag(tables: Tables, centre: int, axis: int, source: int, work: _Workspace) -> int:
    """Count the source's orbit. The elations form a group, so few need checking in full."""
    ray, images = tables.neighbours[LINES, tables.join_meet[POINTS, centre, source]], work.images[0]
    for target in ray:
        work.in_orbit[target] = (target == centre) | (target == source)
    count = 1
    for target in ray:
        if work.is_candidate[target] and not work.in_orbit[target]:
            elation = _Elation(tables, centre, axis, source, int64(target))
            if elation.keeps_some_triples() and elation.is_collineation(images):
                count += _extend_orbit(ray, images, work.in_orbit)
    return count


@kernel
def _extend_orbit(ray: UInt16Array, images: UInt16Array, in_orbit: BoolArray) -> int:
    """Close `in_orbit` under one more elation, and return how many points are new."""
    new = 0
    for start in ray:
        point = start
        while in_orbit[point] and not in_orbit[images[point]]:
            point, new = images[point], new + 1
            in_orbit[point] = True
    return new
