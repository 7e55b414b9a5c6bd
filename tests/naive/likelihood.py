"""The chance of a game under a model of memory, summed over all that the player may have held."""

import itertools
import math
from collections import Counter


def chance_of_move(board, hidden, held, first, second):
    """`held` is a tuple of positions, the newest last. A pair's two orders are one outcome."""

    def partner(card):
        return next((p for p in held if p != card and board[p] == board[card]), None)

    def in_order(first, second):
        free = [position for position in hidden if position not in held]
        if sure := [card for card in held if partner(card) is not None]:
            return (first, second) == (sure[-1], partner(sure[-1]))
        if first not in free:
            return 0
        if partner(first) is not None:
            return (second == partner(first)) / len(free)
        return (second in free) / len(free) / (len(free) - 1)

    return in_order(first, second) + (board[first] == board[second] and in_order(second, first))


def log_likelihood(board, moves, seat, lapse, survival=lambda t: 1, capacity=math.inf):
    """`moves` are (seat, first, second), and `survival(t)` the chance of holding a card t moves."""
    hidden, last_seen, beliefs, total = set(range(len(board))), {}, {(): 1.0}, 0.0
    for move, (mover, first, second) in enumerate(moves):
        is_pair = board[first] == board[second]
        if mover == seat:
            blind = (1 + is_pair) / len(hidden) / (len(hidden) - 1)
            for held in beliefs:
                chance = chance_of_move(board, hidden, held, first, second)
                beliefs[held] *= (1 - lapse) * chance + lapse * blind
        total += math.log(evidence := sum(beliefs.values()))
        hidden -= {first, second} if is_pair else set()
        last_seen[first] = last_seen[second] = move
        before, beliefs = beliefs, Counter()
        for held, weight in before.items():
            cards = [p for p in held if p not in (first, second)] + [first, second] * (not is_pair)
            cards = cards[max(0, len(cards) - capacity) :]
            ages = [move - last_seen[card] for card in cards]
            kept = [survival(age + 1) / survival(age) for age in ages]
            for stay in itertools.product(*([True] if p == 1 else [True, False] for p in kept)):
                chance = math.prod(p if s else 1 - p for p, s in zip(kept, stay, strict=True))
                beliefs[tuple(itertools.compress(cards, stay))] += weight * chance / evidence
    return total
