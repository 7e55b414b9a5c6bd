"""``fastcore memory``: the group, with its exact results and training."""

from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import App

from fastcore import memory
from fastcore._core.paths import is_stream
from fastcore._core.text import counted
from fastcore.cli._files import check_binary, declare_files, named, player_files, reader_may_leave
from fastcore.cli._options import Integer, Json, MaybeInteger, Plot, RequiredOutput, Seed
from fastcore.cli._output import digits, report, wants_progress
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli.commands import play, runs
from fastcore.cli.commands.runs import Pairs, moves_and_flips
from fastcore.memory._hosting import USAGE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

app = App(name="memory", help_epilogue=f"Players: {USAGE}.")
for _command in play.play, runs.simulate, runs.match, runs.compare, runs.sweep:
    app.command(_command)


@app.command
def expected(
    pairs: Pairs = 8,
    *,
    player: str = "perfect",
    decoys: Integer = 0,
    exact: bool = False,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Compute the expected length of a game alone.

    Parameters
    ----------
    player
        Who plays: perfect, memoryless, limited:M or forgetful:H.
    decoys
        Cards with no partner, for the perfect player.
    exact
        Also give the fraction.
    plot
        Draw in this .png, .svg or .pdf file the distribution or, for plain perfect play, the table.
    """
    from fastcore import plots

    check_plot(plot)
    declare_files({"--plot": plot}, player_files([player]))
    value = memory.expected_moves(pairs, player=player, decoys=decoys, exact=exact)
    game = counted(pairs, "pair")
    game += f" and {counted(decoys, 'decoy')}" if decoys else ""
    game += "" if player == "perfect" else f", {player} player"

    def draw() -> "Axes":
        if player == "perfect" and not decoys:
            return plots.moves_table(memory.expected_moves_table(pairs))
        ax = plots.moves_chances(memory.moves_distribution(pairs, player=player, decoys=decoys))
        ax.set_title(game)
        return ax

    save_plot(plot, draw)
    moves = float(value)
    facts = {"pairs": pairs, "player": player, "decoys": decoys, "moves": moves, "flips": 2 * moves}
    line = f"{game}: {moves_and_flips(moves)} on average"
    if isinstance(value, Fraction):
        fraction = f"{digits(value.numerator)}/{digits(value.denominator)}".removesuffix("/1")
        facts["fraction"] = fraction
        line += f", exactly {fraction} moves"
    report(json, facts, f"{line}.")


@app.command
def duel(pairs: Pairs = 8, *, exact: bool = False, plot: Plot = None, json: Json = False) -> None:
    """Solve the game for two players who forget nothing.

    Parameters
    ----------
    exact
        Give fractions, for up to 200 pairs.
    plot
        Draw the strategy in this .png, .svg or .pdf file.
    """
    from fastcore import plots

    check_plot(plot)
    declare_files({"--plot": plot})
    solved = memory.solve_duel(pairs, exact=exact)
    save_plot(plot, lambda: plots.duel_strategy(solved))
    lead, shown = solved.value[pairs, 0], range(1, min(pairs, 60) + 1)
    moves = {n: "".join(map(str, solved.move[n, : n + 1])) for n in range(1, pairs + 1)}
    values = [str(x) if exact else x for x in solved.value[pairs].tolist()]
    report(
        json,
        {"pairs": pairs, "lead": values[0], "values": values, "moves": moves},
        f"{counted(pairs, 'pair')}: the first player's mean lead is {float(lead):+.4f}"
        + (f", exactly {lead}." if exact else "."),
        "Best moves by pairs left, with 0, 1, 2, ... unmatched cards known:",
        *(f"{n:>4}  {moves[n]}" for n in shown),
        *(["  and more, which --json lists"] if pairs > len(shown) else []),
        "0: pass, by turning two known cards. Otherwise turn a new card and take its partner if",
        "known; if not, 1: turn a known card, 2: turn another new one.",
    )


@app.command
def train(
    *logs: Path,
    output: RequiredOutput,
    player: str | None = None,
    steps: MaybeInteger = None,
    seed: Seed = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Fit an LSTM player to game logs. Needs PyTorch.

    Parameters
    ----------
    logs
        Logs from play --log or simulate --log.
    output
        The .npz file for the weights. Play them as lstm:FILE.
    player
        Whose turns to learn from; by default people's if any played, else everyone's.
    steps
        The batches to learn from; by default 600, and fewer for a small log.
    plot
        Draw recall against lag in this .png, .svg or .pdf file.
    """
    from fastcore import plots

    check_binary(output, ".npz")
    check_plot(plot)
    declare_files({"--output": output, "--plot": plot}, named("the log", *logs))
    done = memory.train(logs, player=player, steps=steps, rng=seed, progress=wants_progress())
    with reader_may_leave(output):
        done.player.save(output)
    score = done.held_out
    save_plot(plot, lambda: plots.recall_by_lag(score))
    file = "FILE" if is_stream(output) else output
    losses = {name: getattr(score, name) for name in ("loss", "constant_loss", "table_loss")}
    report(
        json,
        {"file": str(output), "seed": done.seed, "held_out_turns": len(score.lags), **losses},
        f"Trained on {done.player.trained_on} (seed {done.seed}). Play it as lstm:{file}",
        f"Log loss on {len(score.lags):,} held-out turns: {score.loss:.4f}, against "
        f"{score.constant_loss:.4f} for one rate and {score.table_loss:.4f} for a table by lag.",
    )
