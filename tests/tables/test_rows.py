"""``rows=``, and the rows past ``samples``, of which nothing is judged."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import cli, decks, planes, shuffles
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, LINES, joined

FILE = Path("file")
LOG = shuffles.permutations(6, 30_000, rng=1)
HEADER = "p1,p2,p3,p4,p5,p6\n"


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("1-101", np.s_[:100]),
        ("20002-", np.s_[20_000:]),
        ("3,9000-25000", np.r_[1, 8998:24_999]),
        (range(2, 302), np.s_[:300]),
    ],
)
def test_ranges_of_lines_under_a_header(rows, kept):
    FILE.write_text(joined(LOG, ",", HEADER))
    assert np.array_equal(shuffles.read_log(FILE, rows=rows, columns="p2,p1"), LOG[kept, 1::-1])


def test_entries_count_from_1_where_there_are_no_lines():
    FILE.write_text(json.dumps(LOG[:999].tolist()))
    np.save("log.npy", LOG)
    for source in FILE, Path("log.npy"), LOG, pd.DataFrame(LOG):
        assert shuffles.audit(source, rows="101-400", rng=1) == shuffles.audit(LOG[100:400], rng=1)


def test_decks_planes_and_names(capsys):
    FILE.write_text(joined([["x", "y"], *CARDS, ['"'], *CARDS], ","))
    assert decks.read_deck(FILE, rows="2-14") == decks.Deck(CARDS)
    FILE.write_text(joined([*LINES, *LINES], " "))
    assert planes.read_plane(FILE, rows="14-").lines.tolist() == LINES
    FILE.write_text("# guests\nname\nAnn\nBo\nCy\n")
    assert cli.main(["josephus", "order", "2", "1", "--names", "file", "--rows", "1-4"]) == 0
    assert "skipped line 1 ('# guests'); skipped line 2 ('name')" in capsys.readouterr().err


@pytest.mark.parametrize("rows", ["0", "5-2", "a", "-3", "1,,2", 1.5])
def test_bad_ranges(rows):
    FILE.write_text(joined(LINES, " "))
    with pytest.raises((ValueError, TypeError), match="rows must"):
        planes.read_plane(FILE, rows=rows)


def test_a_range_past_the_end():
    FILE.write_text(joined(LINES, " "))
    with pytest.raises(FormatError, match="no rows there"):
        planes.read_plane(FILE, rows="99-")


def test_a_doubt_at_each_end_is_asked_in_turn():
    FILE.write_text(joined([["elk1", "yak", "emu"], *CARDS, ["pear", "fig", "plum"]], ","))
    for options, line in ({}, 1), ({"rows": "2-"}, 15):
        with pytest.raises(FormatError, match=f"line {line}:") as caught:
            decks.read_deck(FILE, **options)
    assert decks.read_deck(FILE, **caught.value.choices[0]) == decks.Deck(CARDS)


@pytest.mark.parametrize("samples", [100, 150, 20_000])
@pytest.mark.parametrize(
    ("form", "bad"),
    [("{row}", "1,,x"), ("{row}", '"open'), ("[{row}]", "[1,"), ("deal: [{row}]", "[]")],
)
def test_nothing_past_the_samples_is_judged(form, bad, samples):
    FILE.write_text(joined(LOG[:samples], ",", form=form) + f"{bad}\n" * 3 + "Done\n")
    assert shuffles.audit(FILE, samples=samples, rng=1) == shuffles.audit(LOG[:samples], rng=1)
    with pytest.raises(FormatError, match="line"):
        shuffles.audit(FILE, samples=samples + 1)
