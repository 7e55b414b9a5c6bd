"""Turning bytes into text."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from fastcore._core import checks
from fastcore._core.text import fault

MAX_LINE = 2**24
_HEAD = 2**20  # The bytes from which the encoding is told.
_BLOCK = 2**17  # With all that is made of it, so much stays in cache.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_ASCII = bytes(range(128, 256))
_SAVE_AS_UTF8 = "save it as UTF-8"
_NAME_OR_SAVE = "name its encoding with --encoding (encoding=), or save it as UTF-8"


class Text:
    """A stream's text, to be iterated once in blocks of whole lines, each ending in ``\\n``.

    `has_option` says that the user could have given an `encoding`, so an error may ask for one.
    """

    def __init__(
        self,
        stream: BinaryIO,
        source: str,
        *,
        encoding: str | None = None,
        has_option: bool = False,
        max_line: int = MAX_LINE,
    ) -> None:
        self._stream, self._source, self._max_line = stream, source, max_line
        self._advice = _NAME_OR_SAVE if has_option else _SAVE_AS_UTF8
        self._head = stream.read(_HEAD)
        found = _detect(self._head) if encoding is None else _checked(encoding)
        if not _is_text(self._head, found, is_guess=encoding is None):
            cause = f"this is a binary file, or text in an unknown encoding; {self._advice}"
            raise fault(source, None, cause)
        self.encoding = found

    def __iter__(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        head = io.BytesIO(self._head)
        data, held, line = head.read(_BLOCK), "", 1
        while True:
            try:
                held += newlines.decode(data, final=not data)
            except UnicodeError as error:
                line += data[: getattr(error, "start", 0)].count(b"\n")
                cause = f"this is not {self.encoding} text; {self._advice}"
                raise fault(self._source, line, cause) from None
            if "\ufeff" in held:  # Files that were joined have a byte-order mark each.
                held = held.removeprefix("\ufeff").replace("\n\ufeff", "\n")
            if not data:
                break
            whole, newline, held = held.rpartition("\n")
            if len(held) > self._max_line:
                cause = f"a line may hold at most {self._max_line:,} characters"
                raise fault(self._source, line, cause)
            if newline:
                line += _line_ends(whole) + 1
                yield whole + newline
            data = head.read(_BLOCK) or self._stream.read(_BLOCK)
        if held := held.rstrip("\x1a"):  # DOS ends a file with Ctrl-Z.
            yield held.removesuffix("\n") + "\n"


def _line_ends(text: str) -> int:
    """Count them, several times as fast as `str.count` does."""
    return int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))


def text_blocks(path: Path, max_line: int = MAX_LINE) -> Iterator[str]:
    """Yield a file's text in blocks of whole lines."""
    with path.open("rb") as stream:
        yield from Text(stream, str(path), max_line=max_line)


def _detect(head: bytes) -> str:
    """Ask chardet. With no answer but ASCII, the file must be UTF-8, as all that we write is."""
    import chardet

    if len(head) >= _HEAD:
        head = head.rstrip(_NOT_ASCII)  # The block may end inside a character.
    found = chardet.detect(
        head, include_encodings=_ENCODINGS, max_bytes=2 * _HEAD, compat_names=False
    )
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def _is_text(head: bytes, encoding: str, *, is_guess: bool) -> bool:
    """Say whether bytes decode to something that could be a table.

    Nearly any bytes decode as UTF-16, but if they were something else their line ends vanish.
    """
    text = head.decode(encoding, "replace")
    is_unmarked = encoding in ("utf-16-le", "utf-16-be")
    if is_guess and is_unmarked and 2 * text.count("\n") < head.count(b"\n"):
        return False
    return "\0" not in text


def _checked(encoding: str) -> str:
    """Return Python's own name for a user's encoding."""
    try:
        "".encode(encoding)
    except (LookupError, TypeError):
        raise ValueError(
            f"encoding must name a text encoding, such as 'cp1251', not {checks.show(encoding)}"
        ) from None
    return codecs.lookup(encoding).name
