"""Symbols printed as pictures: finding their files, and fitting them into a circle."""

import io
import math
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._core.paths import is_same
from fastcore._core.text import fault, listed
from fastcore.decks._printing.decoding import decoded

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"}
_UNREADABLE = {".heic", ".heif", ".svg", ".psd"}
_USUAL_SIZES = 2, 3, 4, 5, 6, 8, 9, 10, 12
_JPEG_QUALITY = 90
_FRAME = 0.012
_PLAIN, _NOISE = 12, 4  # In levels: how far a plain margin may vary, and how far past that is ink.
_WHITE = 235  # The least level of a margin that passes for the paper.
_ALL_ROUND = 0.9  # The share of the edge that a white margin has, since a drawing may touch it.
_COLOURED_MARGIN = 0.1  # The share of the content's size that is left around it.


class Picture(NamedTuple):
    """An encoded image, and its size when its visible pixels just fit the unit circle."""

    data: bytes
    width: float
    height: float
    is_framed: bool = False
    """Whether it needs a line round it, because its white is part of it, as in a flag."""

    def draw(self, canvas: Any) -> None:
        """Draw inside the unit circle."""
        from reportlab.lib.utils import ImageReader

        corner = -self.width / 2, -self.height / 2
        image = ImageReader(io.BytesIO(self.data))
        canvas.drawImage(image, *corner, self.width, self.height, mask="auto")
        if self.is_framed:
            canvas.setStrokeGray(0.55)
            canvas.setLineWidth(_FRAME)
            canvas.rect(*corner, self.width, self.height)


def picture_names(folder: Path, needed: int, *, allow_words: bool, back: Path) -> list[str]:
    """Return the symbols that a folder has pictures of, which must be enough for a deck."""
    names = [name for name, path in _images_in(folder).items() if not is_same(path, back)]
    if len(names) < needed and (not allow_words or _unreadable_files(folder)):
        fits = [s for s in _USUAL_SIZES if s * s - s + 1 <= len(names)]
        fewer = f", or put {fits[-1]} on a card: deck make {fits[-1]}" if fits else ""
        raise ValueError(
            f"this deck needs {needed} pictures, and {folder} has {len(names)}"
            f"{_unreadable_in(folder)}; add more{fewer}"
        )
    return names


def has_picture_suffix(name: str) -> bool:
    """Say whether a name is that of a picture's file."""
    return Path(name).suffix.lower() in _SUFFIXES | _UNREADABLE


def picture_files(folder: Path) -> list[Path]:
    """Return the files in a folder that printing may read."""
    return list(_images_in(folder).values())


def _images_in(folder: Path) -> dict[str, Path]:
    """Return a folder's images by stem, in order of name. Hidden files are passed over."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith("."):
            stem = " ".join(unicodedata.normalize("NFC", path.stem).split())
            if (other := found.setdefault(stem, path)) != path:
                raise ValueError(f"images has both {other.name} and {path.name}; keep one of them")
    return found


def _unreadable_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in _UNREADABLE)


def _unreadable_in(folder: Path) -> str:
    """Mention, for an error, the pictures in a folder that are in formats that cannot be used."""
    names = [path.name for path in _unreadable_files(folder)]
    return f"; convert {listed(names, 3)} to PNG or JPEG" if names else ""


def images_for(symbols: Sequence[str], folder: Path, *, allow_words: bool) -> dict[str, Path]:
    """Find each symbol's image by its stem, ignoring letter case where that leaves one choice."""
    by_stem = _images_in(folder)
    paths = {name: by_stem.pop(unicodedata.normalize("NFC", name), None) for name in symbols}
    for name in [name for name in symbols if paths[name] is None]:
        alike = [stem for stem in by_stem if stem.casefold() == name.casefold()]
        paths[name] = by_stem.pop(alike[0]) if len(alike) == 1 else None
    lacking = [name for name in symbols if paths[name] is None]
    if allow_words:  # A picture that cannot be read is still no word.
        stems = {path.stem.casefold() for path in _unreadable_files(folder)}
        lacking = [name for name in lacking if name.casefold() in stems]
    if lacking:
        advice = "" if allow_words else ", or --words (words=True) prints the name"
        raise ValueError(
            f"images ({folder}) has no picture for {listed(map(repr, lacking), 5)}; "
            f"each file must be named after its symbol{advice}{_unreadable_in(folder)}"
        )
    return {name: path for name, path in paths.items() if path}


def prepare(path: Path, pixels: int, trim: bool) -> Picture:
    """Load an image upright, at most `pixels` across its circle."""
    from PIL import Image

    whole = decoded(path, pixels)
    if not whole.getchannel("A").getbbox():
        raise fault(str(path), None, "the image is wholly transparent")
    image, ink = _content(whole, trim)
    if image.size != whole.size and max(image.size) < pixels <= min(whole.size):
        image, ink = _content(decoded(path, None), trim)  # A JPEG may have been shrunk too far.
    ink.thumbnail((2 * pixels, 2 * pixels), Image.Resampling.BOX)
    width, height = (side / _reach(ink) for side in ink.size)
    shrink = min(1, pixels * width / (2 * image.width))
    size = max(1, round(image.width * shrink)), max(1, round(image.height * shrink))
    is_framed = ink.getextrema()[0] == 255 and (_edge_of(image).min(axis=1) >= _WHITE).mean() > 0.1
    return Picture(_encoded(image.resize(size, Image.Resampling.LANCZOS)), width, height, is_framed)


def covering(path: Path, width: int, height: int) -> Picture:
    """Load the middle of an image, in these proportions, to fill the square from -1 to 1."""
    from PIL import Image, ImageOps

    image = decoded(path, max(width, height))
    shrink = min(1, image.width / width, image.height / height)
    size = max(1, round(width * shrink)), max(1, round(height * shrink))
    return Picture(_encoded(ImageOps.fit(image, size, Image.Resampling.LANCZOS)), 2, 2)


def _content(image: Any, trim: bool) -> tuple[Any, Any]:
    """Cut off a transparent margin, and a plain one. Return the image, and a mask of its ink."""
    from PIL import Image, ImageChops

    is_opaque = image.getchannel("A").getextrema()[0] == 255
    image = image.crop(image.getchannel("A").getbbox())
    opaque = image.getchannel("A")
    on_paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    edge = _edge_of(on_paper)
    pale = edge[edge.min(axis=1) >= _WHITE]
    is_white = len(pale) > _ALL_ROUND * len(edge)
    edge = pale if is_white else edge
    margin = np.median(edge, axis=0).astype(int)
    off = abs(edge - margin).max(axis=1)
    spread = int(np.quantile(off, 0.98) if is_white else off.max())
    if not trim or spread > _PLAIN or not (is_white or is_opaque):
        return image, opaque
    plain = Image.new("RGB", image.size, tuple(margin.tolist()))
    differs = ImageChops.difference(on_paper, plain).point(lambda x: 255 * (x > spread + _NOISE))
    if not (box := differs.getbbox()):
        return image, opaque
    if is_white:
        return image.crop(box), differs.convert("L").crop(box)
    left, top, right, bottom = box
    pad = round(_COLOURED_MARGIN * max(right - left, bottom - top))
    box = (
        max(0, left - pad),
        max(0, top - pad),
        min(image.width, right + pad),
        min(image.height, bottom + pad),
    )
    return image.crop(box), opaque.crop(box)


def _edge_of(image: Any) -> Int64Array:
    """Return the colour of each outermost pixel."""
    levels = np.asarray(image)[..., :3]
    return np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]], dtype=np.int64)


def _reach(ink: Any) -> float:
    """Return the distance from the centre to the farthest corner of a pixel with ink."""
    rows, columns = np.nonzero(np.asarray(ink))
    x, y = abs(columns + 0.5 - ink.width / 2), abs(rows + 0.5 - ink.height / 2)
    return math.sqrt(((x + 0.5) ** 2 + (y + 0.5) ** 2).max(initial=0.5))


def _encoded(image: Any) -> bytes:
    stream = io.BytesIO()
    if image.getchannel("A").getextrema()[0] < 255 or image.getcolors(256):  # Or a drawing.
        image.save(stream, "PNG", compress_level=1)
    else:
        image.convert("RGB").save(stream, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return stream.getvalue()
