"""A learned model of recall: one small LSTM cell, run for each card once it has been seen.

After every move a card's cell reads two bits: was this card just seen, and was a pair just taken?
Its output is the probability of recalling where the card lies.
"""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, Float32Array, FloatArray, Int64Array
from fastcore._core.jit import kernel
from fastcore._core.structs import struct
from fastcore.memory._players.lstm_weights import INPUTS, Weights


@struct
class Cells(NamedTuple):
    """Cells that share their weights. Each gate is [unit, weight], as in `Weights.gates`."""

    input_gate: Float32Array
    forget_gate: Float32Array
    candidate_gate: Float32Array
    output_gate: Float32Array
    readout: Float32Array
    outputs: FloatArray
    """[cell, unit]."""
    contents: FloatArray
    """[cell, unit]."""
    next_output: FloatArray

    def erase(self, cell: int) -> None:
        self.outputs[cell] = 0
        self.contents[cell] = 0

    def step(self, cell: int, seen: bool, taken: bool) -> float:
        """Advance one cell, and return its recall."""
        output, content, hidden = self.outputs[cell], self.contents[cell], len(self.next_output)
        for unit in range(hidden):
            admit = _sigmoid(_drive(self.input_gate[unit], seen, taken, output))
            keep = _sigmoid(_drive(self.forget_gate[unit], seen, taken, output))
            candidate = _tanh(_drive(self.candidate_gate[unit], seen, taken, output))
            show = _sigmoid(_drive(self.output_gate[unit], seen, taken, output))
            content[unit] = keep * content[unit] + admit * candidate
            self.next_output[unit] = show * _tanh(content[unit])
        logit = float(self.readout[hidden])
        for unit in range(hidden):
            output[unit] = self.next_output[unit]
            logit += self.readout[unit] * output[unit]
        return _sigmoid(logit)


def new_cells(weights: Weights, count: int) -> Cells:
    """Allocate cells that have read nothing."""
    hidden = len(weights.readout) - 1
    input_gate, forget_gate, candidate_gate, output_gate = weights.gates
    return Cells(
        input_gate,
        forget_gate,
        candidate_gate,
        output_gate,
        weights.readout,
        outputs=np.zeros((count, hidden)),
        contents=np.zeros((count, hidden)),
        next_output=np.empty(hidden),
    )


@kernel
def read_sequences(cells: Cells, inputs: BoolArray, starts: Int64Array, out: FloatArray) -> None:
    """Write the recall after each step of many sequences, which lie end to end in `inputs`."""
    for sequence in range(len(starts) - 1):
        cells.erase(0)
        for t in range(starts[sequence], starts[sequence + 1]):
            seen, taken = inputs[t]
            out[t] = cells.step(0, seen, taken)


@kernel
def _drive(weights: Float32Array, seen: bool, taken: bool, output: FloatArray) -> float:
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
