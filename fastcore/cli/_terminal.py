"""A game's screen and keyboard, on a terminal or through pipes."""

import os
import select
import sys
import time

from rich.console import Console
from rich.text import Text

from fastcore._core.text import printable

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # With the scrollback, where old cards could be looked up.
_COLOURS = 124, 27, 28, 166, 91, 30, 162, 94, 60, 64, 131, 24


class Terminal:
    """On a terminal the board is redrawn in place and in colour. Through a pipe it is a log."""

    def __init__(self, pause: float) -> None:
        self._console = Console()
        self.is_live = sys.stdout.isatty() and not self._console.is_dumb_terminal
        self._pause, self._unread = pause, b""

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
        if sys.platform == "win32":
            raise ValueError("a time limit is not supported on Windows; pass --time-limit 0")
        while b"\n" not in self._unread:  # Python's own buffer would hide lines from select.
            if not select.select([sys.stdin], [], [], max(0, deadline - time.monotonic()))[0]:
                self._drop_typing()
                raise TimeoutError
            typed = os.read(sys.stdin.fileno(), 4096)
            if not typed and not self._unread:
                raise EOFError
            self._unread += typed or b"\n"
        first, _, self._unread = self._unread.partition(b"\n")
        return first.decode(errors="replace")

    def _drop_typing(self) -> None:
        """Forget half a number, which would otherwise start the next."""
        if sys.stdin.isatty():
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)
