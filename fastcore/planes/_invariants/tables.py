"""A plane as the invariants take it: verified, made projective, and with joins and meets tabulated.

The tables describe its incidence graph. An *element* is a point or a line: a vertex. Its *side* of
that bipartite graph is 0 for a point and 1 for a line, and comes first in every index. Its
*neighbours* are the elements incident with it. A *flag* is an incident point and line.
"""

import os
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, UInt8Array, UInt16Array, UInt64Array
from fastcore._core.compiler.jit import kernel
from fastcore.planes._geometry.by_table import TableGeometry, pencils_of
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._input import MalformedError, as_int32, lines_of
from fastcore.planes._plane import Plane
from fastcore.planes._shape import Shape

POINTS, LINES = SIDES = 0, 1
NOT_INCIDENT = 0
Poll: TypeAlias = Callable[[], object]
"""What is called between short steps, to report progress and to let the user cancel."""


class Tables(NamedTuple):
    """The incidence graph, with colours: numbers that isomorphisms keep, set by `colouring.py`."""

    neighbours: UInt16Array
    """[side, element, i]"""
    join_meet: UInt16Array
    """[side, element, other]: the line that joins two points, or the point where two lines meet."""
    flags: UInt8Array
    """[side, element, one of the other side]: `NOT_INCIDENT`, or the flag's number of elations."""
    pair_colours: UInt16Array
    """[side, element, other]"""
    colours: UInt64Array
    """[side, element]"""
    is_affine: bool
    """Whether maps must fix the last line, which is then the line at infinity."""


def table_bytes(q: int) -> int:
    """Return the memory that it takes to tabulate and colour a plane of this order."""
    return 12 * (q * q + q + 1) ** 2


def tables_of(lines: Int32Array, *, is_affine: bool) -> Tables:
    """Tabulate a projective plane, in 10 bytes for each pair of points."""
    n, shape = len(lines), Shape(lines.shape[1] - 1, affine=False)
    checks.memory(f"the tables of {shape}", table_bytes(shape.order))
    tables = Tables(
        neighbours=np.array([pencils_of(lines, shape), lines], np.uint16),
        join_meet=np.zeros((2, n, n), np.uint16),
        flags=np.zeros((2, n, n), np.uint8),
        pair_colours=np.zeros((2, n, n), np.uint16),
        colours=np.zeros((2, n), np.uint64),
        is_affine=is_affine,
    )
    for side in SIDES:
        _fill_flags_and_joins(tables, side)
    return tables


@kernel
def _fill_flags_and_joins(tables: Tables, side: int) -> None:
    for element, neighbours in enumerate(tables.neighbours[side]):
        join_meet = tables.join_meet[side, element]
        for neighbour in neighbours:
            tables.flags[side, element, neighbour] = 1
            for other in tables.neighbours[1 - side, neighbour]:
                join_meet[other] = neighbour


def verified_geometry(name: str, plane: object) -> Geometry:
    """Return the geometry of a `Plane`, a table or an incidence matrix. Refuse what is no plane."""
    if isinstance(plane, str | os.PathLike):
        raise TypeError(f"{name} is the name of a file, not a plane; use read_plane")
    try:
        geometry = (
            plane if isinstance(plane, Plane) else Plane(as_int32(lines_of(plane)))
        )._geometry
    except MalformedError as error:
        raise ValueError(f"{name} is not a plane: {error}") from None
    if isinstance(geometry, TableGeometry):
        geometry.require_plane(name)
    return geometry


def projective_geometry(plane: object) -> Geometry:
    """Do as `verified_geometry` does, and refuse an affine plane."""
    if (geometry := verified_geometry("this", plane)).shape.affine:
        raise ValueError("plane must be projective, and this one is affine; take its .completion()")
    return geometry
