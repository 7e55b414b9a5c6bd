"""Seeded calls on both sides of each switch between kernels, and digests of what they give."""

import hashlib
import itertools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcore import decks, memory, shuffles

SEED = 2**63 + 2026
METHODS = ["fisher-yates", "naive", "sattolo", "random-sort", "riffle:1", "riffle:7"]
PLAYERS = ["perfect", "memoryless", "limited:1", "limited:4", "limited:99"]
PLAYERS += ["forgetful:0.5", "forgetful:6", "lstm"]

# Each side of 16, 32, 64, 128 and 256 cards, with and without decoys.
BOARDS = [(1, 0), (2, 0), (8, 0), (9, 0), (16, 0), (17, 0), (26, 0), (32, 0), (33, 0), (64, 0)]
BOARDS += [(65, 0), (128, 0), (129, 0), (1, 1), (1, 20), (7, 2), (8, 1), (26, 4), (60, 8), (64, 1)]
LINEUPS = [
    ("perfect", "perfect"),
    ("limited:4", "limited:4"),
    ("limited:2", "forgetful:6"),
    ("forgetful:2", "perfect", "memoryless"),
    ("memoryless", "limited:3", "forgetful:6", "perfect"),
    ("perfect", "limited:5", "forgetful:3", "memoryless") * 4,
    ("lstm", "limited:4"),
]
DUELS = [("optimal", "optimal"), ("optimal", "perfect"), ("limited:4", "optimal")]
DUELS += [("optimal", "forgetful:6")]


def digest(value):
    text = json.dumps(value, sort_keys=True, default=lambda array: array.tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Games(NamedTuple):
    """A simulation or, with several players, a match."""

    players: tuple[str, ...]
    pairs: int
    decoys: int = 0
    shuffle: str = "fisher-yates"
    max_moves: int | None = None

    @property
    def cards(self):
        return 2 * self.pairs + self.decoys

    def __str__(self):
        settings = f"{self.pairs}+{self.decoys} {self.shuffle} {self.max_moves}"
        return f"games {','.join(self.players)} {settings}"

    def __call__(self, **options):
        games = 3001 if self.cards <= 20 else 301
        games = 11 if "lstm" in self.players and self.cards > 20 else games
        options |= {"decoys": self.decoys, "shuffle": self.shuffle, "max_moves": self.max_moves}
        if len(self.players) == 1:
            run = memory.simulate(self.pairs, games, player=self.players[0], rng=SEED, **options)
        else:
            run = memory.simulate_match(
                self.pairs, games, players=self.players, rng=SEED, **options
            )
        return digest([run.record.parameters, run.record.counts])


def _games():
    for name, board in itertools.product(PLAYERS, BOARDS):
        if name != "lstm" or board[0] <= 26:
            yield Games((name,), *board)
    for players, board in itertools.product(LINEUPS, [(1, 0), (8, 0), (8, 1), (26, 3), (64, 0)]):
        if "lstm" not in players or board[0] <= 26:
            yield Games(players, *board)
    for players, pairs in itertools.product(DUELS, [1, 4, 8, 9, 26, 64, 65]):
        yield Games(players, pairs)
    for shuffle in METHODS[1:]:
        for pairs in 8, 26, 64, 128, 129:
            yield Games(("perfect",), pairs, 0, shuffle)
        yield Games(("limited:4",), 8, 1, shuffle)
        yield Games(("perfect", "forgetful:6"), 26, 0, shuffle)
    for players in [(name,) for name in PLAYERS] + LINEUPS[:3] + DUELS[:1]:
        yield Games(players, 8, max_moves=13)
    yield Games(("perfect",), 1000)


GAMES = list(_games())


class Guesser:
    """A player in Python, who draws from the generator that it is given."""

    def reset(self, view): ...

    def observe(self, flip): ...

    def choose(self, view, rng):
        return view.hidden[rng.bit_generator.random_raw() % len(view.hidden)]


def _permutations(method, n):
    return digest(shuffles.permutations(n, 300, method=method, rng=SEED))


def _boards(method, pairs, decoys):
    first = 2**32 - 70
    return digest(memory.deal(pairs, 140, shuffle=method, decoys=decoys, first=first, rng=SEED))


def _play(player, decoys):
    boards = memory.deal(6, 200, decoys=decoys, rng=1)
    return digest(memory.play(boards, player=player, rng=SEED))


def _log(player):
    path = Path("seeded.jsonl")
    path.unlink(missing_ok=True)
    memory.simulate(5, 70, player=player, decoys=1, rng=SEED, log=path)
    return digest(path.read_text())


def _python_player(*others):
    if others:
        run = memory.simulate_match(4, 70, players=[Guesser(), *others], rng=SEED)
    else:
        run = memory.simulate(4, 70, player=Guesser(), rng=SEED)
    return digest(run.record.counts)


def _audit(method, items, samples):
    """The tests of the first release that remain, to nine digits. Later releases add others."""
    labels = list(range(items)) if isinstance(items, int) else list(items)
    found = shuffles.audit(method, items=labels, samples=samples, rng=SEED)
    names = "orderings positions successions fixed_points cycles parity rising_sequences"
    tests = {
        name: [f"{test.statistic:.9g}", test.df, f"{test.pvalue:.6g}", test.finding]
        for name, test in found.tests.items()
        if name in [*names.split(), "repeats"]
    }
    return digest([tests, found.positions])


def _deck(size, cards):
    return digest([list(card) for card in decks.make_deck(size, n_cards=cards, rng=SEED)])


def _exact(method):
    return digest(np.round(shuffles.exact_distribution(6, method), 12))


def _others():
    for method in METHODS:
        for n in 1, 2, 10, 11, 32, 33, 52, 256, 257, 5000:
            yield _permutations, method, n
        for board in (8, 0), (8, 3), (128, 0), (128, 1):
            yield _boards, method, *board
        for items, samples in (2, 500), (5, 2001), (8, 5000), (9, 5000), ("AABBCCDDEE", 5000):
            yield _audit, method, items, samples
        yield _audit, method, 257, 300
        yield _exact, method
    yield _audit, "fisher-yates", 9, 3_700_001
    yield _audit, "fisher-yates", "AABC", 1000
    for player in PLAYERS:
        yield from [(_play, player, 0), (_play, player, 2), (_log, player)]
    yield from [(_python_player,), (_python_player, "forgetful:6"), (_python_player, "optimal")]
    yield from [(_deck, 3, 7), (_deck, 8, 55), (_deck, 10, 91)]


def _named(function, *arguments):
    name = " ".join([function.__name__.lstrip("_"), *map(str, arguments)])
    return name, lambda: function(*arguments)


CALLS = {str(games): games for games in GAMES} | dict(itertools.starmap(_named, _others()))
