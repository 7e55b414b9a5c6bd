"""Measuring printed cards in pixels."""

import numpy as np
import pypdfium2
from PIL import Image

from fastcore import decks

PER_MM = 4


def pages(path):
    """Return the RGB levels of each page, with `PER_MM` pixels to the millimetre."""
    with pypdfium2.PdfDocument(path) as document:
        return [np.array(page.render(PER_MM * 25.4 / 72).to_pil(), int) for page in document]


def inked(levels):
    return levels.min(axis=2) < 235


def card_of(symbols, **options):
    """Return the levels of one small card, with no outline."""
    decks.write_cards([symbols], "card", **{"diameter": 30, "outline": False, "rng": 1} | options)
    return np.array(Image.open("card/card-1.png"), int)


def colours_in(levels):
    """Return those that cover some area, and so are no blend at an edge."""
    colours, counts = np.unique(levels[inked(levels)], axis=0, return_counts=True)
    return set(map(tuple, colours[counts > 0.05 * counts.sum()].tolist()))
