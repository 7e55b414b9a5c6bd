"""Deciding whether something is a plane."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.jit import Array
from fastcore._run import Progress
from fastcore.planes import _faults
from fastcore.planes._input import MalformedError, as_int32, lines_of
from fastcore.planes._shape import Shape, misfit, shape_of

_MAX_AUTO_EXACT = 128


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
    plane: Any,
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
        "exact" is a proof that compares all pairs of lines. "random" takes O(q³) time and errs
        with probability 2**-64. "auto" is exact up to order 128.
    affine : bool, optional
        Insist on one kind of plane. By default the shape decides.
    rng : int or numpy.random.Generator, optional
        The seed of the random method, or where to draw it.
    workers, progress
        See `fastcore.montecarlo.run_chunks`.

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
        if (line := _faults.malformed_line(lines, shape, workers)) is not None:
            raise MalformedError(_flaw(given[line], line, shape), line)
    except MalformedError as error:
        witness = None if error.line is None else (error.line,)
        return Verdict(False, "exact" if method == "auto" else method, 0.0, str(error), witness)
    if method == "exact":
        clash, bound, used = _faults.clash_exactly(lines, shape, workers, progress), 0.0, None
    else:
        clash = _faults.clash_at_random(lines, shape, seed, workers, progress)
        bound, used = 2.0**-64, seed
    if clash is None:
        return Verdict(True, method, bound, str(shape), None, used)
    first, second = sorted(clash)
    a, b = np.intersect1d(lines[first], lines[second])[:2].tolist()
    reason = f"lines {first} and {second} both hold points {a} and {b}"
    return Verdict(False, method, 0.0, reason, (a, b) if shape.affine else (first, second), used)


def _flaw(points: Array, line: int, shape: Shape) -> str:
    for point in points.tolist():
        if not 0 <= point < shape.points:
            hint = " (points must count from 0)" * (point == shape.points)
            where = f"outside 0 to {shape.points - 1}{hint}"
            return f"line {line} holds point {checks.show(point)}, {where}"
    names, counts = np.unique(points, return_counts=True)
    return f"line {line} repeats point {names[counts.argmax()]}"
