"""The table reader, for delimited text, printed lists, JSON and workbooks.

A `Table` settles how a file was saved: its container, encoding and separator. `Margins` and a
`Frame` tell its titles, header and labels from its body. What the body means is for the caller.
"""

from fastcore._tables.blocks import EMPTY, Block, Codes
from fastcore._tables.cells import (
    AFTER,
    BEFORE,
    Row,
    is_error_value,
    is_hole,
    is_like,
    is_running,
    whole_number,
)
from fastcore._tables.decoding import Text, text_blocks
from fastcore._tables.frame import Frame
from fastcore._tables.framing import frames_of, only_frame
from fastcore._tables.headings import PLACE_HEADING, named_columns
from fastcore._tables.labels import are_mostly_numbers, columns_of, is_mostly, stuck_text
from fastcore._tables.margins import Margins
from fastcore._tables.marks import Axis, Matrix, has_totals, marks_in, read_matrix
from fastcore._tables.names import read_names
from fastcore._tables.options import Columns, Options, option
from fastcore._tables.stacks import unstacked
from fastcore._tables.steps import LETTERS, Pick
from fastcore._tables.streams import Limit, Source, source_of
from fastcore._tables.table import Table, opened, read_table
from fastcore._tables.titles import words_of
from fastcore._tables.writing import write_rows, write_table

__all__ = [
    "AFTER",
    "BEFORE",
    "EMPTY",
    "LETTERS",
    "PLACE_HEADING",
    "Axis",
    "Block",
    "Codes",
    "Columns",
    "Frame",
    "Limit",
    "Margins",
    "Matrix",
    "Options",
    "Pick",
    "Row",
    "Source",
    "Table",
    "Text",
    "are_mostly_numbers",
    "columns_of",
    "frames_of",
    "has_totals",
    "is_error_value",
    "is_hole",
    "is_like",
    "is_mostly",
    "is_running",
    "marks_in",
    "named_columns",
    "only_frame",
    "opened",
    "option",
    "read_matrix",
    "read_names",
    "read_table",
    "source_of",
    "stuck_text",
    "text_blocks",
    "unstacked",
    "whole_number",
    "words_of",
    "write_rows",
    "write_table",
]
