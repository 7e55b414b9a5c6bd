"""Symbols printed as words or numbers. Lengths are in ems."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from fastcore._core.text import listed
from fastcore.decks._printing import inks, turning
from fastcore.decks._printing.fonts import Box, Font, Glyph, plain_font
from fastcore.decks._printing.shaping import MissingGlyphError, glyphs_of

_LEADING, _LEAST_GAP = 1.08, 0.08
_MARK_DEPTH, _RULE_WEIGHT, _DOT = 0.1, 0.08, 0.16
_EDGE = 0.05


class Word(NamedTuple):
    """Centred lines of text that fit in a circle of radius `reach`."""

    text: str
    glyphs: list[Glyph]
    mark: Box | None
    """An underline or a dot, which shows which way is down."""
    ink: str
    reach: float

    def draw(self, canvas: Any) -> None:
        """Draw inside the unit circle."""
        canvas.scale(1 / self.reach, 1 / self.reach)
        canvas.setFillColor(self.ink)
        canvas.setStrokeColor(inks.NEUTRAL)
        canvas.setLineWidth(_EDGE)
        canvas.setLineJoin(1)
        is_edged = inks.is_pale(self.ink)
        for glyph in self.glyphs:
            canvas.saveState()
            canvas.translate(glyph.x, glyph.y)
            glyph.font.draw(canvas, glyph.number, is_edged=is_edged)
            canvas.restoreState()
        if self.mark:
            left, bottom, right, top = self.mark
            size = right - left, top - bottom
            canvas.roundRect(left, bottom, *size, size[1] / 2, stroke=is_edged, fill=1)
        self._add_hidden_text(canvas)

    def _add_hidden_text(self, canvas: Any) -> None:
        """Let a reader search for it and copy it, although its glyphs are only drawings."""
        text = canvas.beginText(-self.reach / 2, 0)
        text.setFont(plain_font(), self.reach / len(self.text))
        text.setTextRenderMode(3)
        text.textOut(self.text)
        canvas.addLiteral(
            f"/Span << /ActualText <feff{self.text.encode('utf-16-be').hex()}> >> BDC"
        )
        canvas.drawText(text)
        canvas.addLiteral("EMC")


def typeset(symbols: Sequence[str], fonts: Sequence[Font], ink: str | None) -> dict[str, Word]:
    """Set each symbol on the lines that fill a circle best."""
    texts = [" ".join(unicodedata.normalize("NFC", symbol).split()) for symbol in symbols]
    _require_glyphs(texts, fonts)
    colours, marked = [ink] * len(texts) if ink else inks.inks_for(texts), turning.confusable(texts)
    words = {}
    for symbol, text, colour in zip(symbols, texts, colours, strict=True):
        widths = {math.ceil(len(text) / rows) + slack for rows in range(1, 6) for slack in range(4)}
        wrappings = (textwrap.wrap(text, width, break_long_words=False) for width in sorted(widths))
        options = (
            _set(text, lines, fonts, colour, text in marked)
            for lines in dict.fromkeys(map(tuple, wrappings))
        )
        words[symbol] = min(options, key=lambda word: word.reach)
    return words


def _require_glyphs(texts: list[str], fonts: Sequence[Font]) -> None:
    lacking = {}
    for text in texts:
        try:
            if not _extent_of(glyphs_of(text, fonts)):
                raise ValueError(f"{text!a} has nothing that can be seen")
        except MissingGlyphError as error:
            lacking[text] = str(error)[0]
    if lacking:
        first, names = next(iter(lacking.values())), " or ".join(font.name for font in fonts)
        raise ValueError(
            f"the font {names} has no {first!r} (U+{ord(first):04X}), so it cannot print "
            f"{listed(map(repr, lacking), 3)}; add one that has with --font (font=), or use images"
        )


def _extent_of(glyphs: list[Glyph]) -> Box | None:
    boxes = [
        Box(box.left + glyph.x, box.bottom + glyph.y, box.right + glyph.x, box.top + glyph.y)
        for glyph in glyphs
        if (box := glyph.font.box(glyph.number))
    ]
    if not boxes:
        return None
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def _set(text: str, lines: Sequence[str], fonts: Sequence[Font], ink: str, is_marked: bool) -> Word:
    """Stack lines, and put the middle of all their ink at the origin."""
    glyphs, boxes, baseline = list[Glyph](), list[Box](), _LEADING
    for line in (glyphs_of(line, fonts) for line in lines):
        if box := _extent_of(line):
            # Some scripts are tall.
            clear = boxes[-1].bottom - _LEAST_GAP - box.top if boxes else 0
            baseline, half = min(baseline - _LEADING, clear), (box.right - box.left) / 2
            glyphs += [g._replace(x=g.x - box.left - half, y=g.y + baseline) for g in line]
            boxes.append(Box(-half, box.bottom + baseline, half, box.top + baseline))
    if is_marked:
        is_rule, top = turning.takes_an_underline(text), boxes[-1].bottom - _MARK_DEPTH
        half, weight = (max(0.2, boxes[-1].right), _RULE_WEIGHT) if is_rule else (_DOT / 2, _DOT)
        boxes.append(Box(-half, top - weight, half, top))
    middle = (boxes[0].top + boxes[-1].bottom) / 2
    boxes = [box._replace(bottom=box.bottom - middle, top=box.top - middle) for box in boxes]
    reach = max(math.hypot(box.right, y) for box in boxes for y in (box.top, box.bottom))
    glyphs = [glyph._replace(y=glyph.y - middle) for glyph in glyphs]
    return Word(text, glyphs, boxes[-1] if is_marked else None, ink, reach + _EDGE / 2)
