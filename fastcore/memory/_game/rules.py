"""The rules of Memory, in Python. `table.py` states them for kernels."""

from collections.abc import Sequence
from typing import NamedTuple

from fastcore.memory._game.view import Outcome, State


class Rules:
    """A game in progress, on a board that has been checked."""

    def __init__(self, board: Sequence[int], seats: int) -> None:
        self.board, self.pairs_left = board, len(board) - len(set(board))
        self.states = bytearray([State.HIDDEN]) * len(board)
        self.scores = [0] * seats
        self.seat = 0
        self.face_up: list[int] = []

    def objection(self, position: int) -> str | None:
        """Say why a card may not be turned, if it may not."""
        if not 0 <= position < len(self.board):
            return "the board has no such card"
        if not self.pairs_left:
            return "the game is over"
        if len(self.face_up) == 2:
            return "two unmatched cards are face up; call hide_unmatched() first"
        if state := self.states[position]:
            return already(position, State(state))
        return None

    def turn(self, position: int) -> Outcome:
        """Turn a card to which there is no objection. A pair scores, and the seat moves again."""
        self.states[position] = State.REVEALED
        self.face_up.append(position)
        if len(self.face_up) == 1:
            return Outcome.FIRST
        if self.board[self.face_up[0]] != self.board[position]:
            return Outcome.MISMATCH
        self._clear(State.REMOVED)
        self.scores[self.seat] += 1
        self.pairs_left -= 1
        return Outcome.MATCH if self.pairs_left else Outcome.FINISHED

    def hide_unmatched(self) -> None:
        """After a mismatch, turn the two cards back and pass the move on."""
        if len(self.face_up) == 2:
            self._clear(State.HIDDEN)
            self.seat = (self.seat + 1) % len(self.scores)

    def _clear(self, state: State) -> None:
        first, second = self.face_up
        self.states[first] = self.states[second] = state
        self.face_up = []


def already(position: int, state: State) -> str:
    """Object to turning a card that is not hidden."""
    return f"position {position} is already {state.name.lower()}"


class Move(NamedTuple):
    """Two flips, and who made them."""

    seat: int
    first: int
    second: int
    is_pair: bool


def check_flips(board: Sequence[int], flips: Sequence[int]) -> None:
    """Raise `ValueError` for the first illegal flip of a game."""
    rules = Rules(board, seats=1)
    for i, position in enumerate(flips):
        if objection := rules.objection(position):
            raise ValueError(f"flip {i + 1} turns position {position}, but {objection}")
        rules.turn(position)
        rules.hide_unmatched()
