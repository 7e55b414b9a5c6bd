"""``fastcore memory simulate``, ``match`` and ``sweep``."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cyclopts import Parameter

from fastcore import _tables as tables
from fastcore import memory
from fastcore._core.text import counted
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
from fastcore.cli.play.names import LSTM_NOTE, split_names
from fastcore.shuffles._dealing import METHODS

_Result = TypeVar("_Result")

Pairs = Annotated[Integer, Parameter(help="The number of pairs on the board.")]
Games = Annotated[Integer, Parameter(help="The number of games.")]
Players = Annotated[str, Parameter(help="Their names, with commas.")]
Shuffle = Annotated[str, Parameter(help=f"One of {', '.join(METHODS)}.")]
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
    decoys
        Cards with no partner.
    max_moves
        Cut a game off after this many; by default, far more than random play needs.
    checkpoint
        Save progress in this file (for a sweep, folder). The same command resumes.
    """

    shuffle: Shuffle = "fisher-yates"
    decoys: Integer = 0
    max_moves: MaybeInteger = None
    seed: Seed = None
    workers: Workers = None
    scheduler: Scheduler = None
    checkpoint: Path | None = None

    def run(self, function: Callable[..., _Result], *arguments: Any, **keywords: Any) -> _Result:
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
    from fastcore import plots

    check_plot(plot)
    check_folder(output)
    run = running.run(memory.simulate, pairs, games, player=player, log=log)
    if output:
        run.save(output)
    save_plot(plot, lambda: plots.moves_histogram(run))
    lines = [_heading(run, f"{player} player")]
    facts: dict[str, object] = {**_figures(run), "histogram": run.histogram, "stream": run.stream}
    if not run.unfinished:
        low, high = run.confidence_interval()
        interval = f", 95% interval {low:.4f} to {high:.4f}" if games > 1 else ""
        lines.append(f"  mean   {moves_and_flips(run.mean)}{interval}")
    if not run.decoys:
        exact = facts["expected_moves"] = memory.expected_moves(pairs)
        lines.append(f"  exact  {moves_and_flips(exact)} for perfect play and a fair shuffle")
    report(json, facts, *lines, *_remarks(run, [player]))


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
    check_folder(output)
    names = split_names(players)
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
        lines.append(
            f"The first player's mean lead is {run.lead:+.4f} ± {run.lead_error:.4f} pairs."
        )
    report(json, {name: getattr(run, name) for name in shown}, *lines, *_remarks(run, names))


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
    check_folder(output)
    names = split_names(players)
    runs = running.run(memory.sweep, parse_integers("PAIRS", pairs), games, players=names)
    figures = [_figures(run) | {"player": names[i % len(names)]} for i, run in enumerate(runs)]
    rows = [_COLUMNS, *(["" if x is None else str(x) for x in row.values()] for row in figures)]
    if output:
        tables.write_table(output, rows)
    lines = [f"Wrote {counted(len(runs), 'row')} to {output}."] if output else map(",".join, rows)
    report(json, {"runs": figures}, *lines)


def _figures(run: memory.Simulation) -> dict[str, Any]:
    moments = ("mean", "std", "standard_error") if run.unfinished else ()
    return {name: None if name in moments else getattr(run, name) for name in _COLUMNS}


def _heading(run: memory.Simulation | memory.Match, who: str) -> str:
    return f"{run.title}, {who}, {run.shuffle} shuffle, seed {run.seed}"


def moves_and_flips(moves: float) -> str:
    """Spell a mean length both ways."""
    return f"{moves:.4f} moves ({2 * moves:.4f} flips)"


def _remarks(run: memory.Simulation | memory.Match, names: list[str]) -> Iterator[str]:
    if run.unfinished:
        cut = f"{run.unfinished:,} games were cut off at {run.max_moves:,} moves"
        yield f"{cut}, so there are no means."
    if "lstm" in names:
        yield LSTM_NOTE
