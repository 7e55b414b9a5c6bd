"""``fastcore memory``: exact results, simulations and training."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import App, Parameter

from fastcore._core.text import counted
from fastcore.cli import _play
from fastcore.cli._cluster import Scheduler, cluster
from fastcore.cli._options import (
    Integer,
    Json,
    MaybeInteger,
    Output,
    Plot,
    Seed,
    Workers,
    parse_integers,
)
from fastcore.cli._output import report, wants_progress
from fastcore.cli._pictures import check_folder, check_plot, save_plot

if TYPE_CHECKING:
    from fastcore.memory import Match, Simulation

app = App(
    name="memory",
    help="The game of Memory. A move is one turn of two flips.",
    help_epilogue=f"Players: {_play.PLAYERS}.",
)
app.command(_play.play)

Pairs = Annotated[Integer, Parameter(help="The number of pairs on the board.")]
Games = Annotated[Integer, Parameter(help="The number of games.")]
Players = Annotated[str, Parameter(help="Their names, with commas.")]
_COLUMNS = (
    "pairs",
    "player",
    "games",
    "unfinished",
    "mean",
    "std",
    "standard_error",
    "decoys",
    "shuffle",
    "max_moves",
    "seed",
)


@Parameter(name="*", group="Running")
@dataclass(frozen=True)
class Running:
    """How a run is dealt, and where it runs.

    Parameters
    ----------
    shuffle
        fisher-yates, naive, sattolo, random-sort or riffle:7.
    decoys
        Cards with no partner.
    max_moves
        Cut a game off after this many; by default, far more than random play needs.
    checkpoint
        Save progress in this file (for a sweep, folder). The same command resumes.
    """

    shuffle: str = "fisher-yates"
    decoys: Integer = 0
    max_moves: MaybeInteger = None
    seed: Seed = None
    workers: Workers = None
    scheduler: Scheduler = None
    checkpoint: Path | None = None

    def run(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        """Call one of the simulating functions with these options."""
        options = {
            name: value for name, value in vars(self).items() if name not in ("seed", "scheduler")
        }
        with cluster(self.scheduler) as executor:
            return function(
                *arguments,
                **keywords,
                **options,
                rng=self.seed,
                executor=executor,
                progress=wants_progress(),
            )


_RUNNING = Running()


@app.command
def simulate(
    pairs: Pairs = 8,
    games: Games = 1_000_000,
    *,
    player: str = "perfect",
    output: Output = None,
    log: Path | None = None,
    plot: Plot = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Shuffle and play many games alone.

    Parameters
    ----------
    player
        Who plays.
    output
        Save the result in this JSON file.
    log
        Add every flip of every game to this log.
    plot
        Draw the histogram in this .png, .svg or .pdf file.
    """
    from fastcore import memory, plots

    check_plot(plot)
    check_folder(output)
    run = running.run(memory.simulate, pairs, games, player=player, log=log)
    if output:
        run.save(output)
    save_plot(plot, lambda: plots.moves_histogram(run))
    lines = [_heading(run, f"{player} player")]
    facts = {**_figures(run), "histogram": run.histogram, "stream": run.stream}
    if not run.unfinished:
        low, high = run.confidence_interval()
        interval = f", 95% interval {low:.4f} to {high:.4f}" * (games > 1)
        lines.append(f"  mean   {_length(run.mean)}{interval}")
    if not run.decoys:
        exact = facts["expected_moves"] = memory.expected_moves(pairs)
        lines.append(f"  exact  {_length(exact)} for perfect play and a fair shuffle")
    report(json, facts, *lines, *_remarks(run, [player]))


@app.command
def match(
    pairs: Pairs = 8,
    games: Games = 100_000,
    *,
    players: Players = "perfect,perfect",
    output: Annotated[Output, Parameter(help="Save the result in this JSON file.")] = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Play many games between players. A pair scores a point and another move."""
    from fastcore import memory

    check_folder(output)
    names = _play.split_names(players)
    run = running.run(memory.simulate_match, pairs, games, players=names)
    if output:
        run.save(output)
    shown = ["pairs", "games", "players", "wins", "draws", "unfinished", "seed"]
    shown += [] if run.unfinished else ["mean_scores", "lead", "lead_error"]
    lines, width = [_heading(run, counted(len(names), "player"))], max(map(len, names))
    for seat, name in enumerate(names):
        score = "" if run.unfinished else f", takes {run.mean_scores[seat]:.4f} pairs a game"
        lines.append(f"  {seat + 1}. {name:<{width}}  wins {run.wins[seat] / games:6.2%}{score}")
    lines.append(f"  {'drawn':<{width + 9}} {run.draws / games:6.2%}")
    if not run.unfinished:
        lines.append(f"The first player leads by {run.lead:.4f} ± {run.lead_error:.4f} pairs.")
    report(json, {name: getattr(run, name) for name in shown}, *lines, *_remarks(run, names))


@app.command
def sweep(
    pairs: str,
    games: Games = 100_000,
    *,
    players: Players = "perfect",
    output: Output = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Simulate each board size with each player, and give a CSV row for each.

    Parameters
    ----------
    pairs
        Sizes with commas, and ranges such as 2..12 or 10..100..10.
    output
        Write the table to this .csv, .tsv or .xlsx file instead of printing it.
    """
    from fastcore import memory
    from fastcore._core import tables

    check_folder(output)
    names = _play.split_names(players)
    runs = running.run(memory.sweep, parse_integers("PAIRS", pairs), games, players=names)
    figures = [_figures(run) | {"player": names[i % len(names)]} for i, run in enumerate(runs)]
    rows = [_COLUMNS, *(["" if x is None else str(x) for x in row.values()] for row in figures)]
    if output:
        tables.write_table(output, rows)
    lines = [f"Wrote {counted(len(runs), 'row')} to {output}."] if output else map(",".join, rows)
    report(json, {"runs": figures}, *lines)


def _figures(run: "Simulation") -> dict[str, Any]:
    moments = ("mean", "std", "standard_error") if run.unfinished else ()
    return {name: None if name in moments else getattr(run, name) for name in _COLUMNS}


def _heading(run: "Simulation | Match", who: str) -> str:
    return f"{run._title()}, {who}, {run.shuffle} shuffle, seed {run.seed}"


def _length(moves: float) -> str:
    return f"{moves:.4f} moves ({2 * moves:.4f} flips)"


def _remarks(run: "Simulation | Match", names: list[str]) -> list[str]:
    cut = (
        f"{run.unfinished:,} games were cut off at {run.max_moves:,} moves, so there are no means."
    )
    return [cut] * bool(run.unfinished) + [_play.LSTM_NOTE] * ("lstm" in names)


@app.command
def expected(
    pairs: Pairs = 8, *, exact: bool = False, plot: Plot = None, json: Json = False
) -> None:
    """Compute the expected length of a game under perfect play.

    Parameters
    ----------
    exact
        Also give the fraction, for up to 1,000 pairs.
    plot
        Draw the table of every state in this .png, .svg or .pdf file.
    """
    from fastcore import memory, plots

    check_plot(plot)
    value = memory.expected_moves(pairs, exact=exact)
    save_plot(plot, lambda: plots.moves_table(memory.expected_moves_table(pairs)))
    facts = {"pairs": pairs, "moves": float(value), "flips": 2 * float(value)}
    report(
        json,
        {**facts, "fraction": str(value)} if exact else facts,
        f"{counted(pairs, 'pair')}: {_length(float(value))} on average"
        + (f", exactly {value} moves." if exact else "."),
    )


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
    from fastcore import memory, plots

    check_plot(plot)
    solved = memory.solve_duel(pairs, exact=exact)
    save_plot(plot, lambda: plots.duel_strategy(solved))
    lead, shown = solved.value[pairs, 0], range(1, min(pairs, 60) + 1)
    moves = {n: "".join(map(str, solved.move[n, : n + 1])) for n in range(1, pairs + 1)}
    values = [str(x) if exact else x for x in solved.value[pairs].tolist()]
    report(
        json,
        {"pairs": pairs, "lead": values[0], "values": values, "moves": moves},
        f"{counted(pairs, 'pair')}: the first player leads by {float(lead):.4f} on average"
        + (f", exactly {lead}." if exact else "."),
        "Best moves by pairs left, with 0, 1, 2, ... unmatched cards known:",
        *(f"{n:>4}  {moves[n]}" for n in shown),
        *["  and more, which --json lists"] * (pairs > len(shown)),
        "0: pass, by turning two known cards. Otherwise turn a new card and take its partner if",
        "known; if not, 1: turn a known card, 2: turn another new one.",
    )


@app.command
def train(
    *logs: Path,
    output: Annotated[Path, Parameter(alias="-o")],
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
    from fastcore import memory, plots

    if output.suffix.lower() != ".npz":
        raise ValueError(f"--output must name a .npz file, not {output}")
    check_folder(output)
    check_plot(plot)
    done = memory.train(logs, player=player, steps=steps, rng=seed, progress=wants_progress())
    done.player.save(output)
    score = done.held_out
    save_plot(plot, lambda: plots.recall_by_lag(score))
    losses = {name: getattr(score, name) for name in ("loss", "constant_loss", "table_loss")}
    report(
        json,
        {"file": str(output), "seed": done.seed, "held_out_turns": len(score.lags), **losses},
        f"Trained on {done.player.trained_on} (seed {done.seed}). Play it as lstm:{output}",
        f"Log loss on {len(score.lags):,} held-out turns: {score.loss:.4f}, against "
        f"{score.constant_loss:.4f} for one rate and {score.table_loss:.4f} for a table by lag.",
    )
