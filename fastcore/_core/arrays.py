"""Array types that say what they hold. A kernel's are exact where it relies on the width."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

BoolArray: TypeAlias = NDArray[np.bool_]
FloatArray: TypeAlias = NDArray[np.float64]
Float32Array: TypeAlias = NDArray[np.float32]

IntArray: TypeAlias = NDArray[np.integer[Any]]
"""Machine integers of any width, with or without a sign."""
Int8Array: TypeAlias = NDArray[np.int8]
Int32Array: TypeAlias = NDArray[np.int32]
Int64Array: TypeAlias = NDArray[np.int64]
UInt8Array: TypeAlias = NDArray[np.uint8]
UInt16Array: TypeAlias = NDArray[np.uint16]
UInt32Array: TypeAlias = NDArray[np.uint32]
UInt64Array: TypeAlias = NDArray[np.uint64]

WholeArray: TypeAlias = NDArray[Any]
"""Whole numbers of any size: int64 if all fit, and otherwise Python integers as objects."""
RealArray: TypeAlias = NDArray[Any]
"""float64, or fractions as objects where a result is exact."""
LabelArray: TypeAlias = NDArray[Any]
"""Users' labels: numbers or text."""

Number: TypeAlias = int | float | np.number[Any]
"""One whole number, for which a function that broadcasts gives an `int`."""
