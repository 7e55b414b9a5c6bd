"""The duel with a bounded memory, by value iteration over what the players hold, in order.

Either flip may be any card, but a known pair is taken. A state is the pairs left, the faces held
from the oldest to the newest, and whether the last move was a pass.
"""

from functools import cache


def renumbered(faces):
    numbers = {}
    return tuple(numbers.setdefault(face, len(numbers)) for face in faces)


def newest(faces, capacity):
    return faces[max(0, len(faces) - capacity) :]


def new_cards(pairs, known):
    """Yield the chance and the face of each outcome of turning a card that is not known."""
    unknown, unseen = 2 * pairs - len(known), pairs - len(set(known))
    for face in set(known):
        if known.count(face) == 1:
            yield 1 / unknown, face
    if unseen:
        yield 2 * unseen / unknown, max(known, default=0) + 1


def flips(pairs, held, face_up=()):
    """Yield each choice of a card, as its outcomes: a chance, a face and the other cards held."""
    for i, face in enumerate(held):
        yield True, [(1, face, held[:i] + held[i + 1 :])]
    if outcomes := [(chance, face, held) for chance, face in new_cards(pairs, held + face_up)]:
        yield False, outcomes


def solver(capacity, *, drops_at_each_flip=False, may_decline=False):
    """Return the mover's value as a function of the pairs left and the faces held.

    With `drops_at_each_flip`, a card pushes the oldest out of a full memory as it is turned, unless
    its partner is held. With `may_decline`, a known pair need not be taken.
    """

    def best(pairs, held, passed, later):
        def after(first, second, others, is_pass):
            if first == second:
                return 1 + value(pairs - 1, renumbered(others))
            if is_pass and passed:
                return 0
            room = capacity + (drops_at_each_flip and second in others)
            return -later((renumbered(newest((*others, first, second), room)), is_pass))

        def with_first(first, others, was_held):
            if first in others and not may_decline:
                return after(first, first, tuple(f for f in others if f != first), False)
            if drops_at_each_flip and first not in others:
                others = newest(others, capacity - 1)
            return max(
                sum(p * after(first, face, rest, was_held and is_held) for p, face, rest in choice)
                for is_held, choice in flips(pairs, others, (first,))
            )

        for i, face in enumerate(held):
            if held.count(face) == 2 and not may_decline:
                return with_first(face, held[:i] + held[i + 1 :], True)
        return max(
            sum(p * with_first(face, rest, is_held) for p, face, rest in choice)
            for is_held, choice in flips(pairs, held)
        )

    tables = {}

    @cache
    def value(pairs, held=()):
        if pairs == 0:
            return 0
        table = tables.setdefault(pairs, {})
        while True:
            table.setdefault((held, False), 0)
            before = dict(table)
            for state in before:
                update = best(pairs, *state, lambda next_state: table.setdefault(next_state, 0))
                table[state] = (table[state] + 2 * update) / 3  # Values alternate in sign.
            if all(abs(table[state] - before.get(state, 9)) < 1e-12 for state in table):
                return table[held, False]

    return value
