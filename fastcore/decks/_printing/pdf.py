"""A deck as a PDF, ready to cut."""

import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fastcore._core import checks, files, philox
from fastcore.decks._check import require_valid
from fastcore.decks._deck import Deck, as_deck
from fastcore.decks._printing import pictures, words
from fastcore.decks._printing.packing import Spot, lay_out

_MM = 72 / 25.4  # Lengths are in points.
_PAPERS = {"a4": (210 * _MM, 297 * _MM), "letter": (612, 792)}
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
    radius = diameter / 2 * _MM
    art: Mapping[str, words.Word | pictures.Picture]
    if images is None:
        art, spots = _as_words(deck, font, radius, seed)
    else:
        art, spots = _as_pictures(deck, checks.path("images", images), radius, seed)
    with files.replacing(path) as stream:
        _draw(stream, deck, art, spots, page, radius, seed)
    return seed


def _as_words(
    deck: Deck, font: object, radius: float, seed: int
) -> tuple[dict[str, words.Word], list[list[Spot]]]:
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
    return art, spots


def _as_pictures(
    deck: Deck, folder: Path, radius: float, seed: int
) -> tuple[dict[str, pictures.Picture], list[list[Spot]]]:
    paths = dict(zip(deck.symbols, pictures.images_for(deck.symbols, folder), strict=True))
    spots = [lay_out([1] * len(card), seed, i) for i, card in enumerate(deck)]
    largest = dict.fromkeys(deck.symbols, 0.0)
    for card, places in zip(deck, spots, strict=True):
        for symbol, spot in zip(card, places, strict=True):
            largest[symbol] = max(largest[symbol], spot.radius)
    pixels = 2 * radius / 72 * _DPI
    return {s: pictures.prepare(paths[s], math.ceil(largest[s] * pixels)) for s in paths}, spots


def _draw(
    stream: Any,
    deck: Deck,
    art: Mapping[str, words.Word | pictures.Picture],
    spots: list[list[Spot]],
    page: tuple[float, float],
    radius: float,
    seed: int,
) -> None:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(stream, page, invariant=True)
    canvas.setTitle(f"A deck of {len(deck)} cards")
    canvas.setAuthor("")
    canvas.setViewerPreference("PrintScaling", "None")
    forms = {symbol: f"symbol{i}" for i, symbol in enumerate(deck.symbols)}
    for symbol, form in forms.items():  # Each symbol is stored once.
        canvas.beginForm(form, -1, -1, 1, 1)
        art[symbol].draw(canvas)
        canvas.endForm()
    centres = _centres(page, radius)
    pages = range(0, len(deck), len(centres))
    for number, first in enumerate(pages, 1):
        for i, (x, y) in zip(range(first, len(deck)), centres, strict=False):
            canvas.setStrokeGray(0.55)
            canvas.setLineWidth(0.5)
            canvas.circle(x, y, radius)
            for symbol, spot in zip(deck.cards[i], spots[i], strict=True):
                canvas.saveState()
                canvas.translate(x + spot.x * radius, y + spot.y * radius)
                canvas.rotate(spot.angle)
                canvas.scale(spot.radius * radius, spot.radius * radius)
                canvas.doForm(forms[symbol])
                canvas.restoreState()
        canvas.setFont("Helvetica", 6)
        canvas.setFillGray(0.45)
        canvas.drawCentredString(
            page[0] / 2,
            0.7 * _MARGIN,
            f"Print at actual size: cards are {2 * radius / _MM:g} mm across. "
            f"Seed {seed}. Page {number} of {len(pages)}.",
        )
        canvas.showPage()
    canvas.save()


def _centres(page: tuple[float, float], radius: float) -> list[tuple[float, float]]:
    """Return the centres of as many cards as fit on a page, in reading order."""
    pitch = 2 * radius + _GUTTER
    columns, rows = (int((side - 2 * _MARGIN + _GUTTER) / pitch) for side in page)
    return [
        (page[0] / 2 + (i - (columns - 1) / 2) * pitch, page[1] / 2 - (j - (rows - 1) / 2) * pitch)
        for j in range(rows)
        for i in range(columns)
    ]
