"""Files for other programs: the incidence graph for nauty, and a block design for GAP.

The graph has the points first, and then the lines. nauty's ``formats.txt`` defines graph6 and
sparse6, which put six bits in each printable character.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from fastcore._core import checks, files
from fastcore._core.arrays import Int64Array, IntArray
from fastcore.planes._plane import Plane

_OFFSET = 63
_BITS = 6


def _size(vertices: int) -> bytes:
    """Spell the number of vertices."""
    marks, digits = (0, 1) if vertices < 63 else (1, 3) if vertices < 258_048 else (2, 6)
    return b"~" * marks + bytes(_OFFSET + (vertices >> _BITS * i & 63) for i in range(digits)[::-1])


def _graph6(lines: Int64Array, points: int) -> Iterator[bytes]:
    """A bit for each pair of vertices, in the order (0, 1), (0, 2), (1, 2), (0, 3), ..."""
    vertices = points + len(lines)
    length = -(-vertices * (vertices - 1) // (2 * _BITS))
    checks.memory(f"a graph6 file of {vertices:,} vertices", 2 * length, "write .s6 instead")
    later = np.arange(points, vertices)[:, np.newaxis]
    character, bit = np.divmod((later * (later - 1) // 2 + lines).ravel(), _BITS)
    text = np.full(length, _OFFSET, np.uint8)
    np.add.at(text, character, (32 >> bit).astype(np.uint8))
    yield from (_size(vertices), text.tobytes(), b"\n")


def _sparse6(lines: Int64Array, points: int) -> Iterator[bytes]:
    """A flag and a vertex for each edge. The flag moves on to the next line."""
    vertices = points + len(lines)
    width = (vertices - 1).bit_length()
    checks.memory(f"a sparse6 file of {lines.size:,} edges", (24 + 3 * width) * lines.size)
    entries = lines.copy()
    entries[1:, 0] |= 1 << width
    entries = np.append(points | 1 << width, entries)  # First jump to the first line.
    bits = np.unpackbits(entries.astype(">u4").view(np.uint8)).reshape(-1, 32)[:, -width - 1 :]
    padded = np.append(bits, np.ones(-bits.size % _BITS, np.uint8)).reshape(-1, _BITS)
    text = (np.packbits(padded, axis=1) >> 2) + _OFFSET
    yield from (b":", _size(vertices), text.tobytes(), b"\n")


def _dreadnaut(lines: Int64Array, points: int) -> Iterator[bytes]:
    """The graph, and a partition that keeps points and lines apart."""
    vertices = points + len(lines)
    yield f"n={vertices} $=0 g\n".encode()
    for vertex, line in enumerate(lines, points):
        yield f"{vertex}: {_spelled(line, ' ')}{';' if vertex < vertices - 1 else '.'}\n".encode()
    yield f"f=[0:{points - 1}|{points}:{vertices - 1}]\n".encode()


def _gap(lines: Int64Array, points: int) -> Iterator[bytes]:
    """The DESIGN package wants points from 1, and the blocks in order."""
    yield f"return rec(\nisBlockDesign := true,\nv := {points},\nblocks := [\n".encode()
    for place, line in enumerate(np.lexsort(lines.T[::-1]), 1):
        yield f"[{_spelled(lines[line] + 1, ', ')}]{',' * (place < len(lines))}\n".encode()
    yield b"]);\n"


def _spelled(numbers: IntArray, between: str) -> str:
    return between.join(map(str, numbers.tolist()))


WRITERS: dict[str, Callable[[Int64Array, int], Iterator[bytes]]] = {
    ".g6": _graph6,
    ".s6": _sparse6,
    ".dre": _dreadnaut,
    ".g": _gap,
}


def write(plane: Plane, path: Path) -> None:
    """Write in the format that the suffix names."""
    checks.memory(f"writing {path}", 32 * plane.lines.size)
    lines = np.sort(plane.lines).astype(np.int64)
    checks.integer("each point of the plane", lines.max(), 0, plane.n_points - 1)
    if not np.diff(lines).all():
        raise ValueError(f"a line has a point twice, which {path} cannot show; write .npy")
    with files.replacing(path) as stream:
        stream.writelines(WRITERS[path.suffix.lower()](lines, plane.n_points))
