"""The Latin squares in a plane, and the small subplanes that they show.

Three points A, B and C of a line make a Latin square. Its rows are the other lines through A, its
columns those through B, and its symbols those through C. A subplane of order 2 through the three is
a subsquare of order 2, and one of order 3 a subsquare whose other diagonals meet on the line too.
So too in the dual. Sides are as in `tables.py`.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import UInt8Array, UInt16Array, UInt64Array
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore.planes._invariants.colouring import mixed
from fastcore.planes._invariants.tables import Tables


@struct
class Square(NamedTuple):
    """The Latin square of three points of a line."""

    tables: Tables
    side: int
    """That of A, B and C."""
    points: UInt16Array
    """[row, column]"""
    symbol_of: UInt8Array
    """For each line through C."""
    symbols: UInt8Array
    """[row, column]"""
    columns: UInt8Array
    """[row, symbol]"""
    rows: UInt8Array
    """[column, symbol]"""
    fanos: UInt8Array
    """[row, column]"""

    def lay_out(self, a: int, b: int, axis: int) -> None:
        pencils, row = self.tables.neighbours[self.side], 0
        for across in pencils[a]:
            if across != axis:
                column = 0
                for down in pencils[b]:
                    if down != axis:
                        self.points[row, column] = self.tables.join_meet[
                            1 - self.side, across, down
                        ]
                        column += 1
                row += 1

    def fill_in(self, c: int) -> None:
        to_c, q = self.tables.join_meet[self.side, c], len(self.points)
        for column in range(q):
            self.symbol_of[to_c[self.points[0, column]]] = column
        for row in range(q):
            for column in range(q):
                symbol = self.symbol_of[to_c[self.points[row, column]]]
                self.symbols[row, column] = symbol
                self.columns[row, symbol], self.rows[column, symbol] = column, row

    def is_in_fano(self, top: int, bottom: int, column: int) -> bool:
        """Say whether two rows and a column lie in a subsquare of order 2."""
        across = self.columns[top, self.symbols[bottom, column]]
        return bool(across == self.columns[bottom, self.symbols[top, column]])

    def count_fanos(self, top: int, bottom: int) -> int:
        count = 0
        for column in range(len(self.points)):
            count += self.is_in_fano(top, bottom, column)
        return count

    def mark_fanos(self, top: int, bottom: int) -> None:
        for column in range(len(self.points)):
            is_in_one = self.is_in_fano(top, bottom, column)
            self.fanos[top, column] += is_in_one
            self.fanos[bottom, column] += is_in_one

    def count_order_3(self, top: int, bottom: int, axis: int) -> int:
        """Count the columns that lie in a subplane of order 3 with two rows."""
        above, below, count = self.columns[top], self.columns[bottom], 0
        for left in range(len(above)):
            middle, right = above[self.symbols[bottom, left]], below[self.symbols[top, left]]
            if self.symbols[bottom, middle] == self.symbols[top, right]:
                third = int64(self.rows[left, self.symbols[top, right]])
                columns = left, int64(middle), int64(right)
                count += self.is_subplane((top, bottom, third), columns, axis)
        return count

    def is_subplane(self, rows: tuple[int, ...], columns: tuple[int, ...], axis: int) -> bool:
        """Say whether the last row completes a cyclic subsquare, with parallel diagonals."""
        for j in range(3):
            if self.symbols[rows[2], columns[j]] != self.symbols[rows[0], columns[(j + 2) % 3]]:
                return False
        join, on_axis = self.tables.join_meet[self.side], self.tables.join_meet[1 - self.side, axis]
        corner = self.points[rows[0], columns[0]]
        direction = on_axis[join[corner, self.points[rows[1], columns[1]]]]
        for j in range(3):
            diagonal = join[direction, self.points[rows[0], columns[j]]]
            for i in 1, 2:
                if join[direction, self.points[rows[i], columns[(i + j) % 3]]] != diagonal:
                    return False
        return True


def new_square(tables: Tables, side: int) -> Square:
    """Allocate for one thread."""
    n, size = tables.neighbours.shape[1:]
    symbols, columns, rows, fanos = np.empty((4, size - 1, size - 1), np.uint8)
    points = np.empty(symbols.shape, np.uint16)
    return Square(tables, side, points, np.empty(n, np.uint8), symbols, columns, rows, fanos)


@kernel
def colour_by_fanos(square: Square, a: int, b: int, colours: UInt64Array) -> None:
    """Hash into the colours of one side how many Fano planes hold A, B, each C and each point.

    It tells points apart in planes of even order, where Conway's fingerprint may be constant.
    """
    axis, q = int64(square.tables.join_meet[square.side, a, b]), len(square.points)
    square.lay_out(a, b, axis)
    for c in square.tables.neighbours[1 - square.side, axis]:
        if (c != a) & (c != b):
            square.fill_in(int64(c))
            square.fanos[:] = 0
            for bottom in range(q):
                for top in range(bottom):
                    square.mark_fanos(top, bottom)
            of_c = colours[c]
            for row in range(q):
                for column in range(q):
                    hashed = mixed(of_c + uint64(square.fanos[row, column]))
                    colours[square.points[row, column]] += hashed
                    colours[c] += hashed
