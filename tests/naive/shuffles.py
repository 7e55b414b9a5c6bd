"""Statistics of a permutation, by their definitions."""

from itertools import combinations


def fixed_points(row):
    return sum(place == item for place, item in enumerate(row))


def cycles(row):
    orbits = set()
    for start in row:
        orbit, item = {start}, row[start]
        while item != start:
            orbit.add(item)
            item = row[item]
        orbits.add(frozenset(orbit))
    return len(orbits)


def rising_sequences(row):
    """Count the passes from left to right that it takes to pick the items up in order."""
    wanted = passes = 0
    while wanted < len(row):
        passes += 1
        for item in row:
            wanted += item == wanted
    return passes


def is_odd(row):
    return sum(a > b for a, b in combinations(row, 2)) % 2
