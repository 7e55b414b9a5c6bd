"""The files that a command reads and writes, checked before its work starts."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from fastcore._core import paths, suffixes
from fastcore._core.paths import Named
from fastcore.cli._output import discard

_STANDARD_ERROR = Path("/dev/fd/2")


def declare_files(writes: Mapping[str, Path | None], reads: Iterable[Named] = ()) -> None:
    """Refuse outputs, given by option, that cannot be written or would replace a file in use.

    If one is standard output, all that the command prints goes to standard error instead, until
    `main` puts `sys.stdout` back. Otherwise a file that takes what is printed is an output too.
    """
    outputs = [Named(option, path) for option, path in writes.items() if path is not None]
    reads = list(reads)
    if _STANDARD_ERROR.is_file():
        stored = [output for output in outputs if not paths.is_stream(output.path)]
        if any(paths.is_same(_STANDARD_ERROR, file.path) for file in reads + stored):
            discard(sys.stderr)  # Even the refusal would damage the file.
            raise ValueError("standard error leads to a file that the command uses")
    for output in outputs:
        paths.check_writable(output.path)
    paths.check_apart(outputs, reads)
    if any(paths.is_standard_output(output.path) for output in outputs):
        sys.stdout = sys.stderr
    elif paths.STANDARD_OUTPUT.is_file():
        paths.check_apart([Named("standard output", paths.STANDARD_OUTPUT), *outputs], reads)


def check_output(output: Path | None, own: Collection[str]) -> None:
    """Refuse, before the work starts, an output whose suffix is not among a format's `own`."""
    if output is not None:
        suffixes.check_suffix(output, own)


@contextmanager
def reader_may_leave(output: Path) -> Iterator[None]:
    """Go on to the command's other files if this one is standard output and its pipe breaks."""
    try:
        yield
    except BrokenPipeError:
        if not paths.is_standard_output(output):
            raise


def named(role: str, *files: Path | None) -> list[Named]:
    """Give a role to those of the files that were given."""
    return [Named(role, file) for file in files if file is not None]


def player_files(players: Iterable[str]) -> Iterator[Named]:
    """Yield the files in names such as ``lstm:mine.npz`` and ``mine.py:player``."""
    for player in players:
        if player.startswith("lstm:"):
            yield Named("the weights", Path(player.removeprefix("lstm:")))
        yield from code_file(player)


def code_file(name: str) -> list[Named]:
    """Return the file in a name such as ``mine.py:function``, if it has one."""
    file, found, _ = name.rpartition(".py:")
    return named("the code", Path(f"{file}.py")) if found else []


def check_binary(output: Path, suffix: str) -> None:
    """Require an output that has one format to be named for it, or to be a pipe or the like."""
    descriptor = paths.own_descriptor(output)
    if descriptor is not None and os.isatty(descriptor):
        raise ValueError(f"--output would fill the terminal with a {suffix} file; redirect it")
    if output.suffix.lower() != suffix and not paths.is_stream(output):
        raise ValueError(f"--output must name a {suffix} file, not {output}")
