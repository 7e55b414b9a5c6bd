"""Fonts, which HarfBuzz reads and shapes text in.

Glyphs are drawn as outlines or as pictures, so ReportLab never sees a user's font.
Lengths are in ems, with y upwards from the baseline.
"""

import importlib.util
import io
import os
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault, listed

_MAX_FONTS = 100
_COLOUR_PIXELS = 512  # To the em.
_BOLD = 700


class FontFile(NamedTuple):
    """A file, and for a collection part of the name of one of its faces."""

    path: Path
    face: str = ""


class Box(NamedTuple):
    """The extent of some ink."""

    left: float
    bottom: float
    right: float
    top: float


def font_files(font: object) -> list[FontFile]:
    """Return a user's fonts, and then the default."""
    is_one = isinstance(font, str | os.PathLike)
    given = () if font is None else [font] if is_one else checks.listed("font", font, _MAX_FONTS)
    files = []
    for path in (checks.path("font", each) for each in given):
        name, mark, face = str(path).rpartition("#")
        files.append(FontFile(Path(name), face) if mark and not path.exists() else FontFile(path))
    return [*files, FontFile(default_font())]


def default_font() -> Path:
    """Return DejaVu Sans Bold, which comes with Matplotlib."""
    package = importlib.util.find_spec("matplotlib")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("the default font is that of Matplotlib, which is not installed")
    return Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"


@cache
def plain_font() -> str:
    """Make the default font known to ReportLab, for footers and hidden text. Return its name."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    pdfmetrics.registerFont(ttfonts.TTFont(name := "fastcore-default", default_font()))
    return name


class Font:
    """One face of a TrueType or OpenType file. A variable one is set to bold."""

    def __init__(self, file: FontFile) -> None:
        import uharfbuzz

        self.name, self._face = file.path.name, _chosen_face(file)
        self._font, self._em = uharfbuzz.Font(self._face), self._face.upem
        self._font.set_variations({"wght": _BOLD})
        face, has_letters = self._face, self._font.get_nominal_glyph(ord("A")) is not None
        self._is_coloured = face.has_color_png or face.has_color_layers or face.has_color_paint
        self._is_for_emoji = self._is_coloured and not has_letters

    def shape(self, text: str, start: int, stop: int, is_rtl: bool) -> list["Glyph"]:
        """Return the glyphs of part of a line, from left to right."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)), start, stop - start)
        buffer.direction, buffer.language = "rtl" if is_rtl else "ltr", "und"
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer)
        em, shaped = self._em, zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        return [
            Glyph(
                self,
                info.codepoint,
                info.cluster,
                at.x_offset / em,
                at.y_offset / em,
                at.x_advance / em,
            )
            for info, at in shaped
        ]

    def can_print(self, cluster: str, glyphs: Sequence["Glyph"]) -> bool:
        """A font of emoji has digits and a space only as parts of emoji."""
        if not all(glyph.number for glyph in glyphs) or (self._is_for_emoji and cluster.isascii()):
            return False
        is_visible = any(unicodedata.category(each)[0] in "LNPS" for each in cluster)
        return not is_visible or any(self.box(glyph.number) for glyph in glyphs)

    def box(self, glyph: int) -> Box | None:
        """Return None for a glyph with no ink."""
        if not (found := self._font.get_glyph_extents(glyph)) or not found.width:
            return None
        left, top, width, height = (length / self._em for length in found)
        return Box(left, top + height, left + width, top)

    def draw(self, canvas: Any, glyph: int, *, is_edged: bool) -> None:
        """Draw at the origin, in the present colours unless the glyph has its own."""
        import uharfbuzz
        from reportlab.lib.utils import ImageReader
        from reportlab.pdfgen.canvas import FILL_NON_ZERO

        if (box := self.box(glyph)) is None:
            return
        if (image := self._coloured(glyph)) is not None:
            size = box.right - box.left, box.top - box.bottom
            canvas.drawImage(ImageReader(image), box.left, box.bottom, *size, mask="auto")
            return
        path, pen, em = canvas.beginPath(), uharfbuzz.DrawFuncs(), self._em
        pen.set_move_to_func(lambda x, y, _: path.moveTo(x / em, y / em))
        pen.set_line_to_func(lambda x, y, _: path.lineTo(x / em, y / em))
        pen.set_cubic_to_func(lambda *given: path.curveTo(*(each / em for each in given[:6])))
        pen.set_close_path_func(lambda _: path.close())
        self._font.draw_glyph(glyph, pen, None)
        if is_edged:  # The fill then hides the strokes where contours overlap.
            canvas.drawPath(path, stroke=1, fill=0)
        canvas.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)

    def _coloured(self, glyph: int) -> Any:
        """Return the RGBA image of a glyph that has colours of its own, or None."""
        import uharfbuzz
        from PIL import Image

        face = self._face
        if face.has_color_png and (png := self._font.get_glyph_color_png(glyph).data):
            return Image.open(io.BytesIO(png)).convert("RGBA")
        if not (face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph)):
            return None
        painter = uharfbuzz.RasterPaint()
        scale = _COLOUR_PIXELS / self._em
        painter.transform = scale, 0, 0, scale, 0, 0
        painter.set_glyph_extents(self._font.get_glyph_extents(glyph))
        painter.paint_glyph(self._font, glyph)
        painted = painter.render()
        size, stride = (painted.extents.width, painted.extents.height), painted.extents.stride
        return Image.frombytes("RGBA", size, painted.buffer, "raw", "BGRa", stride, -1)


def _chosen_face(file: FontFile) -> Any:
    import uharfbuzz

    blob = uharfbuzz.Blob(file.path.read_bytes())
    faces = [uharfbuzz.Face(blob, index) for index in range(uharfbuzz.Face(blob).count)]
    if not faces or not faces[0].unicodes:
        raise fault(str(file.path), None, "this is not a usable TrueType or OpenType font")
    names = [face.get_name(uharfbuzz.OTNameIdPredefined.FULL_NAME) or "" for face in faces]
    for face, name in zip(faces, names, strict=True):
        if file.face.casefold() in name.casefold():
            return face
    raise ValueError(f"{file.path} has no face named {file.face!r}, only {listed(names, 20)}")


class Glyph(NamedTuple):
    """A glyph of a font, and where it goes."""

    font: Font
    number: int
    cluster: int
    """The index of the first of the characters that it belongs to."""
    x: float
    y: float
    advance: float
