"""A cache of compiled kernels that cannot go stale, and whose troubles cost only time.

Numba's own cache watches just a kernel's file, so it misses an edit to a callee or a constant
elsewhere. Here a file is named by a hash of every module that its code can depend on, in a folder
for the processor and the libraries' versions. Numba's also keeps an index, which two processes can
leave pointing at the wrong code. Here each signature has a file of its own, which appears whole, so
there is nothing to lock.
"""

import hashlib
import importlib.util
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding
import numba
import numpy as np
import platformdirs
from numba.core import caching, codegen, serialize
from numba.core.compiler import CompileResult

from fastcore._core import files
from fastcore._core.paths import scratch_file

_NAME_LENGTH = 16
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_KEPT_SECONDS = 30 * 24 * 3600
_KEPT_FOLDERS, _KEPT_VERSIONS, _KEPT_OF_USERS = 32, 4, 500
_USERS, _UNSAVED = "user_code_", "user_code_unsaved_"
TRUSTED = ("fastcore", "numba", "numpy")
"""The packages whose code the names of the cache's folders and files account for."""
_PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) )?import (\([^)]*\)|.*)")
"""Parsing each file would take far longer than loading a kernel does."""


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """The compiled forms of one function, in the shape that a Numba dispatcher asks for.

    They are saved in `folder`, if there is one, and also found in any that cannot be written.
    """

    def __init__(self, folder: Path | None, function: Callable[..., Any]) -> None:
        self._folder, self._module, self._name = folder, function.__module__, function.__qualname__

    def _stem(self, signature: object) -> str:
        prefix = _USERS if _USERS in f"{self._name} {signature}" else ""
        return f"{prefix}{self._module}.{self._name}-{_hashed(str(signature).encode())}"

    def _file_name(self, signature: object) -> str:
        """The kernel's code includes the methods of any struct that it is given."""
        if (stem := self._stem(signature)).startswith(_USERS):
            return stem  # See `name_for_user_code`.
        return f"{stem}-{_hashed(_sources_of([self._module, *_modules_of(signature)]))}"

    def load_overload(self, signature: object, context: Any) -> Any:
        """Return the compiled function, or None if its file is missing or in any way unsound."""
        context.refresh()
        for folder in _folders():
            with suppress(Exception):
                stored = (path := folder / self._file_name(signature)).read_bytes()
                checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
                if hashlib.sha256(content).digest() == checksum:
                    saved_for, parts = pickle.loads(content)
                    if saved_for == signature:
                        with suppress(OSError):
                            os.utime(path)
                        return CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, signature: object, compiled: Any) -> None:
        """Keep the compiled function, unless anything at all stands in the way."""
        with suppress(Exception):
            is_unsaved = _UNSAVED in f"{self._name} {signature}"
            if self._folder is None or is_unsaved or not _is_all_in_its_name(compiled):
                return
            content = serialize.dumps((signature, compiled._reduce()))
            with files.replacing(
                self._folder / self._file_name(signature), if_in_use="skip"
            ) as stream:
                stream.write(hashlib.sha256(content).digest() + content)
            _keep_newest(self._folder.glob(f"{self._stem(signature)}-*"), _KEPT_VERSIONS)
            _keep_newest(self._folder.glob(f"{_USERS}*"), _KEPT_OF_USERS)


def name_for_user_code(identity: str, is_saved: bool = True) -> str:
    """Return what must be in the name, or the signature, of a kernel that holds a user's code.

    That code may call any of ours, so the name changes with every module. It changes with
    ``python -O`` too, which drops assertions that the source still shows.
    """
    digest = _hashed(f"{identity} {sys.flags.optimize} {_hash_of_every_module()}".encode())
    return (_USERS if is_saved else _UNSAVED) + digest


@cache
def _hash_of_every_module() -> str:
    return _hashed(b"".join(map(_digest, sorted(_read_sources()))))


def _is_all_in_its_name(compiled: Any) -> bool:
    """Say whether code holds no address, and no function of users' but the copies that we named.

    Any other may have been compiled long ago, with other values.
    """
    modules = (each.globals["__name__"] for each in compiled._find_referenced_environments())
    is_trusted = all(module.partition(".")[0] in TRUSTED for module in modules)
    return is_trusted and not compiled.library.has_dynamic_globals


def _keep_newest(paths: Iterable[Path], count: int) -> None:
    for old in sorted(paths, key=os.path.getmtime)[:-count]:
        old.unlink()


def _modules_of(kinds: Any) -> Iterator[str]:
    """Yield the module of each named tuple among some of Numba's types, however deep."""
    for kind in kinds:
        if isinstance(kind, numba.types.BaseNamedTuple):
            yield kind.instance_class.__module__
        if isinstance(kind, numba.types.BaseTuple):
            yield from _modules_of(kind)


@cache
def cache_folder() -> Path | None:
    """Return the first writable cache folder for this machine, or None to run uncached."""
    _read_sources()
    name = _environment()
    for root in _roots():
        with suppress(OSError):
            folder = root / name
            is_new = not folder.exists()
            folder.mkdir(parents=True, exist_ok=True)
            scratch_file(folder).close()
            os.utime(folder)
            if is_new:
                _prune(root)
            return folder
    return None


@cache
def _folders() -> list[Path]:
    """Return `cache_folder`, after those that it passed over, such as one in a read-only image."""
    folders, writable = [root / _environment() for root in _roots()], cache_folder()
    return folders[: folders.index(writable) + 1] if writable in folders else folders


def _roots() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR, "fastcore-sim")
    with suppress(RuntimeError):  # There is no home folder.
        yield platformdirs.user_cache_path("fastcore-sim", appauthor=False)
    yield Path(__file__).parent / "__pycache__"


def _prune(root: Path) -> None:
    """Remove the folders that have long gone unused, and all but the most recent."""
    with suppress(OSError):  # Another process may be at it too.
        folders = root.glob("[0-9a-f]" * _NAME_LENGTH)
        by_use = sorted(((folder.stat().st_mtime, folder) for folder in folders), reverse=True)
        for rank, (used, folder) in enumerate(by_use):
            if rank >= _KEPT_FOLDERS or used < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _environment() -> str:
    config = numba.config
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")  # Windows has no flags.
    versions = *python, numba.__version__, llvmlite.__version__, np.__version__
    processor = (
        llvmlite.binding.get_process_triple(),
        config.CPU_NAME or llvmlite.binding.get_host_cpu_name(),
        codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES,
    )
    return _hashed(repr((versions, processor, config.BOUNDSCHECK, int(config.OPT))).encode())


def _hashed(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_NAME_LENGTH]


@cache
def _read_sources() -> dict[str, str]:
    """Return each module's source. Read them early, or a later edit would pass for what runs."""
    return {
        ".".join(file.relative_to(_PACKAGE.parent).with_suffix("").parts): file.read_text("latin-1")
        for file in _PACKAGE.rglob("*.py")
    }


def _sources_of(modules: Iterable[str]) -> bytes:
    """Return a hash of each of these modules, and of all that they import."""
    reached = set(filter(None, map(_source_name, modules)))
    waiting = list(reached)
    while waiting:
        more = _imported_by(waiting.pop()) - reached
        reached |= more
        waiting += more
    return b"".join(map(_digest, sorted(reached)))


def _source_name(module: str) -> str | None:
    return next((name for name in (module, f"{module}.__init__") if name in _read_sources()), None)


@cache
def _imported_by(name: str) -> set[str]:
    package, _, _ = name.rpartition(".")
    modules = []
    for origin, names in _IMPORT.findall(re.sub("#.*", "", "\n" + _read_sources()[name])):
        prefix = f"{importlib.util.resolve_name(origin, package)}." if origin else ""
        # A name is a module, or else something in the module that it comes from.
        for each in re.findall(r"(?<!as )\b[\w.]+", names):
            modules.append(_source_name(prefix + each) or _source_name(prefix[:-1]))
    return set(filter(None, modules))


@cache
def _digest(name: str) -> bytes:
    return hashlib.sha256(_read_sources()[name].encode()).digest()
