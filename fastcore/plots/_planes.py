"""Pictures of planes and decks."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fastcore import planes
from fastcore._core import checks
from fastcore._core.arrays import FloatArray, IntArray
from fastcore.decks import Deck
from fastcore.plots._axes import ACCENT, INK, Axes, axes, label, require

_MAX_DRAWN_ORDER, _MAX_ORDER_IN_ONE_GRID = 5, 3
_GRIDS_IN_A_ROW = 3
_MAX_MATRIX_ORDER = 47
_MAX_NAMED = 60


def incidence(plane: planes.Plane | Deck, *, ax: "Axes | None" = None) -> Axes:
    """Draw the incidence matrix of a plane of order up to 47, or of a deck as large.

    Parameters
    ----------
    plane : Plane or Deck
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import planes, plots
    >>> plots.incidence(planes.projective_plane(7)).figure.savefig("incidence.png")
    """
    from matplotlib.colors import LinearSegmentedColormap

    if not isinstance(plane, planes.Plane | Deck):
        raise TypeError(f"plane must be a Plane or a Deck, not {checks.show(plane)}")
    if isinstance(plane, Deck):
        side = max(len(plane), len(plane.symbols))
    else:
        side = plane.n_points + plane.order * plane.affine
    most = _MAX_MATRIX_ORDER * (_MAX_MATRIX_ORDER + 1) + 1
    checks.integer("the side of the matrix to draw", side, limit=most)
    matrix = plane.incidence().astype(bool).toarray()
    ax = axes(ax, (7.5, 7.5))
    base = 1 if isinstance(plane, Deck) else 0  # Cards count from 1, and lines from 0.
    rows, columns = matrix.shape
    extent = -0.5, columns - 0.5, rows - 0.5 + base, base - 0.5
    # Where cells outnumber pixels they are averaged, so a fraction must show as full ink.
    inks = LinearSegmentedColormap.from_list("ink", ["white", INK])
    full = min(1, (400 / side) ** 2)
    ax.imshow(
        matrix.astype(np.float32),
        inks,
        extent=extent,
        vmin=0,
        vmax=full,
        interpolation_stage="data",
    )
    ax.spines[:].set_visible(True)
    ax.locator_params(integer=True)
    if isinstance(plane, Deck):
        ax.set(xlabel="symbol", ylabel="card", title=f"A deck of {rows:,} cards")
        if columns <= _MAX_NAMED:
            ax.set_xticks(range(columns), map(label, plane.symbols), rotation=90, size=7)
    else:
        ax.set(xlabel="point", ylabel="line", title=_title(plane))
    return ax


def points_and_lines(plane: planes.Plane, *, ax: "Axes | None" = None) -> Axes:
    """Draw a plane of order up to 5: the Fano plane as a triangle, and any other as a grid.

    Up to order 3, lines of one colour are parallel, and if projective they meet outside the grid.
    From order 4, each class of parallels has a grid of its own, with a colour for each line.

    Parameters
    ----------
    plane : Plane
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import planes, plots
    >>> plots.points_and_lines(planes.projective_plane(2)).figure.savefig("fano.png")
    """
    require("plane", plane, planes.Plane)
    checks.integer(
        "the order to draw",
        plane.order,
        limit=_MAX_DRAWN_ORDER,
        instead="use --plot-matrix (plots.incidence)",
    )
    plane.meet(0, 1)  # Refuses what is no plane.
    if plane.order > _MAX_ORDER_IN_ONE_GRID:
        _grids(plane, ax := axes(ax, (10.5, 8.5)))
    else:
        ax = axes(ax, (7, 7))
        places = _fano(plane, ax) if plane.n_points == 7 else _grid(plane, ax)
        _draw_points(ax, range(plane.n_points), places, "white")
    ax.set(aspect="equal", title=_title(plane))
    ax.set_axis_off()
    return ax


def _draw_points(ax: Axes, points: Iterable[int], places: FloatArray, colour: Any) -> None:
    ax.scatter(places[:, 0], places[:, 1], s=420, color=colour, edgecolors="black", zorder=3)
    for point, (x, y) in zip(points, places, strict=True):
        ax.text(x, y, str(point), ha="center", va="center", zorder=4)


def _title(plane: planes.Plane) -> str:
    return f"{'An affine' if plane.affine else 'A projective'} plane of order {plane.order}"


def _fano(plane: planes.Plane, ax: Axes) -> FloatArray:
    """Draw the lines as a triangle, with the last as its incircle. Return where the points go."""
    circle = plane.lines[-1].tolist()
    centre = min(set(range(7)) - set(circle))
    places = np.zeros((7, 2))
    for i, point in enumerate(circle):
        (corner,) = set(plane.lines[plane.join(centre, point)].tolist()) - {centre, point}
        angle = np.pi / 2 + 2 * np.pi * i / 3
        places[corner] = np.cos(angle), np.sin(angle)
        places[point] = -places[corner] / 2
    for line in plane.lines[:-1]:
        ax.plot(*places[line].T, color=INK, linewidth=2)
    turn = np.linspace(0, 2 * np.pi, 200)
    ax.plot(np.cos(turn) / 2, np.sin(turn) / 2, color=ACCENT, linewidth=2)
    return places


def _in_a_grid(plane: planes.Plane) -> tuple[list[int], list[IntArray], FloatArray]:
    """Return the points at infinity, their classes of parallels, and where the other points go.

    The last line is at infinity. The last class gives the columns, and the first the rows.
    """
    q, lines = plane.order, plane.lines
    at_infinity: list[int] = [] if plane.affine else lines[-1].tolist()
    classes = list(
        plane.parallel_classes if plane.affine else plane.lines_through(at_infinity)[:, :-1]
    )
    places = np.zeros((plane.n_points, 2))
    for axis, parallels in enumerate([classes[-1], classes[0]]):
        places[lines[parallels], axis] = np.arange(q)[:, None] - (q - 1) / 2
    return at_infinity, classes, places


def _grids(plane: planes.Plane, ax: Axes) -> None:
    """Draw each class of parallels on a grid of its own, under the point where they meet."""
    from matplotlib import colormaps

    q, (at_infinity, classes, places) = plane.order, _in_a_grid(plane)
    colours = colormaps["tab20"](np.arange(2 * q)).reshape(q, 2, -1)  # Dark and light of each.
    for i, parallels in enumerate(classes):
        row, column = divmod(i, _GRIDS_IN_A_ROW)
        centre = np.array([column * (q + 0.8), -row * (q + 1.4)])
        for line, (dark, light) in zip(plane.lines[parallels].tolist(), colours, strict=True):
            points = sorted({*line} - {*at_infinity}, key=lambda point: tuple(places[point]))
            ax.plot(*_curve(places[points] + centre).T, color=dark, linewidth=1.4)
            _draw_points(ax, points, places[points] + centre, light)
        heading = f"Lines through {at_infinity[i]}" if at_infinity else f"Class {i} of parallels"
        ax.text(centre[0], centre[1] + q / 2 + 0.2, heading, ha="center")
    if at_infinity:
        last = f"The last line holds {', '.join(map(str, at_infinity))}."
        ax.text(0.5, 0, last, ha="center", va="top", transform=ax.transAxes)
    ax.set_ylim(top=q / 2 + 0.8)


def _grid(plane: planes.Plane, ax: Axes) -> FloatArray:
    """Draw every line on one grid. Return where the points go."""
    q, lines, (at_infinity, classes, places) = plane.order, plane.lines, _in_a_grid(plane)
    angles = np.linspace(0, np.pi / 2, 100)
    arc = 1.25 * q * np.column_stack([np.cos(angles), np.sin(angles)])
    if at_infinity:
        places[at_infinity] = arc[np.linspace(0, 99, q + 1).round().astype(int)]
        ax.plot(*arc.T, color="0.3", linewidth=2)
    for i, parallels in enumerate(classes):
        for line in lines[parallels].tolist():
            line.sort(key=lambda point: (point in at_infinity, *places[point]))
            ax.plot(*_curve(places[line]).T, color=f"C{i}", linewidth=1.4)
    return places


def _curve(points: FloatArray) -> FloatArray:
    from scipy.interpolate import CubicSpline

    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T) ** 0.5)])
    return np.asarray(CubicSpline(along, points, bc_type="natural")(np.linspace(0, along[-1], 200)))
