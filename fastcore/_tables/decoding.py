"""Decoding text, however it was saved."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from fastcore._core import checks
from fastcore._core.text import fault

MAX_LINE = 2**24
_BLOCK = 2**20
_MARKS = {  # UTF-32 first: its mark begins with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def blocks(stream: BinaryIO, source: str, encoding: str | None, start: bytes) -> Iterator[str]:
    """Yield a stream's text in blocks of whole lines, each ending in one ``\\n``.

    `start` is what was read from it already.
    """
    data = start + stream.read(_BLOCK)
    chosen = _guess_encoding(data) if encoding is None else _check_encoding(encoding)
    if "\0" in data.decode(chosen, "replace"):
        raise fault(source, None, "this is a binary file, not text")
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(chosen)(), translate=True)
    held, line = "", 1
    while True:
        try:
            held += decoder.decode(data, final=not data)
        except UnicodeError as error:
            line += data[: getattr(error, "start", 0)].count(b"\n")
            raise fault(source, line, f"this is not {chosen} text; save it as UTF-8") from None
        if line == 1:
            held = held.removeprefix("\ufeff")
        if not data:
            if held := held.rstrip("\x1a"):  # DOS ends a file with Ctrl-Z.
                yield held.removesuffix("\n") + "\n"
            return
        whole, newline, held = held.rpartition("\n")
        if len(held) > MAX_LINE:
            raise fault(source, line, f"a line may hold at most {MAX_LINE:,} characters")
        if newline:
            line += whole.count("\n") + 1
            yield whole + newline
        data = stream.read(_BLOCK)


def text_blocks(path: Path) -> Iterator[str]:
    """Yield a file's text, like `blocks`."""
    with path.open("rb") as stream:
        yield from blocks(stream, str(path), None, b"")


def _guess_encoding(head: bytes) -> str:
    """Go by a byte-order mark, then by where the zero bytes are, then try UTF-8."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 8 and min(even, odd) <= len(head) // 64:
        return "utf-16-le" if odd > even else "utf-16-be"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head, final=len(head) < _BLOCK)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def _check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, TypeError):
        raise ValueError(
            f"encoding must name a text encoding, such as 'cp1251', not {checks.show(encoding)}"
        ) from None
    return encoding
