"""Orbits and stabilizers of a permutation group, which is given by its generators, a row each."""

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int64Array, IntArray, UInt16Array
from fastcore._core.compiler.jit import int64, kernel, uint64

_SCHREIER_GENERATORS = 32
_UNREACHED = -1


def orbit_labels(generators: IntArray, members: Int64Array) -> Int64Array:
    """Label each of `members`, which the group permutes, by the least member of its orbit."""
    parents = np.arange(generators.shape[1])
    _union(parents, generators, members)
    return parents


def orbits_of(generators: Int64Array) -> list[Int64Array]:
    """Return the orbits, from the smallest up, each in rising order."""
    labels = orbit_labels(generators, np.arange(generators.shape[1]))
    order = np.argsort(labels, kind="stable")
    return sorted(np.split(order, np.flatnonzero(np.diff(labels[order])) + 1), key=len)


@kernel
def _find_root(parents: Int64Array, member: int) -> int:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


@kernel
def _union(parents: Int64Array, generators: IntArray, members: Int64Array) -> None:
    """Merge the union-find trees that the generators link, and point each member at its root."""
    for generator in generators:
        for member in members:
            a, b = _find_root(parents, member), _find_root(parents, int64(generator[member]))
            parents[max(a, b)] = min(a, b)
    for member in members:
        parents[member] = _find_root(parents, member)


def stabilizer(generators: UInt16Array, fixed: int) -> UInt16Array:
    """Return pseudorandom Schreier generators: elements of the group that fix one member.

    They nearly always generate its whole stabilizer. Callers must be right with any subgroup.
    """
    if (generators[:, fixed] == fixed).all():
        return generators
    count, degree = generators.shape
    found = np.empty((_SCHREIER_GENERATORS, degree), np.uint16)
    words = philox.long_words(0, fixed, philox.HASHING, len(found)) % np.uint64(count)
    steps = np.column_stack([np.arange(len(found)) % count, words.astype(np.int64)])
    towards = np.full(degree, _UNREACHED)
    _grow_schreier_tree(
        generators, fixed, np.empty_like(generators), np.empty(degree, np.uint16), towards
    )
    _walk(generators, fixed, towards, steps, np.arange(degree, dtype=np.uint16), found)
    distinct = {row.tobytes(): i for i, row in enumerate(found)}
    distinct.pop(np.arange(degree, dtype=np.uint16).tobytes(), None)
    return found[list(distinct.values())]


@kernel
def _grow_schreier_tree(
    generators: UInt16Array,
    root: int,
    inverses: UInt16Array,
    queue: UInt16Array,
    towards: Int64Array,
) -> None:
    """For each member of the root's orbit, note a generator that takes it nearer to the root."""
    for g in range(len(generators)):
        for member in range(len(queue)):
            inverses[g, generators[g, member]] = member
    queue[0], towards[root], done, reached = root, 0, 0, 1
    while done < reached:
        for g in range(len(generators)):
            member = inverses[g, queue[done]]
            if towards[member] == _UNREACHED:
                towards[member], queue[reached], reached = g, member, reached + 1
        done += 1


@kernel
def _walk(
    generators: UInt16Array,
    root: int,
    towards: Int64Array,
    steps: Int64Array,
    product: UInt16Array,
    found: UInt16Array,
) -> None:
    """Multiply `product` by each row of `steps`, and complete a copy to one that fixes the root."""
    for i in range(len(found)):
        for g in steps[i]:
            _follow_by(product, generators[g], product)
        source = product
        while True:
            _follow_by(source, generators[towards[source[root]]], found[i])
            source = found[i]
            if source[root] == root:
                break


@kernel
def _follow_by(first: UInt16Array, then: UInt16Array, out: UInt16Array) -> None:
    for member in range(len(out)):
        out[member] = then[uint64(first[member])]
