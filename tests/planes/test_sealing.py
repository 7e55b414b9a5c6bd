"""A plane never changes, whatever a user does to its arrays or to the table that it came from."""

import copy
import pickle

import numpy as np
import pytest

from fastcore import planes
from fastcore.planes._verify import bad_pairs


def through_buffers(plane):
    """Pickle as Dask does, and then overwrite the buffers at both ends."""
    sent = []
    data = pickle.dumps(plane, protocol=5, buffer_callback=sent.append)
    received = [bytearray(buffer) for buffer in sent]
    loaded = pickle.loads(data, buffers=received)
    for buffer in map(memoryview, received):
        buffer[:] = b"\x7f" * len(buffer)
    assert plane.coordinates is not None or any(  # A plane over a field sends no table.
        buffer.raw().readonly for buffer in sent if buffer.raw().nbytes == plane.lines.nbytes
    )
    return loaded


COPIES = {
    "itself": lambda plane: plane,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda plane: pickle.loads(pickle.dumps(plane)),
    "buffers": through_buffers,
}
PLANES = {
    "built": lambda: planes.projective_plane(3),
    "affine": lambda: planes.affine_plane(3),
    "dual": lambda: planes.projective_plane(3).dual(),
    "table": lambda: planes.Plane(planes.projective_plane(3).lines),
    "affine table": lambda: planes.Plane(planes.affine_plane(3).lines),
}


def arrays_of(plane):
    arrays = [plane.lines, plane.coordinates]
    arrays.append(plane.parallel_classes if plane.affine else plane.dual().lines)
    return [array for array in arrays if array is not None]


def answers(plane):
    found = [plane.join(0, range(1, 9)), plane.meet(0, range(1, 9)), plane.incidence().toarray()]
    return [array.tolist() for array in found + arrays_of(plane)]


@pytest.mark.parametrize("kind", PLANES)
@pytest.mark.parametrize("how", COPIES)
def test_no_copy_or_base_of_a_planes_arrays_can_be_written(kind, how):
    plane = PLANES[kind]()
    expected = answers(plane)
    other = COPIES[how](plane)
    for array in arrays_of(other):
        while isinstance(array, np.ndarray):
            assert not array.flags.writeable
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True
            array = array.base
    with pytest.raises(AttributeError):
        other.lines = plane.lines.copy()
    assert answers(other) == answers(plane) == expected


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_plane_ignores_changes_to_the_table_it_was_given_and_the_shape_of_its_lines():
    table = planes.projective_plane(3).lines.copy()
    plane, expected = planes.Plane(table), planes.projective_plane(3).dual()
    plane.meet(0, 1)
    table[:] = 10**9
    plane.lines.dtype = np.int64
    assert plane.dual() == expected


@pytest.mark.parametrize("method", ["exact", "random"])
@pytest.mark.parametrize("point", [10**9, -(10**9)])
def test_a_table_is_verified_as_it_was_before_progress_changed_it(monkeypatch, method, point):
    monkeypatch.setattr(bad_pairs, "CELLS_PER_CHUNK", 64)
    table = planes.projective_plane(29).lines.copy()

    def spoil(done, total):
        table[:] = point

    assert planes.verify(table, method=method, workers=1, progress=spoil)
    assert table.max() == point
