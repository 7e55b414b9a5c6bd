"""Stored files: written whole or not at all, by one writer, in a versioned format."""

import errno
import glob
import hashlib
import io
import os
import secrets
import shutil
import stat
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypeAlias

import numpy as np

from fastcore._core import backups, paths
from fastcore._core.arrays import IntArray
from fastcore._core.streams import Forward
from fastcore.errors import BackupWarning

IfInUse: TypeAlias = Literal["keep", "wait", "skip"]

_BYTES_AT_ONCE = 2**26
_LONGEST_STEM = 240  # A name may have 255 bytes.
_SECONDS_PER_WAIT, _SECONDS_IN_USE = 0.05, 5
_TRIES_TO_OPEN = 10
_LOCKED: dict[Path, object] = {}


@contextmanager
def replacing(
    path: Path, *, supersedes: bool = False, if_in_use: IfInUse = "keep"
) -> Iterator[BinaryIO]:
    """Write a regular file whole or not at all, and a pipe, device or descriptor as bytes come.

    A run, log or weights of that name are kept as a backup, unless the new file `supersedes`
    them by holding all that they do.

    Windows will not replace a file that is open, and that raises `InUseError`: at once for "skip",
    and else after a wait. For "keep" the new file is first given another name, which the error has.
    """
    writing = (
        _straight(path) if paths.is_stream(path) else _by_renaming(path, supersedes, if_in_use)
    )
    with writing as stream:
        yield stream


class InUseError(PermissionError):
    """A new file was written, but could not take the old one's name."""


@contextmanager
def _by_renaming(path: Path, supersedes: bool, if_in_use: IfInUse) -> Iterator[BinaryIO]:
    """Write to a side file, then sync it and rename it to `path`. On failure `path` is intact."""
    target = paths.regular_target(path)
    side = _beside(target, f"{secrets.token_hex(4)}.part")
    mode = 0o600 if (is_taken := target.exists()) else 0o666
    try:
        with _errors_naming(path, side):
            with open(side, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                if is_taken:
                    _copy_access(target, side)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            needs_backup = not supersedes and backups.is_needed(target, side)
            backup = _put_in_place(side, path, needs_backup, if_in_use)
    finally:
        _remove_if_possible(side)  # A virus scanner may have it open.
    if backup:
        message = f"kept the earlier {path} as {_shown(backup, path)}"
        warnings.warn(message, BackupWarning, stacklevel=1)


def _put_in_place(side: Path, path: Path, needs_backup: bool, if_in_use: IfInUse) -> Path | None:
    """Give a finished file its name, and return where the old one was kept, if it was."""
    target, backup = paths.resolved(path), None
    deadline = time.monotonic() + (0 if if_in_use == "skip" else _SECONDS_IN_USE)
    while True:
        try:
            if needs_backup and not backup:
                backup = backups.move_aside(target)
            side.replace(target)
            return backup
        except PermissionError as error:
            if time.monotonic() >= deadline:
                if backup:
                    backup.replace(target)
                raise _in_use(error, path, side if if_in_use == "keep" else None) from None
            time.sleep(_SECONDS_PER_WAIT)


def _in_use(error: OSError, path: Path, side: Path | None) -> InUseError:
    """Keep a copy of any side file, which may itself be the one that is open."""
    cause = "it cannot be replaced, and may be open in another program"
    if side:
        shutil.copy(side, kept := backups.free_name(paths.resolved(path), "new"))
        cause += f"; the new one is {_shown(kept, path)}"
    return InUseError(error.errno, cause, str(path))


def _shown(beside: Path, path: Path) -> Path:
    """Name a file that lies beside a user's, in the way that the user named that."""
    return beside if path.is_symlink() else path.with_name(beside.name)


def _copy_access(old: Path, new: Path) -> None:
    """Give a file the owner, group and permissions of another, as far as the system lets us."""
    status = old.stat()
    if sys.platform != "win32":
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(PermissionError):  # Some file systems have no permissions to set.
        shutil.copystat(old, new)  # Unlike `copymode`, it takes access control lists along.
        os.utime(new)
        if new.stat().st_gid != status.st_gid:  # What one group could read, another may not.
            new.chmod(status.st_mode & ~stat.S_IRWXG)


@contextmanager
def _straight(path: Path) -> Iterator[BinaryIO]:
    """Write on from where a stream stands. Opening a descriptor's file again would erase it."""
    descriptor = paths.own_descriptor(path)
    with _errors_naming(path):
        if descriptor is None:
            raw = Forward(path, "a")
        else:
            if sys.stdout:  # What was printed before comes first.
                sys.stdout.flush()
            raw = Forward(descriptor, "w", closefd=False)
        with io.BufferedWriter(raw) as stream:
            yield stream


@contextmanager
def _errors_naming(path: Path, side: Path | None = None) -> Iterator[None]:
    """Have the system's errors name the user's path, rather than a side file or nothing."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or error.filename == str(side)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def _beside(target: Path, ending: str) -> Path:
    """Name a hidden file beside `target`; by a hash, if its own name leaves no room."""
    name = os.fsencode(target.name)
    stem = target.name if len(name) <= _LONGEST_STEM else hashlib.sha256(name).hexdigest()
    return target.with_name(f".{stem}.{ending}")


def write_array(path: Path, array: IntArray) -> None:
    """Write a contiguous array as .npy, in parts so that Ctrl-C is heard."""
    with replacing(path) as stream:
        np.lib.format.write_array_header_1_0(
            stream, np.lib.format.header_data_from_array_1_0(array)
        )
        data = array.data.cast("B")
        for start in range(0, len(data), _BYTES_AT_ONCE):
            stream.write(data[start : start + _BYTES_AT_ONCE])


@contextmanager
def locked(path: Path, *, patience: float = 0) -> Iterator[None]:
    """Be the only writer of `path`. Wait so many seconds for another, then raise."""
    deadline = time.monotonic() + patience
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(_locked_at_once(path))
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(_SECONDS_PER_WAIT)
        yield


@contextmanager
def _locked_at_once(path: Path) -> Iterator[None]:
    """Take the operating system's lock on a side file.

    It is a record lock, which child processes do not inherit and a kill releases. Such locks do
    not tell threads apart, so this process also keeps a list. The filelock package would not do:
    a forked child holds its kind of lock for a moment, even after the parent is killed.
    """
    if paths.is_stream(path):
        raise ValueError(f"{path} must be a regular file, to be read again: not a pipe or a device")
    target, token = paths.regular_target(path), object()
    side = _beside(target, "lock")
    busy = BlockingIOError(errno.EAGAIN, "another run is writing to this file", str(path))
    if _LOCKED.setdefault(target, token) is not token:
        raise busy
    was_held = False
    try:
        with _opened_lock(side) as stream:
            if not (was_held := _try_lock(stream, side)):
                raise busy
            for stale in target.parent.glob(f"{glob.escape(side.stem)}.{'[0-9a-f]' * 8}.part"):
                _remove_if_possible(stale)  # A killed writer left it.
            try:
                yield
            finally:
                if sys.platform != "win32":
                    _remove_if_possible(side)
    finally:
        if was_held and sys.platform == "win32":  # It removes no file that anyone has open.
            _remove_if_possible(side)
        del _LOCKED[target]


def _opened_lock(side: Path) -> BinaryIO:
    """Windows refuses to open a file in the moment when its last holder removes it."""
    for _ in range(_TRIES_TO_OPEN if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return side.open("ab")
        time.sleep(_SECONDS_PER_WAIT)
    return side.open("ab")


def _remove_if_possible(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _try_lock(stream: BinaryIO, side: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have removed the file between our opening and locking it.
        return os.path.samestat(os.fstat(stream.fileno()), side.stat())
    except (BlockingIOError, PermissionError, FileNotFoundError):
        return False


def check_format(stored: Any, name: str, version: int, what: str) -> None:
    """Raise `ValueError` unless a stored object names this format, in a version that we read."""
    if not isinstance(stored, dict) or stored.get("format") != name:
        raise ValueError(f"this is not {what}: its format is not {name!r}")
    found = stored.get("version")
    if type(found) is not int or found < 1:
        raise ValueError(f"it is damaged: {found!r} is no version number")
    if found > version:
        raise ValueError(
            f"its format is version {found}, newer than our {version}; upgrade fastcore"
        )
