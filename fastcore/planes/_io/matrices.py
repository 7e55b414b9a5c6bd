"""Planes in the formats of numerical software: Matrix Market, SciPy's .npz and NumPy's .npy."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from fastcore._core import checks, files
from fastcore._core.text import fault
from fastcore._tables.streams import Limit, Source, decoded, opened
from fastcore.errors import FormatError, LimitError
from fastcore.planes._input import MalformedError, lines_of
from fastcore.planes._io.rows import Found
from fastcore.planes._plane import Plane

SUFFIXES = (".mtx", ".npz", ".npy")
_LIMIT = Limit(2**31, "a packed matrix")
_MATRIX_MARKET = "Matrix Market"  # It counts from 1.
_BANNER = b"%%matrixmarket"


def write(plane: Plane, path: Path) -> None:
    """Write the incidence matrix, or for .npy the lines."""
    import scipy.io
    import scipy.sparse

    if path.suffix.lower() == ".npy":
        files.write_array(path, plane.lines)
        return
    matrix = plane.incidence()
    matrix.sum_duplicates()
    if matrix.nnz < plane.lines.size:
        raise ValueError("a line has a point twice, which no incidence matrix can show; write .npy")
    with files.replacing(path) as stream:
        if path.suffix.lower() == ".npz":
            scipy.sparse.save_npz(stream, matrix)
        else:
            checks.memory(f"writing {path}", 32 * plane.lines.size, "write .npy instead")
            scipy.io.mmwrite(stream, matrix, "lines by points", symmetry="general")


def read(path: Path) -> Found | None:
    """Return the lines in a file of one of these formats, and a note; None for any other."""
    if not path.is_file():
        return None
    try:
        if (found := _load(path)) is None:
            return None
        matrix, form = found
        lines = np.array(Plane(lines_of(matrix)).lines)
        return Found(lines, [f"read as {form}"], first=int(form == _MATRIX_MARKET))
    except (FormatError, LimitError, PermissionError):
        raise
    except MalformedError as error:
        raise fault(str(path), None, f"as an incidence matrix, {error}") from None
    except Exception as error:  # Damaged archives fail in too many ways to list.
        raise fault(str(path), None, f"this is not a readable plane ({error})") from None


def _load(path: Path) -> tuple[Any, str] | None:
    with opened(path) as source:
        start, is_packed = source.stream.peek()[:256], bool(source.notes)
    is_array = start.startswith(np.lib.format.MAGIC_PREFIX)
    if is_array and not is_packed:
        return np.load(path, mmap_mode="r"), "a NumPy array"
    if is_array or _BANNER in start.replace(b"\0", b"").lower():
        with opened(path, _LIMIT if is_packed else None) as source:
            if is_array:
                return np.load(io.BytesIO(source.stream.read())), "a NumPy array"
            return _load_matrix_market(source), _MATRIX_MARKET
    if not start.startswith(b"PK") or is_packed:
        return None
    import scipy.sparse

    with zipfile.ZipFile(path) as archive:
        if not any(name.endswith(".npy") for name in archive.namelist()):
            return None
        checks.memory(f"reading {path}", 3 * sum(member.file_size for member in archive.infolist()))
        if len(archive.namelist()) == 1:
            return np.load(archive.open(archive.namelist()[0])), "a NumPy array"
    matrix = scipy.sparse.load_npz(path)
    if hasattr(matrix, "check_format"):  # SciPy trusts the indices otherwise.
        matrix.check_format(full_check=True)
    return matrix, "a SciPy matrix"


def _load_matrix_market(source: Source) -> Any:
    """Read integers as reals, since SciPy would cut an entry such as 1.5 down to 1."""
    import scipy.io

    banner, rest = "".join(decoded(source)).lstrip().split("\n", 1)
    text = f"{re.sub('(?i)integer', 'real', banner)}\n{rest}".encode()
    checks.memory(f"reading {source.name}", 24 * scipy.io.mminfo(io.BytesIO(text))[2])
    return scipy.io.mmread(io.BytesIO(text), spmatrix=False)
