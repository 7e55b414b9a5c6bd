"""DataFrames, Parquet and workbooks, as programs make them."""

import datetime
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fastcore import decks, planes, shuffles
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, FAIR, LINES, NAMED
from tests.tables.test_long_form import tidy

FILE = Path("file")
EPOCHS, MANY = shuffles.permutations(40_000, 3, rng=1), shuffles.permutations(9, 20_000, rng=1)
FRAMES = {
    "loader": (EPOCHS, tidy(EPOCHS)[["run", "item"]].set_axis(["epoch", "index"], axis=1)),
    "long form": (NAMED[FAIR], tidy(NAMED[FAIR])),
    "stacked": (FAIR, pd.DataFrame(FAIR).stack().to_frame()),
    "id": (MANY, pd.DataFrame(MANY).add_prefix("p").assign(id=range(len(MANY)))),
    "lists": (FAIR, pd.DataFrame({"run": range(len(FAIR)), "deck": FAIR.tolist()})),
    "dates": (FAIR, pd.DataFrame(FAIR, pd.date_range("2020", periods=len(FAIR))).add_prefix("p")),
}


@pytest.mark.parametrize(("rows", "frame"), FRAMES.values(), ids=FRAMES)
def test_a_frame_reads_as_its_csv_and_its_parquet_do(rows, frame):
    frame.to_csv("log.csv")
    frame.rename(columns=str).to_parquet("log.parquet")
    for source in frame, Path("log.csv"), Path("log.parquet"):
        assert shuffles.audit(source, rng=1) == shuffles.audit(rows, rng=1)


def test_decks_in_frames():
    for frame in tidy(CARDS), pd.DataFrame({"card": range(13), "symbols": CARDS}):
        assert decks.check(frame) == decks.check(CARDS)


def test_parquet_that_is_damaged_or_lacks_its_extra(monkeypatch):
    FILE.write_bytes(pd.DataFrame(LINES).add_prefix("p").to_parquet()[:-9])
    with pytest.raises(FormatError, match="not a readable Parquet"):
        planes.read_plane(FILE)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(FormatError, match=r"fastcore-sim\[parquet]"):
        planes.read_plane(FILE)


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_symbol_in_merged_cells_is_on_each_card_and_dates_are_no_symbols():
    cards, day = sorted(CARDS), datetime.datetime(2024, 5, 1)
    book = book_of([*card, day] for card in cards)
    book.active.merge_cells("A1:A4")
    book.save(FILE)
    assert decks.read_deck(FILE) == decks.Deck(cards)


def test_strict_open_xml_is_named():
    book_of(LINES).save("plain.xlsx")
    usual, strict = b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml"
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile(FILE, "w") as changed:
        for name in plain.namelist():
            changed.writestr(name, plain.read(name).replace(usual, strict))
    with pytest.raises(FormatError, match="Strict Open XML"):
        planes.read_plane(FILE)


def test_hexadecimal_ids_are_not_cut_into_letters():
    ids = [f"{number:016x}" for number in np.random.default_rng(1).integers(2**63, size=2000)]
    FILE.write_text("\n".join(ids))
    for source in FILE, ids:
        with pytest.raises(ValueError, match="one row of such labels could be unshuffled"):
            shuffles.audit(source, rng=1)
        found = shuffles.audit(source, items=sorted(ids), rng=1)
        assert (found.ok, found.n) == (True, 2000)


def test_words_of_two_letter_cards_are_cut_by_their_items():
    words = list(map("".join, NAMED[FAIR]))
    FILE.write_text("\n".join(words))
    for source in FILE, words:
        assert shuffles.audit(source, items=NAMED, rng=1).tests == shuffles.audit(FAIR, rng=1).tests
