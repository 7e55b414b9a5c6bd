"""The frame of a table: the steps from a row to its content, with notes of what they leave out."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from fastcore._core.checks import show
from fastcore._core.text import listed
from fastcore._tables.cells import commonest, counts_up, mostly

_LABEL = re.compile(
    r".*(?:(?<!\d):|:(?!\d\d)|(?<=\w)=|^=$)\**"
    r"|(?:(?:.*\d )?(?:->?|=>|\u2192|[*\u2022])|\d+[.)]|\[\d+,?])(?: |$)"
)
"""A label in front: ``north:``, ``seed=``, a bullet or an arrow, ``3.`` or R's ``[3,]``."""
_AND = re.compile(r"(?:^| )(?:and|&) ")
_MOST_IN_FRONT = 8


class Frame:
    """Steps, and what they make of a sample of rows that have the usual width."""

    def __init__(self, sample: list[list[str]], headings: Sequence[str] = ()) -> None:
        self.sample, self.width = sample, len(sample[0])
        self.columns = list(zip(*sample, strict=True))
        self.headings = [*headings, *[""] * self.width][: self.width]
        self.places: list[int] = list(range(self.width))
        """The file's column for each of ours; none, once cells were cut up."""
        self.numbered: set[str] = set()
        """The headings that number its columns."""
        self.name = self.origin = ""
        """If a table has several frames: this one's heading, and its columns in the file."""
        self.is_plain = True
        """Whether the steps only choose among columns."""
        self.label_checks: dict[int, Callable[[str], int]] = {}
        """For the file's column in which labels end, a function that raises for any other cell."""
        self._start = commonest(_start_of(row) for row in sample)
        self.notes: list[str] = []
        self._steps: list[Callable[[list[str]], list[str]]] = []

    def cells(self, cells: list[str]) -> list[str]:
        """Return a row's content, with any empty cells."""
        for step in self._steps:
            cells = step(cells)
        return cells

    def content(self, cells: list[str]) -> list[str]:
        """Return a row's content, without empty cells."""
        return list(filter(None, self.cells(cells)))

    def is_labelled(self, cells: list[str]) -> bool:
        """Say whether a row starts with a numbered label, just as the others do."""
        has_labels = self.places[:1] != [0] or not self.is_plain
        return has_labels and "0" in self._start and _start_of(cells) == self._start

    def then(self, step: Callable[[list[str]], list[str]], kept: Sequence[int] = ()) -> None:
        """Add a step. `kept` are the columns that it leaves, unless it cuts cells up."""
        self._steps.append(step)
        self.sample = list(map(step, self.sample))
        self.columns = list(itertools.zip_longest(*self.sample, fillvalue=""))
        self.headings = [self.headings[i] for i in kept] or [""] * len(self.columns)
        self.places = [self.places[i] for i in kept] if self.places else []

    def keep(self, kept: list[int], *, only: bool = False) -> None:
        """Keep some columns in this order. Past the usual width, `only` keeps just labels."""
        width, last = len(self.columns), self.columns[-1]
        for i in sorted(set(range(width)) - set(kept)):
            if value := next(filter(None, self.columns[i]), ""):
                self.notes.append(f"dropped {self.column_name(i)}, which holds {show(value)}")
        if kept != sorted(kept):
            order = listed(self.headings[i] or self.span([i]) for i in kept)
            self.notes.append(f"took the columns in the order {order}")
        # A label at the end must not slide into the place of an item that a row has lost.
        ends_in_label = not only and width - 1 not in kept and all(last) and len(set(last)) > 1
        labels = set[str]().union(*self.sample) if only and width - 1 in kept else ()

        def pick(cells: list[str]) -> list[str]:
            cells = cells[:-1] if ends_in_label else cells
            surplus = [
                cell for cell in cells[width - ends_in_label :] if not only or cell in labels
            ]
            return [cells[i] if i < len(cells) else "" for i in kept] + surplus

        if only or kept != list(range(width)):
            self.then(pick, kept)

    def drop(self, dropped: Iterable[int]) -> None:
        self.keep(sorted(set(range(len(self.columns))) - set(dropped)))

    def without(self, dropped: Iterable[int] = ()) -> list[list[str]]:
        """Return the sample, less some columns and any empty cells."""
        if not (gone := set(dropped)):
            return [list(filter(None, row)) for row in self.sample]
        return [[c for i, c in enumerate(row) if c and i not in gone] for row in self.sample]

    def column_name(self, i: int) -> str:
        return f"column {show(self.headings[i]) if self.headings[i] else self.span([i])}"

    def span(self, kept: Iterable[int]) -> str:
        """Spell the file's numbers for some of these columns, as in ``1-3,5``."""
        spans: list[list[int]] = []
        for number in ((self.places[i] if self.places else i) + 1 for i in kept):
            if spans and spans[-1][-1] == number - 1:
                spans[-1][1:] = [number]
            else:
                spans.append([number])
        return ",".join("-".join(map(str, span)) for span in spans)

    def strip_labels(self) -> None:
        """Take off a label in front, if most rows end one in the same cell."""
        at = commonest(max(_labelled(row), default=-1) for row in self.sample)
        if at < 0 or not mostly(at in _labelled(row) for row in self.sample):
            return
        rests = [_unlabelled(at, row) for row in self.sample]
        width = len(self.columns)
        are_items = not set(self.columns[at]).isdisjoint(itertools.chain(*self.columns[at + 1 :]))
        if not are_items and rests[0][0] and (len(rests[0]) > 1 or width < 3):
            self.notes.append(f"dropped labels such as {show(' '.join(self.sample[0][: at + 1]))}")
            self.is_plain = rests == [row[at + 1 :] for row in self.sample]
            self.label_checks = dict.fromkeys(self.places[at : at + 1], _label_end)
            is_even = len(set(map(len, rests))) == 1
            kept = range(width - len(rests[0]), width) if is_even else ()
            self.then(partial(_unlabelled, at), kept)

    def strip_words(self) -> None:
        """Take off words that share a cell with the first value, and ``and`` before the last."""
        if len(self.columns) < 2:
            return
        first, *middle, last = self.columns
        others = set[str]().union(*middle)
        fronts, _, values = zip(*(cell.rpartition(" ") for cell in first), strict=True)
        have_fronts = (
            middle and mostly(fronts) and others.isdisjoint(first) and not counts_up(first)
        )
        are_labels = mostly(value in others for value in values) and len(set(first)) > 1
        are_numbered = mostly(re.search(r"\d", front) for front in fronts)
        if have_fronts and (are_labels or are_numbered) and not mostly(" " in c for c in others):
            self.is_plain = False
            self.notes.append(f"dropped labels such as {show(fronts[0])}")
            self.then(lambda row: [row[0].rpartition(" ")[2], *row[1:]], range(len(self.columns)))
        if mostly(map(_AND.search, last)) and not mostly(map(_AND.search, others)):
            self.then(lambda row: [*row[:-1], *filter(None, _AND.split(row[-1]))])


def _start_of(cells: list[str]) -> str:
    """Return a row's text up to its first number, which becomes 0: ``Card 0:``."""
    found = re.match(r"\D{0,20}\d+[^\w ]?", "\t".join(cells[:3]) + "\t")
    return re.sub(r"\d+", "0", found[0]) if found else ""


def _labelled(cells: list[str]) -> list[int]:
    """Find the cells near the front in which a label ends, unless every cell looks so."""
    found = [i for i, cell in enumerate(cells[:_MOST_IN_FRONT]) if _LABEL.match(cell)]
    return [] if len(found) == len(cells[:_MOST_IN_FRONT]) > 1 else found


def _label_end(cell: str) -> int:
    return [bool(_LABEL.fullmatch(cell.strip()))].index(True)


def _unlabelled(usual: int, cells: list[str]) -> list[str]:
    marked = [i for i, cell in enumerate(cells[: usual + 3]) if _LABEL.match(cell)]
    if not marked:
        return cells
    at = min(marked, key=lambda i: abs(i - usual))
    return [*filter(None, [_LABEL.sub("", cells[at], count=1).strip()]), *cells[at + 1 :]] or [""]
