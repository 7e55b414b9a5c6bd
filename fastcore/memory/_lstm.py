"""A learned model of recall: one small LSTM cell, run for each card once it has been seen.

After every move a card's cell reads two bits: was this card just seen, and was a pair just taken?
Its output is the probability of recalling where the card lies.
"""

import hashlib
import math
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcore._core import files
from fastcore._core.jit import Array, kernel
from fastcore._core.text import fault
from fastcore.errors import FormatError

DEFAULT_WEIGHTS = Path(__file__).parent / "lstm.npz"
INPUTS = 2
MAX_HIDDEN = 64
_FORMAT, _VERSION = "fastcore-lstm", 1
_MAX_BYTES = 2**20


class Weights(NamedTuple):
    """A cell of H units, in float32."""

    gates: Array
    """[input, forget, candidate or output gate; unit; the two inputs, H outputs, then a bias]."""
    readout: Array
    """H weights, then a bias."""
    trained_on: str

    @property
    def digest(self) -> str:
        """A hash that identifies the numbers."""
        numbers = np.concatenate([self.gates.ravel(), self.readout]).astype("<f4")
        return hashlib.sha256(numbers.tobytes()).hexdigest()

    def padded(self, hidden: int) -> tuple[Array, Array]:
        """Return the same model with more units, which stay at zero."""
        extra = hidden - len(self.readout) + 1
        gates = np.insert(self.gates, [-1] * extra, 0, axis=2) if extra else self.gates
        readout = np.insert(self.readout, [-1] * extra, 0) if extra else self.readout
        return np.pad(gates, [(0, 0), (0, extra), (0, 0)]), readout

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


@kernel
def step(gates: Array, readout: Array, seen: bool, taken: bool, state: Array) -> float:
    """Advance one card, and return its recall. `state` rows are output, cell and scratch."""
    hidden = state.shape[1]
    output, cell, fresh = state[0], state[1], state[2]
    for unit in range(hidden):
        admit = _sigmoid(_drive(gates[0, unit], seen, taken, output))
        keep = _sigmoid(_drive(gates[1, unit], seen, taken, output))
        cell[unit] = keep * cell[unit] + admit * _tanh(_drive(gates[2, unit], seen, taken, output))
        fresh[unit] = _sigmoid(_drive(gates[3, unit], seen, taken, output)) * _tanh(cell[unit])
    logit = float(readout[hidden])
    for unit in range(hidden):
        output[unit] = fresh[unit]
        logit += readout[unit] * fresh[unit]
    return _sigmoid(logit)


@kernel
def run(
    gates: Array, readout: Array, inputs: Array, starts: Array, state: Array, out: Array
) -> None:
    """Write the recall after each step of many sequences, which lie end to end in `inputs`."""
    for sequence in range(len(starts) - 1):
        state[:] = 0
        for t in range(starts[sequence], starts[sequence + 1]):
            out[t] = step(gates, readout, inputs[t, 0], inputs[t, 1], state)


@kernel
def _drive(weights: Array, seen: bool, taken: bool, output: Array) -> float:
    total: float = weights[0] * seen + weights[1] * taken + weights[len(weights) - 1]
    for unit in range(len(output)):
        total += weights[INPUTS + unit] * output[unit]
    return total


@kernel
def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))


@kernel
def _tanh(x: float) -> float:
    return 2 * _sigmoid(2 * x) - 1
