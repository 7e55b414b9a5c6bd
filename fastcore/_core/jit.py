"""The kernel decorator, and a compilation cache that cannot go stale.

Numba keys its cache on a kernel's own file, so it misses an edit to a callee or a constant
elsewhere. Here the cache folder is named by a hash of every source that a kernel can see.
"""

import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching, event

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Casts for kernels, where every machine integer is annotated as `int`. An unsigned index
# spares Numba's test for a negative one; unsigned mixed with signed gives signed.
uint64: Callable[[Any], int] = cast(Any, np.uint64)
int64: Callable[[Any], int] = cast(Any, np.int64)

OPTIONS = {"error_model": "numpy", "forceinline": True, "_nrt": False}
"""How every kernel, and every method of a struct, is compiled."""

_PACKAGE = Path(__file__).parent.parent
_FRONT_ENDS = {"cli", "plots"}  # No kernel can import these.


def kernel(function: _Function) -> _Function:
    """Compile a function on first use, to run without the GIL.

    A kernel cannot allocate: its caller passes outputs and scratch space. In return arrays
    carry no reference counts, so that slicing is free and threads share no counter. A kernel
    is inlined into any kernel that calls it.
    """
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    if (folder := cache_folder()) is None:
        return cast(_Function, compiled)
    # Numba reads this setting once, as it decorates. Other packages must not see ours.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled._cache = _LockedCache(function)
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(_Function, compiled)


class _LockedCache(caching.FunctionCache):  # type: ignore[misc]
    """Processes that saved two signatures at once could give both the same file, so they queue."""

    def save_overload(self, signature: object, code: object) -> None:
        from filelock import FileLock

        with FileLock(Path(self.cache_path).parent / "saving.lock"):
            super().save_overload(signature, code)


def interpreted(compiled: _Function) -> _Function:
    """Return a kernel as plain Python, to run it on integers of any size."""
    return cast(_Function, getattr(compiled, "py_func", compiled))


@cache
def cache_folder() -> Path | None:
    """Return the first writable cache folder for these sources, or None to run uncached."""
    name = _fingerprint()
    for root in _cache_roots():
        with suppress(OSError):
            folder = root / name
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _cache_roots() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR, "fastcore-sim")
    with suppress(RuntimeError):  # There is no home folder.
        yield platformdirs.user_cache_path("fastcore-sim", appauthor=False)
    yield _PACKAGE / "_core" / "__pycache__"


def _fingerprint() -> str:
    settings = numba.__version__, numba.config.BOUNDSCHECK, numba.config.CPU_NAME
    digest = hashlib.sha256(repr(settings).encode())
    for source in sorted(_PACKAGE.glob("*/**/*.py")):
        if source.relative_to(_PACKAGE).parts[0] not in _FRONT_ENDS:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def on_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever a kernel is compiled rather than loaded from the cache."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            notify()

        def on_end(self, _: object) -> None:
            """Only the start is of interest."""

    with event.install_listener("numba:compile", Listener()):
        yield
