"""The axioms on Python sets, and slow, plain algebra."""

import math
from itertools import combinations, permutations

import numpy as np


def is_projective(lines):
    sets = [set(line) for line in lines]
    points = set().union(*sets)
    return (
        points == set(range(len(sets)))
        and all(len(a) == len(line) > 2 for a, line in zip(sets, lines, strict=True))
        and all(len(a & b) == 1 for a, b in combinations(sets, 2))
        and all(sum({p, q} <= a for a in sets) == 1 for p, q in combinations(points, 2))
    )


def is_true_witness(witness, lines, points, affine=False):
    if len(witness) == 1:
        line = list(lines[witness[0]])
        return len(set(line)) < len(line) or not all(0 <= point < points for point in line)
    a, b = witness
    if affine:
        return a != b and sum(a in line and b in line for line in lines) != 1
    return a != b and len(set(lines[a]) & set(lines[b])) != 1


def first_fit(n):
    size, rows = n * n + n + 1, []
    while len(rows) < size:
        row = set()
        for point in range(size):
            through = [other for other in rows if point in other]
            if len(row) <= n and len(through) <= n and not any(row & other for other in through):
                row.add(point)
        if len(row) <= n:
            break
        rows.append(row)
    return [sorted(row) for row in rows]


class NaiveField:
    """Polynomials over the integers mod p, as lists of digits."""

    def __init__(self, gf):
        self.p, self.degree = gf.p, gf.degree
        self.modulus = self.digits(gf.polynomial)

    def digits(self, number):
        return [number // self.p**i % self.p for i in range(self.degree)]

    def number(self, digits):
        return sum(digit % self.p * self.p**i for i, digit in enumerate(digits))

    def add(self, a, b):
        return self.number(map(sum, zip(self.digits(a), self.digits(b), strict=True)))

    def times(self, a, b):
        total, theirs = [0] * self.degree, self.digits(b)
        for digit in reversed(self.digits(a)):
            parts = zip([0, *total], self.modulus, theirs, strict=False)
            total = [(low - total[-1] * m + digit * t) % self.p for low, m, t in parts]
        return self.number(total)


def rank(matrix, p):
    rows, found = [row % p for row in matrix], 0
    while rows := [row for row in rows if row.any()]:
        pivot, *others = rows
        column = pivot.nonzero()[0][0]
        rows, found = [(row * pivot[column] - pivot * row[column]) % p for row in others], found + 1
    return found


def order_generated(generators):
    """Sift random products until a hundred in a row are known (random Schreier-Sims)."""
    rng, identity = np.random.default_rng(1), np.arange(len(generators[0]))
    chain, pool, known = [], [*generators] * 5, 0  # Each link has a point, generators and cosets.
    while known < 100:
        for _ in range(5):
            i, j = rng.choice(len(pool), 2, replace=False)
            pool[i] = pool[i][pool[j]]
        rest, depth = pool[i], 0
        while depth < len(chain) and rest[chain[depth][0]] in chain[depth][2]:
            point, _, cosets = chain[depth]
            rest, depth = cosets[rest[point]][rest], depth + 1
        known += 1
        if (rest != identity).any():
            known, point = 0, (rest != identity).argmax()
            chain += [(point, [], {point: identity})] * (depth == len(chain))
            for _, strong, cosets in chain[: depth + 1]:
                strong.append((rest, np.argsort(rest)))
                for reached in (queue := list(cosets)):
                    for forward, back in strong:
                        if forward[reached] not in cosets:
                            cosets[forward[reached]] = cosets[reached][back]
                            queue.append(forward[reached])
    return math.prod(len(cosets) for _, _, cosets in chain)


def closure(lines, points):
    lines, points = list(map(set, lines)), set(points)
    while True:
        joins = [line for line in lines if len(line & points) > 1]
        meets = points.union(*(a & b for a, b in combinations(joins, 2)))
        if meets == points:
            return sorted(points)
        points = meets


def count_subplanes_through(lines, a, b, order):
    """Count the subplanes that hold two points, by closing each quadrangle with them."""
    lines = list(map(frozenset, lines))
    join = {pair: line for line in lines for pair in permutations(line, 2)}
    size, found = order * order + order + 1, set()
    for c, d in combinations(set(range(len(lines))) - join[a, b], 2):
        points, before = {a, b, c, d}, 0
        while before < (before := len(points)) <= size:
            joins = {join[pair] for pair in combinations(points, 2)}
            points = points.union(*(one & other for one, other in combinations(joins, 2)))
        if len(points) == size:
            found.add(frozenset(points))
    return len(found)
