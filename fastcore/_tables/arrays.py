"""Tables that are held column by column: a DataFrame, or a Parquet file."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fastcore._core.text import fault
from fastcore._tables.cells import Batch, Row, text_of
from fastcore._tables.options import Options
from fastcore._tables.streams import Source
from fastcore._tables.table import Table

_CELLS_PER_BLOCK, _FEWEST_ROWS = 2**15, 200


class ArrayBlock(NamedTuple):
    """Some rows, as an array for each column. The first is row number `first`."""

    first: int
    columns: list[Any]

    def rows(self) -> Iterator[Row]:
        cells = zip(*(map(text_of, column) for column in self.columns), strict=True)
        return (Row(line, list(row)) for line, row in enumerate(cells, self.first))

    def numbers(self, width: int, kept: list[int], converters: dict[int, Any]) -> Batch | None:
        columns = [self.columns[i] for i in kept]
        if converters.keys() & kept or any(column.dtype.kind not in "iu" for column in columns):
            return None
        return Batch(np.stack(columns, axis=1), self.first + np.arange(len(columns[0])))


def read_frame(frame: Any, options: Options) -> Table:
    """Take a pandas DataFrame as a table, with its index unless that only numbers the rows."""
    has_index = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    levels = range(frame.index.nlevels if has_index else 0)
    series = [*map(frame.index.get_level_values, levels), *(each for _, each in frame.items())]
    table = Table("the DataFrame", "a DataFrame", [], [], None, [text_of(s.name) for s in series])
    return _with_columns(table, [each.to_numpy() for each in series], options)


def read_parquet(source: Source, options: Options) -> Table:
    """Read all of a Parquet file, as its index stands at its end."""
    try:
        import pyarrow.parquet

        found = pyarrow.parquet.read_table(io.BytesIO(source.stream.read()))
    except ImportError:
        raise fault(source.name, None, "Parquet needs the extra fastcore-sim[parquet]") from None
    except (ValueError, OSError) as error:
        raise fault(source.name, None, f"this is not a readable Parquet file ({error})") from None
    table = Table(source.name, "Parquet", [], source.notes, None, found.column_names)
    return _with_columns(table, [column.to_numpy() for column in found.columns], options)


def _with_columns(table: Table, columns: list[Any], options: Options) -> Table:
    count = len(columns[0]) if columns else 0
    step = count + 1 if options.rows else max(_FEWEST_ROWS, _CELLS_PER_BLOCK // (len(columns) or 1))
    blocks = (ArrayBlock(i + 1, [c[i : i + step] for c in columns]) for i in range(0, count, step))
    table.head = list(next(blocks).rows()) if count else []
    table.blocks = blocks if count > step else None
    return table.select(options)
