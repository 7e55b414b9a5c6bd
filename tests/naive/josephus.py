"""The circle as a list, and two textbook formulas for circles too large for one."""

from collections import deque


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


def by_steps(n, step_of, first):
    """Count person by person. `step_of` takes the number of the removal, from 1."""
    circle, gone = list(range(n)), []
    while len(circle) > 1:
        step = step_of(len(gone) + 1)
        way = 1 if step > 0 else -1
        one = min(circle, key=lambda seat: way * (seat - gone[-1]) % n) if gone else first
        gone.append(circle.pop((circle.index(one) + way * (abs(step) - 1)) % len(circle)))
    return gone + circle


def along_a_line(n, k, first):
    row, gone, at, way = list(range(n)), [], first, 1

    def beyond():
        nonlocal way
        way = way if any(way * (seat - at) > 0 for seat in row) else -way
        return min((seat for seat in row if way * (seat - at) > 0), key=lambda seat: abs(seat - at))

    while len(row) > 1:
        for _ in range((k - 1) % (2 * len(row) - 2)):
            at = beyond()
        row.remove(at)
        gone.append(at)
        at = beyond()
    return gone + row


def with_lives(n, k, lives, block, first):
    circle, gone = deque([seat, lives] for seat in range(n)), []
    circle.rotate(-first)
    while len(circle) > 1:
        circle.rotate(-((k - 1) % len(circle)))
        for _ in range(block):
            seat, left = circle.popleft()
            if left > 1:
                circle.append([seat, left - 1])
            else:
                gone.append(seat)
            if len(circle) == 1:
                break
    return [*gone, circle[0][0]]
