"""The circle as a list, and textbook formulas for circles too large for one."""

from collections import deque
from itertools import accumulate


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


def by_counting_steps(n, pattern, j):
    """Trace the count of the j-th removal back to the first lap, under forward steps. From 0."""
    period, total = len(pattern), sum(pattern)
    passes = [count for count in range(total) if count + 1 not in accumulate(pattern)]
    count = j // period * total + sum(pattern[: j % period]) - 1
    while count >= n:  # Whoever is passed over joins the back of the queue.
        periods, rest = divmod(count - n, len(passes))
        count = periods * total + passes[rest]
    return count


def stealing(n, across):
    """Each elf in turn puts out the next, or the one across the circle. Return the last, from 1."""
    circle = deque(range(1, n + 1))
    while len(circle) > 1:
        del circle[len(circle) // 2 if across else 1]
        circle.rotate(-1)
    return circle[0]


def spinlock(insertions, step):
    """Move on by `step`, and insert the next value after that place. Return the ring, from 0."""
    ring, at = [0], 0
    for value in range(1, insertions + 1):
        at = (at + step) % len(ring) + 1
        ring.insert(at, value)
    return ring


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
