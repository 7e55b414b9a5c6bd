"""A file's bytes, unpacked and within a limit, and their text."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.options import ask
from fastcore.errors import LimitError

MAX_LINE = 2**24
_HEAD = 2**20  # The bytes from which the encoding is told.
_BLOCK = 2**16  # With all that is made of it, so much text stays in cache.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5hkscs", "koi8-r", "iso8859-9"),
]
_WESTERN, _CLOSE = "cp1252", 0.2  # It is asked about if it has this share of the best confidence.


class Limit(NamedTuple):
    """The most bytes that may be read, and what such a file is called."""

    size: int
    what: str


class Source(NamedTuple):
    """An open file's bytes, into which one can peek. `encoding` is set if it was opened as text."""

    name: str
    stream: "io.BufferedReader[Any]"
    encoding: str | None
    notes: list[str]


class _Reader(io.RawIOBase):
    """A raw stream of what a function reads."""

    def __init__(self, read: Callable[[int], bytes], name: str, limit: Limit | None) -> None:
        self._read, self._name, self._limit, self._total = read, name, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise fault(self._name, None, f"it is damaged or cut short ({error})") from None
        self._total += len(data)
        if self._limit and self._total > self._limit.size:
            size, what = self._limit
            raise LimitError(f"{self._name} is past the limit of {size >> 20} MiB for {what}")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(path: Path, limit: Limit | None = None) -> Iterator[Source]:
    """Open a file. One that is past the limit as it lies is refused unread."""
    if limit:
        checks.file_size(path, limit.size, limit.what)
    with path.open("rb") as stream:
        yield source_of(stream, str(path), limit)


def source_of(stream: Any, name: str, limit: Limit | None = None) -> Source:
    """Read on from where an open file stands. It needs only `read`, of bytes or of text."""
    is_default = getattr(stream, "encoding", None) == io.TextIOWrapper(io.BytesIO()).encoding
    if is_default and hasattr(stream, "buffer") and stream.seekable() and not stream.buffer.tell():
        stream = stream.buffer  # A plain ``open(path)`` says nothing of what the file holds.
    is_text = isinstance(stream.read(0), str)
    read = (lambda size: stream.read(size // 4).encode()) if is_text else stream.read
    outer = io.BufferedReader(_Reader(read, name, limit), _HEAD)
    if not outer.peek().startswith(b"\x1f\x8b"):
        return Source(name, outer, "utf-8" if is_text else None, [])
    inner = io.BufferedReader(_Reader(gzip.GzipFile(fileobj=outer).read, name, limit), _HEAD)
    return Source(name, inner, None, ["unpacked it with gzip"])


def decoded(source: Source, encoding: str | None = None, max_line: int = MAX_LINE) -> Iterator[str]:
    """Yield the text in blocks of whole lines, and note any encoding but UTF-8."""
    encoding = source.encoding or encoding or _detected(source)
    if not encoding.startswith("utf-8"):
        source.notes.append(f"took the encoding to be {encoding}")
    text = io.TextIOWrapper(source.stream, encoding)
    try:
        while block := text.read(_BLOCK) + text.readline(max_line):
            if "\0" in block:
                raise UnicodeError
            if len(block) > max_line and not block.endswith("\n"):
                raise fault(source.name, None, f"a line may hold at most {max_line:,} characters")
            if "\ufeff" in block:  # Files that were joined have a byte-order mark each.
                block = block.removeprefix("\ufeff").replace("\n\ufeff", "\n")
            yield block.rstrip("\x1a").removesuffix("\n") + "\n"  # DOS ends a file with Ctrl-Z.
    except UnicodeError:
        advice = "save it as UTF-8, or if it is a table, name its encoding with --encoding"
        raise fault(
            source.name, None, f"this is binary, or not {encoding} text; {advice}"
        ) from None


def _detected(source: Source) -> str:
    """Name the encoding. A few accented names can pass for another language's, so ask then."""
    import chardet

    head = source.stream.peek()
    head = head.rstrip(bytes(range(128, 256))) if len(head) == _HEAD else head
    guesses = chardet.detect_all(
        head,
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        compat_names=False,
        max_bytes=_HEAD,
    )
    best = (guesses[0]["encoding"] or "ascii").replace("ascii", "utf-8")
    close = [g["encoding"] for g in guesses if g["confidence"] > _CLOSE * guesses[0]["confidence"]]
    if _WESTERN in close and not best.startswith("utf"):
        for word in re.findall(rb"[A-Za-z\x80-\xff]+", head):
            choices = {
                f"it holds {checks.show(word.decode(name, 'replace'))}": {"encoding": name}
                for name in (_WESTERN, best)
            }
            if len(choices) > 1:
                raise ask(source.name, None, "its encoding is in doubt; save it as UTF-8.", choices)
    return best


def text_blocks(path: Path, max_line: int) -> Iterator[str]:
    """Yield a file's text in blocks of whole lines."""
    with opened(path) as source:
        yield from decoded(source, max_line=max_line)
