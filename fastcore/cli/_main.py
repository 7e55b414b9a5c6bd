"""The command groups, and how every command ends."""

import io
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TextIO

from cyclopts import App, CoercionError, CycloptsError, Parameter

from fastcore._core.paths import is_standard_output
from fastcore._core.streams import Forward
from fastcore._core.text import printable, spelling
from fastcore._core.user_code import culprit_of
from fastcore.cli._options import version
from fastcore.cli._output import discard
from fastcore.cli._signals import Terminated, ending_in_good_order
from fastcore.cli.commands import compile, deck, demo, josephus, plane
from fastcore.errors import BackupWarning

BAD_INPUT = 2
BUG = 70
"""The usual status for an internal error. Python's own, 1, here means a defect found."""
_SIGNALLED = 128
"""Plus the signal's number, as in a shell."""
_FLAGS = {
    "exact": "--exact",
    "executor": "--scheduler",
    "k_min": "--k-min",
    "max_moves": "--max-moves",
    "max_steps": "--max-steps",
    "rng": "--seed",
}
"""The flags that are not spelled like the arguments that they stand for."""


app = App(
    name="fastcore",
    help="Fast, exact engines for the Josephus problem, projective planes, shuffles and Memory.",
    help_epilogue="Numbers may be typed as 1e9, 10^18, 1_000 or 1,000,000. "
    "-o - writes to standard output. "
    "Exit status: 0 fine, 1 a check found a defect, 2 bad input or a stopped cluster, "
    "70 a bug in fastcore, 130 interrupted, 143 terminated.",
    help_format="plaintext",
    version=version,
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
app.command(demo.demo)
app.command(compile.compile)
for _group in josephus, plane, deck:
    app.command(_group.app)
# The help of these two lists their engines' registries, so they are imported only when named.
app.command(
    "fastcore.cli.commands.shuffle:app", name="shuffle", help="Test whether a shuffle is uniform."
)
app.command(
    "fastcore.cli.commands.memory:app",
    name="memory",
    help="The game of Memory. A move is one turn of two flips.",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status.

    Examples
    --------
    >>> from fastcore import cli
    >>> cli.main(["josephus", "survivor", "41", "3"])
    Seat 31 survives (n = 41, k = 3; seats count from 1).
    0
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = 0
    try:
        # `declare_files` may point `sys.stdout` elsewhere, for this command only.
        with (
            ending_in_good_order(),
            _plain_warnings(),
            spelling(_FLAGS),
            redirect_stdout(sys.stdout),
        ):
            status = app(arguments, print_error=False, exit_on_error=False) or 0
        print(end="", flush=True)
    except KeyboardInterrupt as error:
        _complain("fastcore: interrupted")
        return _SIGNALLED + (error.number if isinstance(error, Terminated) else signal.SIGINT)
    except SystemExit as error:  # Its status could pass for a verdict.
        if _has_seen_enough(error.__context__):  # Rich exits when it cannot print the help.
            return status
        _complain(printable(f"fastcore: your code called exit({error.code!r})"))
        return BAD_INPUT
    except Exception as error:
        if _has_seen_enough(error):
            discard(sys.stdout)
            return status
        if _is_bad_input(error):
            _complain(f"fastcore: {_explain(error)}")
            return BAD_INPUT
        ours = "fastcore: this is a bug in fastcore, not a fault in your input"
        _complain(traceback.format_exc() + ours)
        return BUG
    return status


def run() -> None:
    """Be the process. After Ctrl-C, do not wait for threads that compile or run users' code."""
    if sys.platform == "win32":
        sys.stdout, sys.stderr = _as_elsewhere(sys.stdout), _as_elsewhere(sys.stderr)
    status = main()
    try:
        print(end="", flush=True)
    except OSError:  # `main` has reported it.
        discard(sys.stdout)
    if status > _SIGNALLED:
        os._exit(status)
    sys.exit(status)


def _as_elsewhere(stream: TextIO) -> TextIO:
    """Give a pipe or a file UTF-8 in place of the old code page, and its usual error if closed."""
    if stream is None or stream.isatty():
        return stream
    encoding = stream.encoding if "PYTHONIOENCODING" in os.environ else "utf-8"
    raw = Forward(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(raw),
        encoding,
        "backslashreplace",
        line_buffering=bool(stream.line_buffering),
    )


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Tell of each backup, and show a warning as one line without Python's file and source."""
    with warnings.catch_warnings(action="always", category=BackupWarning):
        warnings.showwarning = lambda message, *_: _complain(printable(f"fastcore: {message}"))
        yield


def _complain(message: str) -> None:
    """Print on standard error. If even that fails, the status must still be ours."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def _has_seen_enough(error: BaseException | None) -> bool:
    """Say whether the reader of standard output, such as `head`, has left."""
    return isinstance(error, BrokenPipeError) and (
        error.filename is None or is_standard_output(Path(error.filename))
    )


def _is_bad_input(error: Exception) -> bool:
    """Say whether the user can mend an error.

    Commands parse text into the right types, so a `TypeError` is always ours. So is a failure to
    import a module of our own, unlike a missing extra.
    """
    if isinstance(error, ImportError):
        package, _, _ = (error.name or "").partition(".")
        return package != "fastcore"
    return bool(culprit_of(error)) or isinstance(
        error, CycloptsError | ValueError | OSError | MemoryError | BrokenExecutor
    )


def _explain(error: Exception) -> str:
    """Put an error on one line, in the command line's own names."""
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif culprit := culprit_of(error):
        message = f"{culprit} raised {type(error).__name__}: {error}"
    elif isinstance(error, CycloptsError):
        error.verbose = False
        message = " ".join(str(error).split())
        if isinstance(error, CoercionError) and error.msg and error.argument:
            message = f"{error.argument.name}: {error.msg}"
    else:
        message = str(error) or "out of memory"
        if isinstance(error, ImportError) and error.__cause__:  # A group of commands did not load.
            message += f": {error.__cause__}"
    return printable(message)
