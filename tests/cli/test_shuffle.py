import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fastcore import shuffles
from tests.processes import start


@pytest.mark.parametrize(("method", "status"), [("fisher-yates", 0), ("riffle:1", 1)])
def test_a_log_on_standard_input(method, status):
    log = "\n".join(map(str, shuffles.permutations(6, 500, method=method, rng=1).tolist()))
    with start("-m", "fastcore.cli", "shuffle", "audit", "-", stdin=subprocess.PIPE) as process:
        out, _ = process.communicate(log)
    assert (process.returncode, "500 shuffles of 6 items" in out) == (status, True)


def test_functions(run, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    Path("my_game.py").write_text(
        "import random\nfair = random.Random(1).shuffle\ndef broken(deck): return deck[99]\n"
    )
    assert run("shuffle audit my_game:fair --samples 500 --json").json["n"] == 52
    assert run("shuffle audit my_game.py:fair --items A,A,B --samples 500 --seed 1").status == 0
    assert run("shuffle audit builtins:sorted -n 5 --samples 500").status == 1
    for source, cause in [
        ("my_game:broken", "raised IndexError"),
        ("my_game:absent", "has no absent"),
        ("builtins:len", "must give a list of numbers or text, not 52"),
        ("builtins:str", "must give a list, not the text"),
        ("absent:fair", "No module named"),
        ("absent.csv", "no file absent.csv"),
    ]:
        outcome = run(f"shuffle audit {source}")
        assert (outcome.status, cause in outcome.err) == (2, True)


def test_a_flawed_log_and_a_plot(run):
    Path("log").write_text("1 2 3\n2 1 3\n3 3 1\n3 2 1\n")
    assert run("shuffle audit log") == (
        1,
        "log: read as text separated by spaces; took the order before each shuffle to be "
        "ascending (1, 2, 3); if it is not, give --items (items=).\n"
        "Failed: shuffle 3, on line 3, loses item 2 and duplicates item 3.\n",
        "",
    )
    assert run("shuffle audit naive -n 9 --plot a.png").status == 1
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_hands(run):
    np.savetxt("draws", np.sort(shuffles.permutations(48, 999, rng=1)[:, :6]) + 1, "%d")
    asked = run("shuffle audit draws")
    assert (asked.status, "--hand 6" in asked.err) == (2, True)
    assert run("shuffle audit draws --hand 6 -n 48 --unordered --plot a.png").status == 0
    found = run("shuffle audit draws --hand 6 -n 49 --unordered --json").json
    assert (found["failed"], found["hand"], found["kind"]) == (["totals"], 6, "hands")
    assert "999 hands of 5 from 52" in run("shuffle audit naive --hand 5 --samples 999").out


def test_one_long_permutation(run):
    np.savetxt("order", shuffles.permutations(5000, 1, rng=1)[0], "%d")
    outcome = run("shuffle audit order --plot a.png")
    assert (outcome.status, "1 shuffle of 5,000 items" in outcome.out) == (0, True)
    found = run("shuffle audit naive -n 1e5 --samples 1 --json").json
    assert (found["ok"], found["n"], found["items"]) == (False, 10**5, [])
