"""A strategy's parameters reach its functions and its results, and compile nothing."""

import csv
import pickle
from pathlib import Path

import numpy as np
import pytest

from fastcore import cli, memory
from fastcore._core.compiler.jit import on_compile
from fastcore.errors import LimitError
from tests import strategies
from tests.memory.test_strategy import counts, guess, ignore


@pytest.fixture(scope="module")
def recent():
    return strategies.example()


def test_a_sweep_plays_and_records_each_value(recent):
    runs = memory.sweep([6], 20_000, players=map(recent.with_parameters, [1, 2, 3]), rng=1)
    for kept, run in enumerate(runs, 1):
        exact = memory.expected_moves(6, player=f"limited:{kept}")
        assert abs(run.mean - exact) < 4 * run.standard_error
        assert (run.player, run.parameters, run.label) == ("recent", (kept,), f"recent({kept})")
        assert run.summary()["parameter_0"] == kept
        assert f"recent({kept}) player" in repr(run)
    assert recent.parameters == (4,)


def test_no_value_key_or_length_of_mind_compiles_anything(recent):
    choose, observe = (function.py_func for function in recent.jitted)

    def play_all(one, other):
        memory.simulate(5, 9, player=one)
        memory.simulate_match(5, 9, players=[one, other, one])

    play_all(recent, recent)
    compiled = []
    with on_compile(lambda: compiled.append(1)):
        for mind in 3, None, lambda cards: cards:
            other = memory.Strategy(choose, observe, key="other", mind=mind, parameters=[2, 9])
            play_all(other, recent.with_parameters(1.5))
    assert not compiled


def sized(mind, view, rng):
    if len(mind) != view.parameters[-1] or len(view.parameters) != view.parameters[0]:
        return -1
    while True:
        position = rng.below(len(view.states))
        if position in view.hidden:
            return position


def test_each_seat_has_its_own_parameters_and_length_of_mind():
    settings = [(7, [2, 7]), (0, [3, 0.5, 0]), (1, [1])]
    players = [memory.Strategy(sized, ignore, key="k", mind=m, parameters=p) for m, p in settings]
    match = memory.simulate_match(5, 99, players=players, rng=1)
    assert counts(match) == counts(memory.simulate_match(5, 99, players=["memoryless"] * 3, rng=1))
    assert match.parameters == ((2, 7), (3, 0.5, 0), (1,))
    assert match.summary()["parameter_2_1"] == 0


def test_a_checkpoint_is_for_one_value(recent):
    memory.simulate(5, 50, player=recent, rng=1, checkpoint="run.json")
    with pytest.raises(ValueError, match=r"player_parameters \[\[4.0\]\], not \[\[3.0\]\]"):
        memory.simulate(5, 99, player=recent.with_parameters(3), checkpoint="run.json")
    resumed = memory.simulate(5, 99, player=recent.with_parameters([4.0]), checkpoint="run.json")
    assert resumed == memory.simulate(5, 99, player=recent, rng=1) == memory.load("run.json")


def test_a_sweep_has_a_checkpoint_for_each_value(recent):
    players = [recent.with_parameters([2] * 300 + [last]) for last in (0, 1)] + [recent]
    memory.sweep([5], 50, players=players, rng=1, checkpoint="folder")
    assert len(list(Path("folder").glob("*.json"))) == 3
    resumed = memory.sweep([5], 99, players=players[::-1], checkpoint="folder")
    assert resumed == memory.sweep([5], 99, players=players[::-1], rng=1)


@pytest.mark.parametrize("other", [2, "perfect"])
def test_the_runs_of_a_comparison_can_be_extended_alone(recent, other):
    players = [other if other == "perfect" else recent.with_parameters(other), recent]
    comparison = memory.compare(5, 50, players=players, rng=1)
    assert "minus recent(4)" in repr(comparison)
    for seat, (player, run) in enumerate(zip(players, comparison.simulations, strict=True)):
        run.save(f"{seat}.json")
        extended = memory.simulate(5, 99, player=player, checkpoint=f"{seat}.json")
        assert extended == memory.simulate(5, 99, player=player, rng=1)


def test_they_are_copied_and_travel_with_it(recent):
    values = np.array([2.0])
    strategy = recent.with_parameters(values)
    values[0] = 9
    assert pickle.loads(pickle.dumps(strategy)).parameters == (2,)


def test_they_cannot_be_written():
    def observe(mind, view, position, face):
        view.parameters[0] = 1

    with pytest.raises(ValueError, match="view is read-only"):
        memory.simulate(2, 1, player=memory.Strategy(guess, observe, key="k", parameters=0))


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ("4", TypeError, "a number or a list of them"),
        (None, TypeError, "a number or a list of them"),
        ([[1, 2]], TypeError, "a number or a list of them"),
        ([1, [2, 3]], TypeError, "a number or a list of them"),
        ([1j], TypeError, "a number or a list of them"),
        ([1, np.nan], ValueError, "must be finite"),
        (np.zeros(10**5 + 1), LimitError, "the length of parameters"),
    ],
)
def test_refusals(recent, values, error, message):
    with pytest.raises(error, match=message):
        recent.with_parameters(values)


def test_on_the_command_line(recent):
    Path("recent.py").write_text(strategies.example_source())
    players = "perfect,recent.py:player:1..2:0.1..0.3..0.1,recent.py:player"
    assert cli.main(f"memory sweep 5 99 --players {players} --seed 1 -o out.csv".split()) == 0
    rows = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    values = [(f"{kept}.0", spare) for kept in (1, 2) for spare in ("0.1", "0.2", "0.3")]
    assert [(row["parameter_0"], row["parameter_1"]) for row in rows] == [
        ("", ""),
        *values,
        ("4.0", ""),
    ]
    assert rows[4]["player"] == "recent.py:player:2:0.1"
    run = memory.simulate(5, 99, player=recent.with_parameters(2), rng=1)
    assert float(rows[4]["mean"]) == run.mean


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate --player recent.py:player:four", "must be numbers, with colons"),
        ("simulate --player recent.py:player:", "must be numbers, with colons"),
        ("simulate --player recent.py:player:1 -o recent.py", "the code"),
        ("simulate --player recent.py:other:1", "is no Strategy"),
        ("sweep 4 --players recent.py:player:3..1", "must rise"),
        ("sweep 4 --players recent.py:player:0..1..1e-9", "at most 1,000 values"),
        ("sweep 4 --players recent.py:player:nan..1", "must rise"),
    ],
)
def test_faults_on_the_command_line(command, message, capsys):
    Path("recent.py").write_text(f"{strategies.example_source()}other = memory.Perfect()")
    assert cli.main(["memory", *command.split()]) == 2
    assert message in capsys.readouterr().err
