"""The proof in O(q³): give the points coordinates, and find every line to be y = mx + b.

Sums and products are read off the table itself, so no code of the builders is trusted. The
argument is in ``docs/planes.md``.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import (
    BoolArray,
    Int32Array,
    Int64Array,
    UInt8Array,
    UInt16Array,
    UInt32Array,
)
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._run import Progress, first_found, run_chunks
from fastcore.planes._shape import Shape
from fastcore.planes._verify import bad_pairs

_UNSET = 2**16 - 1


class Ring(NamedTuple):
    """Addition and multiplication tables on 0 to q - 1, which are not assumed to obey any law.

    Each law is checked in about q² log q steps.
    """

    sums: UInt16Array
    products: UInt16Array

    def makes_a_plane(self) -> bool:
        """Say whether the lines y = mx + b meet at most once each.

        They do if + is an abelian group, each x → mx is additive, and no two agree but at 0.
        """
        sums, products = self
        elements = np.arange(len(sums))
        if not ((sums[0] == elements).all() and (sums == sums.T).all() and _are_permutations(sums)):
            return False
        if not _are_permutations(products.T[1:]) or (generators := self._generators()) is None:
            return False
        return all(
            np.array_equal(products[:, sums[g]], sums[products[:, g, np.newaxis], products])
            for g in generators
        )

    def is_field(self) -> bool:
        """Say whether a ring that `makes_a_plane` is commutative and associative, with a 1."""
        products = self.products
        if not ((products == products.T).all() and (products[1] == np.arange(len(products))).all()):
            return False
        return all(
            np.array_equal(products[products[g]], products[g][products])
            for g in self._generators() or ()
        )

    def _generators(self) -> list[int] | None:
        """Return elements whose sums give all others, or None if + is not associative.

        This is F. W. Light's associativity test: the g with (x + g) + y = x + (g + y) for all x and
        y are closed under +, so only generators need checking. Each at least doubles the subgroup.
        """
        sums, generators = self.sums, []
        is_reached = np.arange(len(sums)) == 0
        while not is_reached.all():
            g = int(is_reached.argmin())
            if not np.array_equal(sums[sums[g]], sums[:, sums[g]]):
                return None
            generators.append(g)
            coset = np.flatnonzero(is_reached)
            while not is_reached[(coset := sums[g, coset])[0]]:
                is_reached[coset] = True
        return generators


def _are_permutations(rows: UInt16Array) -> bool:
    return bool((np.sort(rows, kind="stable") == np.arange(rows.shape[1])).all())


class Coordinates(NamedTuple):
    """Each point's x and y, in a ring. At infinity x is q, and y the slope, or q if vertical."""

    ring: Ring
    x: Int64Array
    y: Int64Array


class _Frame(NamedTuple):
    """A coordinate frame: an origin, its pencil of lines, and three parallel classes."""

    origin: int
    pencil: Int64Array
    verticals: Int64Array
    horizontals: Int64Array
    diagonals: Int64Array
    is_finite: BoolArray
    """For each point, whether it is off the line at infinity, which is line 0 if there is one."""


def prove(
    lines: Int32Array, shape: Shape, *, workers: int | None, progress: Progress = False
) -> Coordinates | None:
    """Return coordinates that prove some well-formed lines a plane, if there are any such.

    Every Desarguesian plane has them. A table for which this gives None may still be a plane.
    """
    if not (frame := _find_frame(lines, shape, workers)):
        return None
    if not (found := _read_coordinates(lines, shape, frame)) or not found.ring.makes_a_plane():
        return None
    return found if _are_linear(lines, shape, frame, found, workers, progress) else None


def _read_coordinates(lines: Int32Array, shape: Shape, frame: _Frame) -> Coordinates | None:
    """Read coordinates, products and sums off the lines of the frame, trusting none of them."""
    q, is_finite = shape.order, frame.is_finite
    named = np.concatenate([frame.pencil, frame.verticals, frame.horizontals, frame.diagonals])
    if (is_finite[lines[named]].sum(axis=1) != q).any():
        return None

    def finite_part(some: Int64Array) -> Int32Array:
        return np.asarray(lines[some][is_finite[lines[some]]].reshape(len(some), q))

    verticals, horizontals, diagonals = map(
        finite_part, (frame.verticals, frame.horizontals, frame.diagonals)
    )
    x, y = np.full((2, shape.points), q)
    y[_from_origin(horizontals, frame.origin)] = np.arange(q)[:, np.newaxis]
    x[verticals] = np.arange(q)[:, np.newaxis]
    if not _is_grid(x[is_finite], y[is_finite], q):
        return None
    diagonal = _from_origin(diagonals, frame.origin)[0]  # It is to be y = x.
    renumbered = np.full(q + 1, q)
    renumbered[x[diagonal]] = y[diagonal]
    x = renumbered[x]
    if not _is_grid(x[is_finite], y[is_finite], q) or x[frame.origin] != 0:
        return None
    sloping = frame.pencil[~np.isin(frame.pencil, frame.verticals)]
    if len(sloping) != q:
        return None
    products, sums = (_graphs(x[part], y[part]) for part in (finite_part(sloping), diagonals))
    if not shape.affine:
        y[lines[sloping][~is_finite[lines[sloping]]]] = products[:, 1]
    products, sums = products[np.argsort(products[:, 1])], sums[np.argsort(sums[:, 0])]
    return Coordinates(Ring(sums, products), x, y)


def _from_origin(parallels: Int32Array, origin: int) -> Int32Array:
    """Rotate a parallel class so that its line through the origin is first."""
    return np.roll(parallels, -(parallels == origin).any(axis=1).argmax(), axis=0)


def _is_grid(x: Int64Array, y: Int64Array, q: int) -> bool:
    return bool(max(x.max(), y.max()) < q and np.count_nonzero(np.bincount(x * q + y)) == q * q)


def _graphs(x: Int64Array, y: Int64Array) -> UInt16Array:
    """Return each line's y by its x, and 0 where it has none."""
    graphs = np.zeros(x.shape, np.uint16)
    np.put_along_axis(graphs, x, y, axis=1)
    return graphs


class _Job(NamedTuple):
    lines: Int32Array
    has_no_slope: BoolArray
    xy: UInt32Array
    sums: UInt16Array
    products: UInt16Array
    differences: UInt16Array
    """``differences[b, v + b]`` is v."""
    equations: Int32Array
    """Filled in with each line's mq + b."""


def _are_linear(
    lines: Int32Array,
    shape: Shape,
    frame: _Frame,
    found: Coordinates,
    workers: int | None,
    progress: Progress,
) -> bool:
    """Say whether each pair (m, b) has one line, besides the verticals and the one at infinity."""
    has_no_slope = np.zeros(len(lines), bool)
    has_no_slope[frame.verticals] = True
    has_no_slope[0] |= not shape.affine
    sums, products = found.ring
    differences = np.argsort(sums, kind="stable").astype(np.uint16)
    xy, equations = (found.x << 16 | found.y).astype(np.uint32), np.empty(len(lines), np.int32)
    job = _Job(lines, has_no_slope, xy, sums, products, differences, equations)

    def search(start: int, stop: int) -> bool | None:
        return _has_nonlinear_line(job, start, stop, np.empty(len(sums) + 1, np.uint16)) or None

    chunk = bad_pairs.rows_per_chunk(lines)
    if first_found(search, len(lines), chunk=chunk, workers=workers, progress=progress):
        return False
    return bool(np.count_nonzero(np.bincount(equations[~has_no_slope])) == shape.order**2)


@kernel
def _has_nonlinear_line(job: _Job, start: int, stop: int, graph: UInt16Array) -> bool:
    """Tabulate each line's y by x, and compare with the y = mx + b that fits x = 0 and 1."""
    q, xy = len(job.sums), job.xy
    for i in range(start, stop):
        if job.has_no_slope[i]:
            continue
        graph[:] = _UNSET
        for point in job.lines[i]:
            both = xy[uint64(np.uint32(point))]
            graph[uint64(both >> 16)] = both
        if graph[0] == _UNSET or graph[1] == _UNSET:
            return True
        b, m = graph[0], job.differences[graph[0], graph[1]]
        plus_b, times_m, wrong = job.sums[b], job.products[m], 0
        for x in range(q):
            wrong |= graph[x] ^ plus_b[times_m[x]]
        if wrong or (job.lines.shape[1] > q and graph[q] != m):
            return True
        job.equations[i] = m * q + b
    return False


def _find_frame(lines: Int32Array, shape: Shape, workers: int | None) -> _Frame | None:
    """Find an origin and three classes of parallels, unless their sizes show it is no plane."""
    is_finite, q = np.ones(shape.points, bool), shape.order
    is_finite[[] if shape.affine else lines[0]] = False
    origin = int(is_finite.argmax())
    if shape.affine:
        pencil = np.flatnonzero(_lines_holding(lines, [origin] * 4, workers))
        classes = _parallels(lines, pencil[:3], shape, workers)
    else:
        held = _lines_holding(lines, [*lines[0, :3].tolist(), origin], workers)
        held[0] = 0
        *classes, pencil = (np.flatnonzero(held >> bit & 1) for bit in range(4))
    if len(pencil) != q + 1 or any(len(parallels) != q for parallels in classes):
        return None
    verticals, horizontals, diagonals = classes
    return _Frame(origin, pencil, verticals, horizontals, diagonals, is_finite)


def _lines_holding(lines: Int32Array, points: list[int], workers: int | None) -> UInt8Array:
    """Give each line a bit for each of four points that it holds."""
    held, sought = np.empty(len(lines), np.uint8), np.array(points, np.int32)

    def search(_: None, start: int, stop: int) -> None:
        _mark_points_held(lines[start:stop], sought, held[start:stop])

    run_chunks(search, None, len(lines), chunk=bad_pairs.rows_per_chunk(lines), workers=workers)
    return held


def _parallels(
    lines: Int32Array, axes: Int64Array, shape: Shape, workers: int | None
) -> list[Int64Array]:
    """Return, for each axis, itself and the lines that miss it."""
    axes_through, met = np.zeros(shape.points, np.uint8), np.empty(len(lines), np.uint8)
    for bit, axis in enumerate(axes.tolist()):
        axes_through[lines[axis]] |= 1 << bit

    def search(_: None, start: int, stop: int) -> None:
        _mark_axes_met(lines[start:stop], axes_through, met[start:stop])

    run_chunks(search, None, len(lines), chunk=bad_pairs.rows_per_chunk(lines), workers=workers)
    return [np.append(axis, np.flatnonzero(~met >> bit & 1)) for bit, axis in enumerate(axes)]


@kernel
def _mark_points_held(lines: Int32Array, sought: Int32Array, held: UInt8Array) -> None:
    a, b, c, d = sought[0], sought[1], sought[2], sought[3]
    for i in range(len(lines)):
        line, bits = lines[i], np.int32(0)  # Narrow, so that a SIMD vector holds more.
        for j in range(len(line)):
            point = line[j]
            here = (point == a) | (point == b) << 1 | (point == c) << 2 | (point == d) << 3
            bits = np.int32(bits | here)
        held[i] = bits


@kernel
def _mark_axes_met(lines: Int32Array, axes_through: UInt8Array, met: UInt8Array) -> None:
    for i in range(len(lines)):
        bits = 0
        for point in lines[i]:
            bits |= axes_through[uint64(np.uint32(point))]
        met[i] = bits
