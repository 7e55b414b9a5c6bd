"""``fastcore memory play``."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from fastcore._core.text import counted
from fastcore.cli._options import MaybeInteger, Seed
from fastcore.cli._output import say
from fastcore.cli._pictures import check_folder
from fastcore.cli.play.session import Human, Table, is_human
from fastcore.cli.play.terminal import Terminal

if TYPE_CHECKING:
    pass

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
    from fastcore.memory import _lineup, _logs, _referee

    level = _LEVELS[difficulty]
    pairs = level.pairs if pairs is None else pairs
    limit = checks.number(
        "--time-limit", level.time_limit if time_limit is None else time_limit, 0, 3600, "seconds"
    )
    names = _names(players, against, watch)
    decoys = level.decoys if decoys is None else decoys
    cards = checks.integer("the number of cards", 2 * pairs + decoys, None, limit=_MAX_CARDS)
    game = memory.Game(pairs, decoys=decoys, seats=len(names), rng=seed)
    table = Table(game, names, Terminal(checks.number("--pause", pause, 0, 60, "seconds")), limit)
    seats = [Human(table) if is_human(name) else name for name in names]
    seated = _lineup.lineup("each player", seats, pairs, decoys)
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
    say(f"The same board again: memory play {pairs} --decoys {decoys} --seed {game.seed}")


def _names(players: str | None, against: str | None, watch: str | None) -> list[str]:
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
