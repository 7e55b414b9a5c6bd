"""Pictures of the Josephus problem."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, IntArray
from fastcore.plots._axes import ACCENT, INK, Axes, axes, label

MAX_CIRCLE = 10_000
_MAX_LABELLED = 100
_MAX_LEVEL_NAMES = 16


def elimination_circle(
    order: ArrayLike, *, names: Sequence[str] | None = None, ax: "Axes | None" = None
) -> Axes:
    """Draw the circle clockwise from the top, each seat with its place in the order of leaving.

    Parameters
    ----------
    order : array_like of int
        A result of `fastcore.josephus.order`, of up to 10,000 seats. Past 100, colour and
        distance from the centre show the order.
    names : sequence of str, optional
        A name for each seat, first seat first.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import josephus, plots
    >>> plots.elimination_circle(josephus.order(41, 3)).figure.savefig("circle.png")
    """
    seats = checks.integers("order", order, 0)
    n = checks.integer("the number of seats to draw", seats.size, limit=MAX_CIRCLE)
    base = int(seats.min())
    if base > 1 or not np.array_equal(np.sort(seats), np.arange(n) + base):
        raise ValueError("order must list every seat once, from 0 or from 1")
    if names is not None and len(names) != n:
        raise ValueError(f"names must have a name for each of the {n} seats, not {len(names)}")
    titles = [label(name) for name in (range(base, n + base) if names is None else names)]
    ax = axes(ax, (7.5, 7))
    circle = _Circle(np.argsort(seats), base)
    last = int(seats[-1]) - base
    if n <= _MAX_LABELLED:
        _draw_seats(ax, circle, titles, radial=names is not None and n > _MAX_LEVEL_NAMES)
        key = "seats outside, order of leaving inside"
    else:
        _draw_spokes(ax, circle)
        _name_seat(ax, circle, last, titles[last], radial=False)
        key = "seats clockwise from the top, later leavers farther out"
    ax.scatter(circle.x[last], circle.y[last], s=circle.width**2, c=ACCENT)
    reach = 1.2 + 0.025 * max(map(len, titles))
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    who = f"Seat {titles[last]}" if names is None else titles[last]
    ax.set_title(f"{who} is the last of {n:,}\n{key}")
    ax.set_axis_off()
    return ax


class _Circle:
    """Where each seat is drawn, given how many people leave before it."""

    def __init__(self, gone_before: IntArray, base: int) -> None:
        self.n, self.gone_before, self.base = len(gone_before), gone_before, base
        self.places = gone_before + base
        self.angles: FloatArray = np.pi / 2 - 2 * np.pi * np.arange(self.n) / self.n
        self.x, self.y = np.cos(self.angles), np.sin(self.angles)
        self.width = float(np.clip(1000 / self.n, 9, 40))  # Of a seat, in points.


def _draw_seats(ax: Axes, circle: _Circle, titles: list[str], *, radial: bool) -> None:
    """Draw each seat as a disc that holds its place in the order, and join them in that order."""
    x, y, order = circle.x, circle.y, np.argsort(circle.gone_before)
    ax.plot(x[order], y[order], color="0.85", linewidth=0.8, zorder=0)
    palest = circle.base - 0.15 * circle.n
    ax.scatter(x, y, s=circle.width**2, c=circle.places, cmap="Blues", vmin=palest)
    size = min(13, circle.width / 2)
    for i, place in enumerate(circle.places):
        colour = "white" if circle.gone_before[i] >= (circle.n - 1) / 2 else "black"
        ax.text(x[i], y[i], str(place), size=size, color=colour, ha="center", va="center")
        _name_seat(ax, circle, i, titles[i], radial=radial)


def _draw_spokes(ax: Axes, circle: _Circle) -> None:
    """Draw each seat as a dot on its own spoke, the farther out the later it leaves."""
    out = 0.3 + 0.7 * circle.gone_before / (circle.n - 1)
    x, y, area = circle.x * out, circle.y * out, 6000 / circle.n + 1
    dots = ax.scatter(x, y, s=area, c=circle.places, linewidths=0, cmap="viridis_r")
    ax.figure.colorbar(dots, ax=ax, shrink=0.6, label="place in the order of leaving")


def _name_seat(ax: Axes, circle: _Circle, seat: int, name: str, *, radial: bool) -> None:
    """Write a name just outside a seat: level, or along its radius where seats crowd."""
    x, y, gap = circle.x[seat], circle.y[seat], circle.width / 2 + 4
    on_the_right = x >= -1e-9
    across, up, rotation = "left" if on_the_right else "right", "center", 0.0
    if radial:
        rotation = np.degrees(circle.angles[seat]) + (0 if on_the_right else 180)
    else:
        if abs(x) <= 0.35:
            across = "center"
        if abs(y) >= 0.35:
            up = "bottom" if y > 0 else "top"
    ax.annotate(
        name,
        xy=(x, y),
        xytext=(x * gap, y * gap),
        textcoords="offset points",
        size=float(np.clip(circle.width / 2, 6.5, 12)),
        ha=across,
        va=up,
        rotation=rotation,
        rotation_mode="anchor",
    )


def survivors(n: ArrayLike, seats: ArrayLike, *, ax: "Axes | None" = None) -> Axes:
    """Draw the survivor's seat against the size of the circle.

    Parameters
    ----------
    n, seats : array_like of int
        Sizes below 10**300, and the result of `fastcore.josephus.survivor` for them.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import josephus, plots
    >>> n = range(1, 500)
    >>> plots.survivors(n, josephus.survivor(n, 3)).figure.savefig("survivors.png")
    """
    x = checks.integers("n", n, 1, 10**300).astype(float)
    y = checks.integers("seats", seats, 0, 10**300).astype(float)
    if x.shape != y.shape or not x.size:
        raise ValueError(f"n and seats must have one shape, not {x.shape} and {y.shape}")
    ax = axes(ax)
    ax.plot([0, x.max()], [0, x.max()], color="0.7", linewidth=0.8, label="the last seat")
    size = float(np.clip(60 / np.sqrt(x.size), 1.5, 8))
    ax.plot(x.ravel(), y.ravel(), ".", color=INK, markersize=size, label="the survivor")
    ax.set(xlabel="people, n", ylabel="seat")
    ax.locator_params(integer=True)
    ax.legend(frameon=False, loc="upper left", markerscale=8 / size)
    return ax
