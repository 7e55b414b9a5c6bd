"""We read whatever we write, or refuse to write it and keep the older file."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from fastcore import decks, memory, montecarlo, planes
from fastcore._tables import workbook
from fastcore._tables.writing import write_table
from fastcore.errors import FormatError, LimitError

TABLES = [".txt", ".csv", ".tsv", ".json", ".xlsx"]


def refused(write, name, error, match):
    Path(name).write_text("old")
    before = set(Path().iterdir())
    with pytest.raises(error, match=match):
        write(name)
    assert (Path(name).read_text(), set(Path().iterdir())) == ("old", before)


@pytest.mark.parametrize("suffix", [*TABLES, ".npy", ".npz", ".mtx"])
@pytest.mark.parametrize("build", [planes.projective_plane, planes.affine_plane])
@pytest.mark.parametrize("order", [2, 3, 16])
def test_planes(order, build, suffix):
    planes.write_plane(build(order), f"plane{suffix}")
    assert np.array_equal(planes.read_plane(f"plane{suffix}").lines, build(order).lines)


def test_a_plane_in_json_may_be_longer_than_a_document(monkeypatch):
    monkeypatch.setattr("fastcore._tables.text._MAX_DOCUMENT", 2**20)
    plane, path = planes.projective_plane(67), Path("plane.json")
    planes.write_plane(plane, path)
    assert path.stat().st_size > 2**21
    assert np.array_equal(planes.read_plane(path).lines, plane.lines)
    path.write_text(path.read_text().removesuffix("]\n"))
    with pytest.raises(FormatError, match="cut short"):
        planes.read_plane(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_long_list_keeps_its_text_however_it_was_saved(monkeypatch, encoding):
    monkeypatch.setattr("fastcore._tables.text._MAX_DOCUMENT", 10)
    deck, path = decks.make_deck(2, symbols=["caf\u00e9", 'st"ar', "],"]), Path("deck.json")
    decks.write_deck(deck, path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert decks.read_deck(path) == deck


def test_a_long_document_on_few_lines_is_refused(monkeypatch):
    monkeypatch.setattr("fastcore._tables.text._MAX_DOCUMENT", 100)
    Path("plane.json").write_text(json.dumps(planes.projective_plane(3).lines.tolist(), indent=1))
    with pytest.raises(LimitError, match="a row a line"):
        planes.read_plane("plane.json")


@pytest.mark.parametrize("name", ["a.mtx", "a.npz"])
def test_a_line_with_a_point_twice_has_no_incidence_matrix(name):
    lines = planes.projective_plane(2).lines.copy()
    lines[0, 0] = lines[0, 2]
    refused(lambda name: planes.write_plane(planes.Plane(lines), name), name, ValueError, "twice")


def test_a_plane_too_large_for_a_workbook():
    plane = planes.projective_plane(113)
    refused(lambda name: planes.write_plane(plane, name), "a.xlsx", LimitError, "write .csv")


def test_the_writer_and_the_reader_draw_a_workbook_s_limit_at_the_same_byte(monkeypatch):
    plane = planes.projective_plane(7)
    planes.write_plane(plane, "a.xlsx")
    with Path("a.xlsx").open("rb") as stream:
        size = workbook.unpacked_size(stream)
    monkeypatch.setattr(workbook, "MAX_UNPACKED", size)
    planes.write_plane(plane, "a.xlsx")
    assert planes.read_plane("a.xlsx").order == 7
    monkeypatch.setattr(workbook, "MAX_UNPACKED", size - 1)
    refused(lambda name: planes.write_plane(plane, name), "a.xlsx", LimitError, "write .csv")


def test_more_rows_than_a_spreadsheet_has():
    rows = [["1"]] * (2**20 + 1)
    refused(lambda name: write_table(Path(name), rows, reread=False), "a.xlsx", LimitError, "rows")


@pytest.mark.parametrize(
    ("symbols", "name", "cause"),
    [
        (["x" * 6_000_000, "y" * 6_000_000, "z" * 6_000_000], "a.csv", "32 MiB"),
        (["x" * 40_000, "y", "z"], "a.xlsx", "32,767"),
        (["#N/A", "y", "z"], "a.csv", "read back"),
        (["a b", "a  b", "z"], "a.json", "read back"),
    ],
    ids=["size", "cell", "error value", "lookalikes"],
)
def test_a_deck_that_would_not_come_back(symbols, name, cause):
    a, b, c = symbols
    refused(lambda name: decks.write_deck([[a, b], [a, c], [b, c]], name), name, ValueError, cause)


@pytest.mark.parametrize("suffix", TABLES)
def test_any_deck_comes_back_or_is_refused_and_most_come_back(suffix):
    path, written = Path(f"deck{suffix}"), []
    symbols = st.text("abX01#,;|-=[]'\"é", min_size=1, max_size=3)

    @settings(max_examples=40)
    @given(st.lists(st.lists(symbols, min_size=1, max_size=4), min_size=1, max_size=5))
    def check(cards):
        path.write_text("old")
        try:
            decks.write_deck(cards, path)
        except ValueError:
            assert path.read_text() == "old"
            written.append(False)
        else:
            assert decks.read_deck(path) == decks.Deck(cards)
            written.append(True)

    check()
    assert sum(written) > len(written) / 2


def test_a_deck_s_file_has_at_most_100_000_rows():
    Path("deck.txt").write_text("a b\n" * 100_001)
    with pytest.raises(LimitError, match="100,000 rows"):
        decks.read_deck("deck.txt")


def test_a_pdf_does_not_replace_a_picture_of_its_own():
    for symbol in "123":
        Image.new("RGB", (9, 9)).save(f"{symbol}.png")
    with pytest.raises(ValueError, match="same file"):
        decks.print_deck(decks.make_deck(2), "1.png", images=".")
    assert Path("1.png").read_bytes().startswith(b"\x89PNG")


def test_a_record_with_many_counts():
    record = montecarlo.Record("many", {}, seed=1).plus(1, {"a": np.full(700_000, 10**18)})
    record.save("run.json")
    assert Path("run.json").stat().st_size > 2**24 + 2**20
    assert np.array_equal(montecarlo.Record.load("run.json").counts["a"], record.counts["a"])


def test_a_record_past_the_limit(monkeypatch):
    monkeypatch.setattr("fastcore.montecarlo._record._MAX_BYTES", 1000)
    record = montecarlo.Record("many", {}, seed=1).plus(1, {"a": np.ones(1000, int)})
    refused(record.save, "run.json", LimitError, "saved run")


def test_a_record_whose_parameters_have_numbers_as_keys():
    record = montecarlo.Record("dice", {"weights": {2: 1, 10: 3}}, seed=1).plus(1, {"a": [1]})
    record.save("run.json")
    assert montecarlo.Record.load("run.json") == record


def test_a_log_with_a_very_long_line_can_be_added_to():
    game = {"board": [0, 0], "players": ["x" * 18_000_000], "flips": [0, 1]}
    Path("log").write_text(json.dumps({"format": "fastcore-game", "version": 1, **game}) + "\n")
    memory.simulate(2, 3, log="log")
    assert Path("log").read_text().count("\n") == 4


def test_a_game_too_long_for_a_log(monkeypatch):
    memory.simulate(2, 3, log="log")
    before = Path("log").read_text()
    monkeypatch.setattr("fastcore.memory._game.logs._MAX_LINE", 500)
    with pytest.raises(LimitError, match="lower max_moves"):
        memory.simulate(50, 1, player="memoryless", log="log", rng=1)
    assert Path("log").read_text() == before
