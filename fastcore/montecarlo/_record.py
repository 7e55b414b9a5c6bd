"""The counts of a run with how they were made, and their file. Counts add exactly or not at all."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, files, paths, philox, suffixes
from fastcore._core.arrays import Int64Array
from fastcore._core.fingerprint import OPAQUE, Fingerprint, first_change
from fastcore._core.text import fault, listed
from fastcore._tables.streams import text_blocks
from fastcore.errors import FormatError, LimitError

_FORMAT, _VERSION = "fastcore-run", 2
_MAX_BYTES = 2**28
_FIRST_KEYS = ("kind", "parameters", "seed", "samples", "counts", "stream", "package")
_KEYS = {1: _FIRST_KEYS, 2: (*_FIRST_KEYS, "least_error", "fingerprints")}
"""What the checksum covers, in each version of the format."""
ERROR = "error"
"""The name of the fingerprint of ``error=``, on which `least_error` depends and no count does."""


@cache
def _package_version() -> str:
    from importlib import metadata

    try:
        return metadata.version("fastcore-sim")
    except metadata.PackageNotFoundError:
        return "unknown"


@dataclass(frozen=True, eq=False)
class Record:
    """The counts of the first `samples` samples of a run.

    Attributes
    ----------
    kind : str
        What was counted.
    parameters : dict
        All that the counts depend on, besides the seed and the stream, as JSON values.
    seed, samples, stream : int
    counts : dict of 1-D int64 arrays
    package : str
        The version of fastcore that counted last.
    least_error : float or None
        The least error at the tests that a run with ``precision=`` went past, so it is above
        that precision, and is not the final error. It tells which runs would have come this far,
        and is no part of what makes two records equal.
    fingerprints : dict or None
        Hashes of the user's code and settings that made the counts, by name. None if they are not
        known, and then any code may extend the record. They are no part of equality either.

    Examples
    --------
    >>> from fastcore import montecarlo
    >>> record = montecarlo.Record("dice", {"sides": 2}, seed=1).plus(10, {"faces": [4, 6]})
    >>> record.save("dice.json")
    >>> montecarlo.Record.load("dice.json") == record
    True
    """

    kind: str
    parameters: Mapping[str, Any]
    seed: int
    samples: int = 0
    counts: Mapping[str, Int64Array] = field(default_factory=dict)
    stream: int = philox.STREAM
    package: str = field(default_factory=_package_version)
    least_error: float | None = None
    fingerprints: Mapping[str, Fingerprint] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        """Take copies, so that the caller's later changes do not reach the record."""
        vars(self).update(
            seed=checks.integer("seed", self.seed, 0),
            samples=checks.integer("samples", self.samples, 0),
            stream=checks.integer("stream", self.stream, 0),
            parameters=_as_json(self.parameters),
            counts=_as_counts(self.counts),
        )

    def plus(self, samples: int, counts: Mapping[str, ArrayLike]) -> "Record":
        """Return the record with more samples. Where arrays differ in length, zeros fill up."""
        longer = object.__new__(type(self))  # `replace` would check and copy everything again.
        vars(longer).update(
            vars(self),
            samples=self.samples + checks.integer("samples", samples, 0),
            counts=_added(self.counts, _as_counts(counts)),
            package=_package_version(),
            least_error=None,
        )
        return longer

    def resume(
        self,
        path: Path,
        kind: str,
        parameters: Mapping[str, Any],
        rng: philox.Rng,
        total: int,
        fingerprints: Mapping[str, Fingerprint] | None = None,
    ) -> "Record":
        """Return the record from `path`, if the run that is asked for begins with it."""
        seed = self.seed if rng is None else philox.seed_from(rng)
        if difference := self._difference(Record(kind, parameters, seed)):
            raise ValueError(
                f"checkpoint {path} is of a run with {difference}; use the same, or another file"
            )
        if doubt := _doubt(self.fingerprints, fingerprints):
            raise ValueError(
                f"checkpoint {path} may be of another run: {doubt}. Go back to its code, or use "
                "another file. If the results are sure to be the same, call "
                f"fastcore.montecarlo.trust({str(path)!r}) and run again"
            )
        if self.samples > total:
            raise ValueError(
                f"checkpoint {path} holds {self.samples:,}, more than the {total:,} asked for"
            )
        return self

    def _difference(self, other: "Record") -> str | None:
        """Name the first setting in which another record is of a different run."""
        ours, theirs = self._settings(), other._settings()
        for key in {**ours, **theirs}:
            _, name = key
            if key not in ours:
                return f"no {name}"
            if key not in theirs:
                return f"{name} {ours[key]!r}, which this run lacks"
            if ours[key] != theirs[key] and _digest(ours[key]) != _digest(theirs[key]):  # Or NaN.
                return f"{name} {ours[key]!r}, not {theirs[key]!r}"
        return None

    def _settings(self) -> dict[tuple[str, str], Any]:
        """Keep the parameters apart from the record's own fields, whose names they may share."""
        fields = {("field", name): getattr(self, name) for name in ("kind", "seed", "stream")}
        return fields | {("parameter", name): value for name, value in self.parameters.items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write JSON of up to 256 MiB, whole or not at all.

        A run, log or weights of that name are kept under a numbered name, with a `BackupWarning`,
        unless they are this run or the beginning of it.
        """
        path = checks.path("path", path)
        if not (supersedes := self._supersedes(path)):
            suffixes.check_suffix(path, suffixes.RUN)
        self._write(path, supersedes=supersedes)

    def _write(self, path: Path, *, supersedes: bool, if_in_use: files.IfInUse = "keep") -> None:
        content = self._content() | {
            "package": self.package,
            "least_error": self.least_error,
            "fingerprints": self.fingerprints,
        }
        content = {"format": _FORMAT, "version": _VERSION, **content, "sha256": _digest(content)}
        lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in content.items())
        data = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
        if len(data) > _MAX_BYTES:
            limit = f"{_MAX_BYTES >> 20} MiB for a saved run"
            raise LimitError(f"{path} would be past the limit of {limit}; keep fewer counts")
        with files.replacing(path, supersedes=supersedes, if_in_use=if_in_use) as stream:
            stream.write(data)

    def _supersedes(self, path: Path) -> bool:
        """Say whether a file holds this record, or an earlier part of its run."""
        with suppress(OSError, FormatError, LimitError):
            if not paths.is_stream(path):
                old = Record.load(path)
                if old.fingerprints is None or self.fingerprints is None:
                    return old == self
                differs = self._difference(old) or _doubt(old.fingerprints, self.fingerprints)
                return (not differs and old.samples < self.samples) or old == self
        return False

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Record":
        """Read a record, or raise `FormatError`."""
        path = checks.path("path", path)
        checks.file_size(path, _MAX_BYTES, "a saved run")
        text = "".join(text_blocks(path, max_line=_MAX_BYTES))
        try:
            stored = json.loads(text)
            files.check_format(stored, _FORMAT, _VERSION, "a saved run")
            content = {name: stored[name] for name in _KEYS[stored["version"]]}
            if stored["sha256"] != _digest(content):
                raise ValueError("it is damaged or was edited: the checksum does not match")
            content["counts"] = {name: _dense(**cells) for name, cells in stored["counts"].items()}
            content["least_error"] = stored.get("least_error")
            if not isinstance(content["least_error"], float | int | None):
                raise ValueError("it is damaged: least_error is no number")
            return cls(**content)
        except json.JSONDecodeError as error:
            cause = "it is damaged or cut short, or no saved run: this is not valid JSON"
            raise fault(str(path), error.lineno, cause) from None
        except KeyError as error:
            raise fault(str(path), None, f"it is damaged: {error} is missing") from None
        except (ValueError, RecursionError) as error:
            raise fault(str(path), None, str(error)) from None

    def _content(self) -> dict[str, Any]:
        """Return all that makes two records equal, as JSON values."""
        return {
            "kind": self.kind,
            "parameters": self.parameters,
            "seed": self.seed,
            "stream": self.stream,
            "samples": self.samples,
            "counts": {name: _sparse(array) for name, array in self.counts.items()},
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and _digest(self._content()) == _digest(other._content())


def _doubt(
    old: Mapping[str, Fingerprint] | None, new: Mapping[str, Fingerprint] | None
) -> str | None:
    """Say why two runs' code may differ, if it may. Only one of them need have an ``error=``."""
    if old is None or new is None:
        return None
    before, now = (sorted(each.keys() - {ERROR}) for each in (old, new))
    if before != now:
        return f"it depends on {listed(before) or 'nothing'}, not on {listed(now) or 'nothing'}"
    for name in filter(old.__contains__, new):
        if change := first_change(old[name], new[name], name):
            return f"{change} has changed"
        if OPAQUE in new[name]:
            return f"{name} leads to a {new[name][OPAQUE]}, which cannot be compared"
    return None


def _as_json(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Copy parameters as a file would give them back, with NumPy's numbers as Python's."""

    def plain(value: Any) -> Any:
        if type(value) in (int, str):  # The usual cases, at once.
            return value
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        if isinstance(value, np.generic | np.ndarray):
            return json.loads(json.dumps(value.tolist()))
        if isinstance(value, Mapping):
            return {as_key(key): plain(entry) for key, entry in value.items()}
        return json.loads(json.dumps(value))

    def as_key(key: Any) -> str:
        if type(key) is not str:
            (key,) = json.loads(json.dumps({key.item() if isinstance(key, np.generic) else key: 0}))
        return str(key)

    if not isinstance(parameters, Mapping):
        raise TypeError(f"parameters must be a dict, not {checks.show(parameters)}")
    try:
        return {as_key(key): plain(entry) for key, entry in parameters.items()}
    except TypeError as error:
        raise TypeError(f"parameters must hold numbers, text, lists and dicts: {error}") from None


def _digest(content: object) -> str:
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _sparse(array: Int64Array) -> dict[str, int | list[int]]:
    at = np.flatnonzero(array)
    return {"length": len(array), "at": at.tolist(), "values": array[at].tolist()}


def _dense(length: int, at: list[int], values: list[int]) -> Int64Array:
    array = np.zeros(length, np.int64)
    array[at] = values
    return array


def _as_counts(given: Any) -> dict[str, Int64Array]:
    """Copy what a task returns into read-only int64 arrays, or refuse it."""
    if not hasattr(given, "items"):
        raise _not_counts(given)
    return {name: _read_only(_as_array(name, values)) for name, values in given.items()}


def _as_array(name: str, values: object) -> Int64Array:
    if type(values) is np.ndarray and (values.ndim, values.dtype, type(name)) == (1, np.int64, str):
        return values.copy()  # The usual case, at once.
    called = f"counts[{name!r}]"
    array = checks.plain_array(called, values, None if hasattr(values, "__array__") else object)
    if array.ndim != 1 or not isinstance(name, str):
        raise _not_counts({name: values})
    if np.can_cast(array.dtype, np.int64):
        return array.astype(np.int64)
    if array.dtype == object:
        array = np.array([int(x) if isinstance(x, bool | np.bool_) else x for x in array], object)
    try:
        whole = checks.integers(called, array, None)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{_not_counts({name: values})}: {error}") from None
    if whole.dtype == object:
        raise _too_large(name)
    return whole


def _added(
    totals: Mapping[str, Int64Array], more: Mapping[str, Int64Array]
) -> dict[str, Int64Array]:
    """Add arrays of one name, entry by entry. Zeros fill up the shorter."""
    sums = {**totals, **more}
    for name in totals.keys() & more.keys():
        short, long = sorted([totals[name], more[name]], key=len)
        total = long.copy()
        total[: len(short)] += short
        if (((total < long)[: len(short)]) != (short < 0)).any():  # A sum wrapped round.
            raise _too_large(name)
        sums[name] = _read_only(total)
    return sums


def _read_only(array: Int64Array) -> Int64Array:
    array.setflags(write=False)
    return array


def _not_counts(returned: object) -> TypeError:
    return TypeError(
        "the counts that a task returns must be a dict of 1-D int64 arrays or lists of integers, "
        f"such as {{'hits': [3]}}, not {checks.show(returned)}"
    )


def _too_large(name: str) -> LimitError:
    return LimitError(
        f"counts[{name!r}] would pass the limit of 2**63 - 1; count a histogram of the values, "
        "or their high and low 32 bits apart"
    )
