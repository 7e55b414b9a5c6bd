"""``fastcore memory play``."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from fastcore._core.text import counted
from fastcore.cli._options import MaybeInteger, Seed
from fastcore.cli._output import say
from fastcore.cli._pictures import check_folder
from fastcore.cli._terminal import Terminal

if TYPE_CHECKING:
    from fastcore.memory import Flip, Game, View

PLAYERS = (
    "perfect, memoryless, limited:M (cards kept), forgetful:H (half-life in moves), "
    "lstm (trained on simulated players), lstm:FILE and, in a duel, optimal"
)
LSTM_NOTE = "The default lstm was trained on simulated players, not on people."
_MAX_CARDS = 200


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


def split_names(players: str) -> list[str]:
    """Read ``--players``."""
    return [name.strip() for name in players.split(",")]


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
    log: Path | None = None,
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
    from fastcore import memory
    from fastcore._core import checks
    from fastcore.memory import _logs, _players, _referee

    level = _LEVELS[difficulty]
    pairs = level.pairs if pairs is None else pairs
    limit = checks.number(
        "--time-limit", level.time_limit if time_limit is None else time_limit, 0, 3600, "seconds"
    )
    names = _names(players, against, watch)
    decoys = level.decoys * ("optimal" not in names) if decoys is None else decoys
    cards = checks.integer("the number of cards", 2 * pairs + decoys, None, limit=_MAX_CARDS)
    game = memory.Game(pairs, decoys=decoys, seats=len(names), rng=seed)
    table = _Table(game, names, Terminal(checks.number("--pause", pause, 0, 60, "seconds")), limit)
    seats = [_Human(table) if _is_human(name) else name for name in names]
    seated = _players.lineup("--players", seats, pairs, decoys)
    cap = _referee.move_cap(max_moves, cards)
    check_folder(log)
    if log:
        _logs.check_log(log)
    if "lstm" in names:
        table.news = LSTM_NOTE
    flips: list[int] = []
    try:
        for flip in _referee.flips(game, seated, game.seed or 0, 0, cap):
            flips.append(flip.position)
            table.announce(flip)
        say(table.result(cap))
    except EOFError:
        say(f"Stopped after {counted(game.moves, 'move')}.")
    finally:
        if log and len(flips) > 1:
            board = memory.deal(pairs, 1, decoys=decoys, rng=game.seed)[0].tolist()
            with _logs.appending(log) as write:
                write(_logs.LoggedGame(board, names, flips, table.forced).line())
            say(f"Added the game to {log}.")
    say(f"To play this board again: --seed {game.seed}")


def _names(players: str | None, against: str | None, watch: str | None) -> list[str]:
    if [players, against, watch].count(None) < 2:
        raise ValueError("give only one of --players, --against and --watch")
    names = split_names(players or watch or ("human" if against is None else f"human,{against}"))
    for name in names:
        if name.istitle() and ":" not in name:
            raise ValueError(f"for a person named {name}, write human:{name}")
    return names


def _is_human(name: str) -> bool:
    return name.partition(":")[0] == "human"


@dataclass
class _Table:
    """What the people in the room are shown."""

    game: "Game"
    names: list[str]
    terminal: Terminal
    time_limit: float
    news: str = ""
    forced: list[int] = field(default_factory=list)

    def name(self, seat: int) -> str:
        name = self.names[seat]
        if not _is_human(name):
            return name if self.names.count(name) == 1 else f"{name} {seat + 1}"
        is_alone = sum(map(_is_human, self.names)) == 1
        return name.partition(":")[2] or ("You" if is_alone else f"Player {seat + 1}")

    def show(self, message: str) -> None:
        from fastcore.memory._game import draw

        view = self.game.view
        scores = [f"{self.name(seat)} {score}" for seat, score in enumerate(view.scores)]
        facts = [counted(self.game.moves, "move"), f"{counted(view.pairs_left, 'pair')} left"]
        heading = "   ".join(facts + scores * (len(scores) > 1))
        self.terminal.show(
            heading, draw(view, 1, self.terminal.paint), f"{self.news} {message}".strip()
        )
        self.news = ""

    def announce(self, flip: "Flip") -> None:
        from fastcore.memory._game import face_name

        ending = {"first": "", "mismatch": " No match."}.get(flip.outcome, " A pair!")
        self.show(
            f"{self.name(flip.seat)} turned card {flip.position + 1}: {face_name(flip.face)}.{ending}"
        )
        if flip.outcome != "first" or not _is_human(self.names[flip.seat]):
            self.terminal.linger(1 if flip.outcome == "mismatch" else 0.6)

    def result(self, cap: int) -> str:
        from fastcore import memory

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
            ending += f" Perfect play averages {memory.expected_moves(scores[0]):.1f}."
        return ending


class _Human:
    """A person at the keyboard, who may type both cards of a move on one line."""

    def __init__(self, table: _Table) -> None:
        self.table = table
        self.typed: list[str] = []

    def reset(self, view: "View") -> None:
        """People see to their own memory."""

    def observe(self, flip: "Flip") -> None:
        """The table shows every flip."""

    def choose(self, view: "View", rng: Any) -> int:
        table, limit = self.table, self.table.time_limit
        if view.first is None:
            self.typed = []
            table.show("Type a card's number, or q to stop.")
        deadline = time.monotonic() + limit if limit else None
        prompt = f"{table.name(view.seat)}, {'first' if view.first is None else 'second'} card"
        prompt += f" ({limit:g} s)" * bool(limit) + ": "
        while True:
            try:
                self.typed = (
                    self.typed or table.terminal.ask(prompt, deadline).replace(",", " ").split()
                )
            except TimeoutError:
                table.news = "Out of time!"
                table.forced.append(table.game.flips)
                return int(rng.choice(view.hidden))
            if self.typed:
                word = self.typed.pop(0)
                if word.lower() in ("q", "quit", "exit"):
                    raise EOFError
                if not (complaint := _complaint(word, view)):
                    return int(word) - 1
                self.typed = []
                say(complaint)


def _complaint(word: str, view: "View") -> str | None:
    cards = len(view.states)
    if not (word.isdecimal() and len(word) < 9 and 1 <= int(word) <= cards):
        return f"{word[:20]!r} is not a card: type a number from 1 to {cards}, or q to stop."
    return [None, f"Card {word} is already face up.", f"Card {word} is gone."][
        int(view.states[int(word) - 1])
    ]
