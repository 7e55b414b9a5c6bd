"""What a path leads to: a regular file, a stream, or the same file as another path."""

import errno
import os
import re
import secrets
import stat
import sys
import tempfile
from collections.abc import Hashable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple


class _WithSlashes(type(Path())):  # type: ignore[misc]
    """A path that Windows too spells with slashes."""

    def __str__(self) -> str:
        return str(super().__str__().replace(os.sep, "/"))


STANDARD_OUTPUT: Path = _WithSlashes("/dev/stdout")
"""It stands for descriptor 1 even on a system that has no such file."""
_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>[0-9]+)(?:/task/[0-9]+)?)/fd/[0-9]+")


class Named(NamedTuple):
    """A file, and what a message calls it."""

    role: str
    path: Path


def resolved(path: Path) -> Path:
    """Follow links, to a file that need not exist. A loop of them raises `OSError`."""
    with suppress(FileNotFoundError):
        path.stat()
    return Path(os.path.realpath(path))


def is_stream(path: Path) -> bool:
    """Say whether a path is a pipe, a device or an open descriptor, which cannot be replaced."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or _descriptor_entry(path) is not None


def own_descriptor(path: Path) -> int | None:
    """Return the descriptor of this process that a path such as ``/dev/fd/3`` stands for."""
    entry = _descriptor_entry(path)
    if entry is None or entry["process"] not in (None, str(os.getpid())):
        return None
    return int(Path(entry[0]).name)


def _descriptor_entry(path: Path) -> re.Match[str] | None:
    """Follow links one at a time, since following them all would go past a descriptor."""
    if path.as_posix() == str(STANDARD_OUTPUT):
        return _DESCRIPTOR.fullmatch("/dev/fd/1")
    resolved(path)  # So the links below come to an end.
    while True:
        path = resolved(path.parent) / path.name
        if (entry := _DESCRIPTOR.fullmatch(str(path))) or not path.is_symlink():
            return entry
        path = path.parent / path.readlink()


def is_standard_output(path: Path) -> bool:
    """Say whether a path is a descriptor that leads where standard output does."""
    descriptor = own_descriptor(path)
    return descriptor is not None and os.path.sameopenfile(descriptor, 1)


def regular_target(path: Path) -> Path:
    """Return the regular file that writing to a path would make or replace."""
    target = resolved(path)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "this is a folder, not a file", str(path))
    for folder in path.parent, target.parent:
        if not folder.is_dir():
            raise FileNotFoundError(errno.ENOENT, f"there is no folder {folder}", str(path))
    return target


def scratch_file(folder: Path) -> IO[bytes]:
    """Open a file that is gone once it is closed, or the process is killed.

    On Windows before Python 3.13, `tempfile` takes a refusal for a name that is in use, and tries
    two billion others.
    """
    if sys.platform == "win32":
        path = folder / f".{secrets.token_hex(8)}.tmp"
        return open(path, "x+b", opener=lambda name, flags: os.open(name, flags | os.O_TEMPORARY))
    return tempfile.TemporaryFile(dir=folder)


def check_writable(path: Path) -> None:
    """Raise, before the work starts, the `OSError` that writing would raise after it."""
    try:
        if (descriptor := own_descriptor(path)) is not None:
            os.write(descriptor, b"")
        elif not is_stream(path):
            scratch_file(regular_target(path).parent).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def check_apart(writes: Iterable[Named], reads: Iterable[Named] = ()) -> None:
    """Refuse to write a file that is also read, or written twice, under whatever name."""
    taken: dict[Hashable, Named] = {}
    for file in reads:
        with suppress(OSError):  # Reading it will say what is wrong.
            taken[_identity(file.path)] = file
    for file in writes:
        identity = _identity(file.path)
        if identity is not None and (other := taken.get(identity)):
            raise ValueError(
                f"{file.role} {file.path} is the same file as {other.role} {other.path}; "
                "give it another name, so that nothing is lost"
            )
        taken[identity] = file


def is_same(one: Path, other: Path) -> bool:
    """Say whether two paths lead to one file. A path that leads nowhere is unlike any other."""
    with suppress(OSError):
        return _identity(one) == _identity(other)
    return False


def _identity(path: Path) -> Hashable:
    """Return what all names of a file share; None for a device that keeps nothing."""
    descriptor = own_descriptor(path)
    try:
        status = path.stat() if descriptor is None else os.fstat(descriptor)
    except FileNotFoundError:
        return resolved(path)
    return None if stat.S_ISCHR(status.st_mode) else (status.st_dev, status.st_ino)
