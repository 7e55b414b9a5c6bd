"""Passing, and the duel with a bounded memory."""

from fractions import Fraction

import numpy as np
import pytest

from fastcore import memory
from tests.memory.test_players import DUEL, Guesser
from tests.naive.duel import solver

TABLE = np.array([[int(move) for move in DUEL[str(n or 1)].ljust(9, "0")] for n in range(9)])
"""Zwick and Paterson's best moves, by pairs left and singles known."""
KOKA = {8: -0.007, 10: -0.039, 12: -0.030}
"""Values for 7 cards, from "The Optimal Strategy for Memory Under Bounded Working Memory"."""


def choose(mind, view, rng):
    card, move = view.held.sure_card(), TABLE[view.pairs_left, mind[0]]
    if card >= 0:
        return card
    if view.first < 0:
        mind[0] = len(view.held)
        if TABLE[view.pairs_left, mind[0]] == 0:
            return memory.PASS
    elif move == 1:
        return view.held[-2]
    return (view.hidden - view.held)[0]


def observe(mind, view, position, face):
    view.held.add(position)


BY_TABLE = memory.Strategy(choose, observe, key="table", mind=1)


class InPython:
    def reset(self, view):
        self.known = {}

    def observe(self, flip):
        self.known[flip.position] = flip.face

    def choose(self, view, rng):
        known = {p: face for p, face in self.known.items() if view.states[p] == 0}
        faces = [*known.values(), None if view.first is None else view.faces[view.first]]
        if sure := [p for p, face in known.items() if faces.count(face) == 2]:
            return sure[0]
        move = TABLE[view.pairs_left, len(known)]
        if move == 0:
            return memory.PASS
        return min(known if move == 1 and view.first is not None else {*view.hidden} - {*known})


@pytest.mark.parametrize("pairs", [5, 8])
def test_the_published_table_as_a_strategy_gets_the_exact_lead(pairs):
    ours, theirs = (
        memory.simulate_match(pairs, 300_000, players=[player, "optimal"], rng=1)
        for player in (BY_TABLE, "optimal")
    )
    assert (ours.unfinished, ours.wins, ours.lead) == (0, theirs.wins, theirs.lead)
    assert sum(ours.mean_scores) < pairs - 0.01  # Some games end by passing.
    assert abs(ours.lead - memory.solve_duel(pairs).value[pairs, 0]) < 3.5 * ours.lead_error


def test_a_player_in_python_passes_too():
    ours, theirs = (
        memory.simulate_match(8, 200, players=players, rng=1)
        for players in ([InPython(), BY_TABLE], ["optimal"] * 2)
    )
    assert (ours.wins, ours.histogram.tolist()) == (theirs.wins, theirs.histogram.tolist())
    assert sum(ours.mean_scores) < 8


def pass_if_possible(mind, view, rng):
    return memory.PASS if len(view.held) > 1 and view.first < 0 else view.hidden[0]


class Passive(InPython):
    def choose(self, view, rng):
        return memory.PASS if len(self.known) > 1 and view.first is None else view.hidden[0]


@pytest.mark.parametrize("is_compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_game_of_three_ends_when_all_have_passed(is_compiled):
    player = memory.Strategy(pass_if_possible, observe, key="passive") if is_compiled else Passive()
    games = memory.transcripts(9, 1, players=[player] * 3, rng=1)
    assert (games.moves()["seat"].tolist(), games.finished.all()) == ([0, 1, 2, 0], True)


def passing(mind, view, rng):
    return memory.PASS if (view.first >= 0) == view.parameters[0] else view.hidden[0]


class Passing(Guesser):
    def __init__(self, is_second):
        super().__init__()
        self.is_second = is_second

    def choose(self, view, rng):
        return memory.PASS if (view.first is not None) == self.is_second else view.hidden[0]


@pytest.mark.parametrize("is_compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("is_second", "others", "message"),
    [
        (False, [], "only a player in a match"),
        (False, ["perfect"], "two cards that have been seen"),
        (True, ["perfect"], "not of a second"),
    ],
)
def test_an_illegal_pass_names_the_cause(is_compiled, is_second, others, message):
    player = Passing(is_second)
    if is_compiled:
        player = memory.Strategy(passing, observe, key="Passing", parameters=[is_second])
    with pytest.raises(ValueError, match=f"Passing.*game 0: .*{message}"):
        memory.transcripts(4, 1, players=[player, *others])


@pytest.mark.slow
def test_so_does_that_of_a_strategy_alone():
    player = memory.Strategy(passing, observe, key="Passing", parameters=[0])
    with pytest.raises(ValueError, match="only a player in a match"):
        memory.simulate(4, 1, player=player)


@pytest.mark.parametrize("capacity", range(8))
def test_the_bounded_duel_equals_value_iteration_over_full_states(capacity):
    value, floats = solver(capacity), memory.solve_duel(6, capacity=capacity)
    exact = memory.solve_duel(6, capacity=capacity, exact=True)
    for n, k in np.ndindex(7, 7):
        if k <= min(n, capacity):
            assert floats.value[n, k] == pytest.approx(value(n, tuple(range(k))), abs=1e-9)
            assert Fraction(exact.value[n, k]) == pytest.approx(floats.value[n, k], abs=1e-12)
        else:
            assert (np.isnan(floats.value[n, k]), floats.move[n, k]) == (True, -1)
    assert (exact.move == floats.move).all()


def test_with_a_large_memory_it_is_the_classical_duel():
    classical = memory.solve_duel(30, exact=True)
    same, other = (memory.solve_duel(30, capacity=m, exact=True) for m in (31, 15))
    assert (same.value == classical.value).all()
    assert (same.move == classical.move).all()
    assert other.value[30, 0] != classical.value[30, 0]


@pytest.mark.parametrize(("pairs", "capacity"), [(4, 0), (4, 1), (5, 2), (6, 4), (6, 6), (8, 7)])
def test_simulated_matches_have_its_value(pairs, capacity):
    value, best = memory.solve_duel(pairs, capacity=capacity).value[pairs, 0], f"optimal:{capacity}"
    both = memory.simulate_match(pairs, 10**6, players=[best] * 2, rng=1)
    assert abs(both.lead - value) < 3.5 * both.lead_error
    if capacity > 2:
        greedy = memory.simulate_match(pairs, 10**6, players=[best, f"limited:{capacity}"], rng=1)
        assert greedy.lead > value + 3.5 * greedy.lead_error


def test_the_general_kernel_plays_it_as_the_lanes_do():
    players = ["optimal:6", "optimal:3"]
    result = memory.simulate_match(9, 2000, players=players, rng=1)
    games = memory.transcripts(9, 2000, players=players, rng=1)
    assert np.bincount(games.lengths, minlength=18).tolist() == result.histogram.tolist()


def test_koka_has_our_moves_and_his_values_come_from_dropping_a_card_at_each_flip():
    ours, his = memory.solve_duel(12, capacity=7), solver(7, drops_at_each_flip=True)
    assert ours.move[12, :8].tolist() == [2, 2, 1, 1, 1, 1, 1, 1]
    assert {pairs: round(his(pairs), 3) for pairs in KOKA} == KOKA
    assert round(ours.value[12, 0], 4) == round(solver(7)(12), 4) == -0.0194


@pytest.mark.slow
def test_the_rule_that_a_known_pair_is_taken_matters():
    lead = solver(5, may_decline=True)(5) - memory.solve_duel(5, capacity=5).value[5, 0]
    assert round(lead, 3) == 0.021
