"""No command loses a file: every output, through every kind of path."""

import errno
import json
import os
import shlex
import subprocess
import sys
import threading
import zipfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from PIL import Image

from fastcore import cli, decks, memory
from tests.processes import ROOT
from tests.tiers import slow

RUN = "4 10 --seed 1"
TABLES = [".txt", ".json", ".xlsx"]
OUTPUTS = [
    *(("plane build 2 -o", suffix) for suffix in [*TABLES, ".npy", ".npz", ".mtx"]),
    *(("deck make 3 --seed 1 -o", suffix) for suffix in [".csv", ".xlsx", ".pdf"]),
    ("deck print deck.csv --seed 1 -o", ".pdf"),
    ("josephus order 5 2 -o", ".txt"),
    ("josephus order 5 2 -o", ".npy"),
    ("josephus order 5 2 --plot", ".png"),
    (f"memory simulate {RUN} -o", ".json"),
    (f"memory simulate {RUN} --log", ".jsonl"),
    (f"memory match {RUN} -o", ".json"),
    (f"memory compare {RUN} --players perfect,memoryless -o", ".json"),
    (f"memory sweep {RUN} -o", ".csv"),
    ("memory play 2 --watch perfect --pause 0 --seed 1 --log", ".jsonl"),
]
OTHER_OUTPUTS = [
    ("josephus survivor 5 2 --plot", ".png"),
    ("plane build 2 --plot", ".png"),
    ("plane build 2 --plot-matrix", ".png"),
    ("deck make 3 --plot", ".png"),
    ("shuffle audit naive -n 4 --plot", ".png"),
    ("memory expected 3 --plot", ".png"),
    ("memory duel 3 --plot", ".png"),
    (f"memory simulate {RUN} --plot", ".png"),
    (f"memory simulate {RUN} --checkpoint", ".json"),
    ("memory train absent.jsonl -o", ".npz"),
    ("memory train absent.jsonl -o w.npz --plot", ".png"),
]


@pytest.fixture(autouse=True)
def _deck():
    decks.write_deck(decks.make_deck(3), "deck.csv")


def content(data, suffix):
    """An archive's parts, less the one with the time in it; any other file's bytes."""
    if suffix not in (".xlsx", ".npz"):
        return data
    Path("archive").write_bytes(data)
    with zipfile.ZipFile("archive") as archive:
        return {name: archive.read(name) for name in archive.namelist() if "core" not in name}


def written(command, suffix):
    assert cli.main(shlex.split(f"{command} plain{suffix}")) == 0
    return content(Path(f"plain{suffix}").read_bytes(), suffix)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def shell(line):
    fastcore = f'fastcore() {{ {shlex.quote(sys.executable)} -m fastcore.cli "$@"; }}'
    return subprocess.run(
        ["sh", "-c", f"{fastcore}; {line}"],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize(("command", "suffix"), OUTPUTS)
def test_a_descriptor_opened_to_append_keeps_what_it_held(run, command, suffix):
    Path("out").write_bytes(b"kept\n")
    with Path("out").open("ab") as stream:
        Path(f"link{suffix}").symlink_to(f"/dev/fd/{stream.fileno()}")
        assert run(f"{command} link{suffix}").status == 0
    kept, _, new = Path("out").read_bytes().partition(b"\n")
    assert kept == b"kept"
    assert content(new, suffix) == written(command, suffix)


@pytest.mark.parametrize(("command", "suffix"), OUTPUTS)
def test_a_fifo_gets_what_a_file_would(run, command, suffix):
    os.mkfifo(fifo := Path(f"fifo{suffix}"))
    got = []
    reader = threading.Thread(target=lambda: got.append(fifo.read_bytes()), daemon=True)
    reader.start()
    assert run(f"{command} {fifo}").status == 0
    reader.join()
    assert fifo.is_fifo()
    assert content(got[0], suffix) == written(command, suffix)


@pytest.mark.parametrize(("command", "suffix"), OUTPUTS)
def test_a_device_takes_every_format(run, command, suffix):
    Path(f"null{suffix}").symlink_to(os.devnull)
    assert run(f"{command} null{suffix}").status == 0
    assert Path(f"null{suffix}").is_char_device()


@pytest.mark.parametrize(
    ("command", "suffix"),
    [
        ("plane build 2 --json -o", ".txt"),
        ("deck make 3 --seed 1 -o", ".txt"),
        ("deck print deck.csv --seed 1 -o", ".pdf"),
        ("josephus order 5 2 --trace -o", ".txt"),
        *(output for output in OUTPUTS if output[0].startswith("memory")),
    ],
)
def test_a_dash_is_standard_output_and_nothing_else_goes_there(capfdbinary, command, suffix):
    stdout = sys.stdout
    assert cli.main(shlex.split(f"{command} -")) == 0
    out, err = capfdbinary.readouterr()
    assert (out, sys.stdout) == (written(command, suffix), stdout)
    assert err
    assert not Path("-").exists()


@pytest.mark.parametrize(("command", "suffix"), OUTPUTS)
def test_a_full_disk_leaves_the_older_file(run, monkeypatch, command, suffix):
    written(command, suffix)
    before, older = everything(), Path(f"plain{suffix}").stat()
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    outcome = run(f"{command} plain{suffix}")
    assert (outcome.status, outcome.err) == (2, f"fastcore: plain{suffix}: No space left\n")
    assert everything() == before
    assert Path(f"plain{suffix}").stat().st_mtime_ns == older.st_mtime_ns


def test_a_saved_result_prints_again_as_a_checkpoint(run):
    first = run("memory simulate 4 10 -o r.json")
    assert run("memory simulate 4 10 --checkpoint r.json") == first


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("memory simulate 5 2000 --checkpoint", f"memory simulate {RUN} -o", "r.json"),
        (f"memory simulate {RUN} --log", "plane build 2 -o", "g.txt"),
        (f"memory simulate {RUN} -o", "deck make 3 -o", "r.json"),
        (f"memory simulate {RUN} -o", f"memory sweep {RUN} -o", "r.json"),
    ],
)
def test_work_that_is_in_an_output_s_way_is_kept_and_named(run, first, second, name):
    assert run(f"{first} {name}").status == 0
    work, backup = Path(name).read_bytes(), name.replace(".", ".backup-1.")
    outcome = run(f"{second} {name}")
    assert (outcome.status, outcome.err) == (0, f"fastcore: kept the earlier {name} as {backup}\n")
    assert Path(backup).read_bytes() == work != Path(name).read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "deck make 3 -o cards.png",
        "deck make 3 -o cards.npy",
        "deck make 3 --plot first.png -o cards.docx",
        "plane build 2 -o plane.pdf",
        "plane build 2 -o plane.csv.gz",
        "plane isomorphic deck.csv deck.csv -o map.mtx",
        "josephus order 5 2 -o order.NPZ",
        f"memory simulate {RUN} -o run.csv",
        f"memory simulate {RUN} --log games.csv",
        f"memory simulate {RUN} --checkpoint run.pkl",
        f"memory match {RUN} -o run.xlsx",
        f"memory sweep {RUN} -o table.parquet",
        "memory play 2 --watch perfect --pause 0 --log games.json",
    ],
)
def test_no_format_is_written_under_another_s_suffix(run, command):
    before = everything()
    status, out, err = run(command)
    assert (status, out, "end its name in" in err) == (2, "", True)
    assert everything() == before


@pytest.mark.slow
def test_weights_go_to_standard_output(capfdbinary):
    pytest.importorskip("torch")
    memory.simulate(8, 50, player="limited:4", log="games.jsonl", rng=1)
    assert cli.main(shlex.split("memory train games.jsonl --steps 1 -o -")) == 0
    Path("w.npz").write_bytes(capfdbinary.readouterr().out)
    assert memory.Lstm("w.npz").trained_on == "50 games of limited:4"


def test_a_file_may_still_be_named_dash(run):
    assert run("plane build 2 -o ./-").status == run("plane check ./-").status == 0


@pytest.mark.slow
def test_the_shell_s_redirections():
    lines = written("plane build 2 -o", ".txt").decode()
    done = shell(
        "echo kept > a; fastcore plane build 2 -o /dev/stdout >> a;"
        "{ echo before; fastcore plane build 2 -o /dev/stdout; echo after; } > b;"
        f"fastcore memory simulate {RUN} --log /dev/stdout | cat"
    )
    assert Path("a").read_text() == f"kept\n{lines}"
    assert Path("b").read_text() == f"before\n{lines}after\n"
    assert [json.loads(line)["players"] for line in done.stdout.splitlines()] == [["perfect"]] * 10


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_another_process_s_descriptor_keeps_what_it_held(run):
    Path("out").write_text("kept\n")
    with (
        Path("out").open("ab") as stream,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=stream) as other,
    ):
        assert run(f"josephus order 2 2 -o /proc/{other.pid}/fd/1").status == 0
    assert Path("out").read_text() == "kept\n2\n1\n"


def _spelled(name):
    return f"../{Path.cwd().name}/{name}"


def _linked(name):
    Path(f"other-{Path(name).name}").symlink_to(name)
    return f"other-{Path(name).name}"


def _hard_linked(name):
    Path(f"other-{Path(name).name}").hardlink_to(name)
    return f"other-{Path(name).name}"


@pytest.mark.parametrize("alias", [str, _spelled, _linked, _hard_linked])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"memory simulate {RUN} --log log.png -o", "log.png"),
        (f"memory simulate {RUN} --log log.png --plot", "log.png"),
        (f"memory simulate {RUN} --checkpoint run.png --plot", "run.png"),
        (f"memory simulate {RUN} -o run.png --plot", "run.png"),
        (f"memory simulate {RUN} --precision 1 --checkpoint run.png -o", "run.png"),
        (f"memory simulate {RUN} --player lstm:w.npz -o", "w.npz"),
        (f"memory match {RUN} --players perfect,lstm:w.npz -o", "w.npz"),
        (f"memory compare {RUN} --players perfect,mine.py:player -o", "mine.py"),
        (f"memory sweep {RUN} --players lstm:w.npz -o", "w.npz"),
        (f"memory sweep {RUN} --checkpoint sweep -o", "sweep/4-perfect.json"),
        ("memory train log.png -o new.npz --plot", "log.png"),
        ("memory train log.npz -o", "log.npz"),
        ("josephus order 3 2 --names names.png -o", "names.png"),
        ("josephus order 3 2 --names names.png --plot", "names.png"),
        ("josephus order 3 2 -o run.png --plot", "run.png"),
        ("plane build 2 --plot run.png --plot-matrix", "run.png"),
        ("plane build 2 --plot run.png -o", "run.png"),
        ("deck make 2 --symbols names.png -o", "names.png"),
        ("deck make 3 --plot deck.pdf -o", "deck.pdf"),
        ("deck make 2 --images pictures --plot", "pictures/a.png"),
        ("deck make 2 --font names.png -o", "names.png"),
        ("deck print deck.pdf -o", "deck.pdf"),
        ("shuffle audit shuffles.png --plot", "shuffles.png"),
        ("shuffle audit naive --samples 1000 --items names.png --plot", "names.png"),
    ],
)
def test_an_output_is_no_other_file_of_its_command(run, command, name, alias):
    memory.simulate(4, 10, rng=1, log="log").save("run")
    Path("log").rename("log.png")
    Path("run").rename("run.png")
    memory.sweep([4], 10, rng=1, checkpoint="sweep")
    memory.Lstm().save("w.npz")
    Path("log.npz").write_bytes(Path("log.png").read_bytes())
    Path("deck.pdf").write_bytes(Path("deck.csv").read_bytes())
    Path("names.png").write_text("a\nb\nc\n")
    Path("shuffles.png").write_text("1 2 3\n3 1 2\n2 3 1\n" * 100)
    Path("mine.py").write_text("player = None\n")
    Path("pictures").mkdir()
    for symbol in "abc":
        Image.new("RGB", (9, 9)).save(f"pictures/{symbol}.png")
    command = f"{command} {alias(name)}"
    before = everything()
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "the same file" in err
    assert everything() == before


@pytest.mark.parametrize(
    "command",
    [
        f"memory simulate {RUN} --log new -o ./new",
        f"memory simulate {RUN} --log new -o dangling",
        f"memory simulate {RUN} --log - -o /dev/stdout",
        f"memory sweep {RUN} --checkpoint new -o new",
        f"memory sweep {RUN} --checkpoint . -o 4-perfect.json",
    ],
)
def test_two_outputs_clash_before_either_exists(run, command):
    Path("dangling").symlink_to("new")
    outcome = run(command)
    assert (outcome.status, "the same file" in outcome.err) == (2, True)
    assert sorted(map(str, Path().iterdir())) == ["dangling", "deck.csv"]


def test_output_may_not_be_appended_to_the_input(run):
    before = everything()
    with Path("deck.csv").open("ab") as stream:
        assert "the same file" in run(f"deck print deck.csv -o /dev/fd/{stream.fileno()}").err
    assert everything() == before


@pytest.mark.parametrize("command", ["josephus order 5 2 -o", slow(f"memory simulate {RUN} --log")])
def test_what_is_printed_may_not_go_to_an_output(command):
    done = shell(f"echo kept > a; fastcore {command} a >> a")
    assert (done.returncode, Path("a").read_text()) == (2, "kept\n")
    assert "the same file as standard output" in done.stderr


@pytest.mark.slow
def test_a_verdict_is_not_added_to_the_file_that_it_is_about():
    before = written("plane build 2 -o", ".json")
    assert shell("fastcore plane check plain.json >> plain.json").returncode == 2
    assert Path("plain.json").read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        "plane check a",
        "plane check deck.csv a",
        "plane info a",
        "plane isomorphic deck.csv a",
        "deck check a",
        "deck missing a",
        "josephus order 7 2 --names a",
        "shuffle audit a",
    ],
)
@pytest.mark.slow
def test_what_is_printed_may_not_go_to_an_input(command):
    before = written("plane build 2 -o", ".txt")
    redirections = ">> a", ">> a 2>&1", "2>> a"
    done = shell(
        "cp plain.txt a;" + "".join(f"fastcore {command} {r}; echo $?;" for r in redirections)
    )
    assert (done.stdout.split(), Path("a").read_bytes()) == (["2"] * 3, before)
    assert "standard output /dev/stdout is the same file as" in done.stderr


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (f"memory simulate {RUN} -o - --plot", "p.png"),
        ("memory train games.jsonl --steps 1 -o - --plot", "p.png"),
        ("plane build 2 --plot stdout.png -o", "p.txt"),
    ],
)
def test_a_broken_pipe_skips_no_file(run, command, file):
    if "train" in command:
        pytest.importorskip("torch")
        memory.simulate(8, 50, player="limited:4", log="games.jsonl", rng=1)
    Path("stdout.png").symlink_to("/dev/stdout")
    stdout, (reader, writer) = os.dup(1), os.pipe()
    os.close(reader)
    os.dup2(writer, 1)
    try:
        status = run(f"{command} {file}").status
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)
        os.close(writer)
    assert (status, Path(file).exists()) == (0, True)


@pytest.mark.parametrize("option", ["--plot", "--plot-matrix"])
def test_a_picture_s_bad_name_is_blamed_on_its_option(run, option):
    assert f"{option} must name" in run(f"plane build 2 {option} x.bad").err


def test_what_may_share_a_name(run):
    for games in 10, 20:
        assert run(f"memory simulate 4 {games} --checkpoint r.json -o r.json").status == 0
        assert memory.load("r.json").games == games
        assert run(f"memory sweep 4 {games} --checkpoint . -o table.json").status == 0
    assert run(f"memory simulate {RUN} --log {os.devnull} -o {os.devnull}").status == 0


@pytest.mark.parametrize(("command", "suffix"), OUTPUTS + OTHER_OUTPUTS)
def test_an_odd_path_is_one_line_and_status_2_before_any_work(run, command, suffix):
    Path(f"loop{suffix}").symlink_to(f"loop{suffix}")
    Path(f"folder{suffix}").mkdir()
    Path(f"astray{suffix}").symlink_to("no/such")
    Path(f"closed{suffix}").symlink_to("/dev/fd/999")
    before = everything()
    odd = ["loop", f"loop{suffix}/a", "folder", "astray", "closed", "deck.csv/a", "x" * 300]
    for stem in odd:
        status, out, err = run(f"{command} {stem}{suffix}")
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert f"{stem}{suffix}: " in err
    assert everything() == before


@pytest.mark.parametrize(
    "command",
    [
        "plane check loop.py",
        "deck check loop.py",
        "deck make 3 --images loop.py",
        "shuffle audit loop.py",
        "memory train loop.py -o w.npz",
        f"memory simulate {RUN} --player loop.py:player",
        f"memory simulate {RUN} --checkpoint {os.devnull}",
        f"memory simulate {RUN} --checkpoint fifo",
        f"memory sweep {RUN} --checkpoint loop.py",
        "plane build 2 -o new/",
        "plane build 2 -o --json",
        "plane build 2 -o ''",
    ],
)
def test_other_odd_paths(run, command):
    Path("loop.py").symlink_to("loop.py")
    os.mkfifo("fifo")
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("name", ["x" * 255, "\N{GAME DIE}" * 63], ids=["letters", "emoji"])
@pytest.mark.parametrize("option", ["-o", "--log", "--checkpoint"])
def test_the_longest_names_can_be_written(run, option, name):
    assert run(f"memory simulate {RUN} {option} {name}").status == 0
    assert set(map(str, Path().iterdir())) == {"deck.csv", name}


def test_a_reader_that_leaves_early_is_an_error_unless_it_is_of_standard_output(run):
    reading, writing = os.pipe()
    threading.Thread(target=lambda: (os.read(reading, 1), os.close(reading))).start()
    outcome = run(f"josephus order 1e5 3 -o /dev/fd/{writing}")
    os.close(writing)
    assert (outcome.status, "Broken pipe" in outcome.err) == (2, True)


@pytest.mark.slow
def test_head_loses_no_other_file_in_silence():
    done = shell(
        "fastcore josephus order 1000 3 --trace -o order.txt | head -1;"
        "fastcore josephus order 1e5 3 -o - | head -1;"
        "fastcore memory simulate 8 1e4 --log - -o r.json | head -1"
    )
    assert len(Path("order.txt").read_text().split()) == 1000
    assert done.stderr == "fastcore: the log's reader left early, so r.json was not written\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.slow
def test_trouble_with_the_standard_streams_is_never_status_1():
    done = shell(
        "fastcore nonsense 2> /dev/full; echo $?;"
        "fastcore plane exists 6 > /dev/full; echo $?;"
        "fastcore plane exists 6 >&-; echo $?"
    )
    assert done.stdout.split() == ["2", "2", "0"]
    assert done.stderr == "fastcore: No space left on device\n"


def test_a_user_s_code_cannot_exit_with_a_verdict(run):
    Path("mine.py").write_text("import sys\ndef shuffle(row):\n    sys.exit(1)\n")
    status, out, err = run("shuffle audit mine.py:shuffle -n 4")
    assert (status, out, err) == (2, "", "fastcore: your code called exit(1)\n")


def test_a_pdf_is_not_written_to_a_terminal(run):
    master, terminal = os.openpty()
    outcome = run(f"deck print deck.csv -o /dev/fd/{terminal}")
    os.close(master)
    os.close(terminal)
    assert (outcome.status, "redirect" in outcome.err) == (2, True)
