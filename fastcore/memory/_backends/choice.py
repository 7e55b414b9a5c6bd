"""Which back end plays a job.

It is the first in `BACKENDS` that accepts the job, unless its `play` hands the boards to the next.
All give the same games. The default player is `perfect`.
"""

from typing import NamedTuple

from fastcore.memory._backends import (
    fading_alone,
    in_python,
    one_pass,
    perfect_alone,
    scalar,
    strategy_alone,
)
from fastcore.memory._backends.games import (
    AnyBoards,
    Counts,
    Flips,
    Played,
    count_played,
    deal_boards,
)
from fastcore.memory._backends.lanes.playing import play_in_lanes
from fastcore.memory._backends.lanes.rows import LANES, MAX_FACES
from fastcore.memory._backends.policy_alone.playing import play_alone
from fastcore.memory._players.config import GameConfig
from fastcore.memory._players.fading_mind import SMALL_BOARD
from fastcore.memory._players.perfect import Perfect
from fastcore.memory._players.strategy import Strategy
from fastcore.shuffles._dealing import Method, Shuffles

_CARDS_DEALT_PER_CHUNK, _CARDS_READ_PER_CHUNK = 2**25, 2**21
_MOVES_PER_CHUNK = 2**22
_MIN_LANE_GAMES = 24  # With fewer, most lanes would idle.
_MOST_FORGETFUL_CARDS = 3 * LANES


class Job(NamedTuple):
    """Who plays, and what is wanted of the games.

    `simulate`, `simulate_match` and `sweep` want only totals, so they name the `shuffle`, and a
    back end may deal as it plays. `play` and `compare` bring boards, and want each game's length;
    `compare` makes a job for each player. `transcripts` and a run with a log bring boards too, and
    want every flip.
    """

    config: GameConfig
    shuffle: Method | None = None
    flips: Flips | None = None
    """If given, the positions that are turned are added to it."""

    def shuffles(self, seed: int) -> Shuffles:
        """Return the shuffles that make its boards."""
        assert self.shuffle is not None
        return Shuffles(self.shuffle, self.config.setup.cards, seed)


class Backend:
    """One way to play games."""

    def accepts(self, job: Job) -> bool:
        """Say whether it can play for these players, on a board of this size."""
        raise NotImplementedError

    def chunk(self, job: Job) -> int:
        """Return a number of games that it plays in a small fraction of a second."""
        raise NotImplementedError

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played | None:
        """Play boards. None leaves these particular ones to the next back end that accepts."""
        raise NotImplementedError

    def count(self, job: Job, seed: int, start: int, stop: int) -> Counts:
        """Deal some games of a run, play them, and return their totals."""
        pairs = job.config.setup.pairs
        boards = deal_boards(job.shuffles(seed), pairs, start, stop)
        return count_played(play(Job(job.config), boards, seed), pairs)


class PerfectAlone(Backend):
    """`perfect`, alone with no decoys: one SIMD pass over a board of any size."""

    def accepts(self, job: Job) -> bool:
        is_perfect = list(map(type, job.config.players)) == [Perfect]
        return is_perfect and not job.config.setup.decoys and job.flips is None

    def chunk(self, job: Job) -> int:
        if job.shuffle is None:
            return _CARDS_READ_PER_CHUNK // job.config.setup.cards
        return job.shuffles(0).chunk(_CARDS_DEALT_PER_CHUNK)

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played | None:
        """Hand the boards on if any has a decoy."""
        return perfect_alone.play(boards.faces(), job.config.max_moves)

    def count(self, job: Job, seed: int, start: int, stop: int) -> Counts:
        return perfect_alone.count(job.shuffles(seed), job.config.max_moves, start, stop)


class OnePass(Backend):
    """`perfect` and `optimal`, with decoys or in matches, for totals only: one SIMD pass.

    It needs a shuffle that deals boards in tiles: up to 256 cards, 96 if riffled, and never
    `random-sort`.
    """

    def accepts(self, job: Job) -> bool:
        policies, fits = job.config.policies, job.config.setup.pairs <= one_pass.MAX_PAIRS
        # Only players who forget nothing turn new cards in order.
        forget_nothing = bool(policies) and all(each.in_order for each in policies)
        return forget_nothing and fits and bool(job.shuffle and job.shuffles(0).tiles())

    def chunk(self, job: Job) -> int:
        return job.shuffles(0).chunk(_CARDS_DEALT_PER_CHUNK // (2 * job.config.setup.seats))

    def count(self, job: Job, seed: int, start: int, stop: int) -> Counts:
        tiles = job.shuffles(seed).tiles()
        assert tiles is not None
        return one_pass.count(job.config, tiles, start, stop)


class Lanes(Backend):
    """Players with a `Policy`, with pairs + decoys up to 127: a game in each SIMD lane.

    `lanes.alone` plays one seat where it has rules for the policy, and `lanes.matches` all else.
    """

    def accepts(self, job: Job) -> bool:
        """Leave `forgetful` alone on a large board to `PolicyAlone`, which is quicker there."""
        setup, policies = job.config.setup, job.config.policies
        if len(policies) == 1 and policies[0].loss and setup.cards > _MOST_FORGETFUL_CARDS:
            return False
        return bool(policies) and setup.pairs + setup.decoys <= MAX_FACES and job.flips is None

    def chunk(self, job: Job) -> int:
        return 2 * max(_scalar_games(job), LANES)

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played | None:
        """Hand on fewer than 24 boards, or boards given to `play` with over 127 faces."""
        encoded = boards.encoded()
        games, cards = encoded.codes.shape
        if games < _MIN_LANE_GAMES or cards - int(encoded.pairs.min()) > MAX_FACES:
            return None
        return play_in_lanes(job.config, encoded, seed)


class PolicyAlone(Backend):
    """`memoryless`, `limited` or `forgetful` alone, on any board: a game at a time."""

    def accepts(self, job: Job) -> bool:
        picks_at_random = [not policy.in_order for policy in job.config.policies]
        return picks_at_random == [True] and job.flips is None

    def chunk(self, job: Job) -> int:
        return max(1, 2 * _scalar_games(job))

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played:
        return play_alone(job.config, boards.encoded(), seed)


class FadingAlone(Backend):
    """`Fading` or `powerlaw` alone: in SIMD lanes up to 128 cards, and else a game at a time."""

    def accepts(self, job: Job) -> bool:
        return job.config.lifetimes is not None and job.flips is None

    def chunk(self, job: Job) -> int:
        return 4 * max(
            _scalar_games(job), 4 * LANES if job.config.setup.cards <= SMALL_BOARD else 1
        )

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played:
        config = job.config
        if config.setup.cards <= SMALL_BOARD:
            return play_in_lanes(config, boards.encoded(), seed)
        assert config.lifetimes is not None
        return fading_alone.play(config.lifetimes, boards.encoded(), config.max_moves, seed)


class StrategyAlone(Backend):
    """One `Strategy` alone: a game at a time, in a loop that is compiled around its functions."""

    def accepts(self, job: Job) -> bool:
        return list(map(type, job.config.players)) == [Strategy] and job.flips is None

    def chunk(self, job: Job) -> int:
        return max(1, 4 * _scalar_games(job))

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played:
        return strategy_alone.play(job.config, boards.encoded(), seed)


class Scalar(Backend):
    """Any built-in players and strategies, on any board, also for a log: a game at a time."""

    def accepts(self, job: Job) -> bool:
        return bool(job.config.compiled)  # It is empty if any player is written in Python.

    def chunk(self, job: Job) -> int:
        return max(1, _scalar_games(job))

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played:
        return scalar.play(job.config, boards.encoded(), seed, job.flips)


class InPython(Backend):
    """Any game with a player that is written in Python, or subclasses one of ours: flip by flip."""

    def accepts(self, job: Job) -> bool:
        return True

    def chunk(self, job: Job) -> int:
        return in_python.GAMES_PER_COPY

    def play(self, job: Job, boards: AnyBoards, seed: int) -> Played:
        return in_python.play(job.config, boards.encoded(), seed, job.flips)


BACKENDS = (
    PerfectAlone(),
    OnePass(),
    Lanes(),
    PolicyAlone(),
    FadingAlone(),
    StrategyAlone(),
    Scalar(),
    InPython(),
)
"""The fastest first."""


def backend_for(job: Job) -> Backend:
    """Return the first back end that accepts a job."""
    return next(backend for backend in BACKENDS if backend.accepts(job))


def play(job: Job, boards: AnyBoards, seed: int) -> Played:
    """Play boards, as games of the run from a seed, on the first back end that takes them."""
    attempts = (backend.play(job, boards, seed) for backend in BACKENDS if backend.accepts(job))
    return next(played for played in attempts if played is not None)


def _scalar_games(job: Job) -> int:
    """Estimate the games in a chunk of the scalar simulator, which may be less than one."""
    config = job.config
    players, cards = config.compiled, config.setup.cards
    policies = [player.policy(config.setup) for player in players]
    one_forgets_nothing = any(policy and policy.in_order for policy in policies)
    typical_moves = cards if one_forgets_nothing else cards**2 // 4 + cards
    cost = sum(player.move_cost(config.setup) for player in players)
    return _MOVES_PER_CHUNK // ((min(config.max_moves, typical_moves) + cards) * cost)
