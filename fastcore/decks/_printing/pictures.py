"""Symbols printed as pictures, which are decoded from any mode and depth to 8-bit sRGB."""

import io
import math
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore._core.text import fault, listed

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"}
_UNREADABLE = {".heic", ".heif", ".svg", ".psd"}
_JPEG_QUALITY = 90
_BITS, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 262, 339  # Tags of TIFF.
_WHITE_IS_ZERO, _UNSIGNED = 0, (1,)
_USUAL_WHITES = (1, 2**8 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1)
_NEARLY_BLACK = 1 / 16
_SHALLOW_GREYS = {"L;2": 3, "L;4": 15}  # Pillow's names for them, and their whites.


class Picture(NamedTuple):
    """An encoded image, and its size when its visible pixels just fit the unit circle."""

    data: bytes
    width: float
    height: float

    def draw(self, canvas: Any) -> None:
        """Draw inside the unit circle."""
        from reportlab.lib.utils import ImageReader

        corner = -self.width / 2, -self.height / 2
        image = ImageReader(io.BytesIO(self.data))
        canvas.drawImage(image, *corner, self.width, self.height, mask="auto")


def picture_names(folder: Path, needed: int) -> list[str]:
    """Return the symbols that a folder has pictures of, which must be enough for a deck."""
    names = list(_images_in(folder))
    if len(names) < needed:
        raise ValueError(
            f"this deck needs {needed} pictures, and {folder} has {len(names)}"
            f"{_unreadable_in(folder)}; add more, or put fewer on a card"
        )
    return names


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


def _unreadable_in(folder: Path) -> str:
    """Mention, for an error, the pictures in a folder that are in formats that cannot be used."""
    names = sorted(path.name for path in folder.iterdir() if path.suffix.lower() in _UNREADABLE)
    return f"; convert {listed(names, 3)} to PNG or JPEG" if names else ""


def images_for(symbols: Sequence[str], folder: Path) -> list[Path]:
    """Find each symbol's image by its stem, ignoring letter case where that leaves one choice."""
    by_stem = _images_in(folder)
    paths = {name: by_stem.pop(unicodedata.normalize("NFC", name), None) for name in symbols}
    for name in [name for name in symbols if paths[name] is None]:
        alike = [stem for stem in by_stem if stem.casefold() == name.casefold()]
        paths[name] = by_stem.pop(alike[0]) if len(alike) == 1 else None
    if lacking := [repr(name) for name in symbols if paths[name] is None]:
        raise ValueError(
            f"images ({folder}) has no picture for {listed(lacking, 5)}; "
            f"each file must be named after its symbol{_unreadable_in(folder)}"
        )
    return [path for path in paths.values() if path]


def prepare(path: Path, pixels: int) -> Picture:
    """Load an image upright, at most `pixels` across its circle."""
    from PIL import Image

    try:
        image = _upright(path, pixels)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise fault(str(path), None, f"this is not a readable image ({error})") from None
    if not (visible := image.getchannel("A").getbbox()):
        raise fault(str(path), None, "the image is wholly transparent")
    image = image.crop(visible)
    image.thumbnail((2 * pixels, 2 * pixels))
    shrink = min(1, pixels / (2 * _reach(image)))
    size = max(1, round(image.width * shrink)), max(1, round(image.height * shrink))
    image = image.resize(size, Image.Resampling.LANCZOS)
    reach, stream = _reach(image), io.BytesIO()
    if np.asarray(image.getchannel("A")).min() < 255 or image.getcolors(256):  # Or a drawing.
        image.save(stream, "PNG", compress_level=1)
    else:
        image.convert("RGB").save(stream, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return Picture(stream.getvalue(), image.width / reach, image.height / reach)


def _reach(image: Any) -> float:
    """Return the distance from the centre to the farthest corner of a visible pixel."""
    rows, columns = np.nonzero(np.asarray(image.getchannel("A")))
    x, y = abs(columns + 0.5 - image.width / 2), abs(rows + 0.5 - image.height / 2)
    return math.sqrt(((x + 0.5) ** 2 + (y + 0.5) ** 2).max(initial=0.5))


def _upright(path: Path, pixels: int) -> Any:
    """Decode to RGBA in sRGB, turned as its EXIF data says."""
    from PIL import Image, ImageOps

    with warnings.catch_warnings(action="ignore"), Image.open(path) as stored:
        stored.draft(None, (pixels, pixels))  # A JPEG can be decoded at a fraction of its size.
        if stored.format == "PNG" and "transparency" in stored.info:
            stored.info["transparency"] = _transparent_colour(stored)
        tags = dict(getattr(stored, "tag_v2", {}))
        image: Any = ImageOps.exif_transpose(stored)
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _from_deep_grey(image, tags)
    if image.has_transparency_data:
        is_grey = Image.getmodebase(image.mode) == "L"
        image = image.convert("LA" if is_grey else "RGBA")
        colours, alpha = image.convert("L" if is_grey else "RGB"), image.getchannel("A")
    else:
        colours, alpha = image, 255
    result = _in_srgb(colours, profile)
    result.putalpha(alpha)
    result.info.clear()
    return result


def _transparent_colour(png: Any) -> Any:
    """Return it at the 8 bits that Pillow gives the pixels, whatever depth the file has."""
    colour, (*_, packing) = png.info["transparency"], png.tile[0]
    if packing == "RGB;16B":
        return tuple(level >> 8 for level in colour)
    if packing in _SHALLOW_GREYS and colour <= _SHALLOW_GREYS[packing]:
        return colour * 255 // _SHALLOW_GREYS[packing]
    return colour


def _from_deep_grey(image: Any, tags: dict[int, Any]) -> Any:
    """Scale grey of more than 8 bits, which Pillow would clip. NaN is transparent."""
    from PIL import Image

    stored = np.asarray(image)
    if image.mode == "I" and tags and tags.get(_SAMPLE_FORMAT, _UNSIGNED) == _UNSIGNED:
        stored = stored.view(np.uint32)
    visible = np.isfinite(stored) & (stored != image.info.get("transparency", np.nan))
    levels = np.where(visible, stored, 0).astype(float)
    if image.mode.startswith("I;16"):
        (bits,) = tags.get(_BITS, (16,))
        levels /= 2**bits - 1
    else:
        levels -= min(0, levels.min())
        levels /= _white(levels)
    if tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO:
        levels = 1 - levels
    return Image.fromarray(np.rint(255 * np.dstack([levels, visible])).astype(np.uint8))


def _white(levels: FloatArray) -> float:
    """Guess the white of 32-bit or signed grey, which a file does not state."""
    peak = float(levels.max())
    usual = next((white for white in _USUAL_WHITES if peak <= white), peak)
    return peak if 0 < peak < usual * _NEARLY_BLACK else usual


def _in_srgb(colours: Any, profile: bytes | None) -> Any:
    """Convert opaque colours to RGB, by their ICC profile unless it is damaged or does not fit."""
    from PIL import ImageCms

    if colours.mode == "P":
        colours = colours.convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(colours, io.BytesIO(profile), srgb, outputMode="RGB")
    return colours.convert("RGB")
