import numpy as np
import pytest

from fastcore import memory, plots


@pytest.mark.parametrize("player", ["perfect", "memoryless"])
def test_the_histogram_is_a_density_over_the_exact_one(player):
    ax = plots.moves_histogram(memory.simulate(12, 5000, player=player, rng=1))
    step = ax.patches[1].get_x() - ax.patches[0].get_x()
    assert sum(bar.get_height() for bar in ax.patches) * step == pytest.approx(1)
    assert ax.lines[0].get_ydata().sum() == pytest.approx(1, abs=1e-5)  # Less the undrawn tail.


@pytest.mark.parametrize(
    ("game", "drawn"),
    [
        ({"player": "limited:4"}, {"player": "limited:4"}),
        ({"player": "perfect", "decoys": 3}, {"player": "perfect", "decoys": 3}),
        ({"player": "limited:4", "decoys": 3}, {"player": "perfect", "decoys": 3}),
    ],
)
def test_the_exact_curve_is_the_players_own_if_it_has_one(game, drawn):
    (line,) = plots.moves_histogram(memory.simulate(8, 100, **game, rng=1)).lines
    exact = memory.moves_distribution(8, **drawn)
    assert line.get_label() == f"exact: {drawn['player']}, fair"
    assert (line.get_ydata() == exact[line.get_xdata()]).all()
    assert (plots.moves_chances(exact).lines[0].get_xydata() == line.get_xydata()).all()


def test_tables():
    assert plots.moves_table(memory.expected_moves_table(2)).texts[2].get_text() == "2.7"
    shown = plots.duel_strategy(memory.solve_duel(5)).images[0].get_array()
    assert shown[:, 5].tolist() == [2, 1, 2, 1, 0, 1]
    shown = plots.duel_strategy(memory.solve_duel(12, capacity=7)).images[0].get_array()
    assert shown[:, 12].tolist() == [2, 2, 1, 1, 1, 1, 1, 1]


def test_the_points_are_what_happened_even_in_one_game():
    ax = plots.recall_by_lag(memory.recall(memory.transcripts(8, 1, rng=1)))
    assert set(ax.lines[0].get_ydata()) == {1}


def test_a_fit_is_drawn_with_its_curve():
    fitted = memory.fit(memory.transcripts(8, 200, players="forgetful:2", rng=1), "forgetful")
    lags, curve = plots.recall_by_lag(fitted.recall()).lines[2].get_data()
    np.testing.assert_allclose(curve, 2 ** (-lags / fitted.estimate))


def test_recall_says_that_it_is_not_the_forgetting_curve():
    memory.simulate(8, 500, player="forgetful:2", log="log", rng=1)
    ax = plots.recall_by_lag(memory.recall("log"))
    assert "above the forgetting curve" in ax.get_title()
    assert (np.diff(ax.lines[1].get_ydata()[:4]) < 0).all()
