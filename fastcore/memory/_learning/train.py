"""Fitting the LSTM to logged games, with PyTorch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import Float32Array, Int64Array
from fastcore._core.text import counted, listed
from fastcore._run import Progress, reporting
from fastcore.memory._learning.recall import Recall, beside_baselines
from fastcore.memory._learning.sequences import Sequences, sequences_of
from fastcore.memory._learning.turns import Source, Turns, read_turns
from fastcore.memory._players.lstm import Lstm
from fastcore.memory._players.lstm_model import INPUTS, MAX_HIDDEN, Weights

_MIN_GAMES = 5
_HELD_OUT = 5  # One game in this many.
_BATCH = 512
_MAX_BATCH_STEPS = 2**17
_LEARNING_RATE = 0.03
_PASSES = 30  # The most over a small log, by default, before it would be learnt by heart.


@dataclass(frozen=True)
class Training:
    """The result of `train`.

    Attributes
    ----------
    player : Lstm
    held_out : Recall
        Its score on the games that it did not learn from.
    seed : int

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 50, player="limited:4", log="games.jsonl", rng=1)
    >>> memory.train("games.jsonl", steps=5, rng=1).player.trained_on
    '50 games of limited:4'
    """

    player: Lstm
    held_out: Recall
    seed: int


def train(
    logs: Source,
    *,
    player: str | None = None,
    hidden: int = 8,
    steps: int | None = None,
    rng: philox.Rng = None,
    progress: Progress = False,
) -> Training:
    """Fit an LSTM player to logged games, holding every fifth out. It needs the ``train`` extra.

    It learns from turns whose first card's partner had been seen. The partner is turned with
    probability r + (1 - r) / (the other face-down cards).

    Parameters
    ----------
    logs : Transcripts, or the path of a log, or paths
        At least five games.
    player : str, optional
        Whose turns to learn from; by default people's if any played, and else everyone's.
    hidden : int
        The units in the cell, up to 64.
    steps : int, optional
        The batches to learn from; by default 600, and fewer for a small log.
    rng : int or numpy.random.Generator, optional
    progress : bool or callable

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 50, player="forgetful:6", log="games.jsonl", rng=1)
    >>> memory.train("games.jsonl", steps=5, rng=1).player.save("mine.npz")
    """
    hidden, seed = checks.integer("hidden", hidden, limit=MAX_HIDDEN), philox.seed_from(rng)
    steps = None if steps is None else checks.integer("steps", steps, limit=10**7)
    turns = read_turns("logs", logs, player)
    sequences = sequences_of(turns)
    games, ordinals = np.unique(turns.game[sequences.rows], return_inverse=True)
    if len(games) < _MIN_GAMES:
        raise ValueError(
            f"logs hold {counted(len(games), 'game')} to learn from; it takes {_MIN_GAMES}"
        )
    held_out = ordinals % _HELD_OUT == _HELD_OUT - 1
    chosen = np.flatnonzero(~held_out)
    gates, readout = _fit(turns, sequences, chosen, hidden, steps, seed, progress)
    weights = Weights(gates, readout, f"{counted(len(games), 'game')} of {listed(turns.players)}")
    lstm, predicted = Lstm(weights), sequences.recall_of(weights)
    return Training(lstm, beside_baselines(turns, sequences.rows, lstm, predicted, held_out), seed)


def _batches(
    sequences: Sequences, chosen: Int64Array, rng: np.random.Generator
) -> list[Int64Array]:
    """Split turns into random batches. Long sequences go together, and in smaller ones."""
    lengths = _lengths(sequences, chosen)
    classes = np.log2(lengths.clip(64)).astype(int)
    batches = []
    for size in np.unique(classes):
        members = rng.permutation(chosen[classes == size])
        batches += np.array_split(
            members, -(-len(members) // max(1, min(_BATCH, _MAX_BATCH_STEPS >> size)))
        )
    return [batches[i] for i in rng.permutation(len(batches))]


def _lengths(sequences: Sequences, chosen: Int64Array) -> Int64Array:
    steps, starts = sequences.steps[chosen], sequences.starts
    return np.asarray(steps + 1 - starts[np.searchsorted(starts, steps, "right") - 1])


def _fit(
    turns: Turns,
    sequences: Sequences,
    chosen: Int64Array,
    hidden: int,
    steps: int | None,
    seed: int,
    progress: Progress,
) -> tuple[Float32Array, Float32Array]:
    try:
        import torch
    except ImportError:
        raise ImportError("training needs PyTorch: in the clone, pip install '.[train]'") from None
    rng = np.random.default_rng(seed)
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(seed)  # `torch.manual_seed` would seed GPUs too.
        cell = torch.nn.LSTM(INPUTS, hidden, batch_first=True)
        readout = torch.nn.Linear(hidden, 1)
    parameters = [*cell.parameters(), *readout.parameters()]
    queue = _batches(sequences, chosen, rng)
    steps = steps or min(600, _PASSES * len(queue))
    optimizer = torch.optim.Adam(parameters, _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    with reporting(progress, steps) as report:
        for done in range(1, steps + 1):
            queue = queue or _batches(sequences, chosen, rng)
            batch = queue.pop()
            lengths, rows = _lengths(sequences, batch), sequences.rows[batch]
            # What follows a turn's last step is padding, which cannot reach back.
            window = (sequences.steps[batch] + 1 - lengths)[:, None] + np.arange(lengths.max())
            outputs, _ = cell(
                torch.tensor(sequences.inputs.take(window, axis=0, mode="clip")).float()
            )
            rates = readout(outputs[np.arange(len(batch)), lengths - 1]).sigmoid()[:, 0]
            chances = rates + (1 - rates) * torch.tensor(turns.luck(rows)).float()
            found = torch.tensor(turns.matched[rows]).float()
            loss = torch.nn.functional.binary_cross_entropy(
                chances.clamp(1e-6, 1 - 1e-6), found, reduction="sum"
            )
            optimizer.zero_grad()
            (loss / _BATCH).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1)
            optimizer.step()
            schedule.step()
            report(done)
    return weights_of(cell, readout)


def weights_of(cell: Any, readout: Any) -> tuple[Float32Array, Float32Array]:
    """Lay PyTorch's layers out for the kernel."""
    w_input, w_hidden, b_input, b_hidden, w_out, b_out = (
        parameter.detach().numpy() for parameter in (*cell.parameters(), *readout.parameters())
    )
    gates = np.column_stack([w_input, w_hidden, b_input + b_hidden])
    return gates.reshape(4, cell.hidden_size, -1), np.append(w_out, b_out)
