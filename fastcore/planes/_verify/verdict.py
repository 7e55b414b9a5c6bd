"""`verify`: check each line alone, then look for a bad pair, two lines that share two points."""

from dataclasses import dataclass

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import Int32Array, WholeArray, is_sealed
from fastcore._core.compiler.jit import kernel
from fastcore._run import Progress, first_found
from fastcore.planes._input import MalformedError, as_int32, lines_of
from fastcore.planes._shape import Shape, misfit, shape_of
from fastcore.planes._verify import bad_pairs, coordinates

_MAX_AUTO_EXACT = 128
_MIN_BY_COORDINATES = 23  # Below this order, the bit sets take less time than setting up.


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether something is a plane. It is true when it is one.

    Attributes
    ----------
    ok : bool
    method : {"exact", "random"}
    error_bound : float
        The chance that the method passes something that is no plane. A failure is certain.
    reason : str
        The answer in words, with lines and points counted from 0.
    witness : tuple of int or None
        Two lines that share several points (affine: two points that lie on several lines), or one
        malformed line. None for a plane, and for a table with the shape of none.
    seed : int or None
        For the random method: pass it as ``rng=`` to repeat the check.

    Examples
    --------
    >>> from fastcore import planes
    >>> lines = planes.projective_plane(3).lines.copy()
    >>> lines[5, 0] = 0
    >>> planes.verify(lines)
    Verdict(not a plane, exact: lines 0 and 5 both hold points 0 and 3)
    """

    ok: bool
    method: str
    error_bound: float
    reason: str
    witness: tuple[int, ...] | None = None
    seed: int | None = None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"Verdict({'ok' if self.ok else 'not a plane'}, {self.method}: {self.reason})"


def verify(
    plane: object,
    *,
    method: str = "auto",
    affine: bool | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    progress: Progress = False,
) -> Verdict:
    """Check that something is a projective or affine plane, trusting nothing about its origin.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        A table laid out like `Plane.lines`, or an incidence matrix of lines by points: sparse, or
        dense with only 0 and 1.
    method : {"auto", "exact", "random"}
        "exact" is a proof: in O(q³) time for a Desarguesian plane, and otherwise by comparing all
        pairs of lines. "random" is Freivalds' check, which takes O(q³) time and errs with
        probability 2**-64. "auto" is exact up to order 128.
    affine : bool, optional
        Insist on one kind of plane. By default the shape decides.
    rng : int or numpy.random.Generator, optional
        The seed of the random method, or where to draw it.
    workers, progress
        See `fastcore.montecarlo.run_chunks`.

    References
    ----------
    Freivalds, "Probabilistic machines can use less running time", 1977.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.verify(planes.projective_plane(9))
    Verdict(ok, exact: a projective plane of order 9)
    """
    method = checks.choice("method", method, ("auto", "exact", "random"))
    affine = None if affine is None else checks.flag("affine", affine)
    seed = philox.seed_from(rng)
    try:
        given = lines_of(plane)
        if not (shape := shape_of(len(given), given.shape[1], affine)):
            raise MalformedError(misfit(len(given), given.shape[1], affine))
        if method == "auto":
            method = "exact" if shape.order <= _MAX_AUTO_EXACT else "random"
        lines = as_int32(given)
        if callable(progress) and not is_sealed(lines) and np.may_share_memory(lines, given):
            checks.memory("copying plane, which progress could change,", lines.nbytes)
            lines = lines.copy()
        if (line := find_malformed_line(lines, shape, workers)) is not None:
            raise MalformedError(_describe_malformed(given[line], line, shape), line)
    except MalformedError as error:
        return Verdict(
            ok=False,
            method="exact" if method == "auto" else method,
            error_bound=0.0,
            reason=str(error),
            witness=None if error.line is None else (error.line,),
        )
    if method == "exact":
        bad_pair = _find_bad_pair_exactly(lines, shape, workers, progress)
        bound, seed_used = 0.0, None
    else:
        bad_pair = bad_pairs.at_random(lines, shape, seed, workers=workers, progress=progress)
        bound, seed_used = bad_pairs.ERROR_BOUND, seed
    if bad_pair is None:
        return Verdict(True, method, error_bound=bound, reason=str(shape), seed=seed_used)
    reason, witness = _explain(bad_pair, lines, shape)
    return Verdict(False, method, error_bound=0.0, reason=reason, witness=witness, seed=seed_used)


def _find_bad_pair_exactly(
    lines: Int32Array, shape: Shape, workers: int | None, progress: Progress
) -> bad_pairs.BadPair | None:
    q = shape.order
    if q >= _MIN_BY_COORDINATES and coordinates.prove(
        lines, shape, workers=workers, progress=progress
    ):
        return None
    bad_pair = None
    if q > _MAX_AUTO_EXACT:  # A bad pair found at random is as certain, and takes no hours.
        bad_pair = bad_pairs.at_random(lines, shape, 0, workers=workers, progress=progress)
    return bad_pair or bad_pairs.by_bit_sets(lines, shape, workers=workers, progress=progress)


def _explain(
    bad_pair: bad_pairs.BadPair, lines: Int32Array, shape: Shape
) -> tuple[str, tuple[int, int]]:
    """Return a verdict's reason and witness."""
    first, second = sorted(bad_pair)
    a, b = np.intersect1d(lines[first], lines[second])[:2].tolist()
    reason = f"lines {first} and {second} both hold points {a} and {b}"
    return reason, (a, b) if shape.affine else (first, second)


def find_malformed_line(lines: Int32Array, shape: Shape, workers: int | None) -> int | None:
    """Return the first line that repeats a point or has one out of range, if any does."""

    def search(start: int, stop: int) -> int | None:
        line = _first_malformed(lines, start, stop, np.zeros(shape.points, np.int32))
        return line if line >= 0 else None

    return first_found(search, len(lines), chunk=bad_pairs.rows_per_chunk(lines), workers=workers)


def _describe_malformed(points: WholeArray, line: int, shape: Shape) -> str:
    """Say what is wrong with the points of a malformed line."""
    for point in points.tolist():
        if not 0 <= point < shape.points:
            hint = " (points must count from 0)" if point == shape.points else ""
            where = f"outside 0 to {shape.points - 1}{hint}"
            return f"line {line} holds point {checks.show(point)}, {where}"
    names, counts = np.unique(points, return_counts=True)
    return f"line {line} repeats point {names[counts.argmax()]}"


@kernel
def _first_malformed(lines: Int32Array, start: int, stop: int, last_seen: Int32Array) -> int:
    for i in range(start, stop):
        line = lines[i]
        is_unsorted = np.int32(0)
        for j in range(len(line) - 1):
            is_unsorted = np.int32(is_unsorted | (line[j] >= line[j + 1]))
        if is_unsorted or line[0] < 0 or line[-1] >= len(last_seen):  # A sorted line has no repeat.
            for point in line:
                if not 0 <= point < len(last_seen) or last_seen[point] == i + 1:
                    return i
                last_seen[point] = i + 1
    return -1
