"""The way from a row of a table to its content, with notes of what is left out."""

from collections.abc import Sequence

from fastcore._core import checks
from fastcore._core.text import listed
from fastcore._tables import labels
from fastcore._tables.cells import Row
from fastcore._tables.options import option
from fastcore._tables.steps import Pick, Step, Unlabel


class Frame:
    """The steps from a row of the body to its content, and what they make of some rows."""

    def __init__(self, sample: list[list[str]], headings: list[str]) -> None:
        self.sample, self.headings = sample, headings
        self.steps: list[Step] = []
        self.notes: list[str] = []
        self.name = ""
        """The heading that stands for all its columns, if one does."""
        self.span = ""
        """What ``columns=`` calls them all."""
        self.width = len(labels.columns_of(sample))
        """The cells in a usual row of the file."""
        self.file_columns: list[int] | None = list(range(max(map(len, [headings, *sample]))))
        """The file's column for each of ours, unless cells were cut up."""
        self.is_settled = False
        """Whether the user has said which columns count."""
        self.numbered: list[str] = []
        """The headings that number its columns, if any do."""

    @property
    def columns(self) -> list[tuple[str, ...]]:
        """Those of the sample."""
        return labels.columns_of(self.sample)

    def cells(self, row: Row) -> list[str]:
        """Return a row's content, with any empty cells."""
        cells = row.cells
        for step in self.steps:
            cells = step.apply(cells)
        return cells

    def content(self, row: Row) -> Row:
        """Return a row's content, without empty cells."""
        return Row(row.line, list(filter(None, self.cells(row))))

    @property
    def filled_columns(self) -> list[int]:
        """The file's columns that hold the content. Cells must not have been cut up."""
        numbers = self.file_columns or []
        return [
            number for number, column in zip(numbers, self.columns, strict=False) if any(column)
        ]

    def then(self, step: Step, note: str = "") -> None:
        """Add a step."""
        whole = step if isinstance(step, Pick) else None
        if isinstance(step, Unlabel) and all(step.fills_cells(cells) for cells in self.sample):
            whole = Pick((), rest_from=step.cells)
        self.headings = whole.apply(self.headings) if whole else []
        self.file_columns = whole.apply(self.file_columns) if whole and self.file_columns else None
        self.steps.append(step)
        self.sample = [step.apply(cells) for cells in self.sample]
        self.notes += [note] if note else []

    def keep(self, kept: Sequence[int], rest_from: int | None = None) -> None:
        """Keep some columns in this order, and note each other one that holds anything."""
        width = max(map(len, self.sample)) if rest_from is None else rest_from
        for i in sorted(set(range(width)) - set(kept)):
            values = [cells[i] for cells in self.sample if i < len(cells) and cells[i]]
            if values:
                self.notes.append(
                    f"dropped {self.column_name(i)}, which holds {checks.show(values[0])}"
                )
        if list(kept) != sorted(kept):
            self.notes.append(f"took the columns in the order {listed(map(self.heading, kept))}")
        self.then(Pick(tuple(kept), rest_from))

    def drop(self, dropped: Sequence[int]) -> None:
        """Drop some columns."""
        width = max(len(self.columns), len(self.headings))
        if dropped:
            self.keep([i for i in range(width) if i not in dropped], rest_from=width)

    def heading(self, i: int) -> str:
        """Return what ``columns=`` calls a column."""
        return "".join(self.headings[i : i + 1]) or str((self.file_columns or range(i + 1))[i] + 1)

    def column_name(self, i: int) -> str:
        """Name a column in a sentence."""
        name = self.heading(i)
        kind = "column" if self.file_columns else "word"
        return f"column {checks.show(name)}" if any(self.headings[i : i + 1]) else f"{kind} {name}"

    def as_option(self, kept: Sequence[int]) -> str:
        """Spell the option that reads just some of these columns, which were not cut up."""
        return option("columns", self.span_of(kept))

    def span_of(self, kept: Sequence[int]) -> str:
        """Spell the file's numbers for some of these columns, as in ``1-3,5``."""
        spans: list[list[int]] = []
        for number in ((self.file_columns or [])[i] + 1 for i in kept):
            if spans and spans[-1][-1] == number - 1:
                spans[-1][1:] = [number]
            else:
                spans.append([number])
        return ",".join("-".join(map(str, span)) for span in spans)
