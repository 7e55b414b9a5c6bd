"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to a side file, then sync it and rename it to `path`. On failure `path` is intact."""
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()  # Write through a symbolic link.
    side = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with side.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, side)
        side.replace(target)
    except BaseException as error:
        if side.exists():
            side.unlink()
        if isinstance(error, OSError) and error.errno and error.filename in (None, str(side)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
