"""Pictures of the Josephus problem."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore.plots._axes import ACCENT, INK, Axes, axes, label

MAX_CIRCLE = 10_000
_MAX_LABELLED = 100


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
    places, last = np.argsort(seats) + base, int(seats[-1]) - base
    angles = np.pi / 2 - 2 * np.pi * np.arange(n) / n
    x, y = np.cos(angles), np.sin(angles)
    width = float(np.clip(1000 / n, 9, 40))  # Of a seat, in points.
    if n <= _MAX_LABELLED:
        ax.plot(x[seats - base], y[seats - base], color="0.85", linewidth=0.8, zorder=0)
        ax.scatter(x, y, width**2, places, cmap="Blues", vmin=base - 0.15 * n)
        for i in range(n):
            colour = "white" if places[i] - base >= (n - 1) / 2 else "black"
            size = min(13, width / 2)
            ax.text(x[i], y[i], str(places[i]), size=size, color=colour, ha="center", va="center")
            _name_seat(ax, titles[i], angles[i], width, radial=names is not None and n > 16)
    else:  # Each seat is a dot on its own spoke, the farther out the later it leaves.
        out = 0.3 + 0.7 * (places - base) / (n - 1)
        dots = ax.scatter(x * out, y * out, 6000 / n + 1, places, linewidths=0, cmap="viridis_r")
        ax.figure.colorbar(dots, ax=ax, shrink=0.6, label="place in the order of leaving")
        _name_seat(ax, titles[last], angles[last], width, radial=False)
    ax.scatter(x[last], y[last], width**2, ACCENT)
    reach = 1.2 + 0.025 * max(map(len, titles))
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    key = (
        "seats outside, order of leaving inside"
        if n <= _MAX_LABELLED
        else "seats clockwise from the top, later leavers farther out"
    )
    ax.set_title(f"{'Seat ' * (names is None)}{titles[last]} survives a circle of {n:,}\n{key}")
    ax.set_axis_off()
    return ax


def _name_seat(ax: Axes, name: str, angle: float, width: float, *, radial: bool) -> None:
    """Write a name just outside a seat: level, or along its radius where seats crowd."""
    x, y, gap = np.cos(angle), np.sin(angle), width / 2 + 4
    side = "left" if x >= -1e-9 else "right"
    ax.annotate(
        name,
        (x, y),
        (x * gap, y * gap),
        textcoords="offset points",
        size=float(np.clip(width / 2, 6.5, 12)),
        ha=side if radial or abs(x) > 0.35 else "center",
        va="center" if radial or abs(y) < 0.35 else "bottom" if y > 0 else "top",
        rotation=np.degrees(angle) + 180 * (side == "right") if radial else 0,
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
    ax.set(xlabel="people in the circle, n", ylabel="seat")
    ax.locator_params(integer=True)
    ax.legend(frameon=False, loc="upper left", markerscale=8 / size)
    return ax
