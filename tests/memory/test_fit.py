import json
import math
from pathlib import Path

import numpy as np
import pytest

from fastcore import memory
from fastcore.memory._learning.likelihood import Likelihood
from fastcore.memory._learning.turns import read_turns
from tests.naive.likelihood import log_likelihood

TRUTH = {"forgetful": 6, "limited": 4, "powerlaw": 3}
MODELS = {
    memory.Limited(3): {"capacity": 3},
    memory.Forgetful(2): {"survival": lambda t: 2 ** (-t / 2)},
    memory.PowerLaw(2): {"survival": lambda t: 1 / (1 + t / 2)},
}


class Careless(memory.Limited):
    """A tenth of its moves are any two cards."""

    def choose(self, view, rng):
        if view.first is None:
            self.lapses = rng.random() < 0.1
        return rng.choice(view.hidden) if self.lapses else super().choose(view, rng)


def games_of(model, games=30, seed=1):
    return memory.transcripts(8, games, players=f"{model}:{TRUTH[model]}", rng=seed)


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("players", [["forgetful:2"], ["limited:3"], ["powerlaw:2", "limited:1"]])
def test_the_filter_agrees_with_a_sum_over_all_states(model, players):
    games = memory.transcripts(4, 20, players=players, decoys=len(players) - 1, rng=1)
    score, moves = Likelihood(read_turns("games", games, players[0])).score(model), games.moves()
    rows = np.column_stack([moves["seat"], moves["first"], moves["second"]])
    exact = sum(
        log_likelihood(
            games.board(game), rows[moves["game"] == game].tolist(), 0, score.lapse, **MODELS[model]
        )
        for game in range(20)
    )
    is_exact = isinstance(model, memory.Limited)
    assert score.log_likelihood == pytest.approx(exact, rel=1e-5 if is_exact else 1e-3)


@pytest.mark.parametrize("model", TRUTH)
def test_intervals_cover_the_truth_and_not_a_wrong_value(model):
    fits = [memory.fit(games_of(model, seed=seed), model) for seed in range(100)]
    low, high = np.transpose([each.confidence_interval() for each in fits])
    truth, wrong = (((low <= x) & (x <= high)).mean() for x in (TRUTH[model], 1.5 * TRUTH[model]))
    assert truth >= 0.89
    assert wrong < 0.3


@pytest.mark.parametrize("model", TRUTH)
def test_the_right_model_is_the_likeliest_and_predicts_best(model):
    games = games_of(model, 300)
    fits = {each: memory.fit(games, each) for each in TRUTH}
    best = max(fits.values(), key=lambda each: each.log_likelihood)
    assert (best.model, best.games, best.moves) == (model, 300, games.lengths.sum())
    assert best.estimate == pytest.approx(TRUTH[model], rel=0.08)
    assert best.recall().loss == memory.recall(games, model=best.player).loss
    assert best.recall().loss < min(memory.recall(games).loss, best.recall().table_loss)
    assert best.player.key == f"{model}:{best.estimate:g}"


def test_lapses_are_measured_and_leave_the_estimate_alone():
    fitted = memory.fit(memory.transcripts(8, 200, players=Careless(4), rng=1), "limited")
    assert (fitted.estimate, fitted.lapse) == (4, pytest.approx(0.1, abs=0.025))
    assert memory.fit(games_of("limited"), "limited").lapse == 0


@pytest.mark.parametrize("model", TRUTH)
def test_players_who_forget_nothing_or_everything(model):
    perfect, blind = (
        memory.fit(memory.transcripts(8, 30, players=name, rng=1), model)
        for name in ("perfect", "memoryless")
    )
    assert 5 < perfect.confidence_interval()[0] < perfect.confidence_interval()[1] == math.inf
    assert 0 == blind.confidence_interval()[0] <= blind.confidence_interval()[1] < 0.5


def test_peoples_turns_are_used_but_not_those_made_for_them():
    games = memory.transcripts(6, 40, players=["limited:2", "limited:6"], rng=1)
    moves, lines = games.moves(), []
    for game in range(40):
        flips = np.column_stack([moves["first"], moves["second"]])[moves["game"] == game]
        entry = {"format": "fastcore-game", "version": 1, "players": ["human:Ann", "limited:6"]}
        entry |= {"board": games.board(game).tolist(), "flips": flips.ravel().tolist()}
        lines.append(json.dumps(entry | {"forced": [1]}))
    Path("log").write_text("\n".join(lines))
    ann, other = memory.fit("log", "limited"), memory.fit("log", "limited", player="limited:6")
    assert (ann.estimate, ann.players, other.estimate) == (2, ["human:Ann"], 6)
    assert ann.moves == (moves["seat"] == 0).sum() - 40


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: memory.fit(games_of("limited"), "lstm"), "model must be"),
        (lambda: memory.fit(games_of("limited"), "limited", player="Bo"), "player must be"),
        (lambda: memory.fit(memory.transcripts(1, 5), "limited"), "no turn of perfect"),
        (lambda: memory.fit(memory.simulate(4, 5), "limited"), "games must be"),
        (lambda: memory.fit([], "limited"), "at least one log"),
        (lambda: memory.recall(games_of("limited"), model="perfect"), "not perfect"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
