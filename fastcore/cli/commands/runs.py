"""``fastcore memory simulate``, ``match``, ``compare`` and ``sweep``."""

import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

from cyclopts import Parameter

from fastcore import memory
from fastcore._core import checks, paths, suffixes
from fastcore._core.text import counted
from fastcore._tables.writing import write_table
from fastcore.cli._cluster import Scheduler, cluster
from fastcore.cli._files import check_output, declare_files, named, player_files, reader_may_leave
from fastcore.cli._options import (
    Integer,
    Json,
    Log,
    MaybeInteger,
    Output,
    Plot,
    Seed,
    Workers,
    parse_integers,
    split_names,
)
from fastcore.cli._output import report, wants_progress
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli.commands.play import LSTM_NOTE
from fastcore.memory._hosting import IN_A_FILE, quick_mean
from fastcore.montecarlo import SWEEP_FILES
from fastcore.shuffles._dealing import METHODS

_Result = TypeVar("_Result")
_AnyResult: TypeAlias = memory.Simulation | memory.Match | memory.Comparison

Pairs = Annotated[Integer, Parameter(help="The number of pairs on the board.")]
Players = Annotated[str, Parameter(help="Their names, with commas.")]
Saved = Annotated[Output, Parameter(help="Save the result in this JSON file.")]
Shuffle = Annotated[str, Parameter(help=f"One of {', '.join(METHODS)}.")]
_CAP, _CAP_WITH_LOG = 10**9, 10**7
_MAX_PLAYERS = 1000
_GAMES_HELP = "The number of games; by default {}. With --precision it is a cap, by default 1e9."
Games = Annotated[MaybeInteger, Parameter(help=_GAMES_HELP.format("100,000"))]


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
    precision
        Stop once the standard error is at most this.
    checkpoint
        Save progress in this file (for a sweep, folder). The same command resumes.
    """

    shuffle: Shuffle = "fisher-yates"
    decoys: Integer = 0
    max_moves: MaybeInteger = None
    precision: float | None = None
    seed: Seed = None
    workers: Workers = None
    scheduler: Scheduler = None
    checkpoint: Path | None = None

    def games(self, given: int | None, usual: int = 100_000, cap: int = _CAP) -> int:
        """Return the number of games that was given, or the default for these options."""
        if given is not None:
            return given
        return usual if self.precision is None else cap

    def declare(
        self,
        players: list[str],
        output: Path | None,
        *,
        log: Path | None = None,
        plot: Path | None = None,
    ) -> None:
        """Check the files of one run.

        Its result may replace its checkpoint, since it serves as one. With a precision it may
        not, for the checkpoint may hold more games than the result.
        """
        reads, others = list(player_files(players)), {"--log": log, "--plot": plot}
        if self.precision is None:
            declare_files({**others, "--checkpoint": self.checkpoint}, reads)
            declare_files({**others, "--output": output}, reads)
        else:
            declare_files({**others, "--checkpoint": self.checkpoint, "--output": output}, reads)
        if not (output and self.checkpoint and paths.is_same(output, self.checkpoint)):
            check_output(output, suffixes.RUN)

    def run(self, function: Callable[..., _Result], *arguments: Any, **keywords: Any) -> _Result:
        """Call one of the simulating functions with these options."""
        options: dict[str, Any] = vars(self) | {"progress": wants_progress()}
        options["rng"] = options.pop("seed")
        with cluster(options.pop("scheduler")) as executor:
            return function(*arguments, **keywords, **options, executor=executor)


_RUNNING = Running()


def simulate(
    pairs: Pairs = 8,
    games: Annotated[Games, Parameter(help=_GAMES_HELP.format("1,000,000"))] = None,
    *,
    player: str = "perfect",
    output: Saved = None,
    log: Log = None,
    plot: Plot = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Shuffle and play many games alone.

    Parameters
    ----------
    player
        Who plays.
    log
        Add every flip of every game to this log, for up to 1e7 games.
    plot
        Draw the histogram in this .png, .svg or .pdf file.
    """
    from fastcore import plots

    check_plot(plot)
    running.declare([player], output, log=log, plot=plot)
    games = running.games(games, 1_000_000, _CAP_WITH_LOG if log else _CAP)
    try:
        run = running.run(memory.simulate, pairs, games, player=player, log=log)
    except BrokenPipeError:
        if log and (lost := output or plot):
            raise ValueError(f"the log's reader left early, so {lost} was not written") from None
        raise
    if output:
        with reader_may_leave(output):
            run.save(output)
    save_plot(plot, lambda: plots.moves_histogram(run))
    lines = [_heading(run, f"{player} player")]
    facts: dict[str, object] = {**run.summary(), "histogram": run.histogram, "stream": run.stream}
    if not run.unfinished:
        lines.append(f"  mean   {moves_and_flips(run.mean)}{_interval(run)}")
    perfect = quick_mean(pairs, player="perfect", decoys=run.decoys)
    own = perfect if player == "perfect" else quick_mean(pairs, player=player, decoys=run.decoys)
    facts["player_expected_moves"] = own
    if not run.decoys:
        facts["expected_moves"] = perfect
    if own and player != "perfect":
        lines.append(f"  exact  {moves_and_flips(own)} for this player and a fair shuffle")
    if perfect:
        lines.append(f"  exact  {moves_and_flips(perfect)} for perfect play and a fair shuffle")
    report(json, facts, *lines, *_remarks(run, [player]))


def match(
    pairs: Pairs = 8,
    games: Games = None,
    *,
    players: Players = "perfect,perfect",
    output: Saved = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Play many games between players. A pair scores a point and another move."""
    names = split_names(players)
    running.declare(names, output)
    run = running.run(memory.simulate_match, pairs, running.games(games), players=names)
    if output:
        run.save(output)
    shown = ["pairs", "games", "players", "wins", "draws", "unfinished", "seed"]
    shown += [] if run.unfinished else ["mean_scores", "lead", "lead_error"]
    shown += [] if run.precision is None else ["precision", "reached_precision"]
    shown += ["parameters"] if any(run.parameters) else []
    lines, width = [_heading(run, counted(len(names), "player"))], max(map(len, names))
    for seat, name in enumerate(names):
        score = "" if run.unfinished else f", takes {run.mean_scores[seat]:.4f} pairs a game"
        lines.append(
            f"  {seat + 1}. {name:<{width}}  wins {run.wins[seat] / run.games:6.2%}{score}"
        )
    lines.append(f"  {'drawn':<{width + 9}} {run.draws / run.games:6.2%}")
    if not run.unfinished:
        lines.append(
            f"The first player's mean lead is {run.lead:+.4f} ± {run.lead_error:.4f} pairs."
        )
    report(json, {name: getattr(run, name) for name in shown}, *lines, *_remarks(run, names))


def compare(
    pairs: Pairs = 8,
    games: Games = None,
    *,
    players: Annotated[str, Parameter(help="Two names, with a comma.")],
    output: Saved = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Have two players each play the same boards alone, and measure the difference in moves."""
    names = split_names(players)
    running.declare(names, output)
    run = running.run(memory.compare, pairs, running.games(games), players=names)
    if output:
        run.save(output)
    lines, width = [_heading(run, "each player alone")], max(map(len, names))
    if not run.unfinished:
        for name, mean in zip(names, run.means, strict=True):
            lines.append(f"  {name:<{width}}  {moves_and_flips(mean)}")
        difference = f"The first minus the second is {run.difference:+.4f} moves"
        lines.append(f"{difference}{_interval(run)}.")
    report(json, run.summary(), *lines, *_remarks(run, names))


def sweep(
    pairs: str,
    games: Games = None,
    *,
    players: str = "perfect",
    output: Output = None,
    running: Running = _RUNNING,
    json: Json = False,
) -> None:
    """Simulate each board size with each player, and give a CSV row for each.

    Parameters
    ----------
    pairs
        Sizes with commas, and ranges such as 2..12 or 10..100..10.
    players
        Their names, with commas. A strategy's parameter may be a range: mine.py:player:0..1..0.05.
    output
        Write the table to this .csv, .tsv or .xlsx file instead of printing it.
    """
    names = [each for name in split_names(players) for each in _with_each_value(name)]
    checkpoints = named("the checkpoint", *_sweep_files(running.checkpoint, output))
    declare_files({"--output": output}, [*player_files(names), *checkpoints])
    check_output(output, suffixes.TABLE)
    sizes = parse_integers("PAIRS", pairs)
    runs = running.run(memory.sweep, sizes, running.games(games), players=names)
    figures = [run.summary() | {"player": names[i % len(names)]} for i, run in enumerate(runs)]
    # Rows differ only in their number of parameters.
    columns = max((list(row) for row in figures), key=len)
    cells = (
        ["" if row.get(name) is None else str(row[name]) for name in columns] for row in figures
    )
    rows = [columns, *cells]
    if output:
        write_table(output, rows, suffix=".csv" if output == paths.STANDARD_OUTPUT else None)
    lines = [f"Wrote {counted(len(runs), 'row')} to {output}."] if output else map(",".join, rows)
    report(json, {"runs": figures}, *lines)
    if short := sum(run.reached_precision is False for run in runs):
        missed = f"{short:,} of {counted(len(runs), 'run')} did not reach --precision"
        print(f"fastcore: {missed}; see the column reached_precision", file=sys.stderr)


def _with_each_value(player: str) -> list[str]:
    """Spell out the ranges among the parameters in a strategy's name, in every combination."""
    in_file = IN_A_FILE.fullmatch(player)
    if not in_file or not in_file[3]:
        return [player]
    file, name, values = in_file.groups()
    combinations = itertools.product(*map(_values_in, values.split(":")))
    listed = checks.listed("--players", combinations, _MAX_PLAYERS)
    return [":".join([file, name, *combination]) for combination in listed]


def _values_in(text: str) -> list[str]:
    """Read ``FIRST..LAST..STEP`` in decimal arithmetic, so that 0.1 + 0.2 is 0.3."""
    if ".." not in text:
        return [text]
    with suppress(ArithmeticError, ValueError):
        first, last, *given = map(Decimal, text.split(".."))
        (step,) = given or [Decimal(1)]
        if first <= last and step > 0 and (steps := int((last - first) / step)) < _MAX_PLAYERS:
            return [str(first + i * step) for i in range(steps + 1)]
    raise ValueError(
        f"a range of parameters must rise through at most {_MAX_PLAYERS:,} values, as 1..8 or "
        f"0..1..0.05 does, not {checks.show(text)}"
    )


def _sweep_files(folder: Path | None, output: Path | None) -> list[Path]:
    """Return a sweep's folder and its checkpoints, with any that `output` is named like."""
    if folder is None:
        return []
    target = output and paths.resolved(output)
    coming = [folder / target.name] if target and target.match(SWEEP_FILES) else []
    return [folder, *folder.glob(SWEEP_FILES), *coming]


def _interval(run: memory.Simulation | memory.Comparison) -> str:
    low, high = run.confidence_interval()
    return f", 95% interval {low:.4f} to {high:.4f}" if run.games > 1 else ""


def _heading(run: _AnyResult, who: str) -> str:
    return f"{run.title}, {who}, {run.shuffle} shuffle, seed {run.seed}"


def moves_and_flips(moves: float) -> str:
    """Spell a mean length both ways."""
    return f"{moves:.4f} moves ({2 * moves:.4f} flips)"


def _remarks(run: _AnyResult, names: list[str]) -> Iterator[str]:
    if run.unfinished:
        cut = f"{run.unfinished:,} games were cut off at {run.max_moves:,} moves"
        yield f"{cut}, so there are no means."
    elif run.reached_precision:
        yield f"The standard error is at most {run.precision:g}, as asked."
    elif run.precision is not None:
        cap = f"the cap of {counted(run.games, 'game')}"
        yield f"The run met {cap} before a precision of {run.precision:g}; raise GAMES."
    if "lstm" in names:
        yield LSTM_NOTE
