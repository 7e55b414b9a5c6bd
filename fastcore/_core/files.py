"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

_BYTES_AT_ONCE = 2**26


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


def write_array(path: Path, array: NDArray[Any]) -> None:
    """Write a contiguous array as .npy, in parts so that Ctrl-C is heard."""
    with replacing(path) as stream:
        np.lib.format.write_array_header_1_0(
            stream, np.lib.format.header_data_from_array_1_0(array)
        )
        data = array.data.cast("B")
        for start in range(0, len(data), _BYTES_AT_ONCE):
            stream.write(data[start : start + _BYTES_AT_ONCE])
