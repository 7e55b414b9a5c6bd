"""Decoding a picture of any mode and depth to 8-bit sRGB."""

import io
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore._core.text import fault

_BITS, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 262, 339  # Tags of TIFF.
_WHITE_IS_ZERO, _UNSIGNED = 0, (1,)
_USUAL_WHITES = (1, 2**8 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1)
_NEARLY_BLACK = 1 / 16
_SHALLOW_GREYS = {"L;2": 3, "L;4": 15}  # Pillow's names for them, and their whites.


def decoded(path: Path, pixels: int | None) -> Any:
    """Return RGBA, turned as its EXIF data says. A JPEG may be shrunk, but not below `pixels`."""
    from PIL import Image

    try:
        return _upright(path, pixels)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise fault(str(path), None, f"this is not a readable image ({error})") from None


def _upright(path: Path, pixels: int | None) -> Any:
    from PIL import Image, ImageOps

    with warnings.catch_warnings(action="ignore"), Image.open(path) as stored:
        stored.draft(None, (pixels, pixels) if pixels else None)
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
