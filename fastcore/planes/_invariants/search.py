"""The canonical labelling of a plane, and its group, by individualization and refinement.

A node of the search is a sequence of choices (`labelling.py`). Its children choose each vertex of
the smallest class of colours, and at a leaf the whole plane is labelled. The canonical leaf has the
greatest trace, and then the greatest table. Two leaves with one table give an automorphism, and a
child is skipped if one that is known takes it to a child that was tried.

McKay and Piperno, "Practical graph isomorphism, II", 2014, describe such a search for graphs.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int64Array, UInt16Array, UInt64Array
from fastcore.planes._invariants.groups import orbit_labels, stabilizer
from fastcore.planes._invariants.labelling import (
    first_unpruned,
    new_labelling,
    refine,
    useful_choices,
)
from fastcore.planes._invariants.squares import colour_by_fanos, new_square
from fastcore.planes._invariants.tables import LINES, POINTS, SIDES, Poll, Tables


class Found(NamedTuple):
    """What a search finds."""

    elements: UInt16Array
    """[side, canonical label]. In an affine plane the line at infinity has the label 0."""
    generators: UInt16Array
    """[generator, vertex]"""
    order: int


def search(tables: Tables, poll: Poll) -> Found:
    """Search a plane. `poll` is called between short steps, to report progress or to cancel."""
    state, root = _Search(tables, poll), _Node(None, tables.colours, np.zeros(2, np.int64))
    state.explore(root)
    return Found(state.best.elements, root.automorphisms(), math.prod(state.best.orbit_sizes))


class _Node:
    """A node on the present path."""

    def __init__(self, parent: "_Node | None", colours: UInt64Array, counts: Int64Array) -> None:
        self.parent, self.colours, self.counts = parent, colours, counts
        self.child: int = -1
        """The choice that is being tried below it."""
        self.choices: list[int] = [*parent.choices, parent.child] if parent else []
        self.found: list[UInt16Array] = []
        """The automorphisms that were found below it, and that fix its choices."""

    def path(self) -> list["_Node"]:
        """Return the nodes from the root to it."""
        return [*self.parent.path(), self] if self.parent else [self]

    def automorphisms(self) -> UInt16Array:
        """Return some that fix its choices."""
        return np.vstack([self._inherited, *self.found])

    @cached_property
    def _inherited(self) -> UInt16Array:
        if self.parent is None:
            return np.empty((0, self.colours.size), np.uint16)
        return stabilizer(self.parent.automorphisms(), self.parent.child)


class _Leaf:
    """A labelling of the whole plane."""

    def __init__(self, tables: Tables, elements: UInt16Array, choices: list[int]) -> None:
        self.tables, self.elements, self.choices = tables, elements.copy(), choices
        self.orbit_sizes = [1] * len(choices)
        """That of each choice, under the automorphisms that fix those before it.

        Along the canonical path they are exact: a child in the orbit of its choice is skipped as
        such, or yields an automorphism. So their product is the order of the group.
        """

    @cached_property
    def table(self) -> bytes:
        """The labels on each line, in bytes that compare alike on any machine."""
        labels = np.empty(self.elements.shape[1], np.int32)
        labels[self.elements[POINTS]] = np.arange(len(labels))
        lines = labels[self.tables.neighbours[LINES, self.elements[LINES]]]
        return np.sort(lines).astype(">u2").tobytes()

    def vertices(self) -> UInt16Array:
        return np.concatenate([self.elements[POINTS], self.elements[LINES] + len(self.elements.T)])


class _Search:
    def __init__(self, tables: Tables, poll: Poll) -> None:
        self.tables, self.poll, self.labelling = tables, poll, new_labelling(tables)
        self.best: _Leaf

    def explore(self, node: _Node) -> _Node | None:
        """Search below a node. On an automorphism, return the ancestor to backjump to."""
        cell = untried = self._target_cell(node)
        level, tried = len(node.choices), np.empty(0, np.int64)
        while (place := self._next_child(node, untried)) < len(untried):
            node.child = int(untried[place])
            if (back_to := self._visit_child(node)) not in (None, node):
                return back_to
            orbits = orbit_labels(node.automorphisms(), cell)
            tried, untried = np.append(tried, untried[: place + 1]), untried[place + 1 :]
            untried = untried[~np.isin(orbits[untried], orbits[tried], kind="table")]
            if self.best.choices[:level] == node.choices:
                size = np.count_nonzero(orbits[cell] == orbits[self.best.choices[level]])
                self.best.orbit_sizes[level] = int(size)
        return None

    def _target_cell(self, node: _Node) -> Int64Array:
        if self.tables.is_affine and node.parent is None:
            return np.array([node.colours.size - 1])
        vertices = np.flatnonzero(useful_choices(self.labelling))
        colours = node.colours.ravel()[vertices]
        classes, sizes = np.unique(colours, return_counts=True)
        return np.asarray(vertices[colours == classes[sizes.argmin()]])

    def _next_child(self, node: _Node, untried: Int64Array) -> int:
        self.poll()
        return first_unpruned(self.labelling, node.counts, node.colours, untried)

    def _visit_child(self, node: _Node) -> _Node | None:
        labelling = self.labelling
        if labelling.counts.sum() < node.colours.size:
            child = _Node(node, node.colours.copy(), labelling.counts.copy())
            for side in SIDES:
                if node.counts.max() < 2 <= child.counts[side]:  # The first two of one side.
                    a, b = labelling.elements[side, :2].tolist()
                    colour_by_fanos(new_square(self.tables, side), a, b, child.colours[side])
            refine(labelling, node.counts, child.colours)
            return self.explore(child)
        leaf = _Leaf(self.tables, labelling.elements, [*node.choices, node.child])
        if labelling.best.has_changed or leaf.table > self.best.table:
            self.best, labelling.best.has_changed = leaf, False
        elif leaf.table == self.best.table:
            images = np.empty(node.colours.size, np.uint16)
            images[self.best.vertices()] = leaf.vertices()
            return self._add_automorphism(node, images)
        return None

    def _add_automorphism(self, node: _Node, images: UInt16Array) -> _Node:
        """Give the map from the best leaf to each common ancestor, and return the deepest."""
        path = node.path()
        fixed = [each for each in path if self.best.choices[: len(each.choices)] == each.choices]
        for each in fixed:
            each.found.append(images)
        return fixed[-1]
