"""Pictures of shuffles."""

import numpy as np

from fastcore._core import checks
from fastcore.plots._axes import Axes, axes, label, require
from fastcore.shuffles import Audit

_MAX_NAMED = 60


def position_bias(audit: Audit, *, ax: "Axes | None" = None) -> Axes:
    """Draw how often each item landed in each place, in standard deviations from a fair shuffle.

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
    n, samples = audit.n, checks.integer("the number of shuffles in audit", audit.samples)
    deviations = (audit.positions - samples / n) / np.sqrt(samples / n * (1 - 1 / n))
    reach = max(5, np.abs(deviations).max())  # Chance alone stays pale.
    ax = axes(ax, (8, 7))
    extent = -0.5, n - 0.5, n + 0.5, 0.5
    image = ax.imshow(deviations, "RdBu_r", vmin=-reach, vmax=reach, extent=extent)
    ax.figure.colorbar(image, ax=ax, shrink=0.8, label="standard deviations from a fair shuffle")
    ax.locator_params(integer=True)
    ticks = range(0, n, 1 if n <= _MAX_NAMED else n // 20)
    names = [label(audit.items[i], 12) for i in ticks]
    crowded = sum(map(len, names)) > 50
    ax.set_xticks(ticks, names, rotation=90 if crowded else 0, size=7 if len(names) > 30 else 10)
    verdict = "passed" if audit else "failed"
    ax.set(xlabel="item", ylabel="place", title=f"{samples:,} shuffles of {n} items: {verdict}")
    return ax
