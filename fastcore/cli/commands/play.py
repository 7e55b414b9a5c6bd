"""``fastcore memory play``: the game in a terminal, what people are shown and what they type."""

import os
import sys
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from rich.console import Console
from rich.text import Text

from fastcore import memory
from fastcore._core import checks
from fastcore._core.text import counted, printable
from fastcore.cli._files import declare_files, player_files
from fastcore.cli._options import Log, MaybeInteger, Seed, split_names
from fastcore.cli._output import say
from fastcore.cli._signals import finish_undisturbed
from fastcore.memory import Flip, Game, Outcome, State, View, expected_moves
from fastcore.memory._hosting import (
    Driver,
    GameConfig,
    LoggedGame,
    appending,
    check_log,
    draw,
    face_name,
    is_human,
)

_MAX_CARDS = 200
_SECONDS_PER_WAIT = 0.1  # On Windows Ctrl-C cannot end a wait.
LSTM_NOTE = "The default lstm was trained on simulated players, not on people."
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # With the scrollback, where old cards could be looked up.
_COLOURS = 124, 27, 28, 166, 91, 30, 162, 94, 60, 64, 131, 24


class _Level(NamedTuple):
    pairs: int
    decoys: int
    time_limit: float


_LEVELS = {
    "easy": _Level(4, 0, 0),
    "normal": _Level(8, 0, 0),
    "hard": _Level(12, 1, 10),
    "expert": _Level(16, 4, 5),
}


def play(
    pairs: MaybeInteger = None,
    *,
    difficulty: Literal["easy", "normal", "hard", "expert"] = "normal",
    players: str | None = None,
    against: str | None = None,
    watch: str | None = None,
    decoys: MaybeInteger = None,
    time_limit: float | None = None,
    max_moves: MaybeInteger = None,
    pause: float = 1.5,
    log: Log = None,
    seed: Seed = None,
) -> None:
    """Play in the terminal: alone, with friends, or against the computer.

    Parameters
    ----------
    pairs
        The number of pairs, in place of the difficulty's.
    difficulty
        easy: 4 pairs. normal: 8. hard: 12, a decoy and 10 s a flip. expert: 16, 4 decoys and 5 s.
    players
        Everyone in turn, with commas, such as human:Ann,human:Bo,limited:4.
    against
        Play first against this player.
    watch
        Watch this player, or these players, instead.
    decoys
        Cards with no partner.
    time_limit
        Seconds for each flip, after which a random card is turned. 0 is no limit.
    max_moves
        End the game after this many moves.
    pause
        Seconds for which turned cards stay up.
    log
        Add the game to this log, to train on.
    """
    level = _LEVELS[difficulty]
    pairs = level.pairs if pairs is None else pairs
    limit = checks.number(
        "--time-limit", level.time_limit if time_limit is None else time_limit, 0, 3600, "seconds"
    )
    names = _seat_names(players, against, watch)
    declare_files({"--log": log}, player_files(names))
    decoys = level.decoys if decoys is None else decoys
    checks.integer("the number of cards", 2 * pairs + decoys, None, limit=_MAX_CARDS)
    game = memory.Game(pairs, decoys=decoys, seats=len(names), rng=seed)
    terminal = _Terminal(checks.number("--pause", pause, 0, 60, "seconds"))
    room = _Room(game, names, terminal, limit)
    seats = [_Human(room) if is_human(name) else name for name in names]
    config = GameConfig.check("each player", seats, pairs, decoys, max_moves)
    if log:
        check_log(log)
    if "lstm" in names:
        room.news = LSTM_NOTE
    flips: list[int] = []
    try:
        _host(Driver(game, config, game.seed or 0, 0), room, flips, config.max_moves)
    finally:
        if log and len(flips) > 1:
            board = memory.deal(pairs, 1, decoys=decoys, rng=game.seed)[0].tolist()
            forced = [flip for flip in room.forced if flip < len(flips)]
            with appending(log) as write:
                write(LoggedGame(board, names, flips, forced).line())
            say(f"Added the game to {log}.")
    say(f"The same board again: memory play {pairs} --decoys {decoys} --seed {game.seed}")


def _seat_names(players: str | None, against: str | None, watch: str | None) -> list[str]:
    """Return who plays, from whichever of the three options was given."""
    if [players, against, watch].count(None) < 2:
        raise ValueError("give only one of --players, --against and --watch")
    names = split_names(players or watch or ("human" if against is None else f"human,{against}"))
    if watch and any(map(is_human, names)):
        raise ValueError("--watch is for computer players; to play, use --players")
    for name in names:
        if name.startswith("human:") and names.count(name) > 1:
            raise ValueError(f"--players has {name} twice")
        if name.istitle() and ":" not in name:
            raise ValueError(f"for a person named {name}, write human:{name}")
    return names


class _Terminal:
    """On a terminal the board is redrawn in place and in colour. Through a pipe it is a log."""

    def __init__(self, pause: float) -> None:
        self._console = Console()
        self.is_live = sys.stdout.isatty() and not self._console.is_dumb_terminal
        self._pause, self._unread = pause, b""
        self._reading: Future[bytes] | None = None

    def paint(self, text: str, face: int) -> str:
        """Give a face its colour."""
        style = f"bold bright_white on color({_COLOURS[face % len(_COLOURS)]})"
        with self._console.capture() as painted:
            self._console.print(Text(text, style), end="", soft_wrap=True)
        return painted.get()

    def show(self, heading: str, board: str, message: str) -> None:
        """Draw a frame."""
        frame = printable(heading), board, printable(message)
        print((_CLEAR if self.is_live else "") + "\n\n".join(frame), flush=True)

    def linger(self, share: float = 1) -> None:
        """Leave the frame up for a moment."""
        if self.is_live:
            time.sleep(self._pause * share)

    def ask(self, prompt: str, deadline: float | None) -> str:
        """Read a line, or raise `EOFError`, or `TimeoutError` at a `time.monotonic` deadline."""
        print(printable(prompt), end="", flush=True)
        try:
            return self._line(deadline)
        except (EOFError, TimeoutError, KeyboardInterrupt):
            if self.is_live:
                print()
            raise
        finally:
            if not (self.is_live and sys.stdin and sys.stdin.isatty()):
                print()

    def _line(self, deadline: float | None) -> str:
        if sys.stdin is None:
            raise EOFError
        if deadline is None:
            if line := sys.stdin.readline():
                return line
            raise EOFError
        while b"\n" not in self._unread:
            typed = self._typed_by(deadline)
            if not typed and not self._unread:
                raise EOFError
            self._unread += typed or b"\n"
        first, _, self._unread = self._unread.partition(b"\n")
        return first.decode(errors="replace")

    def _typed_by(self, deadline: float) -> bytes:
        """Read on a thread, since Windows can wait with a time limit only for a socket."""
        if self._reading is None:
            self._reading = Future()
            threading.Thread(target=_read, args=(self._reading,), daemon=True).start()
        while not wait([self._reading], min(deadline - time.monotonic(), _SECONDS_PER_WAIT)).done:
            if time.monotonic() >= deadline:
                _drop_typing()
                raise TimeoutError
        reading, self._reading = self._reading, None
        return reading.result()


def _read(into: "Future[bytes]") -> None:
    """Go past Python's own buffer, whose lock a thread may not hold when Python exits."""
    try:
        into.set_result(os.read(sys.stdin.fileno(), 4096))
    except OSError as error:
        into.set_exception(error)


def _drop_typing() -> None:
    """Forget half a number, which would otherwise start the next."""
    if sys.platform != "win32" and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


@dataclass
class _Room:
    """One game, as the people in the room are shown it."""

    game: Game
    names: list[str]
    terminal: _Terminal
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
            passed = "Both passed" if len(scores) == 2 else "All passed"
            ending = f"{'Out of moves' if game.moves == cap else passed} after {length}."
        if len(scores) > 1:
            best = [self.name(seat) for seat, score in enumerate(scores) if score == max(scores)]
            verdict = f"The winner: {best[0]}" if len(best) == 1 else "A draw"
            points = " to ".join(map(str, sorted(scores, reverse=True)))
            return f"{ending} {verdict}, {points}."
        if game.is_over and len(game.view.states) == 2 * scores[0]:
            ending += f" Perfect play averages {expected_moves(scores[0]):.1f}."
        return ending


class _Human:
    """A person at the keyboard, who may type both cards of a move on one line."""

    def __init__(self, room: _Room) -> None:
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


def _host(driver: Driver, room: _Room, flips: list[int], max_moves: int) -> None:
    """Play to the end, or as far as people go, and add each position that is turned to `flips`."""
    try:
        for flip in driver.flips():
            flips.append(flip.position)
            room.announce(flip)
        say(room.result(max_moves))
    except EOFError:
        say(f"Stopped after {counted(room.game.moves, 'move')}.")
    finally:
        finish_undisturbed()  # A closed terminal ends the input, and only then sends its signal.
