"""Pictures of shuffles."""

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore.plots._axes import Axes, axes, label, require
from fastcore.shuffles import Audit

_MAX_NAMED = 60


def position_bias(audit: Audit, *, ax: "Axes | None" = None) -> Axes:
    """Draw how often each item landed in each place, in standard deviations from a fair shuffle.

    For long permutations and long hands, places and items are grouped in bins.

    Parameters
    ----------
    audit : Audit
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import plots, shuffles
    >>> plots.position_bias(shuffles.audit("naive", n=20, rng=1)).figure.savefig("bias.png")
    """
    require("audit", audit, Audit)
    checks.integer("the number of shuffles in audit", audit.samples)
    deviations = _standardized_residuals(audit)
    limit = max(5, np.abs(deviations).max())  # Chance alone stays pale.
    ax = axes(ax, (8, 4) if audit.hand else (8, 7))
    extent = -0.5, audit.n - 0.5, (audit.hand or audit.n) + 0.5, 0.5
    image = ax.imshow(deviations, "RdBu_r", vmin=-limit, vmax=limit, extent=extent)
    ax.set_aspect("auto" if audit.hand else "equal")
    ax.figure.colorbar(image, ax=ax, shrink=0.8, label="standard deviations from a fair shuffle")
    ax.locator_params(integer=True)
    verdict = "passed" if audit else "failed"
    ax.set(xlabel="item", ylabel="place", title=f"{audit.size}: {verdict}")
    if len(deviations) == 1:
        ax.set(yticks=[], ylabel="anywhere in the hand")
    if audit.kind.startswith("long"):
        ax.set(xlabel="item, by its place before")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_formatter("{x:,.0f}")
        ax.locator_params(nbins=5)
    else:
        _name_items(ax, audit)
    return ax


def _standardized_residuals(audit: Audit) -> FloatArray:
    table = audit.positions.astype(float)
    by_place = table.sum(axis=1, keepdims=True)
    if audit.kind == "long":
        chances = by_place.T / table.sum()
        variances = by_place * chances * (1 - chances) * (1 - chances.T)
    elif audit.kind == "long_hands":
        edges = -(-np.arange(table.shape[1] + 1) * audit.n // table.shape[1])
        chances = np.diff(edges)[np.newaxis] / audit.n
        variances = by_place * chances * (1 - chances) * (1 - by_place / audit.samples / audit.n)
    else:
        chances = np.full_like(by_place, 1 / audit.n)
        variances = by_place * chances * (1 - by_place / audit.samples * chances)
    return np.asarray((table - by_place * chances) / np.sqrt(variances))


def _name_items(ax: Axes, audit: Audit) -> None:
    ticks = range(0, audit.n, 1 if audit.n <= _MAX_NAMED else audit.n // 20)
    names = [label(audit.items[i], 12) for i in ticks]
    crowded = sum(map(len, names)) > 50
    ax.set_xticks(ticks, names, rotation=90 if crowded else 0, size=7 if len(names) > 30 else 10)
