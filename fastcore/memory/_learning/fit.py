"""Fitting a model of memory to games, by maximum likelihood."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from fastcore._core import checks
from fastcore._core.moments import normal_quantile
from fastcore._core.text import counted
from fastcore._run import Progress, reporting
from fastcore.memory._learning.likelihood import Likelihood, Score
from fastcore.memory._learning.recall import Recall, recall_of_model
from fastcore.memory._learning.turns import Source, read_turns
from fastcore.memory._players.forgetful import HALF_LIVES, Forgetful
from fastcore.memory._players.limited import Limited
from fastcore.memory._players.power_law import PowerLaw

Model: TypeAlias = Literal["forgetful", "limited", "powerlaw"]
MODELS: tuple[Model, ...] = get_args(Model)
_GRID = np.geomspace(*HALF_LIVES, 9)
_DIGITS = 5
_HOPELESS, _PATIENCE = 50, 8
"""Capacities are tried until so many in a row have a log-likelihood this far below the best."""


class _Profile:
    """The log-likelihood of a model's parameter, at the best rate of lapses for each value."""

    def __init__(self, likelihood: Likelihood, model: str) -> None:
        self.likelihood, self.model = likelihood, model
        self.tried: dict[float, float] = {}

    def player(self, value: float) -> Forgetful | Limited | PowerLaw:
        if self.model == "limited":
            return Limited(int(value))
        return Forgetful(value) if self.model == "forgetful" else PowerLaw(value)

    def score(self, value: float) -> Score:
        return self.likelihood.score(self.player(value))

    def at(self, value: float) -> float:
        if value not in self.tried:
            self.tried[value] = self.score(value).log_likelihood
        return self.tried[value]

    def best(self, report: Callable[[int], object]) -> float:
        raise NotImplementedError

    def above(self, floor: float, best: float) -> tuple[float, float]:
        """Return the least and the greatest value whose log-likelihood reaches `floor`."""
        raise NotImplementedError


class _OfCapacity(_Profile):
    def best(self, report: Callable[[int], object]) -> int:
        most, best, hopeless = self.likelihood.most_cards, 0, 0
        for capacity in range(most + 1):
            report(capacity)
            best = max(best, capacity, key=self.at)
            hopeless = hopeless + 1 if self.at(capacity) < self.at(best) - _HOPELESS else 0
            if self.at(capacity) == self.at(most) or hopeless == _PATIENCE:
                break  # A memory that was never full plays as any larger one does.
        return best

    def above(self, floor: float, best: float) -> tuple[float, float]:
        likely = [capacity for capacity, height in self.tried.items() if height >= floor]
        return min(likely), math.inf if self.likelihood.most_cards in likely else max(likely)


class _OfHalfLife(_Profile):
    def _at_log(self, log: float) -> float:
        return self.at(float(np.clip(math.exp(log), *HALF_LIVES)))

    def best(self, report: Callable[[int], object]) -> float:
        from scipy.optimize import minimize_scalar

        def cost(log: float) -> float:
            report(len(self.tried))
            return -self._at_log(log)

        logs = np.log(_GRID)
        peak = int(np.argmin([cost(log) for log in logs]))
        around = logs[max(peak - 1, 0)], logs[min(peak + 1, len(logs) - 1)]
        minimize_scalar(cost, bounds=around, method="bounded", options={"xatol": 10**-_DIGITS})
        return float(f"{max(self.tried, key=self.at):.{_DIGITS}g}")

    def above(self, floor: float, best: float) -> tuple[float, float]:
        from scipy.optimize import brentq

        def edge(limit: float, beyond: float) -> float:
            if self.at(limit) >= floor:
                return beyond
            ends = math.log(best), math.log(limit)
            return math.exp(brentq(lambda x: self._at_log(x) - floor, *ends, xtol=10**-_DIGITS))

        least, greatest = HALF_LIVES
        return edge(least, 0.0), edge(greatest, math.inf)


class Fit:
    """A model of memory, fitted to games. Only `fit` makes one.

    Attributes
    ----------
    model : str
    estimate : float or int
        The half-life in moves, or the capacity of "limited". If no card need have been lost, it
        is the greatest half-life, or the least capacity that was enough.
    player : Forgetful, Limited or PowerLaw
        The player with that parameter. It has no lapses.
    lapse : float
        The fitted share of moves that are any two cards, up to one half.
    log_likelihood : float
        Of the fits to the same turns, the highest explains them best.
    games, moves : int
        Those that were used.
    players : list of str
        Whose moves they were.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.fit(memory.transcripts(8, 30, players="limited:4", rng=1), "limited")
    Fit(limited:4 from 4... moves in 30 games: log-likelihood ..., lapses 0.0%)
    """

    def __init__(self, profile: _Profile, estimate: float) -> None:
        self._profile, self._score = profile, profile.score(estimate)
        turns = profile.likelihood.turns
        self.model, self.estimate, self.player = profile.model, estimate, profile.player(estimate)
        self.lapse, self.log_likelihood = round(self._score.lapse, 8), self._score.log_likelihood
        self.games = len(np.unique(turns.game[turns.counts]))
        self.moves, self.players = int(turns.counts.sum()), turns.players

    def confidence_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the profile likelihood interval. It ends at inf if no card need have been lost.

        A capacity is a whole number, so its interval covers the truth more often than `level`.

        Examples
        --------
        >>> from fastcore import memory
        >>> games = memory.transcripts(8, 30, players="forgetful:6", rng=1)
        >>> low, high = memory.fit(games, "forgetful").confidence_interval()
        >>> 4 < low < 6 < high < 9
        True
        """
        floor = self.log_likelihood - normal_quantile(level) ** 2 / 2
        return self._profile.above(floor, self.estimate)

    def recall(self) -> Recall:
        """Return how well it predicts whether a partner is found, as `recall` does.

        Examples
        --------
        >>> from fastcore import memory
        >>> games = memory.transcripts(8, 300, players="forgetful:6", rng=1)
        >>> found = memory.fit(games, "forgetful").recall()
        >>> found.loss < found.table_loss
        True
        """
        return recall_of_model(self._profile.likelihood, self.player, self._score)

    def __repr__(self) -> str:
        data = f"{counted(self.moves, 'move')} in {counted(self.games, 'game')}"
        figures = f"log-likelihood {self.log_likelihood:.1f}, lapses {self.lapse:.1%}"
        return f"Fit({self.player.key} from {data}: {figures})"


def fit(games: Source, model: str, *, player: str | None = None, progress: Progress = False) -> Fit:
    """Fit a model of memory to every move of a player. It was tested on simulated play only.

    The model takes what it remembers, and otherwise picks among the cards that it does not. Some
    share of its moves, which is fitted too, are lapses: any two face-down cards.

    Parameters
    ----------
    games : Transcripts, or the path of a log, or paths
        Their moves times their pairs may add up to 2 · 10⁸.
    model : str
        "forgetful", "limited" or "powerlaw".
    player : str, optional
        Whose turns to use; by default people's if any played, and else everyone's.
    progress : bool or callable

    Examples
    --------
    >>> from fastcore import memory
    >>> games = memory.transcripts(8, 3000, players="powerlaw:3", rng=1)
    >>> round(memory.fit(games, "powerlaw").estimate)
    3
    """
    model = checks.choice("model", model, MODELS)
    with reporting(progress, None) as report:
        likelihood = Likelihood(read_turns("games", games, player))
        profile = (_OfCapacity if model == "limited" else _OfHalfLife)(likelihood, model)
        return Fit(profile, profile.best(report))
