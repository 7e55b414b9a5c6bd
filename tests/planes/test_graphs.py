"""Files for nauty and GAP. The tests that ask nauty itself are skipped without it."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from fastcore import planes
from fastcore.errors import FormatError
from tests.planes.test_geometry import relabelled

PLANES = [
    *map(planes.projective_plane, [2, 3, 5, 7]),
    *map(planes.affine_plane, [2, 3, 4, 5]),
    relabelled(planes.hall_plane(9)),
]


def nauty(tool, *arguments, script=None):
    if not (program := shutil.which(tool) or shutil.which(f"nauty-{tool}")):
        pytest.skip("nauty is not installed")
    options = {"input": script, "text": True, "capture_output": True, "check": True}
    return subprocess.run([program, *arguments], **options).stdout


def edges_in(text):
    """Decode graph6 or sparse6, as nauty's formats.txt defines them."""
    digits = "".join(f"{ord(character) - 63:06b}" for character in text.strip().lstrip(":"))
    start, stop = (6, 24) if digits.startswith("111111") else (0, 6)
    n, bits = int(digits[start:stop], 2), digits[stop:]
    if not text.startswith(":"):
        pairs = [(i, j) for j in range(n) for i in range(j)]
        return n, sorted(pair for pair, bit in zip(pairs, bits, strict=False) if bit == "1")
    edges, v, width = [], 0, (n - 1).bit_length()
    for at in range(0, len(bits) - width, width + 1):
        v, x = v + int(bits[at]), int(bits[at + 1 : at + 1 + width], 2)
        edges += [(x, v)] if x <= v < n else []
        v = max(v, x)
    return n, sorted(edges)


@pytest.mark.parametrize("plane", PLANES, ids=str)
@pytest.mark.parametrize("name", ["plane.g6", "plane.s6"])
def test_the_graph_has_the_points_first(plane, name):
    planes.write_plane(plane, name)
    lines = enumerate(plane.lines.tolist(), plane.n_points)
    edges = sorted((point, line) for line, points in lines for point in points)
    assert edges_in(Path(name).read_text()) == (plane.n_points + len(plane.lines), edges)


@pytest.mark.parametrize("plane", PLANES, ids=str)
def test_nauty_finds_the_same_group(plane):
    for name in "plane.g6", "plane.s6", "plane.dre":
        planes.write_plane(plane, name)
    order = planes.automorphisms(plane).order
    said = nauty("dreadnaut", script=f"At {Path('plane.dre').read_text()} -a -m x")
    assert int(re.search(r"grpsize=(\d+)", said)[1]) == order
    is_self_dual = not plane.affine and planes.isomorphism(plane, plane.dual()) is not None
    for name in "plane.g6", "plane.s6":
        said = nauty("countg", "--a", name)
        assert int(re.search(r"groupsize=(\d+)", said)[1]) == order * (1 + is_self_dual)
    assert nauty("copyg", "-s", "plane.g6") == Path("plane.s6").read_text()


@pytest.mark.parametrize("plane", PLANES, ids=str)
def test_gap_gets_sorted_blocks_from_1_and_they_read_back(plane):
    planes.write_plane(plane, "plane.g")
    assert f"v := {plane.n_points}," in Path("plane.g").read_text()
    read = planes.read_plane("plane.g")
    assert (read.labels[0], read.lines.tolist()) == (1, sorted(np.sort(plane.lines).tolist()))


@pytest.mark.parametrize("name", ["plane.g6", "plane.s6", "plane.dre"])
def test_a_graph_is_not_read_back_but_plain_rows_under_its_name_are(name):
    plane = planes.projective_plane(3)
    planes.write_plane(plane, name)
    with pytest.raises(FormatError, match="for nauty, and not read back"):
        planes.read_plane(name)
    np.savetxt(name, plane.lines, "%d")
    assert planes.read_plane(name) == plane
    with pytest.raises(ValueError, match="a point twice"):
        planes.write_plane(planes.Plane([[0, 1, 1]] * 7), name)
