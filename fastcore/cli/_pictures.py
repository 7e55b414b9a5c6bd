"""``--plot FILE``."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

_FORMATS = ("png", "svg", "pdf")


def check_plot(path: Path | None) -> None:
    """Refuse a picture's file name before the work starts, rather than after it."""
    if path is not None and _format_of(path) not in _FORMATS:
        raise ValueError(f"--plot must name a .png, .svg or .pdf file, not {path}")
    check_folder(path)


def check_folder(path: Path | None) -> None:
    """Refuse, before the work starts, a file that cannot be written after it."""
    if path is not None and not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")


def save_plot(path: Path | None, draw: Callable[[], "Axes"]) -> None:
    """Draw a picture with no window, and write it whole or not at all."""
    if path is None:
        return
    import matplotlib
    import matplotlib.pyplot as plt
    from matplotlib.text import Text

    from fastcore._core import files

    matplotlib.use("agg")
    # Matplotlib warns once for each character that it cannot draw; one line below says it all.
    with warnings.catch_warnings(action="ignore"), files.replacing(path) as stream:
        figure = cast("Figure", draw().figure)
        figure.savefig(stream, format=_format_of(path), dpi=150)
        plt.close(figure)
    if any(map(_lacks_glyphs, figure.findobj(Text))):
        print(
            f"fastcore: the font lacks some characters, which {path} shows as boxes",
            file=sys.stderr,
        )


def _format_of(path: Path) -> str:
    return path.suffix.removeprefix(".").lower()


def _lacks_glyphs(text: "Text") -> bool:
    """Say whether a label has a character that none of its fonts can draw."""
    from matplotlib.font_manager import findfont, get_font

    missing = {ord(character) for character in text.get_text() if not character.isascii()}
    if not missing or not text.get_visible():
        return False
    style = text.get_fontproperties().copy()
    for family in text.get_fontfamily():
        style.set_family(family)
        missing -= get_font(findfont(style)).get_charmap().keys()
    return bool(missing)
