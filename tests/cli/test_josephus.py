import json
from pathlib import Path

import gmpy2
import numpy as np
import pytest

from fastcore import josephus
from tests.naive import josephus as naive


def test_trace_shows_the_circle_at_each_step(run):
    steps = run("josephus order 5 2 --names A,B,C,D,E --trace --json").json
    assert [(step["leaves"], "".join(step["remain"])) for step in steps["trace"]] == [
        ("B", "ACDE"),
        ("D", "ACE"),
        ("A", "CE"),
        ("E", "C"),
    ]
    assert steps["names"] == list("BDAEC")


@pytest.mark.parametrize("base", [0, 1])
def test_every_command_takes_start_and_base_and_says_so(run, base):
    gone = naive.order(9, 4, 3, base)
    for command, key, expected in [
        ("survivor 9 4", "survivor", gone[-1]),
        ("order 9 4", "order", gone),
        ("eliminated 9 4 2", "seat", gone[2 - base]),
        ("eliminated 9 4 -3", "seat", gone[-3]),
        (f"index 9 4 {gone[5]}", "index", 5 + base),
        (f"least-k 9 {gone[-1]} --k-min 4", "k", 4),
    ]:
        command = f"josephus {command} --start 3 --base {base}"
        assert run(f"{command} --json").json[key] == expected
        assert f"count from {base}" in run(command).out


@pytest.mark.parametrize(
    "content",
    [
        "Ada Lovelace\nBo\nCé, Jr.\n",
        'Name\r\nAda Lovelace\r\n\r\nBo\r\n"Cé, Jr."',
        "id;name\n1;Ada Lovelace\n2;Bo\n3;Cé, Jr.\n",
        'Ada Lovelace, Bo, "Cé, Jr."',
        json.dumps(["Ada Lovelace", "Bo", "Cé, Jr."]),
        json.dumps(["Ada Lovelace", "Bo", "Cé, Jr."], indent=1),
    ],
)
def test_a_file_of_names(run, content):
    Path("names").write_text(content, encoding="utf-16")
    assert run("josephus order 3 2 --names names --json").json["names"] == [
        "Bo",
        "Ada Lovelace",
        "Cé, Jr.",
    ]


def test_names_stay_text(run):
    out = run("josephus order 3 1 --names '[red],=1+1,\x1b[2J' --trace -o out.csv").out
    assert "[red] leaves; remaining: =1+1, \\x1b[2J" in out
    assert Path("out.csv").read_text().splitlines()[1] == "'=1+1"


def test_long_orders_print_and_save(run):
    expected = naive.order(70_000, 3)
    assert run("josephus order 70000 3").out.splitlines()[1] == " ".join(map(str, expected))
    assert run("josephus order 70000 3 --json").json["order"] == expected
    assert (
        run("josephus order 70000 3 -o a.npy").status
        == run("josephus order 7e4 3 -o a").status
        == 0
    )
    assert np.load("a.npy").tolist() == np.loadtxt("a").tolist() == expected


@pytest.mark.parametrize(
    "command",
    ["survivor N 3", "order N 3", "order N 3 -o a.txt", "eliminated N 3 2", "index N 3 5"],
)
def test_answers_echo_n_and_k_since_cmd_exe_drops_a_caret(run, command):
    assert "n = 1018, k = 3" in run(f"josephus {command}".replace("N", "1018")).out
    assert "n = 10,000, k = 3" in run(f"josephus {command}".replace("N", "10^4")).out


def test_least_k_echoes_n(run):
    assert "n = 32;" in run("josephus least-k 2^5 7").out


def test_answers_of_any_length_print(run):
    expected = gmpy2.digits(2 * (10**9000 - 2 ** ((10**9000).bit_length() - 1)) + 1)
    assert run("josephus survivor 10^9000 2").out.split()[1] == expected
    assert f'"survivor": {expected}}}' in run("josephus survivor 10^9000 2 --json").out
    assert run(f"josephus index 10^9000 2 {expected}").out.endswith(
        "survives (n = 1.0e9000, k = 2; both count from 1).\n"
    )


@pytest.mark.parametrize(
    ("command", "start"),
    [("order 41 3 --plot a.png", b"\x89PNG"), ("survivor 1e30 3 --start 5 --plot a.pdf", b"%PDF")],
)
def test_plots(run, command, start):
    assert run(f"josephus {command}").status == 0
    assert Path(command.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("order 4 2 --names A,B,C", "3 names, and 4 are needed"),
        ("order 3 2 --names A,,C", "empty name"),
        ("order 3 2 --names absent.txt", "no file absent.txt"),
        ("order 1e9 2 --trace", "--trace"),
        ("order 1e9 2 --plot a.png", "--plot"),
        ("order 5 2 --plot a.doc", ".png"),
        ("order 5 2 -o absent/a.npy", "no folder absent"),
        ("eliminated 5 2 0", "j must be from 1 to 5"),
    ],
)
def test_bad_input(run, command, cause):
    outcome = run(f"josephus {command}")
    assert (outcome.status, outcome.out, list(Path().iterdir())) == (2, "", [])
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("counting", "rule"),
    [
        ("--steps 2,-3", josephus.Steps([2, -3])),
        ("--steps -2", josephus.Steps([-2])),
        ("2 --lives 3", josephus.Lives(2, 3)),
        ("3 --block 2", josephus.Lives(3, 1, block=2)),
        ("3 --line", josephus.Line(3)),
    ],
)
def test_variants(run, counting, rule):
    seats = josephus.order(5, rule).tolist()
    assert run(f"josephus order 5 {counting} --json").json["order"] == seats
    assert run(f"josephus survivor 5 {counting} --json --plot a.png").json["survivor"] == seats[-1]
    assert run(f"josephus eliminated 5 {counting} -2 --json").json["seat"] == seats[-2]
    assert run(f"josephus index 5 {counting} {seats[1]} --json").json["index"] == 2
    cycles = run(f"josephus cycles 5 {counting}").out.splitlines()[-1]
    assert cycles.split() == list(map(str, josephus.cycles(5, rule)))
    out = run(f"josephus order 5 {counting} --names A,B,C,D,E --trace --plot b.png").out
    assert [line[0] for line in out.splitlines()] == ["ABCDE"[seat - 1] for seat in seats]


def test_least_k_for_the_last_seats(run):
    assert "k = 30 leaves seats 1..4 to the last" in run("josephus least-k 8 --last 1..4").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("order 5", "either K or --steps"),
        ("order 5 2 --steps 2,3", "either K or --steps"),
        ("order 5 2 --line --lives 2", "only one of"),
        ("order 5 --steps 2,0", "other than 0"),
        ("order 5 2 --lives 0", "lives must be at least 1"),
        ("eliminated 5 2", "J is missing"),
        ("least-k 5", "either a seat or --last"),
    ],
)
def test_counting_that_is_not_clear(run, command, cause):
    outcome = run(f"josephus {command}")
    assert (outcome.status, cause in outcome.err) == (2, True)
