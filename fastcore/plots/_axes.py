"""What all pictures share."""

from typing import TYPE_CHECKING, TypeAlias

from fastcore._core import checks
from fastcore._core.text import printable

if TYPE_CHECKING:
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"

INK = "#1f4e79"
ACCENT = "#d1495b"


def axes(ax: "Axes | None", size: tuple[float, float] = (7, 4.5)) -> Axes:
    """Return the user's axes, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    _, new = plt.subplots(figsize=size, layout="constrained")
    new.spines[["top", "right"]].set_visible(False)
    return new


def require(name: str, value: object, kind: type) -> None:
    """Refuse what is not the result that a picture is of."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be of type {kind.__name__}, not {checks.show(value)}")


def label(text: object, longest: int = 24) -> str:
    """Make users' text a short label that Matplotlib will not read as mathematics."""
    shown = printable(str(text))
    return (shown if len(shown) <= longest else shown[: longest - 1] + "…").replace("$", r"\$")
