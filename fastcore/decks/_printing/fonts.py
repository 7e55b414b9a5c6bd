"""Text as glyphs: python-bidi orders it, and HarfBuzz shapes it in the first font that can.

Glyphs are drawn as outlines or as pictures, so no font is registered with ReportLab or embedded.
Lengths are in ems, with y upwards from the baseline.
"""

import importlib.util
import io
import itertools
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault, listed

_MAX_FONTS = 100
_COLOUR_PIXELS = 512  # To the em.
_BOLD = 700
_ISOLATES = re.compile("[\u2066-\u2069]")  # python-bidi does not know them.
_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")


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
    """Return a user's fonts, and then DejaVu Sans Bold, which comes with Matplotlib."""
    is_one = isinstance(font, str | os.PathLike)
    given = () if font is None else [font] if is_one else checks.listed("font", font, _MAX_FONTS)
    files = []
    for path in (checks.path("font", each) for each in given):
        name, mark, face = str(path).rpartition("#")
        files.append(FontFile(Path(name), face) if mark and not path.exists() else FontFile(path))
    package = importlib.util.find_spec("matplotlib")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("the default font is that of Matplotlib, which is not installed")
    return [
        *files,
        FontFile(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"),
    ]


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

    def shape(self, text: str, start: int, stop: int, is_leftward: bool) -> list["Glyph"]:
        """Return the glyphs of part of a line, from left to right."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)), start, stop - start)
        buffer.direction, buffer.language = "rtl" if is_leftward else "ltr", "und"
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
        from fontTools.pens.basePen import BasePen
        from reportlab.lib.utils import ImageReader
        from reportlab.pdfgen.canvas import FILL_NON_ZERO

        if (box := self.box(glyph)) is None:
            return
        if (image := self._coloured(glyph)) is not None:
            size = box.right - box.left, box.top - box.bottom
            canvas.drawImage(ImageReader(image), box.left, box.bottom, *size, mask="auto")
            return
        path, em = canvas.beginPath(), self._em
        pen = BasePen()  # It turns quadratic curves into the cubic ones of PDF.
        pen._moveTo = lambda point: path.moveTo(*(each / em for each in point))
        pen._lineTo = lambda point: path.lineTo(*(each / em for each in point))
        pen._curveToOne = lambda *points: path.curveTo(*(x / em for at in points for x in at))
        pen._closePath = path.close
        self._font.draw_glyph_with_pen(glyph, pen)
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


def glyphs_of(line: str, fonts: Sequence[Font]) -> list[Glyph]:
    """Return a line's glyphs from left to right, each placed from the start of the line."""
    line, placed, x = _ISOLATES.sub("", line), [], 0.0
    for start, stop, is_leftward in _runs(line):
        for glyph in _in_first_font(line, start, stop, is_leftward, fonts):
            placed.append(glyph._replace(x=x + glyph.x))
            x += glyph.advance
    return placed


def _runs(line: str) -> Iterator[tuple[int, int, bool]]:
    """Yield the parts of a line that have one script and one direction, from left to right."""
    from bidi import algorithm
    from fontTools.unicodedata import script

    storage = algorithm.get_empty_storage()
    storage["base_level"] = level = algorithm.get_base_level(line)
    storage["base_dir"] = "LR"[level]
    algorithm.get_embedding_levels(line, storage)
    written = [script(each) for each in line if script(each) not in _NO_SCRIPT] or [""]
    for index, character in enumerate(storage["chars"]):
        if script(character["ch"]) not in _NO_SCRIPT:
            written[0] = script(character["ch"])
        character.update(index=index, script=written[0])
        if character["type"] == "BN":  # It would be dropped, and joiners are of this type.
            character["type"] = "NSM"
    algorithm.explicit_embed_and_overrides(storage)
    algorithm.resolve_weak_types(storage)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    algorithm.reorder_resolved_levels(storage, False)
    for (level, _), run in itertools.groupby(storage["chars"], lambda c: (c["level"], c["script"])):
        indices = [character["index"] for character in run]
        yield min(indices), max(indices) + 1, level % 2 == 1


class MissingGlyphError(ValueError):
    """No font has these characters."""


def _in_first_font(
    line: str, start: int, stop: int, is_leftward: bool, fonts: Sequence[Font]
) -> Iterator[Glyph]:
    """Shape a run in the first font, and hand each stretch that it cannot print to the rest."""
    if not fonts:
        raise MissingGlyphError(line[start:stop])
    glyphs = fonts[0].shape(line, start, stop, is_leftward)
    clusters = {at: list(some) for at, some in itertools.groupby(glyphs, lambda g: g.cluster)}
    ends = dict(itertools.pairwise([*sorted(clusters), stop]))
    for is_printed, group in itertools.groupby(
        clusters, lambda at: fonts[0].can_print(line[at : ends[at]], clusters[at])
    ):
        starts = list(group)
        if is_printed:
            yield from (glyph for at in starts for glyph in clusters[at])
        else:
            yield from _in_first_font(line, min(starts), ends[max(starts)], is_leftward, fonts[1:])
