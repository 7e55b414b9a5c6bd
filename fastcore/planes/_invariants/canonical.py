"""Canonical forms, certificates, and sorting planes into isomorphism classes."""

import hashlib
from collections.abc import Iterable

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array
from fastcore._run import Progress, run_chunks, stop_if_cancelled
from fastcore.errors import LimitError
from fastcore.planes._constructions.over_field import affine_plane, projective_plane
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants.analysis import MAX_SEARCHED_ORDER, analysis_of, polling
from fastcore.planes._invariants.tables import Poll, table_bytes, verified_geometry
from fastcore.planes._plane import Plane

_VERSION = 1
"""Raise it with any change to the canonical form: to the choices of `search.py` and `labelling.py`,
or to any colour that `colouring.py`, `elations.py` or `squares.py` gives."""
_DIGITS = 32


def canonical_form(plane: object, *, progress: Progress = False) -> Plane:
    """Renumber a plane so that isomorphic planes, and only those, become equal.

    That of a Desarguesian plane is `projective_plane` or `affine_plane`. Any other may have an
    order of up to 81. The form changes only with the version of `certificate`.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        As for `verify`.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`. The total is not known.

    References
    ----------
    McKay and Piperno, "Practical graph isomorphism, II", 2014.

    Examples
    --------
    >>> from fastcore import planes
    >>> hughes = planes.hughes_plane(9)
    >>> planes.canonical_form(hughes) == planes.canonical_form(hughes.dual())
    True
    """
    geometry = verified_geometry("this", plane)
    with polling(progress) as poll:
        lines, shape = _canonical_lines(geometry, poll), geometry.shape
    if lines is None:
        return (affine_plane if shape.affine else projective_plane)(shape.order, lazy=True)
    return Plane._of(TableGeometry(lines, shape))


def certificate(plane: object, *, progress: Progress = False) -> str:
    """Return a short name for a plane's isomorphism class, which is the same on any machine.

    It has a version, "p" or "a" for projective or affine, the order, and 128 bits of the SHA-256 of
    the canonical form, or for a Desarguesian plane of its name. Under one version it never changes.
    The arguments and the limits are those of `canonical_form`.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.certificate(planes.hall_plane(9))
    'v1-p9-...'
    """
    geometry = verified_geometry("this", plane)
    with polling(progress) as poll:
        return _certificate(geometry, poll)


def classify(
    planes: Iterable[object], *, workers: int | None = None, progress: Progress = False
) -> list[list[int]]:
    """Return the indices in each isomorphism class, with the classes in order of appearance.

    Parameters
    ----------
    planes : iterable
        Each is as for `canonical_form`. They may differ in order.
    workers : int, optional
        The number of threads; by default, every core.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`.

    Examples
    --------
    >>> from fastcore import planes
    >>> hall, hughes = planes.hall_plane(9), planes.hughes_plane(9)
    >>> planes.classify([hall, hughes, hall.dual(), hughes.dual()])
    [[0], [1, 3], [2]]
    """
    if not isinstance(planes, Iterable) or isinstance(planes, str | bytes):
        raise TypeError(f"planes must be a list of planes, not {checks.show(planes)}")
    geometries = [verified_geometry(f"planes[{i}]", plane) for i, plane in enumerate(planes)]
    classes: dict[str, list[int]] = {}

    def certify(_: None, i: int, __: int) -> tuple[str, int]:
        try:
            return _certificate(geometries[i], stop_if_cancelled), i
        except LimitError as error:
            raise LimitError(f"for planes[{i}], {error}") from None

    orders = [each.shape.order for each in geometries if each.shape.order <= MAX_SEARCHED_ORDER]
    run_chunks(
        certify,
        None,
        len(geometries),
        chunk=1,
        fold=lambda found: classes.setdefault(found[0], []).append(found[1]),
        workers=workers,
        progress=progress,
        result_bytes=table_bytes(max(orders, default=0)),
    )
    return list(classes.values())


def _canonical_lines(geometry: Geometry, poll: Poll) -> Int32Array | None:
    """Return the lines in rising order, or None for a Desarguesian plane, which needs no table."""
    if geometry.field is not None or (analysis := analysis_of(geometry, poll)).is_desarguesian:
        return None
    lines = np.sort(analysis.numbers.astype(np.int32)[geometry.lines])
    return np.asarray(lines[np.lexsort([lines[:, 1], lines[:, 0]])])


def _certificate(geometry: Geometry, poll: Poll) -> str:
    lines, shape = _canonical_lines(geometry, poll), geometry.shape
    kind = f"{'a' if shape.affine else 'p'}{shape.order}"
    content = f"Desarguesian {kind}".encode() if lines is None else lines.astype("<u2").tobytes()
    return f"v{_VERSION}-{kind}-{hashlib.sha256(content).hexdigest()[:_DIGITS]}"
