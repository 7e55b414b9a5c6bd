"""Game logs: JSON Lines, each line a whole game that names its own format."""

import json
import math
import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from fastcore._core import backups, checks, files, paths, suffixes
from fastcore._core.text import argument, fault
from fastcore._tables.streams import text_blocks
from fastcore.errors import FormatError, LimitError
from fastcore.memory._game.rules import check_flips

_FORMAT, _VERSION = "fastcore-game", 1
_MAX_LINE = 2**28
_SECONDS_TO_WAIT = 5


class LoggedGame(NamedTuple):
    """A game, which need not have been finished."""

    board: list[int]
    players: list[str]
    flips: list[int]
    forced: list[int]
    """The indices of the flips that were made for a player who ran out of time."""

    def line(self) -> str:
        """Spell the game as a line of a log."""
        entry = {"format": _FORMAT, "version": _VERSION, **self._asdict()}
        line = json.dumps(entry, separators=(",", ":"))
        if len(line) > _MAX_LINE:
            raise LimitError(
                f"a game of {len(self.flips):,} flips is past the limit of {_MAX_LINE >> 20} MiB "
                f"for a line of a log; lower {argument('max_moves')}"
            )
        return line + "\n"


def is_human(name: str) -> bool:
    """Say whether a player's name is a person's: ``human`` or ``human:NAME``."""
    return name.partition(":")[0] == "human"


def is_log(path: Path) -> bool:
    """Say whether a file, which can be read again, begins with a logged game."""
    try:
        return not paths.is_stream(path) and bool(next(logged_games(path)))
    except (FormatError, LimitError):
        return False


def check_log(path: Path) -> None:
    """Refuse, before any game is played, a log that stays busy or is something else."""
    if not paths.is_stream(path):
        with files.locked(path, patience=_SECONDS_TO_WAIT):
            if _has_lines(path):
                _check_lines(path)
            else:
                suffixes.check_suffix(path, suffixes.LOG)


def _check_lines(path: Path) -> None:
    next(logged_games(path))
    with path.open("rb") as stream:
        if b"\0" in stream.read(4):
            raise fault(str(path), None, "games can be added only to UTF-8; save it as that")
        stream.seek(max(0, path.stat().st_size - 64))
        if not stream.read().rstrip().endswith(b"}"):
            raise fault(str(path), None, "its last line is cut short; remove that line")


def _has_lines(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


@contextmanager
def appending(path: Path) -> Iterator[Callable[[str], object]]:
    """Yield a function that adds lines to a log. A regular file gains all of them, or none.

    Until then they wait in a file with no name, of which a kill leaves nothing. So the log is
    locked only while it is copied, and runs that add to one log take turns.
    """
    if paths.is_stream(path):
        with files.replacing(path) as stream:
            yield lambda lines: stream.write(lines.encode())
        return
    with paths.scratch_file(paths.regular_target(path).parent) as waiting:
        yield lambda lines: waiting.write(lines.encode())
        waiting.seek(0)
        with files.locked(path, patience=math.inf):
            try:
                _add(waiting, path)
            except files.InUseError:  # Raising would lose the run's result too.
                waiting.seek(0)
                with files.replacing(apart := backups.free_name(path, "new")) as stream:
                    shutil.copyfileobj(waiting, stream)
                message = f"{path} may be open in another program, so the new games are in {apart}"
                warnings.warn(message, stacklevel=1)


def _add(lines: IO[bytes], path: Path) -> None:
    """Add to the log. If something else has taken its name meanwhile, start a new one."""
    try:
        if extends := _has_lines(path):
            _check_lines(path)
    except FormatError:
        extends = False
    with files.replacing(path, supersedes=extends, if_in_use="wait") as stream:
        if extends:
            with path.open("rb") as old:
                shutil.copyfileobj(old, stream)
                old.seek(-1, 2)
                if old.read() != b"\n":
                    stream.write(b"\n")
        shutil.copyfileobj(lines, stream)


def logged_games(path: Path) -> Iterator[LoggedGame]:
    """Yield a log's games, each checked against the rules."""
    blocks = text_blocks(path, max_line=_MAX_LINE)
    lines = (line for block in blocks for line in block[:-1].split("\n"))
    is_empty = True
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                game = _parse(line)
                check_flips(game.board, game.flips)
            except ValueError as error:
                raise fault(str(path), number, str(error)) from None
            is_empty = False
            yield game
    if is_empty:
        raise fault(str(path), None, "the log holds no games")


def _parse(line: str) -> LoggedGame:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("this is not a whole line of JSON; a log has one game a line") from None
    files.check_format(entry, _FORMAT, _VERSION, "a logged game")
    entry.setdefault("forced", [])
    board, flips, forced = (_list(entry, name, int) for name in ("board", "flips", "forced"))
    players = _list(entry, "players", str)
    if not players:
        raise ValueError("players must name at least one")
    if not all(0 <= flip < len(flips) for flip in forced):
        raise ValueError(f"forced must hold indices of flips, not {checks.show(forced)}")
    for face, copies in Counter(board).items():
        if abs(face) > checks.INT64_MAX:
            raise ValueError(f"face {checks.show(face)} is past the limit of 2**63 - 1")
        if copies > 2:
            raise ValueError(f"face {face} is on more than two cards of the board")
    return LoggedGame(board, players, flips, forced)


def _list(entry: dict[str, Any], name: str, kind: type) -> list[Any]:
    values = entry.get(name)
    if not isinstance(values, list) or not set(map(type, values)) <= {kind}:
        wanted = "integers" if kind is int else "names"
        raise ValueError(f"{name} must be a list of {wanted}, not {checks.show(values)}")
    return values
