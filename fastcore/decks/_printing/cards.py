"""The fronts and the back of a deck's cards, ready to draw on any page. Lengths are in points."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self, TypeAlias

from fastcore._core import checks
from fastcore._core.paths import Named
from fastcore.decks._check import require_valid
from fastcore.decks._deck import Deck
from fastcore.decks._printing import pictures
from fastcore.decks._printing.fonts import Font, FontFile, font_files, plain_font
from fastcore.decks._printing.inks import parse_colour
from fastcore.decks._printing.packing import Spot, lay_out
from fastcore.decks._printing.shapes import SHAPES, Shape
from fastcore.decks._printing.words import Word, typeset

File: TypeAlias = str | os.PathLike[str]

MM = 72 / 25.4
DPI = 300
_SMALLEST_TYPE = 4
_MAX_SYMBOLS_PER_CARD = 33


@dataclass(frozen=True)
class Design:
    """A user's options for how the cards look, checked."""

    images: Path | None
    words: bool
    trim: bool
    fonts: list[FontFile]
    ink: str | None
    shape: Shape
    radius: float
    bleed: float
    outline: bool
    back: Path | str | None
    """A picture or a colour."""

    @classmethod
    def check(
        cls,
        *,
        images: object,
        words: object,
        trim: object,
        font: object,
        ink: object,
        shape: object,
        diameter: object,
        back: object,
        bleed: object,
        outline: object,
    ) -> Self:
        """Check the options that `print_deck` and `write_cards` share."""
        return cls(
            images=None if images is None else checks.path("images", images),
            words=checks.flag("words", words),
            trim=checks.flag("trim", trim),
            fonts=font_files(font),
            ink=None if ink is None else parse_colour("ink", ink),
            shape=SHAPES[checks.choice("shape", shape, SHAPES)],
            radius=checks.number("diameter", diameter, 30, 280, "millimetres") / 2 * MM,
            bleed=checks.number("bleed", bleed, 0, 20, "millimetres") * MM,
            outline=checks.flag("outline", outline),
            back=_checked_back(back),
        )

    def size(self) -> tuple[float, float]:
        """Return the width and the height of a card with its bleed."""
        width = 2 * (self.radius + self.bleed)
        return width, width * self.shape.height()

    def inputs(self) -> list[Named]:
        """Return the files that printing may read."""
        found = pictures.picture_files(self.images) if self.images else []
        found += [self.back] if isinstance(self.back, Path) else []
        fonts = [Named("font", file.path) for file in self.fonts]
        return [Named("the picture", file) for file in found] + fonts


def _checked_back(back: object) -> Path | str | None:
    if back is None:
        return None
    if isinstance(back, os.PathLike) or (
        isinstance(back, str) and pictures.has_picture_suffix(back)
    ):
        return checks.path("back", back)
    return parse_colour("back", back, ", or a picture's file such as back.png")


class Artwork(NamedTuple):
    """How each symbol is drawn, and where it goes on each card."""

    design: Design
    cards: Sequence[Mapping[str, Spot]]
    symbols: Mapping[str, Word | pictures.Picture]
    back: pictures.Picture | str | None

    @classmethod
    def of(cls, deck: Deck, design: Design, seed: int) -> Self:
        """Lay out a deck, and read all that it needs."""
        size = deck.symbols_per_card
        checks.integer("symbols a card, to print,", size, limit=_MAX_SYMBOLS_PER_CARD)
        require_valid(deck, "print")
        files = {}
        if design.images:
            files = pictures.images_for(deck.symbols, design.images, allow_words=design.words)
        names = [symbol for symbol in deck.symbols if symbol not in files]
        words = typeset(names, list(map(Font, design.fonts)), design.ink) if names else {}
        cards = []
        for i, card in enumerate(deck):
            needs = [words[symbol].reach if symbol in words else 1 for symbol in card]
            cards.append(dict(zip(card, lay_out(needs, design.shape, seed, i), strict=True)))
        symbols: dict[str, Word | pictures.Picture] = dict(words)
        for symbol, radii in _radii(cards, design.radius).items():
            if symbol in files:
                symbols[symbol] = pictures.prepare(
                    files[symbol], _pixels(2 * max(radii)), design.trim
                )
            elif min(radii) / words[symbol].reach < _SMALLEST_TYPE:
                raise ValueError(
                    f"{checks.show(symbol)} would be too small to read; shorten it, "
                    "put spaces in it or raise the diameter"
                )
        back: pictures.Picture | Path | str | None = design.back
        if isinstance(back, Path):
            back = pictures.covering(back, *map(_pixels, design.size()))
        return cls(design, cards, symbols, back)


def _radii(cards: Iterable[Mapping[str, Spot]], radius: float) -> dict[str, list[float]]:
    radii: dict[str, list[float]] = {}
    for card in cards:
        for symbol, spot in card.items():
            radii.setdefault(symbol, []).append(spot.radius * radius)
    return radii


def _pixels(length: float) -> int:
    return math.ceil(length / 72 * DPI)


class Document:
    """A PDF of cards, in which each symbol is stored once."""

    def __init__(self, stream: BinaryIO, page: tuple[float, float], artwork: Artwork) -> None:
        from reportlab.pdfgen.canvas import Canvas

        self.canvas = Canvas(stream, page, invariant=True, initialFontName=plain_font())
        self._artwork = artwork
        self._forms: dict[str | None, str] = {}
        """The name of each symbol's stored drawing, and under None that of the back."""
        self.canvas.setAuthor("")
        self.canvas.setViewerPreference("PrintScaling", "None")

    def draw_front(self, card: int, centre: tuple[float, float]) -> None:
        canvas, design = self.canvas, self._artwork.design
        if design.outline:
            canvas.saveState()
            canvas.translate(*centre)
            canvas.setStrokeGray(0.55)
            canvas.setLineWidth(0.5)
            canvas.drawPath(design.shape.path(canvas, design.radius))
            canvas.restoreState()
        for symbol, spot in self._artwork.cards[card].items():
            canvas.saveState()
            canvas.translate(centre[0] + spot.x * design.radius, centre[1] + spot.y * design.radius)
            canvas.rotate(spot.angle)
            canvas.scale(spot.radius * design.radius, spot.radius * design.radius)
            canvas.doForm(self._forms.setdefault(symbol, f"symbol{len(self._forms)}"))
            canvas.restoreState()

    def draw_back(self, centre: tuple[float, float], *, fills_the_box: bool = False) -> None:
        """Cover a card and its bleed. An outline would show any slip between the two sides."""
        canvas, design, back = self.canvas, self._artwork.design, self._artwork.back
        width, height = design.size()
        canvas.saveState()
        canvas.translate(*centre)
        if not fills_the_box:
            canvas.clipPath(design.shape.path(canvas, width / 2), stroke=0)
        if isinstance(back, str):
            canvas.setFillColor(back)
            canvas.rect(-width / 2, -height / 2, width, height, stroke=0, fill=1)
        else:
            canvas.scale(width / 2, height / 2)
            canvas.doForm(self._forms.setdefault(None, "back"))
        canvas.restoreState()

    def finish(self, title: str) -> None:
        """Store the drawings that the pages use, and write the file."""
        for symbol, form in self._forms.items():
            self.canvas.beginForm(form, -1, -1, 1, 1)
            if symbol is not None:
                self.canvas.clipPath(SHAPES["circle"].path(self.canvas, 1), stroke=0)
                self._artwork.symbols[symbol].draw(self.canvas)
            elif isinstance(self._artwork.back, pictures.Picture):
                self._artwork.back.draw(self.canvas)
            self.canvas.endForm()
        self.canvas.setTitle(title)
        self.canvas.save()
