"""The circle as a list, and two textbook formulas for circles too large for one."""


def order(n, k, start=None, base=1):
    circle = list(range(base, n + base))
    at = 0 if start is None else circle.index(start)
    gone = []
    while circle:
        at = (at + k - 1) % len(circle)
        gone.append(circle.pop(at))
    return gone


def by_recurrence(n, k):
    place = 0
    for size in range(2, n + 1):
        place = (place + k) % size
    return place + 1


def by_counting(n, k, j):
    """Trace the count j * k back to the first lap. Fast for small k."""
    count = j * k
    while count > n:
        count += (count - n - 1) // (k - 1) - n
    return count
