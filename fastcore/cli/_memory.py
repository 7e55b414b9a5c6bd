"""``fastcore memory``."""

from typing import Annotated

from cyclopts import App, Parameter

from fastcore._core.text import counted
from fastcore.cli._options import Integer, Json, Seed, Workers
from fastcore.cli._output import report, wants_progress

app = App(name="memory", help="The game of Memory. A move is one turn of two flips.")

Pairs = Annotated[Integer, Parameter(help="The number of pairs on the board.")]
Games = Annotated[Integer, Parameter(help="The number of games.")]


@app.command
def simulate(
    pairs: Pairs = 8,
    games: Games = 1_000_000,
    *,
    shuffle: str = "fisher-yates",
    seed: Seed = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Shuffle and play many games.

    Parameters
    ----------
    shuffle
        How boards are shuffled: fisher-yates, naive, sattolo, random-sort or riffle:7.
    """
    from fastcore import memory

    run = memory.simulate(
        pairs, games, shuffle=shuffle, rng=seed, workers=workers, progress=wants_progress()
    )
    exact, (low, high) = memory.expected_moves(pairs), run.confidence_interval()
    facts = {name: getattr(run, name) for name in ("games", "mean", "std", "standard_error")}
    report(
        json,
        {**facts, "expected_moves": exact, **vars(run)},
        f"{counted(games, 'game')} of {counted(pairs, 'pair')}, {run.player} player, "
        f"{shuffle} shuffle, seed {run.seed}",
        f"  mean   {run.mean:.4f} moves ({2 * run.mean:.4f} flips)"
        + f", 95% interval {low:.4f} to {high:.4f}" * (games > 1),
        f"  exact  {exact:.4f} moves ({2 * exact:.4f} flips) for perfect play and a fair shuffle",
    )


@app.command
def expected(pairs: Pairs = 8, *, exact: bool = False, json: Json = False) -> None:
    """Compute the expected length of a game under perfect play.

    Parameters
    ----------
    exact
        Also give the fraction, for up to 1,000 pairs.
    """
    from fastcore import memory

    value = memory.expected_moves(pairs, exact=exact)
    moves = float(value)
    facts = {"pairs": pairs, "moves": moves, "flips": 2 * moves}
    report(
        json,
        {**facts, "fraction": str(value)} if exact else facts,
        f"{counted(pairs, 'pair')}: {moves:.4f} moves ({2 * moves:.4f} flips) on average"
        + (f", exactly {value} moves." if exact else "."),
    )
