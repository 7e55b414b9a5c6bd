"""``fastcore compile``, and the notice that a call is compiling."""

import json
from pathlib import Path

import pytest

from tests.processes import python, start
from tests.strategies import example_source

CALLS = """
from fastcore import decks, josephus, memory, planes, shuffles
from fastcore._core.compiler.jit import on_compile
compiled = []
with on_compile(lambda: compiled.append(1)):
    josephus.survivor([10, 10**18], 7), josephus.order(10**6, 12)
    planes.verify(planes.projective_plane(49)), planes.automorphisms(planes.hall_plane(16))
    decks.missing_cards(decks.make_deck(6, n_cards=29))
    shuffles.audit("riffle:3", n=40, samples=5000)
    players = ["perfect", "memoryless", "forgetful:2", "recent.py:player:3"]
    memory.sweep([5, 26, 60, 150], 40, players=players)
    memory.simulate_match(12, 99, players=["limited:3", "recent.py:player"])
print(len(compiled))
"""


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_after_it_the_usual_calls_compile_nothing():
    Path("recent.py").write_text(example_source())
    for options, steps in ([], 5), (["--players", "recent.py:player"], 1):
        command = "-m", "fastcore.cli", "compile", *options, "--json"
        with start(*command, NUMBA_CACHE_DIR="cache") as process:
            out, err = process.communicate()
        assert process.returncode == 0, err
        assert len(json.loads(out)["seconds"]) == steps
    assert python(CALLS, NUMBA_CACHE_DIR="cache") == "0"


def test_it_names_the_folder_and_refuses_what_it_cannot_do(run, monkeypatch):
    outcome = run("compile decks --json")
    assert list(outcome.json["seconds"]) == ["decks"]
    assert any(Path(outcome.json["folder"]).glob("fastcore.decks*"))
    assert run("compile chess").status == run("compile --players absent.py:player").status == 2
    monkeypatch.setattr("fastcore._core.compiler.cache.cache_folder", lambda: None)
    assert "set NUMBA_CACHE_DIR" in run("compile").err


@pytest.mark.slow
def test_a_bar_says_so_only_while_a_call_compiles(tmp_path):
    code = f"""
from fastcore import memory
choose = lambda mind, view, rng: view.hidden[0 * len({str(tmp_path)!r})]
player = memory.Strategy(choose, lambda mind, view, position, face: None, key="k")
memory.simulate(1, 9, player=player, progress=True)
"""
    for is_said in True, False:
        with start("-c", code, FORCE_COLOR="1", TERM="xterm") as process:
            _, err = process.communicate()
        assert (process.returncode, "Compiling" in err) == (0, is_said)
