"""The weights of the LSTM, and their file."""

import hashlib
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcore._core import files
from fastcore._core.arrays import Float32Array
from fastcore._core.text import fault
from fastcore.errors import FormatError

DEFAULT_WEIGHTS = Path(__file__).parent.parent / "lstm.npz"
INPUTS = 2
MAX_HIDDEN = 64
_FORMAT, _VERSION = "fastcore-lstm", 1
_MAX_BYTES = 2**20


class Weights(NamedTuple):
    """A cell of H units, in float32."""

    gates: Float32Array
    """[input, forget, candidate or output gate; unit; the two inputs, H outputs, then a bias]."""
    readout: Float32Array
    """H weights, then a bias."""
    trained_on: str

    @property
    def digest(self) -> str:
        """A hash that identifies the numbers."""
        numbers = np.concatenate([self.gates.ravel(), self.readout]).astype("<f4")
        return hashlib.sha256(numbers.tobytes()).hexdigest()

    def save(self, path: Path) -> None:
        """Write .npz, with no pickle, whole or not at all."""
        with files.replacing(path) as stream:
            np.savez(stream, format=_FORMAT, version=_VERSION, **self._asdict())


def load_weights(path: Path) -> Weights:
    """Read and check a weights file."""
    source = str(path)
    with path.open("rb") as stream:
        try:
            if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > _MAX_BYTES:
                raise fault(source, None, "it is too large to be LSTM weights")
            stream.seek(0)
            stored = dict(np.load(stream))
        except FormatError:
            raise
        except Exception as error:  # A damaged archive fails in too many ways to list.
            raise fault(source, None, f"this is not a readable .npz file ({error})") from None
    try:
        labels = {
            name: array.tolist()
            for name, array in stored.items()
            if np.ndim(array) == 0 and not isinstance(array, bytes)
        }
        files.check_format(labels, _FORMAT, _VERSION, "a file of weights from `memory train`")
    except ValueError as error:
        raise fault(source, None, str(error)) from None
    for name in "gates", "readout":
        if (
            name not in stored
            or stored[name].dtype != np.float32
            or not np.isfinite(stored[name]).all()
        ):
            raise fault(source, None, f"it needs an array {name!r} of finite float32")
    gates, readout, hidden = stored["gates"], stored["readout"], stored["readout"].size - 1
    if (
        readout.ndim != 1
        or not 0 < hidden <= MAX_HIDDEN
        or gates.shape != (4, hidden, INPUTS + hidden + 1)
    ):
        raise fault(source, None, f"gates {gates.shape} and readout {readout.shape} do not fit")
    return Weights(np.ascontiguousarray(gates), readout, str(stored.get("trained_on", "")))
