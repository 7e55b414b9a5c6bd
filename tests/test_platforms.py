"""Files, pipes and terminals, where systems differ. `.ci/platforms` runs it on Arm and Windows."""

import errno
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from unittest.mock import Mock

import pytest

from fastcore import cli, decks, memory, montecarlo, planes
from fastcore._core import files, paths
from fastcore.montecarlo import _saving
from tests.processes import ROOT

RUN = {"chunk": 1, "kind": "n", "parameters": {}, "rng": 1, "workers": 1, "depends_on": {}}


def command(line, **options):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = {name: value for name, value in os.environ.items() if "PYTHONIO" not in name}
    return subprocess.Popen(
        [sys.executable, "-m", "fastcore.cli", *line.split()],
        env=environment | {"PYTHONPATH": str(ROOT)},
        **streams | options,
    )


@pytest.fixture
def held(monkeypatch):
    """Have a file open, so that Windows will not rename it or replace it. Elsewhere, pretend."""
    monkeypatch.setattr(files, "_SECONDS_IN_USE", 0.2)
    names, replace = set(), Path.replace

    def refusing(source, target):
        if names & {source.name, target.name}:
            raise PermissionError(errno.EACCES, "Access denied", str(source))
        return replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refusing)

    @contextmanager
    def held(name):
        with Path(name).open("rb"):
            names.add(name)
            yield
            names.remove(name)

    return held


def names_here():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.filterwarnings("error")
def test_a_checkpoint_that_is_open_for_a_while_does_not_end_a_run(held, monkeypatch):
    monkeypatch.setattr(_saving, "_SECONDS_BETWEEN_SAVES", 1e-9)
    holder, saved = held("run.json"), []

    def task(_, seed, start, stop):
        if start == 2:
            holder.__enter__()
        if start == 5:
            holder.__exit__(None, None, None)
        if start:
            saved.append(montecarlo.Record.load("run.json").samples)
        time.sleep(0.02)  # A tick of Windows' clock.
        return {"n": [start]}

    record = montecarlo.accumulate(task, None, 8, checkpoint="run.json", **RUN)
    assert saved == [1, 2, 2, 2, 2, 6, 7]
    assert (montecarlo.Record.load("run.json"), names_here()) == (record, ["run.json"])


def test_one_that_is_open_for_long_goes_on_under_another_name(held, monkeypatch):
    monkeypatch.setattr(_saving, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(_saving, "_SECONDS_TO_WARN", 0)
    options, seen = RUN | {"checkpoint": "run.json"}, []
    montecarlo.accumulate(lambda *_: {"n": [1]}, None, 1, **options)
    with held("run.json"), pytest.warns(UserWarning, match="is now run.new-1.json"):
        montecarlo.accumulate(
            lambda *_: {"n": [1]},
            None,
            4,
            progress=lambda *_: seen.extend(
                montecarlo.Record.load(p).samples for p in Path().glob("*new*")
            ),
            **options,
        )
    assert sorted(set(seen)) == [2, 3, 4]


def test_a_disk_that_fills_gives_warnings_and_the_result(monkeypatch):
    monkeypatch.setattr(_saving, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(_saving, "_SECONDS_TO_WARN", 0)
    full = OSError(errno.ENOSPC, "No space")
    monkeypatch.setattr(os, "fsync", Mock(side_effect=[None] + [full] * 9))
    with pytest.warns(UserWarning, match="run.json was not saved") as said:
        record = montecarlo.accumulate(lambda *_: {"n": [1]}, None, 5, checkpoint="run.json", **RUN)
    assert ["keeps trying" in str(each.message) for each in said] == [True, False]
    assert (record.samples, montecarlo.Record.load("run.json").samples) == (5, 1)


def test_a_log_that_is_open_loses_neither_its_games_nor_the_result(held):
    memory.simulate(4, 1, log="games.jsonl")
    with held("games.jsonl"), pytest.warns(UserWarning, match="games.new-1.jsonl"):
        assert memory.simulate(4, 2, log="games.jsonl").games == 2
    assert len(memory.read_games("games.new-1.jsonl")) == 2


def test_nor_does_a_side_file_that_is_open(monkeypatch):
    earlier, later = (memory.simulate(4, 10, rng=seed) for seed in (1, 2))
    earlier.save("run.json")
    replace, denied = Path.replace, Mock(side_effect=PermissionError(errno.EACCES, "Denied"))
    monkeypatch.setattr(
        Path, "replace", lambda a, b: denied() if a.suffix == ".part" else replace(a, b)
    )
    monkeypatch.setattr(files, "_SECONDS_IN_USE", 0)
    with pytest.raises(PermissionError, match="run.new-1.json"):
        later.save("run.json")
    assert list(map(memory.load, names_here())) == [earlier, later]


def test_a_checkpoint_that_stays_open_loses_nothing(held):
    memory.simulate(4, 10, checkpoint="run.json", rng=1)
    with held("run.json"), pytest.warns(UserWarning, match="the checkpoint is now run.new-1.json"):
        result = memory.simulate(4, 99, checkpoint="run.json")
    assert (result.games, memory.load("run.new-1.json")) == (99, result)


@pytest.mark.parametrize("seed", [1, 2], ids=["the same run", "another"])
def test_a_result_whose_file_is_open_is_kept_beside_it(held, capsys, seed):
    earlier = memory.simulate(4, 10, rng=1)
    earlier.save("run.json")
    with held("run.json"):
        assert cli.main(f"memory simulate 4 99 --seed {seed} -o run.json".split()) == 2
    assert "another program; the new one is run.new-1.json" in capsys.readouterr().err
    assert names_here() == ["run.json", "run.new-1.json"]
    assert list(map(memory.load, names_here())) == [earlier, memory.simulate(4, 99, rng=seed)]


def test_a_file_that_is_closed_in_a_moment_is_replaced(held, monkeypatch):
    monkeypatch.setattr(files, "_SECONDS_IN_USE", 60)
    Path("plane.txt").touch()
    (holder := held("plane.txt")).__enter__()
    threading.Timer(0.5, holder.__exit__, [None] * 3).start()
    planes.write_plane(plane := planes.Plane([[0, 1, 2]] * 7), "plane.txt")
    assert (planes.read_plane("plane.txt"), names_here()) == (plane, ["plane.txt"])


def test_no_lock_is_left_behind():
    memory.simulate(4, 10, checkpoint="run.json")
    memory.simulate(4, 10, log="games.jsonl")
    with (
        files.locked(Path("run.json")),
        command("memory simulate 4 --checkpoint run.json") as other,
    ):
        assert b"another run" in other.communicate()[1]
    assert names_here() == ["games.jsonl", "run.json"]


@pytest.mark.parametrize(
    "line", ["plane build 31", "plane build 31 -o -", "deck make 32", "deck print --help"]
)
def test_a_closed_pipe_ends_a_command_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    with command(line, stdout=writer) as process:
        os.close(writer)
        assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_a_time_limit_takes_what_is_typed_and_then_turns_random_cards():
    line = "memory play --difficulty hard --time-limit 0.5 --max-moves 2 --log games.jsonl"
    with command(line) as process:
        process.stdin.write(b"3 7\n")
        process.stdin.flush()
        assert b"Out of time!" in process.stdout.read()
        assert process.wait() == 0
    games = memory.read_games("games.jsonl")
    assert (games.moves()["second"][0], games.forced.tolist()) == (6, [False, True])


def test_pipes_get_utf_8_and_standard_output_keeps_its_slashes():
    with command("deck make 2 --symbols Łukasz,Zoë,猫") as process:
        assert process.communicate()[0].decode().splitlines()[0] == "Łukasz, Zoë"
    with command("deck make 2 --symbols Łukasz,Zoë,猫 -o -") as process:
        out, err = process.communicate()
    assert out.decode().startswith("Łukasz Zoë\n")
    assert err.decode().strip().endswith("to /dev/stdout.")
    with command("deck check Łukasz.txt") as process:
        assert "Łukasz.txt" in process.communicate()[1].decode()


@pytest.mark.timeout(60)
def test_a_folder_that_cannot_be_written_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(os, "open", Mock(side_effect=PermissionError(errno.EACCES, "Denied")))
    with pytest.raises(PermissionError, match="run.json"):
        paths.check_writable(Path("run.json"))
    assert os.open.call_count <= 2


@pytest.mark.parametrize("group", ["", "plane", "deck make", "josephus", "shuffle", "memory fit"])
def test_every_command_knows_the_version(group, capsys):
    cli.main([*group.split(), "--version"])
    assert capsys.readouterr().out.strip() == metadata.version("fastcore-sim")


def test_a_workbook_needs_no_temporary_file(monkeypatch):
    """When that could not be written, openpyxl printed a traceback."""
    monkeypatch.setattr("tempfile.tempdir", "no such folder")
    decks.write_deck(deck := decks.make_deck(3), "deck.xlsx")
    assert decks.read_deck("deck.xlsx") == deck


def test_cards_are_printed():
    decks.write_cards([["green", "قطة"]], "cards", diameter=30)
    assert Path("cards/card-1.png").read_bytes().startswith(b"\x89PNG")
