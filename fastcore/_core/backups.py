"""Keeping a run, a game log or weights when another file is about to take their name."""

import filecmp
import gzip
import itertools
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

_MARKS = re.compile(rb'"format"\s*:\s*"fastcore-(run|game)"|gates\.npy')
"""What a run or a log says of itself, and a name that the archive of weights lists."""
_BYTES_SEEN = 2**16
_LONGEST_STEM = 200  # A name may have 255 bytes.


def is_needed(old: Path, new: Path) -> bool:
    """Say whether replacing one file by another would lose work. Tables and pictures are none."""
    try:
        return _holds_work(old) and not filecmp.cmp(old, new, shallow=False)
    except FileNotFoundError:
        return False
    except PermissionError:  # What cannot be read may be anything.
        return True


def move_aside(path: Path) -> Path:
    """Rename ``run.json`` to ``run.backup-1.json``, or the first such name that is free."""
    backup = free_name(path, "backup")
    try:
        return path.replace(backup)
    except OSError:
        backup.unlink()
        raise


def free_name(path: Path, word: str) -> Path:
    """Make an empty file beside another, with a word and a number before its suffix."""
    stem = os.fsencode(path.stem)[:_LONGEST_STEM].decode(errors="ignore")
    for number in itertools.count(1):
        free = path.with_name(f"{stem}.{word}-{number}{path.suffix}")
        with suppress(FileExistsError):
            free.touch(0o600, exist_ok=False)
            break
    return free


def _holds_work(path: Path) -> bool:
    """Look for our formats' names, so as to know even a damaged file, or one of a later version."""
    with path.open("rb") as stream:
        start = stream.read(_BYTES_SEEN)
        stream.seek(max(0, path.stat().st_size - _BYTES_SEEN))
        seen = start + stream.read()  # An editor that sorts keys puts the counts first.
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as unpacked:
        seen = unpacked.read(_BYTES_SEEN)
    return bool(_MARKS.search(seen.replace(b"\0", b"")))  # UTF-16 has zeros between.
