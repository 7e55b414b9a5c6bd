"""The axioms, on Python sets."""

from itertools import combinations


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
