"""A deck as a PDF, ready to cut."""

import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from fastcore._core import checks, files, philox, suffixes
from fastcore._core.paths import Named, check_apart
from fastcore.decks._check import require_valid
from fastcore.decks._deck import Deck
from fastcore.decks._io.files import as_deck
from fastcore.decks._printing import pictures, words
from fastcore.decks._printing.packing import Spot, lay_out


class _Page(NamedTuple):
    """The size of the paper."""

    width: float
    height: float


class _Artwork(NamedTuple):
    """How each symbol is drawn, and where it goes on each card."""

    symbols: Mapping[str, words.Word | pictures.Picture]
    spots: list[list[Spot]]


_MM = 72 / 25.4  # Lengths are in points.
_PAPERS = {"a4": _Page(210 * _MM, 297 * _MM), "letter": _Page(612, 792)}
_MARGIN, _GUTTER = 8 * _MM, 3 * _MM
_DPI = 300
_SMALLEST_TYPE = 4
_MAX_SYMBOLS_PER_CARD = 33


def print_deck(
    deck: Deck | Iterable[Iterable[str | int]],
    path: str | os.PathLike[str],
    *,
    images: str | os.PathLike[str] | None = None,
    paper: str = "a4",
    diameter: float = 85,
    font: str | os.PathLike[str] | None = None,
    rng: philox.Rng = None,
) -> int:
    """Write a PDF of round cards at true size, their symbols turned and of varied size.

    Parameters
    ----------
    deck : Deck, or its cards
        A valid deck of up to 33 symbols a card.
    path : str or Path
    images : str or Path, optional
        A folder with a picture for each symbol, named after it. By default names are printed.
    paper : {"a4", "letter"}
    diameter : float
        Of a card, from 30 to 190 millimetres.
    font : str or Path, optional
        A TrueType file for the names; by default DejaVu Sans Bold.
    rng : int or numpy.random.Generator, optional
        The seed of the layout, or where to draw it.

    Returns
    -------
    int
        The seed, which repeats the layout.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.print_deck(decks.make_deck(4), "deck.pdf", paper="letter", rng=7)
    7
    """
    deck, path, seed = as_deck(deck), checks.path("path", path), philox.seed_from(rng)
    page = _PAPERS[checks.choice("paper", paper, _PAPERS)]
    diameter = checks.number("diameter", diameter, 30, 190, "millimetres")
    checks.integer("symbols a card, to print,", deck.symbols_per_card, limit=_MAX_SYMBOLS_PER_CARD)
    require_valid(deck, "print")
    check_apart([Named("path", path)], _inputs(images, font))
    suffixes.check_suffix(path, suffixes.PDF)
    radius = diameter / 2 * _MM
    if images is None:
        artwork = _as_words(deck, font, radius, seed)
    else:
        artwork = _as_pictures(deck, checks.path("images", images), radius, seed)
    with files.replacing(path) as stream:
        _draw(stream, deck, artwork, page=page, radius=radius, seed=seed)
    return seed


def _inputs(images: object, font: object) -> list[Named]:
    if images is not None:
        found = pictures.picture_files(checks.path("images", images))
        return [Named("the picture", file) for file in found]
    return [] if font is None else [Named("font", checks.path("font", font))]


def _as_words(deck: Deck, font: object, radius: float, seed: int) -> _Artwork:
    path = words.default_font() if font is None else checks.path("font", font)
    art = words.typeset(deck.symbols, path)
    spots = [lay_out([art[s].reach for s in card], seed, i) for i, card in enumerate(deck)]
    for card, places in zip(deck, spots, strict=True):
        for symbol, spot in zip(card, places, strict=True):
            if spot.radius * radius / art[symbol].reach < _SMALLEST_TYPE:
                raise ValueError(
                    f"{checks.show(symbol)} would be too small to read; shorten it, "
                    "put spaces in it or raise the diameter"
                )
    return _Artwork(art, spots)


def _as_pictures(deck: Deck, folder: Path, radius: float, seed: int) -> _Artwork:
    paths = dict(zip(deck.symbols, pictures.images_for(deck.symbols, folder), strict=True))
    spots = [lay_out([1] * len(card), seed, i) for i, card in enumerate(deck)]
    largest = dict.fromkeys(deck.symbols, 0.0)
    for card, places in zip(deck, spots, strict=True):
        for symbol, spot in zip(card, places, strict=True):
            largest[symbol] = max(largest[symbol], spot.radius)
    pixels = 2 * radius / 72 * _DPI
    art = {s: pictures.prepare(paths[s], math.ceil(largest[s] * pixels)) for s in paths}
    return _Artwork(art, spots)


def _draw(
    stream: BinaryIO, deck: Deck, artwork: _Artwork, *, page: _Page, radius: float, seed: int
) -> None:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(stream, page, invariant=True)
    canvas.setTitle(f"A deck of {len(deck)} cards")
    canvas.setAuthor("")
    canvas.setViewerPreference("PrintScaling", "None")
    forms = {symbol: f"symbol{i}" for i, symbol in enumerate(deck.symbols)}
    for symbol, form in forms.items():  # Each symbol is stored once.
        canvas.beginForm(form, -1, -1, 1, 1)
        artwork.symbols[symbol].draw(canvas)
        canvas.endForm()
    centres = _centres(page, radius)
    pages = range(0, len(deck), len(centres))
    for number, first in enumerate(pages, 1):
        for i, centre in zip(range(first, len(deck)), centres, strict=False):
            spots = {
                forms[s]: spot for s, spot in zip(deck.cards[i], artwork.spots[i], strict=True)
            }
            _draw_card(canvas, spots, centre, radius)
        canvas.setFont("Helvetica", 6)
        canvas.setFillGray(0.45)
        canvas.drawCentredString(
            page.width / 2,
            0.7 * _MARGIN,
            f"Print at actual size: cards are {2 * radius / _MM:g} mm across. "
            f"Seed {seed}. Page {number} of {len(pages)}.",
        )
        canvas.showPage()
    canvas.save()


def _draw_card(
    canvas: Any, spots: Mapping[str, Spot], centre: tuple[float, float], radius: float
) -> None:
    """Draw a card's outline, and each stored form in its spot."""
    x, y = centre
    canvas.setStrokeGray(0.55)
    canvas.setLineWidth(0.5)
    canvas.circle(x, y, radius)
    for form, spot in spots.items():
        canvas.saveState()
        canvas.translate(x + spot.x * radius, y + spot.y * radius)
        canvas.rotate(spot.angle)
        canvas.scale(spot.radius * radius, spot.radius * radius)
        canvas.doForm(form)
        canvas.restoreState()


def _centres(page: _Page, radius: float) -> list[tuple[float, float]]:
    """Return the centres of as many cards as fit on a page, in reading order."""
    pitch = 2 * radius + _GUTTER
    columns, rows = (int((side - 2 * _MARGIN + _GUTTER) / pitch) for side in page)
    return [
        (
            page.width / 2 + (i - (columns - 1) / 2) * pitch,
            page.height / 2 - (j - (rows - 1) / 2) * pitch,
        )
        for j in range(rows)
        for i in range(columns)
    ]
