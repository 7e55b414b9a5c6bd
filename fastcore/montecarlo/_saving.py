"""Keeping a run's checkpoint up to date, without letting a save that fails end the run."""

import math
import time
import warnings
from pathlib import Path

from fastcore._core import backups
from fastcore._core.files import IfInUse, InUseError
from fastcore.montecarlo._record import Record

_SECONDS_BETWEEN_SAVES = 1.0
_SECONDS_TO_WARN = 60


class Saver:
    """Keeps the longest record so far in a checkpoint, if there is one."""

    def __init__(self, path: Path | None, saved_samples: int) -> None:
        self._path, self._saved_samples = path, saved_samples
        self._stamp = self._stamp_now()
        self._is_new = self._stamp is None
        self._due, self._is_proved, self._is_refused = 0.0, False, False
        self._warn_at = time.monotonic() + _SECONDS_TO_WARN

    def save_if_due(self, record: Record) -> None:
        """The first chunk is saved at once, and an error then, unless it may pass, ends the run."""
        if time.monotonic() < self._due:
            return
        try:
            self._save(record, if_in_use="skip")
            self._warn_at = time.monotonic() + _SECONDS_TO_WARN
        except OSError as error:
            if not (self._is_proved or isinstance(error, InUseError)):
                self._is_refused = True
                raise
            if time.monotonic() >= self._warn_at:
                self._warn_at = math.inf
                self._give_notice(record, error, "the run goes on, and keeps trying")
        self._due, self._is_proved = time.monotonic() + _SECONDS_BETWEEN_SAVES, True

    def save_at_last(self, record: Record) -> None:
        """Only warn of a failure, since raising would lose the result too."""
        try:
            try:
                self._save(record, if_in_use="wait")
            except KeyboardInterrupt:
                self._save(record, if_in_use="wait")
                raise
        except OSError as error:
            self._give_notice(record, error, "it lacks the end of the run")

    def _give_notice(self, record: Record, error: OSError, outcome: str) -> None:
        """Warn of a failure that lasts. If the file is only in use, go on in another."""
        message = f"{error.filename} was not saved ({error.strerror}), so {outcome}"
        if self._path and isinstance(error, InUseError):
            held, self._path = self._path, backups.free_name(self._path, "new")
            self._save(record, if_in_use="wait")
            message = (
                f"{held} may be open in another program, so the checkpoint is now {self._path}; "
                "to resume, give it the old name"
            )
        warnings.warn(message, stacklevel=1)

    def withdraw(self) -> None:
        """Remove the file of a run that is void, if it holds nothing else."""
        if self._path and self._is_new and self._stamp and self._stamp_now() == self._stamp:
            self._path.resolve().unlink()

    def _save(self, record: Record, *, if_in_use: IfInUse) -> None:
        if self._path and not self._is_refused and record.samples > self._saved_samples:
            # Another file may have been saved under this name since we last saw it.
            supersedes = self._stamp_now() == self._stamp or record._supersedes(self._path)
            record._write(self._path, supersedes=supersedes, if_in_use=if_in_use)
            self._stamp, self._saved_samples = self._stamp_now(), record.samples

    def _stamp_now(self) -> tuple[int, int] | None:
        status = self._path.stat() if self._path and self._path.exists() else None
        return status and (status.st_ino, status.st_mtime_ns)
