"""A line as glyphs: python-bidi finds its directions, and the first font that can shapes it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastcore.decks._printing.fonts import Font, Glyph

_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")


class MissingGlyphError(ValueError):
    """No font has these characters."""


class _Run(NamedTuple):
    """Part of a line with one script and one embedding level, which is odd if it runs leftwards."""

    start: int
    stop: int
    level: int


def glyphs_of(line: str, fonts: Sequence[Font]) -> list[Glyph]:
    """Return a line's glyphs from left to right, each placed from the start of the line."""
    placed, x = [], 0.0
    for start, stop, level in _from_left_to_right(list(_runs(line))):
        for glyph in _in_first_font(line, start, stop, level % 2 == 1, fonts):
            placed.append(glyph._replace(x=x + glyph.x))
            x += glyph.advance
    return placed


def _runs(line: str) -> Iterator[_Run]:
    from fontTools.unicodedata import script

    own = ["" if script(each) in _NO_SCRIPT else script(each) for each in line]
    first = next(filter(None, own), "")
    _, *scripts = itertools.accumulate(own, lambda before, now: now or before, initial=first)
    start = 0
    for (level, _), run in itertools.groupby(zip(_levels(line), scripts, strict=True)):
        yield _Run(start, start := start + len(list(run)), level)


def _levels(line: str) -> list[int]:
    """Return each character's level. python-bidi gives them only as text, one for each byte."""
    from bidi import get_display

    of_bytes = re.findall(r"Level\(\s*(\d+)", str(get_display(line, debug=True)))
    ends = itertools.accumulate(len(character.encode()) for character in line)
    return [int(of_bytes[end - 1]) for end in ends]


def _from_left_to_right(runs: list[_Run]) -> list[_Run]:
    """Reverse each stretch of at least each level, from the highest down (Unicode's rule L2)."""
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        start = 0
        for is_in, stretch in itertools.groupby([run.level >= level for run in runs]):
            stop = start + len(list(stretch))
            if is_in:
                runs[start:stop] = reversed(runs[start:stop])
            start = stop
    return runs


def _in_first_font(
    line: str, start: int, stop: int, is_rtl: bool, fonts: Sequence[Font]
) -> Iterator[Glyph]:
    """Shape a run in the first font, and hand each stretch that it cannot print to the rest."""
    if not fonts:
        raise MissingGlyphError(line[start:stop])
    glyphs = fonts[0].shape(line, start, stop, is_rtl)
    clusters = {at: list(some) for at, some in itertools.groupby(glyphs, lambda g: g.cluster)}
    ends = dict(itertools.pairwise([*sorted(clusters), stop]))
    for is_printed, group in itertools.groupby(
        clusters, lambda at: fonts[0].can_print(line[at : ends[at]], clusters[at])
    ):
        starts = list(group)
        if is_printed:
            yield from (glyph for at in starts for glyph in clusters[at])
        else:
            yield from _in_first_font(line, min(starts), ends[max(starts)], is_rtl, fonts[1:])
