import json
import math
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from fastcore import memory
from fastcore.errors import FormatError
from fastcore.memory._simulation.run import Run
from tests.montecarlo.test_checkpoints import SAMPLES, SAVED, interrupt_at
from tests.processes import start

CAP = 10**9
TESTS = [2**power * eighths for power in range(7, 20) for eighths in range(8, 16)]
CALLS = [
    (memory.simulate, {}, "standard_error"),
    (memory.simulate, {"player": "forgetful:4", "decoys": 1}, "standard_error"),
    (memory.simulate_match, {"players": ["limited:3", "perfect"]}, "lead_error"),
    (memory.compare, {"players": ["limited:3", "perfect"]}, "standard_error"),
]


@pytest.fixture
def starts(monkeypatch):
    """The first game of each chunk that is played."""
    seen, counts = [], Run.counts

    def spy(run, seed, first, stop):
        seen.append(first)
        return counts(run, seed, first, stop)

    monkeypatch.setattr(Run, "counts", spy)
    return seen


@pytest.mark.parametrize(("function", "options", "error"), CALLS)
def test_a_run_is_the_first_plain_run_of_the_series_that_is_precise(function, options, error):
    plain = (function(6, games, rng=1, **options) for games in TESTS)
    expected = next(run for run in plain if getattr(run, error) <= 0.012)
    assert expected.games > TESTS[0]
    with ThreadPoolExecutor(3) as pool:
        for where in {"workers": 1}, {"workers": 2}, {"executor": pool}:
            run = function(6, CAP, precision=0.012, rng=1, **options, **where)
            assert (run, run.reached_precision) == (expected, True)
    assert (expected.precision, expected.reached_precision) == (None, None)


@pytest.mark.parametrize("chunk", [100, 1024, 10**8])
def test_the_size_of_a_chunk_changes_nothing(chunk, monkeypatch):
    expected = memory.simulate(8, CAP, precision=0.005, rng=1)
    monkeypatch.setattr(Run, "chunk", lambda run: chunk)
    assert memory.simulate(8, CAP, precision=0.005, rng=1) == expected


@pytest.mark.slow
def test_the_interval_covers_the_exact_mean_95_times_in_100():
    exact = memory.expected_moves(8)
    runs = [memory.simulate(8, CAP, precision=0.015, rng=seed, workers=1) for seed in range(1000)]
    assert len({run.games for run in runs}) > 1

    def is_calibrated(intervals):
        return abs(sum(low < exact < high for low, high in intervals) - 950) < 21  # 3 sigma.

    assert is_calibrated(run.confidence_interval() for run in runs)
    # The planted fault: each game counted twice, which shrinks the error and adds nothing.
    twice = (memory.Simulation(run.record.plus(run.games, run.record.counts)) for run in runs)
    assert not is_calibrated(run.confidence_interval() for run in twice)


@pytest.mark.parametrize(("function", "options", "error"), CALLS)
@pytest.mark.parametrize("cap", [1, 5000])
def test_a_run_that_meets_its_cap_says_so(function, options, error, cap):
    run = function(6, cap, precision=1e-4, rng=1, **options)
    assert run == function(6, cap, rng=1, **options)
    assert run.reached_precision is run.summary()["reached_precision"] is False
    assert "precision 0.0001 not reached" in repr(run)


def test_a_match_shows_the_lead_that_it_stopped_on():
    options = {"players": ["perfect", "memoryless"], "rng": 1}
    run = memory.simulate_match(4, CAP, precision=0.1, **options)
    assert f"; lead {run.lead:.4f} ± {run.lead_error:.4f}, seed 1)" in repr(run)
    assert "lead" not in repr(memory.simulate_match(4, run.games, **options))
    assert "cut off" in repr(memory.simulate_match(4, CAP, precision=0.1, max_moves=4, **options))


def test_a_cap_between_two_tests_may_be_precise_enough():
    run = memory.simulate(8, 500, precision=0.1, rng=1)
    assert (run.games, run.reached_precision, "not reached" in repr(run)) == (500, True, False)


def test_a_game_that_is_cut_off_ends_the_run_at_the_next_test():
    options = {"player": "memoryless", "max_moves": 60, "rng": 1}
    run = memory.simulate(4, CAP, precision=1e-4, checkpoint=SAVED, **options)
    before = TESTS[TESTS.index(run.games) - 1]
    assert memory.simulate(4, before, **options).unfinished == 0 < run.unfinished
    assert run.reached_precision is False
    assert memory.simulate(4, CAP, precision=1e-4, checkpoint=SAVED, **options) == run


def test_games_that_are_all_alike_go_on_until_one_exception_would_not_matter():
    assert memory.simulate(1, CAP, precision=0.1).games == 1024
    assert memory.simulate(1, CAP, precision=1e-4).games == 10_240


def test_a_killed_run_resumes_to_the_same_result(starts):
    code = """
import time
from fastcore import memory
from fastcore.montecarlo import _saving
_saving._SECONDS_BETWEEN_SAVES = 0
def progress(done, total):
    if done > 10**5:
        print("running", flush=True)
        time.sleep(60)
memory.simulate(8, 10**9, precision=0.001, rng=1, checkpoint="run.json", progress=progress)
"""
    with start("-c", code) as process:
        try:
            assert process.stdout.readline() == "running\n", process.stderr.read()
        finally:
            process.send_signal(signal.SIGKILL)
    saved = memory.load(SAVED).games
    resumed = memory.simulate(8, CAP, precision=0.001, checkpoint=SAVED)
    assert min(starts) == saved > 10**5
    assert resumed == memory.simulate(8, CAP, precision=0.001, rng=1) == memory.load(SAVED)


@pytest.mark.parametrize(
    ("earlier", "goes_on"),
    [
        ({"games": 777}, True),
        ({"games": 5001}, False),
        ({"games": 10**5}, False),
        ({"games": 5001, "precision": 0.001}, True),
        ({"games": CAP, "precision": 0.01}, True),
        ({"games": CAP, "precision": 0.002}, False),
    ],
)
def test_any_checkpoint_gives_the_same_result_and_loses_nothing(earlier, goes_on, starts):
    expected = memory.simulate(8, CAP, precision=0.005, rng=1, workers=1)
    saved = memory.simulate(8, **earlier, rng=1, checkpoint=SAVED, workers=1)
    starts.clear()
    assert memory.simulate(8, CAP, precision=0.005, checkpoint=SAVED) == expected
    assert min(starts) == (saved.games if goes_on else 0)
    assert memory.load(SAVED) == max(saved, expected, key=lambda run: run.games)


def test_a_finished_run_is_not_played_again(starts):
    (run := memory.simulate(8, CAP, precision=0.005, workers=1)).save(SAVED)
    starts.clear()
    assert (memory.simulate(8, CAP, precision=0.005, checkpoint=SAVED), starts) == (run, [])


def test_a_plain_extension_does_not_hide_a_test_that_passed():
    expected = memory.simulate(8, CAP, precision=0.005, rng=1)
    memory.simulate(8, CAP, precision=0.01, rng=1, checkpoint=SAVED)
    memory.simulate(8, 10**5, checkpoint=SAVED)
    assert memory.simulate(8, CAP, precision=0.005, checkpoint=SAVED) == expected


@pytest.mark.parametrize("name", ["result-v1.json", "precision-v1.json"])
@pytest.mark.parametrize("precision", [0.01, 0.002])
def test_the_stored_samples_serve_as_checkpoints(name, precision):
    SAVED.write_bytes((SAMPLES / name).read_bytes())
    resumed = memory.simulate(8, CAP, precision=precision, checkpoint=SAVED)
    assert resumed == memory.simulate(8, CAP, precision=precision, rng=2026)


def test_a_damaged_note_of_the_tests_is_named():
    stored = json.loads((SAMPLES / "precision-v1.json").read_text())
    SAVED.write_text(json.dumps(stored | {"least_error": "small"}))
    with pytest.raises(FormatError, match="least_error"):
        memory.load(SAVED)


def test_a_log_holds_just_the_games_of_the_result():
    run = memory.simulate(3, 10**7, precision=0.015, log="log")
    assert run == memory.simulate(3, 10**7, precision=0.015, rng=run.seed)
    assert len(Path("log").read_text().splitlines()) == run.games > 1024


def test_progress_forecasts_the_end():
    calls = []
    run = memory.simulate(8, CAP, precision=0.002, rng=1, progress=lambda *c: calls.append(c))
    assert calls[-1] == (run.games, run.games)
    assert all(done < total < 1.5 * run.games for done, total in calls[1:-1])


def test_each_run_of_a_sweep_stops_on_its_own_and_resumes():
    options = {"precision": 0.01, "rng": 1}
    with pytest.raises(KeyboardInterrupt):
        memory.sweep([2, 8], CAP, checkpoint="sweep", progress=interrupt_at(1.5 * CAP), **options)
    runs = memory.sweep([2, 8], CAP, checkpoint="sweep", **options)
    assert runs == [memory.simulate(pairs, CAP, **options) for pairs in (2, 8)]
    assert runs[0].games < runs[1].games


@pytest.mark.parametrize("bad", [0, -1, math.nan, math.inf, True, "0.1", 10**400, np.ones(2)])
def test_a_bad_precision_is_refused(bad):
    with pytest.raises((TypeError, ValueError), match="precision must be"):
        memory.simulate(8, 100, precision=bad)
