"""The options for reading a table, and saying how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter


@Parameter(name="*", group="Reading")
@dataclass(frozen=True)
class Reading:
    """How to read a table, where the file leaves doubt.

    Parameters
    ----------
    columns
        The columns that count: headings, or numbers from 1 and ranges, such as 3-54 or 2,4-.
    rows
        The rows that count, by their lines in the file: numbers from 1 and ranges, such as 2-.
    separator
        What stands between cells: any text, or '' if each character is a cell.
    encoding
        The text's encoding, such as cp1251, if it is guessed wrongly.
    sheet
        Which table to read, if a workbook, JSON or text file holds several.
    """

    columns: str | None = None
    rows: str | None = None
    separator: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    encoding: str | None = None
    sheet: str | None = None


READING = Reading()


def noted(source: object, notes: Sequence[str]) -> list[str]:
    """Put the notes on how something was read on a line, if there are any."""
    return [f"{source}: {'; '.join(notes)}."] if notes else []
