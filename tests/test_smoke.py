"""A little of everything that needs a dependency or a data file.

CI also runs this outside the checkout, on the wheel and the oldest versions that it allows. So it
imports nothing from the other tests.
"""

import json
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from PIL import Image

from fastcore import cli, decks, josephus, kernels, memory, planes, shuffles


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert cli.main([*command.split(), "--json"]) == 0, capsys.readouterr()
        return json.loads(capsys.readouterr().out)

    return run


def test_help(capsys):
    assert cli.main(["memory", "simulate", "--help"]) == 0
    assert "--checkpoint" in capsys.readouterr().out


def test_josephus(run):
    assert josephus.survivor(2**200 + 5, 2) == 11
    assert run("josephus order 6 5 --plot circle.png")["order"] == [5, 4, 6, 2, 3, 1]
    assert Path("circle.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("suffix", ["txt", "xlsx", "mtx", "npz"])
def test_plane_files(tmp_path, suffix):
    plane, file = planes.projective_plane(4), tmp_path / f"plane.{suffix}"
    planes.write_plane(plane, file)
    assert planes.read_plane(file).lines.tolist() == plane.lines.tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp1252"])
def test_a_deck_in_each_encoding(tmp_path, encoding):
    file = tmp_path / "deck.csv"
    file.write_text("café,thé\nthé,crème\ncrème,café\n", encoding=encoding)
    assert set(decks.read_deck(file).symbols) == {"café", "thé", "crème"}


def test_printing_pictures(run):
    Path("pictures").mkdir()
    for colour in "red", "green", "blue":
        Image.new("RGB", (40, 30), colour).save(f"pictures/{colour}.png")
    assert len(run("deck make 2 --images pictures -o deck.pdf")["cards"]) == 3
    assert Path("deck.pdf").read_bytes().startswith(b"%PDF")


def test_printing_words_as_a_file_for_each_card(tmp_path):
    decks.write_cards([["green", "قطة 1"]], tmp_path, diameter=30, outline=False)
    counts = Image.open(tmp_path / "card-1.png").getcolors(2**24)
    assert {colour for count, colour in counts if count > 500} == {
        (255,) * 3,
        (33,) * 3,
        (27, 138, 47),
    }


def test_auditing_a_log(tmp_path):
    rows = shuffles.permutations(5, 2000, method="sattolo", rng=1).tolist()
    log = tmp_path / "log.txt"
    log.write_text("".join(f"{' '.join(map(str, row))}\n" for row in rows))
    assert "fixed_points" in shuffles.audit(log).failed


def test_a_strategy_and_the_kernels():
    def choose(mind, view, rng):
        mind[0] = kernels.survivor(41, 3)
        while True:
            position = rng.below(len(view.states))
            if not view.states[position]:
                return position

    def observe(mind, view, position, face):
        mind[1] = face

    def run(player):
        return memory.simulate(4, 99, player=player, rng=1).histogram.tolist()

    assert run(memory.Strategy(choose, observe, key="guesser")) == run("memoryless")
    with pytest.raises(IndexError):
        run(memory.Strategy(choose, observe, key="guesser", mind=1))


def test_the_default_weights_are_installed():
    assert "simulated players" in memory.Lstm().trained_on


def test_dask_with_a_checkpoint_gives_what_threads_give(tmp_path):
    on_loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    expected, file = memory.simulate(8, 10**6, rng=1), tmp_path / "run.json"
    with LocalCluster(n_workers=1, **on_loopback) as cluster, Client(cluster) as client:
        assert memory.simulate(8, 10**6, rng=1, executor=client, checkpoint=file) == expected
    assert json.loads(file.read_text())["samples"] == 10**6
