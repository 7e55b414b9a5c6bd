"""Streaming a log of shuffles."""

import io
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore._core.text import counted, fault
from fastcore._tables.cells import Batch
from fastcore._tables.columns import named_columns
from fastcore._tables.formats import read_table
from fastcore._tables.options import Options, Selection, check_options
from fastcore._tables.streams import Source, opened
from fastcore._tables.table import Table
from fastcore.shuffles._io.batches import from_array, rows_per_batch
from fastcore.shuffles._io.columns import Expected
from fastcore.shuffles._io.layout import Layout


def read_log(
    path: str | os.PathLike[str],
    *,
    columns: Selection | None = None,
    rows: Selection | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> LabelArray:
    """Read a whole log into memory, without its titles, header and other columns.

    `audit` streams a log instead.

    Parameters
    ----------
    path : str or Path
        Text, CSV, JSON, xlsx, Parquet or .npy, with a shuffle on each row. It may be gzipped.
    columns, rows, separator, encoding, sheet : optional
        How to read a table, where it leaves doubt. See the manual's page on reading files.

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
    options = check_options(
        columns=columns, rows=rows, separator=separator, encoding=encoding, sheet=sheet
    )
    parts, size = list[LabelArray](), 0
    with opened(path) as source:
        for batch in from_log(source, options, Expected({}), [], None):
            _require_width(batch, parts[0].shape[1] if parts else None, str(path))
            part = np.asarray(batch.rows)
            # Filling fresh memory costs nearly as much as parsing, so small integers are narrowed.
            is_small = part.dtype.kind in "iu" and 0 <= part.min() <= part.max() < 2**16
            parts.append(part.astype(np.uint16) if is_small else part)
            size += part.size * max(8, part.itemsize)  # A packed file's size said little.
            checks.memory(f"reading {path}", size, "audit streams it instead")
    if not parts:
        raise fault(str(path), None, "it holds no shuffles")
    is_whole = all(np.can_cast(part.dtype, np.int64) for part in parts)
    return np.concatenate(parts, dtype=np.int64 if is_whole else None)


def _require_width(batch: Batch, width: int | None, source: str) -> None:
    """Refuse a row that is not of this width, or if none is known yet, of the usual one."""
    sizes = [batch.width] if isinstance(batch.rows, np.ndarray) else list(map(len, batch.rows))
    width = width or int(np.median(sizes))
    for i in (i for i, size in enumerate(sizes) if size != width):
        line = None if batch.lines is None else int(batch.lines[i])
        raise fault(source, line, f"a row has {counted(sizes[i], 'item')}, not {width}")


def from_log(
    log: Source | Table, options: Options, expected: Expected, notes: list[str], samples: int | None
) -> Iterator[Batch]:
    """Yield the shuffles of a log, and no more than `samples`. `notes` are kept up to date."""
    if isinstance(log, Source) and log.stream.peek().startswith(np.lib.format.MAGIC_PREFIX):
        notes[:] = ["read as a NumPy array"]
        yield from selected(_from_npy(log.stream, log.name), options, log.name)
        return
    layout = Layout(
        read_table(log, options) if isinstance(log, Source) else log, options, expected, samples
    )
    left = samples or checks.INT64_MAX
    for batch in layout.batches():
        notes[:] = layout.notes()
        yield batch if len(batch.rows) <= left else Batch(batch.rows[:left], batch.lines)
        if (left := left - len(batch.rows)) <= 0:
            return
    notes[:] = layout.notes()


def selected(batches: Iterator[Batch], options: Options, source: str) -> Iterator[Batch]:
    """Keep the rows and columns of an array that the user named, if any."""
    first = 1
    for batch in batches:
        if options.columns or options.rows:
            rows = np.asarray(batch.rows)
            kept = named_columns(options.columns or ["1-"], [], rows.shape[1], source)
            batch = Batch(rows[[options.wants(first + i) for i in range(len(rows))]][:, kept])
            first += len(rows)
        if len(batch.rows):
            yield batch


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
    step = count if by_columns else rows_per_batch(n)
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
