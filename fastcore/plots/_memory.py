"""Pictures of Memory."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore import memory
from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore._core.moments import normal_quantile
from fastcore._core.text import counted
from fastcore.memory._hosting import key_of, quick_distribution
from fastcore.plots._axes import ACCENT, INK, Axes, axes, label, require

_LEAST_CHANCE = 1e-7
_MAX_DOTS = 60
_MAX_BARS = 150
_MAX_WRITTEN = 12
_MIN_TURNS = 20


def moves_histogram(result: memory.Simulation, *, ax: "Axes | None" = None) -> Axes:
    """Draw how long games took, over the exact distribution on a fair board.

    Parameters
    ----------
    result : Simulation
        The exact distribution is its player's if that is quick to compute, or else that of perfect
        play if that is.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import memory, plots
    >>> plots.moves_histogram(memory.simulate(8, 10**5)).figure.savefig("moves.png")
    """
    require("result", result, memory.Simulation)
    ax, lengths = axes(ax), np.flatnonzero(result.histogram)
    if len(lengths):
        low, width = lengths[0], -(-(np.ptp(lengths) + 1) // _MAX_BARS)
        starts = np.arange(low, lengths[-1] + 1, width)
        shares = np.add.reduceat(result.histogram, starts) / (result.games * width)
        name = f"simulated: {label(result.label)}, {result.shuffle}"
        ax.bar(
            starts + (width - 1) / 2,
            shares,
            width * (1 if len(starts) > 40 else 0.9),
            color=INK,
            alpha=0.6,
            label=name,
        )
    for player in result.player, "perfect":
        exact = quick_distribution(result.pairs, player=player, decoys=result.decoys)
        if exact is not None:
            _draw_chances(ax, exact, f"exact: {label(player)}, fair")
            break
    cut = f", {result.unfinished:,} cut off" if result.unfinished else ""
    ax.set(xlabel="moves", ylabel="share of games", title=result.title + cut)
    ax.locator_params("x", integer=True)
    handles, _ = ax.get_legend_handles_labels()
    if handles:
        ax.legend(frameon=False)
    return ax


def moves_chances(distribution: ArrayLike, *, ax: "Axes | None" = None) -> Axes:
    """Draw the chance of each number of moves.

    Parameters
    ----------
    distribution : ndarray
        A result of `fastcore.memory.moves_distribution`.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import memory, plots
    >>> chances = memory.moves_distribution(8, player="limited:4")
    >>> plots.moves_chances(chances).figure.savefig("chances.png")
    """
    chances = checks.plain_array("distribution", distribution, float)
    if chances.ndim != 1:
        raise ValueError(f"distribution must have one dimension, not shape {chances.shape}")
    ax = axes(ax)
    _draw_chances(ax, chances, "exact")
    ax.set(xlabel="moves", ylabel="chance", title="The length of a game")
    ax.set_ylim(bottom=0)
    ax.locator_params("x", integer=True)
    return ax


def _draw_chances(ax: Axes, chances: FloatArray, name: str) -> None:
    shown = np.flatnonzero(chances > _LEAST_CHANCE)
    style = "o" if len(shown) <= _MAX_DOTS else "-"
    ax.plot(shown, chances[shown], style, color=ACCENT, markersize=4, label=name)


def moves_table(table: ArrayLike, *, ax: "Axes | None" = None) -> Axes:
    """Draw the expected moves still to come.

    Parameters
    ----------
    table : ndarray
        A result of `fastcore.memory.expected_moves_table`.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import memory, plots
    >>> plots.moves_table(memory.expected_moves_table(8)).figure.savefig("table.png")
    """
    values = checks.plain_array("table", table, float)
    if values.ndim != 2 or len(values) != values.shape[1]:
        raise ValueError(f"table must be square, not shape {values.shape}")
    ax = axes(ax, (7.5, 6))
    image = ax.imshow(values, "Blues", origin="lower", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label="expected moves to come")
    if len(values) <= _MAX_WRITTEN + 1:
        for k, u in np.argwhere(np.isfinite(values)):
            colour = "white" if values[k, u] > 0.6 * np.nanmax(values) else "black"
            ax.text(u, k, f"{values[k, u]:.1f}", ha="center", va="center", color=colour, size=9)
    ax.set(xlabel="unseen pairs", ylabel="known singles", title="Perfect play")
    ax.locator_params(integer=True)
    return ax


def duel_strategy(duel: memory.Duel, *, ax: "Axes | None" = None) -> Axes:
    """Draw the best move in each state of the two-player game.

    Parameters
    ----------
    duel : Duel
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import memory, plots
    >>> plots.duel_strategy(memory.solve_duel(20)).figure.savefig("duel.png")
    """
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    require("duel", duel, memory.Duel)
    ax, colours = axes(ax, (7, 6.5)), [ACCENT, "#9ecae1", INK]
    names = ["0: pass", "1: a new card, then a known one", "2: two new cards"]
    moves = np.where(duel.move < 0, np.nan, duel.move).T[duel.move[-1] >= 0]
    ax.imshow(
        moves,
        ListedColormap(colours),
        vmin=-0.5,
        vmax=2.5,
        origin="lower",
        interpolation="nearest",
        aspect="auto",
    )
    patches = [Patch(color=colour, label=name) for colour, name in zip(colours, names, strict=True)]
    ax.legend(handles=patches, loc="upper left", frameon=False)
    kept = "" if duel.capacity is None else f", with {counted(duel.capacity, 'card')} kept"
    ax.set(
        xlabel="pairs left", ylabel="unmatched cards known", title=f"The best move in a duel{kept}"
    )
    ax.set_xlim(left=0.5)
    if len(moves) < len(duel.move):  # The empty corner is too small for the legend.
        ax.set_ylim(top=1.2 * len(moves) - 0.5)
    ax.locator_params(integer=True, min_n_ticks=1)
    return ax


def recall_by_lag(recall: memory.Recall, *, ax: "Axes | None" = None) -> Axes:
    """Draw recall against the lag: as seen in the games, and as a model predicts it.

    Parameters
    ----------
    recall : Recall
        From `fastcore.memory.recall` or `Fit.recall`. If its model has a forgetting curve, that is
        drawn too.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> from fastcore import memory, plots
    >>> _ = memory.simulate(8, 500, player="forgetful:6", log="games.jsonl", rng=1)
    >>> plots.recall_by_lag(memory.recall("games.jsonl")).figure.savefig("recall.png")
    """
    require("recall", recall, memory.Recall)
    ax, turns = axes(ax), np.bincount(recall.lags)
    luck, found = (np.bincount(recall.lags, each) for each in (recall.luck, recall.found))
    expected = np.bincount(recall.lags, recall.predicted * (1 - recall.luck))
    lags = np.flatnonzero((turns > luck) & (turns >= min(_MIN_TURNS, turns.max() / 10)))
    turns, luck, found = turns[lags], luck[lags], found[lags]
    low, seen, high = ((np.array(_wilson(found, turns)) - luck) / (turns - luck)).clip(0, 1)
    ax.plot(lags, seen, "o", color=ACCENT, label="in the games, beyond luck, with a 95% interval")
    name = "the LSTM" if isinstance(recall.model, memory.Lstm) else label(key_of(recall.model))
    ax.plot(lags, expected[lags] / (turns - luck), ".-", color=INK, label=f"as {name} predicts it")
    ax.vlines(lags, low, high, color=ACCENT, linewidth=1)
    title = "Recall on the turns that were played."
    if not isinstance(recall.model, memory.Limited):
        title += " It lies above the forgetting curve,\nbecause forgotten cards get turned again."
    if hasattr(recall.model, "curve"):
        curve = recall.model.curve(int(lags.max(initial=1)))
        ax.plot(np.arange(len(curve)) + 1, curve, "--", color=INK, label="its forgetting curve")
    ax.set(xlabel="moves since the partner was last seen", ylabel="recall", ylim=(-0.02, 1.02))
    ax.set_title(title, size=10)
    ax.locator_params("x", integer=True)
    ax.legend(frameon=False)
    return ax


def _wilson(hits: NDArray[Any], tries: NDArray[Any]) -> tuple[FloatArray, ...]:
    """Return numbers of hits between the ends of their 95% score intervals."""
    z = normal_quantile(0.95)
    centre, reach = hits + z**2 / 2, z * np.sqrt(hits * (1 - hits / tries) + z**2 / 4)
    scale = tries / (tries + z**2)
    return (centre - reach) * scale, hits, (centre + reach) * scale
