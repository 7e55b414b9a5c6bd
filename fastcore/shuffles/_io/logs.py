"""Streaming a log of shuffles."""

import io
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore._core.text import fault
from fastcore.shuffles._io.batches import (
    Batch,
    from_array,
    require_width,
    rows_a_batch,
    with_columns,
)
from fastcore.shuffles._io.layout import Expected, Layout


def read_log(
    path: str | os.PathLike[str],
    *,
    columns: tables.Columns | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> LabelArray:
    """Read a whole log into memory, without its titles, header and other columns.

    `audit` streams a log instead.

    Parameters
    ----------
    path : str or Path
        Text, CSV, JSON, JSON Lines, xlsx or .npy, with a shuffle on each row. It may be gzipped.
    columns : str or list, optional
        The columns that count: headings, or numbers from 1 and ranges such as "3-54" or "3-".
    separator : str, optional
        What stands between cells; "" if each character is one.
    encoding : str, optional
        Needed for an old encoding other than Windows-1252, or when an error asks for it.
    sheet : str, optional
        Which table to read, if a workbook, JSON or text file holds several.

    Returns
    -------
    ndarray
        A shuffle a row, with the labels as written: int64 if all are whole numbers, else text.

    Examples
    --------
    >>> from pathlib import Path
    >>> from fastcore import shuffles
    >>> _ = Path("log.csv").write_text("run,a,b,c\\n1,AS,KH,2D\\n2,KH,2D,AS\\n3,AS,2D,KH\\n")
    >>> shuffles.read_log("log.csv").tolist()
    [['AS', 'KH', '2D'], ['KH', '2D', 'AS'], ['AS', '2D', 'KH']]
    """
    path = checks.path("path", path)
    checks.memory(f"reading {path}", 8 * path.stat().st_size, "audit streams it instead")
    parts: list[LabelArray] = []
    options = tables.Options.check(
        columns=columns, separator=separator, encoding=encoding, sheet=sheet
    )
    size = 0
    with tables.opened(path) as source:
        for batch in from_log(source, options, Expected(), []):
            require_width(batch, parts[0].shape[1] if parts else None, str(path))
            parts.append(_compact(np.asarray(batch.rows)))
            size += parts[-1].size * max(8, parts[-1].itemsize)  # A packed file's size said little.
            checks.memory(f"reading {path}", size, "audit streams it instead")
    if not parts:
        raise fault(str(path), None, "it holds no shuffles")
    is_whole = all(np.can_cast(part.dtype, np.int64) for part in parts)
    return np.concatenate(parts, dtype=np.int64 if is_whole else None)


def _compact(part: LabelArray) -> LabelArray:
    """Narrow integers that fit, since filling fresh memory costs nearly as much as parsing."""
    if np.can_cast(part.dtype, np.int64) and 0 <= part.min() <= part.max() < 2**16:
        return part.astype(np.uint16)
    return part


def from_log(
    source: tables.Source, options: tables.Options, expected: Expected, notes: list[str]
) -> Iterator[Batch]:
    """Yield the shuffles of an open log. `notes` are kept up to date with how it was read."""
    if source.stream.peek(len(np.lib.format.MAGIC_PREFIX)).startswith(np.lib.format.MAGIC_PREFIX):
        notes[:] = ["read as a NumPy array"]
        for batch in _from_npy(source.stream, source.name):
            yield with_columns(batch, options, source.name)
        return
    layout = Layout(tables.read_table(source, options), options, expected)
    for batch in layout.batches():
        notes[:] = layout.notes()
        yield batch
    notes[:] = layout.notes()


def _from_npy(stream: "io.BufferedReader[Any]", source: str) -> Iterator[Batch]:
    """Read an array a part at a time; mapping the file would count all of it as memory in use."""
    formats = np.lib.format
    try:
        is_first_version = formats.read_magic(stream)[0] == 1
        read = formats.read_array_header_1_0 if is_first_version else formats.read_array_header_2_0
        shape, by_columns, dtype = read(stream)
    except (ValueError, IndexError) as error:
        raise fault(source, None, f"this is not a readable .npy file ({error})") from None
    shape = (1, *shape) if len(shape) == 1 else shape
    if len(shape) != 2 or 0 in shape or dtype.kind not in "iufUS":
        cause = f"it must hold numbers or text, a shuffle a row, not {dtype} of shape {shape}"
        raise fault(source, None, cause)
    count, n = shape
    step = count if by_columns else rows_a_batch(n)
    checks.memory(f"reading {source}", step * n * dtype.itemsize, "save it in C order")
    for start in range(0, count, step):
        size = min(step, count - start) * n * dtype.itemsize
        data = np.empty(size, np.uint8)
        if stream.readinto(data.data) < size:
            raise fault(source, None, f"the file is cut short of its {count:,} rows")
        rows = np.frombuffer(data, dtype).reshape((-1, n), order="F" if by_columns else "C")
        if dtype.kind == "f" and (np.abs(rows) < 2**53).all() and (rows % 1 == 0).all():
            rows = rows.astype(np.int64)
        yield from from_array(rows.astype(str) if dtype.kind == "S" else rows)
