"""A learned model of recall, and its file: one small LSTM cell, run for each card once seen.

After every move a card's cell reads two bits: was this card just seen, and was a pair just taken?
Its output is the probability of recalling where the card lies.

A cell's state depends only on the bits that it has read. So the states that come up again are kept
in a tree, and most steps only follow one of its edges. What the tree holds changes no result.
"""

import hashlib
import math
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcore._core import checks, files
from fastcore._core.arrays import BoolArray, Float32Array, FloatArray, Int32Array, Int64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.simd import Vector
from fastcore._core.compiler.structs import records, struct
from fastcore._core.text import fault
from fastcore.errors import FormatError

DEFAULT_WEIGHTS = Path(__file__).parent.parent / "lstm.npz"
INPUTS = 2
MAX_HIDDEN = 64
_FORMAT, _VERSION = "fastcore-lstm", 1
_MAX_BYTES = 2**20
_UNITS = 8  # In a vector. Units with no weights fill the last one up.
_LN2_HIGH, _LN2_LOW = 0.693359375, -2.1219444005469057e-4  # The first has a short mantissa.
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))
_ROUNDER = 1.5 * 2**52 + 1023  # Adding it rounds, and leaves a biased exponent in the lowest bits.
_TREE_BYTES = 2**23
_NEVER, _ONCE = 0, -1  # How often an edge with no child has been taken.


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

    def checked(self) -> "Weights":
        """Return a copy that kernels can trust. Users can change or replace a player's weights."""
        gates = checks.plain_array("gates", self.gates).copy()
        readout = checks.plain_array("readout", self.readout).copy()
        for name, array in ("gates", gates), ("readout", readout):
            if not np.isfinite(array).all():
                raise ValueError(f"the weights need an array {name!r} of finite float32")
        hidden = readout.size - 1
        if (
            readout.ndim != 1
            or not 0 < hidden <= MAX_HIDDEN
            or gates.shape != (4, hidden, INPUTS + hidden + 1)
        ):
            raise ValueError(f"gates {gates.shape} and readout {readout.shape} do not fit")
        return Weights(gates, readout, self.trained_on)

    def save(self, path: Path) -> None:
        """Write .npz, with no pickle, whole or not at all."""
        gates, readout, trained_on = self.checked()
        stored = Weights(gates.astype(np.float32), readout.astype(np.float32), trained_on)
        with files.replacing(path) as stream:
            np.savez(stream, format=_FORMAT, version=_VERSION, **stored._asdict())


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
        if name not in stored or stored[name].dtype != np.float32:
            raise fault(source, None, f"it needs an array {name!r} of finite float32")
    weights = Weights(stored["gates"], stored["readout"], str(stored.get("trained_on", "")))
    try:
        return weights.checked()
    except ValueError as error:
        raise fault(source, None, str(error)) from None


@struct
class Layer(NamedTuple):
    """The arithmetic of the LSTM (Hochreiter and Schmidhuber, 1997), on SIMD vectors of units."""

    drives: FloatArray
    """[2 * seen + taken, gate, unit]: what the two inputs and the bias add up to."""
    recurrent: FloatArray
    """[output, gate, unit]."""
    readout: FloatArray
    readout_bias: float
    outputs: FloatArray
    """Scratch."""

    def advance(self, state: FloatArray, bits: int, after: FloatArray) -> float:
        """Write the next [output or content, unit], which may be in place. Return its recall."""
        units, drives = len(self.readout), self.drives[bits]
        for at in range(0, units, _UNITS):
            admit, keep, candidate, show = _gates(drives, at)
            for unit in range(len(self.recurrent)):
                a, b, c, d = _gates(self.recurrent[unit], at)
                output = state[0, unit]
                admit = simd.multiply_add(a, output, admit)
                keep = simd.multiply_add(b, output, keep)
                candidate = simd.multiply_add(c, output, candidate)
                show = simd.multiply_add(d, output, show)
            content = _sigmoid(keep) * simd.load(state[1], at, _UNITS)
            content += _sigmoid(admit) * _tanh(candidate)
            simd.store(after[1], at, content)
            simd.store(self.outputs, at, _sigmoid(show) * _tanh(content))
        logit = self.readout_bias
        for unit in range(units):
            after[0, unit] = self.outputs[unit]
            logit += self.readout[unit] * self.outputs[unit]
        return 1 / (1 + math.exp(-logit))


def _new_layer(weights: Weights) -> Layer:
    """Lay weights out for one thread."""
    weights = weights.checked()
    hidden = len(weights.readout) - 1
    spare = -hidden % _UNITS
    gates = np.pad(weights.gates, [(0, 0), (0, spare), (0, 0)]).transpose(2, 0, 1)
    seen, taken, bias, nothing = gates[0], gates[1], gates[-1], np.zeros_like(gates[0])
    drives = np.array([nothing, taken, seen, seen + taken]) + bias
    return Layer(
        drives.astype(np.float64, order="C"),
        gates[INPUTS:-1].astype(np.float64, order="C"),
        np.pad(weights.readout[:-1], (0, spare)).astype(np.float64),
        float(weights.readout[-1]),
        np.empty(hidden + spare),
    )


@kernel
def _gates(weights: FloatArray, at: int) -> tuple[Vector, Vector, Vector, Vector]:
    return (
        simd.load(weights[0], at, _UNITS),
        simd.load(weights[1], at, _UNITS),
        simd.load(weights[2], at, _UNITS),
        simd.load(weights[3], at, _UNITS),
    )


@kernel
def _sigmoid(x: Vector) -> Vector:
    return 1 / (1 + _exp(0 - x))


@kernel
def _tanh(x: Vector) -> Vector:
    return 2 * _sigmoid(2 * x) - 1


@kernel
def _exp(x: Vector) -> Vector:
    """Return 2**k * exp(r), where r is small enough for a short series to be exact in floats."""
    x = simd.where(x < -700, -700, simd.where(x > 700, 700, x))
    rounded = x * (1 / math.log(2)) + _ROUNDER
    k = rounded - _ROUNDER
    r = simd.multiply_add(k, -_LN2_LOW, simd.multiply_add(k, -_LN2_HIGH, x))
    square = r * r
    even = simd.full(_UNITS, _TAYLOR[12], np.float64)
    odd = simd.full(_UNITS, _TAYLOR[13], np.float64)
    for power in range(10, -1, -2):  # Two chains, which run side by side.
        even = simd.multiply_add(even, square, _TAYLOR[power])
        odd = simd.multiply_add(odd, square, _TAYLOR[power + 1])
    two_to_k = simd.reinterpret(simd.reinterpret(rounded, np.uint64) << 52, np.float64)
    return simd.multiply_add(odd, r, even) * two_to_k


class Tree:
    root: int
    """The nodes below it are the cells' own, for the states that the tree lacks."""
    size: int


@struct
class Cells(NamedTuple):
    """Cells that share their weights."""

    layer: Layer
    tree: Tree
    nodes: Int32Array
    """Where each cell is."""
    children: Int32Array
    """[node, 2 * seen + taken]."""
    states: FloatArray
    """[node, output or content, unit]."""
    recalls: FloatArray

    def erase(self, cell: int) -> None:
        self.nodes[uint64(cell)] = self.tree.root

    def step(self, cell: int, seen: bool, taken: bool) -> float:
        """Advance one cell, and return its recall."""
        node, bits = uint64(self.nodes[uint64(cell)]), uint64(2 * seen + taken)
        child = int(self.children[node, bits])
        if child <= _NEVER:
            child = self.place_for(cell, node, bits)
            self.recalls[child] = self.layer.advance(self.states[node], bits, self.states[child])
        self.nodes[uint64(cell)] = child
        return float(self.recalls[uint64(child)])

    def place_for(self, cell: int, node: int, bits: int) -> int:
        """Grow the tree along an edge that is taken for the second time, if there is room."""
        if node < self.tree.root or self.tree.size == len(self.children):
            return cell
        if self.children[node, bits] == _NEVER:
            self.children[node, bits] = _ONCE
            return cell
        self.children[node, bits] = self.tree.size
        self.tree.size += 1
        return self.tree.size - 1


def new_cells(weights: Weights, count: int) -> Cells:
    """Allocate cells that have read nothing."""
    layer, tree = _new_layer(weights), records(Tree, 1)[0]
    tree.root, tree.size = count, count + 1
    blank = np.zeros((2, len(layer.readout)))
    most_nodes = count + _TREE_BYTES // blank.nbytes
    states = np.empty((most_nodes, *blank.shape))
    states[count] = blank
    nodes = np.full(count, count, np.int32)
    return Cells(
        layer, tree, nodes, np.zeros((most_nodes, 4), np.int32), states, np.empty(most_nodes)
    )


@kernel
def read_sequences(cells: Cells, inputs: BoolArray, starts: Int64Array, out: FloatArray) -> None:
    """Write the recall after each step of many sequences, which lie end to end in `inputs`."""
    for sequence in range(len(starts) - 1):
        cells.erase(0)
        for t in range(starts[sequence], starts[sequence + 1]):
            out[t] = cells.step(0, inputs[t, 0], inputs[t, 1])
