import errno
import json
import multiprocessing
import os
import random
import signal
import time
from pathlib import Path

import pytest

from fastcore import memory
from fastcore._core import files
from fastcore.errors import FormatError
from tests.memory.test_players import Guesser
from tests.processes import python, start

SAMPLES = Path(__file__).parent.parent / "samples"
SAVED = Path("run.json")


def interrupt_at(games):
    def progress(done, total):
        if done >= games:
            raise KeyboardInterrupt

    return progress


@pytest.mark.slow
def test_a_run_killed_at_20_random_moments_ends_like_an_unbroken_one():
    code = """
from fastcore import memory
from fastcore.montecarlo import _saving
_saving._SECONDS_BETWEEN_SAVES = 0  # So that many kills land in the middle of a write.
said = []
def progress(done, total):
    said or said.append(print("running", flush=True))
memory.simulate(8, 10**14, checkpoint="run.json", progress=progress)
"""
    rng, counts = random.Random(1), []
    for _ in range(20):
        with start("-c", code) as process:
            try:
                assert process.stdout.readline() == "running\n", process.stderr.read()
                time.sleep(rng.uniform(0, 0.04))
            finally:
                process.send_signal(signal.SIGKILL)
        counts.append(memory.load(SAVED).games)
    assert counts == sorted(set(counts))
    ended = memory.simulate(8, counts[-1] + 12_345, checkpoint=SAVED)
    assert ended == memory.simulate(8, ended.games, rng=ended.seed) == memory.load(SAVED)
    assert list(Path().iterdir()) == [SAVED]


def test_ctrl_c_saves_the_finished_prefix():
    with pytest.raises(KeyboardInterrupt):
        memory.simulate(8, 10**8, checkpoint=SAVED, progress=interrupt_at(2**22))
    part = memory.load(SAVED)
    assert part == memory.simulate(8, 2**22, rng=part.seed)


def test_a_saved_match_is_extended_from_any_length():
    options = {"players": ["forgetful:3", "lstm"], "decoys": 1}
    memory.simulate_match(5, 777, rng=4, **options).save(SAVED)
    longer = memory.simulate_match(5, 5000, checkpoint=SAVED, **options)
    assert longer == memory.simulate_match(5, 5000, rng=4, **options) == memory.load(SAVED)
    assert longer == memory.simulate_match(5, 5000, players=longer.players, decoys=1, rng=4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pairs": 9}, "pairs 8, not 9"),
        ({"rng": 2}, "seed 1, not 2"),
        ({"player": "limited:4"}, "players"),
        ({"shuffle": "naive"}, "shuffle"),
        ({"max_moves": 12}, "max_moves"),
        ({"log": "log"}, "do not combine"),
        ({"games": 999}, "more than the 999"),
        ({"player": Guesser()}, "players"),
    ],
)
def test_another_run_is_refused_and_leaves_the_file_alone(change, message):
    memory.simulate(8, 1000, rng=1, checkpoint=SAVED)
    before = SAVED.read_bytes()
    with pytest.raises(ValueError, match=message):
        memory.simulate(**{"pairs": 8, "games": 2000, "checkpoint": SAVED, **change})
    assert (SAVED.read_bytes(), list(Path().iterdir())) == (before, [SAVED])


@pytest.mark.slow
def test_a_full_disk_leaves_the_last_checkpoint_whole(monkeypatch):
    last = memory.simulate(8, 1000, checkpoint=SAVED)
    code = """
import resource, signal
from fastcore import memory
memory.simulate(8, 10)
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
try:
    memory.simulate(8, 10**7, checkpoint="run.json")
except OSError as error:
    print(error.errno, error.filename)
"""
    assert python(code) == f"{errno.EFBIG} run.json"
    assert (memory.load(SAVED), list(Path().iterdir())) == (last, [SAVED])


@pytest.mark.slow
def test_a_second_writer_is_refused_here_and_in_another_process():
    command = ["memory", "simulate", "8", "9", "--checkpoint", "run.json"]
    code = f"from fastcore import cli; print(cli.main({command}))"
    with files.locked(SAVED):
        with pytest.raises(BlockingIOError, match="another run"):
            memory.simulate(8, 9, checkpoint=SAVED)
        assert python(code) == "2"
    assert python(code).endswith("0")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_worker_does_not_keep_the_lock_of_a_killed_run():
    code = """
import os, pathlib, time
from fastcore._core import files
with files.locked(pathlib.Path("run.json")):
    if child := os.fork():
        print(child, flush=True)
    time.sleep(60)
"""
    with start("-c", code) as process:
        child = int(process.stdout.readline())
        try:
            process.kill()
            process.wait()
            assert memory.simulate(8, 9, checkpoint=SAVED).games == 9
        finally:
            os.kill(child, signal.SIGKILL)


def test_a_sweep_resumes_with_its_seed():
    options = {"players": ["perfect", "limited:2"], "checkpoint": "sweep"}
    with pytest.raises(KeyboardInterrupt):
        memory.sweep([3, 4], 1000, progress=interrupt_at(2000), **options)
    assert len(list(Path("sweep").iterdir())) == 2
    runs = memory.sweep([3, 4], 1500, **options)
    assert runs == memory.sweep([3, 4], 1500, players=options["players"], rng=runs[0].seed)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-30], "damaged"),
        (lambda text: text.replace('"samples": 1000', '"samples": 1001'), "checksum"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer.*upgrade"),
        (lambda text: text.replace('"seed"', '"need"'), "'seed' is missing"),
        (lambda text: "[]", "not a saved run"),
        (lambda text: "", "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_kept(damage, message):
    memory.simulate(8, 1000).save(SAVED)
    SAVED.write_text(damaged := damage(SAVED.read_text()))
    for call in lambda: memory.load(SAVED), lambda: memory.simulate(8, 2000, checkpoint=SAVED):
        with pytest.raises(FormatError, match=message):
            call()
    assert SAVED.read_text() == damaged


def test_a_file_that_an_editor_saved_again_still_opens():
    (result := memory.simulate(8, 1000)).save(SAVED)
    text = json.dumps(json.loads(SAVED.read_text()), indent=4, sort_keys=True)
    SAVED.write_text(text, "utf-8-sig", newline="\r\n")
    assert memory.load(SAVED) == result


def test_the_stored_samples_open_and_repeat():
    assert memory.load(SAMPLES / "result-v1.json") == memory.simulate(8, 10**5, rng=2026)
    players = ["forgetful:6", "limited:4", "memoryless"]
    assert memory.load(SAMPLES / "match-v1.json") == memory.simulate_match(
        6, 1000, players=players, decoys=1, rng=2026
    )
    SAVED.write_bytes((SAMPLES / "checkpoint-v1.json").read_bytes())
    assert memory.simulate(8, 5 * 10**6, checkpoint=SAVED) == memory.simulate(
        8, 5 * 10**6, rng=2026
    )


def test_a_checkpoint_under_another_format_s_suffix_still_resumes():
    Path("run.csv").write_bytes((SAMPLES / "result-v1.json").read_bytes())
    assert memory.simulate(8, 10**6, checkpoint="run.csv") == memory.load("run.csv")
