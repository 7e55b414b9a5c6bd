"""Finding the frame of a table: which columns are labels, and which its content.

It goes by form and headings alone. What those leave open is for the reader of decks, planes or
logs, who knows what the rows should look like, to settle or to ask about.
"""

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables import labels
from fastcore._tables.cells import Row, is_running
from fastcore._tables.frame import Frame
from fastcore._tables.headings import LABEL_HEADING, named_columns, numbered_families
from fastcore._tables.margins import Margins
from fastcore._tables.options import Options, option


def frames_of(margins: Margins, options: Options, source: str) -> list[Frame]:
    """Return a frame for each group of columns that could be the content: usually one."""
    sample = [row.cells for row in margins.sample]
    if not sample:
        raise fault(source, None, "there are no rows below the header")
    headings = _headings(margins.header, sample)

    def start() -> Frame:
        frame = Frame(sample, headings)
        if options.columns:
            width = max(len(headings), *map(len, sample))
            frame.keep(*named_columns(options.columns, margins.header, width, source))
            frame.is_settled = True
        return frame

    first = start()
    groups = {} if options.labels is False else _groups(first)
    frames = [start() for _ in groups] or [first]
    for frame, (name, kept) in zip(frames, groups.items(), strict=False):
        frame.name, frame.span = name, frame.span_of(kept)
        if len(kept) > 1:
            frame.numbered = [frame.headings[i] for i in kept]
            kept = _with_strays(frame, kept) if len(groups) == 1 else kept
        frame.keep(kept, rest_from=max(frame.width, len(headings)))
    for frame in frames:
        _narrow(frame, options)
    return frames


def only_frame(frames: list[Frame], source: str, or_else: str = "") -> Frame:
    """Return the one frame, or ask which is meant, with any further choice."""
    if len(frames) > 1:
        choices = " or ".join(f"{option('columns', f.span)} for {f.name!r}" for f in frames)
        cause = f"several columns could be meant; choose {choices}{or_else} (columns=)"
        raise fault(source, None, cause)
    return frames[0]


def _headings(header: Row | None, sample: list[list[str]]) -> list[str]:
    """Line the header up with the columns, if it can be."""
    columns = labels.columns_of(sample)
    width = len(columns)
    if header is None:
        return []
    if len(header.cells) == width - 1 and all(header.cells):
        others = {cell for column in columns[1:] for cell in column}
        names_rows = len(set(columns[0])) == len(columns[0]) and others.isdisjoint(columns[0])
        lacks_corner = not LABEL_HEADING.fullmatch(header.cells[0]) and (
            names_rows or is_running(columns[0])
        )
        return ["", *header.cells] if lacks_corner else [*header.cells, ""]
    is_cut_up = len(header.cells) > width + 2 and all(header.cells)
    return [] if is_cut_up or len(header.cells) < width else header.cells


def _groups(frame: Frame) -> dict[str, list[int]]:
    """Find the columns with numbered headings, or else each whose cells hold a whole row."""
    if not frame.is_settled and (families := numbered_families(frame.headings)):
        return families
    columns = frame.columns
    packed = [i for i, column in enumerate(columns) if labels.packing_of(column)]
    plain = {cell for i, column in enumerate(columns) if i not in packed for cell in column}
    is_shared = any(cell and cell in plain for i in packed for cell in columns[i])
    alike = labels.count_alike(columns, columns[packed[0]]) if packed else 0
    is_everywhere = max(len(packed), alike) >= max(3, len(columns) - 1)
    is_chance = len(packed) > 1 and len(frame.sample) < labels.MIN_ROWS and not frame.headings
    are_long_names = is_shared or is_everywhere or is_chance
    return {} if are_long_names else {frame.heading(i): [i] for i in packed}


def _with_strays(frame: Frame, numbered: list[int]) -> list[int]:
    """Add to numbered columns any others that may be content too, as under ``c1, c2, last``."""
    columns, in_order = frame.columns, iter(numbered)
    content = {cell for i in numbered if i < len(columns) for cell in columns[i] if cell}
    strays = [i for i, column in enumerate(columns) if labels.may_be_content(column, content)]
    # An empty column, as past a Markdown table's last bar, is where a row's surplus would stand.
    strays += [
        i for i, column in enumerate(columns) if not any([*column, *frame.headings[i : i + 1]])
    ]
    return [next(in_order) if i in numbered else i for i in sorted({*numbered, *strays})]


def _narrow(frame: Frame, options: Options) -> None:
    """Split a lone column, and take off whatever plainly labels the rows."""
    takes_labels = options.labels is not False
    may_drop = takes_labels and not frame.is_settled
    if may_drop:
        frame.drop(_headed_as_labels(frame))
    margin = min(next((i for i, cell in enumerate(row) if cell), len(row)) for row in frame.sample)
    frame.drop(range(margin))
    if may_drop and not frame.numbered:
        _unlabel(frame)
    filled = [column for column in frame.columns if any(column)]
    split = labels.packing_of(filled[0]) if len(filled) == 1 else None
    if split:
        frame.then(split, "split the cell that holds each row")
    if split and takes_labels:
        _unlabel(frame)
    if takes_labels and (split or may_drop) and not frame.numbered:
        frame.drop(labels.label_columns(frame.sample))
        frame.drop([0] if labels.start_with_sizes(frame.sample) else [])


def _headed_as_labels(frame: Frame) -> list[int]:
    """Find the columns that are headed so. One that holds what the others do is no label."""
    columns, found = frame.columns, []
    for i, (heading, column) in enumerate(zip(frame.headings, columns, strict=False)):
        is_named = LABEL_HEADING.fullmatch(heading) and frame.headings.count(heading) == 1
        if len(columns) > 1 and (is_named or (i == 0 and not heading)):
            others = {cell for other in columns if other is not column for cell in other if cell}
            is_stem = heading.casefold() == frame.name.strip(".")  # As in card, card.1, card.2.
            names_rows = bool(heading) and not is_stem and len(set(column)) == len(column)
            is_index = not heading and frame.headings[1:3] == ["0", "1"]  # As pandas writes.
            is_label = names_rows or is_index or not labels.may_be_content(column, others)
            found += [i] if is_label else []
    return found


def _unlabel(frame: Frame) -> None:
    if labels.are_digits(frame.sample):
        return
    for find in labels.label_in_front, labels.glued_label:
        if step := find(frame.sample):
            label, _ = next(filter(None, map(step.parts, frame.sample)))
            frame.then(step, f"dropped labels such as {checks.show(label.strip())}")
