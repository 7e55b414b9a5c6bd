"""The likelihood of a player on some turns, with the rate of lapses that suits it best."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore._run import run_chunks
from fastcore.errors import LimitError
from fastcore.memory._game.view import Player
from fastcore.memory._learning.belief import Evidence, Forgetting, Predictions, new_belief, predict
from fastcore.memory._learning.turns import Turns
from fastcore.memory._players.config import is_compiled, key_of
from fastcore.memory._players.fading import ByCurve
from fastcore.memory._players.forgetful import Forgetful
from fastcore.memory._players.limited import Limited

_MAX_WORK, _WORK_PER_CHUNK = 2 * 10**8, 2**17
_FIRST_LAPSE, _LEAST_LAPSE = 0.01, 1e-9
_MOST_LAPSE = 0.5  # With more, any memory would explain a player who has none.
_MOST_ROUNDS = 20
_SETTLED, _FLAT = 1e-4, 1e-5


class Score(NamedTuple):
    """How well a model explains the turns."""

    log_likelihood: float
    lapse: float
    recall: FloatArray
    """As in `Predictions`."""


class Likelihood:
    """Scores players on the same turns, on every core."""

    def __init__(self, turns: Turns) -> None:
        games, self.turns, self.searches = turns.games, turns, turns.searches()
        most_seats = int(games.seats.max())
        seats = np.unique((turns.game * most_seats + turns.seat)[turns.counts])
        game, seat = np.divmod(seats, most_seats)
        first_card = (np.cumsum(games.cards) - games.cards)[game]
        first_move = (np.cumsum(games.lengths) - games.lengths)[game]
        cards, lengths = games.cards[game], games.lengths[game]
        if (work := int((lengths * cards).sum()) // 2) > _MAX_WORK:
            raise LimitError(
                f"the games' moves times their pairs come to {work:,}, past the limit of "
                f"{_MAX_WORK:,} for a model of memory; use fewer games"
            )
        self.most_moves, self.most_cards = int(lengths.max()), int(cards.max())
        self._seats = np.column_stack([first_card, cards, first_move, lengths, seat])
        self._chunk = max(1, _WORK_PER_CHUNK * len(seats) // work)
        hidden, matched = turns.hidden[turns.counts], turns.matched[turns.counts]
        self._chance_in_a_lapse = (1 + matched) / (hidden * (hidden - 1))

    def score(self, player: Player) -> Score:
        """Filter with a rate of lapses, and take the best rate for those chances, until it stays.

        The rate moves the chances only a little, through what the filter believes.
        """
        model, best = self._forgetting(player), _FIRST_LAPSE
        for _ in range(_MOST_ROUNDS):
            chance, recall = self._predictions(model, lapse := best)
            chance = chance[self.turns.counts]
            best = _best_lapse(chance, self._chance_in_a_lapse)
            if abs(best - lapse) <= _SETTLED * best:
                break
        chance += lapse * (self._chance_in_a_lapse - chance)
        return Score(float(np.log(chance).sum()), lapse, recall)

    def _forgetting(self, player: Player) -> Forgetting:
        if is_compiled(player) and isinstance(player, Limited):
            return Forgetting(np.ones(self.most_moves), player.capacity)
        if not is_compiled(player) or not isinstance(player, ByCurve | Forgetful):
            raise ValueError(
                "model must be an LSTM, or a forgetful, limited, powerlaw or fading player, "
                f"not {key_of(player)}"
            )
        survival = player.curve(self.most_moves)
        before = np.concatenate([[1], survival[:-1]])
        kept = np.divide(survival, before, np.zeros_like(before), where=before > 0)
        return Forgetting(kept, self.most_cards)

    def _predictions(self, model: Forgetting, lapse: float) -> Predictions:
        turns, out = self.turns, Predictions(*np.zeros((2, len(self.turns.game))))
        evidence = Evidence(turns.games.partners, turns.games.flips, turns.seat, turns.counts)

        def predict_some(_: None, start: int, stop: int) -> None:
            belief = new_belief(self.most_cards)
            predict(belief, model, lapse, evidence, self._seats[start:stop], out)

        run_chunks(predict_some, None, len(self._seats), chunk=self._chunk)
        return out


def _best_lapse(chance: FloatArray, chance_in_a_lapse: FloatArray) -> float:
    """Return the mixture of two chances for each move that makes all the moves likeliest."""
    from scipy.optimize import brentq

    gain = chance_in_a_lapse - chance

    def slope(log: float) -> float:
        """That of the mean log-likelihood, at the rate with this logarithm."""
        return float((gain / (chance + np.exp(log) * gain)).mean())

    least, most = np.log([_LEAST_LAPSE, _MOST_LAPSE])
    if slope(least) <= _FLAT:  # Without memory, a lapse is a move like any other.
        return _LEAST_LAPSE
    if slope(most) >= 0:
        return _MOST_LAPSE
    return float(np.exp(brentq(slope, least, most, xtol=_SETTLED / 10)))
