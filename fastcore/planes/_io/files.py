"""Reading and writing a plane, in whichever format."""

import os
from pathlib import Path

from fastcore._core import checks, suffixes
from fastcore._core.text import fault
from fastcore._tables.formats import read_table
from fastcore._tables.options import Options, Selection, check_options
from fastcore._tables.streams import opened
from fastcore._tables.writing import write_table
from fastcore.errors import FormatError
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._io import alist, graphs, matrices
from fastcore.planes._io.rows import Found, read_rows
from fastcore.planes._plane import Plane


def read_plane(
    path: str | os.PathLike[str],
    *,
    columns: Selection | None = None,
    rows: Selection | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Plane:
    """Read a plane from a file. This checks its shape; `verify` checks the rest.

    The plane's `notes` say how the file was read, and its `labels` what the file calls each point.

    Parameters
    ----------
    path : str or Path
        A table with a line of the plane on each row, its points numbered from 0 or from 1 or
        named, or an incidence matrix. Rows may wrap, and may have titles, a header and labels.
        Also alist, Matrix Market, SciPy's ``.npz`` and NumPy's ``.npy``.
    columns, rows, separator, encoding, sheet : optional
        How to read a table, where it leaves doubt. See the manual's page on reading files.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.write_plane(planes.projective_plane(4), "plane.txt")
    >>> planes.read_plane("plane.txt")
    Plane(a projective plane of order 4: 21 points, 21 lines)
    """
    path = checks.path("path", path)
    options = check_options(
        columns=columns, rows=rows, separator=separator, encoding=encoding, sheet=sheet
    )
    checks.memory(f"reading {path}", 2 * path.stat().st_size)
    try:
        lines, notes, first, names = matrices.read(path) or _read_table(path, options)
    except FormatError:
        if path.suffix.lower() not in suffixes.GRAPH:
            raise
        cause = "graphs are written for nauty, and not read back; keep the plane as .txt too"
        raise fault(str(path), None, cause) from None
    if lines.min() > 0:
        lines -= 1
        first += 1
        notes.append("took the points to count from 1")
    geometry = TableGeometry.of(lines)
    return Plane._of(geometry, notes, names or range(first, first + geometry.shape.points))


def _read_table(path: Path, options: Options) -> Found:
    with opened(path) as source:
        table = read_table(source, options)
        if alist.fits(table.head):
            return Found(alist.read(table), ["read as alist", *table.notes], first=1)
        found = read_rows(table, options)
        return found._replace(notes=[f"read as {table.form}", *found.notes])


def write_plane(plane: Plane, path: str | os.PathLike[str]) -> None:
    """Write a plane, whole or not at all: a line a row, with points from 0.

    Parameters
    ----------
    plane : Plane
    path : str or Path
        Its suffix chooses .csv, .tsv, .json, .xlsx or .npy, or for the incidence matrix .alist,
        .mtx or .npz. For nauty it may be .g6, .s6 or .dre, and for GAP's DESIGN package .g. That of
        another format is refused, and any other gives text with spaces.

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
    suffixes.check_suffix(path, suffixes.PLANE)
    if path.suffix.lower() in matrices.SUFFIXES:
        matrices.write(plane, path)
    elif path.suffix.lower() in graphs.WRITERS:
        graphs.write(plane, path)
    elif path.suffix.lower() == alist.SUFFIX:
        write_table(path, alist.rows_of(plane))
    else:
        write_table(path, ([*map(str, line.tolist())] for line in plane.lines))
