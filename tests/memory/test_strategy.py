"""A strategy is shown what a player in Python is, and is kept from all else."""

import copy
import json
import multiprocessing
import pickle
import re
import runpy
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
from distributed import Client

from fastcore import cli, memory
from fastcore.errors import LimitError
from tests import strategies
from tests.montecarlo.test_checkpoints import SAMPLES
from tests.naive import stream
from tests.tiers import slow


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("strategy") / "recent.py"
    path.write_text((SAMPLES / "recent.py").read_text())
    return path


@pytest.fixture(scope="module")
def recent(file):
    """The example in the manual of the release, which draws its words as `limited:4` does."""
    return runpy.run_path(file)["player"]


def counts(run):
    return {name: cells.tolist() for name, cells in run.record.counts.items()}


def ignore(mind, view, position, face):
    pass


def guess(mind, view, rng):
    while True:
        position = rng.below(len(view.states))
        if view.states[position] == 0:
            return position


def test_the_example_has_the_exact_mean_of_limited_4(recent):
    run = memory.simulate(8, 10**6, player=recent, rng=1)
    assert abs(run.mean - 14.35109) < 4 * run.standard_error < abs(run.mean - 14.37)
    assert run.player == "recent-4"


@pytest.mark.parametrize("workers", [1, 2, 5])
@pytest.mark.parametrize(("pairs", "decoys"), [(1, 0), (8, 0), (6, 3), (130, 1)])
def test_it_plays_the_games_of_limited_4_on_any_threads(
    recent, pairs, decoys, workers, monkeypatch
):
    monkeypatch.setattr("fastcore.memory._backends.choice._MOVES_PER_CHUNK", 2**14)
    options = {"decoys": decoys, "rng": 2**64 - 1, "workers": workers}
    ours, theirs = (memory.simulate(pairs, 99, player=p, **options) for p in (recent, "limited:4"))
    assert counts(ours) == counts(theirs)


class Leftmost:
    def reset(self, view): ...

    def observe(self, flip): ...

    def choose(self, view, rng):
        return view.hidden[0] if view.first is None else rng.choice(view.hidden)


@pytest.mark.parametrize(
    "seats",
    [[None, None], ["optimal", None], slow([None, "lstm", None]), [Leftmost(), None, "perfect"]],
)
def test_in_matches_with_any_player(recent, seats):
    ours, theirs = (
        memory.simulate_match(6, 70, players=[seat or p for seat in seats], rng=1)
        for p in (recent, "limited:4")
    )
    assert counts(ours) == counts(theirs)


@pytest.mark.slow
def test_two_strategies_with_one_key_are_two_players(recent):
    guesser = memory.Strategy(guess, ignore, key=recent.key)
    ours = memory.simulate_match(6, 99, players=[guesser, recent], rng=1)
    theirs = memory.simulate_match(6, 99, players=["memoryless", "limited:4"], rng=1)
    assert counts(ours) == counts(theirs)


def test_in_sweeps_play_logs_and_checkpoints(recent):
    def everything(player, folder):
        memory.sweep([3, 4], 50, players=[player], rng=1, checkpoint=folder)
        runs = memory.sweep([3, 4], 99, players=[player], checkpoint=folder)
        memory.simulate(4, 9, player=player, rng=1, log=f"{folder}.log")
        flips = [json.loads(line)["flips"] for line in Path(f"{folder}.log").read_text().split()]
        moves = memory.play(memory.deal(5, 30, rng=1) * 7, player=player, first=3, rng=1)
        return list(map(counts, runs)), flips, moves.tolist()

    assert everything(recent, "ours") == everything("limited:4", "theirs")


@pytest.mark.slow
def test_no_copy_compiles_it_again(recent):
    memory.sweep([2, 3], 9, players=[recent])
    assert strategies.compilations_in(pickle.loads(pickle.dumps(recent))) == 0
    assert strategies.compilations_in(copy.deepcopy(recent)) == 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        _, again = (pool.submit(strategies.compilations_in, recent).result() for _ in range(2))
        assert again == 0
        run = memory.simulate(8, 999, player=recent, rng=1, executor=pool)
    assert counts(run) == counts(memory.simulate(8, 999, player="limited:4", rng=1))


@pytest.mark.slow
def test_on_dask_with_a_lambda_and_a_closure():
    def make(cards):
        def choose(mind, view, rng):
            return guess(mind, view, rng) if len(mind) == cards + 1 else -1

        return memory.Strategy(choose, lambda m, v, p, f: None, key="k", mind=lambda n: n + 1)

    options = {"host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=1, threads_per_worker=2, **options) as client:
        run = memory.simulate(3, 999, player=make(6), rng=1, executor=client)
    assert counts(run) == counts(memory.simulate(3, 999, player="memoryless", rng=1))


def fold(total, view, position, face):
    for number in position, face, view.first, view.seat, view.pairs_left:
        total = (total * 31 + number + 1) % 1_000_003
    for array in view.states, view.faces, view.scores:
        for number in array:
            total = (total * 31 + number + 1) % 1_000_003
    return total


def note(mind, view, position, face):
    mind[0] = fold(mind[0], view, position, face)


def by_hash(mind, view, rng):
    """Its choice hangs on all that it was ever shown."""
    hidden = np.flatnonzero(view.states == 0)
    mind[0] = fold(mind[0], view, int(rng.uniform() * 1000), 0)
    return hidden[mind[0] % len(hidden)]


class Seen:
    """A view, worked out from the board and the documented rules."""

    def __init__(self, board, seats):
        self.board, self.states, self.scores = board, np.zeros(len(board), int), [0] * seats
        self.first, self.seat, self.pairs_left = -1, 0, len(board) - len(set(board))

    @property
    def faces(self):
        return np.where(self.states == 0, -1, self.board)


class Draws:
    def __init__(self, *sample):
        self.sample, self.drawn = sample, 0

    def uniform(self):
        low, high = (stream.word(*self.sample, self.drawn + i) for i in (0, 1))
        self.drawn += 2
        return ((high << 32 | low) >> 11) / 2**53


def match_by_hand(board, seats, seed, game):
    view, minds, moves = Seen(board, seats), [[0] for _ in range(seats)], 0
    draws = [Draws(seed, game, 256 + seat) for seat in range(seats)]
    while view.pairs_left:
        for _ in range(2):
            position = by_hash(minds[view.seat], view, draws[view.seat])
            view.states[position] = 1
            view.first = position if view.first < 0 else view.first
            for mind in minds:
                note(mind, view, position, board[position])
        is_pair = int(board[view.first] == board[position])
        view.states[[view.first, position]] = 2 * is_pair
        view.scores[view.seat] += is_pair
        view.first, view.seat = -1, (view.seat + 1 - is_pair) % seats
        view.pairs_left, moves = view.pairs_left - is_pair, moves + 1
    return moves


@pytest.mark.parametrize("in_python", [False, slow(True)])
def test_it_is_shown_the_table_and_no_hidden_face(in_python):
    kind = type("Mine", (memory.Strategy,), {}) if in_python else memory.Strategy
    run = memory.simulate_match(3, 40, players=[kind(by_hash, note, key="k")] * 3, decoys=1, rng=5)
    boards = memory.deal(3, 40, decoys=1, rng=5).tolist()
    moves = [match_by_hand(board, 3, 5, game) for game, board in enumerate(boards)]
    assert run.histogram.tolist() == np.bincount(moves).tolist()
    assert run.players == ("k",) * 3


@pytest.mark.slow
def test_alone_it_is_shown_the_same():
    boards = memory.deal(3, 40, decoys=1, rng=5)
    moves = memory.play(boards, player=memory.Strategy(by_hash, note, key="k"), rng=5)
    by_hand = [match_by_hand(board, 1, 5, game) for game, board in enumerate(boards.tolist())]
    assert moves.tolist() == by_hand


@pytest.mark.parametrize("moves_at_once", [1, 3])
def test_alone_it_resumes_a_game_and_is_cut_off(recent, moves_at_once, monkeypatch):
    monkeypatch.setattr("fastcore._run.cancellation._MOST_ITERATIONS", moves_at_once)
    options = {"max_moves": 15, "decoys": 1, "rng": 1}
    ours, theirs = (memory.simulate(8, 200, player=p, **options) for p in (recent, "limited:4"))
    assert counts(ours) == counts(theirs)
    assert 0 < ours.histogram.sum() < 200


@pytest.mark.slow
def test_alone_an_array_that_observe_returns_is_freed():
    strategy = memory.Strategy(guess, lambda mind, view, position, face: np.zeros(999), key="k")
    memory.simulate(4, 1, player=strategy)
    tracemalloc.start()
    memory.simulate(4, 100, player=strategy)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100 * 999 * 8


def write_face(mind, view, position, face):
    view.faces[position] = 0


def write_score(mind, view, position, face):
    view.scores.fill(9)


def add_to_scores(mind, view, position, face):
    scores = view.scores
    scores += 1


def write_first(mind, view, position, face):
    view.first = 0


def peek(mind, view, position, face):
    mind[0] = view.board[0]


def open_a_file(mind, view, position, face):
    mind[0] = 1
    Path("notes").touch()


def call_a_helper(mind, view, position, face):
    open_a_file(mind, view, position, face)


def use_an_import(mind, view, position, face):
    import os

    mind[0] = os.getpid()


@pytest.mark.parametrize(
    ("observe", "line"),
    [
        (write_face, "view.faces[position] = 0"),
        (write_score, "view.scores.fill(9)"),
        (add_to_scores, "scores += 1"),
        (write_first, "view.first = 0"),
        (peek, "view.board[0]"),
        (open_a_file, 'Path("notes").touch()'),
        (call_a_helper, 'Path("notes").touch()'),
        (use_an_import, "import os"),
    ],
)
def test_what_cannot_be_compiled_is_shown_briefly(observe, line):
    with pytest.raises(ValueError, match="observe of the strategy k cannot be compiled") as caught:
        memory.simulate(2, 1, player=memory.Strategy(guess, observe, key="k"))
    message = str(caught.value)
    assert line in message
    assert "view is read-only" in message
    assert not re.search("NoneType|Resolution| at 0x", message)
    assert len(message) < 450 + len(__file__)


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (
            lambda mind, view, rng: rng.integers(8),
            r"'integers' of type rng \(.*below, uniform, normal, exponential and choice",
        ),
        (lambda mind, view, rng: view.state[0], r"'state' of type view \(.*has states, faces"),
    ],
)
def test_a_wrong_name_is_answered_with_the_right_ones(choose, message):
    with pytest.raises(ValueError, match=message):
        memory.simulate(2, 1, player=memory.Strategy(choose, ignore, key="k"))


@pytest.mark.parametrize(
    "choose", [lambda mind, view, rng: 0.5, lambda mind, view, rng: 0 if mind[0] else None]
)
def test_a_choice_must_be_an_integer(choose):
    with pytest.raises(ValueError, match="must return an integer on every path"):
        memory.simulate(2, 1, player=memory.Strategy(choose, ignore, key="k"))


def scripted(mind, view, rng):
    """The length of its mind says how it goes wrong."""
    mind[0] += 1
    return [-1, 4, 2**62, 0, (mind[0] - 1) % 2][len(mind) - 1]


@pytest.mark.parametrize("script", [slow(1), 2, slow(3), slow(4), slow(5)])
def test_an_illegal_flip_raises_as_for_a_player_in_python(script):
    class Cheat:
        key = "cheat"
        observe = Leftmost.observe

        def reset(self, view):
            self.mind = [0] * script

        def choose(self, view, rng):
            return scripted(self.mind, view, rng)

    strategy, boards = memory.Strategy(scripted, ignore, key="cheat", mind=script), [[0, 0, 1, 1]]
    with pytest.raises(ValueError, match="cheat made an illegal flip in game 7") as theirs:
        memory.play(boards, player=Cheat(), first=7)
    with pytest.raises(ValueError, match=re.escape(str(theirs.value))):
        memory.play(boards, player=strategy, first=7)
    with pytest.raises(ValueError, match="cheat made an illegal flip in game"):
        memory.simulate(2, 10**7, player=strategy, rng=1, workers=2)
    with pytest.raises(ValueError, match="cheat made an illegal flip in game") as alone:
        memory.simulate(2, 30, player=strategy, rng=1)
    with pytest.raises(ValueError, match=re.escape(str(alone.value))):
        memory.simulate(2, 30, player=strategy, rng=1, log="scalar.jsonl")


@numba.njit
def overrun(mind):
    mind[len(mind)] = 1


@pytest.mark.parametrize(
    "observe",
    [
        lambda mind, view, position, face: mind[len(mind)],
        lambda mind, view, position, face: view.faces[-len(view.faces) - 1],
        numba.njit(lambda mind, view, position, face: view.scores[10**12], boundscheck=False),
        lambda mind, view, position, face: overrun(mind),
        lambda mind, view, position, face: strategies.overrun(mind),
    ],
    ids=["mind", "view", "jitted", "in a helper", "in another module"],
)
@pytest.mark.slow
def test_an_index_out_of_range_raises(observe):
    players = [
        memory.Strategy(guess, ignore, key="sound"),
        memory.Strategy(guess, observe, key="k"),
    ]
    with pytest.raises(IndexError, match="raised by observe of the player k in game 0"):
        memory.simulate_match(2, 10**7, players=players, workers=2)
    with pytest.raises(IndexError, match="raised by observe of the player k in game 0"):
        memory.simulate(2, 10**7, player=players[1], workers=2)


@pytest.mark.parametrize(
    "observe",
    [
        lambda mind, view, position, face: view.scores.flat[99],
        lambda mind, view, position, face: np.lib.stride_tricks.as_strided(mind, (99,), (8,)),
    ],
)
def test_ways_round_the_checks_are_refused(observe):
    with pytest.raises(ValueError, match="it is not checked .* lambda mind"):
        memory.simulate(2, 1, player=memory.Strategy(guess, observe, key="k"))


def test_a_copy_takes_no_game_with_it(recent):
    game, playing = memory.Game(4, rng=1), copy.deepcopy(recent)
    playing.reset(game.view, rng=1)
    twin = pickle.loads(pickle.dumps(playing))
    with pytest.raises(AttributeError):
        twin.choose(game.view)
    twin.reset(game.view, rng=1)
    assert twin.choose(game.view) == playing.choose(game.view)


def test_a_sweep_gives_no_player_the_checkpoint_of_another(recent):
    namesake = memory.Strategy(guess, ignore, key=recent.key)
    with pytest.raises(ValueError, match="two have 'recent-4'"):
        memory.sweep([3], 9, players=[recent, namesake], checkpoint="folder")
    assert not Path("folder").exists()
    once, again = memory.sweep([3], 9, players=[recent] * 2, checkpoint="folder")
    assert once == again


def test_an_error_in_observe_is_blamed_on_it_beside_a_player_in_python():
    strategy = memory.Strategy(guess, lambda mind, view, position, face: mind[99], key="k")
    for players in [strategy, Leftmost()], [Leftmost(), strategy]:
        with pytest.raises(IndexError, match="raised by observe of the player k"):
            memory.simulate_match(3, 1, players=players, rng=1)


@pytest.mark.slow
def test_its_own_error_comes_through():
    def choose(mind, view, rng):
        if view.pairs_left == 1:
            raise KeyError("left", view.pairs_left)
        return guess(mind, view, rng)

    strategy = memory.Strategy(choose, ignore, key="k")
    for other in "memoryless", Leftmost():
        with pytest.raises(KeyError, match="raised by choose of the player k in game") as caught:
            memory.simulate_match(3, 99, players=[other, strategy], rng=1)
        assert caught.value.args == ("left", 1)
    with pytest.raises(KeyError, match="raised by choose of the player k in game 0") as caught:
        memory.simulate(3, 99, player=strategy, rng=1)
    assert caught.value.args == ("left", 1)


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        ((None, ignore), {}, TypeError, "choose must be a plain or @njit function"),
        ((ignore, guess), {}, TypeError, r"choose .* \(mind, view, rng\), not of"),
        ((guess, ignore), {"key": None}, TypeError, "key must be text"),
        ((guess, ignore), {"key": ""}, ValueError, "key must be a printable name"),
        ((guess, ignore), {"mind": -1}, ValueError, "mind must be at least 0"),
        ((guess, ignore), {"mind": 10**12}, LimitError, "mind is"),
        ((guess, ignore), {"mind": lambda cards: 0.5}, ValueError, r"mind\(4\) must be a whole"),
    ],
)
def test_refusals(arguments, options, error, message):
    with pytest.raises(error, match=message):
        memory.simulate(2, 1, player=memory.Strategy(*arguments, **{"key": "k", **options}))


@pytest.mark.parametrize(
    "command",
    [
        "simulate 4 99 --player {}",
        "match 4 99 --players perfect,{}",
        "sweep 3,4 99 --players {}",
        "play 3 --pause 0 --watch {0},{0}",
    ],
)
def test_on_the_command_line(command, file, capsys):
    numbers = []
    for name in f"{file}:player", "limited:4":
        assert cli.main(["memory", *command.format(name).split(), "--seed", "1"]) == 0
        out = capsys.readouterr().out.replace(name, "")
        numbers.append(re.findall(r"\d+", out.partition("exact")[0]))
    assert numbers[0] == numbers[1] != []


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("absent.py:player", "", "absent.py: No such file"),
        ("a.py:player", "x = 1", "a.py has no player"),
        ("b.py:x", "x = 1", "must be a Strategy or a player, not 1"),
        ("c.py:x", "x = (", "cannot load c.py:x: SyntaxError"),
        (
            "d.py:x",
            "from fastcore import memory\n"
            "x = memory.Strategy(lambda m, v, r: m[99], lambda m, v, p, f: 0, key='k')",
            "choose of the player k in game 0 raised IndexError",
        ),
    ],
)
def test_a_faulty_file_is_bad_input(name, source, message, capsys):
    if source:
        Path(name.partition(":")[0]).write_text(source)
    assert cli.main(["memory", "simulate", "2", "1", "--player", name]) == 2
    assert message in capsys.readouterr().err
