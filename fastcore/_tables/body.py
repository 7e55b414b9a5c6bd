"""Stage two: the body of a table, without its header, titles, footers and labels."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from fastcore._core.checks import show
from fastcore._core.text import fault
from fastcore._tables.cells import MAX_EDGE, Batch, Row, commonest, counts_from_0_or_1, whole_number
from fastcore._tables.columns import frames_of, named_columns, packed_columns
from fastcore._tables.edges import comments_among, evident_header, judge_edge
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Edge, Kind
from fastcore._tables.long_form import MOST_COLUMNS, long_form
from fastcore._tables.options import END, Options, ask
from fastcore._tables.table import Block, Table, filled
from fastcore.errors import FormatError

_MOST_ROWS, _FEWEST_ROWS, _SAMPLE_CELLS, _MOST_NOTED = 200, 40, 4_000, 18


class Body:
    """Its frames are fixed from the first rows, and no more than `most`. The others stream."""

    def __init__(self, table: Table, options: Options, kind: Kind, most: int | None = None) -> None:
        self._table, self._options, self._kind = table, options, kind
        self.source, self._most = table.source, min(max(2, most or _MOST_ROWS), _MOST_ROWS)
        self._skips, self._count = dict[int, str](), 0
        self._is_comment = comments_among(table.head[:_MOST_ROWS])
        self._width = _usual_width(table.head)
        self.header = Row(0, table.headings) if table.headings else self._evident_header()
        rows = [row for row in table.head if row is not self.header]
        self._fit(rows)
        self.head = self._below_titles(rows)
        end = len(self.head) if table.blocks else self._end_of(self.head)[0]
        if end < len(rows):  # Titles and footers may have hidden what the others have in common.
            self._fit(self.head[:end])
        if self.header and not table.headings:
            self._skip(self.header, "a header")

    def _evident_header(self) -> Row | None:
        rows, options = self._table.above + self._table.head, self._options
        if options.header is None:
            return evident_header(rows, self._width, self._kind, options.columns or ())
        wide = (row for row in rows if 2 * len(row.filled) > self._width)
        return next(wide, rows[0]) if options.header else None

    def _fit(self, rows: list[Row]) -> None:
        """Work out the frames from the rows of the usual width."""
        if not (rows := [row for row in rows if not self._is_comment(row)]):
            raise fault(self.source, None, "it holds no rows but a header, titles or comments")
        options, width = self._options, _usual_width(rows)
        headings = [cell.lstrip("# ") for cell in self.header.cells] if self.header else []
        least = commonest(len(row.filled) for row in rows[:_FEWEST_ROWS]) / 2
        usual = [r.cells for r in rows if len(r.cells) == width and r.cells != headings]
        usual = [r for r in usual if width - r.count("") > least] or [rows[0].cells]
        if len(headings) == width - 1 and counts_from_0_or_1(
            [cells[0] for cells in usual[:MAX_EDGE]]
        ):
            headings.insert(0, "")  # R leaves out the corner.
        sample = usual[: min(self._most, max(_FEWEST_ROWS, _SAMPLE_CELLS // width))]
        frame, chosen = Frame(sample, headings), list(range(width))
        if options.columns:
            chosen = named_columns(options.columns, headings, width, self.source)
            frame.keep(chosen, only=not options.columns[-1].endswith("-"))
        self._width, self.gatherer = width, None
        if width <= MOST_COLUMNS and self._kind.may_be_long(frame) and not packed_columns(frame):
            self.gatherer = long_form(Frame(usual, headings), chosen, self._kind, self.source)
        if self.gatherer:
            frame = Frame(sample, headings)
            frame.keep(self.gatherer.columns, only=True)
            frame.notes = [n for n in frame.notes if "dropped" in n] + [self.gatherer.note]
        elif options.labels is not False and not self._table.has_lists:
            frame.strip_labels()
            frame.strip_words()
        is_settled = self.gatherer or self._table.has_lists
        self.frames = [frame] if is_settled else frames_of(frame, self._kind, options)

    def only_frame(self, more: dict[str, Any] | None = None) -> Frame:
        """Return the frame, or ask which is meant, with any `more` choices."""
        if len(self.frames) > 1:
            choices = {repr(frame.name): {"columns": frame.origin} for frame in self.frames}
            doubt = f"which columns hold the {self._kind.noun}s?"
            raise ask(self.source, None, doubt, choices | (more or {}))
        return self.frames[0]

    def _below_titles(self, rows: list[Row]) -> list[Row]:
        for i, row in enumerate(rows[:-1]):
            if self._is_comment(row):
                self._skip(row, "a comment")
                continue
            if self.header and row.line < self.header.line:
                verdict = Edge.SKIP
            elif (verdict := self._judge_counting(rows[i:])) is Edge.KEEP:
                verdict = self._judge_edge(rows[i : i + 3], at_top=True)
            if verdict is Edge.ASK and not self._options.rows and self._options.header is not False:
                raise self._question(row, f"{row.line + 1}-", f"{row.line}-")
            if verdict is not Edge.SKIP or len(self._skips) > MAX_EDGE:
                return rows[i:]
            self.header = self.header or (row if len(row.filled) == self._width else None)
            self._skip(row, "a title")
        return rows[-1:]

    def _judge_counting(self, rows: list[Row]) -> Edge:
        """Judge a first row of numbers that count the columns, or that are fewer than those."""
        first, frame = rows[0].filled, self.frames[-1]
        is_headed = self.header and frame.sample[-1][0].isdigit()
        if self.gatherer or is_headed or self._table.has_lists or self._options.header is False:
            return Edge.KEEP
        if not (
            counts_from_0_or_1(first)
            or (len(first) < min(4, self._width) and "".join(first).isdigit())
        ):
            return Edge.KEEP
        return self._kind.judge_counting(first, [frame.content(row.cells) for row in rows[1:]])

    def _judge_edge(self, rows: list[Row], *, at_top: bool = False) -> Edge:
        """Judge a row at the edge, given it and the next two inwards."""
        row, table = rows[0], self._table
        if table.headings or (table.has_lists and len(row.cells) > 1):
            return Edge.KEEP
        if self.gatherer and self._width > 1:
            is_line = len(row.cells) == self._width or row.cells[0].isdigit()
            return Edge.KEEP if is_line else Edge.SKIP
        gaps = [abs(a.line - b.line) for a, b in pairwise(rows)]
        is_apart, frame = len(gaps) > 1 and gaps[0] > gaps[1], self.frames[-1]
        is_headed = self.header or table.above
        may_head = at_top and (not is_headed or frame.sample[-1][0].isdigit())  # As units may.
        return judge_edge(row, frame, self._kind, may_head=may_head, is_apart=is_apart)

    def _end_of(self, rows: list[Row]) -> tuple[int, bool]:
        """Return where the footers start, and whether the first of them is in doubt."""
        named_ends = [span.stop - 1 for span in self._options.rows or ()]
        for end in range(len(rows), max(1, len(rows) - MAX_EDGE), -1):
            row = rows[end - 1]
            if self._is_comment(row) or row.cells == self._header_again():
                continue
            verdict = self._judge_edge(rows[max(0, end - 3) : end][::-1])
            if verdict is Edge.ASK and row.line not in named_ends:
                return end - 1, True
            if verdict is not Edge.SKIP:
                return end, False
        return max(min(1, len(rows)), len(rows) - MAX_EDGE), False

    def _question(self, row: Row, without: str, whole: str) -> FormatError:
        doubt = f"{show(' '.join(row.filled))} is unlike the {self._kind.noun}s: is it one?"
        return ask(self.source, row.line, doubt, {"not": {"rows": without}, "so": {"rows": whole}})

    def rows_but(self, row: Row) -> dict[str, str]:
        """Return the option that leaves out one more row."""
        return {"rows": self._options.rows_but(range(row.line, row.line + 1), self.head[0].line)}

    def _skip(self, row: Row, what: str) -> None:
        self._count += row.line not in self._skips
        if len(self._skips) < _MOST_NOTED:
            self._skips[row.line] = f"skipped {row.named} as {what}"

    def notes(self) -> list[str]:
        """Say how the table was read, so far."""
        skips = [self._skips[line] for line in sorted(self._skips)]
        if self._count > _MOST_NOTED:
            skips.append(f"skipped {self._count - _MOST_NOTED:,} more rows")
        return [*self._table.notes, *skips, *self.frames[-1].notes]

    def parts(self, at_once: Callable[[Block], Batch | None] = lambda _: None) -> Iterator[Any]:
        """Yield runs of the file's rows, or for a block what `at_once` makes of it, if anything."""
        held = self.head  # The last rows are held back, as they may be footers.
        try:
            for block in self._table.blocks or ():
                batch = at_once(block)
                ready, held = (held, []) if batch else (held[:-MAX_EDGE], held[-MAX_EDGE:])
                yield self._inside(ready)
                yield batch or []
                held += [] if batch else filled(block.rows())
        except FormatError:  # Rows before a fault count, as it may lie past the samples.
            yield self._inside(held)
            raise
        end, is_in_doubt = self._end_of(held)
        yield self._inside(held[:end])
        if is_in_doubt:
            first, line = self.head[0].line, held[end].line
            without = self._options.rows_but(range(line, END), first)
            whole = self._options.rows_but(range(line + 1, END), first)
            raise self._question(held[end], without, whole)
        for row in held[end:]:
            self._skip(row, "a comment" if self._is_comment(row) else "a footer")

    def _inside(self, rows: list[Row]) -> Iterator[Row]:
        header = self._header_again()
        for row in rows:
            if row.cells == header or self._is_comment(row):
                self._skip(row, "the header again" if row.cells == header else "a comment")
            else:
                yield row

    def _header_again(self) -> list[str]:
        """Return the header's cells, unless a row of the body could be just the same."""
        cells, frame = self.header.cells if self.header else [], self.frames[-1]
        if len(cells) != self._width or self._table.headings:
            return []
        return [] if cells[0] and set(frame.content(cells)) <= set(frame.sample[-1]) else cells

    def batches(self, read: Callable[[Row], list[Any]], encode: Any) -> Iterator[Batch]:
        """Yield what `read` makes of each row's content, gathered if the table is in long form.

        Unless `encode` is None, plain blocks come as arrays of the integers that it makes of cells.
        """
        frame, gatherer = self.only_frame(), self.gatherer

        def parsed(row: Row) -> tuple[int, Any]:
            content = Row(row.line, frame.cells(row.cells))
            if gatherer and len(row.cells) != self._width:
                cause = f"it has {len(row.cells)} cells, not {self._width}"
                raise fault(self.source, row.line, cause)
            return row.line, gatherer.line(content, read) if gatherer else read(content)

        def lines() -> Iterator[Batch]:
            for part in self.parts(self._fast_path(frame, encode)):
                yield from [part] if isinstance(part, Batch) else Batch.of(map(parsed, part))

        return gatherer.rows(lines()) if gatherer else lines()

    def _fast_path(self, frame: Frame, encode: Any) -> Callable[[Block], Batch | None]:
        """A converter raises for a cell that needs the slow path. `len` takes any cell."""
        kept = [i for i, column in zip(frame.places, frame.columns, strict=False) if any(column)]
        if not (encode and kept and frame.is_plain):
            return lambda _: None
        converters: dict[int, Any] = dict.fromkeys(set(range(self._width)) - {*frame.places}, len)
        converters |= dict.fromkeys({*frame.places} - {*kept}, ("",).index) | frame.label_checks
        if not (encode is whole_number and "".join(frame.sample[-1]).isdigit()):
            converters |= dict.fromkeys(kept, lru_cache(2**16)(lambda cell: encode(cell.strip())))
        header = [whole_number(cells[i]) for cells in [self._header_again()] if cells for i in kept]

        def at_once(block: Block) -> Batch | None:
            found = block.numbers(self._width, kept, converters)
            if found and header and None not in header:
                return None if np.equal(found.rows, np.array(header)).all(1).any() else found
            return found

        return at_once


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows[:_MOST_ROWS])
    return max(widths, key=lambda width: (widths[width], width))
