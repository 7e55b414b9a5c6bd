"""A deck as a PDF of sheets, ready to cut. Lengths are in points."""

from collections.abc import Iterable, Sequence

from fastcore._core import checks, files, philox, suffixes
from fastcore._core.paths import Named, check_apart
from fastcore._core.text import counted
from fastcore.decks._deck import Deck
from fastcore.decks._io.files import as_deck
from fastcore.decks._printing.cards import MM, Artwork, Design, Document, File
from fastcore.decks._printing.fonts import plain_font

PAPERS = {"a4": (210 * MM, 297 * MM), "a3": (297 * MM, 420 * MM), "letter": (612, 792)}
_MARGIN, _GUTTER = 8 * MM, 3 * MM


def print_deck(
    deck: Deck | Iterable[Iterable[str | int]],
    path: File,
    *,
    images: File | None = None,
    words: bool = False,
    trim: bool = True,
    font: File | Sequence[File] | None = None,
    ink: str | None = None,
    paper: str = "a4",
    shape: str = "circle",
    diameter: float = 85,
    back: File | None = None,
    bleed: float = 0,
    outline: bool = True,
    rng: philox.Rng = None,
) -> int:
    """Write a PDF of cards at true size, their symbols turned and of varied size.

    Parameters
    ----------
    deck : Deck, or its cards
        A valid deck of up to 33 symbols a card.
    path : str or Path
    images : str or Path, optional
        A folder with a picture for each symbol, named after it. By default names are printed.
    words : bool
        Print the name of a symbol that has no picture, rather than refuse it.
    trim : bool
        Cut off each picture's plain margin. Turn it off for such pictures as flags.
    font : str or Path, or a list of them, optional
        TrueType or OpenType files, tried in turn for each character, and then DejaVu Sans Bold. In
        a collection, ``"NotoSansCJK-Bold.ttc#SC"`` takes the first face whose name has "SC".
    ink : str, optional
        One colour for every name, such as "black" or "#1565c0". By default they vary, and the name
        of a colour has that colour.
    paper : {"a4", "a3", "letter"}
    shape : {"circle", "square", "hexagon"}
    diameter : float
        A card's width, between its upright sides, from 30 to 280 millimetres.
    back : str or Path, optional
        A colour or a picture's file. Every second page then has the backs of the page before, for
        printing on both sides and flipping on the long edge.
    bleed : float
        The millimetres by which a card and its back go past the cut, up to 20.
    outline : bool
        Draw the line to cut along.
    rng : int or numpy.random.Generator, optional
        The seed of the layout, or where to draw it.

    Returns
    -------
    int
        The seed, which repeats the layout.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.print_deck(decks.make_deck(4), "deck.pdf", paper="letter", back="navy", rng=7)
    7
    """
    deck, path, seed = as_deck(deck), checks.path("path", path), philox.seed_from(rng)
    design = Design.check(
        images=images, words=words, trim=trim, font=font, ink=ink, shape=shape, diameter=diameter,
        back=back, bleed=bleed, outline=outline,
    )  # fmt: skip
    page = PAPERS[checks.choice("paper", paper, PAPERS)]
    if not (centres := _centres(page, design.size())):
        width, height = (f"{side / MM:.0f}" for side in design.size())
        raise ValueError(
            f"a card of {width} by {height} millimetres, with its bleed, does not fit on {paper} "
            "paper; lower the diameter, or write a file for each card"
        )
    check_apart([Named("path", path)], design.inputs())
    suffixes.check_suffix(path, suffixes.PDF)
    artwork = Artwork.of(deck, design, seed)
    advice = f"Print at actual size: cards are {2 * design.radius / MM:g} mm across."
    advice += " Print on both sides, and flip on the long edge." * (back is not None)
    with files.replacing(path) as stream:
        document, firsts = Document(stream, page, artwork), range(0, len(deck), len(centres))
        for number, first in enumerate(firsts, 1):
            for card, centre in zip(range(first, len(deck)), centres, strict=False):
                document.draw_front(card, centre)
            _end_page(document, page, f"{advice} Seed {seed}. Sheet {number} of {len(firsts)}.")
            if back is not None:
                for x, y in centres[: len(deck) - first]:
                    document.draw_back((page[0] - x, y))
                document.canvas.showPage()
        if back is not None:
            document.canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge")
        document.finish(f"A deck of {counted(len(deck), 'card')}")
    return seed


def _end_page(document: Document, page: tuple[float, float], footer: str) -> None:
    document.canvas.setFont(plain_font(), 5.5)
    document.canvas.setFillGray(0.45)
    document.canvas.drawCentredString(page[0] / 2, 0.7 * _MARGIN, footer)
    document.canvas.showPage()


def _centres(page: tuple[float, float], card: tuple[float, float]) -> list[tuple[float, float]]:
    """Return the centres of as many cards as fit on a page, in reading order."""
    (width, height), (across, down) = page, (side + _GUTTER for side in card)
    columns = int((width - 2 * _MARGIN + _GUTTER) / across)
    rows = int((height - 2 * _MARGIN + _GUTTER) / down)
    return [
        (width / 2 + (i - (columns - 1) / 2) * across, height / 2 - (j - (rows - 1) / 2) * down)
        for j in range(rows)
        for i in range(columns)
    ]
