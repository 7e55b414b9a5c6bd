"""The chance of each move under a model of memory, given all the moves before it.

What a player holds cannot be seen, but its moves are evidence: a card that it picks was not held.
So the filter keeps, for each face that has been seen, the chances that the player holds neither of
its cards, one, or both, and updates them by Bayes' rule after each of its moves. It then treats the
faces as independent again, which is assumed-density filtering. That is exact for `limited`, which
leaves nothing to chance.

A random pick has the chance 1/f, where f cards are free. Since 1/f is the integral of exp(-f·s)
over s > 0, its mean is an integral of a product with a factor for each face, in x = exp(-s). Eight
nodes of Gauss-Laguerre quadrature, in one SIMD vector, give that to about seven digits.

With the chance `lapse`, a move is any two face-down cards instead. A pair counts as one outcome,
whichever card came first, because people do not open a known pair in any fixed order.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, FloatArray, Int32Array, Int64Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel
from fastcore._core.compiler.simd import Vector
from fastcore._core.compiler.structs import records, struct

_NODES = 8
_LAGUERRE_NODES, _LAGUERRE_WEIGHTS = np.polynomial.laguerre.laggauss(_NODES)
_WEIGHTS = _LAGUERRE_WEIGHTS * np.exp(_LAGUERRE_NODES)
_NEITHER, _BOTH = 0, 3
"""States of a face. In between, 1 is that only its left card is held, and 2 only its right."""
_NEGLIGIBLE = 1e-12
_TINY = 1e-300  # It makes 0 / 0 come out as 0.


class Forgetting(NamedTuple):
    """A model of memory."""

    kept: FloatArray
    """Entry t is the chance of keeping a held card through the t-th move after it was seen."""
    capacity: int


class Predictions(NamedTuple):
    """For each move that counts, what was expected of it."""

    chance: FloatArray
    """That of the move, but for lapses."""
    recall: FloatArray
    """The r with which its first card is followed by the partner, as in `Recall`."""


class _Counts:
    hidden: int
    faces: int
    """The entries of `Belief.followed` that are in use."""


@struct
class Belief(NamedTuple):
    """What one seat may hold. A face is known by the position of its left card."""

    partners: UInt32Array
    counts: _Counts
    states: FloatArray
    """[face, state]."""
    last_flip: Int64Array
    """For each card, the flips that came before its last."""
    followed: Int64Array
    """The faces of which a card may be held."""
    is_followed: BoolArray
    scratch: FloatArray
    """Room for a vector."""

    def face_of(self, card: int) -> int:
        return min(card, int64(self.partners[card]))

    def state_of(self, card: int) -> int:
        """Return the state in which just this card is held."""
        return 1 if card <= self.partners[card] else 2

    def newest_flip(self, face: int) -> int:
        return int64(max(self.last_flip[face], self.last_flip[self.partners[face]]))

    def follow(self, face: int) -> None:
        if not self.is_followed[face]:
            self.states[face, :] = 0
            self.states[face, _NEITHER], self.is_followed[face] = 1, True
            self.followed[self.counts.faces] = face
            self.counts.faces += 1

    def nodes(self) -> tuple[Vector, Vector]:
        """Return x at each node, and the weights times x for each free card that no factor has."""
        free = float(self.counts.hidden)
        for face in self.followed[: self.counts.faces]:
            free -= 1 - self.states[face, _NEITHER]
        scale, certain = 1 / max(free - 0.5, 1.5), self.counts.hidden - self.counts.faces
        for j in range(_NODES):
            self.scratch[j] = np.exp(-scale * _LAGUERRE_NODES[j])
        x = power = simd.load(self.scratch, 0, _NODES)
        weights = simd.load(_WEIGHTS, 0, _NODES) * scale
        while certain:
            weights = weights * power if certain & 1 else weights
            power, certain = power * power, certain >> 1
        return x, weights

    def factor(self, face: int, x: Vector, ruled_out: int) -> Vector:
        """Sum over the states of a face that hold no pair, nor the card `ruled_out`."""
        states = self.states[face]
        one = states[1] + states[2]
        if ruled_out >= 0 and face == self.face_of(ruled_out):
            one = states[_BOTH - self.state_of(ruled_out)]
        return x * states[_NEITHER] + one

    def total(self, values: Vector) -> float:
        simd.store(self.scratch, 0, values)
        total = 0.0
        for j in range(_NODES):
            total += self.scratch[j]
        return total

    def weigh(self, first: int, second: int, lapse: float) -> tuple[float, float]:
        """Take the seat's own move as evidence, and return its two `Predictions`."""
        own, is_pair = self.face_of(first), self.partners[first] == second
        x, others = self.nodes()
        opens_pair = self.states[own, _BOTH]  # It opens the newest pair that it holds.
        for face in self.followed[: self.counts.faces]:
            if face != own:
                others *= self.factor(face, x, -1)
                if self.newest_flip(face) > self.newest_flip(own):
                    opens_pair *= 1 - self.states[face, _BOTH]
        unaware = others * x * self.states[own, _NEITHER]
        two_picks = unaware * (1 / x - 1)  # As 1/(f - 1) - 1/f is 1/(f·(f - 1)).
        hidden = self.counts.hidden
        blind = lapse / (hidden * (hidden - 1))
        knows = self.total(others) * self.states[own, _BOTH - self.state_of(first)] + opens_pair / 2
        opens = (1 - lapse) * (knows + self.total(unaware)) + lapse / hidden
        finds = ((1 - lapse) * (knows + self.total(two_picks)) + blind) / opens
        # With one other card, nothing can be beyond luck, so r is the chance that it is held.
        recall = (
            (finds * (hidden - 1) - 1) / (hidden - 2) if hidden > 2 else (1 - lapse) * knows / opens
        )
        neither, left, right, both = self.states[own]
        if is_pair:
            at_random = others * (left + right) + two_picks * 2
            self.update(own, -1, x, at_random * (1 - lapse), opens_pair * (1 - lapse), 2 * blind)
            return self.total(at_random) + opens_pair, recall
        face = self.face_of(second)
        at_random = two_picks * self.factor(face, x, second) / (self.factor(face, x, -1) + _TINY)
        self.update(own, second, x, at_random * (1 - lapse), 0.0, blind)
        chance = self.total(at_random)
        self.reweigh(own, (neither + (1 - lapse) * chance / blind, left, right, both))
        return chance, recall

    def update(
        self, own: int, ruled_out: int, x: Vector, at_random: Vector, from_pair: float, blind: float
    ) -> None:
        """Update each other face, from the chances that the move came about in its three ways."""
        for face in self.followed[: self.counts.faces]:
            if face == own:
                continue
            neither, left, right, both = self.states[face]
            rest = at_random / (self.factor(face, x, ruled_out) + _TINY)
            no_pair, pair = blind + from_pair, blind + from_pair
            if self.newest_flip(face) > self.newest_flip(own):
                no_pair, pair = blind + from_pair / (1 - both + _TINY), blind
            if_left = if_right = no_pair + self.total(rest)
            if ruled_out == face:
                if_left = no_pair
            elif ruled_out == self.partners[face]:
                if_right = no_pair
            if_neither = no_pair + self.total(rest * x)
            self.reweigh(
                face, (neither * if_neither, left * if_left, right * if_right, both * pair)
            )

    def reweigh(self, face: int, weights: tuple[float, float, float, float]) -> None:
        total = weights[0] + weights[1] + weights[2] + weights[3]
        for state in range(4):
            self.states[face, state] = weights[state] / total

    def hold_newest(self, card: int, flip: int) -> None:
        """Hold a card as the newest."""
        states, held = self.states[self.face_of(card)], self.state_of(card)
        states[held] += states[_NEITHER]
        states[_BOTH] += states[_BOTH - held]
        states[_NEITHER] = states[_BOTH - held] = 0
        self.last_flip[card] = flip

    def thin(self, card: int, kept: float) -> None:
        """Keep a card with this chance, if it is held."""
        states, held = self.states[self.face_of(card)], self.state_of(card)
        states[_NEITHER] += (1 - kept) * states[held]
        states[_BOTH - held] += (1 - kept) * states[_BOTH]
        states[held] *= kept
        states[_BOTH] *= kept

    def chance_held(self, card: int) -> float:
        states = self.states[self.face_of(card)]
        return float(states[self.state_of(card)] + states[_BOTH])

    def fade(self, card: int, model: Forgetting, move: int) -> bool:
        """Age a card by a move, and say whether it may have been held."""
        may_be_held = self.chance_held(card) > 0
        if may_be_held:
            self.thin(card, model.kept[move - (self.last_flip[card] >> 1)])
        return may_be_held

    def end_of_move(self, model: Forgetting, move: int) -> None:
        """Forget, and stop following the faces that are gone or as good as lost."""
        cards, following = 0, 0
        for face in self.followed[: self.counts.faces]:
            cards += self.fade(face, model, move)
            if self.partners[face] != face:
                cards += self.fade(int64(self.partners[face]), model, move)
            self.is_followed[face] = self.states[face, _NEITHER] < 1 - _NEGLIGIBLE
            self.followed[following] = face
            following += self.is_followed[face]
        self.counts.faces = following
        for _ in range(cards - model.capacity):
            self.thin(self.oldest_card(), 0.0)

    def oldest_card(self) -> int:
        oldest = -1
        for face in self.followed[: self.counts.faces]:
            for card in int64(face), int64(self.partners[face]):
                is_older = oldest < 0 or self.last_flip[card] < self.last_flip[oldest]
                if is_older and self.chance_held(card) > 0:
                    oldest = card
        return oldest


def new_belief(cards: int) -> Belief:
    """Allocate for one thread, and boards of up to so many cards."""
    return Belief(
        np.empty(cards, np.uint32),
        records(_Counts, 1)[0],
        states=np.empty((cards, 4)),
        last_flip=np.empty(cards, np.int64),
        followed=np.empty(cards, np.int64),
        is_followed=np.empty(cards, bool),
        scratch=np.empty(_NODES),
    )


class Evidence(NamedTuple):
    """The arrays of `Turns` that the filter reads."""

    partners: UInt32Array
    flips: Int32Array
    seat: Int64Array
    counts: BoolArray


@kernel
def predict(
    belief: Belief,
    model: Forgetting,
    lapse: float,
    moves: Evidence,
    seats: Int64Array,
    out: Predictions,
) -> None:
    """Follow some seats through their games. `lapse` must be above 0."""
    for first_card, cards, first_move, length, seat in seats:
        belief.counts.hidden, belief.counts.faces = cards, 0
        for card in range(cards):
            belief.partners[card] = moves.partners[first_card + card]
            belief.last_flip[card], belief.is_followed[card] = -1, False
        for move in range(length):
            row = first_move + move
            first, second = int64(moves.flips[row, 0]), int64(moves.flips[row, 1])
            belief.follow(belief.face_of(first))
            belief.follow(belief.face_of(second))
            if moves.counts[row] and moves.seat[row] == seat:
                out.chance[row], out.recall[row] = belief.weigh(first, second, lapse)
            if belief.partners[first] == second:
                belief.reweigh(belief.face_of(first), (1.0, 0.0, 0.0, 0.0))
                belief.counts.hidden -= 2
            else:
                belief.hold_newest(first, 2 * move)
                belief.hold_newest(second, 2 * move + 1)
            belief.end_of_move(model, move)
