"""Refusing labelled arrays, as of pandas and xarray, that pairing by position would mismatch."""

import itertools
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple


class _Axis(NamedTuple):
    dimension: Hashable | None
    labels: Any


def require_aligned(arguments: Mapping[str, object]) -> None:
    """Check that axes which broadcast together have the same names and labels, where both have."""
    labelled = {name: axes for name, value in arguments.items() if (axes := _axes(value))}
    for (name, ours), (other, theirs) in itertools.combinations(labelled.items(), 2):
        for a, b in zip(reversed(ours), reversed(theirs), strict=False):
            if None not in (a.dimension, b.dimension) and a.dimension != b.dimension:
                raise ValueError(
                    f"{name} and {other} lie on different dimensions, {a.dimension!r} and "
                    f"{b.dimension!r}, but would be paired by position; use xarray.broadcast or "
                    "xarray.apply_ufunc, or pass their .values"
                )
            if a.labels is not None and b.labels is not None and not a.labels.equals(b.labels):
                raise ValueError(
                    f"{name} and {other} have different labels, but would be paired by position; "
                    "align them first, or pass their .values"
                )


def _axes(value: Any) -> list[_Axis]:
    if hasattr(value, "dims") and hasattr(value, "indexes"):
        return [_Axis(dimension, value.indexes.get(dimension)) for dimension in value.dims]
    return [_Axis(None, labels) for labels in getattr(value, "axes", ())]
