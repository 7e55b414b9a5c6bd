"""How well a model predicts games, on the turns whose first card's partner had been seen."""

from dataclasses import dataclass

import numpy as np

from fastcore._core.arrays import BoolArray, FloatArray, Int64Array
from fastcore.memory._game.view import Player
from fastcore.memory._learning.likelihood import Likelihood, Score
from fastcore.memory._learning.sequences import sequences_of
from fastcore.memory._learning.turns import Source, Turns, read_turns
from fastcore.memory._players.config import player_from
from fastcore.memory._players.lstm import Lstm

_MAX_LAG = 30  # Longer lags share the table's last entry.


@dataclass(frozen=True, eq=False, repr=False)
class Recall:
    """A model's recall on the turns whose first card's partner had been seen.

    Attributes
    ----------
    lags, predicted, found, luck : ndarray
        For each turn: the moves since the partner was last seen, the model's r, whether the
        partner was turned, and the chance of that by luck, which is 1 / (the other face-down
        cards). The model expects it with the chance r + (1 - r) · luck.
    table : ndarray
        For each lag up to 30, the fitted recall rate that explains the turns best. It is
        drawn a little towards one half, by half a turn of each kind.
    loss, constant_loss, table_loss : float
        The mean log loss of the model, of one fitted rate, and of `table`.
    model : Player
        The model that was scored.

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 500, player="forgetful:6", log="games.jsonl", rng=1)
    >>> found = memory.recall("games.jsonl")
    >>> bool(found.predicted[found.lags == 1].mean() > found.predicted[found.lags == 8].mean())
    True
    """

    lags: Int64Array
    predicted: FloatArray
    found: BoolArray
    table: FloatArray
    loss: float
    constant_loss: float
    table_loss: float
    model: Player
    luck: FloatArray

    def __repr__(self) -> str:
        return (
            f"Recall({len(self.lags):,} turns: log loss {self.loss:.4f}, against "
            f"{self.constant_loss:.4f} for one rate and {self.table_loss:.4f} for a table by lag)"
        )


def recall(logs: Source, *, model: Player | str = "lstm", player: str | None = None) -> Recall:
    """Run a model of memory over games. The two baselines are fitted to the same games.

    Parameters
    ----------
    logs : Transcripts, or the path of a log, or paths
    model : str or Player
        An LSTM, or a forgetful, limited, powerlaw or fading player, whose rate of lapses is then
        fitted as in `fit`, such as a `Fit.player`. The default was trained on simulated players,
        not on people.
    player : str, optional
        Whose turns to use; by default people's if any played, and else everyone's.

    Examples
    --------
    >>> from fastcore import memory
    >>> _ = memory.simulate(8, 500, player="forgetful:6", log="games.jsonl", rng=1)
    >>> memory.recall("games.jsonl")
    Recall(... turns: log loss 0..., against 0... for one rate and 0... for a table by lag)
    """
    if isinstance(model, str) and model in ("forgetful", "limited", "powerlaw"):
        raise ValueError(f"model needs its setting, as in '{model}:4'; `fit` finds the best")
    scored, turns = player_from("model", model), read_turns("logs", logs, player)
    if isinstance(scored, Lstm):
        sequences = sequences_of(turns)
        return beside_baselines(turns, sequences.rows, scored, sequences.recall_of(scored.weights))
    likelihood = Likelihood(turns)
    return recall_of_model(likelihood, scored, likelihood.score(scored))


def recall_of_model(likelihood: Likelihood, model: Player, score: Score) -> Recall:
    """Return the recall of a player that has been scored."""
    rows = likelihood.searches
    return beside_baselines(likelihood.turns, rows, model, score.recall[rows].clip(0, 1))


def beside_baselines(
    turns: Turns,
    rows: Int64Array,
    model: Player,
    predicted: FloatArray,
    held_out: BoolArray | None = None,
) -> Recall:
    """Score a model on some searches. If any are `held_out`, fit the baselines to the rest."""
    every = np.ones(len(rows), bool)
    fitted, scored = (every, every) if held_out is None else (~held_out, held_out)
    lags, found, luck = turns.lag[rows], turns.matched[rows], turns.luck(rows)
    groups = lags.clip(max=_MAX_LAG)
    constant, table = (
        _rates(by[fitted], found[fitted], luck[fitted]) for by in (0 * groups, groups)
    )

    def loss(rates: FloatArray) -> float:
        chance = (rates + (1 - rates) * luck).clip(1e-6, 1 - 1e-6)
        return float(-np.log(np.where(found, chance, 1 - chance))[scored].mean())

    losses = loss(predicted), loss(constant[0]), loss(table[groups])
    return Recall(
        lags[scored], predicted[scored], found[scored], table, *losses, model, luck[scored]
    )


def _rates(groups: Int64Array, found: BoolArray, luck: FloatArray) -> FloatArray:
    """Fit a rate to each group by expectation-maximization, from half a turn of each kind."""
    sizes, rates = np.bincount(groups, minlength=_MAX_LAG + 1), np.full(_MAX_LAG + 1, 0.5)
    for _ in range(40):
        recalled = found * rates[groups] / (rates[groups] + (1 - rates[groups]) * luck)
        rates = (np.bincount(groups, recalled, _MAX_LAG + 1) + 0.5) / (sizes + 1)
    return rates
