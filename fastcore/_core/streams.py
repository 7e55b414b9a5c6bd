"""Writing to a pipe, a device or a descriptor. The command line imports this before NumPy."""

import errno
import io
import os
import sys
from typing import Any


class Forward(io.FileIO):
    """A file that will not seek, and that calls a closed pipe the same on every system.

    An archive's writer goes back to fill in headers if it can. /dev/null and a file opened to
    append both let it try, and ignore where it went.
    """

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise

    def seekable(self) -> bool:
        return False

    def tell(self) -> int:
        raise io.UnsupportedOperation("a stream has no position")
