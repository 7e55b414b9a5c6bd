"""The people at a game in the terminal: what they are shown, and what they type."""

import time
from dataclasses import dataclass, field

import numpy as np

from fastcore._core.text import counted
from fastcore.cli._output import say
from fastcore.cli.play.terminal import Terminal
from fastcore.memory import Flip, Game, Outcome, State, View, expected_moves
from fastcore.memory._hosting import draw, face_name, is_human


@dataclass
class Room:
    """One game, as the people in the room are shown it."""

    game: Game
    names: list[str]
    terminal: Terminal
    time_limit: float
    news: str = ""
    forced: list[int] = field(default_factory=list)

    def name(self, seat: int) -> str:
        name = self.names[seat]
        if not is_human(name):
            return name if self.names.count(name) == 1 else f"{name} {seat + 1}"
        is_alone = sum(map(is_human, self.names)) == 1
        return name.partition(":")[2] or ("You" if is_alone else f"Player {seat + 1}")

    def show(self, message: str) -> None:
        view = self.game.view
        scores = [f"{self.name(seat)} {score}" for seat, score in enumerate(view.scores)]
        facts = [counted(self.game.moves, "move"), f"{counted(view.pairs_left, 'pair')} left"]
        heading = "   ".join(facts + scores if len(scores) > 1 else facts)
        self.terminal.show(
            heading, draw(view, 1, self.terminal.paint), f"{self.news} {message}".strip()
        )
        self.news = ""

    def announce(self, flip: Flip) -> None:
        ending = {Outcome.FIRST: "", Outcome.MISMATCH: " No match."}.get(flip.outcome, " A pair!")
        card = f"card {flip.position + 1}: {face_name(flip.face)}"
        self.show(f"{self.name(flip.seat)} turned {card}.{ending}")
        if flip.outcome != Outcome.FIRST or not is_human(self.names[flip.seat]):
            self.terminal.linger(1 if flip.outcome == Outcome.MISMATCH else 0.6)

    def result(self, cap: int) -> str:
        game, scores = self.game, self.game.view.scores
        length = f"{counted(game.moves, 'move')} ({game.flips:,} flips)"
        if game.is_over:
            ending = f"Finished in {length}."
        else:
            ending = f"{'Out of moves' if game.moves == cap else 'Both passed'} after {length}."
        if len(scores) > 1:
            best = [self.name(seat) for seat, score in enumerate(scores) if score == max(scores)]
            verdict = f"The winner: {best[0]}" if len(best) == 1 else "A draw"
            points = " to ".join(map(str, sorted(scores, reverse=True)))
            return f"{ending} {verdict}, {points}."
        if game.is_over and len(game.view.states) == 2 * scores[0]:
            ending += f" Perfect play averages {expected_moves(scores[0]):.1f}."
        return ending


class Human:
    """A person at the keyboard, who may type both cards of a move on one line."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.typed: list[str] = []

    def reset(self, view: View) -> None:
        """People see to their own memory."""

    def observe(self, flip: Flip) -> None:
        """The room shows every flip."""

    def choose(self, view: View, rng: np.random.Generator) -> int:
        room, limit = self.room, self.room.time_limit
        if view.first is None:
            self.typed = []
            room.show("Type a card's number, or q to stop.")
        deadline = time.monotonic() + limit if limit else None
        prompt = f"{room.name(view.seat)}, {'first' if view.first is None else 'second'} card"
        prompt += f" ({limit:g} s): " if limit else ": "
        while True:
            try:
                self.typed = (
                    self.typed or room.terminal.ask(prompt, deadline).replace(",", " ").split()
                )
            except TimeoutError:
                room.news = "Out of time!"
                room.forced.append(room.game.flips)
                return int(rng.choice(view.hidden))
            if self.typed:
                word = self.typed.pop(0)
                if word.lower() in ("q", "quit", "exit"):
                    raise EOFError
                if not (complaint := _complaint(word, view)):
                    return int(word) - 1
                self.typed = []
                say(complaint)


def _complaint(word: str, view: View) -> str | None:
    cards = len(view.states)
    if not (word.isdecimal() and len(word) < 9 and 1 <= int(word) <= cards):
        return f"{word[:20]!r} is not a card: type a number from 1 to {cards}, or q to stop."
    complaints = {State.REVEALED: "is already face up", State.REMOVED: "is gone"}
    complaint = complaints.get(State(view.states[int(word) - 1]))
    return complaint and f"Card {word} {complaint}."
