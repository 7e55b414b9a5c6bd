"""A checkpoint goes on only under the code and settings that made it."""

import importlib
import inspect
import json
import math
import runpy
import shutil
from pathlib import Path

import pytest

from fastcore import memory, montecarlo
from fastcore.errors import FormatError
from tests.montecarlo.test_checkpoints import SAMPLES, SAVED


def count_residues(modulus, seed, start, stop):
    counts = [0] * modulus
    for sample in range(start, stop):
        counts[(seed + sample * sample) % modulus] += 1
    return {"residues": counts}


def error(record):
    return record.samples**-0.5


def accumulate(task=count_residues, params=7, total=10**6, **changes):
    options = {"kind": "residues", "parameters": {"modulus": 7}, "precision": 0.02, "error": error}
    options |= {"chunk": 500, "rng": 2026, "checkpoint": SAVED} | changes
    return montecarlo.accumulate(task, params, total, **options)


def strategy(source, file="recent.py"):
    Path(file).write_text(source)
    return runpy.run_path(file)["player"]


@pytest.fixture(scope="module")
def recent():
    """The strategy of the stored checkpoints."""
    return runpy.run_path(str(SAMPLES / "recent.py"))["player"]


class Leftmost:
    key = "leftmost"

    def __init__(self, skipped):
        self.skipped = skipped

    def reset(self, view): ...

    def observe(self, flip): ...

    def choose(self, view, rng):
        first = view.hidden[self.skipped % len(view.hidden)]
        return first if view.first is None else rng.choice(view.hidden)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"task": lambda *arguments: count_residues(*arguments)}, "task has changed"),
        ({"params": 5}, "params has changed"),
        ({"error": lambda record: 9 / record.samples}, "error has changed"),
        ({"depends_on": {"model": 1}}, "depends on params, task, not on model"),
        ({"parameters": {}}, "modulus 7, which this run lacks"),
        ({"parameters": {"modulus": 7, "bias": None}}, "with no bias"),
    ],
)
def test_another_accumulation_is_refused(change, message):
    accumulate()
    before = SAVED.read_bytes()
    with pytest.raises(ValueError, match=f"{message}.*another file"):
        accumulate(**change)
    assert SAVED.read_bytes() == before


@pytest.mark.parametrize("name", ["seed", "stream", "kind"])
def test_a_parameter_may_be_named_like_a_field(name):
    accumulate(parameters={name: 1})
    with pytest.raises(ValueError, match=f"{name} 1, not 2"):
        accumulate(parameters={name: 2})
    with pytest.raises(ValueError, match="kind 'residues', not 'other'"):
        accumulate(parameters={name: 1}, kind="other")


def test_what_does_not_change_the_counts_is_no_change():
    first = accumulate(parameters={"level": math.nan})
    longer = accumulate(parameters={"level": math.nan}, total=3000, precision=None, chunk=9)
    assert first.samples < longer.samples == 3000


def test_a_result_that_a_plain_run_saved_again_remembers_its_error():
    accumulate(total=accumulate().samples, precision=None).save("copy.json")
    with pytest.raises(ValueError, match="error has changed"):
        accumulate(error=lambda record: 0, checkpoint="copy.json")


def test_depends_on_leaves_out_what_does_not_matter():
    calls = []

    def task(*arguments):
        calls.append(arguments)
        return count_residues(*arguments)

    accumulate(task)
    with pytest.raises(ValueError, match="calls, which task uses, has changed"):
        accumulate(task)
    options = {"depends_on": {"counting": count_residues}, "checkpoint": "other.json"}
    assert accumulate(task, **options) == accumulate(task, **options)


def test_what_cannot_be_compared_runs_and_is_not_taken_on_trust():
    def task(params, *arguments):
        return count_residues(7, *arguments)

    first = accumulate(task, iter(x for x in ()))
    with pytest.raises(ValueError, match="params leads to a generator, which cannot be compared"):
        accumulate(task, iter(x for x in ()))
    montecarlo.trust(SAVED)
    assert accumulate(task, iter(x for x in ()), precision=0.01).samples > first.samples
    assert list(Path().iterdir()) == [SAVED]


def test_a_player_from_an_installed_package_is_the_user_s_code(monkeypatch):
    (folder := Path("site-packages")).mkdir()
    source = inspect.getsource(Leftmost).replace("self.skipped %", "SKIPPED %")
    (folder / "my_players.py").write_text(f"SKIPPED = 0\n{source}")
    monkeypatch.syspath_prepend(folder)
    module = importlib.import_module("my_players")
    memory.simulate(3, 9, player=module.Leftmost(0), checkpoint=SAVED)
    module.SKIPPED = 1
    with pytest.raises(ValueError, match="SKIPPED, which the player leftmost uses, has changed"):
        memory.simulate(3, 20, player=module.Leftmost(0), checkpoint=SAVED)


def test_trust_lets_one_change_through():
    def same(*arguments):
        return count_residues(*arguments)

    accumulate()
    with pytest.raises(ValueError, match=r"montecarlo.trust\('run.json'\)"):
        accumulate(same)
    montecarlo.trust(SAVED)
    assert accumulate(same) == accumulate(checkpoint=None)
    with pytest.raises(ValueError, match="task has changed"):
        accumulate()
    assert list(Path().iterdir()) == [SAVED]


@pytest.mark.parametrize(("key", "value"), [("least_error", 9.0), ("fingerprints", None)])
def test_all_that_steers_a_run_is_inside_the_checksum(key, value):
    accumulate()
    SAVED.write_text(json.dumps(json.loads(SAVED.read_text()) | {key: value}))
    with pytest.raises(FormatError, match="checksum"):
        accumulate()


@pytest.mark.slow
def test_a_strategy_may_be_moved_and_commented_but_not_changed(recent):
    source = (SAMPLES / "recent.py").read_text()
    memory.simulate(8, 100, player=recent, rng=1, checkpoint=SAVED)
    changed = strategy(source.replace("KEPT = 4", "KEPT = 2"))
    with pytest.raises(ValueError, match="KEPT, which the player recent-4 uses, has changed"):
        memory.simulate(8, 200, player=changed, checkpoint=SAVED)
    moved = strategy("# Mine.\n\n" + source.replace("# Take the two cards out.", ""), "moved.py")
    longer = memory.simulate(8, 200, player=moved, checkpoint=SAVED)
    assert longer == memory.simulate(8, 200, player=recent, rng=1)


def saved_by_a_logged_run(player):
    memory.simulate(3, 9, player=player, log="log").save(SAVED)


def saved_from_a_comparison(player):
    memory.compare(3, 9, players=["perfect", player]).simulations[1].save(SAVED)


@pytest.mark.parametrize("save", [saved_by_a_logged_run, saved_from_a_comparison])
def test_a_saved_result_is_guarded_too(save):
    save(Leftmost(0))
    with pytest.raises(ValueError, match="skipped, which the player leftmost uses, has changed"):
        memory.simulate(3, 20, player=Leftmost(1), checkpoint=SAVED)
    assert memory.simulate(3, 20, player=Leftmost(0), checkpoint=SAVED).games == 20


@pytest.mark.parametrize(
    "run",
    [
        lambda one, n: memory.simulate(3, n, player=one, checkpoint=SAVED),
        lambda one, n: memory.simulate_match(3, n, players=[Leftmost(0), one], checkpoint=SAVED),
        lambda one, n: memory.compare(3, n, players=["perfect", one], checkpoint=SAVED),
        lambda one, n: memory.sweep([3], n, players=[one], checkpoint="folder")[0],
    ],
)
def test_a_python_player_with_another_argument_is_refused(run):
    run(Leftmost(0), 9)
    with pytest.raises(ValueError, match="the player leftmost.* has changed"):
        run(Leftmost(1), 20)
    assert run(Leftmost(0), 20).games == 20
    montecarlo.trust(*Path().iterdir())
    assert run(Leftmost(1), 30).games == 30


def test_a_built_in_player_under_another_name_or_class_is_guarded():
    class Mine(memory.Limited):
        key = "mine"

    def renamed(capacity):
        player = memory.Limited(capacity)
        player.key = "mine"
        return player

    for name, make in ("a.json", Mine), ("b.json", renamed):
        assert memory.simulate(3, 9, player=make(4), checkpoint=name).player == "mine"
        with pytest.raises(ValueError, match="the player mine has changed"):
            memory.simulate(3, 20, player=make(2), checkpoint=name)


@pytest.mark.parametrize("key", ["perfect", "limited:4", "forgetful:0.5", "lstm", "lstm:sha256:0"])
def test_a_built_in_name_is_no_key(key):
    with pytest.raises(ValueError, match="name of a built-in player"):
        memory.Strategy(lambda m, v, r: 0, lambda m, v, p, f: 0, key=key)
    for player in Leftmost(0), memory.Memoryless():
        player.key = key
        with pytest.raises(ValueError, match="name of a built-in player"):
            memory.simulate(3, 9, player=player)


@pytest.mark.parametrize("key", ["forgetful", "limited:mine", "perfectionist"])
def test_a_name_that_no_built_in_has_is_a_key(key):
    player = Leftmost(0)
    player.key = key
    assert memory.simulate(3, 9, player=player).player == key


@pytest.mark.parametrize("version", [1, 2])
def test_stored_checkpoints_resume_and_are_then_guarded(version, recent):
    def resumed(name, run):
        shutil.copy(SAMPLES / f"{name}-v{version}.json", SAVED)
        stored, totals = montecarlo.Record.load(SAVED), []
        result = run(checkpoint=SAVED, progress=lambda done, _: totals.append(done))
        assert stored.samples < min(totals)
        assert result == run(checkpoint=None)
        assert not list(Path().glob("*backup*"))

    options = {"precision": 0.01, "rng": 2026}
    resumed("strategy", lambda **more: memory.simulate(8, 10**9, player=recent, **options, **more))
    options["players"] = [recent, "perfect"]
    resumed("comparison-checkpoint", lambda **more: memory.compare(6, 10**9, **options, **more))
    resumed("accumulate", lambda **more: accumulate(precision=0.01, **more))
    with pytest.raises(ValueError, match="params has changed"):
        accumulate(params=5)
