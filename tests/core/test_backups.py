"""No run, log or weights are lost to a file of the same name."""

import gzip
import json
from pathlib import Path

import pytest

from fastcore import decks, memory, montecarlo, planes
from fastcore.errors import BackupWarning
from tests.montecarlo.test_changed_code import Leftmost

RUN = Path("run.json")


def names():
    return sorted(map(str, Path().iterdir()))


@pytest.mark.parametrize(
    "change",
    [{"games": 50}, {"rng": 2}, {"pairs": 4}, {"player": Leftmost(1)}, {"player": "perfect"}],
)
def test_a_run_is_kept_from_any_that_does_not_hold_it(change):
    options = {"pairs": 3, "games": 100, "player": Leftmost(0), "rng": 1}
    first = memory.simulate(**options, checkpoint=RUN)
    second = memory.simulate(**options | {"games": 200} | change)
    with pytest.warns(BackupWarning, match="kept the earlier run.json as run.backup-1.json"):
        second.save(RUN)
    assert (memory.load("run.backup-1.json"), memory.load(RUN)) == (first, second)


def test_each_backup_has_a_number_of_its_own():
    runs = [memory.simulate(3, 9, rng=seed) for seed in range(3)]
    runs[0].save(RUN)
    for run in runs[1:]:
        with pytest.warns(BackupWarning):
            run.save(RUN)
    assert list(map(memory.load, names())) == runs


def test_nothing_is_kept_where_nothing_is_lost():
    for games in 100, 100, 200:
        memory.simulate(3, games, rng=1, log="log").save(RUN)
        memory.Lstm().save("w.npz")
        planes.write_plane(planes.projective_plane(games // 50), "plane.json")
        planes.write_plane(planes.projective_plane(games // 50), "plane.npz")
    assert names() == ["log", "plane.json", "plane.npz", "run.json", "w.npz"]


def test_a_result_that_is_saved_over_a_running_checkpoint_is_kept():
    other = memory.simulate(4, 9)

    def progress(done, _):
        if len(names()) < 3:
            other.save(RUN)

    with pytest.warns(BackupWarning):
        memory.simulate(8, 10**7, checkpoint=RUN, progress=progress)
    assert other in list(map(memory.load, names()))


def test_weights_are_kept():
    memory.Lstm().save("w.npz")
    other = memory.Lstm()
    other.weights.readout[-1] += 1
    with pytest.warns(BackupWarning):
        other.save("w.npz")
    with pytest.warns(BackupWarning):
        planes.write_plane(planes.projective_plane(2), "w.npz")
    assert [memory.Lstm(f"w.backup-{i}.npz").key for i in (1, 2)] == [memory.Lstm().key, other.key]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text[:-40].encode(),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: json.dumps(json.loads(text) | {"a": [0] * 10**5}, sort_keys=True).encode(),
        lambda text: text.replace('"version": 2', '"version": 9').encode(),
    ],
)
def test_a_run_is_known_however_it_was_saved(resave):
    memory.simulate(3, 9).save(RUN)
    RUN.write_bytes(old := resave(RUN.read_text()))
    with pytest.warns(BackupWarning):
        decks.write_deck(decks.make_deck(3), RUN)
    assert Path("run.backup-1.json").read_bytes() == old


def test_the_longest_name_has_a_backup():
    memory.simulate(3, 9).save(name := "é" * 125 + ".json")
    with pytest.warns(BackupWarning):
        memory.simulate(4, 9).save(name)
    assert len(names()) == 2


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (lambda path: decks.print_deck(decks.make_deck(3), path), "cards.png"),
        (lambda path: decks.print_deck(decks.make_deck(3), path), "cards.txt"),
        (lambda path: decks.write_deck(decks.make_deck(3), path), "cards.svg"),
        (lambda path: planes.write_plane(planes.projective_plane(2), path), "plane.yaml"),
        (lambda path: memory.simulate(3, 9).save(path), "run.csv"),
        (lambda path: memory.Lstm().save(path), "weights.pt"),
    ],
)
def test_a_suffix_is_the_format_s_own_or_names_none(write, name):
    with pytest.raises(ValueError, match=f"{name} is named as a"):
        write(name)
    write("mine.dat")
    assert names() == ["mine.dat"]


def test_a_longer_run_of_unknown_code_may_be_another():
    montecarlo.Record("k", {}, 1).plus(10, {"a": [7]}).save(RUN)
    with pytest.warns(BackupWarning):
        montecarlo.Record("k", {}, 1).plus(11, {"b": [1]}).save(RUN)
