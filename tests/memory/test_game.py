import numpy as np
import pytest

from fastcore import memory


def snapshot(game):
    return str(game), game.flips, game.view.scores, game.view.seat, game.view.first


def test_a_whole_game_with_a_decoy_and_two_seats():
    game = memory.Game.from_board([7, 3, 9, 7, 3], seats=2)
    assert (game.flip(0).outcome, game.view.first, game.flip(2).outcome) == ("first", 0, "mismatch")
    assert game.view.faces.tolist() == [7, -1, 9, -1, -1]
    game.hide_unmatched()
    assert (game.view.faces == -1).all()
    flips = [game.flip(position) for position in (3, 0, 1, 4)]
    assert [(flip.seat, flip.outcome) for flip in flips[1::2]] == [(1, "match"), (1, "finished")]
    assert (game.is_over, game.moves, game.flips, game.view.scores) == (True, 3, 6, (0, 2))
    assert game.view.states.tolist() == [2, 2, 0, 2, 2]


@pytest.mark.parametrize(
    ("before", "position"),
    [
        ([], -1),
        ([], 5),
        ([], 1.5),
        ([], True),
        ([0], 0),
        ([0, 2], 2),
        ([0, 1], 3),
        ([0, 2, 1, 3], 4),
    ],
)
def test_an_illegal_flip_raises_and_changes_nothing(before, position):
    game = memory.Game.from_board([0, 1, 0, 1, 2])
    for earlier in before:
        game.flip(earlier)
    was = snapshot(game)
    with pytest.raises((TypeError, ValueError), match="position|hide_unmatched|over"):
        game.flip(position)
    assert snapshot(game) == was


def test_a_view_gives_nothing_away_and_cannot_change_the_game():
    game = memory.Game(8, decoys=1, rng=5)
    view = game.view
    assert (view.faces == -1).all()
    assert all(value.base is None for value in vars(view).values() if isinstance(value, np.ndarray))
    assert game.flip(3).face == memory.deal(8, 1, decoys=1, rng=5)[0, 3]
    assert not view.states.any()


@pytest.mark.parametrize("pairs", [50, 75, 100])
def test_a_large_board_fits_a_terminal(pairs):
    assert max(map(len, str(memory.Game(pairs)).splitlines())) <= 80
