"""Random numbers, shuffles, boards and survivors for your own Numba code.

Each function can be called inside an ``@njit`` function and from Python, with the same results.
"""

from fastcore._core.exports import publish
from fastcore._core.words import Stream
from fastcore.kernels._functions import deal, shuffle, stream, survivor

__all__ = ["Stream", "deal", "shuffle", "stream", "survivor"]

publish(__name__)
