"""A perfect player who turns cards and remembers them."""


def perfect_moves(board):
    unseen, known, moves, left = list(range(len(board)))[::-1], set(), 0, len(board) // 2
    while left:
        moves += 1
        first = board[unseen.pop()]
        if first in known:
            left -= 1
            continue
        second = board[unseen.pop()]
        if second == first:
            left -= 1
        elif second in known:  # The next move takes this pair.
            moves, left = moves + 1, left - 1
        known |= {first, second}
    return moves


def all_boards(pairs):
    """Every way to pair up the places. All are equally likely, and face names do not matter."""
    if pairs == 0:
        return [[]]
    return [
        [pairs - 1, *rest[:i], pairs - 1, *rest[i:]]
        for rest in all_boards(pairs - 1)
        for i in range(2 * pairs - 1)
    ]
