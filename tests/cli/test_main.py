import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from fastcore.cli._options import parse_integer, parse_integers
from tests.processes import python, start


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e9", 10**9),
        ("1E+23", 10**23),
        ("2.5e1", 25),
        ("10^18", 10**18),
        ("10**18", 10**18),
        ("2^63-1", 2**63 - 1),
        ("1_000", 1000),
        ("1,000,000", 10**6),
        ("010", 10),
        ("-3", -3),
        ("7.0", 7),
    ],
)
def test_numbers_are_parsed_exactly(text, value):
    assert parse_integer(text) == value


@pytest.mark.parametrize(
    "text", ["", "1,5", "2.5", "1.000", "1e-3", "nan", "0x10", "5-3", "9^9^9", "10^10000000000"]
)
def test_other_text_is_no_number(text):
    with pytest.raises(ValueError, match="expected"):
        parse_integer(text)


def test_numbers_and_ranges_with_commas():
    assert list(parse_integers("N", "1,3..5,10..30..10,7..7")) == [1, 3, 4, 5, 10, 20, 30, 7]


@pytest.mark.parametrize("text", ["", "1,000", "5..3", "5..3..1", "1..5..0", "1..2..3..4", "1.."])
def test_other_text_is_no_list_of_ranges(text):
    with pytest.raises(ValueError, match="N must be numbers or rising ranges"):
        list(parse_integers("N", text))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("josephus survivor 4x 3", "N: expected a whole number"),
        ("josephus survivor -4 3", "n must be at least 1"),
        ("josephus survivor 4", "K"),
        ("josephus survivor 1e18 1e15", "raise --max-steps"),
        ("plane build 6", "5 and 7"),
        ("plane build 5 -o no/such/folder.txt", "no folder no/such"),
        ("plane check missing.txt", "missing.txt: No such file"),
        ("plane check .", "directory"),
        ("shuffle audit naive --alpha 2", "alpha"),
        ("memory simulate 8 10 --seed -1", "--seed"),
        ("memory expected 1e9", "limit"),
        ("memory simulate --sed 1", "Unknown option: '--sed'"),
        ("nonsense", "Unknown command"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, command, cause):
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    "error",
    [
        TypeError("a slip"),
        KeyError("a slip"),
        ZeroDivisionError("a slip"),
        ImportError("a slip", name="fastcore.josephus._gone"),
    ],
    ids=repr,
)
def test_a_bug_is_a_traceback_and_status_70(run, monkeypatch, error):
    monkeypatch.setattr("fastcore.josephus.survivor", Mock(side_effect=error))
    status, out, err = run("josephus survivor 41 3")
    assert (status, out) == (70, "")
    assert err.startswith("Traceback")
    assert "a slip" in err


def test_a_missing_extra_is_one_line_and_status_2(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, out, err = run("memory simulate 8 10 --scheduler tcp://127.0.0.1:8786")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "needs Dask" in err


@pytest.mark.parametrize(("name", "lacking"), [("Zoë", False), ("太郎", True)])
def test_a_plot_says_if_its_font_lacks_a_character(run, name, lacking):
    outcome = run(f"josephus order 2 2 --names Ann,{name} --plot circle.png")
    assert (outcome.status, "missing from font" in outcome.err) == (0, lacking)


@pytest.mark.slow
def test_demo(run):
    outcome = run("demo")
    assert (outcome.status, outcome.out.count("  ok\n")) == (0, 4)
    assert "774011304974515843" in outcome.out
    assert "12.3930" in outcome.out


def test_the_demo_fails_when_an_engine_is_wrong(run, monkeypatch):
    monkeypatch.setattr("fastcore.josephus.survivor", lambda n, k: 1)
    outcome = run("demo --json")
    assert outcome.status == 1
    assert [check["ok"] for check in outcome.json["checks"]] == [False, True, True, True]


def test_json_and_exit_status(run):
    assert run("josephus order 6 5 --json").json["order"] == [5, 4, 6, 2, 3, 1]
    assert run("plane build 2 --json").json["lines"][-1] == [4, 5, 6]
    assert run("memory expected 8 --exact --json").json["fraction"] == "558242/45045"
    assert run("memory simulate 1 1 --json").json["std"] is None
    assert run("shuffle audit fisher-yates -n 5 --seed 1 --json").json["ok"]
    assert run("shuffle audit naive -n 5").status == 1
    assert run("plane build 3 -o p.txt").status == run("plane check p.txt").status == 0
    Path("p.txt").write_text(Path("p.txt").read_text().replace("0 3 6 9", "0 3 6 6"))
    outcome = run("plane check p.txt --json")
    assert (outcome.status, outcome.json["witness"]) == (1, [0])


def test_help_imports_no_engine():
    code = "import sys, fastcore.cli as c; c.main(['-h']); print({'numpy'} & {*sys.modules})"
    assert python(code).endswith("set()")


def test_the_status_is_the_verdict_though_nobody_reads_it():
    Path("deck.txt").write_text("a b c\na b d\n")
    with start("-u", "-m", "fastcore.cli", "deck", "check", "deck.txt") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 1)


def test_a_closed_pipe_ends_quietly():
    with start("-m", "fastcore.cli", "josephus", "order", "1e6", "3") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_signal_that_is_swallowed_comes_again():
    code = """
import signal, time
from fastcore.cli._signals import Terminated, ending_in_good_order
with ending_in_good_order():
    for attempt in "swallowed", "heard":
        try:
            signal.raise_signal(signal.SIGTERM) if attempt == "swallowed" else time.sleep(60)
        except Terminated as error:
            signal.raise_signal(signal.SIGHUP) if attempt == "heard" else None
            print(attempt, error.number)
"""
    assert python(code).split() == ["swallowed", "15", "heard", "15"]
