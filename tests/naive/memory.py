"""Players who turn cards and remember them."""

import itertools
import math
from functools import partial

import numpy as np


def perfect_moves(board):
    unseen, known, moves, left = list(range(len(board)))[::-1], set(), 0, len(board) // 2
    while left:
        moves += 1
        first = board[unseen.pop()]
        if first in known:
            left -= 1
            continue
        second = board[unseen.pop()]
        if second == first:
            left -= 1
        elif second in known:  # The next move takes this pair.
            moves, left = moves + 1, left - 1
        known |= {first, second}
    return moves


def all_boards(pairs):
    """Every way to pair up the places. All are equally likely, and face names do not matter."""
    if pairs == 0:
        return [[]]
    return [
        [pairs - 1, *rest[:i], pairs - 1, *rest[i:]]
        for rest in all_boards(pairs - 1)
        for i in range(2 * pairs - 1)
    ]


class Cell:
    """An LSTM cell, from the textbook's equations."""

    def __init__(self, gates, readout):
        self.gates, self.readout = gates.astype(float), readout.astype(float)
        self.output = self.content = np.zeros(len(readout) - 1)

    def read(self, seen, taken):
        def sigmoid(x):
            return (1 + np.tanh(x / 2)) / 2

        i, f, g, o = self.gates @ [seen, taken, *self.output, 1]
        self.content = sigmoid(f) * self.content + sigmoid(i) * np.tanh(g)
        self.output = sigmoid(o) * np.tanh(self.content)
        return sigmoid(self.readout @ [*self.output, 1])


class Twin:
    """A compiled player's rules in plain Python. It learns through `observe` alone.

    `words(w)` gives word `w` of its stream, and `below(bound, w)` an integer from that word.
    """

    def __init__(self, name, words, below, duel=None, weights=None):
        self.weights = weights
        self.kind, _, setting = name.partition(":")
        self.setting, self.words, self.below, self.duel = float(setting or 0), words, below, duel

    def reset(self, view):
        self.memory, self.seen, self.draws, self.passed = [], set(), itertools.count(), False
        self.cells = {}

    def choose(self, view, rng=None):
        others = [(position, face) for position, face in self.memory if position != view.first]
        faces = [face for _, face in others]
        if view.first is None:
            self.passed = False
            sure = [position for position, face in others if faces.count(face) == 2]
        else:
            sure = [position for position, face in others if face == view.faces[view.first]]
        if sure:
            return sure[-1]
        if self.kind == "optimal":
            move = self.duel[str(view.pairs_left)][len(self.memory)]
            self.passed = move == "0"
            if self.passed or (move == "1" and view.first is not None):
                return others[-1][0]
        if self.kind in ("perfect", "optimal"):
            return min(set(range(len(view.states))) - self.seen)
        while True:
            position = self.below(len(view.states), next(self.draws))
            if view.states[position] == 0 and position not in dict(others):
                return position

    def observe(self, flip):
        self.seen.add(flip.position)
        if flip.outcome == "first":
            self.first = flip.position, flip.face
            return
        turned = [self.first, (flip.position, flip.face)]
        self.memory = [card for card in self.memory if card not in turned]
        if flip.outcome == "mismatch":
            self.memory += turned
        if self.kind in ("limited", "memoryless"):
            self.memory = self.memory[max(0, len(self.memory) - int(self.setting)) :]
        if self.kind == "forgetful":
            loss = int(2**32 * (1 - 2 ** (-1 / self.setting)))
            self.memory = [card for card in self.memory if self.words(next(self.draws)) >= loss]
        if self.kind == "lstm":
            self.recall(turned, taken=flip.outcome != "mismatch")

    def recall(self, turned, taken):
        for card in turned:
            self.cells.setdefault(card, Cell(*self.weights))
            if taken:
                del self.cells[card]
        for card in sorted(self.cells):
            chance = self.cells[card].read(card in turned, taken)
            if self.words(next(self.draws)) >= chance * 2**32:
                self.memory = [other for other in self.memory if other != card]
            elif card not in self.memory:
                self.memory.append(card)


class FadingTwin:
    """A player who draws a lifetime for each card. `lifetime(word)` gives it, in later moves."""

    passed = False

    def __init__(self, lifetime, words, below):
        self.lifetime, self.words, self.below = lifetime, words, below

    def reset(self, view):
        self.left, self.is_small = list(range(len(view.states))), len(view.states) <= 128
        self.memory, self.moves, self.draws = {}, 0, itertools.count()

    def choose(self, view, rng=None):
        held = {position: face for position, (face, _) in self.memory.items()}
        if view.first is None:
            sure = [p for p, face in held.items() if list(held.values()).count(face) == 2]
        else:
            sure = [p for p in held if held[p] == view.faces[view.first] and p != view.first]
        if sure:
            return sure[-1]
        free = [position for position in view.hidden.tolist() if position not in held]
        if self.is_small:
            return free[self.below(len(free), 4 * self.moves + (view.first is not None))]
        while (position := self.left[self.below(len(self.left), next(self.draws))]) not in free:
            pass
        return position

    def observe(self, flip):
        if flip.outcome == "first":
            self.first = flip
            return
        for i, card in enumerate([self.first, flip]):
            self.memory.pop(card.position, None)
            if flip.outcome == "mismatch":
                w = 4 * self.moves + 2 + i if self.is_small else next(self.draws)
                self.memory[card.position] = card.face, self.moves + self.lifetime(self.words(w))
            else:
                self.left[self.left.index(card.position)] = self.left[-1]
                self.left.pop()
        self.moves += 1
        self.memory = {p: card for p, card in self.memory.items() if card[1] >= self.moves}


def lifetime_on_a_curve(survival, word):
    moves = sum(word < int(chance * 2**32) for chance in survival)
    return math.inf if moves == len(survival) else moves


def lifetime_by_power_law(half_life, word):
    return int(half_life * (2**32 / (word + 1) - 1))


def twin_of(name, words, below, duel=None, weights=None):
    """Return the twin of a player's name, or of a list that is a survival curve."""
    if isinstance(name, list):
        return FadingTwin(partial(lifetime_on_a_curve, name), words, below)
    kind, *settings = name.split(":")
    if kind == "fading":
        return twin_of(list(map(float, settings)), words, below)
    if kind == "powerlaw":
        return FadingTwin(partial(lifetime_by_power_law, float(*settings)), words, below)
    return Twin(name, words, below, duel, weights)


def drive(game, players):
    """Play a game to its end, and return the positions turned."""
    turned, passes = [], 0
    for player in players:
        player.reset(game.view)
    while not game.is_over and passes < 2:
        mover = players[game.view.seat]
        for _ in range(2):
            flip = game.flip(mover.choose(game.view))
            turned.append(flip.position)
            for player in players:
                player.observe(flip)
        passes = passes + 1 if mover.passed else 0
        game.hide_unmatched()
    return turned
