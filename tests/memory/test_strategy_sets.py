"""A strategy's sets of positions behave as Python's lists of them would."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from fastcore import memory
from tests import strategies
from tests.memory.test_strategy import Leftmost, counts, guess, ignore
from tests.naive import stream
from tests.tiers import slow


class NaiveSet(list):
    def __sub__(self, other):
        return NaiveSet(sorted(set(self) - set(other)))

    def __and__(self, other):
        return NaiveSet(sorted(set(self) & set(other)))

    def __or__(self, other):
        return NaiveSet(sorted(set(self) | set(other)))


class NaiveHeld(NaiveSet):
    view = board = None

    def __iter__(self):
        return (card for card in self.copy() if card in self)

    def add(self, card):
        self.discard(card)
        self.append(card)

    def discard(self, card):
        if card in self:
            self.remove(card)

    def sure_card(self):
        def partners(card):
            return [c for c in self if c != card and self.board[c] == self.board[card]]

        found = partners(self.view.first) if self.view.first >= 0 else list(filter(partners, self))
        return found[-1] if found else -1


class NaiveDraws(stream.Draws):
    cards = None

    def choice(self, positions):
        groups = -(-self.cards // 64)
        for _ in range(groups - 1):
            if (card := self.below(64 * groups)) in positions:
                return card
        return sorted(positions)[self.below(len(positions))]


def by_hand(choose, observe, board, seats, seed, game):
    """Return the flips of a game, from the documented rules."""
    hidden, faces = NaiveSet(range(len(board))), [-1] * len(board)
    views = [SimpleNamespace(hidden=hidden, held=NaiveHeld(), faces=faces) for _ in range(seats)]
    draws = [NaiveDraws(seed, game, 256 + seat) for seat in range(seats)]
    for view, rng in zip(views, draws, strict=True):
        view.held.view, view.held.board, view.first, rng.cards = view, board, -1, len(board)
    minds, flips, mover, left = np.zeros((seats, 1), int), [], 0, len(board) - len(set(board))
    while left:
        for is_first in True, False:
            flips.append(card := int(choose(minds[mover], views[mover], draws[mover])))
            hidden.remove(card)
            faces[card] = board[card]
            for mind, view in zip(minds, views, strict=True):
                view.first = card if is_first else view.first
                observe(mind, view, card, board[card])
        is_pair = board[flips[-1]] == board[flips[-2]]
        for view in views:
            view.first = -1
            for card in flips[-2:] * is_pair:
                view.held.discard(card)
        hidden[:] = sorted(hidden + flips[-2:] * (not is_pair))
        mover, left = (mover + (not is_pair)) % seats, left - is_pair
    return flips


def digest(total, positions, probe):
    for card in positions:
        total = (total * 31 + card + 1) % 1_000_003
    if positions:
        total += positions[0] + 3 * positions[-1] + 5 * positions[total % len(positions)]
    return total + 7 * len(positions) + 11 * (probe in positions) + 13 * (probe - 70 in positions)


def digest_all(mind, view):
    probe = mind[0] % 140
    mind[0] = digest(digest(mind[0], view.hidden, probe), view.held, probe)
    mind[0] = digest(mind[0], view.held - view.hidden, probe)
    mind[0] = digest(mind[0], (view.hidden - view.held) & view.hidden, probe)
    either = view.hidden | view.held
    mind[0] = digest(mind[0], either if probe % 2 else either - view.hidden, probe)
    mind[0] += view.held.sure_card() + 1 + (min(either) + max(either) if either else 0)


def choose_by_all(mind, view, rng):
    """Its choice hangs on every answer that the sets ever gave."""
    digest_all(mind, view)
    if view.held and mind[0] % 5 == 0:
        view.held.add(rng.choice(view.held))
    known, unknown = view.hidden & view.held, view.hidden - view.held
    if view.held.sure_card() >= 0 and mind[0] % 7:
        return view.held.sure_card()
    return rng.choice(known if known and (not unknown or mind[0] % 3 == 0) else unknown)


def observe_by_all(mind, view, position, face):
    digest_all(mind, view)
    if mind[0] % 9:
        view.held.add(position)
    view.held.discard(mind[0] % 200 - 50)
    for card in view.held:
        if (mind[0] + card) % 29 == 0:
            view.held.discard(card)
            view.held.discard(card + 1)


@pytest.mark.parametrize(
    ("pairs", "decoys", "seats"),
    [(1, 0, 1), (5, 2, 1), (32, 0, 1), slow(32, 1, 1), slow(70, 0, 1), (5, 2, 3), slow(40, 0, 2)],
)
def test_every_operation_agrees_with_lists(pairs, decoys, seats):
    strategy = memory.Strategy(choose_by_all, observe_by_all, key="k", mind=1)
    boards = memory.deal(pairs, 4, decoys=decoys, rng=3).tolist()
    expected = [by_hand(choose_by_all, observe_by_all, boards[i], seats, 3, i) for i in range(4)]
    moves = [len(flips) // 2 for flips in expected]
    if seats == 1:
        assert memory.play(boards, player=strategy, rng=3).tolist() == moves
    else:
        match = memory.simulate_match(pairs, 4, players=[strategy] * seats, decoys=decoys, rng=3)
        assert match.histogram.tolist() == np.bincount(moves).tolist()


@pytest.mark.slow
def test_in_a_log_and_flip_by_flip_they_are_the_same():
    subclass = type("Mine", (memory.Strategy,), {})
    boards = memory.deal(5, 9, decoys=1, rng=3).tolist()
    expected = [by_hand(choose_by_all, observe_by_all, boards[i], 1, 3, i) for i in range(9)]
    for kind in memory.Strategy, subclass:
        strategy, log = kind(choose_by_all, observe_by_all, key="k"), Path(f"{kind.__name__}.log")
        memory.simulate(5, 9, player=strategy, decoys=1, rng=3, log=log)
        assert [json.loads(line)["flips"] for line in log.read_text().splitlines()] == expected


@pytest.mark.parametrize(("pairs", "games"), [(8, 400_000), slow(40, 100_000)])
def test_the_example_has_the_mean_of_limited_4_and_not_of_limited_5(pairs, games):
    run = memory.simulate(pairs, games, player=strategies.example(), rng=1)
    four, five = (memory.expected_moves(pairs, player=f"limited:{kept}") for kept in (4, 5))
    assert abs(run.mean - four) < 4 * run.standard_error < abs(run.mean - five)


@pytest.mark.slow
def test_the_example_plays_alike_on_any_threads_and_beside_python(monkeypatch):
    player = strategies.example()
    expected = memory.simulate(6, 999, player=player, rng=1, workers=1)
    monkeypatch.setattr("fastcore.memory._backends.choice._MOVES_PER_CHUNK", 2**12)
    assert counts(memory.simulate(6, 999, player=player, rng=1, workers=2)) == counts(expected)
    assert memory.simulate_match(6, 99, players=[player, Leftmost()], rng=1).lead > 2


@pytest.mark.parametrize(
    ("observe", "error", "message"),
    [
        (lambda m, view, p, f: view.held.add(view.hidden[0]), ValueError, "face up, or already"),
        slow(lambda m, view, p, f: view.held.add(-1), ValueError, "face up, or already"),
        slow(lambda m, view, p, f: view.held[0], IndexError, "raised by observe"),
        slow(lambda m, view, p, f: view.hidden[-4], IndexError, "raised by observe"),
        (lambda m, view, p, f: view.hidden.add(p), ValueError, "cannot be compiled.*view.hidden"),
        (lambda m, view, p, f: view.held.queue, ValueError, "'queue' of type set of positions"),
        slow(lambda m, view, p, f: view.held.add(position=p), ValueError, "cannot be compiled"),
        (lambda m, view, p, f: view.held.add(0.5), ValueError, "cannot be compiled"),
        (lambda m, v, p, f: len(v.held if p else v.hidden), ValueError, "cannot share a variable"),
    ],
)
def test_misuse_is_refused(observe, error, message):
    with pytest.raises(error, match=message):
        memory.simulate(2, 1, player=memory.Strategy(guess, observe, key="k"))


@pytest.mark.slow
@pytest.mark.parametrize("pairs", [2, 70])
def test_a_choice_among_none_is_refused(pairs):
    strategy = memory.Strategy(lambda mind, view, rng: rng.choice(view.held), ignore, key="k")
    with pytest.raises(ValueError, match="not empty"):
        memory.simulate(pairs, 1, player=strategy)


@pytest.mark.slow
def test_the_least_of_none_is_refused():
    strategy = memory.Strategy(lambda mind, view, rng: min(view.held), ignore, key="k")
    with pytest.raises(ValueError, match="given something empty") as alone:
        memory.simulate(2, 1, player=strategy)
    with pytest.raises(ValueError, match="given something empty") as in_a_match:
        memory.simulate_match(2, 1, players=[strategy, "perfect"])
    for caught in alone, in_a_match:
        assert caught.value.__notes__ == ["raised by choose of the player k in game 0"]
