"""``--plot FILE``."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")


def check_plot(path: Path | None) -> None:
    """Refuse a picture's file name before the work starts, rather than after it."""
    if path is not None and path.suffix[1:].lower() not in _FORMATS:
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

    from fastcore._core import files

    matplotlib.use("agg")
    with warnings.catch_warnings(record=True) as caught, files.replacing(path) as stream:
        warnings.simplefilter("always")
        figure = cast("Figure", draw().figure)
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=150)
        plt.close(figure)
    if any("Glyph" in str(note.message) for note in caught):
        print(
            f"fastcore: the font lacks some characters, which {path} shows as boxes",
            file=sys.stderr,
        )
