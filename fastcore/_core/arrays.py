"""Array types that say what they hold, and arrays that cannot be made writable.

A kernel's types are exact where it relies on the width.
"""

from typing import Any, TypeAlias, TypeVar, cast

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
_Array = TypeVar("_Array", bound=NDArray[Any])


class _Seal:
    """Lends an array's memory for reading. It is no array or buffer, so NumPy cannot unlock it."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._owner = array
        layout = array.__array_interface__
        address, _ = layout["data"]
        self.__array_interface__ = {**layout, "data": (address, True)}

    def __reduce__(self) -> tuple[type["_Seal"], tuple[NDArray[Any]]]:
        return _Seal, (np.asarray(self),)  # An address means nothing to a copy.


def sealed(array: _Array) -> _Array:
    """Return a view that neither its flags nor its base can make writable.

    Users can read it and never change it, so kernels can go on indexing by it.
    """
    return cast(_Array, np.asarray(_Seal(array)))


def is_sealed(array: NDArray[Any]) -> bool:
    """Say whether `sealed` made an array."""
    return isinstance(array.base, _Seal)
