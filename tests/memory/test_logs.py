"""A game log loses no game, and shows its names to nobody new."""

import json
import os
import pty
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from fastcore import cli, memory
from fastcore._core import files
from fastcore.errors import BackupWarning
from tests.processes import ROOT, start
from tests.tiers import slow

LOG = Path("log")
PLAY = ["memory", "play", "3", "--seed", "1", "--pause", "0", "--log", "log"]


def flips():
    return [json.loads(line)["flips"] for line in LOG.read_text().splitlines()]


def read_until(descriptor, text):
    seen = b""
    while text not in seen:
        seen += os.read(descriptor, 4096) or pytest.fail(seen.decode())


def test_a_busy_log_is_refused_before_the_game(capsys, monkeypatch):
    monkeypatch.setattr("fastcore.memory._game.logs._SECONDS_TO_WAIT", 0.1)
    with files.locked(LOG):
        assert cli.main([*PLAY, "--watch", "perfect"]) == 2
    assert capsys.readouterr() == ("", "fastcore: log: another run is writing to this file\n")


def test_a_game_waits_for_a_log_that_has_become_busy():
    with start("-m", "fastcore.cli", *PLAY, stdin=subprocess.PIPE) as process:
        read_until(process.stdout.fileno(), b"first card")
        with files.locked(LOG):
            print("1 2\nq", file=process.stdin, flush=True)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
        assert process.wait() == 0
    assert flips() == [[0, 1]]


def test_runs_that_overlap_both_add_their_games():
    def progress(done, total):
        other = threading.Thread(target=memory.simulate, args=(2, 3), kwargs={"log": LOG})
        other.start()
        other.join()

    memory.simulate(2, 5, log=LOG, progress=progress)
    assert len(flips()) == 8


def test_games_are_kept_if_something_else_takes_the_log_s_name_meanwhile():
    with pytest.warns(BackupWarning):
        memory.simulate(2, 5, log=LOG, progress=lambda *_: memory.simulate(2, 3).save(LOG))
    assert (len(flips()), memory.load("log.backup-1").games) == (5, 3)


def test_games_are_kept_if_the_log_is_moved_meanwhile():
    memory.simulate(2, 3, log=LOG)
    old = LOG.rename("games.json")
    memory.simulate(2, 5, log=old, progress=lambda *_: old.rename(LOG))
    assert (len(flips()), len(old.read_text().split())) == (3, 5)


@pytest.mark.parametrize("ending", [slow(signal.SIGHUP), signal.SIGTERM])
def test_a_signal_keeps_the_game_so_far(ending):
    with start("-m", "fastcore.cli", *PLAY, stdin=subprocess.PIPE) as process:
        print("1 2", file=process.stdin, flush=True)
        read_until(process.stdout.fileno(), b"No match")
        process.send_signal(ending)
        assert process.wait(60) == 128 + ending
    assert (flips(), list(Path().iterdir())) == ([[0, 1]], [LOG])


def test_closing_the_terminal_keeps_the_game_so_far():
    ours, theirs = pty.openpty()
    command = f"[sys.executable, '-m', 'fastcore.cli', *{PLAY}]"
    code = f"import os, sys; os.login_tty({theirs}); os.execv(sys.executable, {command})"
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-c", code], pass_fds=[theirs], env=environment):
        os.close(theirs)
        os.write(ours, b"1 2\n")
        read_until(ours, b"No match")
        os.close(ours)
    assert flips() == [[0, 1]]


@pytest.mark.slow
def test_a_run_that_is_killed_leaves_no_copy_of_a_private_log():
    memory.simulate(2, 3, log=LOG)
    LOG.chmod(0o600)
    before = LOG.read_bytes()
    code = """
import os, signal
from fastcore import memory
memory.simulate(2, 99, log="log", progress=lambda *_: os.kill(os.getpid(), signal.SIGTERM))
"""
    with start("-c", code) as process:
        assert process.wait() == -signal.SIGTERM
    assert (LOG.read_bytes(), list(Path().iterdir())) == (before, [LOG])
