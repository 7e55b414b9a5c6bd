"""Reading and writing a plane, in whichever format."""

import os

from fastcore._core import checks
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._io import matrices, rows
from fastcore.planes._plane import Plane


def read_plane(path: str | os.PathLike[str], *, sheet: str | None = None) -> Plane:
    """Read a plane from a file. This checks its shape; `verify` checks the rest.

    Parameters
    ----------
    path : str or Path
        A table with a line of the plane on each row, its points numbered from 0 or from 1, or a
        0/1 incidence matrix. Rows may wrap, and may have titles, a header and running labels.
        Also Matrix Market, SciPy's ``.npz`` and NumPy's ``.npy``.
    sheet : str, optional
        The sheet to read, if a workbook has several tables.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.write_plane(planes.projective_plane(4), "plane.txt")
    >>> planes.read_plane("plane.txt")
    Plane(a projective plane of order 4: 21 points, 21 lines)
    """
    path = checks.path("path", path)
    checks.memory(f"reading {path}", 2 * path.stat().st_size)
    if (lines := matrices.read(path)) is None:
        lines = rows.read(path, sheet)
    if lines.min() > 0:
        lines -= 1
    return Plane._of(TableGeometry.of(lines))


def write_plane(plane: Plane, path: str | os.PathLike[str]) -> None:
    """Write a plane, whole or not at all: a line a row, with points from 0.

    Parameters
    ----------
    plane : Plane
    path : str or Path
        Its suffix chooses .csv, .tsv, .json, .xlsx or .npy, or for the incidence matrix .mtx or
        .npz; any other gives text with spaces.

    Examples
    --------
    >>> from pathlib import Path
    >>> from fastcore import planes
    >>> planes.write_plane(planes.projective_plane(2), "fano.csv")
    >>> Path("fano.csv").read_text().split()[:3]
    ['0,2,4', '1,3,4', '0,3,5']
    """
    if not isinstance(plane, Plane):
        raise TypeError(f"plane must be a Plane, not {checks.show(plane)}")
    path = checks.path("path", path)
    if path.suffix.lower() in matrices.SUFFIXES:
        matrices.write(plane, path)
    else:
        rows.write(plane.lines, path)
