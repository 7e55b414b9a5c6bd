"""A faulty row is never skipped or mended, wherever it stands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import cli, decks, planes, shuffles
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, FAIR, LINES, MATRIX, NAMED, joined

FILE = Path("file")
CARD_LOG, MANY = NAMED[FAIR].tolist(), shuffles.permutations(6, 30_000, rng=1).tolist()
HEADER = "deal,c1,c2,c3,c4,c5,c6\n"


def passes(judge):
    """Say whether a file passes with no question."""
    try:
        return bool(judge())
    except FormatError:
        return False


def lines_with(text, at, line):
    lines = text.splitlines()
    return "\n".join([*lines[:at], line, *lines[at:]]) + "\n"


RUINED = [["0"] * 6, ["As", *"00000"], ["Joker"] * 6, [*"312045"], ["K"], ["9"], ["ERROR"]]


@pytest.mark.parametrize("row", RUINED, ids="".join)
@pytest.mark.parametrize("at", [0, 300])
def test_a_ruined_shuffle_among_numbered_rows(row, at):
    FILE.write_text(joined([*CARD_LOG[:at], row, *CARD_LOG[at:]], ",", HEADER, "{i},{row}"))
    assert not passes(lambda: shuffles.audit(FILE, rng=1))


LOGS = {
    "zeros last": joined([*CARD_LOG, ["0"] * 6], ","),
    "other words last": joined([*CARD_LOG, ["xx", "yy", "zz", "ww", "vv", "uu"]], ","),
    "mostly other words first": joined([["xx", "yy", "zz", "ww", "As", "Kd"], *CARD_LOG], ","),
    "cut short": joined([*CARD_LOG, ["9"]], ","),
    "beside a cell": lines_with(
        joined(CARD_LOG, " ", form="{i},{row}"), 99, "0,As Kd Qh Jc Ts 9d,As"
    ),
    "open list": lines_with(joined(FAIR, ", ", form="deal {i}: [{row}]"), 50, "deal 0: ["),
    "closed twice": lines_with(joined(FAIR, ", ", form="[{row}]"), 50, "[0, 1, 2, 3, 4, 5] 2, 4]"),
    "item for a label": lines_with(joined(MANY, " ", form="deal: {row}"), 15_000, "3 0 1 2 3 4 5"),
    "no list": json.dumps(dict(enumerate([*FAIR.tolist(), "0"]))),
    "below a column": joined([*zip(*CARD_LOG, strict=True), ["zebra", *[""] * 299]], ","),
    "half a column": joined(zip(["As", "Kd", "", "", "", ""], *CARD_LOG, strict=True), ","),
    "in columns": joined([*zip(*CARD_LOG, strict=True), ["", "7D", *[""] * 298]], ","),
}


@pytest.mark.parametrize("text", LOGS.values(), ids=LOGS)
def test_faulty_logs(text):
    FILE.write_text(text)
    assert not passes(lambda: shuffles.audit(FILE, rng=1))


def test_named_columns_keep_a_surplus_item_and_a_frame_its_empty_list():
    FILE.write_text(joined([*FAIR[:99], [0, 1, 2, 3, 4, 5, 5], *FAIR[99:]], ",", form="x,{row}"))
    assert "duplicates item 5" in shuffles.audit(FILE, columns="2-7").flaw
    assert not passes(lambda: shuffles.audit(pd.DataFrame({"deck": [[], *FAIR.tolist()]})))


BLANK = np.where(np.arange(13)[:, None] == 5, 0, MATRIX)
PAIRS = [[f"c{i}", symbol] for i, card in enumerate(CARDS[:12], 1) for symbol in card]
DECKS = {
    "cut short": joined([*CARDS[:12], ["be"]], ","),
    "one word first": joined([["ghost"], *CARDS[:12]], ","),
    "labelled": joined([*CARDS[:12], ["Z"]], " ", form="Card {i}: {row}"),
    "label alone": joined([*CARDS[:12], []], " ", form="Card {i}: {row}"),
    "numbered": joined([*CARDS[:12], ["Z"]], ",", "card,s1,s2,s3,s4\n", "{i},{row}"),
    "a heading's word": joined([["card", "pear", "plum", "fig"], *CARDS[:12]], ","),
    "zeros": joined(BLANK, ","),
    "a column of zeros": joined(
        BLANK.T, ",", "symbol," + ",".join(f"Card {i}" for i in range(13)) + "\n", "s{i},{row}"
    ),
    "blanks": joined(np.array(["", "X"])[BLANK], ",", form="Card {i},{row}"),
    "empty block": joined([*CARDS[:5], [], *CARDS[5:]], "\n", form="Card {i}\n{row}"),
    "foreign block": joined([*CARDS[:12], ["w", "x", "y", "z"]], "\n", form="Card {i}\n{row}"),
    "empty pair": joined([*PAIRS, ["c13", ""]], ","),
    "first pair": joined([["c0", "ghost"], *PAIRS], ","),
}


@pytest.mark.parametrize("text", DECKS.values(), ids=DECKS)
def test_faulty_decks(text):
    FILE.write_text(text)
    assert not passes(lambda: decks.check(decks.read_deck(FILE)))


@pytest.mark.parametrize("rows", [[["bee", "gnu", "jay", "ant"], *CARDS], [[5, 9], *LINES]])
def test_a_surplus_first_line_is_no_header(rows):
    FILE.write_text(joined(rows, " "))
    assert not passes(lambda: planes.verify(planes.read_plane(FILE)))


def test_advice_adds_up():
    FILE.write_text(lines_with(lines_with(joined(FAIR, ","), 100, "1,x"), 200, "2,y"))
    options = {}
    for _ in range(2):
        with pytest.raises(FormatError) as caught:
            shuffles.read_log(FILE, **options)
        [options] = caught.value.choices
    assert np.array_equal(shuffles.read_log(FILE, **options), FAIR)


def test_a_loader_s_items_are_offered_and_not_their_classes():
    epochs = shuffles.permutations(1000, 3, rng=1)
    items = epochs.ravel()
    table = pd.DataFrame({"epoch": np.repeat(range(3), 1000), "idx": items, "label": items % 10})
    table.to_csv(FILE, index=False)
    with pytest.raises(FormatError) as caught:
        shuffles.read_log(FILE)
    [choice] = caught.value.choices
    assert np.array_equal(shuffles.read_log(FILE, **choice), epochs)


def test_comments_are_left_out_anywhere(capsys):
    FILE.write_text(lines_with(joined(MANY, ",", form="{i},{row}"), 15_000, "// 7,1,1,1,1,1,1"))
    assert shuffles.read_log(FILE).tolist() == MANY
    for rows in PAIRS, MATRIX[:12]:
        FILE.write_text(lines_with(joined(rows, ","), 5, "# red, blue"))
        assert len(decks.read_deck(FILE)) == 12
    FILE.write_text("Ann\n# away\nBo\n")
    assert cli.main(["josephus", "order", "2", "1", "--names", "file"]) == 0
    assert "skipped line 2 ('# away')" in capsys.readouterr().err


def test_clean_files_that_look_odd():
    cards = [[f"{symbol} pie" if symbol < "d" else symbol for symbol in card] for card in CARDS]
    for text in (
        joined(cards, " & ", "\\begin{tabular}{cccc}\n", "{row} \\\\"),
        joined(cards, "\n", form="Card {i}\n{row}\n"),
    ):
        FILE.write_text(text)
        assert decks.read_deck(FILE) == decks.Deck(cards)
    hands = shuffles.permutations(49, 300, rng=1)[:, :6]
    dates = pd.date_range("2020", periods=300).strftime("%m/%d/%Y")
    FILE.write_text(
        "".join(f"{d},{' '.join(map(str, h))}\n" for d, h in zip(dates, hands, strict=True))
    )
    assert np.array_equal(shuffles.read_log(FILE), hands)
    fano = planes.projective_plane(2)
    FILE.write_text(joined(fano.lines, "", form="- {0}, {1} and {2}."))
    assert planes.read_plane(FILE) == fano
    big = planes.projective_plane(31).lines.tolist()
    FILE.write_text("rec( gens := [[1, 2]],\n blocks := [" + ",\n".join(map(str, big)) + "] )")
    assert planes.read_plane(FILE, sheet="blocks").lines.tolist() == big


@pytest.mark.parametrize("text", ["\u200b", '[{"a": [1, 2]}, {}]', "1,\n2,0,1\n3,1,2\n", "a,b\n"])
@pytest.mark.parametrize("options", [{}, {"header": True}, {"layout": "pairs", "columns": "1,2"}])
def test_scraps_raise_nothing_but_a_format_error(text, options):
    FILE.write_text(text, "utf-8")
    assert not passes(lambda: planes.read_plane(FILE))
    assert not passes(lambda: len(decks.read_deck(FILE, **options)) > 3)
