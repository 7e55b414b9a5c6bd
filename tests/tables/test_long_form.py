"""Tables with one value on each line, as databases and tidy data have them."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import decks, planes, shuffles
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, FAIR, LINES, NAMED

FILE = Path("file")


def tidy(rows):
    cells = [(i, j, cell) for i, row in enumerate(rows, 1) for j, cell in enumerate(row, 1)]
    return pd.DataFrame(cells, columns=["run", "place", "item"])


SPELLINGS = {
    "stacked": lambda rows: pd.DataFrame(rows).stack().to_csv(),
    "headed": lambda rows: tidy(rows).to_csv(index=False),
    "indexed": lambda rows: tidy(rows).to_csv(),
    "bare": lambda rows: tidy(rows).to_csv(index=False, header=False),
    "no places": lambda rows: tidy(rows)[["run", "item"]].to_csv(index=False),
    "item first": lambda rows: tidy(rows)[["item", "place", "run"]].to_csv(index=False),
    "with a note": lambda rows: tidy(rows).assign(table="north").to_csv(index=False),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_every_reader_gathers_the_rows(spell):
    for rows in FAIR, NAMED[FAIR]:
        FILE.write_text(spell(rows))
        assert shuffles.read_log(FILE).tolist() == rows.tolist()
    assert any(note.startswith("gathered column") for note in shuffles.audit(FILE).notes)
    FILE.write_text(spell(LINES))
    assert planes.read_plane(FILE).lines.tolist() == LINES
    FILE.write_text(spell(CARDS))
    assert decks.read_deck(FILE) == decks.Deck(CARDS)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_shuffle_may_lie_across_two_blocks(pack):
    rows = shuffles.permutations(7, 30_000, rng=1)
    FILE.write_bytes(pack(SPELLINGS["headed"](rows).encode()))
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize("at", [0, 7, 1000, -1])
def test_a_lost_line_is_a_lost_item(at):
    table = tidy(FAIR)
    table.drop(table.index[at]).to_csv(FILE, index=False)
    assert "loses item" in shuffles.audit(FILE, items=range(6)).reason


def test_places_out_of_order_are_refused():
    table = tidy(FAIR)
    table.iloc[[600, 601]] = table.iloc[[601, 600]].to_numpy()
    table.to_csv(FILE, index=False)
    with pytest.raises(FormatError, match="line 603: column 2 counts the places.*sort by it"):
        shuffles.read_log(FILE)


def test_a_melted_deck_is_asked_about():
    pd.DataFrame(CARDS).reset_index().melt("index").to_csv(FILE, index=False)
    with pytest.raises(FormatError, match="give --columns 1,3 --layout pairs"):
        decks.read_deck(FILE)
    assert decks.read_deck(FILE, columns="1,3", layout="pairs") == decks.Deck(CARDS)


def test_a_sorted_log_is_not_in_long_form():
    rows = np.array(sorted(FAIR.tolist()))
    np.savetxt(FILE, rows, fmt="%d")
    assert np.array_equal(shuffles.read_log(FILE), rows)
    rows = np.array(sorted(shuffles.permutations(3, 600, rng=1).tolist()))
    np.savetxt(FILE, rows, fmt="%d")
    assert np.array_equal(shuffles.read_log(FILE), rows)
