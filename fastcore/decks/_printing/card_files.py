"""A deck as a file for each card, for a print shop."""

import io
import re
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from fastcore._core import checks, files, philox
from fastcore._core.paths import Named, check_apart, is_same
from fastcore._core.text import listed
from fastcore.decks._deck import Deck
from fastcore.decks._io.files import as_deck
from fastcore.decks._printing.cards import DPI, Artwork, Design, Document, File
from fastcore.decks._printing.sheets import PAPERS

_FORMATS = ("png", "pdf")
_PDFIUM = threading.Lock()  # It allows one thread at a time.


def write_cards(
    deck: Deck | Iterable[Iterable[str | int]],
    folder: File,
    *,
    format: str = "png",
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
    """Write ``card-01.png`` and so on, and any ``back.png``, as large as a card with its bleed.

    Parameters
    ----------
    folder : str or Path
        It is made if need be. Files of those names are replaced. If it has other cards in this
        format, as of a larger deck, it is refused.
    format : {"png", "pdf"}
        A PNG has 300 dots an inch. A PDF marks the cut with its trim box.
    deck, images, words, trim, font, ink, paper, shape, diameter, back, bleed, outline, rng
        As for `print_deck`, whose layout the same seed gives. `paper` changes nothing here.

    Returns
    -------
    int
        The seed, which repeats the layout.

    Examples
    --------
    >>> import os
    >>> from fastcore import decks
    >>> _ = decks.write_cards(decks.make_deck(2), "cards", back="navy", bleed=3, outline=False)
    >>> sorted(os.listdir("cards"))
    ['back.png', 'card-1.png', 'card-2.png', 'card-3.png']
    """
    deck, folder, seed = as_deck(deck), checks.path("folder", folder), philox.seed_from(rng)
    design = Design.check(
        images=images, words=words, trim=trim, font=font, ink=ink, shape=shape, diameter=diameter,
        back=back, bleed=bleed, outline=outline,
    )  # fmt: skip
    format, digits = checks.choice("format", format, _FORMATS), len(str(len(deck)))
    checks.choice("paper", paper, PAPERS)
    sides: dict[Path, int | None] = {
        folder / f"card-{card + 1:0{digits}}.{format}": card for card in range(len(deck))
    }
    sides |= {} if back is None else {folder / f"back.{format}": None}
    _check_folder(folder, format, sides, design)
    artwork = Artwork.of(deck, design, seed)
    if format == "pdf":
        contents = [_as_pdf(artwork, [side]) for side in sides.values()]
    else:
        contents = list(_as_pngs(_as_pdf(artwork, sides.values())))
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in zip(sides, contents, strict=True):
        with files.replacing(path) as stream:
            stream.write(content)
    return seed


def _check_folder(folder: Path, format: str, paths: Collection[Path], design: Design) -> None:
    if design.images and is_same(folder, design.images):
        raise ValueError(f"folder {folder} is that of the images; put the cards in another")
    check_apart([Named("the card", path) for path in paths], design.inputs())
    names = sorted(path.name for path in folder.iterdir()) if folder.exists() else []
    there = [name for name in names if re.fullmatch(rf"(card-\d+|back)\.{format}", name)]
    # A back with no cards beside it is someone's own picture.
    kept = there if there == [f"back.{format}"] else [n for n in there if folder / n not in paths]
    if kept:
        raise ValueError(
            f"{folder} has {listed(kept, 3)}, which this deck should not replace or join; "
            "use another folder"
        )


def _as_pdf(artwork: Artwork, sides: Iterable[int | None]) -> bytes:
    """Make a page for the front of each of these cards, or for None the back."""
    design, stream = artwork.design, io.BytesIO()
    (width, height), bleed = design.size(), design.bleed
    document, centre = Document(stream, (width, height), artwork), (width / 2, height / 2)
    above = bleed * design.shape.height()
    document.canvas.setTrimBox((bleed, above, width - bleed, height - above))
    document.canvas.setBleedBox((0, 0, width, height))
    for side in sides:
        if side is None:
            document.draw_back(centre, fills_the_box=True)
        else:
            document.draw_front(side, centre)
        document.canvas.showPage()
    document.finish("A card")
    return stream.getvalue()


def _as_pngs(pdf: bytes) -> Iterator[bytes]:
    import pypdfium2
    from PIL.PngImagePlugin import PngInfo

    in_srgb = PngInfo()
    in_srgb.add(b"sRGB", b"\0")
    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            # PDFium rounds the size up, so ask for a little under the nearest number of pixels.
            scale = min((round(side * DPI / 72) - 0.01) / side for side in page.get_size())
            stream = io.BytesIO()
            page.render(scale).to_pil().save(stream, "PNG", dpi=(DPI, DPI), pnginfo=in_srgb)
            page.close()
            yield stream.getvalue()
