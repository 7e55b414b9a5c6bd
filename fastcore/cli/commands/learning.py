"""``fastcore memory fit`` and ``train``: from game logs to a player."""

from pathlib import Path
from typing import Any

from fastcore import memory
from fastcore._core.paths import is_stream
from fastcore._core.text import counted, listed
from fastcore.cli._files import check_binary, declare_files, named, reader_may_leave
from fastcore.cli._options import Json, MaybeInteger, Plot, RequiredOutput, Seed
from fastcore.cli._output import report, wants_progress
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli.commands.play import LSTM_NOTE
from fastcore.memory._hosting import MODELS, Model, read_logs

_COLUMNS = "  {:<20}{:<18}{:>7}{:>16}{:>13}"


def fit(
    *logs: Path,
    model: Model | None = None,
    player: str | None = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Fit models of memory to game logs. It was tested on simulated play only.

    Parameters
    ----------
    logs
        Logs from play --log or simulate --log.
    model
        Fit only this one.
    player
        Whose turns to use; by default people's if any played, else everyone's.
    plot
        Draw recall against lag, with the best model's curve, in this .png, .svg or .pdf file.
    """
    from fastcore import plots

    check_plot(plot)
    declare_files({"--plot": plot}, named("the log", *logs))
    games, progress = read_logs("the command", logs), wants_progress()
    models = [model] if model else MODELS
    fits = [memory.fit(games, each, player=player, progress=progress) for each in models]
    fits.sort(key=lambda each: -each.log_likelihood)
    best, rows, lstm = fits[0], list(map(_facts, fits)), memory.recall(games, player=player)
    save_plot(plot, lambda: plots.recall_by_lag(best.recall()))
    others = {"lstm": lstm.loss, "one rate": lstm.constant_loss, "a table by lag": lstm.table_loss}
    facts = {"players": best.players, "games": best.games, "moves": best.moves, "fits": rows}
    report(
        json,
        facts | {"lstm_loss": lstm.loss, **_baselines(lstm)},
        f"{counted(best.moves, 'move')} of {listed(best.players)} in {counted(best.games, 'game')}",
        _COLUMNS.format("model", "95% interval", "lapses", "log-likelihood", "recall loss"),
        *map(_line, rows),
        *(_COLUMNS.format(name, "", "", "", f"{loss:.4f}") for name, loss in others.items()),
        f"Recall loss is the log loss on {counted(len(lstm.lags), 'turn')} with the partner seen.",
        f"The fit was tested on simulated play only. {LSTM_NOTE}",
        f"To play the likeliest: fastcore memory play --against {best.player.key}",
    )


def _facts(fitted: memory.Fit) -> dict[str, Any]:
    return {
        "model": fitted.model,
        "player": fitted.player.key,
        "estimate": fitted.estimate,
        "interval": fitted.confidence_interval(),
        "lapse": fitted.lapse,
        "log_likelihood": fitted.log_likelihood,
        "loss": fitted.recall().loss,
    }


def _line(row: dict[str, Any]) -> str:
    interval = " to ".join(f"{float(f'{end:.3g}'):,.7g}" for end in row["interval"])
    lapses = f"{row['lapse']:.1%}".replace("50.0%", ">=50%")  # The most that is fitted.
    figures = lapses, f"{row['log_likelihood']:,.1f}", f"{row['loss']:.4f}"
    return _COLUMNS.format(row["player"], interval.replace("to inf", "or more"), *figures)


def _baselines(score: memory.Recall) -> dict[str, float]:
    return {"constant_loss": score.constant_loss, "table_loss": score.table_loss}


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
    losses = {"loss": score.loss, **_baselines(score)}
    report(
        json,
        {"file": str(output), "seed": done.seed, "held_out_turns": len(score.lags), **losses},
        f"Trained on {done.player.trained_on} (seed {done.seed}). Play it as lstm:{file}",
        f"Log loss on {len(score.lags):,} held-out turns: {score.loss:.4f}, against "
        f"{score.constant_loss:.4f} for one rate and {score.table_loss:.4f} for a table by lag.",
    )
